use std::path::PathBuf;

use clap::Args;
use imvar_engine::Catalog;

use crate::images::FolderArgs;
use crate::output::{self, Exit};
use crate::profiles;
use crate::results::ResultArgs;

/// Compare two images, or two folders of images matched by relative path
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar compare accepted/ generated/ --set plugins.shape.deviation_mm.max=1\n  \
    imvar compare old.gpkg new.gpkg --set reader.key=parcel_id --html report\n  \
    imvar compare before.nii.gz after.nii.gz --set reader.labels=true")]
pub(super) struct Compare {
    /// The accepted image, or a folder of them
    baseline: PathBuf,

    /// The image under test, or a folder of them
    candidate: PathBuf,

    #[command(flatten)]
    folders: FolderArgs,

    #[command(flatten)]
    results: ResultArgs,
}

impl Compare {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        self.results.check()?;
        let compared = {
            let mut options = self.folders.options();
            options.listing = self.results.listing();
            imvar::compare(catalog, &self.baseline, &self.candidate, &options)?
        };
        self.folders.profile.note_unless_the_suites(catalog);
        profiles::note_idle(&compared.idle);
        compared.report.cases().iter().filter_map(|case| case.error.as_ref()).for_each(output::error);
        self.results.present(&compared.report, |case| compared.versions(case), None)
    }
}

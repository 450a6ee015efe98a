use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use imvar_engine::files::{self, Sides};
use imvar_engine::{Case, Catalog, Listing, Versions};
use imvar_report::Report;
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

use crate::images;
use crate::output::{self, Exit};
use crate::profiles::{ProfileArgs, Profiles};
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
    profile: ProfileArgs,

    #[command(flatten)]
    results: ResultArgs,
}

/// A case's name, and the full paths of its images.
struct Job(String, Sides);

impl Compare {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let mut profiles = Profiles::new(catalog, &self.profile)?;
        let jobs = self.jobs(&profiles)?;
        profiles.prepare(jobs.iter().map(|Job(_, sides)| sides.path()))?;
        self.results.check()?;

        let judged = jobs.par_iter().progress_with(output::progress(jobs.len()));
        let cases = judged.map(|job| job.judge(&profiles, self.results.listing())).collect();
        let report = Report::new(cases, profiles.bands(), &HashMap::new());
        report.cases().iter().filter_map(|case| case.error.as_ref()).for_each(output::error);

        let by_name: HashMap<_, _> = jobs.iter().map(|job| (&job.0, job)).collect();
        self.results.present(&report, |case| by_name[&case.name].versions(&profiles), None)
    }

    fn jobs(&self, profiles: &Profiles) -> anyhow::Result<Vec<Job>> {
        let Self { baseline, candidate, .. } = self;
        match [baseline, candidate].map(|path| images::is_collection(path, profiles)) {
            [false, false] => {
                let name = candidate.file_name().map_or(candidate.as_path(), Path::new);
                Ok(vec![Job(case_name(name), Sides::Both(baseline.clone(), candidate.clone()))])
            }
            [true, true] => {
                let matched = files::match_up(images::under(baseline, profiles), images::under(candidate, profiles));
                ensure!(
                    !matched.is_empty(),
                    "there are no images in {} or {}",
                    baseline.display(),
                    candidate.display()
                );
                Ok(matched.into_iter().map(|sides| self.job(sides)).collect())
            }
            _ => {
                for path in [baseline, candidate] {
                    path.metadata().with_context(|| format!("{}: cannot be read", path.display()))?;
                }
                bail!("give two images or two folders, not one of each")
            }
        }
    }

    fn job(&self, relative: Sides) -> Job {
        let name = case_name(relative.path());
        let sides = match relative {
            Sides::Both(baseline, candidate) => {
                Sides::Both(self.baseline.join(baseline), self.candidate.join(candidate))
            }
            Sides::Baseline(baseline) => Sides::Baseline(self.baseline.join(baseline)),
            Sides::Candidate(candidate) => Sides::Candidate(self.candidate.join(candidate)),
        };
        Job(name, sides)
    }
}

impl Job {
    fn judge(&self, profiles: &Profiles, listing: Listing) -> Case {
        let Self(name, sides) = self;
        match (profiles.of(sides.path()), sides) {
            (Err(error), _) => Case::failed(name, error),
            (Ok(profile), Sides::Both(baseline, candidate)) => profile.compare(name, baseline, candidate, listing),
            (Ok(profile), Sides::Candidate(candidate)) => profile.introduce(name, candidate),
            (Ok(_), Sides::Baseline(_)) => Case::missing(name),
        }
    }

    fn versions(&self, profiles: &Profiles) -> Result<Versions, String> {
        let Self(_, sides) = self;
        let profile = profiles.of(sides.path())?;
        match sides {
            Sides::Both(baseline, candidate) => profile.versions(Some(baseline), Some(candidate)),
            Sides::Baseline(baseline) => profile.versions(Some(baseline), None),
            Sides::Candidate(candidate) => profile.versions(None, Some(candidate)),
        }
    }
}

/// With forward slashes on every system, so that reports agree.
fn case_name(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

//! From the paths that a user types to the images that they stand for.

use std::path::{Path, PathBuf};

use clap::Args;
use imvar_engine::{Catalog, Measured, Profile, files};
use imvar_report::json;
use imvar_report::text::counted;
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

use crate::output::{self, Exit, Format};
use crate::profiles::{ProfileArgs, Profiles};

/// Whether a path is a folder of images, and not one image.
pub(crate) fn is_collection(path: &Path, profiles: &Profiles) -> bool {
    path.is_dir() && !profiles.recognises(path)
}

/// The images under a folder, by their paths from it.
pub(crate) fn under(folder: &Path, profiles: &Profiles) -> Vec<PathBuf> {
    let found = files::find(folder, |path| profiles.recognises(path));
    if found.others > 0 {
        output::note(format!("{}: passed over {} of another type", folder.display(), counted(found.others, "file")));
    }
    found.images
}

/// The arguments of the commands that look at each image on its own.
#[derive(Debug, Args)]
pub(crate) struct ImageArgs {
    /// Images, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    profile: ProfileArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl ImageArgs {
    /// Examines every image in parallel, and prints the results.
    pub(crate) fn examine<'c>(
        &'c self,
        catalog: &'c Catalog,
        examine: fn(&Profile<'c>, &Path) -> Measured,
        as_text: fn(&mut dyn std::io::Write, &[Measured]) -> std::io::Result<()>,
    ) -> anyhow::Result<Exit> {
        let mut profiles = Profiles::new(catalog, &self.profile)?;
        let (mut images, mut empty) = (Vec::new(), Vec::new());
        for path in &self.paths {
            if is_collection(path, &profiles) {
                let found = under(path, &profiles);
                let name = path.display().to_string();
                empty.extend(
                    found.is_empty().then(|| Measured::failed(&name, format!("{name}: the folder has no images"))),
                );
                images.extend(found.iter().map(|image| path.join(image)));
            } else {
                images.push(path.clone());
            }
        }
        profiles.prepare(images.iter())?;

        let one = |image: &PathBuf| match profiles.of(image) {
            Ok(profile) => examine(profile, image),
            Err(error) => Measured::failed(image.display().to_string(), error),
        };
        let mut files: Vec<_> = images.par_iter().progress_with(output::progress(images.len())).map(one).collect();
        files.extend(empty);

        files.iter().filter_map(|file| file.error.as_ref()).for_each(output::error);
        output::print(|out| match self.format {
            Format::Text => as_text(out, &files),
            Format::Json => json::files(out, &files),
        })?;
        Ok(files.iter().map(Measured::verdict).max().unwrap_or_default().into())
    }
}

//! What the commands that take images and folders have in common.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use imvar::{Examined, Options};
use imvar_engine::Catalog;
use imvar_report::json;

use crate::output::{self, Exit, Format};

#[derive(Debug, Args)]
pub(crate) struct ProfileArgs {
    /// A built-in profile's name, or a TOML file [default: by file type]
    #[arg(long, value_name = "NAME-OR-FILE")]
    profile: Option<String>,

    /// Set a dotted key of the profile; the value is TOML, else a string
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
}

impl ProfileArgs {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.profile.clone_from(&self.profile);
        options.settings.clone_from(&self.sets);
        options
    }
}

#[derive(Debug, Args)]
pub(crate) struct FolderArgs {
    #[command(flatten)]
    profile: ProfileArgs,

    /// In folders, pass over the files and folders with this name or path, such as '*.pdf'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    skip: Vec<String>,
}

impl FolderArgs {
    /// They show a progress bar until they are dropped.
    pub(crate) fn options(&self) -> Options {
        let (mut options, bar) = (self.profile.options(), output::progress());
        options.skip.clone_from(&self.skip);
        options.on_progress = Box::new(move |_, total| {
            bar.set_length(total as u64);
            bar.inc(1);
        });
        options
    }
}

/// The arguments of the commands that look at each image on its own.
#[derive(Debug, Args)]
pub(crate) struct ImageArgs {
    /// Images, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    folders: FolderArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl ImageArgs {
    /// Examines every image, and prints the results.
    pub(crate) fn examine(
        &self,
        catalog: &Catalog,
        examine: fn(&Catalog, &[PathBuf], &Options) -> anyhow::Result<Examined>,
        as_text: fn(&mut dyn Write, &Examined) -> io::Result<()>,
    ) -> anyhow::Result<Exit> {
        let examined = examine(catalog, &self.paths, &self.folders.options())?;
        examined.files.iter().filter_map(|file| file.error.as_ref()).for_each(output::error);
        output::print(|out| match self.format {
            Format::Text => as_text(out, &examined),
            Format::Json => json::files_passing_over(out, &examined.files, &examined.passed_over),
        })?;
        Ok(examined.verdict().into())
    }
}

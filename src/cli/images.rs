//! What the commands that take images and folders have in common.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use imvar::{Examined, Options};
use imvar_engine::Catalog;

use crate::output::{self, Exit};
use crate::profiles::{self, ProfileArgs};

#[derive(Debug, Args)]
pub(crate) struct FolderArgs {
    #[command(flatten)]
    pub(crate) profile: ProfileArgs,

    /// In folders, pass over the files and folders with this name or path, such as '*.pdf'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    skip: Vec<String>,
}

impl FolderArgs {
    /// They show a progress bar until they are dropped.
    pub(crate) fn options(&self) -> Options {
        let mut options = self.profile.options();
        options.skip.clone_from(&self.skip);
        options.on_progress = Box::new(output::counting());
        options
    }
}

/// The arguments of the commands that look at each image on its own.
#[derive(Debug, Args)]
pub(crate) struct ImageArgs {
    /// Images, or folders of them
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,

    #[command(flatten)]
    pub(crate) folders: FolderArgs,
}

impl ImageArgs {
    /// Examines every image, and prints the results.
    pub(crate) fn examine(
        &self,
        catalog: &Catalog,
        examine: fn(&Catalog, &[PathBuf], &Options) -> anyhow::Result<Examined>,
        write: impl FnOnce(&mut dyn Write, &Examined) -> io::Result<()>,
    ) -> anyhow::Result<Exit> {
        let examined = examine(catalog, &self.paths, &self.folders.options())?;
        self.folders.profile.note_unless_the_suites(catalog);
        profiles::note_idle(&examined.idle());
        examined.files.iter().filter_map(|file| file.error.as_ref()).for_each(output::error);
        output::print(|out| write(out, &examined))?;
        Ok(examined.verdict().into())
    }
}

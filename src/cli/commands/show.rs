use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use imvar_engine::Catalog;

use crate::output::{self, Exit, Format};
use crate::profiles::ProfileArgs;

/// Draw how an image is read: each object, each line in its role, and what belongs to no object
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar show shirt.svg --output shirt-as-read.svg")]
pub(super) struct Show {
    /// The image
    image: PathBuf,

    /// Also draw the ink that differs in this other version of a pattern
    #[arg(long, value_name = "IMAGE")]
    against: Option<PathBuf>,

    /// Where to write the picture [default: a new file in the temporary folder]
    #[arg(long, short, value_name = "FILE.svg")]
    output: Option<PathBuf>,

    #[command(flatten)]
    profile: ProfileArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Show {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let reading = match &self.against {
            Some(other) => imvar::show_against(catalog, &self.image, other, &self.profile.options())?,
            None => imvar::show(catalog, &self.image, &self.profile.options())?,
        };
        self.profile.note_unless_the_suites(catalog);
        // Beside the image, the picture would be taken for a pattern by the next command.
        let picture = match &self.output {
            Some(path) => path.clone(),
            None => tempfile::Builder::new().prefix("imvar-show-").suffix(".svg").tempfile()?.keep()?.1,
        };
        let mut images = self.against.iter().chain([&self.image]).filter_map(|image| image.canonicalize().ok());
        let is_the_image = picture.canonicalize().is_ok_and(|picture| images.any(|image| image == picture));
        ensure!(
            !is_the_image,
            "{}: the picture would replace the image. Give --output another name.",
            picture.display()
        );
        std::fs::write(&picture, reading.svg()).with_context(|| format!("{} cannot be written", picture.display()))?;

        self.format.print(&reading, |out| reading.text(out))?;
        output::note(format_args!("the picture is in {}. Open it in a browser.", picture.display()));
        Ok(Exit::Passed)
    }
}

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use imvar_report::text::{counted, plain};
use imvar_suite::{OnChange, Suite};

use crate::examples::{self, Example};
use crate::output::{self, Exit};
use crate::suites;

/// Start a suite
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar init --example shop my-shop")]
pub(super) struct Init {
    /// The suite's folder; it is made if need be
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,

    /// Start from a working suite, with its cases added
    #[arg(long, value_enum)]
    example: Option<Example>,
}

impl Init {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let (started, next) = if let Some(example) = self.example {
            self.write(&example.files())?;
            (format!("a suite of {}", counted(self.add_cases(example)?, "case")), example.first_commands())
        } else {
            self.write(&[(Path::new(Suite::FILE), include_bytes!("init.toml"))])?;
            ("an empty suite".to_owned(), "imvar add MODEL --inputs FILE")
        };
        let folder = plain(&self.folder.to_string_lossy());
        let cd = if folder == "." { String::new() } else { format!("cd {} && ", shlex::try_quote(&folder)?) };
        output::print(|out| writeln!(out, "Started {started}. Next: {cd}{next}"))?;
        Ok(Exit::Passed)
    }

    /// Writes over nothing: if one of the files is there, it writes none.
    fn write(&self, files: &[(&Path, &[u8])]) -> anyhow::Result<()> {
        let files: Vec<_> = files.iter().map(|(path, content)| (self.folder.join(path), content)).collect();
        for (path, _) in &files {
            ensure!(!path.exists(), "{} is there already. Start the suite in another folder.", path.display());
        }
        for (path, content) in files {
            let made = path.parent().map_or(Ok(()), fs::create_dir_all);
            made.and_then(|()| fs::write(&path, content))
                .with_context(|| format!("{}: cannot be written", path.display()))?;
        }
        Ok(())
    }

    fn add_cases(&self, example: Example) -> anyhow::Result<usize> {
        let suite = Suite::open(&self.folder)?;
        let rows = suites::read_rows(&suite.folder().join(examples::BODIES), Some(&suite))?;
        let models: Vec<_> = example.models().map(|model| suite.folder().join(model).display().to_string()).collect();
        Ok(suite.add(&models, &rows, OnChange::Refuse)?.added)
    }
}

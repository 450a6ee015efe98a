use clap::{ArgGroup, Args};
use imvar_report::json;
use imvar_report::text::{counted, plain};
use imvar_suite::Filter;

use crate::output::{self, Exit, Format};
use crate::suites;

/// Remove a person, a case or a model, with all that the suite has stored for it
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar forget anna\n  imvar forget --model culottes")]
#[command(group = ArgGroup::new("which").args(["names", "models"]).multiple(true).required(true))]
pub(super) struct Forget {
    /// A person (anna) or a case (shirt/anna), to the letter
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Only the cases of this model, by its path or its stem
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<String>,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Forget {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let filter = Filter { cases: self.names.clone(), models: self.models.clone(), wildcards: false };
        let forgotten = suites::current()?.forget(&filter)?;
        output::print(|out| match self.format {
            Format::Text => {
                forgotten.iter().try_for_each(|name| writeln!(out, "{}", plain(name)))?;
                writeln!(out, "Forgot {}.", counted(forgotten.len(), "case"))
            }
            Format::Json => json::document(out, &serde_json::json!({ "forgotten": forgotten })),
        })?;
        output::note("your own files of inputs, exported images, backups and git history are as they were");
        Ok(Exit::Passed)
    }
}

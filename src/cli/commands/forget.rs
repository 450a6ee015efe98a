use clap::{ArgGroup, Args};
use imvar_report::text::{counted, plain};
use imvar_suite::Filter;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{self, Exit, Format};
use crate::suites;

/// Remove a person, a case or a model, with all that the suite has stored for it
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar forget Anna --dry-run\n  imvar forget --model skirt")]
#[command(group = ArgGroup::new("which").args(["names", "models"]).multiple(true).required(true))]
pub(super) struct Forget {
    /// A person (anna) or a case (shirt/anna), to the letter
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Only the cases of this model, by its path or its stem
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<String>,

    /// List the cases, and remove nothing
    #[arg(long)]
    dry_run: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Forgotten<'a> {
    /// False after `--dry-run`.
    removed: bool,
    /// The names of the cases.
    forgotten: &'a [String],
}

impl Forget {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let filter = Filter { cases: self.names.clone(), models: self.models.clone(), wildcards: false };
        let suite = suites::current()?;
        let forgotten = if self.dry_run {
            filter.select(suite.cases()?.stored)?.iter().map(|case| case.name().to_owned()).collect()
        } else {
            suite.forget(&filter)?
        };
        let done = if self.dry_run { "Would forget" } else { "Forgot" };
        self.format.print(&Forgotten { removed: !self.dry_run, forgotten: &forgotten }, |out| {
            forgotten.iter().try_for_each(|name| writeln!(out, "{}", plain(name)))?;
            writeln!(out, "{done} {}.", counted(forgotten.len(), "case"))
        })?;
        output::note("your own files of inputs, exported images, reports, shards and backups are as they were");
        let list = suite.forgotten_paths();
        if !self.dry_run && list.exists() {
            output::note(format!(
                "git's history still holds their names, inputs and images, in every clone. To remove that, commit, and \
                 then at the top of a fresh clone:\ngit filter-repo --invert-paths --paths-from-file {}",
                shlex::try_quote(&list.to_string_lossy())?
            ));
        }
        Ok(Exit::Passed)
    }
}

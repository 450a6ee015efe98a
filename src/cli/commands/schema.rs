use clap::{Args, ValueEnum};
use imvar_engine::{Catalog, Profile};
use imvar_report::{Reading, Trend, json};
use imvar_suite::{Added, Resolved, Suite};

use super::{classes, explain, forget, history, norms, plugin, profile, prune, status};
use crate::output::{self, Exit};
use crate::{decisions, hunt_results};

/// Print the JSON Schema of the suite file, of profiles, or of a command's JSON
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar schema compare\n  imvar schema suite > suite.schema.json")]
pub(super) struct Schema {
    /// What it is to describe
    of: Subject,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Subject {
    /// The suite file
    Suite,
    /// A profile
    Profile,
    Show,
    /// Also for check
    #[value(alias = "check")]
    Measure,
    /// Also for run, merge, diff and vet
    #[value(aliases = ["run", "merge", "diff", "vet"])]
    Compare,
    Trend,
    Add,
    Status,
    Norms,
    Explain,
    Classes,
    Hunt,
    /// Also for reject, undo and restore
    #[value(aliases = ["reject", "undo", "restore"])]
    Accept,
    History,
    Resolve,
    Forget,
    Prune,
    PluginList,
    PluginCheck,
    ProfileList,
    ProfileShow,
    ProfileCheck,
}

impl Schema {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let schema = match self.of {
            Subject::Suite => Suite::schema(),
            Subject::Profile => Profile::schema(catalog),
            Subject::Show => json::schema::<Reading>(),
            Subject::Measure => json::schema::<json::Files>(),
            Subject::Compare => json::schema::<json::Results>(),
            Subject::Trend => json::schema::<Trend>(),
            Subject::Add => json::schema::<Added>(),
            Subject::Status => json::schema::<status::Output>(),
            Subject::Norms => json::schema::<norms::Output>(),
            Subject::Explain => json::schema::<explain::Output>(),
            Subject::Classes => json::schema::<classes::Output>(),
            Subject::Hunt => json::schema::<hunt_results::Output>(),
            Subject::Accept => json::schema::<decisions::Decided>(),
            Subject::History => json::schema::<history::Output>(),
            Subject::Resolve => json::schema::<Resolved>(),
            Subject::Forget => json::schema::<forget::Forgotten>(),
            Subject::Prune => json::schema::<prune::Pruned>(),
            Subject::PluginList => json::schema::<plugin::Plugins>(),
            Subject::PluginCheck => json::schema::<plugin::Audit>(),
            Subject::ProfileList => json::schema::<profile::Profiles>(),
            Subject::ProfileShow => json::schema::<profile::Tables>(),
            Subject::ProfileCheck => json::schema::<profile::Valid>(),
        };
        output::print(|out| writeln!(out, "{}", serde_json::to_string_pretty(&schema)?))?;
        Ok(Exit::Passed)
    }
}

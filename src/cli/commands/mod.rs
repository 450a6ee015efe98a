//! One file for each command, but for the three decisions, which share `DecisionArgs`.

mod add;
mod batch;
mod check;
mod classes;
mod compare;
mod completions;
#[cfg(feature = "garment")]
mod demo;
mod diff;
mod draft;
mod explain;
mod export;
mod forget;
mod handed;
mod history;
mod hunt;
mod init;
mod measure;
mod merge;
mod norms;
mod plugin;
mod profile;
mod prune;
mod resolve;
mod restore;
mod review;
mod run;
mod schema;
mod show;
mod status;
mod trend;
mod vet;
mod worker;

use clap::Parser;
use imvar_suite::Action;

use crate::decisions::DecisionArgs;
use crate::output::{self, Exit};

/// Regression tests for generated images: which really changed, where, and by how much
#[derive(Debug, Parser)]
#[command(name = "imvar", version, after_help = EXIT_CODES)]
enum Command {
    #[cfg(feature = "garment")]
    Demo(demo::Demo),
    Show(show::Show),
    Measure(measure::Measure),
    Check(check::Check),
    Compare(compare::Compare),
    Trend(trend::Trend),
    Init(init::Init),
    Add(add::Add),
    Run(run::Run),
    Merge(merge::Merge),
    Batch(batch::Batch),
    Status(status::Status),
    Review(review::Review),
    Vet(vet::Vet),
    Norms(norms::Norms),
    Explain(explain::Explain),
    Classes(classes::Classes),
    Hunt(hunt::Hunt),
    Export(export::Export),
    /// Make the candidates of the last run the baselines
    #[command(
        after_help = "Examples:\n  imvar accept --group 5f0c91ab\n  imvar accept --model shirt --why \"Deeper sleeve cap\""
    )]
    Accept(DecisionArgs),
    /// Mark candidates as wrong; their baselines stay
    #[command(after_help = "Example:\n  imvar reject shirt/anna --why \"The back has lost a notch\"")]
    Reject(DecisionArgs),
    /// Take back the decision on a candidate of the last run
    #[command(after_help = "Example:\n  imvar undo shirt/anna")]
    Undo(DecisionArgs),
    History(history::History),
    Restore(restore::Restore),
    Diff(diff::Diff),
    Resolve(resolve::Resolve),
    Forget(forget::Forget),
    Prune(prune::Prune),
    Draft(draft::Draft),
    #[command(subcommand)]
    Plugin(plugin::Plugin),
    #[command(subcommand)]
    Profile(profile::Profile),
    Schema(schema::Schema),
    Completions(completions::Completions),
    #[command(name = worker::NAME, hide = true)]
    Worker(worker::Worker),
    #[command(name = "judge-handed-images", hide = true)]
    Handed(handed::Handed),
}

const EXIT_CODES: &str = "Exit codes: 0 all passed; 1 something needs a person; 2 something could not be done.";

pub(crate) fn run() -> Exit {
    // Before they are parsed, since an error of usage would repeat one.
    if let Err(why) = std::env::args_os().try_for_each(|word| imvar_engine::passwords::refuse(&word.to_string_lossy()))
    {
        output::error(why);
        return Exit::CouldNot;
    }
    let catalog = imvar::catalog().workers(worker::launch);
    let ended = match Command::parse() {
        #[cfg(feature = "garment")]
        Command::Demo(command) => command.run(&catalog),
        Command::Show(command) => command.run(&catalog),
        Command::Measure(command) => command.run(&catalog),
        Command::Check(command) => command.run(&catalog),
        Command::Compare(command) => command.run(&catalog),
        Command::Trend(command) => command.run(&catalog),
        Command::Init(command) => command.run(),
        Command::Add(command) => command.run(&catalog),
        Command::Run(command) => command.run(&catalog),
        Command::Merge(command) => command.run(&catalog),
        Command::Batch(command) => command.run(&catalog),
        Command::Status(command) => command.run(),
        Command::Review(command) => command.run(&catalog),
        Command::Vet(command) => command.run(&catalog),
        Command::Norms(command) => command.run(&catalog),
        Command::Explain(command) => command.run(&catalog),
        Command::Classes(command) => command.run(),
        Command::Hunt(command) => command.run(&catalog),
        Command::Export(command) => command.run(),
        Command::Accept(decision) => decision.decide(&catalog, Action::Accept),
        Command::Reject(decision) => decision.decide(&catalog, Action::Reject),
        Command::Undo(decision) => decision.decide(&catalog, Action::Undo),
        Command::History(command) => command.run(&catalog),
        Command::Restore(command) => command.run(),
        Command::Diff(command) => command.run(&catalog),
        Command::Resolve(command) => command.run(),
        Command::Forget(command) => command.run(),
        Command::Prune(command) => command.run(),
        Command::Draft(command) => command.run(),
        Command::Plugin(command) => command.run(&catalog),
        Command::Profile(command) => command.run(&catalog),
        Command::Schema(command) => command.run(&catalog),
        Command::Completions(command) => command.run(),
        Command::Worker(command) => command.run(),
        Command::Handed(_) => handed::Handed::run(&catalog),
    };
    ended.unwrap_or_else(|error| {
        output::error(format_args!("{error:#}"));
        Exit::CouldNot
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn check_examples(command: &clap::Command) {
        for command in command.get_subcommands().filter(|command| !command.is_hide_set()) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter_map(|line| line.find("imvar ").map(|at| &line[at..])).collect();
            assert!(!examples.is_empty(), "`{}` has no example", command.get_name());
            for example in examples {
                let words = example.split([')', '|', '>']).next().and_then(shlex::split).unwrap_or_default();
                assert!(Command::try_parse_from(words).is_ok(), "{example}");
            }
            check_examples(command);
        }
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        check_examples(&Command::command());
    }
}

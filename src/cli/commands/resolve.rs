use clap::{Args, ValueEnum};
use imvar_report::text::counted;
use imvar_suite::Side;

use crate::output::{self, Exit, Format};
use crate::suites;

/// Mend the suite's cases after a git merge conflict, keeping the decisions of both sides
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar resolve\n  imvar resolve --inputs theirs")]
pub(super) struct Resolve {
    /// Whose inputs a case gets, if each side has other ones for it
    #[arg(long, value_enum, value_name = "SIDE")]
    inputs: Option<Whose>,

    /// Who undoes an accept that the other side rejected [default: your login name]
    #[arg(long, value_name = "WHO")]
    by: Option<String>,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Whose {
    /// Those between git's <<<<<<< and =======
    Ours,
    /// Those between ======= and >>>>>>>
    Theirs,
}

impl Resolve {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let side = self.inputs.map(|whose| match whose {
            Whose::Ours => Side::Ours,
            Whose::Theirs => Side::Theirs,
        });
        let results = suites::current()?.resolve(side, &suites::who(self.by.as_deref())?)?;
        results.errors.iter().for_each(output::error);
        for name in &results.forgotten_on_one_side {
            output::note(format!(
                "one side forgot {name}, and the other decided on it. It is kept until you forget it again."
            ));
        }
        let next = if results.errors.is_empty() { " Next: imvar run, then git add and git commit" } else { "" };
        self.format.print(&results, |out| match (results.resolved.len(), results.errors.len()) {
            (0, 0) => writeln!(out, "No case has a conflict to resolve."),
            (resolved, _) => writeln!(out, "Resolved {}.{next}", counted(resolved, "case")),
        })?;
        Ok(match (&results.errors[..], &results.forgotten_on_one_side[..]) {
            ([], []) => Exit::Passed,
            ([], _) => Exit::NeedsPerson,
            _ => Exit::CouldNot,
        })
    }
}

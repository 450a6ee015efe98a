use clap::Args;
use imvar_report::text::plain;
use imvar_suite::Action;

use crate::decisions::Decided;
use crate::output::{Exit, Format};
use crate::suites::{self, SignatureArgs};

/// Put back an earlier baseline of a case
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar restore shirt/anna 2 --why \"The deeper cap did not fit\"")]
pub(super) struct Restore {
    /// The case
    case: String,

    /// The number of the accept, as `imvar history` lists it
    number: usize,

    #[command(flatten)]
    signature: SignatureArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Restore {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let name = suites::one_case(&suite, &self.case)?.name().to_owned();
        let changed = suite.restore(&name, self.number, &self.signature.signature()?)?.then(|| name.clone());
        self.format.print(&Decided { action: Action::Accept, cases: changed.as_slice() }, |out| match changed {
            None => writeln!(out, "That is the baseline of {} already.", plain(&name)),
            Some(_) => writeln!(out, "Put back baseline {} of {}. Next: imvar run", self.number, plain(&name)),
        })?;
        Ok(Exit::Passed)
    }
}

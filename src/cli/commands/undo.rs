use clap::Args;
use imvar_suite::Action;

use crate::decisions::DecisionArgs;
use crate::output::Exit;

/// Take back the decision on a candidate of the last run
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar undo shirt/anna")]
pub(super) struct Undo {
    #[command(flatten)]
    decision: DecisionArgs,
}

impl Undo {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        self.decision.decide(Action::Undo)
    }
}

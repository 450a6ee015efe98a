use clap::Args;
use imvar_suite::Action;

use crate::decisions::DecisionArgs;
use crate::output::Exit;

/// Mark candidates as wrong; their baselines stay
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar reject shirt/anna --why \"The back has lost a notch\"")]
pub(super) struct Reject {
    #[command(flatten)]
    decision: DecisionArgs,
}

impl Reject {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        self.decision.decide(Action::Reject)
    }
}

use clap::Args;
use imvar_suite::Action;

use crate::decisions::DecisionArgs;
use crate::output::Exit;

/// Make the candidates of the last run the baselines, without generating them again
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  imvar accept --group 5f0c91ab\n  imvar accept --model shirt --why \"Deeper sleeve cap\""
)]
pub(super) struct Accept {
    #[command(flatten)]
    decision: DecisionArgs,
}

impl Accept {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        self.decision.decide(Action::Accept)
    }
}

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Command;
use crate::output::{self, Exit};

/// Print the script that makes a shell complete imvar's commands and options
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  source <(imvar completions bash)\n  imvar completions fish | source")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        // The scripts would offer the hidden commands too.
        let all = Command::command();
        let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
        let mut command = clap::Command::new("imvar").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
        // The generator panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "imvar", &mut script);
        output::print(|out| out.write_all(&script))?;
        Ok(Exit::Passed)
    }
}

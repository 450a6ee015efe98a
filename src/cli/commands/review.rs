use anyhow::Context;
use clap::Args;
use imvar_engine::Catalog;
use imvar_report::html::Server;

use crate::output::{self, Exit};
use crate::suites;

/// Look at the last run's changes in a browser, and accept or reject them
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar review --by anna")]
pub(super) struct Review {
    /// The port on this machine [default: any that is free]
    #[arg(long, default_value_t, hide_default_value = true)]
    port: u16,

    /// Who decides [default: your login name]
    #[arg(long, value_name = "WHO")]
    by: Option<String>,
}

impl Review {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = suites::current()?.judged_as_last_run()?;
        let profile = suite.profile(catalog)?;
        let review = imvar::Review::new(&suite, &profile, suites::who(self.by.as_deref())?)?;

        let server = Server::bind(self.port).with_context(|| format!("port {} cannot be used", self.port))?;
        output::print(|out| writeln!(out, "{}", server.url()))?;
        output::note("open that address in a browser. Each decision is stored at once; Ctrl-C ends the review.");
        server.serve(&review).context("the review server failed")?;
        Ok(Exit::Passed)
    }
}

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use imvar::scaffold::Example;
use imvar_engine::Catalog;
use imvar_report::text::counted;
use imvar_suite::{Action, Filter, Run, Signature, Suite};

use crate::output::{self, Exit};
use crate::results::ResultArgs;
use crate::runs::TerminalRunner;
use crate::suites;

/// The slip: a number that only some bodies meet, with two digits the wrong way round.
const SCRIPT: &str = "models/shirt.rhai";
const MEANT: &str = "stand_height = 25";
const TYPED: &str = "stand_height = 52";

/// See imvar at work: set up an example shop, make a slip in one of its models, and find it
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar demo")]
pub(super) struct Demo {
    /// A new folder for the shop
    #[arg(default_value = "imvar-demo", value_name = "DIR")]
    folder: PathBuf,
}

impl Demo {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let cases = Example::Shop.start(&self.folder)?;
        let suite = Suite::open(&self.folder)?;
        let profile = suite.profile(catalog)?;
        let runner = TerminalRunner::new(&suite, &profile, None);
        let run = || runner.execute(Run::new(&suite, &Filter::default(), false)?);

        output::note(format!(
            "drafting the example shop's {}, and accepting them as baselines",
            counted(cases, "pattern")
        ));
        run()?;
        let signature = Signature { by: "imvar demo".to_owned(), why: Some("First baselines".to_owned()) };
        imvar::decide(&suite, Action::Accept, &Filter::default(), &[], &signature)?;

        output::note(format!("making a slip in {SCRIPT}, `{TYPED}` for `{MEANT}`, and drafting them again"));
        self.slip()?;
        let results = ResultArgs::with_pages(self.folder.join("report"));
        let cd = suites::entering(&self.folder)?;
        let ended = runner.present(run()?, &results, |ran| suites::next_step(ran).map(|next| format!("{cd}{next}")))?;
        // The slip is meant to be found, so only an error is a failure.
        Ok(if ended == Exit::CouldNot { ended } else { Exit::Passed })
    }

    fn slip(&self) -> anyhow::Result<()> {
        let path = self.folder.join(SCRIPT);
        let script = fs::read_to_string(&path).with_context(|| format!("{}: cannot be read", path.display()))?;
        ensure!(script.contains(MEANT), "{}: it does not hold `{MEANT}`", path.display());
        fs::write(&path, script.replace(MEANT, TYPED)).with_context(|| format!("{}: cannot be written", path.display()))
    }
}

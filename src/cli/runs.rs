//! Shows a run as it goes, lets Ctrl-C stop it, and tells how it went.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::anyhow;
use imvar::Runner;
use imvar_engine::Profile;
use imvar_engine::process::STOP;
use imvar_report::text::counted;
use imvar_suite::{Finished, Refreshed, Run, StoredCase, Suite};

use crate::output::{self, Exit};
use crate::progress::RunProgress;
use crate::results::ResultArgs;
use crate::{profiles, selection};

/// The flag that ends generators and converters once the user asks for that.
pub(crate) fn stop_on_request() -> anyhow::Result<&'static AtomicBool> {
    match ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed)) {
        Ok(()) | Err(ctrlc::Error::MultipleHandlers) => Ok(&STOP),
        Err(error) => Err(anyhow!(error).context("Ctrl-C cannot be handled")),
    }
}

pub(crate) struct TerminalRunner<'a> {
    suite: &'a Suite,
    profile: &'a Profile<'a>,
    runner: Runner<'a>,
}

impl<'a> TerminalRunner<'a> {
    pub(crate) fn new(suite: &'a Suite, profile: &'a Profile<'a>, jobs: Option<NonZeroUsize>) -> Self {
        let runner = Runner::new(suite, profile).stopping_on(&STOP);
        Self { suite, profile, runner: jobs.map_or(runner, |jobs| runner.jobs(jobs)) }
    }

    pub(crate) fn execute(&self, run: Run) -> anyhow::Result<Finished> {
        self.with_progress(|runner| runner.execute(run))
    }

    /// The cluster's tasks start this very program.
    pub(crate) fn execute_on_slurm(&self, run: Run) -> anyhow::Result<Finished> {
        let task = format!("{} batch", shlex::try_quote(&std::env::current_exe()?.to_string_lossy())?);
        self.with_progress(|runner| runner.execute_on_slurm(run, &task))
    }

    /// Says why a run takes less from earlier than it was asked to, or that it takes everything.
    pub(crate) fn refresh(&self, run: &mut Run) -> anyhow::Result<()> {
        stop_on_request()?;
        let Refreshed { outdated, change, surprise, only_repeats, .. } = self.runner.refresh(run)?;
        let cases = counted(outdated, "case");
        if let Some(surprise) = surprise {
            output::note(format!(
                "running every case, since {surprise}. Something has changed that imvar cannot see, such as a variable \
                 or a file outside the suite."
            ));
        } else if let Some(change) = change {
            output::note(format!("running {cases} again, since {}", selection::with_advice(&change)));
        } else if outdated > 0 {
            output::note(format!("running {cases} again, since the settings or a baseline have changed"));
        } else if only_repeats {
            output::note("these are the last run's results. Nothing was generated");
        }
        Ok(())
    }

    fn with_progress(&self, execute: impl FnOnce(Runner) -> anyhow::Result<Finished>) -> anyhow::Result<Finished> {
        stop_on_request()?;
        let progress = RunProgress::start();
        execute(self.runner.on_progress(&|now| progress.show(now)))
    }

    /// Hands over the results of a run. `next` says what its cases call for.
    pub(crate) fn present(
        &self,
        finished: Finished,
        args: &ResultArgs,
        next: impl FnOnce(&[StoredCase]) -> Option<String>,
    ) -> anyhow::Result<Exit> {
        // Before the causes are traced, which takes as long as a case does.
        let errors = finished.cases.iter().filter_map(|case| Some((&case.name, case.error.as_ref()?)));
        once_each(errors.clone()).for_each(output::error);
        let told: BTreeSet<_> = errors.map(|(name, _)| name.clone()).collect();
        if let Some(case) = &finished.leak {
            output::note(format!(
                "the generator drew {case} otherwise in another process, so every case had a fresh one. Does it keep state?"
            ));
        }
        let results = self.runner.conclude(finished)?;
        once_each(results.trace_problems.iter().map(|(name, problem)| (name, problem))).for_each(output::note);
        // Those that concluding has added.
        let profile_errors = results.report.cases().iter().filter(|case| !told.contains(&case.name));
        profile_errors.filter_map(|case| case.error.as_ref()).for_each(output::error);
        profiles::note_conformity(&results.conformity);
        if !results.settled.is_empty() {
            let cases = counted(results.settled.len(), "merged case");
            output::note(format!("of {cases}, the records now say which accepted image holds. Commit them."));
        }

        let next = next(results.stored()).map(|next| format!("Next: {next}"));
        args.present(&results.report, |case| results.versions(self.suite, self.profile, case), next.as_deref())
    }
}

/// One slip in a model troubles all of its cases in the same words, which are worth reading once.
pub(crate) fn once_each<'t>(troubles: impl Iterator<Item = (&'t String, &'t String)>) -> impl Iterator<Item = String> {
    let mut by_words = BTreeMap::<_, BTreeSet<_>>::new();
    for (case, words) in troubles {
        by_words.entry(words).or_default().insert(case);
    }
    by_words.into_iter().filter_map(|(words, cases)| {
        let others = (cases.len() > 1).then(|| format!(" and {}", counted(cases.len() - 1, "other case")));
        let subject = format!("{}{}", cases.first()?, others.unwrap_or_default());
        // A record that cannot be read goes by its file's name, which its error has already.
        Some(if words.contains(&format!("{subject}: ")) { words.clone() } else { format!("{subject}: {words}") })
    })
}

//! Carries out a run, and tells how it went.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{anyhow, ensure};
use imvar_engine::{Case, Profile, Verdict};
use imvar_report::text::counted;
use imvar_suite::{Error, Examiner, Finished, Run, RunOptions, StoredCase, Suite};

use crate::causes::Witnesses;
use crate::output::{self, Exit};
use crate::progress::RunProgress;
use crate::results::ResultArgs;
use crate::{built_in, last_run};

/// Set by Ctrl-C, and by a request to terminate.
static STOP: AtomicBool = AtomicBool::new(false);

/// The flag that ends generators once the user asks for that.
pub(crate) fn stop_on_request() -> anyhow::Result<&'static AtomicBool> {
    match ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed)) {
        Ok(()) | Err(ctrlc::Error::MultipleHandlers) => Ok(&STOP),
        Err(error) => Err(anyhow!(error).context("Ctrl-C cannot be handled")),
    }
}

pub(crate) struct Runner<'a> {
    suite: &'a Suite,
    profile: &'a Profile<'a>,
    jobs: NonZeroUsize,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(suite: &'a Suite, profile: &'a Profile<'a>, jobs: Option<NonZeroUsize>) -> Self {
        let jobs = jobs.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        Self { suite, profile, jobs }
    }

    /// Runs every case of a run, or says how to go on.
    pub(crate) fn execute(&self, run: Run) -> anyhow::Result<Finished> {
        self.carry_out(|options| run.execute(options))
    }

    /// The same on a cluster, whose tasks start this very program.
    pub(crate) fn execute_on_slurm(&self, run: Run) -> anyhow::Result<Finished> {
        let task = format!("{} batch", shlex::try_quote(&std::env::current_exe()?.to_string_lossy())?);
        self.carry_out(|options| run.execute_on_slurm(&task, options))
    }

    fn carry_out(&self, execute: impl FnOnce(&RunOptions) -> Result<Finished, Error>) -> anyhow::Result<Finished> {
        let progress = RunProgress::start();
        let finished = execute(&RunOptions {
            profile: self.profile,
            built_in: built_in::GENERATOR,
            jobs: self.jobs,
            stop: stop_on_request()?,
            on_progress: &|now| progress.show(now),
        });
        let finished = finished.map_err(|error| match error {
            Error::Io { .. } => anyhow!("{error}\nThe cases that ended are stored. Next: imvar run --resume"),
            other => other.into(),
        })?;
        ensure!(
            finished.unfinished == 0,
            "stopped with {} to go. Next: imvar run --resume",
            counted(finished.unfinished, "case")
        );
        Ok(finished)
    }

    /// Traces the causes of a run's changes, and hands over its results. `next` says what its cases call for.
    pub(crate) fn present(
        &self,
        Finished { cases, left_out, trace_problems, .. }: Finished,
        results: &ResultArgs,
        next: impl FnOnce(&[StoredCase]) -> Option<String>,
    ) -> anyhow::Result<Exit> {
        let Self { suite, profile, jobs } = *self;
        // When all is well, which is most days, the suite need not be read again.
        let all_pass = cases.iter().all(|case| case.verdict == Verdict::Pass);
        let mut stored = if all_pass { Vec::new() } else { suite.cases()?.stored };
        stored.retain(StoredCase::in_last_run);

        let report = last_run::report(cases, profile.bands(), &stored).leaving_out(left_out);
        let errors = report.cases().iter().filter_map(|case| Some((&case.name, case.error.as_ref()?)));
        once_each(errors).for_each(output::error);
        once_each(trace_problems.iter().map(|(name, problem)| (name, problem))).for_each(output::note);

        let witnesses = Witnesses::among(suite, &stored);
        witnesses.trace(&report, &Examiner::new(suite, profile, built_in::GENERATOR, &STOP)?, jobs)?;
        let report = report.with_causes(|group| witnesses.cause(group));

        let outcomes: HashMap<_, _> = stored.iter().filter_map(|case| Some((case.name(), case.outcome()?))).collect();
        let versions = |case: &Case| match outcomes.get(case.name.as_str()) {
            Some(outcome) if outcome.case == *case => last_run::versions(suite, profile, outcome),
            _ => Err("Its result has changed since the run.".to_owned()),
        };
        results.present(&report, versions, next(&stored).map(|next| format!("Next: {next}")).as_deref())
    }
}

/// One slip in a model troubles all of its cases in the same words, which are worth reading once.
fn once_each<'t>(troubles: impl Iterator<Item = (&'t String, &'t String)>) -> impl Iterator<Item = String> {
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

//! Carries out a run, and gathers its results.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::thread;

use anyhow::{anyhow, ensure};
use imvar_engine::{Case, Profile, Verdict};
use imvar_report::text::counted;
use imvar_suite::{Error, Examiner, Filter, Finished, Progress, Refreshed, Run, RunOptions, StoredCase, Suite};

use super::causes::CauseFinder;
use super::check;
use super::results::{self, RunResults};
use crate::GENERATOR;

/// What the error of a run that broke off goes by, among the cases.
const RUN: &str = "run";

/// Generates the cases of a suite, and compares them with their baselines.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    suite: &'a Suite,
    profile: &'a Profile<'a>,
    jobs: NonZeroUsize,
    stop: &'a AtomicBool,
    on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Runner<'a> {
    /// One that runs a case on each core, and to the end.
    pub fn new(suite: &'a Suite, profile: &'a Profile<'a>) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let jobs = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self { suite, profile, jobs, stop: &NEVER, on_progress: &|_| {} }
    }

    /// Runs so many cases at once.
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs, ..self }
    }

    /// Ends the generators once this flag is set. The run is then an error, and can be resumed.
    pub fn stopping_on(self, stop: &'a AtomicBool) -> Self {
        Self { stop, ..self }
    }

    /// Calls this as each case ends.
    pub fn on_progress(self, on_progress: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { on_progress, ..self }
    }

    /// Runs the cases that a filter picks: [`execute`](Self::execute), then [`conclude`](Self::conclude).
    pub fn run(&self, filter: &Filter) -> anyhow::Result<RunResults> {
        self.conclude(self.execute(Run::new(self.suite, filter, false)?)?)
    }

    /// Makes sure of what a run takes from earlier: see [`Run::refresh`].
    pub fn refresh(&self, run: &mut Run) -> anyhow::Result<Refreshed> {
        self.advising(|options| run.refresh(options))
    }

    /// Runs every case of a run, or says how to go on.
    pub fn execute(&self, run: Run) -> anyhow::Result<Finished> {
        self.carry_out(|options| run.execute(options))
    }

    /// The same on a cluster. `task` is a shell command that does what `imvar batch` does.
    pub fn execute_on_slurm(&self, run: Run, task: &str) -> anyhow::Result<Finished> {
        self.carry_out(|options| run.execute_on_slurm(task, options))
    }

    fn advising<T>(&self, execute: impl FnOnce(&RunOptions) -> Result<T, Error>) -> anyhow::Result<T> {
        let Self { profile, jobs, stop, on_progress, .. } = *self;
        let finished = execute(&RunOptions { profile, built_in: GENERATOR, jobs, stop, on_progress });
        if let Err(error) = &finished {
            // The run's own error matters more than that it cannot be stored, as on a full disk.
            let _ = self.suite.store_failure(&Case::failed(RUN, error.to_string()));
        }
        finished.map_err(|error| match error {
            Error::Io { .. } if !self.suite.has_run() => anyhow!("{error}\nThe run has not started. Next: imvar run"),
            Error::Io { .. } => anyhow!("{error}\nThe cases that ended are stored. Next: imvar run --resume"),
            other => other.into(),
        })
    }

    fn carry_out(&self, execute: impl FnOnce(&RunOptions) -> Result<Finished, Error>) -> anyhow::Result<Finished> {
        let finished = self.advising(execute)?;
        ensure!(
            finished.unfinished == 0,
            "stopped with {} to go. Next: imvar run --resume",
            counted(finished.unfinished, "case")
        );
        Ok(finished)
    }

    /// Groups the changes of a run, and traces the cause of each group.
    pub fn conclude(&self, finished: Finished) -> anyhow::Result<RunResults> {
        let Finished { mut cases, left_out, mut trace_problems, conformity, settled, .. } = finished;
        let Self { suite, profile, jobs, stop, .. } = *self;
        // When all is well, which is most days, the suite need not be read again.
        let all_pass = cases.iter().all(|case| case.verdict == Verdict::Pass);
        let mut stored = if all_pass { Vec::new() } else { suite.cases()?.stored };
        stored.retain(StoredCase::in_last_run);

        let conformity = conformity.unwrap_or_default();
        let failure = check::idle_rules(&conformity).map(|error| Case::failed(check::PROFILE, error));
        failure.as_ref().map_or_else(|| suite.clear_failure(), |failure| suite.store_failure(failure))?;
        cases.extend(failure);
        let report = results::report(suite, cases, profile.bands(), &stored);
        let report = report.leaving_out(left_out).with_breaking_baselines(conformity.breaking);
        let finder = CauseFinder::among(suite, &stored);
        trace_problems.extend(finder.trace(&report, &Examiner::new(suite, profile, GENERATOR, stop)?, jobs)?);
        let report = report.with_causes(|group| finder.cause(group));
        Ok(RunResults { report, trace_problems, conformity, settled, cases: stored })
    }
}

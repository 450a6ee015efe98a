//! Carries out a run, and tells how it went.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{anyhow, ensure};
use imvar_engine::{Case, Profile, Verdict};
use imvar_report::text::counted;
use imvar_suite::{Error, Finished, Run, RunOptions, StoredCase, Suite};

use crate::output::{self, Exit};
use crate::progress::RunProgress;
use crate::results::ResultArgs;
use crate::{built_in, last_run, suites};

/// Set by Ctrl-C, and by a request to terminate.
static STOP: AtomicBool = AtomicBool::new(false);

/// Runs every case of a run, or says how to go on.
pub(crate) fn execute(run: Run, profile: &Profile, jobs: Option<NonZeroUsize>) -> anyhow::Result<Finished> {
    match ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed)) {
        Ok(()) | Err(ctrlc::Error::MultipleHandlers) => {}
        Err(error) => return Err(anyhow!(error).context("Ctrl-C cannot be handled")),
    }
    let progress = RunProgress::start();
    let finished = run.execute(&RunOptions {
        profile,
        built_in: built_in::GENERATOR,
        jobs: jobs.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN),
        stop: &STOP,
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

/// Hands over a run's results. `before_next` is what has to be typed before the next command, such as a `cd`.
pub(crate) fn present(
    suite: &Suite,
    profile: &Profile,
    Finished { cases, left_out, .. }: Finished,
    results: &ResultArgs,
    before_next: &str,
) -> anyhow::Result<Exit> {
    // When all is well, which is most days, the suite need not be read again.
    let all_pass = cases.iter().all(|case| case.verdict == Verdict::Pass);
    let mut stored = if all_pass { Vec::new() } else { suite.cases()?.stored };
    stored.retain(StoredCase::in_last_run);

    let report = last_run::report(cases, profile.bands(), &stored).leaving_out(left_out);
    tell_errors(report.cases());
    let outcomes: HashMap<_, _> = stored.iter().filter_map(|case| Some((case.name(), case.outcome()?))).collect();
    let versions = |case: &Case| match outcomes.get(case.name.as_str()) {
        Some(outcome) if outcome.case == *case => last_run::versions(suite, profile, outcome),
        _ => Err("Its result has changed since the run.".to_owned()),
    };
    let next = suites::next_step(&stored).map(|next| format!("Next: {before_next}{next}"));
    results.present(&report, versions, next.as_deref())
}

/// One slip in a model fails all of its cases in the same words, which are worth reading once.
fn tell_errors(cases: &[Case]) {
    let mut by_error = BTreeMap::<_, Vec<_>>::new();
    for case in cases {
        if let Some(error) = &case.error {
            by_error.entry(error).or_default().push(&case.name);
        }
    }
    for (error, names) in by_error {
        let others =
            if names.len() > 1 { format!(" and {}", counted(names.len() - 1, "other case")) } else { String::new() };
        output::error(format_args!("{}{others}: {error}", names[0]));
    }
}

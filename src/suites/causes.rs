//! Why each group of a run changed, from the traces of one of its cases.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use imvar_engine::Verdict;
use imvar_report::{Cause, Group, Report};
use imvar_suite::{Examiner, StoredCase, Suite};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// As in a run: a built-in generator may be an interpreter, which recurses.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct CauseFinder<'a> {
    suite: &'a Suite,
    /// The cases of the run, by name.
    cases: HashMap<&'a str, &'a StoredCase>,
}

impl<'a> CauseFinder<'a> {
    pub(super) fn among(suite: &'a Suite, cases: &'a [StoredCase]) -> Self {
        Self { suite, cases: cases.iter().map(|case| (case.name(), case)).collect() }
    }

    /// Runs one case of each group again, with full tracing. What goes wrong with that changes no verdict, and is
    /// returned with the name of its case.
    pub(super) fn trace(
        &self,
        report: &Report,
        examiner: &Examiner,
        jobs: NonZeroUsize,
    ) -> anyhow::Result<Vec<(String, String)>> {
        let cases: Vec<_> = report.groups().iter().filter_map(|group| self.of(group)).collect();
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        let trace = |case: &&StoredCase| {
            let error = examiner.trace_candidate(case).and_then(|()| self.suite.cause(case)).err()?;
            Some((case.name().to_owned(), format!("the cause of its change is not known: {error}")))
        };
        let pool = ThreadPoolBuilder::new().num_threads(jobs.get().min(cases.len())).stack_size(STACK_BYTES).build()?;
        Ok(pool.install(|| cases.par_iter().filter_map(trace).collect()))
    }

    /// A group's cause, as far as the stored traces tell.
    pub(super) fn cause(&self, group: &Group) -> Option<Cause> {
        let case = self.of(group)?;
        let difference = self.suite.cause(case).ok()??;
        Some(Cause { case: case.name().to_owned(), summary: difference.to_string(), at: difference.at })
    }

    /// A group's worst case among those whose baseline has a trace.
    fn of(&self, group: &Group) -> Option<&'a StoredCase> {
        let is_changed = |case: &&StoredCase| case.outcome().is_some_and(|it| it.case.verdict == Verdict::Review);
        let cases = group.cases.iter().filter_map(|name| self.cases.get(name.as_str()).copied());
        cases.filter(is_changed).find(|case| self.suite.can_explain(case))
    }
}

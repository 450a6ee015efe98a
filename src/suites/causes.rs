//! Why each group of a run changed, from the traces of a few of its cases.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;

use imvar_engine::Verdict;
use imvar_report::{Cause, Group, Report};
use imvar_suite::{Examiner, StoredCase, Suite};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// More causes than this make a line that nobody reads. `explain` lists them all.
const MOST_CAUSES: usize = 4;

/// Each costs a call of the generator. The unusual cases come first, so these few have most of a group's changes.
const MOST_CASES: usize = 3;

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

    /// Runs some cases of each group again, with full tracing. What goes wrong with that changes no verdict, and is
    /// returned with the name of its case.
    pub(super) fn trace(
        &self,
        report: &Report,
        examiner: &Examiner,
        jobs: NonZeroUsize,
    ) -> anyhow::Result<Vec<(String, String)>> {
        let cases: Vec<_> = report.groups().iter().flat_map(|group| self.of(group)).collect();
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        let trace = |case: &&StoredCase| {
            let error = examiner.trace_candidate(case).and_then(|()| self.suite.causes(case)).err()?;
            Some((case.name().to_owned(), format!("the cause of its change is not known: {error}")))
        };
        let pool = ThreadPoolBuilder::new().num_threads(jobs.get().min(cases.len())).stack_size(STACK_BYTES).build()?;
        Ok(pool.install(|| cases.par_iter().filter_map(trace).collect()))
    }

    /// A group's cause, as far as the stored traces tell.
    pub(super) fn cause(&self, group: &Group) -> Option<Cause> {
        let mut traced = self.of(group).into_iter().filter_map(|case| Some((case, self.suite.causes(case).ok()??)));
        let (case, mut all) = traced.next()?;
        for difference in traced.flat_map(|(_, differences)| differences) {
            if difference.doubt.is_none() && all.iter().all(|known| known.at != difference.at) {
                all.push(difference);
            }
        }
        all.sort_by_key(|difference| difference.doubt.is_some());
        // One doubtful difference says as much as several: that the first may not be the only cause.
        let certain = all.iter().filter(|difference| difference.doubt.is_none()).count();
        let (named, others) = all.split_at(all.len().min(certain + 1).min(MOST_CAUSES));
        let mut clauses: Vec<_> = named.iter().map(ToString::to_string).collect();
        clauses.extend((!others.is_empty()).then(|| format!("and {} more in `imvar explain`", others.len())));
        clauses.extend(all.is_empty().then(|| "not known, as no traced value or branch changed".to_owned()));
        let at = all.first().map(|first| first.at.clone()).unwrap_or_default();
        Some(Cause { case: case.name().to_owned(), summary: clauses.join("; "), at })
    }

    /// Of a group's cases whose baseline has a trace: the first, those that changed where no earlier one did, and the last
    /// if it takes other branches, on which another edit may lie.
    fn of(&self, group: &Group) -> Vec<&'a StoredCase> {
        let mut seen = HashSet::new();
        let shows_more = |case: &&'a StoredCase| {
            let Some(outcome) = case.outcome().filter(|it| it.case.verdict == Verdict::Review) else { return false };
            let standing = outcome.case.findings.iter().filter(|finding| finding.stands());
            let places: HashSet<_> = standing.map(|it| (&it.object, &it.metric, &it.part)).collect();
            let is_wanted = !places.is_subset(&seen) && self.suite.can_explain(case);
            seen.extend(places.into_iter().filter(|_| is_wanted));
            is_wanted
        };
        let cases = group.cases.iter().filter_map(|name| self.cases.get(name.as_str()).copied());
        let mut chosen: Vec<_> = cases.clone().filter(shows_more).take(MOST_CASES).collect();
        let branches = |case: &StoredCase| Some(self.suite.baseline_trace(case).ok()??.branches());
        let goes_another_way = |last: &&StoredCase| {
            (1..MOST_CASES).contains(&chosen.len())
                && branches(last).is_some_and(|own| chosen.iter().all(|case| branches(case).as_ref() != Some(&own)))
        };
        let last = cases.clone().next_back().filter(goes_another_way);
        chosen.extend(last);
        chosen
    }
}

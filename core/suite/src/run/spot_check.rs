//! The cases that are drawn again before others are left out.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use imvar_engine::Verdict;

use crate::StoredCase;

/// A suite of few models has further cases checked, up to this many in all.
const ENOUGH: usize = 4;
/// But no more than one in so many, or the short cut would save little.
const ONE_IN: usize = 4;

/// One case of each model. They are picked anew each time, so that a change to only some cases shows sooner or later.
pub(super) fn sample<'c>(kept: impl Iterator<Item = &'c StoredCase>) -> Vec<&'c StoredCase> {
    // An error is no pass that could be wrong, and may come out otherwise by chance.
    let is_judged = |case: &&StoredCase| case.outcome().is_some_and(|outcome| outcome.case.verdict != Verdict::Error);
    let (mut kept, shuffle): (Vec<_>, _) = (kept.filter(is_judged).collect(), RandomState::new());
    kept.sort_by_cached_key(|case| (!case.was_good(), shuffle.hash_one(case.name())));
    let (wanted, mut models) = (ENOUGH.min(kept.len() / ONE_IN), HashSet::new());
    let (mut sample, others): (Vec<_>, Vec<_>) = kept.into_iter().partition(|case| models.insert(case.model()));
    sample.extend(others.into_iter().take(wanted.saturating_sub(sample.len())));
    sample
}

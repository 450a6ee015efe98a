//! Keeps a candidate from becoming a baseline unless this checkout's generator draws it.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::thread;

use imvar_engine::Profile;
use imvar_engine::process::STOP;
use imvar_suite::{Change, Examiner, StoredCase, Suite};

use crate::GENERATOR;

/// Why each waiting candidate is stale that is, by its case's name: what has changed since it was drawn.
pub fn stale_candidates(suite: &Suite, cases: &[StoredCase]) -> HashMap<String, String> {
    let mut stale = suite.stale(cases, GENERATOR);
    // A generator that keeps a log would make all its candidates look stale. An accept still draws them again.
    stale.retain(|(_, change)| !matches!(change, Change::InUse(_) | Change::Unknown));
    stale.into_iter().map(|(case, change)| (case.name().to_owned(), change.to_string())).collect()
}

/// The candidates that must not be accepted.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outdated {
    /// The names of their cases, in order.
    pub cases: Vec<String>,
    /// What has changed, and what that has done to one of them. Empty if there are none.
    pub why: String,
}

/// Draws again those of these cases that a change may have reached. `profile` is asked for only if there are any.
pub(super) fn outdated<'p, P: std::borrow::Borrow<Profile<'p>>>(
    suite: &Suite,
    cases: &[&StoredCase],
    profile: impl FnOnce() -> anyhow::Result<P>,
) -> anyhow::Result<Outdated> {
    let (stale, changes): (Vec<_>, Vec<_>) = suite.stale(cases.iter().copied(), GENERATOR).into_iter().unzip();
    let Some(change) = changes.into_iter().min() else { return Ok(Outdated::default()) };
    let (profile, jobs) = (profile()?, thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    let mut differing = Examiner::new(suite, profile.borrow(), GENERATOR, &STOP)?.drawn_otherwise(&stale, jobs)?;
    differing.sort_by_key(|(case, _)| case.name());
    let why = differing.iter().find_map(|(_, redrawn)| Some(format!("{change}, and {}", redrawn.as_ref()?)));
    Ok(Outdated {
        cases: differing.iter().map(|(case, _)| case.name().to_owned()).collect(),
        why: why.unwrap_or_default(),
    })
}

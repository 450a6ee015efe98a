//! Why one case changed.

use std::sync::atomic::AtomicBool;

use imvar_engine::{Case, Profile, Verdict};
use imvar_suite::{Examined, Examiner, Reordered, StoredCase, Suite};
use imvar_trace::{Difference, Order, Trace};

use crate::GENERATOR;

/// What [`explain`] found.
#[non_exhaustive]
pub struct Explanation {
    /// The case, as it is judged now.
    pub case: Case,
    /// Its trace, if that can be read.
    pub trace: Option<Trace>,
    /// Where that first differs from the baseline's, or why the two could not be compared.
    pub difference: Result<Option<Difference>, String>,
    /// The other differences at which a change begins.
    pub further: Vec<Difference>,
    /// What came of drawing it in another order.
    pub reordered: Option<(Order, Reordered)>,
}

/// Generates a case with the instruments up to `priority`, and holds its trace against its baseline's. With an `order`,
/// it is also drawn in that. Nothing is stored, and `stop` ends the generator.
pub fn explain(
    suite: &Suite,
    profile: &Profile,
    stored: &StoredCase,
    priority: u32,
    order: Option<Order>,
    stop: &AtomicBool,
) -> anyhow::Result<Explanation> {
    let examiner = Examiner::new(suite, profile, GENERATOR, stop)?;
    let now = examiner.examine(stored, priority)?;
    let order = order.filter(|&order| order != Order::Forward && now.case.error.is_none());
    let all = differences(suite, stored, &now, priority);
    Ok(Explanation {
        further: all.iter().flatten().skip(1).cloned().collect(),
        difference: all.map(|all| all.into_iter().next()),
        reordered: order.map(|order| examiner.reorder(stored, order).map(|it| (order, it))).transpose()?,
        case: now.case,
        trace: now.trace.ok(),
    })
}

fn differences(suite: &Suite, stored: &StoredCase, now: &Examined, priority: u32) -> Result<Vec<Difference>, String> {
    if now.trace.as_ref()?.events.is_empty() {
        return Err(match now.case.verdict {
            Verdict::Error => "the generator failed before any instrument fired.".to_owned(),
            _ => format!(
                "the generator wrote no trace to IMVAR_TRACE at priority {priority}. \
                 `imvar init --example python` has one that does."
            ),
        });
    }
    match suite.baseline_trace(stored).map_err(|error| error.to_string())? {
        Some(baseline) => Ok(now.differences(baseline)),
        None if stored.baseline().is_none() => Err("the case has no baseline yet.".to_owned()),
        None => Err("its baseline has no trace. The next run in which it passes will store one.".to_owned()),
    }
}

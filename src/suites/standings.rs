//! Where flagged cases stand with the people who decide, as the pages show that.

use std::collections::HashMap;

use imvar_report::html::Standing;
use imvar_suite::StoredCase;

/// How each case stands that a person can decide on, by its name.
pub(super) fn standings(cases: &[StoredCase]) -> HashMap<String, Standing> {
    cases.iter().filter_map(|case| Some((case.name().to_owned(), standing(case)?))).collect()
}

fn standing(case: &StoredCase) -> Option<Standing> {
    let decision = case.decision();
    let action = decision.map(|decision| decision.action);
    let remark = decision.map(|it| match &it.why {
        Some(why) => format!("by {}: {why}", it.by),
        None => format!("by {}", it.by),
    });
    Some(Standing { version: version(case)?, action, remark: remark.unwrap_or_default(), stale: None })
}

/// What a person judges is the step from one image to another, so a result is the same only if both are.
pub(super) fn result(case: &StoredCase) -> Option<String> {
    let baseline = case.outcome()?.baseline.as_ref().map(ToString::to_string).unwrap_or_default();
    Some(Standing::version_of(&format!("{baseline} {}", case.shown()?.candidate)))
}

/// The result, and the place in the history of the decision that stands on it or else of the next one. So the version
/// with which a decision was made undoes that decision, and no other.
pub(super) fn version(case: &StoredCase) -> Option<String> {
    let (history, decision) = (case.history(), case.decision());
    let place = history.iter().position(|entry| decision.is_some_and(|it| std::ptr::eq(entry, it)));
    Some(format!("{}~{}", result(case)?, place.unwrap_or(history.len())))
}

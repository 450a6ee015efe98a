//! The rows that a case of scans adds to its cohort's table.

use imvar_engine::files::Sides;
use imvar_engine::{Case, Profile, Verdict};
use imvar_report::Cohort;

/// A case that was compared must list all its objects. Of any other, the version that says most is measured.
pub(super) fn rows(case: &Case, sides: &Sides, profile: &Profile) -> Cohort {
    let is_scored = profile.plugins().flat_map(|(_, plugin)| &plugin.metrics).any(|metric| metric.name == "dice");
    match sides {
        Sides::Both(..) if case.verdict != Verdict::Error => Cohort::of_compared(case, is_scored),
        _ => Cohort::of_one_version(case, &profile.measure(sides.path()), is_scored),
    }
}

//! The rows that a case of scans adds to its cohort's table.

use imvar_engine::files::Sides;
use imvar_engine::{Case, Profile, Verdict};
use imvar_report::Cohort;

/// A case that was compared must list all its objects. Of any other, the version that says most is measured.
pub(super) fn rows(case: &Case, sides: &Sides, profile: &Profile) -> Cohort {
    match sides {
        Sides::Both(..) if case.verdict != Verdict::Error => Cohort::of_compared(case, profile),
        _ => Cohort::of_one_version(case, &profile.measure(sides.path()), profile),
    }
}

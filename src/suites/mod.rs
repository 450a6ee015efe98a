//! What is done with a suite, where that takes more than `imvar-suite` knows: reports, groups and what is built in.

mod causes;
mod check;
mod decisions;
mod diff;
mod draft;
mod explain;
mod export;
mod faults;
mod results;
mod review;
mod runner;
mod selection;
mod staleness;
mod standings;

pub use check::{BaselineResults, check_baselines};
pub use decisions::{DecisionResults, decide, decide_with, is_new_with_defect};
pub use diff::{DiffResults, diff};
pub use draft::draft;
pub use explain::{Explanation, explain};
pub use export::{Exported, export, export_all, export_earlier};
pub use faults::{fault_conditions, fault_pictures};
pub use results::RunResults;
pub use review::Review;
pub use runner::Runner;
pub use selection::{Selected, Selection};
pub use staleness::{Outdated, stale_candidates};

//! Regression tests for generated images: which really changed, where, and by how much.
//!
//! This is what the `imvar` command does, as functions that return results and print nothing.
//!
//! | To | Call |
//! |---|---|
//! | See how an image is read, and what ink changed | [`show`], [`show_against`] |
//! | Compare two images, or two folders | [`compare`] |
//! | Find defects, or list invariants | [`check`], [`measure`], [`measure_series`] |
//! | Run a suite, and decide on what changed | [`Runner`], [`Selection`], [`decide`], [`Review`] |
//! | Check a suite's baselines, or see what a branch has accepted | [`check_baselines`], [`diff`] |
//! | Judge orders that have no baseline | [`vet`], [`norms`] |
//! | Look into one case | [`explain`], [`export`], [`draft`] |
//! | Start a suite or a plugin | [`scaffold`] |
//! | Write results as text, JSON or pages | [`report`] |
//!
//! A case that cannot be judged is a result, with the verdict `Error`. An `Err` means that the call as a whole could
//! not be done; `{:#}` prints it as a sentence for the user.
//!
//! # Compare
//!
//! ```
//! # #[cfg(feature = "garment")] {
//! use imvar::engine::Verdict;
//!
//! let catalog = imvar::catalog();
//! let mut options = imvar::Options::default();
//! options.settings.push("plugins.shape.deviation_mm.max=1".to_owned());
//! let compared = imvar::compare(&catalog, "examples/patterns/accepted", "examples/patterns/generated", &options)?;
//!
//! assert_eq!(compared.report.verdict(), Verdict::Review);
//! for case in compared.report.cases() {
//!     case.findings.iter().for_each(|finding| println!("{}: {}", case.name, finding.message));
//! }
//! # } Ok::<(), anyhow::Error>(())
//! ```
//!
//! # Check
//!
//! ```
//! # #[cfg(feature = "garment")] {
//! let mut options = imvar::Options::default();
//! options.settings.push("plugins.soundness.cloth_width_mm.max=200".to_owned());
//! let checked = imvar::check(&imvar::catalog(), &["examples/patterns/accepted/anna.svg"], &options)?;
//!
//! assert!(checked.files[0].findings.iter().any(|finding| finding.metric == "cloth_width_mm"));
//! # } Ok::<(), anyhow::Error>(())
//! ```
//!
//! # Run a suite, and accept
//!
//! ```
//! # #[cfg(feature = "garment")] {
//! use imvar::engine::Verdict;
//! use imvar::suite::{Action, Filter, Signature, Suite};
//!
//! # let temporary = tempfile::tempdir()?;
//! # let folder = temporary.path();
//! imvar::scaffold::Example::Shop.start(folder)?;
//! let (catalog, suite) = (imvar::catalog(), Suite::open(folder)?);
//! let profile = suite.profile(&catalog)?;
//! let runner = imvar::Runner::new(&suite, &profile);
//! let skirts = Filter { models: vec!["skirt".to_owned()], ..Filter::default() };
//! assert_eq!(runner.run(&skirts)?.report.verdict(), Verdict::New);
//!
//! let signature = Signature { by: "anna".to_owned(), why: Some("First baselines".to_owned()) };
//! imvar::decide(&suite, Action::Accept, &skirts, &[], &signature)?;
//! assert_eq!(runner.run(&skirts)?.report.verdict(), Verdict::Pass);
//! # } Ok::<(), anyhow::Error>(())
//! ```

mod built_in;
mod images;
pub mod scaffold;
mod suites;
mod vetting;

pub use built_in::{GENERATOR, catalog};
pub use images::{
    Compared, Examined, Options, Profiles, Series, check, compare, measure, measure_series, show, show_against,
};
pub use suites::{
    BaselineResults, DecisionResults, DiffResults, Explanation, Exported, Outdated, Review, RunResults, Runner,
    Selected, Selection, check_baselines, decide, decide_with, diff, draft, explain, export, export_all,
    export_earlier, fault_conditions, fault_pictures, is_new_with_defect, stale_candidates,
};
pub use vetting::{BrokenNorm, ModelNorms, NumberNorm, Orders, Vetted, norms, vet};
pub use {imvar_engine as engine, imvar_report as report, imvar_suite as suite};

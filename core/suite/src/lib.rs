//! Stored cases, their baselines, and the runner that generates them again. It knows no domain.
//!
//! A [`Suite`] is a folder of plain files:
//!
//! ```text
//! imvar.toml     the settings
//! cases/         one record for each case: its model, its inputs and every decision on it
//! baselines/     accepted images, compressed and named by their hash, and their traces
//! .imvar/        results and candidates, which belong to one machine and can be deleted
//! ```
//!
//! [`Suite::add`] stores cases, a [`Run`] judges them, [`Suite::cases`] lists what became of them, and
//! [`Suite::decide`] accepts or rejects what a person has seen. Any number of processes may do so at once.
//!
//! Outside a run, an [`Examiner`] looks at one stored case and a [`Hunt`] searches for inputs that fail. In git,
//! [`Suite::diff`] shows what a branch has accepted, and [`Suite::resolve`] joins what two have.

mod add;
mod cases;
mod classes;
mod conflict;
mod conflict_markers;
mod conformity;
mod decide;
mod diff;
mod disk;
mod error;
mod examiner;
mod filter;
mod format;
mod generator;
mod git;
mod history;
mod hunt;
mod image;
mod inputs;
mod lock;
mod orders;
mod outcome;
mod parts;
mod passwords;
mod plan;
mod profiles;
mod provenance;
mod record;
mod redraw;
mod remove;
mod run;
mod scratch;
mod settings;
mod sources;
mod stamp;
mod store;
mod suite;
mod traces;
mod workers;

pub use add::{Added, OnChange};
pub use cases::{Cases, Shown, State, StoredCase};
pub use classes::{Class, Classes, Spread};
pub use conflict::{Resolved, Side};
pub use conformity::{CheckedBaselines, Conformity};
pub use diff::Diff;
pub use error::{Error, Result};
pub use examiner::{Examined, Examiner, Reordered};
pub use filter::Filter;
pub use generator::{BuiltIn, Failure};
pub use history::HistoryEntry;
pub use hunt::{Hunt, Hunted};
pub use image::ImageId;
pub use imvar_engine::Action;
pub use inputs::{Inputs, Row, Rows};
pub use orders::{Accepted, OrderFolder};
pub use outcome::Outcome;
pub use parts::ensure_one_file;
pub use provenance::Change;
pub use record::{Decision, Signature};
pub use redraw::Redrawn;
pub use remove::Unneeded;
pub use run::{Finished, Progress, Refreshed, Run, RunOptions, Shard};
pub use store::ImageFile;
pub use suite::Suite;

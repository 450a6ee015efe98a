//! Stored cases, their baselines, and the runner that generates them again. It knows no domain.
//!
//! A [`Suite`] is a folder of plain files:
//!
//! ```text
//! imvar.toml     the settings
//! cases/         one record for each case: its model, its inputs and every decision on it
//! baselines/     accepted images, compressed and named by their hash
//! .imvar/        results and candidates, which belong to one machine and can be deleted
//! ```
//!
//! [`Suite::add`] stores cases, a [`Run`] judges them, [`Suite::cases`] lists what became of them, and
//! [`Suite::decide`] accepts or rejects what a person has seen. Any number of processes may do so at once.

mod add;
mod cases;
mod decide;
mod disk;
mod error;
mod filter;
mod generator;
mod image;
mod inputs;
mod lock;
mod outcome;
mod record;
mod remove;
mod run;
mod scratch;
mod settings;
mod store;
mod suite;

pub use add::{Added, OnChange};
pub use cases::{Cases, State, StoredCase};
pub use decide::Shown;
pub use error::{Error, Result};
pub use filter::Filter;
pub use generator::BuiltIn;
pub use image::ImageId;
pub use inputs::{Inputs, Row};
pub use outcome::Outcome;
pub use record::{Action, Decision, Signature};
pub use remove::Unneeded;
pub use run::{Finished, Progress, Run, RunOptions};
pub use store::ImageFile;
pub use suite::Suite;

//! Runs plugins on what a domain reads, and judges their numbers by a profile.
//!
//! The engine knows no domain and no plugin by name. A program lists its own in a [`Catalog`], resolves a [`Profile`]
//! from that, and calls [`Profile::check`] or [`Profile::compare`], from as many threads as it likes.

mod audit;
mod catalog;
mod converter;
mod domain;
pub mod files;
mod gauge;
mod header;
mod ink;
mod judge;
mod margin;
mod moves;
mod outcome;
pub mod passwords;
mod phrase;
mod plate;
mod plugin;
#[doc(hidden)]
pub mod process;
mod profile;
mod read_error;
mod rest;
mod suggest;
pub mod text;
mod underlay;
mod usage;
mod values;
mod worker;

pub use audit::{Audited, Check, audit};
pub use catalog::Catalog;
pub use converter::{Converter, Readable};
pub use domain::{Domain, Edits, Excerpt, Handle, Reader};
pub use files::is_harmless_file;
pub use gauge::{Dimension, Fact, Gauge, Measure, Number, Sample};
pub use header::Header;
pub use imvar_api::abi::Description;
pub use ink::{ObjectId, Overlay, SAME_INK_MM, Sameness, Site};
pub use judge::{Listing, Versions, WORTH_A_THREAD_BYTES};
pub use margin::Margin;
pub use moves::{Move, MovedObject, Seam};
pub use outcome::{
    Action, Case, ComparedObject, Counts, Finding, Harm, Measured, MeasuredObject, Part, Severity, Status, Verdict,
};
pub use phrase::Phrase;
pub use plate::Plate;
pub use profile::{Bands, Entry, Profile, ProfileError, Section, Vetting};
pub use read_error::ReadError;
pub use rest::{RestChange, RestEvent, RestWeight};
pub use suggest::suggestion;
pub use underlay::{Backdrop, Underlay};
pub use usage::{Clause, Usage};
pub use values::MetricValues;
pub use worker::{Launcher, serve};

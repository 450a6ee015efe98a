//! The trace protocol: what a generator tells of its work, and what can be read from that.
//!
//! A generator is asked for a [`Tracing`], and answers with a [`Trace`] of [`Event`]s. Traces of two cases have the
//! same [`Branches`] if the cases are equivalent. Traces of one case from two versions give the [`Difference`] at which
//! the versions part. This crate starts no generator and knows no suite.

mod alignment;
mod branches;
mod difference;
mod event;
mod reach;
mod script;
mod trace;
mod tracing;

pub use branches::{Branch, Branches};
pub use difference::{Difference, Doubt, Elsewhere};
pub use event::{Event, Kind};
pub use script::Script;
pub use trace::{ReadError, Trace};
pub use tracing::{Order, Tracing};

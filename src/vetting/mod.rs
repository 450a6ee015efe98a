//! Judges orders, which have no baseline, by the norms of their model's accepted cases.

mod findings;
mod learning;
mod listing;
mod orders;
mod plots;
mod schema;

pub use listing::{BrokenNorm, ModelNorms, NumberNorm, norms};
pub use orders::{Orders, Vetted, vet};

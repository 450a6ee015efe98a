//! Writes imvar's results for people and for programs. It knows how to show a result, never how it was measured.

mod changes;
mod cohort;
pub mod csv;
mod digest;
mod geometry;
#[cfg(feature = "geopackage")]
pub mod geopackage;
mod groups;
pub mod html;
pub mod json;
pub mod junit;
pub mod layer;
pub mod markdown;
mod passed_over;
mod plot;
mod reading;
mod report;
mod standing;
pub mod text;
mod trend;
mod words;
mod worst;

pub use cohort::Cohort;
pub use groups::{Cause, Group, Inputs};
pub use passed_over::{PassedOver, Reason};
pub use plot::Plot;
pub use reading::Reading;
pub use report::Report;
pub use trend::Trend;

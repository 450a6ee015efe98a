//! Writes imvar's results for people and for programs. It knows how to show a result, never how it was measured.

pub mod json;
mod report;
pub mod text;

pub use report::Report;

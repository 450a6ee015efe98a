//! The drafter as a modeller meets it: scripts go in, and the SVG or the error is read back.

#![expect(clippy::unwrap_used, reason = "a helper that cannot do its job fails the test")]

mod allowance;
mod errors;
mod geometry;
mod imports;
mod numbers;
mod sheet;
mod shop;
mod support;
mod tracing;

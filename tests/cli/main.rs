//! End-to-end tests of `measure`, `check` and `compare`, through the real binary.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod authoring;
mod bad_input;
mod changes;
mod converters;
mod dicom;
mod dxf;
mod earned;
mod edits;
mod fields;
mod finding_pieces;
mod folders;
mod formats;
mod harm;
mod isolation;
mod libraries;
mod map_releases;
mod map_systems;
mod maps;
mod pairing;
mod passed_over;
mod profiles;
mod properties;
mod rasters;
mod rest;
mod scan_formats;
mod scans;
mod shipped;
mod show;
mod soundness;
mod support;
mod svg;

//! End-to-end tests of `measure`, `check` and `compare`, through the real binary.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../common/mod.rs"]
mod common;

mod authoring;
mod bad_input;
mod changes;
mod cohorts;
mod command_plugins;
mod converters;
mod dicom;
mod dxf;
mod earned;
mod edits;
mod fields;
mod finding_pieces;
mod folders;
mod follow_up;
mod formats;
mod harm;
mod ink;
mod isolation;
mod libraries;
mod map_files;
mod map_rasters;
mod map_releases;
mod map_systems;
mod map_tables;
mod map_tags;
mod maps;
mod nests;
mod pairing;
mod passed_over;
mod pdf;
mod pictures;
mod pictures_on_the_ground;
mod plots;
mod printing;
mod profiles;
mod properties;
mod random_sheets;
mod rasters;
mod rest;
mod scan_fields;
mod scan_formats;
mod scan_headers;
mod scans;
mod separate_changes;
mod shipped;
mod show;
mod soundness;
mod structure_sets;
mod support;
mod svg;
mod vetting;

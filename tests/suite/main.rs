//! The suite's commands, through the real binary, with a shell script as the generator.

#![cfg(all(unix, feature = "garment"))]

mod adding;
mod branching;
mod causes;
#[path = "../common/mod.rs"]
mod common;
mod conforming;
mod deciding;
mod exporting;
mod faults;
mod formats;
mod generators;
mod git;
mod groups;
mod history;
mod hunting;
mod inputs;
mod interrupting;
mod merging;
mod models;
mod parts;
mod persisting;
mod pictures;
mod removing;
mod reviewing;
mod running;
mod secrets;
mod selecting;
mod sequences;
mod sharding;
mod shop;
mod short_cuts;
mod staleness;
mod tracing;
mod vetting;
mod workshop;

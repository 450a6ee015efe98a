//! The suite's commands, through the real binary, with a shell script as the generator.

#![cfg(all(unix, feature = "garment"))]

mod adding;
mod causes;
mod deciding;
mod exporting;
mod formats;
mod generators;
mod groups;
mod hunting;
mod inputs;
mod interrupting;
mod removing;
mod reviewing;
mod running;
mod selecting;
mod sharding;
mod shop;
mod tracing;
mod workshop;

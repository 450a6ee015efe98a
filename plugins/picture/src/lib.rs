//! The built-in invariants of pictures, one in each module.

mod colour_names;
mod frame;
mod patches;
mod restyle;

use imvar_api::abi::{ModuleRef, module};

/// Every invariant of this crate.
pub fn all() -> Vec<ModuleRef> {
    vec![module::<frame::Frame>(), module::<patches::Patches>(), module::<restyle::Restyle>()]
}

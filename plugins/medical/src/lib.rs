//! The built-in invariants of medical scans, one in each module.

mod axial;
mod components;
mod diameter;
mod intensity;
mod overlap;
mod pose;
mod regions;
mod surface;

use imvar_api::abi::{ModuleRef, module};

/// Every invariant of this crate.
pub fn all() -> Vec<ModuleRef> {
    vec![
        module::<components::Components>(),
        module::<diameter::Diameter>(),
        module::<intensity::Intensity>(),
        module::<overlap::Overlap>(),
        module::<pose::Pose>(),
        module::<regions::Regions>(),
        module::<surface::Surfaces>(),
    ]
}

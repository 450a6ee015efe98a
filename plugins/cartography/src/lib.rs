//! The built-in invariants of maps, one in each module.

mod attributes;
mod cells;
mod coverage;
mod displacement;
mod features;
mod geodesic;
mod schema;
mod splits;
mod topology;
mod validity;

use imvar_api::abi::{ModuleRef, module};

/// Every invariant of this crate.
pub fn all() -> Vec<ModuleRef> {
    vec![
        module::<attributes::Attributes>(),
        module::<cells::Cells>(),
        module::<coverage::Coverage>(),
        module::<displacement::Displacement>(),
        module::<features::Features>(),
        module::<geodesic::Geodesic>(),
        module::<schema::Schema>(),
        module::<splits::Splits>(),
        module::<topology::Topology>(),
        module::<validity::Validity>(),
    ]
}

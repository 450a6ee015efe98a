//! The built-in invariants of sewing patterns, one in each module.

mod allowance;
mod area;
mod cloth;
mod completeness;
mod cutting;
mod grading;
mod grain;
mod labels;
mod layout;
mod lines;
mod marks;
mod notches;
mod pieces;
mod rest;
mod seam_rules;
mod seams;
mod shape;
mod soundness;
mod stretches;

use imvar_api::abi::{ModuleRef, module};

/// Every invariant of this crate.
pub fn all() -> Vec<ModuleRef> {
    vec![
        module::<allowance::Allowance>(),
        module::<area::Area>(),
        module::<cloth::Cloth>(),
        module::<completeness::Completeness>(),
        module::<cutting::Cutting>(),
        module::<grading::Grading>(),
        module::<grain::Grain>(),
        module::<labels::Labels>(),
        module::<layout::Layout>(),
        module::<lines::Lines>(),
        module::<marks::Marks>(),
        module::<notches::Notches>(),
        module::<pieces::Pieces>(),
        module::<rest::Rest>(),
        module::<seam_rules::SeamRules>(),
        module::<seams::Seams>(),
        module::<shape::Shape>(),
        module::<soundness::Soundness>(),
    ]
}

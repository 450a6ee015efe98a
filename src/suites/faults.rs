//! The faults that a hunt found, as cases to show.

use imvar_engine::{Case, Versions};
use imvar_hunt::Fault;
use imvar_suite::Hunted;

/// Each fault as a case, with its images unless the generator drew none.
///
/// Shrinking leaves a fault as slight as can be, so each is also drawn as it was first found.
pub fn fault_pictures(hunted: &Hunted) -> anyhow::Result<Vec<(Case, Option<Versions>)>> {
    let mut pictures = Vec::new();
    for (number, fault) in (1..).zip(&hunted.found.faults) {
        let shrunk = (format!("fault {number}, {}", fault_conditions(fault)), &fault.inputs, &fault.message);
        let first = (format!("fault {number}, as first found"), &fault.first_inputs, &fault.first_message);
        for (name, inputs, message) in
            [shrunk, first].into_iter().take(1 + usize::from(fault.inputs != fault.first_inputs))
        {
            if let Some((case, versions)) = hunted.picture_of(fault, &name, inputs)? {
                pictures.push((case, Some(versions)));
            } else {
                pictures.push((Case::failed(name, message), None));
            }
        }
    }
    Ok(pictures)
}

/// When a fault shows, in words: "when chest ≥ 1200".
pub fn fault_conditions(fault: &Fault) -> String {
    let conditions: Vec<_> = fault.when.iter().map(ToString::to_string).collect();
    match (&conditions[..], fault.shrunk) {
        ([], _) => "even in the typical case".to_owned(),
        (all, true) => format!("when {}", all.join(" and ")),
        (all, false) => format!("when {} (the budget ended before it was fully shrunk)", all.join(" and ")),
    }
}

//! The plots on an order's page.

use std::collections::HashSet;

use imvar_norms::{Doubt, Inputs, Judgement, Quantity};
use imvar_report::Plot;

use super::learning::Learned;

/// One for an input that is in doubt, and one for the worst number of each of the worst objects.
pub(super) fn of(learned: &Learned, inputs: &Inputs, judgement: &Judgement) -> Vec<Plot> {
    const MOST_OBJECTS: usize = 3;
    let of_inputs = judgement.doubts.iter().filter_map(|doubt| {
        let (Doubt::Unlikely { input, value, range, .. } | Doubt::Outside { input, value, range }) = doubt else {
            return None;
        };
        let scatter = learned.norms.scatter_of_input(input, inputs)?;
        Some(Plot {
            title: input.clone(),
            input: scatter.input,
            accepted: scatter.accepted,
            order: [scatter.own_input, *value],
            range: *range,
            is_adjusted: false,
        })
    });
    let mut seen = HashSet::new();
    let of_numbers = judgement.deviations.iter().filter_map(|deviation| {
        let Quantity { column, from } = learned.norms.fits()[deviation.fit].quantity;
        let dimension = &learned.schema.dimensions[column];
        let scatter = seen.insert(&dimension.object).then(|| learned.norms.scatter(deviation.fit, inputs))??;
        let name = super::listing::name(&learned.schema, Quantity { column, from });
        Some(Plot {
            title: dimension.object.as_ref().map_or_else(|| name.clone(), |object| format!("{object}: {name}")),
            input: scatter.input,
            accepted: scatter.accepted,
            order: [scatter.own_input, deviation.value],
            range: [-1.0, 1.0].map(|way| deviation.expected + way * deviation.limit),
            is_adjusted: true,
        })
    });
    of_inputs.chain(of_numbers.take(MOST_OBJECTS)).collect()
}

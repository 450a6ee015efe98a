//! The paper's spaces, with as many classes as inputs, and three faults that each seed plants elsewhere.

use std::convert::Infallible;

use fastrand::Rng;
use imvar_hunt::{Found, Inputs, Outcome, Plan, Severity, Space, Symptom};
use serde_json::json;

/// The width of a class.
const WIDTH: usize = 100;

/// Holds when each of some inputs is in a window.
struct Planted(Vec<(String, [f64; 2])>);

impl Planted {
    /// Each window is so many whole classes wide, anywhere in its input's range.
    fn new(size: usize, widths: &[usize], random: &mut Rng) -> Self {
        let mut inputs: Vec<_> = (0..size).collect();
        random.shuffle(&mut inputs);
        let window = |(input, &width): (usize, &usize)| {
            let first = random.usize(..=size - width);
            (format!("x{input}"), [first, first + width].map(|edge| (edge * WIDTH) as f64 - 0.5))
        };
        Self(inputs.into_iter().zip(widths).map(window).collect())
    }

    /// How far the inputs are from their windows, in all.
    fn room(&self, inputs: &Inputs) -> f64 {
        let outside = |(name, [from, to]): &(String, [f64; 2])| {
            inputs[name].as_f64().map_or(0.0, |value| (from - value).max(value - to).max(0.0))
        };
        self.0.iter().map(outside).sum::<f64>() - 0.25
    }
}

pub(crate) fn hunt(size: usize, has_margins: bool, plan: &Plan) -> anyhow::Result<Found> {
    let table = serde_json::from_value(json!({ "range": [0, size * WIDTH - 1], "classes": size }))?;
    let tables = (0..size).map(|input| (format!("x{input}"), Clone::clone(&table)));
    let space = Space::new(&tables.collect(), &[]).map_err(anyhow::Error::msg)?;
    // One random case in 63, 125 and 313 has these faults; and one in 100, 250 and 1,250 has those.
    let widths: [&[usize]; 3] =
        if size == 5 { [&[1, 1, 2], &[1, 1, 1], &[1, 1, 1, 2]] } else { [&[1, 1], &[1, 2, 2], &[1, 2, 2, 2]] };
    let mut random = Rng::with_seed(!plan.seed);
    let faults = widths.map(|widths| Planted::new(size, widths, &mut random));

    Ok(imvar_hunt::hunt(&space, plan, |inputs| {
        let mut outcome = Outcome::default();
        for (number, fault) in faults.iter().enumerate() {
            let (kind, room) = (number.to_string(), fault.room(inputs));
            outcome.margins.extend(has_margins.then(|| (kind.clone(), room)));
            if room < 0.0 {
                let (place, message) = Default::default();
                outcome.symptoms.push(Symptom { kind, place, severity: Severity::Defect, message });
            }
        }
        Ok::<_, Infallible>(outcome)
    })?)
}

//! Crossover, mutation and local search.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::estimate::Estimate;
use crate::history::History;
use crate::space::{Genes, Space};

/// Takes each input from either parent. Coupled inputs come from the same one, as often as their degree says.
pub(super) fn cross(space: &Space, parents: [&[f64]; 2], random: &mut Rng) -> Genes {
    let mut sides = vec![None; space.inputs.len()];
    let mut order: Vec<_> = (0..sides.len()).collect();
    random.shuffle(&mut order);
    for input in order {
        if sides[input].is_none() {
            let side = usize::from(random.bool());
            sides[input] = Some(side);
            for (companion, _) in space.companions(input, random) {
                sides[companion].get_or_insert(side);
            }
        }
    }
    sides.iter().enumerate().map(|(input, side)| parents[side.unwrap_or(0)][input]).collect()
}

/// Puts one input into another class. Coupled inputs go as far the same way, as often as their degree says.
pub(super) fn mutate(space: &Space, genes: &mut Genes, random: &mut Rng) {
    let Some(at) = random.choice(space.varying().collect::<Vec<_>>()) else { return };
    let input = &space.inputs[at];
    let other = (input.class_of(genes[at]) + random.usize(1..input.classes().max(2))) % input.classes();
    let gene = input.draw_in(other, random);
    let share = (gene - genes[at]) / input.span();
    genes[at] = gene;
    for (companion, direction) in space.companions(at, random) {
        genes[companion] = space.inputs[companion].shifted(genes[companion], direction * share);
    }
}

/// The local search: moves each input, the more often the more it matters, to the best of a few other values.
pub(super) fn descend(space: &Space, estimate: &Estimate, genes: &mut Genes, random: &mut Rng) {
    /// More would give every child of a generation the same values.
    const TRIES: usize = 6;
    /// The furthest move, as a share of the span.
    const REACH: f64 = 0.8;
    let most = estimate.relevance.iter().copied().fold(0.0, f64::max);
    for at in space.varying() {
        let input = &space.inputs[at];
        if random.f64() * most.sqrt() < estimate.relevance[at].sqrt() {
            // Some of these are past an end of a range, and so at it.
            let tries = (0..TRIES).map(|_| input.shifted(genes[at], REACH * (2.0 * random.f64() - 1.0)));
            let rated = tries.chain([genes[at]]).map(|gene| (estimate.room(space, at, gene), gene));
            genes[at] = rated.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(genes[at], |(_, gene)| gene);
        }
    }
}

/// Crosses a failure with a novel case, from which it takes the inputs that seem not to matter. The child is likely to
/// fail too, and yet is a new try for every other fault.
pub(super) fn outcross(
    space: &Space,
    history: &History,
    failing: &[usize],
    parents: [&[f64]; 2],
    random: &mut Rng,
) -> Genes {
    /// How many failures are looked at.
    const LATEST: usize = 30;
    /// How often an input that may matter is kept. The exceptions show whether it does.
    const KEPT: f64 = 0.9;
    let failing = &failing[failing.len().saturating_sub(LATEST)..];
    let gene = |at: usize| {
        let input = &space.inputs[at];
        let classes: BTreeSet<_> =
            failing.iter().map(|&test| input.class_of(history.entries[test].genes[at])).collect();
        let breadth = match (input.range(), classes.first(), classes.last()) {
            (Some(_), Some(first), Some(last)) => last - first + 1,
            _ => classes.len(),
        };
        let may_matter = 2 * breadth <= input.classes();
        parents[usize::from(!(may_matter && random.f64() < KEPT))][at]
    };
    (0..space.inputs.len()).map(gene).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    /// How many of 1,000 children have their two inputs on the same side of the middle.
    fn together(degree: f64, child: impl Fn(&Space, &mut Rng) -> Genes) -> usize {
        let list = json!({ "values": [0, 1] });
        let mut space = Space::new(&from_value(json!({ "a": list, "b": list })).unwrap(), &[]).unwrap();
        space.couple(&from_value(json!({ "inputs": ["a", "b"], "degree": degree })).unwrap()).unwrap();
        let mut random = Rng::with_seed(1);
        (0..1000).map(|_| child(&space, &mut random)).filter(|genes| (genes[0] > 0.5) == (genes[1] > 0.5)).count()
    }

    #[test]
    fn inputs_cross_together_in_proportion_to_their_degree() {
        for (degree, expected) in [(0.0, 500), (0.6, 800), (1.0, 1000)] {
            let count = together(degree, |space, random| cross(space, [&[0.0, 0.0], &[1.0, 1.0]], random));
            assert!(count.abs_diff(expected) < 50, "{degree}: {count}");
        }
    }

    #[test]
    fn and_so_they_mutate() {
        for (degree, expected) in [(0.0, 0), (0.6, 600), (1.0, 1000)] {
            let count = together(degree, |space, random| {
                let mut genes = vec![0.0, 0.0];
                mutate(space, &mut genes, random);
                genes
            });
            assert!(count.abs_diff(expected) < 50, "{degree}: {count}");
        }
    }
}

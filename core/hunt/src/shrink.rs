//! From a failing case to the one that is most like the typical case and fails in the same way.

use crate::Condition;
use crate::space::{Genes, Input, Space};

/// Ten halvings find a threshold to a thousandth of the way.
const MOST_HALVINGS: usize = 10;

/// Says whether a case has the symptom, or `None` if it has not been tested.
type Fails<'f> = &'f dyn Fn(&Genes) -> Option<bool>;

pub(crate) struct Shrunk {
    /// A case that was seen to fail.
    pub(crate) genes: Genes,
    pub(crate) conditions: Vec<Condition>,
    /// The cases to test next, none of which waits for another. Without any, every input that is unusual in it was shown
    /// to be needed, and narrowed down.
    pub(crate) wanted: Vec<Genes>,
}

/// Goes as far as the tests so far allow. It tests nothing itself, so that many faults can be shrunk side by side.
pub(crate) fn shrink(space: &Space, genes: Genes, fails: Fails) -> Shrunk {
    let mut shrinker = Shrinker { space, genes, fails, wanted: Vec::new() };
    // Once one input is typical, another that was needed may be so no more.
    let mut before = usize::MAX;
    while shrinker.unusual().len() < before {
        let unusual = shrinker.unusual();
        before = unusual.len();
        shrinker.reset(&unusual);
    }
    let conditions = shrinker.unusual().into_iter().rev().map(|at| shrinker.narrow(at)).collect();
    Shrunk { genes: shrinker.genes, conditions, wanted: shrinker.wanted }
}

/// The inputs that are not typical, the furthest off last.
pub(crate) fn unusual(space: &Space, genes: &[f64]) -> Vec<usize> {
    let distance = |at: usize| (genes[at] - space.inputs[at].typical).abs() / space.inputs[at].span();
    let mut unusual: Vec<_> = (0..genes.len()).filter(|&at| distance(at) > 0.0).collect();
    unusual.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    unusual
}

struct Shrinker<'a> {
    space: &'a Space,
    genes: Genes,
    fails: Fails<'a>,
    wanted: Vec<Genes>,
}

impl Shrinker<'_> {
    fn unusual(&self) -> Vec<usize> {
        unusual(self.space, &self.genes)
    }

    /// Makes as many of these inputs typical as can be: all at once, or else half by half.
    fn reset(&mut self, inputs: &[usize]) {
        let mut simpler = self.genes.clone();
        for &at in inputs {
            simpler[at] = self.space.inputs[at].typical;
        }
        match (self.fails)(&simpler) {
            Some(true) => self.genes = simpler,
            Some(false) if inputs.len() > 1 => {
                let (nearer, further) = inputs.split_at(inputs.len() / 2);
                self.reset(nearer);
                self.reset(further);
            }
            Some(false) => {}
            None => self.want(vec![simpler]),
        }
    }

    /// Finds the values of one input for which the case fails, and moves it to the most typical of them.
    fn narrow(&mut self, at: usize) -> Condition {
        let (input, found) = (&self.space.inputs[at], self.genes[at]);
        let Some(range) = input.range() else { return Condition::between(input, Some(found), Some(found)) };
        let rises = found > input.typical;
        let end = range.ends()[usize::from(rises)];
        let (near, for_near) = self.threshold(at, found, input.typical);
        let (far, for_far) = match (self.fails)(&self.with(at, end)) {
            Some(true) => (None, None),
            Some(false) => {
                let (far, wanted) = self.threshold(at, found, end);
                (Some(far), wanted)
            }
            None => (Some(found), Some(self.with(at, end))),
        };
        self.want(for_near.into_iter().chain(for_far).collect());
        self.genes[at] = near;
        let (from, to) = if rises { (Some(near), far) } else { (far, Some(near)) };
        Condition::between(input, from, to)
    }

    /// The last value that is known to fail, on the way from one that does to one that does not, and the case that would
    /// tell more.
    fn threshold(&self, at: usize, mut failing: f64, mut passing: f64) -> (f64, Option<Genes>) {
        let input: &Input = &self.space.inputs[at];
        for _ in 0..MOST_HALVINGS {
            let middle = input.shifted(failing.midpoint(passing), 0.0);
            if middle <= failing.min(passing) || middle >= failing.max(passing) {
                break;
            }
            match (self.fails)(&self.with(at, middle)) {
                Some(true) => failing = middle,
                Some(false) => passing = middle,
                None => return (failing, Some(self.with(at, middle))),
            }
        }
        (failing, None)
    }

    fn with(&self, at: usize, gene: f64) -> Genes {
        let mut genes = self.genes.clone();
        genes[at] = gene;
        genes
    }

    /// Only the first step that lacks a test asks for any. Later steps depend on its outcome.
    fn want(&mut self, cases: Vec<Genes>) {
        if self.wanted.is_empty() {
            self.wanted = cases;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_of_a_range_are_sought_in_each_round() {
        let space = Space::new(&toml::from_str("x = { range = [0, 1024], typical = 0 }").unwrap(), &[]).unwrap();
        let (mut tested, mut rounds) = (vec![vec![512.0]], 0);
        let shrunk = loop {
            let fails = |genes: &Genes| tested.contains(genes).then_some((300.0..=700.0).contains(&genes[0]));
            let shrunk = shrink(&space, vec![512.0], &fails);
            if shrunk.wanted.is_empty() {
                break shrunk;
            }
            tested.extend(shrunk.wanted);
            rounds += 1;
        };
        assert_eq!(shrunk.conditions[0].to_string(), "300 ≤ x ≤ 700");
        assert!(rounds <= MOST_HALVINGS + 2 && tested.len() >= 2 * (rounds - 1), "{rounds} rounds: {tested:?}");
    }
}

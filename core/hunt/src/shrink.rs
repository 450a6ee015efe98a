//! From a failing case to the one that is most like the typical case and fails in the same way.

use crate::Condition;
use crate::space::{Genes, Input, Space};

/// Ten halvings find a threshold to a thousandth of the way.
const MOST_HALVINGS: usize = 10;

/// Says whether a case has the symptom, or `None` if no run is left to find out.
type Fails<'f, E> = &'f mut dyn FnMut(&Genes) -> Result<Option<bool>, E>;

pub(crate) struct Shrunk {
    /// A case that was seen to fail.
    pub(crate) genes: Genes,
    pub(crate) conditions: Vec<Condition>,
    /// Whether every input that is unusual in it was shown to be needed, and narrowed down.
    pub(crate) is_minimal: bool,
}

pub(crate) fn shrink<E>(space: &Space, genes: Genes, fails: Fails<E>) -> Result<Shrunk, E> {
    let mut shrinker = Shrinker { space, genes, fails, ran_out: false };
    // Once one input is typical, another that was needed may be so no more.
    let mut before = usize::MAX;
    while shrinker.unusual().len() < before {
        let unusual = shrinker.unusual();
        before = unusual.len();
        shrinker.reset(&unusual)?;
    }
    let conditions = shrinker.unusual().into_iter().rev().map(|at| shrinker.narrow(at)).collect::<Result<_, _>>()?;
    Ok(Shrunk { genes: shrinker.genes, conditions, is_minimal: !shrinker.ran_out })
}

/// The inputs that are not typical, the furthest off last.
pub(crate) fn unusual(space: &Space, genes: &[f64]) -> Vec<usize> {
    let distance = |at: usize| (genes[at] - space.inputs[at].typical).abs() / space.inputs[at].span();
    let mut unusual: Vec<_> = (0..genes.len()).filter(|&at| distance(at) > 0.0).collect();
    unusual.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    unusual
}

struct Shrinker<'a, E> {
    space: &'a Space,
    genes: Genes,
    fails: Fails<'a, E>,
    ran_out: bool,
}

impl<E> Shrinker<'_, E> {
    fn unusual(&self) -> Vec<usize> {
        unusual(self.space, &self.genes)
    }

    /// Makes as many of these inputs typical as can be: all at once, or else half by half.
    fn reset(&mut self, inputs: &[usize]) -> Result<(), E> {
        let mut simpler = self.genes.clone();
        for &at in inputs {
            simpler[at] = self.space.inputs[at].typical;
        }
        match (self.fails)(&simpler)? {
            Some(true) => self.genes = simpler,
            Some(false) if inputs.len() > 1 => {
                let (nearer, further) = inputs.split_at(inputs.len() / 2);
                self.reset(nearer)?;
                self.reset(further)?;
            }
            Some(false) => {}
            None => self.ran_out = true,
        }
        Ok(())
    }

    /// Finds the values of one input for which the case fails, and moves it to the most typical of them.
    fn narrow(&mut self, at: usize) -> Result<Condition, E> {
        let (input, found) = (&self.space.inputs[at], self.genes[at]);
        let Some(range) = input.range() else { return Ok(Condition::between(input, Some(found), Some(found))) };
        let rises = found > input.typical;
        let end = range.ends()[usize::from(rises)];
        let near = self.threshold(at, found, input.typical)?;
        let far = match self.fails_with(at, end)? {
            Some(true) => None,
            _ => Some(self.threshold(at, found, end)?),
        };
        self.genes[at] = near;
        let (from, to) = if rises { (Some(near), far) } else { (far, Some(near)) };
        Ok(Condition::between(input, from, to))
    }

    /// The last value that fails, on the way from one that does to one that does not.
    fn threshold(&mut self, at: usize, mut failing: f64, mut passing: f64) -> Result<f64, E> {
        let input: &Input = &self.space.inputs[at];
        for _ in 0..MOST_HALVINGS {
            let middle = input.shifted(failing.midpoint(passing), 0.0);
            if middle <= failing.min(passing) || middle >= failing.max(passing) {
                break;
            }
            match self.fails_with(at, middle)? {
                Some(true) => failing = middle,
                Some(false) => passing = middle,
                None => break,
            }
        }
        Ok(failing)
    }

    fn fails_with(&mut self, at: usize, gene: f64) -> Result<Option<bool>, E> {
        let mut genes = self.genes.clone();
        genes[at] = gene;
        let fails = (self.fails)(&genes)?;
        self.ran_out |= fails.is_none();
        Ok(fails)
    }
}

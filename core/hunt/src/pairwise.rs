//! Tests in which every two classes meet, built greedily one after another.

use std::collections::HashSet;

use fastrand::Rng;

use crate::space::{Genes, Space};

const IDLE_TESTS: usize = 10;

/// An input, and one of its classes.
type Class = (usize, usize);

#[derive(Default)]
pub(crate) struct Pairwise {
    met: HashSet<(Class, Class)>,
    /// How many tests in a row had no new pair.
    idle: usize,
}

impl Pairwise {
    /// A case whose classes make the most new pairs. Once there are none, it starts over.
    pub(crate) fn draw(&mut self, space: &Space, random: &mut Rng) -> Genes {
        let (mut genes, mut inputs) = (space.typical_genes(), space.varying().collect::<Vec<_>>());
        let (before, mut chosen) = (self.met.len(), Vec::<Class>::new());
        random.shuffle(&mut inputs);
        for input in inputs {
            let pairs = |class| chosen.iter().map(move |&other| (other.min((input, class)), other.max((input, class))));
            let new_pairs = |class| pairs(class).filter(|pair| !self.met.contains(pair)).count();
            let rated = (0..space.inputs[input].classes()).map(|class| (new_pairs(class), random.u32(..), class));
            let (.., class) = rated.max().unwrap_or_default();
            self.met.extend(pairs(class));
            chosen.push((input, class));
            genes[input] = space.inputs[input].draw_in(class, random);
        }
        self.idle = if self.met.len() == before { self.idle + 1 } else { 0 };
        // The first class of a test is drawn blind, so one test without a new pair does not mean that none is left.
        if self.idle > IDLE_TESTS {
            *self = Self::default();
        }
        genes
    }
}

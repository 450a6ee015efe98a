//! Cases without parents. A fault that gives no warning is found by these, so they go where few tests have been.

use std::collections::VecDeque;

use fastrand::Rng;

use crate::space::{Genes, Range, Space};

/// How many times as far from the mean a novel case's body is than a customer's.
const SPREAD: f64 = 1.5;

/// How often a novel case in the first or last class of a range is at its very end, where faults gather.
const AT_AN_END: f64 = 0.3;

/// How many children a novel case is unlike. With all of them, a hunt's time would grow with its square.
const REMEMBERED: usize = 500;

#[derive(Default)]
pub(super) struct NovelCases {
    /// Of the latest children, with parents or without.
    chromosomes: VecDeque<Vec<usize>>,
}

impl NovelCases {
    pub(super) fn remember(&mut self, chromosome: Vec<usize>) {
        self.chromosomes.truncate(REMEMBERED - 1);
        self.chromosomes.push_front(chromosome);
    }

    /// An unusual body. Each other input in turn takes the class that repeats the fewest classes, pairs and triples.
    pub(super) fn draw(&self, space: &Space, random: &mut Rng) -> Genes {
        let mut genes = space.draw(SPREAD, random);
        let mut others: Vec<_> = space.varying().filter(|&input| !space.is_measurement(input)).collect();
        random.shuffle(&mut others);
        let mut shared = vec![0_usize; self.chromosomes.len()];
        for at in others {
            let input = &space.inputs[at];
            let mut repeats = vec![0; input.classes()];
            for (chromosome, shared) in self.chromosomes.iter().zip(&shared) {
                repeats[chromosome[at]] += 1 + shared * (shared + 1) / 2;
            }
            let class = (0..input.classes()).min_by_key(|&class| (repeats[class], random.u32(..))).unwrap_or(0);
            for (chromosome, shared) in self.chromosomes.iter().zip(&mut shared) {
                *shared += usize::from(chromosome[at] == class);
            }
            let ends = input.range().into_iter().flat_map(Range::ends).filter(|&end| input.class_of(end) == class);
            let end = random.choice(ends.collect::<Vec<_>>()).filter(|_| random.f64() < AT_AN_END);
            genes[at] = end.unwrap_or_else(|| input.draw_in(class, random));
        }
        genes
    }
}

//! A guess at how each input bears on a margin, for the local search.
//!
//! It is a kernel ridge regression that adds up one curve for each input, so it can find a hollow in the middle of a
//! range or the worst value of a list, which a slope cannot.

use crate::history::{Goal, History};
use crate::space::{Genes, Input, Space};

/// Enough to show the shape of a margin near where the search is, and few enough to fit in no time.
const LATEST: usize = 48;

/// The share of the margin's variance that the curves need not explain.
const NOISE: f64 = 0.05;

/// Each fit gives more weight to the inputs that mattered in the one before. Few inputs bear on any one margin.
const FITS: usize = 3;

/// Of Gauss–Seidel, in each fit. Only the order of the estimates counts, so it need not converge.
const SWEEPS: usize = 12;

pub(super) struct Estimate {
    tests: Vec<Genes>,
    /// One for each test.
    coefficients: Vec<f64>,
    /// One for each input. They add up to 1.
    pub(super) relevance: Vec<f64>,
}

impl Estimate {
    pub(super) fn of(goal: &Goal, space: &Space, history: &History) -> Self {
        let approaches = &goal.approaches[goal.approaches.len().saturating_sub(LATEST)..];
        let mean = approaches.iter().map(|(_, room)| room).sum::<f64>() / approaches.len() as f64;
        let rooms: Vec<_> = approaches.iter().map(|(_, room)| room - mean).collect();
        let mut estimate = Self {
            tests: approaches.iter().map(|&(test, _)| history.entries[test].genes.clone()).collect(),
            coefficients: vec![0.0; rooms.len()],
            relevance: vec![1.0 / space.inputs.len() as f64; space.inputs.len()],
        };
        for _ in 0..FITS {
            estimate.fit(space, &rooms);
            estimate.weigh(space);
        }
        estimate
    }

    /// What one input's gene adds to the room, on a scale of that input's own.
    pub(super) fn room(&self, space: &Space, input: usize, gene: f64) -> f64 {
        let terms = self.tests.iter().zip(&self.coefficients);
        terms.map(|(test, coefficient)| coefficient * likeness(&space.inputs[input], gene, test[input])).sum()
    }

    fn fit(&mut self, space: &Space, rooms: &[f64]) {
        let kernel = |a: &[f64], b: &[f64]| -> f64 {
            (0..a.len()).map(|at| self.relevance[at] * likeness(&space.inputs[at], a[at], b[at])).sum()
        };
        let rows: Vec<Vec<_>> = self.tests.iter().map(|a| self.tests.iter().map(|b| kernel(a, b)).collect()).collect();
        for at in (0..SWEEPS).flat_map(|_| 0..rooms.len()) {
            let fitted: f64 = rows[at].iter().zip(&self.coefficients).map(|(entry, it)| entry * it).sum();
            self.coefficients[at] += (rooms[at] - fitted - NOISE * self.coefficients[at]) / (rows[at][at] + NOISE);
        }
    }

    fn weigh(&mut self, space: &Space) {
        let swing = |at: usize| {
            let rooms: Vec<_> = self.tests.iter().map(|test| self.room(space, at, test[at])).collect();
            let mean = rooms.iter().sum::<f64>() / rooms.len() as f64;
            self.relevance[at] * rooms.iter().map(|room| (room - mean).powi(2)).sum::<f64>().sqrt()
        };
        let swings: Vec<_> = (0..space.inputs.len()).map(swing).collect();
        let total: f64 = swings.iter().sum();
        if total.is_normal() {
            self.relevance = swings.iter().map(|swing| swing / total).collect();
        }
    }
}

/// For a range, a straight line and a bend. The values of a list have nothing in common.
fn likeness(input: &Input, a: f64, b: f64) -> f64 {
    let Some(range) = input.range() else { return f64::from(input.class_of(a) == input.class_of(b)) };
    let [low, high] = range.ends();
    let [a, b] = [a, b].map(|gene| 2.0 * (gene - low) / (high - low) - 1.0);
    a * b + (1.0 - (a - b).abs()).max(0.0)
}

//! One input and its equivalence classes.

use fastrand::Rng;
use serde_json::Value;

/// The search holds each input as a number, its gene: the value itself in a range, and its position in a list.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) domain: Domain,
    /// How likely each class is in practice. They add up to 1.
    pub(crate) shares: Vec<f64>,
    pub(crate) typical: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Domain {
    Range(Range),
    /// Each value is a class. Null leaves the input out.
    List(Vec<Value>),
}

/// Numbers a step apart, from the first edge to the last.
#[derive(Clone, Debug)]
pub(crate) struct Range {
    /// Rising. A class reaches from one edge up to the next.
    pub(super) edges: Vec<f64>,
    pub(crate) step: f64,
}

impl Range {
    pub(super) fn even(low: f64, high: f64, classes: usize, step: f64) -> Self {
        let inner = (0..classes).map(|class| low + (high - low) * class as f64 / classes as f64);
        Self { edges: inner.chain([high]).collect(), step }
    }

    /// The power of ten that divides a span into 100 to 1,000 steps.
    pub(super) fn fine_step(span: f64) -> f64 {
        10_f64.powf(span.log10().floor() - 2.0)
    }

    pub(crate) fn ends(&self) -> [f64; 2] {
        [self.edges[0], self.edges[self.edges.len() - 1]]
    }

    /// The nearest number that is in it.
    pub(crate) fn snap(&self, value: f64) -> f64 {
        let [low, high] = self.ends();
        let stepped = low + ((value - low) / self.step).round() * self.step;
        // Three steps of 0.1 are 0.3, and not 0.30000000000000004.
        let digits = 10_f64.powf(3.0 - self.step.log10().floor()).max(1.0);
        // Adding zero takes the sign off -0.
        ((stepped * digits).round() / digits).clamp(low, high) + 0.0
    }
}

impl Input {
    pub(crate) fn classes(&self) -> usize {
        self.shares.len()
    }

    pub(crate) fn range(&self) -> Option<&Range> {
        match &self.domain {
            Domain::Range(range) => Some(range),
            Domain::List(_) => None,
        }
    }

    pub(crate) fn class_of(&self, gene: f64) -> usize {
        let Some(Range { edges, .. }) = self.range() else { return gene as usize };
        edges[1..edges.len() - 1].partition_point(|&edge| edge <= gene)
    }

    pub(crate) fn draw_in(&self, class: usize, random: &mut Rng) -> f64 {
        let Some(range) = self.range() else { return class as f64 };
        let (from, to) = (range.edges[class], range.edges[class + 1]);
        let gene = range.snap(from + (to - from) * random.f64());
        // Rounding to a step may have crossed an edge.
        range.snap(gene + (class as f64 - self.class_of(gene) as f64) * range.step)
    }

    /// Draws a class by how likely it is, and a gene inside it.
    pub(crate) fn draw(&self, random: &mut Rng) -> f64 {
        self.draw_in(weighted(&self.shares, random), random)
    }

    /// The distance between its least gene and its greatest.
    pub(crate) fn span(&self) -> f64 {
        self.range().map_or((self.classes() - 1).max(1) as f64, |range| range.ends()[1] - range.ends()[0])
    }

    /// The gene that is a share of the span away from another, or else the last in that direction.
    pub(crate) fn shifted(&self, gene: f64, share: f64) -> f64 {
        let moved = gene + share * self.span();
        let position = || moved.round().clamp(0.0, (self.classes() - 1) as f64) + 0.0;
        self.range().map_or_else(position, |range| range.snap(moved))
    }

    pub(crate) fn value(&self, gene: f64) -> Value {
        /// Up to here, every whole number is exact.
        const MOST_WHOLE: f64 = 9e15;
        match &self.domain {
            Domain::List(values) => values[gene as usize].clone(),
            Domain::Range(_) if gene.fract() == 0.0 && gene.abs() < MOST_WHOLE => (gene as i64).into(),
            Domain::Range(_) => gene.into(),
        }
    }
}

/// Draws a position, in proportion to its weight.
pub(crate) fn weighted(weights: &[f64], random: &mut Rng) -> usize {
    let mut left = random.f64() * weights.iter().sum::<f64>();
    let reached = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    reached.unwrap_or(0)
}

pub(super) fn normalised(weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

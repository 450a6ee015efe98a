//! The inputs that a hunt may try.

mod declared;
mod input;
mod learn;
mod norm;

use std::collections::{BTreeMap, BTreeSet};

pub use declared::{Coupling, Declared};
use fastrand::Rng;
pub(crate) use input::{Input, Range, weighted};
use learn::Column;
use norm::Norm;

/// The inputs of one test by their names.
pub type Inputs = serde_json::Map<String, serde_json::Value>;

/// One number for each input of a space. Their classes are the paper's chromosome.
pub(crate) type Genes = Vec<f64>;

/// A body has some 50 measurements, and a design as many options. Couplings grow with the square of this.
const MOST_INPUTS: usize = 500;

/// Inputs with their classes, how likely each class is, and which inputs go together.
#[derive(Clone, Debug)]
pub struct Space {
    pub(crate) inputs: Vec<Input>,
    /// Between every two inputs. It is negative if one rises as the other falls.
    degrees: Vec<Vec<f64>>,
    /// The pairs whose degree was declared.
    coupled: BTreeSet<(usize, usize)>,
    /// The inputs that were learned as ranges.
    measurements: Vec<usize>,
    norm: Norm,
}

impl Space {
    /// The declared inputs, and those that only the `cases` of practice have, which are learned from them.
    ///
    /// Letter case does not tell names apart. Where the two differ in it, the cases' name is kept.
    pub fn new(declared: &BTreeMap<String, Declared>, cases: &[Inputs]) -> Result<Self, String> {
        let stored: BTreeSet<_> = cases.iter().flat_map(Inputs::keys).collect();
        let mut tables: BTreeMap<_, _> = stored.iter().map(|&name| (name, None)).collect();
        for (name, table) in declared {
            let alike = || stored.iter().find(|stored| stored.to_lowercase() == name.to_lowercase());
            tables.insert(stored.get(name).or_else(alike).copied().unwrap_or(name), Some(table));
        }
        if tables.len() > MOST_INPUTS {
            return Err(format!("there are {} inputs, and a hunt can take {MOST_INPUTS}.", tables.len()));
        }

        let (mut inputs, mut measurements) = (Vec::new(), Vec::new());
        for (name, table) in tables {
            let column = Column::of(name, cases);
            let input = table.map_or_else(|| column.input(name), |table| table.input(name, column.usual()));
            measurements.extend((table.is_none() && input.range().is_some()).then_some(inputs.len()));
            inputs.push(input);
        }
        let norm = Norm::of(&measurements, &inputs, cases);
        let mut degrees = vec![vec![0.0; inputs.len()]; inputs.len()];
        for (&a, row) in measurements.iter().zip(&norm.correlations) {
            for (&b, correlation) in measurements.iter().zip(row) {
                // The share of one's variance that the other explains.
                degrees[a][b] = correlation * correlation.abs();
            }
        }
        Ok(Self { inputs, degrees, coupled: BTreeSet::new(), measurements, norm })
    }

    /// Sets the degree between every two of some inputs, in place of what was learned.
    pub fn couple(&mut self, Coupling { inputs, degree }: &Coupling) -> Result<(), String> {
        let position = |name: &String| {
            let position = self.inputs.iter().position(|input| input.name.to_lowercase() == name.to_lowercase());
            position.ok_or_else(|| format!("the coupling names `{name}`, which is not an input."))
        };
        let positions = inputs.iter().map(position).collect::<Result<Vec<_>, _>>()?;
        for (a, b) in positions.iter().flat_map(|&a| positions.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b) {
            if !self.coupled.insert((a, b)) && self.degrees[a][b].total_cmp(degree).is_ne() {
                let (first, second, earlier) = (&self.inputs[a].name, &self.inputs[b].name, self.degrees[a][b]);
                return Err(format!("`{first}` and `{second}` are coupled already, with degree {earlier}."));
            }
            self.degrees[a][b] = *degree;
        }
        Ok(())
    }

    /// Whether there is more than one case to try.
    pub fn varies(&self) -> bool {
        self.varying().next().is_some()
    }

    /// The case that faults are shrunk towards.
    pub fn typical(&self) -> Inputs {
        self.values(&self.typical_genes())
    }

    pub(crate) fn typical_genes(&self) -> Genes {
        self.inputs.iter().map(|input| input.typical).collect()
    }

    pub(crate) fn varying(&self) -> impl Iterator<Item = usize> {
        (0..self.inputs.len()).filter(|&at| self.inputs[at].classes() > 1 || self.inputs[at].range().is_some())
    }

    /// How many chromosomes there are. A float is exact as far as any hunt can count, and does not overflow.
    pub(crate) fn combinations(&self) -> f64 {
        self.inputs.iter().map(|input| input.classes() as f64).product()
    }

    pub(crate) fn chromosome(&self, genes: &[f64]) -> Vec<usize> {
        self.inputs.iter().zip(genes).map(|(input, &gene)| input.class_of(gene)).collect()
    }

    pub(crate) fn values(&self, genes: &[f64]) -> Inputs {
        let values = self.inputs.iter().zip(genes).map(|(input, &gene)| (input.name.clone(), input.value(gene)));
        values.filter(|(_, value)| !value.is_null()).collect()
    }

    /// P in the fitness: the paper's sum of the classes' probabilities, over their number so that it is at most 1.
    pub(crate) fn likelihood(&self, genes: &[f64]) -> f64 {
        let share = |at: usize| self.inputs[at].shares[self.inputs[at].class_of(genes[at])];
        self.varying().map(share).sum::<f64>() / self.varying().count().max(1) as f64
    }

    /// A case as practice might bring it, with its measurements `spread` times as far from the mean.
    pub(crate) fn draw(&self, spread: f64, random: &mut Rng) -> Genes {
        let mut genes: Genes = self.inputs.iter().map(|input| input.draw(random)).collect();
        self.norm.draw(&mut genes, &self.inputs, spread, random);
        genes
    }

    /// The same case, or else a plausible one that is like it.
    pub(crate) fn plausible(&self, mut genes: Genes) -> Genes {
        self.norm.temper(&mut genes, &self.inputs);
        genes
    }

    pub(crate) fn is_measurement(&self, input: usize) -> bool {
        self.measurements.binary_search(&input).is_ok()
    }

    /// Draws the inputs that go with one this time, each as often as its degree says, with its direction.
    pub(crate) fn companions(&self, input: usize, random: &mut Rng) -> Vec<(usize, f64)> {
        let others = self.degrees[input].iter().enumerate().filter(|&(other, degree)| other != input && *degree != 0.0);
        others.filter(|(_, degree)| random.f64() < degree.abs()).map(|(other, it)| (other, it.signum())).collect()
    }
}

//! The population, and the children that it has.

mod operators;
mod selection;

use std::ops::Range;

use fastrand::Rng;
use selection::{Aim, Member};

use crate::history::{Child, History};
use crate::pairwise::Pairwise;
use crate::space::{self, Genes, Space, weighted};

/// The share of children that have no parents. A fault that gives no warning is found by these.
const STRANGERS: f64 = 0.25;

/// The share of a margin's children that come of the local search, and not of crossover.
const LOCAL: f64 = 0.5;

/// How often a stranger in the first or last class of a range is at its very end, where faults gather.
const AT_AN_END: f64 = 0.3;

/// How many times as far from the mean a stranger's body is than a customer's.
const SPREAD: f64 = 1.5;

#[derive(Default)]
pub(crate) struct Population {
    members: Vec<Member>,
    pairwise: Pairwise,
}

impl Population {
    /// Selects the next generation, from this one and its children. Returns its tests.
    pub(crate) fn select(&mut self, history: &History, children: Range<usize>, size: usize) -> Vec<usize> {
        self.members = selection::select(history, self.members.iter().map(|member| member.test).chain(children), size);
        self.members.iter().map(|member| member.test).collect()
    }

    pub(crate) fn breed(&mut self, space: &Space, history: &History, random: &mut Rng) -> Child {
        let merits: Vec<_> = self.members.iter().map(|member| member.merit.powi(2)).collect();
        if merits.is_empty() || random.f64() < STRANGERS {
            return self.stranger(space, random).into();
        }
        let Member { test, aim, .. } = self.members[weighted(&merits, random)];
        let parent = &history.entries[test].genes;
        let genes = match aim {
            Aim::Practice => return self.stranger(space, random).into(),
            Aim::Failure(symptom) => {
                let stranger = self.stranger(space, random);
                operators::outcross(space, history, &history.failing[symptom], [parent, &stranger], random)
            }
            Aim::Margin(goal) if random.f64() < LOCAL => {
                let mut genes = parent.clone();
                operators::descend(space, history, &history.goals[goal], &mut genes, random);
                genes
            }
            Aim::Margin(_) | Aim::Branch(_) => {
                let mate = &history.entries[self.members[weighted(&merits, random)].test].genes;
                let mut genes = operators::cross(space, [parent, mate], random);
                operators::mutate(space, &mut genes, random);
                genes
            }
        };
        Child { genes, parent: Some(test), goal: if let Aim::Margin(goal) = aim { Some(goal) } else { None } }
    }

    /// An unusual body, with classes of the other inputs that have not met yet.
    fn stranger(&mut self, space: &Space, random: &mut Rng) -> Genes {
        let mut genes = space.draw(SPREAD, random);
        let others: Vec<_> = space.varying().filter(|&input| !space.is_measurement(input)).collect();
        self.pairwise.cover(space, others.clone(), &mut genes, random);
        for at in others {
            let input = &space.inputs[at];
            let ends = input.range().into_iter().flat_map(space::Range::ends);
            let end = ends.filter(|&end| input.class_of(end) == input.class_of(genes[at])).collect::<Vec<_>>();
            genes[at] = random.choice(end).filter(|_| random.f64() < AT_AN_END).unwrap_or(genes[at]);
        }
        genes
    }
}

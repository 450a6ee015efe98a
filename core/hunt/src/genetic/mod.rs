//! The population, and the children that it has.

mod estimate;
mod novel;
mod operators;
mod selection;

use std::collections::HashMap;
use std::ops::Range;

use estimate::Estimate;
use fastrand::Rng;
use novel::NovelCases;
use selection::{Aim, Member};

use crate::history::{Child, History};
use crate::space::{Space, weighted};

/// The least share of children that have no parents.
const NOVEL_SHARE: f64 = 0.25;

/// The share of a margin's children that come of the local search, and not of crossover.
const LOCAL: f64 = 0.75;

#[derive(Default)]
pub(crate) struct Population {
    members: Vec<Member>,
    /// By goal, for this generation.
    estimates: HashMap<usize, Estimate>,
    novel_cases: NovelCases,
}

impl Population {
    /// Selects the next generation, from this one and its children. Returns its tests.
    pub(crate) fn select(&mut self, history: &History, children: Range<usize>, size: usize) -> Vec<usize> {
        self.estimates.clear();
        self.members = selection::select(history, self.members.iter().map(|member| member.test).chain(children), size);
        self.members.iter().map(|member| member.test).collect()
    }

    pub(crate) fn breed(&mut self, space: &Space, history: &History, random: &mut Rng) -> Child {
        let child = self.conceive(space, history, random);
        self.novel_cases.remember(space.chromosome(&child.genes));
        child
    }

    fn conceive(&mut self, space: &Space, history: &History, random: &mut Rng) -> Child {
        let merits: Vec<_> = self.members.iter().map(|member| member.merit.powi(2)).collect();
        if merits.is_empty() || random.f64() < NOVEL_SHARE {
            return self.novel_cases.draw(space, random).into();
        }
        let Member { test, aim, .. } = self.members[weighted(&merits, random)];
        let parent = &history.entries[test].genes;
        let genes = match aim {
            Aim::Practice => return self.novel_cases.draw(space, random).into(),
            // A familiar fault leaves its turn to a novel case, also when there is nothing else to breed from.
            Aim::Failure(symptom) if random.f64() > selection::novelty(history, symptom) => {
                return self.novel_cases.draw(space, random).into();
            }
            Aim::Failure(symptom) => {
                let novel = self.novel_cases.draw(space, random);
                operators::outcross(space, history, &history.failing[symptom], [parent, &novel], random)
            }
            Aim::Margin(goal) if random.f64() < LOCAL => {
                let mut genes = parent.clone();
                let estimate =
                    self.estimates.entry(goal).or_insert_with(|| Estimate::of(&history.goals[goal], space, history));
                operators::descend(space, estimate, &mut genes, random);
                genes
            }
            Aim::Margin(_) | Aim::Branch(_) => {
                let mate = &history.entries[self.members[weighted(&merits, random)].test].genes;
                let mut genes = operators::cross(space, [parent, mate], random);
                operators::mutate(space, &mut genes, random);
                genes
            }
        };
        Child { parent: Some(test), goal: if let Aim::Margin(goal) = aim { Some(goal) } else { None }, ..genes.into() }
    }
}

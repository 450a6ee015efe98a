//! Every test of a hunt, and what has been seen of each symptom, limit and branch.

use std::collections::{BTreeMap, HashMap};

use crate::space::{Genes, Space};
use crate::{Outcome, Symptom, Tuning};

/// A test that is yet to run.
pub(crate) struct Child {
    pub(crate) genes: Genes,
    /// The test whose line it continues.
    pub(crate) parent: Option<usize>,
    /// The goal that it was bred for.
    pub(crate) goal: Option<usize>,
    /// Shrinking also tries bodies that nobody has.
    pub(crate) is_plausible: bool,
}

impl From<Genes> for Child {
    fn from(genes: Genes) -> Self {
        Self { genes, parent: None, goal: None, is_plausible: true }
    }
}

pub(crate) struct Entry {
    pub(crate) genes: Genes,
    /// Each with its place in [`History::failing`].
    pub(crate) symptoms: Vec<(usize, Symptom)>,
    /// By goal.
    pub(crate) rooms: Vec<(usize, f64)>,
    /// The goals that are the branches it took.
    pub(crate) branches: Vec<usize>,
    /// P.
    pub(crate) likelihood: f64,
    /// λ/M + μ·F.
    pub(crate) harm: f64,
    /// Among itself and its ancestors.
    line: Line,
    is_plausible: bool,
}

#[derive(Clone, Copy, Default)]
struct Line {
    tests: usize,
    failures: usize,
}

/// A limit to get past, or a branch to take.
#[derive(Default)]
pub(crate) struct Goal {
    pub(crate) is_branch: bool,
    /// How many tests have reached it.
    pub(crate) reached: usize,
    /// Each test that fell short, with its room.
    pub(crate) approaches: Vec<(usize, f64)>,
    /// The one of those with the least room.
    pub(crate) nearest: Option<(usize, f64)>,
    pub(crate) most_room: f64,
    /// How many children were bred for it since it last came nearer.
    pub(crate) stalled: usize,
}

#[derive(Default)]
pub(crate) struct History {
    pub(crate) entries: Vec<Entry>,
    /// For each symptom, the tests that show it, in order.
    pub(crate) failing: Vec<Vec<usize>>,
    pub(crate) goals: Vec<Goal>,
    symptom_numbers: BTreeMap<(String, String), usize>,
    goal_numbers: HashMap<(bool, String), usize>,
    by_genes: HashMap<Vec<u64>, usize>,
}

impl History {
    pub(crate) fn find(&self, genes: &[f64]) -> Option<usize> {
        self.by_genes.get(&bits(genes)).copied()
    }

    pub(crate) fn symptom(&self, test: usize, symptom: usize) -> Option<&Symptom> {
        self.entries[test].symptoms.iter().find(|(own, _)| *own == symptom).map(|(_, shown)| shown)
    }

    /// The first test with a symptom that might be a real case. A symptom without one is no fault.
    pub(crate) fn first_plausible(&self, symptom: usize) -> Option<usize> {
        self.failing[symptom].iter().copied().find(|&test| self.entries[test].is_plausible)
    }

    pub(crate) fn enter(&mut self, child: Child, outcome: Outcome, space: &Space, tuning: &Tuning) {
        let test = self.entries.len();
        if let Some(goal) = child.goal {
            self.goals[goal].stalled += 1;
        }
        let symptoms = self.enter_symptoms(test, outcome.symptoms);
        let limits = outcome.margins.into_iter().map(|margin| (false, margin));
        let margins = limits.chain(outcome.branch_margins.into_iter().map(|margin| (true, margin)));
        let mut rooms = Vec::new();
        for (is_branch, (name, room)) in margins.filter(|(_, (_, room))| room.is_finite()) {
            let goal = self.goal(is_branch, name);
            self.goals[goal].approach(test, room);
            rooms.push((goal, room));
        }
        let branches: Vec<_> = outcome.branches.into_iter().map(|name| self.goal(true, name)).collect();
        for &goal in &branches {
            self.goals[goal].reached += 1;
        }

        let severity = symptoms.iter().map(|(_, symptom)| symptom.severity).max();
        let before = child.parent.map(|parent| self.entries[parent].line).unwrap_or_default();
        let line = Line { tests: before.tests + 1, failures: before.failures + usize::from(severity.is_some()) };
        // M is the line's tests per failure.
        let harm = tuning.lambda * line.failures as f64 / line.tests as f64
            + tuning.mu * severity.map_or(0.0, crate::Severity::level);
        self.by_genes.insert(bits(&child.genes), test);
        let likelihood = space.likelihood(&child.genes);
        self.entries.push(Entry {
            genes: child.genes,
            symptoms,
            rooms,
            branches,
            likelihood,
            harm,
            line,
            is_plausible: child.is_plausible,
        });
    }

    fn enter_symptoms(&mut self, test: usize, symptoms: Vec<Symptom>) -> Vec<(usize, Symptom)> {
        let mut distinct = Vec::new();
        for symptom in symptoms {
            let key = (symptom.kind.clone(), symptom.place.clone());
            let number = *self.symptom_numbers.entry(key).or_insert(self.failing.len());
            self.failing.resize_with(self.symptom_numbers.len(), Vec::new);
            if self.failing[number].last() != Some(&test) {
                self.failing[number].push(test);
                distinct.push((number, symptom));
            }
        }
        distinct
    }

    fn goal(&mut self, is_branch: bool, name: String) -> usize {
        *self.goal_numbers.entry((is_branch, name)).or_insert_with(|| {
            self.goals.push(Goal { is_branch, ..Goal::default() });
            self.goals.len() - 1
        })
    }
}

impl Goal {
    fn approach(&mut self, test: usize, room: f64) {
        /// Less than this share of the room is creeping, which may go on for ever.
        const PROGRESS: f64 = 0.05;
        if room < 0.0 {
            self.reached += 1;
            return;
        }
        self.approaches.push((test, room));
        self.most_room = self.most_room.max(room);
        let least = self.nearest.map_or(f64::INFINITY, |(_, least)| least);
        if room < least {
            self.nearest = Some((test, room));
        }
        if room < (1.0 - PROGRESS) * least {
            self.stalled = 0;
        }
    }
}

pub(crate) fn bits(genes: &[f64]) -> Vec<u64> {
    genes.iter().map(|gene| gene.to_bits()).collect()
}

//! The course of a hunt: generations until a rule stops them, and shrinking.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::genetic::Population;
use crate::history::{Child, History, bits};
use crate::pairwise::Pairwise;
use crate::shrink::{self, Shrunk};
use crate::space::Genes;
use crate::stop::Rules;
use crate::{Fault, Inputs, Outcome, Plan, Severity, Space, Stopped, Strategy, faults};

/// After this many cases in a row that were tried already, next to none is left.
const MOST_REPEATS: usize = 2000;

/// What a hunt found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// How much of the budget it used.
    pub runs: usize,
    /// The rule that ended the search.
    pub stopped: Stopped,
    /// In the order in which they were found.
    pub faults: Vec<Fault>,
    /// Every test, the fittest first.
    pub tests: Vec<Test>,
}

/// One call of the function.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Test {
    /// Counted from 1.
    pub run: usize,
    /// A = P + λ/M + μ·F.
    pub fitness: f64,
    /// What the function was given.
    pub inputs: Inputs,
    /// What went wrong.
    pub failures: Vec<String>,
}

/// Searches for inputs on which `test` fails. Generations and rounds of shrinking are tested in parallel, on the current
/// rayon pool, whose size has no bearing on the result. An error of `test` ends the hunt.
pub fn hunt<E: Send>(
    space: &Space,
    plan: &Plan,
    test: impl Fn(&Inputs) -> Result<Outcome, E> + Sync,
) -> Result<Found, E> {
    let mut search = Search {
        space,
        plan,
        test: &test,
        random: Rng::with_seed(plan.seed),
        history: History::default(),
        population: Population::default(),
        pairwise: Pairwise::default(),
        rules: Rules::default(),
        shrunk: HashMap::new(),
    };
    let mut stopped = None;
    loop {
        let (waiting, left) = (search.waiting(), search.tests_left());
        let reserve = search.reserve(waiting.len());
        if stopped.is_none() && left > reserve {
            stopped = search.generation(left - reserve)?;
        } else if waiting.is_empty() {
            return Ok(search.found(stopped.unwrap_or(Stopped::Budget)));
        } else {
            search.shrink(&waiting)?;
        }
    }
}

struct Search<'a, E> {
    space: &'a Space,
    plan: &'a Plan,
    test: &'a (dyn Fn(&Inputs) -> Result<Outcome, E> + Sync),
    random: Rng,
    history: History,
    population: Population,
    pairwise: Pairwise,
    rules: Rules,
    /// By symptom.
    shrunk: HashMap<usize, Shrunk>,
}

impl<E: Send> Search<'_, E> {
    fn tests_left(&self) -> usize {
        self.plan.budget / self.plan.runs_per_test - self.history.entries.len()
    }

    /// The tests that are held back for shrinking this many faults: at most half of the budget.
    fn reserve(&self, faults: usize) -> usize {
        /// About what it takes to find two thresholds.
        const NARROWING: usize = 20;
        let each = if self.plan.shrink { NARROWING + self.space.varying().count().min(30) } else { 0 };
        (faults * each).min(self.plan.budget / self.plan.runs_per_test / 2)
    }

    /// The chief symptom of each fault that is not shrunk yet.
    fn waiting(&self) -> Vec<usize> {
        let chief = faults::distinct(&self.history).into_iter().map(|symptoms| symptoms[0]);
        chief.filter(|symptom| !self.shrunk.contains_key(symptom)).collect()
    }

    /// Breeds, tests and selects. Returns the rule that ends the search, if one does.
    fn generation(&mut self, most: usize) -> Result<Option<Stopped>, E> {
        let (space, size, first) = (self.space, self.plan.tuning.population, self.history.entries.len());
        let mut taken = HashSet::new();
        let children: Vec<_> = (0..size.min(most)).map_while(|_| self.new_child(&mut taken)).collect();
        if children.is_empty() {
            return Ok(Some(Stopped::Exhausted));
        }
        let outcomes = self.test_all(&children)?;
        let is_severe = outcomes.iter().flat_map(|it| &it.symptoms).any(|it| it.severity == Severity::Severe);
        self.rules.count(&outcomes.iter().map(|outcome| !outcome.symptoms.is_empty()).collect::<Vec<_>>());
        for (child, outcome) in children.into_iter().zip(outcomes) {
            self.history.enter(child, outcome, space, &self.plan.tuning);
        }
        if self.plan.strategy == Strategy::Genetic {
            let selected = self.population.select(&self.history, first..self.history.entries.len(), size);
            self.rules.compare(selected.iter().map(|&at| space.chromosome(&self.history.entries[at].genes)).collect());
        }
        let rule = is_severe.then_some(Stopped::SevereFailure).or(self.rules.verdict(space.combinations()));
        Ok(rule.filter(|_| !self.plan.keep_going))
    }

    /// A case that has not been tried, and is not taken by this generation.
    fn new_child(&mut self, taken: &mut HashSet<Vec<u64>>) -> Option<Child> {
        let Self { space, random, history, .. } = self;
        (0..MOST_REPEATS).find_map(|_| {
            let mut child = match self.plan.strategy {
                Strategy::Genetic => self.population.breed(space, history, random),
                Strategy::Random => space.draw(1.0, random).into(),
                Strategy::Pairwise => self.pairwise.draw(space, random).into(),
            };
            child.genes = space.plausible(child.genes);
            (history.find(&child.genes).is_none() && taken.insert(bits(&child.genes))).then_some(child)
        })
    }

    /// Shrinks the simplest case with each symptom. In each round, all that they want is tested at once.
    fn shrink(&mut self, symptoms: &[usize]) -> Result<(), E> {
        let (space, plan) = (self.space, self.plan);
        let simplest = |&symptom: &usize| {
            let failing = self.history.failing[symptom].iter().map(|&test| &self.history.entries[test].genes);
            (symptom, failing.min_by_key(|genes| shrink::unusual(space, genes).len()).cloned().unwrap_or_default())
        };
        let starts: Vec<_> = symptoms.iter().map(simplest).collect();
        loop {
            let history = &self.history;
            for (symptom, genes) in &starts {
                let fails = |genes: &Genes| history.find(genes).map(|test| history.symptom(test, *symptom).is_some());
                self.shrunk.insert(*symptom, shrink::shrink(space, genes.clone(), &fails));
            }
            let mut taken = HashSet::new();
            let wanted = symptoms.iter().flat_map(|symptom| &self.shrunk[symptom].wanted);
            let wanted = wanted.filter(|genes| taken.insert(bits(genes)));
            let child = |genes: &Genes| Child {
                is_plausible: space.plausible(genes.clone()) == *genes,
                ..genes.clone().into()
            };
            let children: Vec<_> = wanted.take(if plan.shrink { self.tests_left() } else { 0 }).map(child).collect();
            if children.is_empty() {
                return Ok(());
            }
            let outcomes = self.test_all(&children)?;
            for (child, outcome) in children.into_iter().zip(outcomes) {
                self.history.enter(child, outcome, space, &plan.tuning);
            }
        }
    }

    fn test_all(&self, children: &[Child]) -> Result<Vec<Outcome>, E> {
        let (space, test) = (self.space, self.test);
        children.par_iter().with_max_len(1).map(|child| test(&space.values(&child.genes))).collect()
    }

    fn found(&self, stopped: Stopped) -> Found {
        let tests = self.history.entries.iter().enumerate().map(|(at, entry)| Test {
            run: self.run_of(at),
            fitness: entry.likelihood + entry.harm,
            inputs: self.space.values(&entry.genes),
            failures: entry.symptoms.iter().map(|(_, symptom)| symptom.message.clone()).collect(),
        });
        let mut tests: Vec<_> = tests.collect();
        tests.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        let faults = faults::distinct(&self.history).iter().filter_map(|symptoms| self.fault(symptoms)).collect();
        Found { runs: tests.len() * self.plan.runs_per_test.get(), stopped, faults, tests }
    }

    fn fault(&self, symptoms: &[usize]) -> Option<Fault> {
        let (history, (&chief, others)) = (&self.history, symptoms.split_first()?);
        let Shrunk { genes, conditions, wanted } = self.shrunk.get(&chief)?;
        let (smallest, first) = (history.find(genes)?, history.first_plausible(chief)?);
        let told = |&other: &usize| {
            let shown = history.symptom(smallest, other).or(history.symptom(history.failing[other][0], other));
            Some(shown?.message.clone())
        };
        let symptom = history.symptom(smallest, chief)?;
        Some(Fault {
            inputs: self.space.values(genes),
            first_run: self.run_of(first),
            message: symptom.message.clone(),
            symptom: (symptom.kind.clone(), symptom.place.clone()),
            severity: symptom.severity,
            when: conditions.clone(),
            shrunk: wanted.is_empty(),
            also: others.iter().filter_map(told).collect(),
            failing_tests: history.failing[chief].len(),
            first_inputs: self.space.values(&history.entries[first].genes),
            first_message: history.symptom(first, chief)?.message.clone(),
        })
    }

    fn run_of(&self, test: usize) -> usize {
        test * self.plan.runs_per_test.get() + 1
    }
}

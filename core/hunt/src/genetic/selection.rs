//! Which tests become parents.
//!
//! By the paper's fitness alone, copies of the first failure would fill the population. So each test is selected for
//! one aim, and an aim counts for less with each test that it has brought in.

use std::collections::{BTreeSet, HashMap};
use std::mem::discriminant;

use crate::history::{Entry, Goal, History};

/// What is left of an aim's weight once it has brought in a test.
const SHARING: f64 = 0.5;

/// A fault that has been seen this often is worth half as much.
const FAMILIAR: f64 = 2.0;

/// A goal is worth half as much once this many children came no nearer.
const PATIENCE: f64 = 12.0;

/// A new branch is only a chance of a fault, so it counts for this share of a limit.
const BRANCH: f64 = 0.4;

/// P is there to choose between tests that are otherwise alike. At full weight it would hold the search to the middle.
const LIKELIHOOD: f64 = 0.05;

/// Why a test was selected.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Aim {
    /// It shows this symptom.
    Failure(usize),
    /// It is near this goal.
    Margin(usize),
    /// It takes this branch, which few do.
    Branch(usize),
    /// It is likely, and nothing more.
    Practice,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) test: usize,
    pub(super) aim: Aim,
    pub(super) merit: f64,
}

/// Selects among these tests, the nearest to each goal, and the latest with each symptom.
pub(super) fn select(history: &History, tests: impl Iterator<Item = usize>, size: usize) -> Vec<Member> {
    let nearest = history.goals.iter().filter(|goal| goal.reached == 0).filter_map(|goal| Some(goal.nearest?.0));
    let latest = history.failing.iter().filter_map(|tests| tests.last().copied());
    let candidates: BTreeSet<_> = tests.chain(nearest).chain(latest).collect();
    let mut claims: Vec<_> = candidates.into_iter().flat_map(|test| claims(history, test)).collect();

    let (mut members, mut weights) = (Vec::new(), HashMap::new());
    while members.len() < size {
        let weighed = claims.iter().map(|claim| Member {
            merit: claim.merit * weights.get(&claim.aim).unwrap_or(&1.0)
                + LIKELIHOOD * history.entries[claim.test].likelihood,
            ..*claim
        });
        // Of equals this is the latest, which keeps a population with nothing to go by on the move.
        let Some(best) = weighed.max_by(|a, b| a.merit.total_cmp(&b.merit)) else { break };
        // Its other aims are served too: a fault that shows in five pieces is one fault.
        let served = |claim: &&Member| claim.test == best.test && discriminant(&claim.aim) == discriminant(&best.aim);
        for claim in claims.iter().filter(served) {
            if claim.aim == best.aim || matches!(claim.aim, Aim::Failure(_)) {
                *weights.entry(claim.aim).or_insert(1.0) *= SHARING;
            }
        }
        claims.retain(|claim| claim.test != best.test);
        members.push(best);
    }
    members
}

fn claims(history: &History, test: usize) -> impl Iterator<Item = Member> {
    let Entry { symptoms, rooms, branches, harm, .. } = &history.entries[test];
    let failures = symptoms.iter().map(move |&(symptom, _)| (Aim::Failure(symptom), harm * novelty(history, symptom)));
    let margins = rooms.iter().map(|&(goal, room)| (Aim::Margin(goal), nearness(&history.goals[goal], room)));
    let branches =
        branches.iter().map(|&goal| (Aim::Branch(goal), BRANCH / (history.goals[goal].reached as f64).sqrt()));
    let claims = failures.chain(margins).chain(branches).filter(|&(_, merit)| merit > 0.0);
    claims.chain([(Aim::Practice, 0.0)]).map(move |(aim, merit)| Member { test, aim, merit })
}

/// From 1 for a symptom that is new, down towards 0.
pub(super) fn novelty(history: &History, symptom: usize) -> f64 {
    1.0 / (1.0 + history.failing[symptom].len() as f64 / FAMILIAR)
}

/// From 0 for the furthest test so far to 1 at the goal, so that units do not matter and a room that never changes
/// counts for nothing.
fn nearness(goal: &Goal, room: f64) -> f64 {
    if goal.reached > 0 || goal.most_room <= 0.0 {
        return 0.0;
    }
    let weight = if goal.is_branch { BRANCH } else { 1.0 };
    weight * (1.0 - room / goal.most_room) / (1.0 + goal.stalled as f64 / PATIENCE)
}

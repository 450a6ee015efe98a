//! The ways to run fewer cases than a filter picks.

use std::collections::HashSet;

use imvar_engine::Profile;
use imvar_suite::{Change, Class, Classes, Run, State, StoredCase, Suite};

use crate::GENERATOR;

/// Which cases of a run to keep. The default keeps all.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Only the classes in which a case is flagged, each in full.
    pub flagged_classes: bool,
    /// Only the cases that have not passed with the scripts and the generator as they are now.
    pub affected: bool,
    /// From each class of cases that take the same branches, only those at its extremes.
    pub sample_classes: bool,
}

/// What a [`Selection`] had to keep for want of knowledge, and what its sample stands for.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Selected {
    /// How many cases count as affected because their last pass did not show which files the generator used.
    pub unknown_sources: usize,
    /// The change of a file that no case is known to read, and that therefore affects them all.
    pub change_in_doubt: Option<Change>,
    /// How many have no trace, and so no class.
    pub untraced: usize,
    /// Why traces could not be read.
    pub problems: Vec<String>,
    /// The classes that were sampled, each as the names of its cases.
    sampled: Vec<Vec<String>>,
}

impl Selection {
    /// Leaves the other cases out of a run.
    pub fn narrow<'s>(self, mut run: Run<'s>, suite: &Suite, profile: &Profile) -> (Run<'s>, Selected) {
        let mut selected = Selected::default();
        if self.flagged_classes {
            let classes = suite.classes(run.cases());
            let flagged = classes.classes.iter().filter(|class| class.cases.iter().any(|case| is_flagged(case)));
            let kept: HashSet<_> = flagged.flat_map(names).chain(selected.keep_untraced(&classes)).collect();
            run = run.narrowed(|case| kept.contains(case.name()));
        }
        if self.affected {
            run = run.affected(profile, GENERATOR);
            selected.change_in_doubt = run.change_in_doubt(profile, GENERATOR);
            selected.unknown_sources = run.cases().iter().filter(|case| case.has_unknown_sources()).count();
        }
        if self.sample_classes {
            let classes = suite.classes(run.cases());
            let sample = classes.sample().into_iter().map(str::to_owned);
            let kept: HashSet<_> = sample.chain(selected.keep_untraced(&classes)).collect();
            selected.sampled = classes.classes.iter().map(|class| names(class).collect()).collect();
            run = run.narrowed(|case| kept.contains(case.name()));
        }
        (run, selected)
    }
}

impl Selected {
    /// How many cases the sample left out of the classes in which one of those that ran is flagged.
    pub fn rest_of_flagged_classes(&self, ran: &[StoredCase]) -> usize {
        let flagged: HashSet<_> = ran.iter().filter(|case| is_flagged(case)).map(StoredCase::name).collect();
        let ran: HashSet<_> = ran.iter().map(StoredCase::name).collect();
        let classes = self.sampled.iter().filter(|class| class.iter().any(|name| flagged.contains(name.as_str())));
        classes.flatten().filter(|name| !ran.contains(name.as_str())).count()
    }

    /// The cases that have no class. Nothing can stand for them, so they run.
    fn keep_untraced(&mut self, classes: &Classes) -> Vec<String> {
        self.problems = classes.problems.iter().map(ToString::to_string).collect();
        self.untraced = classes.untraced.len();
        classes.untraced.iter().map(|case| case.name().to_owned()).collect()
    }
}

fn is_flagged(case: &StoredCase) -> bool {
    matches!(case.state(), State::Error | State::Review | State::Rejected)
}

fn names(class: &Class) -> impl Iterator<Item = String> {
    class.cases.iter().map(|case| case.name().to_owned())
}

//! The ways to run fewer cases than a filter picks.

use std::collections::HashSet;

use clap::{Args, ValueEnum};
use imvar_engine::Profile;
use imvar_report::text::counted;
use imvar_suite::{Class, Classes, Run, State, StoredCase, Suite};

use crate::{built_in, output};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Sample {
    /// From each class of cases that take the same branches, those at its extremes
    Classes,
}

#[derive(Debug, Args)]
pub(crate) struct SelectionArgs {
    /// Only the cases that have not passed with the scripts and the generator as they are now
    #[arg(long, conflicts_with = "resume")]
    affected: bool,

    /// Only a sample of the cases
    #[arg(long, value_enum, value_name = "HOW", conflicts_with = "resume")]
    sample: Option<Sample>,

    /// Only the classes in which a case is flagged, each in full
    #[arg(long, conflicts_with_all = ["resume", "sample"])]
    flagged_classes: bool,
}

/// The classes that a sample stands for, each as the names of its cases.
#[derive(Default)]
pub(crate) struct Sampled(Vec<Vec<String>>);

impl SelectionArgs {
    pub(crate) fn narrow<'s>(&self, mut run: Run<'s>, suite: &Suite, profile: &Profile) -> (Run<'s>, Sampled) {
        if self.flagged_classes {
            let classes = suite.classes(run.cases());
            let flagged = classes.classes.iter().filter(|class| class.cases.iter().any(|case| is_flagged(case)));
            let kept: HashSet<_> = flagged.flat_map(names).chain(untraced(&classes)).collect();
            run = run.narrowed(|case| kept.contains(case.name()));
        }
        if self.affected {
            run = run.affected(profile, built_in::GENERATOR);
            let unknown = run.cases().iter().filter(|case| case.has_unknown_sources()).count();
            if unknown > 0 {
                output::note(format!(
                    "running {} whose last pass did not show which files the generator used. \
                     If it writes no trace, list them as `files` under [generator].",
                    counted(unknown, "case")
                ));
            }
        }
        if self.sample.is_none() {
            return (run, Sampled::default());
        }
        let classes = suite.classes(run.cases());
        let kept: HashSet<_> = classes.sample().into_iter().map(str::to_owned).chain(untraced(&classes)).collect();
        let sampled = Sampled(classes.classes.iter().map(|class| names(class).collect()).collect());
        (run.narrowed(|case| kept.contains(case.name())), sampled)
    }
}

impl Sampled {
    /// The offer to run the rest of each class in which one of a run's cases is flagged, if there is a rest.
    pub(crate) fn offer(&self, ran: &[StoredCase]) -> Option<String> {
        let flagged: HashSet<_> = ran.iter().filter(|case| is_flagged(case)).map(StoredCase::name).collect();
        let ran: HashSet<_> = ran.iter().map(StoredCase::name).collect();
        let classes = self.0.iter().filter(|class| class.iter().any(|name| flagged.contains(name.as_str())));
        let rest = classes.flatten().filter(|name| !ran.contains(name.as_str())).count();
        (rest > 0).then(|| {
            let rest = counted(rest, "case");
            format!("imvar run --flagged-classes, which adds the {rest} left out of the flagged cases' classes")
        })
    }
}

fn is_flagged(case: &StoredCase) -> bool {
    matches!(case.state(), State::Error | State::Review | State::Rejected)
}

fn names(class: &Class) -> impl Iterator<Item = String> {
    class.cases.iter().map(|case| case.name().to_owned())
}

/// The cases that have no class. Nothing can stand for them, so they run.
fn untraced(classes: &Classes) -> impl Iterator<Item = String> {
    classes.problems.iter().for_each(output::note);
    if !classes.untraced.is_empty() {
        output::note(format!("running {} with no trace, and so no class", counted(classes.untraced.len(), "case")));
    }
    classes.untraced.iter().map(|case| case.name().to_owned())
}

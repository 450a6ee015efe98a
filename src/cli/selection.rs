//! The flags that run fewer cases, and what is said of them.

use clap::{Args, ValueEnum};
use imvar::{Selected, Selection};
use imvar_report::text::counted;
use imvar_suite::{Change, StoredCase};

use crate::output;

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

impl SelectionArgs {
    pub(crate) fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        selection.flagged_classes = self.flagged_classes;
        selection.affected = self.affected;
        selection.sample_classes = self.sample == Some(Sample::Classes);
        selection
    }
}

/// Says why more cases run than the flags would suggest.
pub(crate) fn note(Selected { unknown_sources, change_in_doubt, untraced, problems, .. }: &Selected) {
    if let Some(change) = change_in_doubt {
        output::note(format!("running cases that had passed, since {}", with_advice(change)));
    }
    if *unknown_sources > 0 {
        output::note(format!(
            "running {} whose last pass did not show which files the generator used. \
             If it writes no trace, list them as `files` under [generator].",
            counted(*unknown_sources, "case")
        ));
    }
    problems.iter().for_each(output::note);
    if *untraced > 0 {
        output::note(format!("running {} with no trace, and so no class", counted(*untraced, "case")));
    }
}

/// The offer to run the rest of each class in which one of a run's cases is flagged, if there is a rest.
pub(crate) fn offer(selected: &Selected, ran: &[StoredCase]) -> Option<String> {
    let rest = selected.rest_of_flagged_classes(ran);
    (rest > 0).then(|| {
        let rest = counted(rest, "case");
        format!("imvar run --flagged-classes, which adds the {rest} left out of the flagged cases' classes")
    })
}

/// A change as the end of a sentence, and what to do if it is none.
pub(crate) fn with_advice(change: &Change) -> String {
    let advice = " If it has no bearing on the images, have git ignore it, or list it as `harmless` under [generator].";
    format!("{change}.{}", if change.is_in_doubt() { advice } else { "" })
}

//! The flags that choose a profile, and what is said where one may not do what the user thinks.

use std::path::Path;

use clap::Args;
use imvar::Options;
use imvar_engine::{Catalog, Clause};
use imvar_report::text::counted;
use imvar_suite::{Conformity, Suite};

use crate::output;

#[derive(Debug, Args)]
pub(crate) struct ProfileArgs {
    /// A built-in profile's name, or a TOML file [default: by file type; for a suite's cases, its own]
    #[arg(long, value_name = "NAME-OR-FILE")]
    profile: Option<String>,

    /// Set a dotted key of the profile; the value is TOML, else a string
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
}

impl ProfileArgs {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.profile.clone_from(&self.profile);
        options.settings.clone_from(&self.sets);
        options
    }

    pub(crate) fn are_given(&self) -> bool {
        self.profile.is_some() || !self.sets.is_empty()
    }

    pub(crate) fn over(&self, suite: Suite) -> Suite {
        suite.judged_by(self.profile.as_deref(), &self.sets)
    }

    /// Says so if files are judged inside a suite, and not by its profile. That is all that the suite means to them,
    /// so whatever is wrong with it is left to its own commands.
    pub(crate) fn note_unless_the_suites(&self, catalog: &Catalog) {
        let Some(own) = Suite::find(Path::new(".")).ok().flatten().and_then(|it| it.profile_names(catalog).ok()) else {
            return;
        };
        let whole = |name: &str| dunce::canonicalize(name).unwrap_or_else(|_| name.into());
        let is_in_use = match &self.profile {
            Some(given) => own.iter().any(|name| whole(name) == whole(given)),
            None => own.iter().all(|name| catalog.is_default_profile(name)),
        };
        if !is_in_use {
            let here = whole(".");
            let flag = |name: &String| {
                format!("--profile {}", Path::new(name).strip_prefix(&here).unwrap_or(name.as_ref()).display())
            };
            let mut flags: Vec<_> = own.iter().map(flag).collect();
            flags.dedup();
            output::note(format!("this is not using the suite's profile. For that, give {}", flags.join(" or ")));
        }
    }
}

pub(crate) fn note_idle<'c>(clauses: impl IntoIterator<Item = &'c Clause>) {
    for clause in clauses {
        output::note(match clause {
            Clause::Limit { .. } => format!("{clause} judges nothing, since that metric was recorded for no image"),
            _ => format!("{clause} matches nothing"),
        });
    }
}

/// A rule that is known to be idle is an error among the results, and not a note.
pub(crate) fn note_conformity(Conformity { idle, unseen, idle_models, .. }: &Conformity) {
    let (rules, patterns): (Vec<_>, Vec<_>) = idle.iter().partition(|clause| matches!(clause, Clause::Rule { .. }));
    note_idle(patterns);
    idle_models.iter().for_each(|it| output::note(format!("the pattern \"{it}\" of [models] matches no model")));
    if let Some(first) = rules.first().filter(|_| *unseen > 0) {
        let (rules, cases) = (counted(rules.len(), "rule"), counted(*unseen, "case"));
        output::note(format!("no image so far resolves {rules}, such as {first}. There is none yet of {cases}."));
    }
}

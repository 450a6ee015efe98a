//! Joins the review pages to a suite.

use std::collections::HashMap;

use imvar_engine::{Profile, Versions};
use imvar_report::Report;
use imvar_report::html::{self, Decision, ReviewStore, Shown, Standing};
use imvar_suite::{Action, Outcome, Signature, StoredCase, Suite};

use super::results::{self, RunResults};

/// The last run of a suite, for a [`Server`](html::Server) to show and to store decisions in.
pub struct Review<'a> {
    suite: &'a Suite,
    profile: &'a Profile<'a>,
    by: String,
}

impl<'a> Review<'a> {
    /// `by` is who decides. It fails if there is no run to look at.
    pub fn new(suite: &'a Suite, profile: &'a Profile<'a>, by: String) -> anyhow::Result<Self> {
        RunResults::last(suite, None)?;
        Ok(Self { suite, profile, by })
    }
}

impl ReviewStore for Review<'_> {
    fn results(&self) -> Result<(Report, HashMap<String, Standing>), String> {
        let RunResults { report, cases, .. } =
            RunResults::last(self.suite, self.profile.bands()).map_err(|error| error.to_string())?;
        Ok((report, cases.iter().filter_map(|case| Some((case.name().to_owned(), standing(case)?))).collect()))
    }

    fn versions(&self, shown: &Shown) -> Result<Versions, String> {
        let case = self.suite.case(&shown.name).map_err(|error| error.to_string())?;
        results::versions(self.suite, self.profile, unchanged(&case, shown)?)
    }

    fn decide(&self, Decision { action, cases, comment }: &Decision) -> Result<(), String> {
        let action = match action {
            html::Action::Accept => Action::Accept,
            html::Action::Reject => Action::Reject,
            html::Action::Undo => Action::Undo,
        };
        let stored = self.suite.cases().map_err(|error| error.to_string())?.stored;
        let by_name: HashMap<_, _> = stored.iter().map(|case| (case.name(), case)).collect();
        let mut seen = Vec::new();
        for shown in cases {
            let case = by_name.get(shown.name.as_str()).ok_or_else(|| outdated(shown))?;
            unchanged(case, shown)?;
            if let Some(earlier) = case.decision().filter(|_| action != Action::Undo) {
                return Err(format!("{} has decided on {} since it was shown.", earlier.by, shown.name));
            }
            seen.extend(case.shown());
        }
        let why = Some(comment.trim().to_owned()).filter(|why| !why.is_empty());
        let decided = self.suite.decide(action, &seen, &Signature { by: self.by.clone(), why });
        decided.map(drop).map_err(|error| error.to_string())
    }
}

/// What a person judges is the step from one image to another, so a result is the same only if both are.
fn version(case: &StoredCase) -> Option<String> {
    let baseline = case.outcome()?.baseline.as_ref().map(ToString::to_string).unwrap_or_default();
    let pair = format!("{baseline} {}", case.shown()?.candidate);
    Some(Standing::version_of(&pair))
}

fn standing(case: &StoredCase) -> Option<Standing> {
    let decision = case.decision();
    let action =
        decision.map(|it| if it.action == Action::Reject { html::Action::Reject } else { html::Action::Accept });
    let remark = decision.map(|it| match &it.why {
        Some(why) => format!("by {}: {why}", it.by),
        None => format!("by {}", it.by),
    });
    Some(Standing { version: version(case)?, action, remark: remark.unwrap_or_default() })
}

fn unchanged<'c>(case: &'c StoredCase, shown: &Shown) -> Result<&'c Outcome, String> {
    case.outcome().filter(|_| version(case).as_ref() == Some(&shown.version)).ok_or_else(|| outdated(shown))
}

fn outdated(shown: &Shown) -> String {
    format!("The result of {} has changed since it was shown. Look at it again.", shown.name)
}

//! From the names that a user types to the cases that they stand for.

use std::collections::BTreeSet;

use imvar_engine::suggestion;
use wildmatch::WildMatch;

use crate::{Error, Result, StoredCase};

/// A list of all the right names helps up to about this many.
const MOST_NAMES_LISTED: usize = 12;

/// The two names that something goes by, the fuller one first.
type Names = fn(&StoredCase) -> [&str; 2];

/// Picks cases. An empty list picks all, and a case must be picked by both lists.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Cases by their full name (`shirt/anna`), or by the name of their inputs (`anna`).
    pub cases: Vec<String>,
    /// Models by their path (`models/shirt.rhai`), or by their stem (`shirt`).
    pub models: Vec<String>,
    /// Whether a name that nothing has to the letter may be in another letter case, or have `*` and `?` as wildcards.
    pub wildcards: bool,
}

impl Filter {
    /// The cases that it picks, in their order. A name that picks nothing is a slip, and so an error.
    pub fn select(&self, cases: Vec<StoredCase>) -> Result<Vec<StoredCase>> {
        let by_case = self.pick(&cases, "case", &self.cases, |case| [case.name(), case.record.row_name()])?;
        let by_model = self.pick(&cases, "model", &self.models, |case| [case.model(), case.stem()])?;
        let picked: BTreeSet<_> = by_case.intersection(&by_model).collect();
        if picked.is_empty() && !cases.is_empty() {
            return Err(Error::Refused("none of these cases is of these models.".to_owned()));
        }
        Ok(cases.into_iter().enumerate().filter(|(index, _)| picked.contains(index)).map(|(_, case)| case).collect())
    }

    fn pick(&self, cases: &[StoredCase], noun: &str, typed: &[String], names: Names) -> Result<BTreeSet<usize>> {
        let having = |fits: &dyn Fn([&str; 2]) -> bool| {
            let found: Vec<_> = (0..cases.len()).filter(|&index| fits(names(&cases[index]))).collect();
            (!found.is_empty()).then_some(found)
        };
        if typed.is_empty() {
            return Ok((0..cases.len()).collect());
        }
        let mut picked = BTreeSet::new();
        for name in typed {
            let pattern = WildMatch::new(name);
            let found = having(&|[full, _]| full == name)
                .or_else(|| having(&|[_, short]| short == name))
                .or_else(|| {
                    having(&|both| self.wildcards && both.iter().any(|it| it.to_lowercase() == name.to_lowercase()))
                })
                .or_else(|| having(&|both| self.wildcards && both.iter().any(|it| pattern.matches(it))));
            picked.extend(found.ok_or_else(|| unknown(noun, name, &cases.iter().flat_map(names).collect()))?);
        }
        Ok(picked)
    }
}

fn unknown(noun: &str, name: &str, known: &BTreeSet<&str>) -> Error {
    let advice = suggestion(name, known.iter().copied());
    let is_short = known.len() <= MOST_NAMES_LISTED || advice.ends_with('?');
    let advice = if is_short { &advice } else { "`imvar status --all` lists them." };
    Error::Refused(format!("there is no {noun} `{name}`. {advice}"))
}

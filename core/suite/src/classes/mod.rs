//! Equivalence classes: the cases of a model that take the same branches.

mod sample;

use std::collections::{BTreeMap, BTreeSet};

use imvar_trace::{Branch, Branches, Kind};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::traces::script_version;
use crate::{BuiltIn, Result, StoredCase, Suite};

/// How many traces are in memory at once.
const BATCH: usize = 256;

/// Some cases of a suite, in classes.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Classes<'c> {
    /// By model, and then the largest first.
    pub classes: Vec<Class<'c>>,
    /// The cases that have no trace, and so no class.
    pub untraced: Vec<&'c StoredCase>,
    /// What is wrong with each trace that could not be read.
    pub problems: Vec<String>,
    /// The scripts that have changed since some trace was stored, whose case may now be in another class.
    pub edited: BTreeSet<String>,
    /// For each model and branch, the case that came nearest to not taking it, and how near.
    nearest: BTreeMap<(&'c str, Branch), (f64, &'c StoredCase)>,
    /// The files that the traces name.
    files: BTreeSet<String>,
}

/// The cases of one model that take the same branches.
#[derive(Debug)]
#[non_exhaustive]
pub struct Class<'c> {
    /// The model.
    pub model: &'c str,
    /// The branches.
    pub branches: Branches,
    /// The cases; at least one.
    pub cases: Vec<&'c StoredCase>,
    /// The inputs that the model reads in any case, if every trace says.
    read: Option<BTreeSet<String>>,
}

/// What one input is in the cases of a class.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Spread {
    /// The least and the greatest of its numbers.
    Range(f64, f64),
    /// Its values, if they are not all numbers.
    Values(BTreeSet<String>),
}

impl Suite {
    /// Sorts cases into classes by the traces of their baselines or, where there is none, of their candidates.
    pub fn classes<'c>(&self, cases: &'c [StoredCase]) -> Classes<'c> {
        let read = |case| -> Result<_> {
            let trace = self.baseline_trace(case)?.map_or_else(|| self.candidate_trace(case), |it| Ok(Some(it)))?;
            Ok(trace.map(|trace| {
                let places = trace.events.iter().filter(|event| event.kind != Kind::Source);
                let files: BTreeSet<_> = places.map(|event| event.file().to_owned()).collect();
                let versions =
                    trace.versions().into_iter().map(|(file, version)| (file.to_owned(), version.to_owned()));
                let versions: Vec<_> = versions.filter(|(file, _)| files.contains(file)).collect();
                (trace.branches(), trace.margins(), files, versions, trace.inputs_read())
            }))
        };
        let (mut all, mut members) = (Classes::default(), BTreeMap::<_, Vec<_>>::new());
        let (mut traced_versions, mut read_inputs) = (BTreeSet::new(), BTreeMap::new());
        let batches = cases.chunks(BATCH).flat_map(|batch| batch.par_iter().map(read).collect::<Vec<_>>());
        for (case, traced) in cases.iter().zip(batches) {
            let traced = traced.inspect_err(|error| all.problems.push(error.to_string()));
            let Ok(Some((branches, margins, files, versions, inputs))) = traced else {
                all.untraced.push(case);
                continue;
            };
            members.entry((case.model(), branches)).or_default().push(case);
            all.files.extend(files);
            let known = read_inputs.entry(case.model()).or_insert(Some(BTreeSet::new()));
            *known = known.take().zip(inputs).map(|(known, inputs)| &known | &inputs);
            traced_versions.extend(versions);
            for (branch, margin) in margins {
                let nearest = all.nearest.entry((case.model(), branch)).or_insert((margin, case));
                if margin < nearest.0 {
                    *nearest = (margin, case);
                }
            }
        }
        traced_versions.retain(|(file, version)| script_version(&self.folder().join(file)).as_ref() != Some(version));
        all.edited = traced_versions.into_iter().map(|(file, _)| file).collect();
        let class = |((model, branches), cases)| Class { model, branches, cases, read: read_inputs[model].clone() };
        all.classes = members.into_iter().map(class).collect();
        all.classes.sort_by_key(|class| (class.model, std::cmp::Reverse(class.cases.len()), class.cases[0].name()));
        all
    }

    /// The branches that none of these classes takes. The built-in generator knows all of its scripts' branches. Of an
    /// outside one, only the other way of a fork that some case reached can be known.
    pub fn untaken(&self, classes: &Classes, built_in: Option<BuiltIn>) -> Vec<Branch> {
        let taken: BTreeSet<_> = classes.classes.iter().flat_map(|class| class.branches.iter()).collect();
        let mut known: Vec<_> = match built_in.filter(|_| self.settings.generator.is_none()) {
            Some(BuiltIn { survey, .. }) => {
                classes.files.iter().filter_map(|file| survey(self.folder(), file)).flat_map(|it| it.branches).collect()
            }
            None => taken.iter().filter_map(|branch| branch.opposite()).collect(),
        };
        known.retain(|branch| !taken.contains(branch));
        known
    }
}

impl Class<'_> {
    /// The spread of each input but the name, and but those that the model is known not to read.
    pub fn inputs(&self) -> BTreeMap<&str, Spread> {
        let mut values = BTreeMap::<_, Vec<_>>::new();
        for (name, value) in self.cases.iter().flat_map(|case| case.inputs()) {
            let is_read = self.read.as_ref().is_none_or(|read| read.contains(&name.to_lowercase()));
            if is_read && name != crate::inputs::NAME && !value.is_null() {
                values.entry(name.as_str()).or_default().push(value);
            }
        }
        values.into_iter().map(|(name, values)| (name, Spread::of(&values))).collect()
    }
}

impl Spread {
    fn of(values: &[&Value]) -> Self {
        let text = |value: &&Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match values.iter().map(|value| value.as_f64()).collect::<Option<Vec<_>>>() {
            Some(numbers) => {
                let least = numbers.iter().copied().fold(f64::INFINITY, f64::min);
                Self::Range(least, numbers.into_iter().fold(least, f64::max))
            }
            None => Self::Values(values.iter().map(text).collect()),
        }
    }
}

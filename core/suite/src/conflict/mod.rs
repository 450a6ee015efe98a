//! What becomes of a case on which two branches decided.

mod histories;

use std::fs;
use std::path::Path;

use imvar_engine::Verdict;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::At;
use crate::git::Git;
use crate::plan::Plan;
use crate::record::Record;
use crate::{Action, Error, Result, Signature, Suite, conflict_markers, disk};

/// A side of a merge, as git calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The branch that is checked out.
    Ours,
    /// The branch that is merged in.
    Theirs,
}

/// What [`Suite::resolve`] did. Cases go by their names.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Resolved {
    /// The cases whose records it mended. Each needs a run.
    pub resolved: Vec<String>,
    /// The cases that one side forgot and the other decided on. Git has kept them.
    pub forgotten_on_one_side: Vec<String>,
    /// Why each of the other records is still in conflict.
    pub errors: Vec<String>,
}

impl Suite {
    /// Mends the records that git could not merge. Each keeps the decisions of both sides, and its case then passes
    /// only against an image that one of them accepted.
    ///
    /// A case that has other inputs on each side takes those of the side in `inputs`. `by` signs what has to be undone.
    pub fn resolve(&self, inputs: Option<Side>, by: &str) -> Result<Resolved> {
        match self.check_format() {
            Err(Error::Conflict { .. }) => _ = self.is_format_checked.set(()),
            checked => checked?,
        }
        let _locks = (self.lock_results()?, self.lock_records()?);
        let paths = self.record_paths()?;
        let joined: Vec<_> = paths.par_iter().filter_map(|path| self.join(path, inputs, by).transpose()).collect();
        let (mut results, mut records) = (Resolved::default(), Vec::new());
        for record in joined {
            match record {
                Ok(record) => records.push(record),
                Err(error) if error.is_newer_format() => return Err(error),
                Err(error) => results.errors.push(error.to_string()),
            }
        }
        records.iter().try_for_each(|record| disk::remove(&self.outcome_path(&record.id())))?;
        self.write_records(&records)?;
        results.resolved = records.into_iter().map(|record| record.name).collect();
        results.resolved.sort();

        // Such a record has no marks, so only git can tell. Where it cannot, there is no merge under way.
        let one_sided = Git::at(self.folder()).removed_on_one_side(&self.records_folder()).unwrap_or_default();
        results.forgotten_on_one_side =
            one_sided.iter().filter_map(|it| Some(self.read_record(it).ok()??.name)).collect();
        Ok(results)
    }

    /// `None` if the record has no conflict.
    fn join(&self, path: &Path, inputs: Option<Side>, by: &str) -> Result<Option<Record>> {
        let Some(sides) = conflict_markers::sides(&fs::read(path).at(path)?) else { return Ok(None) };
        let [ours, theirs] = sides.map(|side| disk::parse_json::<Record>(&side, path));
        let (ours, theirs) = (ours?, theirs?);
        if [&ours, &theirs].iter().any(|side| self.record_path(&side.id()) != path) {
            let problem = "git took two cases for one. Take this file from one side, with `git checkout --ours`.";
            return Err(Error::invalid(path.display(), problem));
        }
        match inputs {
            None if ours.fingerprint() != theirs.fingerprint() => Err(Error::Refused(format!(
                "{}: each side has other inputs for it. Choose with --inputs ours or --inputs theirs.",
                ours.name
            ))),
            Some(Side::Theirs) => Ok(Some(histories::join(&theirs, &ours, by))),
            _ => Ok(Some(histories::join(&ours, &theirs, by))),
        }
    }

    /// Leaves each of these cases that a run has passed with the one image that it matched, and returns their names.
    /// The caller holds both locks.
    pub(crate) fn settle(&self, contested: &[String], plan: &Plan) -> Result<Vec<String>> {
        let mut records = Vec::new();
        for name in contested {
            let case = self.case_under(name, Some(plan))?;
            let pass = case.outcome().filter(|it| it.case.verdict == Verdict::Pass && case.in_last_run());
            let Some(matched) = pass.and_then(|outcome| outcome.baseline.clone()) else { continue };
            let mut record = case.record;
            if record.baseline() != Some(&matched) {
                let accepted = record.history.iter().rfind(|it| it.action == Action::Accept && it.image == matched);
                let why = accepted.map(|it| format!("After a merge, the generator draws what {} accepted", it.by));
                record.enter(Action::Accept, matched, &Signature { by: "imvar run".to_owned(), why }, None);
            }
            record.rivals.clear();
            records.push(record);
        }
        self.write_records(&records)?;
        Ok(records.into_iter().map(|record| record.name).collect())
    }
}

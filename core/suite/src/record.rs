//! What a suite remembers of one case.

use std::path::Path;

use jiff::Timestamp;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::disk::{self, Destination, Staged, Survives};
use crate::error::{Error, Result};
use crate::{Action, ImageId, Inputs, Suite};

/// With 80 bits, two of a million cases share an id less than once in a trillion suites.
const ID_DIGITS: usize = 20;

/// Names a case's files without naming its person.
///
/// It follows from the case's name, so two branches that add the same case add the same file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct CaseId(String);

impl CaseId {
    pub(crate) fn of(case_name: &str) -> Self {
        Self(blake3::hash(case_name.as_bytes()).to_hex()[..ID_DIGITS].to_owned())
    }

    /// Of the case that a record or an outcome is named for.
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        Some(Self(path.file_stem()?.to_str()?.to_owned()))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn file_name(&self) -> String {
        format!("{}.json", self.0)
    }
}

/// Who decides, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The person, or the system that speaks for one.
    pub by: String,
    /// The reason.
    pub why: Option<String>,
}

/// One entry of a case's history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Decision {
    /// What was done.
    pub action: Action,
    /// The image that it was done to.
    pub image: ImageId,
    /// The baseline that an accepted image took the place of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<ImageId>,
    /// Who did it.
    pub by: String,
    /// When.
    pub at: Timestamp,
    /// Why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// How long the generator took to draw an accepted image. Every checkout balances its shards by this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub took_ms: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// `MODEL-STEM/NAME`.
    pub(crate) name: String,
    pub(crate) model: String,
    pub(crate) inputs: Inputs,
    /// After a merge of two branches that each accepted an image: those that are not the baseline. A candidate may
    /// match any of them, until a run shows which holds or a person accepts another.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rivals: Vec<ImageId>,
    /// Oldest first. It only ever grows: to undo is to add an entry.
    pub(crate) history: Vec<Decision>,
}

impl Record {
    pub(crate) fn id(&self) -> CaseId {
        CaseId::of(&self.name)
    }

    /// The name of the row that the inputs came from.
    pub(crate) fn row_name(&self) -> &str {
        self.name.split_once('/').map_or(&self.name, |(_, row)| row)
    }

    pub(crate) fn stem(&self) -> &str {
        stem_of(&self.name)
    }

    /// The decisions that were not undone, oldest first.
    pub(crate) fn standing(&self) -> Vec<&Decision> {
        let mut standing = Vec::new();
        for decision in &self.history {
            match decision.action {
                Action::Accept | Action::Reject => standing.push(decision),
                // In a merged history, the other branch's decisions may lie in between.
                Action::Undo => {
                    let undone = standing.iter().rposition(|it: &&Decision| it.image == decision.image);
                    undone.into_iter().for_each(|at| _ = standing.remove(at));
                }
            }
        }
        standing
    }

    pub(crate) fn acceptance(&self) -> Option<&Decision> {
        self.standing().into_iter().rfind(|decision| decision.action == Action::Accept)
    }

    pub(crate) fn baseline(&self) -> Option<&ImageId> {
        self.acceptance().map(|decision| &decision.image)
    }

    /// The images that a candidate may match: the baseline, then its rivals.
    pub(crate) fn accepted(&self) -> impl Iterator<Item = &ImageId> + Clone {
        self.baseline().into_iter().chain(&self.rivals)
    }

    pub(crate) fn took_ms(&self) -> Option<u64> {
        self.history.iter().rev().find_map(|decision| decision.took_ms)
    }

    pub(crate) fn enter(&mut self, action: Action, image: ImageId, signature: &Signature, took_ms: Option<u64>) {
        let Signature { by, why } = signature.clone();
        let replaced = self.baseline().filter(|_| action == Action::Accept).cloned();
        let now = Timestamp::now();
        let at = now.round(jiff::Unit::Second).unwrap_or(now);
        self.rivals.retain(|_| action == Action::Reject);
        self.history.push(Decision { action, image, replaced, by, at, why, took_ms });
    }

    /// Changes whenever the generator would be given something else.
    pub(crate) fn fingerprint(&self) -> String {
        let given = serde_json::json!([self.model, self.inputs]).to_string();
        blake3::hash(given.as_bytes()).to_hex()[..ID_DIGITS].to_owned()
    }
}

/// The stem of a case's model, from the case's name.
pub(crate) fn stem_of(name: &str) -> &str {
    name.split_once('/').unwrap_or_default().0
}

impl Suite {
    pub(crate) fn read_record(&self, path: &Path) -> Result<Option<Record>> {
        match disk::read_json::<Record>(path)? {
            // A copy or a name edited by hand would make two cases of one name, of which only one could be decided on.
            Some(record) if self.record_path(&record.id()) != path => {
                Err(Error::invalid(path.display(), "the file's name does not belong to the case that it holds."))
            }
            Some(record) => record.refuse_password(format_args!("remove {}", path.display())).map(|()| Some(record)),
            None => Ok(None),
        }
    }

    /// Writes every record or, if the disk has no room for them, none.
    pub(crate) fn write_records(&self, records: &[Record]) -> Result<()> {
        let staging = self.staging_folder();
        let stage = |record: &Record| {
            record.refuse_password("a case")?;
            Staged::json(Destination::by_way_of(&staging, self.record_path(&record.id())), Survives::PowerCut, record)
        };
        records.par_iter().map(stage).collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Staged::commit)
    }
}

use imvar_engine::{Case, Verdict};
use serde::{Deserialize, Deserializer, Serialize};

use crate::disk::{self, Staged, Survives};
use crate::provenance::Provenance;
use crate::record::{CaseId, Record};
use crate::{ImageId, Result, Suite};

/// What came of generating a case and judging it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The verdict and the findings.
    pub case: Case,
    /// What the candidate was compared with.
    pub baseline: Option<ImageId>,
    /// What the generator wrote, unless the case passed.
    pub candidate: Option<ImageId>,
    /// How long the generator took.
    pub seconds: f64,
    /// The end of what the generator printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
    /// Why the generator's trace was of no use. It has no bearing on the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace_problem: Option<String>,
    #[serde(default, deserialize_with = "if_readable", skip_serializing_if = "Option::is_none")]
    pub(crate) provenance: Option<Provenance>,
    /// The run that it is from.
    pub(crate) run: jiff::Timestamp,
    /// See [`Record::fingerprint`].
    pub(crate) fingerprint: String,
}

/// A provenance only saves work. Without it the outcome still stands, and its case counts as affected.
fn if_readable<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Provenance>, D::Error> {
    Ok(Provenance::deserialize(serde_json::Value::deserialize(from)?).ok())
}

impl Outcome {
    /// Whether it still says something of the case, which a checkout or an `add` may have changed since.
    pub(crate) fn holds_for(&self, record: &Record) -> bool {
        let baseline = record.baseline();
        let was_accepted = baseline.is_some() && baseline == self.candidate.as_ref();
        let met_rival =
            self.case.verdict == Verdict::Pass && self.baseline.as_ref().is_some_and(|it| record.rivals.contains(it));
        (was_accepted || met_rival || baseline == self.baseline.as_ref()) && self.fingerprint == record.fingerprint()
    }
}

impl Suite {
    /// An outcome that cannot be read counts as none, so that its case is run again.
    pub(crate) fn read_outcome(&self, id: &CaseId) -> Option<Outcome> {
        disk::read_json(&self.outcome_path(id)).ok().flatten()
    }

    pub(crate) fn write_outcome(&self, id: &CaseId, outcome: &Outcome) -> Result<()> {
        let path = self.outcome_path(id);
        let staged = Staged::json(path.clone(), Survives::Kill, outcome)?;
        // ext4 writes a file out to the disk when it is renamed over another, which takes longer than a quick case.
        disk::remove(&path)?;
        staged.commit()
    }
}

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::disk::{self, Staged, Survives};
use crate::record::CaseId;
use crate::{Result, Suite};

/// What a command was told to judge by, over what the suite file says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Overrides {
    pub(crate) profile: Option<String>,
    pub(crate) settings: Vec<String>,
}

impl Overrides {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// What the last run set out to do. It is written before the first case starts, so that any run can be resumed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// To the nanosecond, which tells this run's outcomes from those of others.
    pub(crate) started: Timestamp,
    pub(crate) twice: bool,
    pub(crate) priority: u32,
    /// Whether an outside generator is traced, so that the next run of affected cases knows what each case used.
    pub(crate) learns_sources: bool,
    pub(crate) cases: BTreeSet<CaseId>,
    /// The cases that it left out because nothing has touched them since they passed.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) untouched: BTreeSet<CaseId>,
    /// Whether it is yet to draw some of the cases again whose results it takes from earlier.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) awaits_check: bool,
    #[serde(default, skip_serializing_if = "Overrides::is_empty")]
    pub(crate) overrides: Overrides,
}

impl Plan {
    pub(crate) fn read(suite: &Suite) -> Result<Option<Self>> {
        disk::read_json(&suite.plan_path())
    }

    /// If that fails, no earlier run's plan stays, which `--resume` would take for this one.
    pub(crate) fn write(&self, suite: &Suite) -> Result<()> {
        let written = Staged::json(suite.plan_path(), Survives::PowerCut, self).and_then(Staged::commit);
        if written.is_err() && Self::read(suite)?.is_some_and(|stored| stored.started != self.started) {
            disk::remove(&suite.plan_path())?;
        }
        written
    }
}

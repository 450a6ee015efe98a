//! The error of a run as a whole, which no case's outcome holds.

use imvar_engine::Case;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::disk::{self, Staged, Survives};
use crate::plan::Plan;
use crate::{Result, Suite};

#[derive(Serialize, Deserialize)]
struct Failure {
    /// When the run started whose results it goes with.
    run: Timestamp,
    case: Case,
}

const FILE: &str = "failure.json";

impl Suite {
    /// Stores the error that the last run ended with, as a case that failed.
    pub fn store_failure(&self, case: &Case) -> Result<()> {
        let Some(plan) = Plan::read(self)? else { return Ok(()) };
        Staged::json(self.local.join(FILE), Survives::Kill, &Failure { run: plan.started, case: case.clone() })?
            .commit()
    }

    /// The error that the last run ended with.
    pub fn failure(&self) -> Result<Option<Case>> {
        let stored = disk::read_json::<Failure>(&self.local.join(FILE))?.zip(Plan::read(self)?);
        Ok(stored.filter(|(failure, plan)| failure.run == plan.started).map(|(failure, _)| failure.case))
    }

    /// Takes that error away, as when the run was resumed and has ended well.
    pub fn clear_failure(&self) -> Result<()> {
        disk::remove(&self.local.join(FILE))
    }
}

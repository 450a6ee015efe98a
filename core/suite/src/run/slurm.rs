//! A run as Slurm job arrays, over a folder that the nodes share.
//!
//! The tasks store their results as a local run does, and those files alone say what is done: Slurm's own word on a job
//! that was cancelled or requeued cannot be relied on. Jobs are found by their name, so nothing has to be remembered.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::sbatch::Slurm;
use super::{Finished, Plan, Progress, Run, RunOptions, shards};
use crate::disk::{self, Staged, Survives};
use crate::record::CaseId;
use crate::{Error, Result, StoredCase, Suite};

/// Slurm's default `MaxArraySize` allows no more. Batches grow to keep within it.
const MOST_TASKS: usize = 1000;
/// After this many arrays in a row that finish no case, another would not either.
const MOST_IDLE_ROUNDS: usize = 2;
/// A controller that is being restarted does not answer for a while.
const MOST_SILENCE: Duration = Duration::from_mins(10);

/// The cases of each task of the latest array.
#[derive(Serialize, Deserialize)]
struct Batches {
    run: jiff::Timestamp,
    tasks: Vec<Vec<CaseId>>,
}

impl Suite {
    pub(crate) fn slurm_folder(&self) -> PathBuf {
        self.local.join("slurm")
    }

    fn batches_file(&self) -> PathBuf {
        self.slurm_folder().join("batches.json")
    }
}

impl<'s> Run<'s> {
    /// Whether it is the resumption of a run on Slurm, whose jobs may still be at work.
    pub fn was_on_slurm(&self) -> bool {
        disk::read_json::<Batches>(&self.suite.batches_file())
            .ok()
            .flatten()
            .is_some_and(|it| it.run == self.plan.started)
    }

    /// Like [`execute`](Self::execute), but Slurm runs the cases. `task` is a shell command that, given an array task's
    /// number after it, executes that [`batch`](Self::batch). Jobs are cancelled on a stop, and left alone on an error.
    pub fn execute_on_slurm(mut self, task: &str, options: &RunOptions) -> Result<Finished> {
        let slurm = Slurm::of(self.suite);
        // Jobs that are still at work may have the earlier profile too.
        if self.refresh(options)?.outdated > 0 || !self.was_on_slurm() {
            slurm.cancel()?;
            disk::remove_folder(&self.suite.slurm_folder())?;
        }
        self.plan.write(self.suite)?;
        let (mut idle_rounds, mut left_at_submission, mut answered) = (0, usize::MAX, Instant::now());
        let (total, mut left) = (self.take_stock(), usize::MAX);
        while left > 0 && !options.stop.load(Ordering::Relaxed) {
            // Asked first, so that what ends between the two questions is not submitted again.
            let (asked, is_busy) = (Instant::now(), slurm.is_busy());
            left = self.take_stock();
            let done = total.saturating_sub(left);
            (options.on_progress)(Progress { done, total, fraction: done as f64 / total.max(1) as f64 });
            match is_busy {
                Ok(false) if left > 0 => {
                    idle_rounds = if left < left_at_submission { 0 } else { idle_rounds + 1 };
                    if idle_rounds == MOST_IDLE_ROUNDS {
                        return Err(slurm.fruitless());
                    }
                    slurm.submit(task, self.write_batches()?)?;
                    (left_at_submission, answered) = (left, Instant::now());
                }
                Ok(_) => answered = Instant::now(),
                Err(error) if answered.elapsed() > MOST_SILENCE => return Err(error),
                Err(_) => {}
            }
            // Looking takes a twentieth of the time at most, which spares the controller and the file server.
            let until = Instant::now() + (20 * asked.elapsed()).clamp(Duration::from_secs(1), Duration::from_mins(1));
            while left > 0 && Instant::now() < until && !options.stop.load(Ordering::Relaxed) {
                sleep(Duration::from_millis(100));
            }
        }
        slurm.cancel()?;
        self.take_stock();
        self.execute(options)
    }

    /// The cases of one task of the latest array. It takes no lock, as it is a part of the run that holds that.
    pub fn batch(suite: &'s Suite, task: usize) -> Result<Self> {
        let (plan, batches) = (Plan::read(suite)?, disk::read_json::<Batches>(&suite.batches_file())?);
        let current = plan.zip(batches).filter(|(plan, batches)| plan.started == batches.run);
        let (plan, batches) =
            current.ok_or_else(|| Error::Refused("the run that this task is of has been replaced.".to_owned()))?;
        let case = |id| {
            Some(suite.read_record(&suite.record_path(id)).transpose()?.map(|it| suite.with_outcome(it, Some(&plan))))
        };
        let cases = batches.tasks.get(task).into_iter().flatten().filter_map(case).collect::<Result<_>>()?;
        Ok(Self {
            suite,
            plan,
            cases,
            unreadable: Vec::new(),
            left_out: 0,
            lock: None,
            scope: None,
            is_resumed: false,
            refreshed: None,
        })
    }

    /// Reads the results that have come in, and counts the cases that still have none.
    fn take_stock(&mut self) -> usize {
        let plan = &self.plan;
        for case in self.cases.iter_mut().filter(|case| !case.is_done_in(plan)) {
            case.latest = self.suite.read_outcome(&case.record.id());
        }
        self.cases.iter().filter(|case| !case.is_done_in(plan)).count()
    }

    /// Shares out the cases that are left, and returns the number of tasks.
    fn write_batches(&self) -> Result<usize> {
        let left: Vec<StoredCase> = self.cases.iter().filter(|case| !case.is_done_in(&self.plan)).cloned().collect();
        let count = left.len().div_ceil(self.suite.settings.slurm.batch_size.get()).min(MOST_TASKS);
        let mut batches = Batches { run: self.plan.started, tasks: vec![Vec::new(); count] };
        left.iter().zip(shards::deal(&left, count)).for_each(|(case, task)| batches.tasks[task].push(case.record.id()));
        Staged::json(self.suite.batches_file(), Survives::PowerCut, &batches)?.commit().map(|()| count)
    }
}

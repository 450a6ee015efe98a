//! A run: many cases at once, each stored the moment that it ends.

mod confirmation;
mod failure;
mod leaks;
mod queue;
mod resume;
mod sbatch;
mod shards;
mod slurm;
mod spot_check;
mod state;
mod trial;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};

use imvar_engine::{Case, Profile};
pub use queue::Progress;
use queue::Queue;
pub use resume::Refreshed;
pub(crate) use sbatch::Cluster;
pub use shards::Shard;
use trial::Trial;

use crate::conformity::{Inspection, Scope};
use crate::lock::Lock;
use crate::plan::Plan;
use crate::provenance::CurrentSources;
use crate::scratch::Purpose;
use crate::workers::in_parallel;
use crate::{BuiltIn, Cases, Change, Conformity, Error, Examiner, Filter, Outcome, Result, StoredCase, Suite, disk};

/// A run that is ready to go. While it exists, no other can start in its suite.
pub struct Run<'s> {
    suite: &'s Suite,
    plan: Plan,
    cases: Vec<StoredCase>,
    unreadable: Vec<Case>,
    left_out: usize,
    /// `None` for a batch of a run that another process holds.
    lock: Option<Lock>,
    /// The baselines to hold against the profile. `None` for a part of a run.
    scope: Option<Scope>,
    is_resumed: bool,
    /// `None` until it has been [refreshed](Self::refresh).
    refreshed: Option<Refreshed>,
}

/// How a run is to go.
pub struct RunOptions<'a> {
    /// What judges the cases: see [`Suite::profile`].
    pub profile: &'a Profile<'a>,
    /// The generator, if the suite names none.
    pub built_in: Option<BuiltIn>,
    /// How many cases run at once.
    pub jobs: NonZeroUsize,
    /// Once this is set, generators are ended and no more start.
    pub stop: &'a AtomicBool,
    /// Is called as each case ends, by one thread at a time.
    pub on_progress: &'a (dyn Fn(Progress) + Sync),
}

/// What a run came to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The cases that have a verdict, those from before a resumption among them.
    pub cases: Vec<Case>,
    /// How many were still to run when it was stopped.
    pub unfinished: usize,
    /// How many cases of the suite were never part of it.
    pub left_out: usize,
    /// The name of each case whose trace was of no use, and why.
    pub trace_problems: Vec<(String, String)>,
    /// How the baselines stand with the profile. `None` for a shard, and for a run that was stopped.
    pub conformity: Option<Conformity>,
    /// The cases that a merge had left with two accepted images, and whose records now say which holds.
    pub settled: Vec<String>,
    /// A case that a persistent generator drew otherwise in one process than in another. If there is one, every
    /// verdict is from a fresh process.
    pub leak: Option<String>,
}

impl<'s> Run<'s> {
    /// A new run of the cases that a filter picks. With `twice`, a case that needs a person is generated again, and
    /// is an error if the two images differ.
    pub fn new(suite: &'s Suite, filter: &Filter, twice: bool) -> Result<Self> {
        let lock = suite.lock_results()?;
        Ok(Self { lock: Some(lock), ..Self::for_sharding(suite, filter, twice)? })
    }

    /// Like [`new`](Self::new), for a run that is to become a [`shard`](Self::shard). Several may start at once.
    pub fn for_sharding(suite: &'s Suite, filter: &Filter, twice: bool) -> Result<Self> {
        let Cases { stored, unreadable } = suite.cases()?;
        if stored.is_empty() && unreadable.is_empty() {
            return Err(Error::Refused("the suite has no cases. Next: imvar add MODEL --inputs FILE".to_owned()));
        }
        let all = stored.len();
        let cases = filter.select(stored)?;
        // The run would put errors in the place of the images that wait for a decision.
        if suite.is_handed() && cases.iter().any(|case| suite.named_by(&case.record).is_empty()) {
            return Err(Error::Refused("this suite's images are made by tests, so run pytest instead.".to_owned()));
        }
        let plan = Plan {
            started: jiff::Timestamp::now(),
            twice,
            priority: 0,
            learns_sources: false,
            cases: cases.iter().map(|case| case.record.id()).collect(),
            untouched: BTreeSet::new(),
            awaits_check: false,
            overrides: suite.overrides.clone(),
        };
        let (left_out, scope) = (all - cases.len(), Some(Scope::of(&cases, all + unreadable.len())));
        Ok(Self { suite, plan, cases, unreadable, left_out, lock: None, scope, is_resumed: false, refreshed: None })
    }

    /// Has every instrument fire whose priority is at most this.
    pub fn at_priority(mut self, priority: u32) -> Self {
        self.plan.priority = priority;
        self
    }

    /// The cases that it is to run.
    pub fn cases(&self) -> &[StoredCase] {
        &self.cases
    }

    /// Leaves out the cases that are not to be kept.
    pub fn narrowed(self, keep: impl Fn(&StoredCase) -> bool) -> Self {
        self.picking(|cases| cases.into_iter().filter(keep).collect())
    }

    /// Leaves out the cases that are not [`Suite::affected`].
    pub fn affected(self, profile: &Profile, built_in: Option<BuiltIn>) -> Self {
        let (suite, all) = (self.suite, self.plan.cases.clone());
        let mut run = self.picking(|cases| suite.affected(cases, profile, built_in));
        run.plan.untouched.extend(all.difference(&run.plan.cases).cloned());
        (run.plan.learns_sources, run.plan.awaits_check) = (true, !run.plan.untouched.is_empty());
        run
    }

    /// A change that has reached one of its cases that had passed, though that case is not known to read the file.
    pub fn change_in_doubt(&self, profile: &Profile, built_in: Option<BuiltIn>) -> Option<Change> {
        let current = CurrentSources::new(self.suite, profile, built_in);
        let mut changes = self.cases.iter().filter(|case| case.was_good()).filter_map(|case| current.change(case));
        changes.find(Change::is_in_doubt)
    }

    fn store_plan(&self) -> Result<()> {
        self.lock.as_ref().map_or(Ok(()), |_| self.plan.write(self.suite))
    }

    fn picking(mut self, pick: impl FnOnce(Vec<StoredCase>) -> Vec<StoredCase>) -> Self {
        let all = self.left_out + self.cases.len();
        self.cases = pick(self.cases);
        self.left_out = all - self.cases.len();
        self.plan.cases = self.cases.iter().map(|case| case.record.id()).collect();
        self
    }

    /// Runs it. After an error, such as a full disk, every case that had ended is still stored.
    pub fn execute(mut self, options: &RunOptions) -> Result<Finished> {
        self.refresh(options)?;
        let (suite, plan) = (self.suite, &self.plan);
        let mut examiner = Examiner::new(suite, options.profile, options.built_in, options.stop)?;
        examiner.generator.purpose = Purpose::Run;
        if self.lock.is_some() {
            // A generator that outlived a killed run may still be writing there. Then the next run will see to it.
            let _ = suite.clear_scratch(Purpose::Run);
        }
        self.store_plan()?;

        let contested = self.cases.iter().filter(|case| !case.record.rivals.is_empty());
        let contested: Vec<_> = contested.map(|case| case.name().to_owned()).collect();
        let (done, waiting): (Vec<_>, _) = self.cases.into_iter().partition(|case| case.is_done_in(plan));
        let queue = Queue::new(waiting);
        let current = CurrentSources::new(suite, options.profile, options.built_in);
        let trial = Trial::new(plan, examiner, &current);
        let work = || {
            let mut verdicts = work_off(&queue, &trial, options)?;
            for names in trial.leaks.rounds().iter().filter(|names| !names.is_empty()) {
                trial.examiner.generator.end_processes();
                verdicts.extend(work_off(&queue.again(names), &trial, options)?);
            }
            if trial.leaks.seen_in().is_some() {
                confirm_afresh(&mut verdicts, &queue, &trial, options)?;
            }
            Ok(verdicts)
        };
        let mut verdicts = if queue.len() == 0 { Vec::new() } else { current.generator.watching(work)? };
        let leak = trial.leaks.seen_in().cloned();
        let unfinished = queue.len() - verdicts.len();

        let mut settled = Vec::new();
        if self.lock.is_some() {
            let _lock = suite.lock_records()?;
            suite.remove_old_candidates()?;
            suite.remove_old_inventories()?;
            // A shard must leave the suite as the other shards find it.
            if self.scope.is_some() && !suite.is_judged_otherwise() {
                settled = suite.settle(&contested, plan)?;
            }
        }
        let scope = self.scope.filter(|_| unfinished == 0);
        let inspect = |scope| Inspection::new(suite, options.profile, &current).conclude(&scope, options.stop);
        let conformity = scope.map(inspect).transpose()?;
        verdicts.extend(done.into_iter().filter_map(|case| case.latest).map(Judged::from));
        let problem = |it: &Judged| Some((it.case.name.clone(), it.trace_problem.clone()?));
        let trace_problems = verdicts.iter().filter_map(problem).collect();
        let cases = verdicts.into_iter().map(|judged| judged.case).chain(self.unreadable).collect();
        Ok(Finished { cases, unfinished, left_out: self.left_out, trace_problems, conformity, settled, leak })
    }
}

/// What a run keeps in memory of an outcome.
struct Judged {
    case: Case,
    trace_problem: Option<String>,
    /// Whether it is from a process that had drawn other cases.
    is_unconfirmed: bool,
}

impl From<Outcome> for Judged {
    fn from(Outcome { case, trace_problem, .. }: Outcome) -> Self {
        Self { case, trace_problem, is_unconfirmed: false }
    }
}

/// Runs again those cases of a queue whose verdict is from a used process.
fn confirm_afresh(verdicts: &mut Vec<Judged>, queue: &Queue, trial: &Trial, options: &RunOptions) -> Result<()> {
    let names: BTreeSet<_> = verdicts.extract_if(.., |it| it.is_unconfirmed).map(|it| it.case.name).collect();
    let cases: Vec<_> = queue.cases().filter(|case| names.contains(case.name())).cloned().collect();
    // If the run is stopped now, they are unfinished.
    cases.iter().try_for_each(|case| disk::remove(&trial.examiner.suite.outcome_path(&case.record.id())))?;
    verdicts.extend(work_off(&Queue::new(cases), trial, options)?);
    Ok(())
}

fn work_off(queue: &Queue, trial: &Trial, options: &RunOptions) -> Result<Vec<Judged>> {
    in_parallel(trial.examiner.suite, options.jobs.get().min(queue.len()), || {
        work(queue, trial, options).inspect_err(|_| queue.close())
    })
}

fn work(queue: &Queue, trial: &Trial, options: &RunOptions) -> Result<Vec<Judged>> {
    let mut cases = Vec::new();
    while !options.stop.load(Ordering::Relaxed)
        && let Some((case, share)) = queue.take()
    {
        if let Some(judged) = trial.run(case).map_err(|error| error.during(case.name()))? {
            cases.push(judged);
            queue.finish(*share, options.on_progress);
        }
    }
    Ok(cases)
}

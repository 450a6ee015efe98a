//! A run in parts, on machines that share nothing but a checkout, and the merging of their results.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap};
use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use imvar_engine::Profile;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::state::State;
use super::{Plan, Run};
use crate::disk::{self, Staged, Survives};
use crate::provenance::{CurrentSources, Provenance, Sources};
use crate::record::{CaseId, stem_of};
use crate::{Error, Outcome, Result, StoredCase, Suite};

const MANIFEST: &str = "shard.json";

/// One of the parts of a run, written `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    number: NonZeroUsize,
    count: NonZeroUsize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const MOST: usize = 100_000;
        let parse =
            |(number, count): (&str, &str)| Some(Self { number: number.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|it| it.number <= it.count && it.count.get() <= MOST);
        shard.ok_or("write I/N, such as 2/8, with I from 1 to N")
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// What a shard's folder says of itself. Its plan and its results lie beside it, as in `.imvar`.
#[derive(Serialize, Deserialize)]
struct Manifest {
    shard: Shard,
    /// A hash of the suite.
    state: String,
    /// A hash of the cases that were picked for all shards together.
    picked: String,
    /// A hash of what the profiles say, wherever their files lie.
    profiles: String,
    /// What the cases that were left out as untouched had used.
    untouched: Sources,
}

impl Manifest {
    /// Why its shard does not speak for the suite as it is now, if it does not.
    fn outdated(&self, now: &State, current: &CurrentSources) -> Option<String> {
        if self.state != now.suite {
            Some("the shard is from another state of the suite, or another imvar".to_owned())
        } else if self.profiles != now.profiles {
            Some("the shard was judged by another profile, or another --profile or --set".to_owned())
        } else {
            current
                .changed_from_elsewhere(&self.untouched)
                .map(|file| format!("`{file}` has changed since the shard ran"))
        }
    }
}

impl Suite {
    /// The same suite with its results in a shard's folder, which must be new, empty or a shard's.
    pub fn for_shard(&self, folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(folder).map_err(|cause| Error::Io { path: folder.to_owned(), cause })?;
        if !folder.join(MANIFEST).is_file() && !disk::list(&folder)?.is_empty() {
            return Err(Error::invalid(folder.display(), "it holds other files. Give a shard a folder of its own."));
        }
        let mut suite = Self::open_file(&self.file)?;
        (suite.local, suite.opened, suite.overrides) = (folder, self.opened, self.overrides.clone());
        Ok(suite)
    }
}

impl<'s> Run<'s> {
    /// Keeps one shard's share of its cases, to be run [in that shard's folder](Suite::for_shard). With `resume`, what
    /// the same shard has finished there is not done again.
    pub fn shard(self, shard: Shard, in_folder: &'s Suite, profile: &Profile, resume: bool) -> Result<Self> {
        let (path, state) = (in_folder.local.join(MANIFEST), State::of(self.suite, profile)?);
        let earlier = disk::read_json::<Manifest>(&path)?;
        if let Some(other) = earlier.as_ref().map(|it| it.shard).filter(|it| it.count == shard.count && *it != shard) {
            let problem = format!("it holds shard {other}. Give each shard a folder of its own.");
            return Err(Error::invalid(in_folder.local.display(), problem));
        }
        if resume && let Some((manifest, plan)) = earlier.as_ref().zip(Plan::read(in_folder)?) {
            let outdated = manifest.outdated(&state, &CurrentSources::new(self.suite, profile, None));
            if let Some(why) = (manifest.shard != shard).then(|| "it is of another shard".to_owned()).or(outdated) {
                return Err(Error::invalid(path.display(), format!("{why}. Leave out --resume.")));
            }
            return Ok(Self { scope: None, ..Self::of_plan(in_folder, plan, in_folder.lock_results()?)? });
        }
        let manifest = Manifest {
            shard,
            state: state.suite,
            picked: blake3::hash(serde_json::json!(self.plan.cases).to_string().as_bytes()).to_string(),
            profiles: state.profiles,
            untouched: self.sources_of_untouched(),
        };
        let write_manifest = || Staged::json(path.clone(), Survives::PowerCut, &manifest)?.commit();
        let shares = deal(&self.cases, shard.count.get());
        let mut run = self.picking(|cases| {
            cases.into_iter().zip(shares).filter(|it| it.1 + 1 == shard.number.get()).map(|it| it.0).collect()
        });
        // A manifest is what makes a folder a shard's, so it comes first there. But it must never vouch for an older plan.
        earlier.map_or_else(write_manifest, |_| Ok(()))?;
        (run.lock, run.suite) = (Some(in_folder.lock_results()?), in_folder);
        // Only a trace can tell a merge which files the generator used.
        (run.plan.learns_sources, run.scope) = (true, None);
        run.plan.untouched.clear();
        (run.plan.awaits_check, run.refreshed) = (false, None);
        run.plan.write(in_folder)?;
        write_manifest()?;
        Ok(run)
    }

    fn sources_of_untouched(&self) -> Sources {
        let outcomes = self.plan.untouched.iter().filter_map(|id| self.suite.read_outcome(id));
        outcomes.filter_map(|outcome| outcome.provenance).flat_map(|provenance| provenance.sources).collect()
    }

    /// Makes the results of a run's shards the suite's last run, which is then complete. A folder may be a shard's, or
    /// hold those of several.
    pub fn merge(suite: &'s Suite, profile: &Profile, folders: &[PathBuf]) -> Result<Self> {
        let lock = suite.lock_results()?;
        let current = CurrentSources::new(suite, profile, None);
        let shards = find(suite, folders, &State::of(suite, profile)?, &current)?;
        let mut outcomes: BTreeMap<CaseId, Option<(Outcome, &Suite)>> = BTreeMap::new();
        let (mut unfinished, mut agreeing) = (HashMap::new(), BTreeSet::new());
        for (shard, plan) in &shards {
            let read: Vec<_> =
                plan.cases.par_iter().map(|id| shard.read_outcome(id).filter(|it| it.run == plan.started)).collect();
            let provenances = read.iter().flatten().filter_map(|outcome| outcome.provenance.as_ref());
            let in_agreement = current.agreeing(shard, provenances);
            for (id, outcome) in plan.cases.iter().zip(read) {
                outcome.iter().try_for_each(|outcome| refuse_outdated(shard, id, outcome, &current))?;
                unfinished.extend(outcome.is_none().then_some((id, shard)));
                // Of two attempts at one case, the worse counts.
                let kept = outcomes.entry(id.clone()).or_default();
                if outcome.as_ref().map(|it| it.case.verdict) > kept.as_ref().map(|(it, _)| it.case.verdict) {
                    *kept = outcome.map(|outcome| (outcome, shard));
                }
            }
            // Only now, since the cases' own files give the more exact error.
            agreeing.extend(in_agreement?);
        }
        if let Some((id, _)) = outcomes.iter().find(|(_, outcome)| outcome.is_none()) {
            return Err(Error::invalid(
                unfinished[id].local.display(),
                "the shard is unfinished. Run it again with --resume.",
            ));
        }

        let plan =
            Plan { started: jiff::Timestamp::now(), cases: outcomes.keys().cloned().collect(), ..shards[0].1.clone() };
        plan.write(suite)?;
        let adopt = |(id, outcome): (CaseId, Option<(Outcome, &Suite)>)| {
            let Some((mut outcome, shard)) = outcome else { return Ok(()) };
            if let Some(image) = &outcome.candidate {
                suite.candidates().copy_from(&shard.candidates(), image)?;
                let trace = crate::traces::TraceId::new(&id, &outcome.fingerprint, image);
                suite.candidate_traces().remove(&trace)?;
                suite.candidate_traces().copy_from(&shard.candidate_traces(), &trace)?;
            }
            outcome.provenance.iter_mut().for_each(|it| current.adopt(it, stem_of(&outcome.case.name), &agreeing));
            suite.write_outcome(&id, &Outcome { run: plan.started, ..outcome })
        };
        current.generator.watching(|| outcomes.into_par_iter().try_for_each(adopt))?;
        Ok(Self { is_resumed: false, ..Self::of_plan(suite, plan, lock)? })
    }
}

/// Refuses a shard's outcome if the generator used a file for it that is another here.
fn refuse_outdated(shard: &Suite, id: &CaseId, outcome: &Outcome, current: &CurrentSources) -> Result<()> {
    let Some(Provenance { sources, .. }) = &outcome.provenance else { return Ok(()) };
    let record = shard.read_record(&shard.record_path(id))?;
    let newly_named = || current.generator.newly_named(record.as_ref()?, sources);
    current.changed_from_elsewhere(sources).cloned().or_else(newly_named).map_or(Ok(()), |file| {
        let problem =
            format!("`{file}` has changed since {} ran. Run the shard again with --resume.", outcome.case.name);
        Err(Error::invalid(shard.local.display(), problem))
    })
}

/// The shards in some folders, if they are all the shards of one run of the suite as it is.
fn find(suite: &Suite, folders: &[PathBuf], state: &State, current: &CurrentSources) -> Result<Vec<(Suite, Plan)>> {
    let (mut shards, mut numbers, mut first) = (Vec::new(), BTreeSet::new(), None);
    for given in folders {
        let is_shard = |folder: &PathBuf| folder.join(MANIFEST).is_file();
        let within: Vec<_> = if is_shard(given) {
            vec![given.clone()]
        } else {
            disk::list(given)?.into_iter().filter(is_shard).collect()
        };
        if within.is_empty() {
            return Err(Error::invalid(
                given.display(),
                "there is no shard there. Check the path, and that its job ran.",
            ));
        }
        for folder in within {
            let refuse = |problem: &str| Error::invalid(folder.display(), problem);
            let shard = suite.for_shard(&folder)?;
            let both = disk::read_json::<Manifest>(&folder.join(MANIFEST))?.zip(Plan::read(&shard)?);
            let (manifest, plan) = both.ok_or_else(|| refuse("the shard never started. Run it again."))?;
            let of_run = (manifest.shard.count, manifest.picked.clone());
            if let Some(why) = manifest.outdated(state, current) {
                return Err(refuse(&format!("{why}. Merge in the checkout that it ran in.")));
            } else if *first.get_or_insert_with(|| of_run.clone()) != of_run {
                return Err(refuse("the shard is of another run than the others, with other cases or another N."));
            }
            numbers.insert(manifest.shard.number.get());
            shards.push((shard, plan));
        }
    }
    let count = first.map_or(1, |(count, _)| count.get());
    let missing: Vec<_> =
        (1..=count).filter(|number| !numbers.contains(number)).map(|number| format!("{number}/{count}")).collect();
    if missing.is_empty() {
        Ok(shards)
    } else {
        Err(Error::Refused(format!("these shards are missing: {}", missing.join(", "))))
    }
}

/// The shard of each case, from 0: the longest case goes to the shard that has the least so far.
///
/// Durations are those of the records, which every checkout has alike, and are whole numbers, which add up alike.
pub(super) fn deal(cases: &[StoredCase], count: usize) -> Vec<usize> {
    const ANY_MODEL: &str = "";
    let mut sums: HashMap<_, (u64, u64)> = HashMap::new();
    for (model, took) in cases.iter().filter_map(|case| Some((case.model(), case.record.took_ms()?))) {
        for of in [model, ANY_MODEL] {
            let (sum, count) = sums.entry(of).or_default();
            (*sum, *count) = (sum.saturating_add(took), *count + 1);
        }
    }
    let usual = |of: &str| sums.get(of).map(|(sum, count)| sum / count);
    let took = |case: &StoredCase| {
        case.record.took_ms().or(usual(case.model())).or(usual(ANY_MODEL)).unwrap_or_default().max(1)
    };
    let mut order: Vec<_> =
        cases.iter().enumerate().map(|(index, case)| (Reverse(took(case)), case.name(), index)).collect();
    order.sort_unstable();

    let mut loads: BinaryHeap<_> = (0..count).map(|shard| Reverse((0_u64, shard))).collect();
    let mut shares = vec![0; cases.len()];
    for (Reverse(took), _, index) in order {
        if let Some(mut least) = loads.peek_mut() {
            let Reverse((load, shard)) = &mut *least;
            (*load, shares[index]) = (load.saturating_add(took), *shard);
        }
    }
    shares
}

//! Forgetting people, and pruning what no case needs.

use std::collections::HashSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::error::At;
use crate::git::Git;
use crate::plan::Plan;
use crate::record::CaseId;
use crate::scratch::Purpose;
use crate::traces::TraceId;
use crate::{Error, Filter, ImageId, Outcome, Result, StoredCase, Suite, disk};

/// A stored image that is no case's baseline, or a trace that is of none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Unneeded {
    /// Its file.
    pub path: PathBuf,
    /// The file's size.
    pub bytes: u64,
    /// Whether it is a trace.
    #[serde(skip)]
    pub is_trace: bool,
}

impl Suite {
    /// Removes cases with all that was stored for them: inputs, history, baselines old and new, traces,
    /// results and candidates. Returns their names. An image stays if another case has, or had, the very same one.
    /// Hunts go too, since they learn from every case.
    pub fn forget(&self, filter: &Filter) -> Result<Vec<String>> {
        let _locks = (self.lock_results()?, self.lock_out_hunts()?, self.lock_records()?);
        let mut kept = self.every_case()?;
        let gone = filter.select(kept.clone())?;
        let ids: HashSet<_> = gone.iter().map(|case| case.record.id()).collect();
        kept.retain(|case| !ids.contains(&case.record.id()));

        let baselines = self.baselines();
        let images = &images_in_history(&gone) - &images_in_history(&kept);
        images.iter().try_for_each(|image| baselines.remove(image))?;
        let (traces, owners) = (self.baseline_traces(), ids.iter().map(CaseId::as_str).collect::<HashSet<_>>());
        traces.all()?.iter().filter(|id| owners.contains(id.case())).try_for_each(|id| traces.remove(id))?;
        self.remove_leftovers(&kept)?;
        self.clear_scratch(Purpose::Other)?;
        disk::remove(&self.checks_path())?;
        self.clear_failure()?;
        disk::remove_folder(&self.hunts_folder())?;
        disk::remove_folder(&self.norms_folder())?;
        disk::remove_folder(&self.slurm_folder())?;
        self.list_for_git(&ids, &images)?;
        // Records go last: if this is cut short, they still say what is left to remove.
        ids.iter().try_for_each(|id| disk::remove(&self.record_path(id)))?;
        if let Some(mut plan) = Plan::read(self)? {
            plan.cases.retain(|id| !ids.contains(id));
            plan.untouched.retain(|id| !ids.contains(id));
            plan.write(self)?;
        }
        Ok(gone.into_iter().map(|case| case.record.name).collect())
    }

    /// The file that lists what git's history still holds of forgotten cases, as `git filter-repo --paths-from-file`
    /// takes it. There is none unless the suite is in git.
    pub fn forgotten_paths(&self) -> PathBuf {
        self.local.join("forgotten-paths.txt")
    }

    fn list_for_git(&self, ids: &HashSet<CaseId>, images: &HashSet<&ImageId>) -> Result<()> {
        let Some(prefix) = Git::at(self.folder()).prefix() else { return Ok(()) };
        let line = |kind: &str, path: &Path| {
            let parts: Vec<_> =
                path.strip_prefix(self.folder()).ok()?.iter().map(|part| part.to_string_lossy()).collect();
            Some(format!("{kind}:{prefix}{}\n", parts.join("/")))
        };
        let files =
            ids.iter().map(|id| self.record_path(id)).chain(images.iter().map(|image| self.baselines().path(image)));
        let traces = ids.iter().map(|id| self.baseline_traces().pattern_of(id));
        let lines =
            files.filter_map(|path| line("literal", &path)).chain(traces.filter_map(|path| line("glob", &path)));
        let (lines, list) = (lines.collect::<String>(), self.forgotten_paths());
        File::options()
            .create(true)
            .append(true)
            .open(&list)
            .and_then(|mut file| file.write_all(lines.as_bytes()))
            .at(&list)
    }

    /// What [`prune`](Self::prune) would remove.
    pub fn unneeded(&self) -> Result<Vec<Unneeded>> {
        self.unneeded_by(&self.every_case()?)
    }

    /// Removes the stored images that are no case's baseline, with their traces, and returns them.
    pub fn prune(&self) -> Result<Vec<Unneeded>> {
        let _locks = (self.lock_results()?, self.lock_records()?);
        let cases = self.every_case()?;
        let unneeded = self.unneeded_by(&cases)?;
        unneeded.iter().try_for_each(|image| disk::remove(&image.path))?;
        self.remove_leftovers(&cases)?;
        // While a hunt or any other command is at work there, what killed ones left can wait.
        if let Ok(_lock) = self.lock_out_scratch() {
            self.clear_scratch(Purpose::Other)?;
        }
        Ok(unneeded)
    }

    /// Removes the candidates that no outcome names, with their traces. The caller holds both locks.
    pub(crate) fn remove_old_candidates(&self) -> Result<()> {
        let (candidates, traces) = (self.candidates(), self.candidate_traces());
        let (stored, stored_traces) = (candidates.images()?, traces.all()?);
        if stored.is_empty() && stored_traces.is_empty() {
            return Ok(());
        }
        let outcomes = disk::list(&self.outcomes_folder())?;
        let candidate = |path: &PathBuf| {
            let Outcome { candidate, fingerprint, .. } = disk::read_json(path).ok()??;
            Some((TraceId::new(&CaseId::of_file(path)?, &fingerprint, candidate.as_ref()?), candidate?))
        };
        let (named_traces, named): (HashSet<_>, HashSet<_>) = outcomes.iter().filter_map(candidate).unzip();
        stored_traces.iter().filter(|id| !named_traces.contains(id)).try_for_each(|id| traces.remove(id))?;
        stored.iter().filter(|image| !named.contains(image)).try_for_each(|image| candidates.remove(image))
    }

    /// Removes whatever runs and killed processes left that belongs to none of these cases.
    fn remove_leftovers(&self, cases: &[StoredCase]) -> Result<()> {
        let outcomes: HashSet<_> = cases.iter().map(|case| self.outcome_path(&case.record.id())).collect();
        let stored = disk::list(&self.outcomes_folder())?;
        stored.iter().filter(|path| !outcomes.contains(*path)).try_for_each(|path| disk::remove(path))?;
        let (learned, needed) = (self.learned_traces(), cases.iter().filter_map(|case| case.record.baseline_trace()));
        let needed: HashSet<_> = needed.collect();
        learned.all()?.iter().filter(|id| !needed.contains(id)).try_for_each(|id| learned.remove(id))?;
        self.remove_old_candidates()?;
        self.candidates().remove_unfinished()?;
        self.candidate_traces().remove_unfinished()?;
        self.baselines().remove_unfinished()?;
        self.baseline_traces().remove_unfinished()?;
        disk::remove_unfinished(&self.records_folder())?;
        self.clear_scratch(Purpose::Run)
    }

    fn unneeded_by(&self, cases: &[StoredCase]) -> Result<Vec<Unneeded>> {
        let needed: HashSet<_> = cases.iter().flat_map(|case| case.record.accepted()).collect();
        let needed_traces: HashSet<_> =
            cases.iter().flat_map(|case| case.record.accepted().map(|image| case.record.trace_of(image))).collect();
        let (baselines, traces) = (self.baselines(), self.baseline_traces());
        let images = baselines.images()?.into_iter().filter(|image| !needed.contains(image));
        let old_traces = traces.all()?.into_iter().filter(|id| !needed_traces.contains(id));
        let paths =
            images.map(|image| (baselines.path(&image), false)).chain(old_traces.map(|id| (traces.path(&id), true)));
        paths.map(|(path, is_trace)| Ok(Unneeded { bytes: path.metadata().at(&path)?.len(), path, is_trace })).collect()
    }

    /// Nothing may be removed while a record is unreadable, since there is no telling what that one needs.
    fn every_case(&self) -> Result<Vec<StoredCase>> {
        let cases = self.cases()?;
        match cases.unreadable.into_iter().find_map(|case| case.error) {
            Some(error) => Err(Error::Refused(format!("{error}\nNothing is removed until every case can be read."))),
            None => Ok(cases.stored),
        }
    }
}

fn images_in_history(cases: &[StoredCase]) -> HashSet<&ImageId> {
    cases.iter().flat_map(StoredCase::history).map(|decision| &decision.image).collect()
}

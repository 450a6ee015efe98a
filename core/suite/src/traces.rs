//! Full traces, compressed: those of baselines, and those of candidates that await a decision.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use imvar_engine::{Case, Status};
use imvar_trace::{Difference, Event, Kind, Trace, Tracing};

use crate::disk::{self, Destination, Staged, Survives};
use crate::error::{At, Error, Result};
use crate::record::{CaseId, Record};
use crate::{ImageId, StoredCase, Suite};

/// Higher levels save a few percent and take longer than the draft.
const ZSTD_LEVEL: i32 = 9;

/// Tells apart the few images that one case has in its life.
const VERSION_DIGITS: usize = 10;

const EXTENSION: &str = ".jsonl.zst";

/// The file name of a trace. It follows from the case, its inputs and the image, so that a trace is never taken for
/// that of another baseline, and no record has to name it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TraceId(String);

impl TraceId {
    pub(crate) fn new(case: &CaseId, fingerprint: &str, image: &ImageId) -> Self {
        let version = blake3::hash(format!("{fingerprint} {image}").as_bytes()).to_hex();
        Self(format!("{}-{}{EXTENSION}", case.as_str(), &version[..VERSION_DIGITS]))
    }

    /// The id of its case.
    pub(crate) fn case(&self) -> &str {
        self.0.split_once('-').unwrap_or_default().0
    }
}

impl Record {
    pub(crate) fn trace_of(&self, image: &ImageId) -> TraceId {
        TraceId::new(&self.id(), &self.fingerprint(), image)
    }

    pub(crate) fn baseline_trace(&self) -> Option<TraceId> {
        self.baseline().map(|image| self.trace_of(image))
    }
}

impl StoredCase {
    fn compared_trace(&self) -> Option<TraceId> {
        Some(self.record.trace_of(self.outcome()?.baseline.as_ref()?))
    }
}

/// Compares two traces of a judged case. An instrument above full tracing counts only if both runs fired such.
pub(crate) fn differences(baseline: Trace, candidate: Trace, judged: &Case) -> Vec<Difference> {
    let highest = |trace: &Trace| trace.events.iter().map(|event| event.priority).fold(Tracing::VALUES, u32::max);
    let priority = highest(&baseline).min(highest(&candidate));
    let changed = judged.objects.iter().filter(|object| object.status != Status::Unchanged);
    let changed: Vec<_> = changed.map(|object| object.name.as_str()).collect();
    Difference::all(&baseline.up_to(priority), &candidate.up_to(priority), &changed)
}

/// Tells the versions of a script apart, whatever line ends a checkout gave it.
pub(crate) fn script_version(file: &Path) -> Option<String> {
    let mut text = fs::read(Some(file).filter(|file| file.is_file())?).ok()?;
    text.retain(|&byte| byte != b'\r');
    Some(blake3::hash(&text).to_hex()[..VERSION_DIGITS].to_owned())
}

/// A trace whose sources are the files that have an event or lie in the suite's folder, each with its version. Any others
/// are one machine's.
pub(crate) fn with_versions(trace: &Trace, folder: &Path) -> Trace {
    let is_inside = |file: &str| Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
    let shared = trace.events.iter().filter(|event| event.kind != Kind::Source || is_inside(event.file()));
    let (files, mut inputs): (BTreeSet<_>, _) = (shared.map(Event::file).collect(), trace.inputs_read());
    let mut versioned = trace.clone().only(|event| event.kind != Kind::Source);
    versioned.events.extend(files.into_iter().filter_map(|file| {
        let mut source = Event::new(Tracing::BRANCHES, file, Kind::Source);
        source.value = script_version(&folder.join(file))?.into();
        source.inputs = inputs.take();
        Some(source)
    }));
    versioned
}

pub(crate) struct Traces {
    folder: PathBuf,
    staging: PathBuf,
    /// The suite's folder, from which traces name their files.
    root: PathBuf,
}

impl Traces {
    pub(crate) fn path(&self, id: &TraceId) -> PathBuf {
        self.folder.join(&id.0)
    }

    /// A path with a `*`, which matches all the traces of a case.
    pub(crate) fn pattern_of(&self, case: &CaseId) -> PathBuf {
        self.folder.join(format!("{}-*", case.as_str()))
    }

    pub(crate) fn contains(&self, id: &TraceId) -> bool {
        self.path(id).is_file()
    }

    pub(crate) fn put(&self, id: &TraceId, trace: &Trace) -> Result<()> {
        if trace.events.iter().all(|event| event.kind == Kind::Source) {
            return Ok(());
        }
        let packed =
            with_versions(trace, &self.root).to_lines().and_then(|lines| zstd::bulk::compress(&lines, ZSTD_LEVEL));
        self.write(id, &packed.at(&self.path(id))?)
    }

    /// Takes a trace from another folder, if it is there.
    pub(crate) fn copy_from(&self, other: &Self, id: &TraceId) -> Result<()> {
        let path = other.path(id);
        disk::if_present(fs::read(&path)).at(&path)?.map_or(Ok(()), |packed| self.write(id, &packed))
    }

    pub(crate) fn read(&self, id: &TraceId) -> Result<Option<Trace>> {
        let path = self.path(id);
        let Some(file) = disk::if_present(File::open(&path)).at(&path)? else { return Ok(None) };
        match Trace::read(zstd::Decoder::new(file).at(&path)?) {
            Ok(trace) if !trace.events.is_empty() => Ok(Some(trace)),
            _ => Err(Error::invalid(path.display(), "the trace is damaged. A pass at --priority 3 stores it anew.")),
        }
    }

    pub(crate) fn all(&self) -> Result<Vec<TraceId>> {
        let name = |path: &PathBuf| Some(path.file_name()?.to_str()?.to_owned()).filter(|it| it.ends_with(EXTENSION));
        Ok(disk::list(&self.folder)?.iter().filter_map(name).map(TraceId).collect())
    }

    pub(crate) fn remove(&self, id: &TraceId) -> Result<()> {
        disk::remove(&self.path(id))
    }

    pub(crate) fn remove_unfinished(&self) -> Result<()> {
        disk::remove_unfinished(&self.folder)
    }

    /// A lost trace changes no verdict, so it is not worth a wait for the disk.
    fn write(&self, id: &TraceId, packed: &[u8]) -> Result<()> {
        let destination = Destination::by_way_of(&self.staging, self.path(id));
        Staged::new(destination, Survives::Kill, |file| file.write_all(packed))?.commit()
    }
}

impl Suite {
    /// The trace of a case's baseline, if one is stored.
    pub fn baseline_trace(&self, case: &StoredCase) -> Result<Option<Trace>> {
        case.record.baseline_trace().map_or(Ok(None), |id| self.read_baseline_trace(&id))
    }

    /// The trace of the candidate that a case's outcome holds, if the case was traced in full.
    pub(crate) fn candidate_trace(&self, case: &StoredCase) -> Result<Option<Trace>> {
        let candidate = case.outcome().and_then(|outcome| outcome.candidate.as_ref());
        candidate.map_or(Ok(None), |image| self.candidate_traces().read(&case.record.trace_of(image)))
    }

    /// Whether there is a trace of the baseline that a case's outcome was compared with.
    pub fn can_explain(&self, case: &StoredCase) -> bool {
        case.compared_trace().is_some_and(|id| self.has_baseline_trace(&id))
    }

    /// Where the two images of a case's outcome part, if both have a stored trace. It generates nothing: see
    /// [`Examiner::trace_candidate`](crate::Examiner::trace_candidate).
    pub fn causes(&self, case: &StoredCase) -> Result<Option<Vec<Difference>>> {
        let Some((outcome, id)) = case.outcome().zip(case.compared_trace()) else { return Ok(None) };
        let traces = self.read_baseline_trace(&id)?.zip(self.candidate_trace(case)?);
        Ok(traces.map(|(baseline, candidate)| differences(baseline, candidate, &outcome.case)))
    }

    pub(crate) fn baseline_traces(&self) -> Traces {
        self.traces_in(&self.store_folder())
    }

    /// The traces of baselines that came without one, as this machine has learned them from passes. A run that passes
    /// leaves nothing for git to see.
    pub(crate) fn learned_traces(&self) -> Traces {
        self.traces_in(&self.local.join("learned"))
    }

    pub(crate) fn has_baseline_trace(&self, id: &TraceId) -> bool {
        self.baseline_traces().contains(id) || self.learned_traces().contains(id)
    }

    fn read_baseline_trace(&self, id: &TraceId) -> Result<Option<Trace>> {
        self.baseline_traces().read(id)?.map_or_else(|| self.learned_traces().read(id), |trace| Ok(Some(trace)))
    }

    pub(crate) fn candidate_traces(&self) -> Traces {
        self.traces_in(&self.local)
    }

    fn traces_in(&self, folder: &Path) -> Traces {
        Traces { folder: folder.join("traces"), staging: self.staging_folder(), root: self.folder().to_owned() }
    }
}

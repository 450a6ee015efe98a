//! Generates a stored case and judges it. It stores no outcome: that is a run's to do.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use imvar_engine::{Case, Finding, Listing, Profile, Severity, Verdict};
use imvar_trace::{Difference, Order, Trace, Tracing};

use crate::generator::{Attempt, Call, Ended, Generator, Process};
use crate::record::Record;
use crate::{BuiltIn, Error, ImageId, Result, StoredCase, Suite, traces};

/// Looks at one case at a time, from as many threads as need be.
pub struct Examiner<'a> {
    pub(crate) suite: &'a Suite,
    pub(crate) generator: Generator<'a>,
    pub(crate) profile: &'a Profile<'a>,
    pub(crate) stop: &'a AtomicBool,
}

/// A case as the generator draws it now.
#[derive(Debug)]
#[non_exhaustive]
pub struct Examined {
    /// How it compares with its baseline.
    pub case: Case,
    /// What the generator reported, or why that is of no use.
    pub trace: Result<Trace, String>,
    priority: u32,
    /// The suite's.
    folder: PathBuf,
}

impl Examined {
    /// Where its changes begin, by its trace and its [`Suite::baseline_trace`].
    pub fn differences(&self, baseline: Trace) -> Vec<Difference> {
        let Ok(trace) = &self.trace else { return Vec::new() };
        traces::differences(baseline.up_to(self.priority), traces::with_versions(trace, &self.folder), &self.case)
    }
}

/// What another order of drawing does to a case.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reordered {
    /// How its objects differ from those that are drawn in the usual order.
    pub findings: Vec<Finding>,
    /// Whether the traces show the objects in another order. If not, nothing was put to the test.
    pub was_reordered: bool,
}

/// The verdict on what a generator wrote.
pub(crate) struct Judgement {
    pub(crate) case: Case,
    /// The accepted image that it was held against.
    pub(crate) baseline: Option<ImageId>,
    pub(crate) candidate: Option<ImageId>,
}

impl<'a> Examiner<'a> {
    /// `built_in` is the generator if the suite names none. Once `stop` is set, generators are ended.
    pub fn new(
        suite: &'a Suite,
        profile: &'a Profile<'a>,
        built_in: Option<BuiltIn>,
        stop: &'a AtomicBool,
    ) -> Result<Self> {
        Ok(Self { suite, generator: Generator::of(suite, built_in)?, profile, stop })
    }

    /// Generates a case at a priority, and judges it.
    pub fn examine(&self, case: &StoredCase, priority: u32) -> Result<Examined> {
        let attempt = self.generate(&case.record, Tracing::at(priority))?;
        let mut judged = self.judge(&case.record, &attempt)?.ok_or_else(stopped)?.case;
        judged.error = judged.error.map(|error| attempt.telling(&error));
        Ok(Examined { case: judged, trace: attempt.trace, priority, folder: self.suite.folder().to_owned() })
    }

    /// Gives a case that a run has just flagged its [`Suite::causes`], by generating it again unless it was traced in full.
    pub fn trace_candidate(&self, case: &StoredCase) -> Result<()> {
        let Some(shown) = case.shown() else { return Ok(()) };
        let (traces, id) = (self.suite.candidate_traces(), case.record.trace_of(&shown.candidate));
        if traces.contains(&id) {
            return Ok(());
        }
        let attempt = self.generate(&case.record, Tracing::at(Tracing::VALUES))?;
        ensure_image(&attempt, "when it was traced")?;
        let trace = attempt.trace.map_err(Error::Refused)?;
        // The person may have been forgotten meanwhile.
        let _lock = self.suite.lock_records()?;
        self.suite.case(case.name()).and_then(|_| traces.put(&id, &trace))
    }

    /// Has a case drawn in the usual order and in another, and compares the two.
    pub fn reorder(&self, case: &StoredCase, order: Order) -> Result<Reordered> {
        let draw = |order| {
            let attempt = self.generate(&case.record, Tracing { priority: Tracing::OBJECTS, order })?;
            ensure_image(&attempt, &format!("in the order {order}")).map(|()| attempt)
        };
        let (usual, other) = (draw(Order::Forward)?, draw(order)?);
        let was_reordered = match (&usual.trace, &other.trace) {
            _ if self.generator.is_built_in() => true,
            (Ok(usual), Ok(other)) => !usual.drawn().eq(other.drawn()),
            _ => false,
        };
        Ok(Reordered {
            findings: self.changes(&case.record, &usual.output, &other.output).map_err(Error::Refused)?,
            was_reordered,
        })
    }

    pub(crate) fn generate(&self, record: &Record, tracing: Tracing) -> Result<Attempt> {
        self.generate_in(Process::Fresh, record, tracing)
    }

    pub(crate) fn generate_in(&self, process: Process, record: &Record, tracing: Tracing) -> Result<Attempt> {
        let (Record { model, inputs, .. }, stop) = (record, self.stop);
        self.generator.generate(&Call {
            model,
            inputs,
            tracing,
            largest_image: self.profile_of(record).largest_file(),
            stop,
            process,
        })
    }

    /// `None` if it was stopped.
    pub(crate) fn judge(&self, record: &Record, attempt: &Attempt) -> Result<Option<Judgement>> {
        let failed = |why: &str| Judgement {
            case: Case::failed(&record.name, why),
            baseline: record.baseline().cloned(),
            candidate: None,
        };
        Ok(Some(match &attempt.ended {
            Ended::Stopped => return Ok(None),
            Ended::Failed(why) => failed(&why.to_string()),
            Ended::Wrote => {
                match (self.lost_file(record, attempt), ImageId::of(&attempt.output, self.suite.settings.extension())) {
                    (Some(why), _) => failed(&why),
                    (None, Ok(image)) => {
                        let (case, baseline) = self.against_accepted(record, &image, &attempt.output)?;
                        // A converter that was ended has not failed.
                        if case.verdict == Verdict::Error && self.stop.load(Ordering::Relaxed) {
                            return Ok(None);
                        }
                        Judgement { case, baseline: baseline.cloned(), candidate: Some(image) }
                    }
                    (None, Err(error)) => failed(&format!("the candidate cannot be read: {error}")),
                }
            }
        }))
    }

    /// How two images of one case differ, by the profile's own limits: a new date or layout is no difference.
    pub(crate) fn changes(&self, record: &Record, first: &Path, second: &Path) -> Result<Vec<Finding>, String> {
        let against_first = |other: &Path| self.profile_of(record).compare("", first, other, Listing::Differing);
        let Case { mut findings, verdict, error, .. } = against_first(second);
        if let Some(error) = error {
            return Err(calling(&calling(&error, second, "the candidate"), first, "the candidate"));
        }
        // A defect that both images have shows even when the first is compared with itself.
        let defects = if verdict == Verdict::Pass { Vec::new() } else { against_first(first).findings };
        let same = |a: &Finding, b: &Finding| a.metric == b.metric && a.object == b.object;
        findings.retain(|it| it.severity == Severity::Review && !defects.iter().any(|defect| same(defect, it)));
        Ok(findings)
    }

    /// The verdict by the accepted image that a candidate passes against or, if there is none, by the baseline.
    fn against_accepted<'r>(
        &self,
        record: &'r Record,
        candidate: &ImageId,
        file: &Path,
    ) -> Result<(Case, Option<&'r ImageId>)> {
        if let Some(same) = record.accepted().find(|&image| image == candidate) {
            return Ok((Case::identical(&record.name), Some(same)));
        }
        let mut by_baseline = None;
        for image in record.accepted() {
            let case = self.compare(record, image, file)?;
            if case.verdict == Verdict::Pass {
                return Ok((case, Some(image)));
            }
            by_baseline.get_or_insert((case, Some(image)));
        }
        Ok(by_baseline.unwrap_or_else(|| (self.profile_of(record).introduce(&record.name, file), None)))
    }

    fn compare(&self, record: &Record, baseline: &ImageId, file: &Path) -> Result<Case> {
        let baseline = match self.suite.baselines().unpack(baseline, self.generator.scratch()?) {
            Ok(unpacked) => unpacked,
            Err(error) => return Ok(Case::failed(&record.name, error.to_string())),
        };
        let mut case = self.profile_of(record).compare(&record.name, baseline.path(), file, Listing::Differing);
        case.error = case.error.map(|error| calling(&error, baseline.path(), "the baseline"));
        Ok(case)
    }

    fn profile_of(&self, record: &Record) -> &'a Profile<'a> {
        self.profile.variant(record.stem())
    }
}

impl Attempt {
    /// An error about it as a user should read it, with what the generator printed.
    pub(crate) fn telling(&self, error: &str) -> String {
        let error = calling(error, &self.output, "the candidate");
        if self.log.is_empty() { error } else { format!("{error}\n{}", self.log) }
    }
}

fn ensure_image(attempt: &Attempt, when: &str) -> Result<()> {
    match &attempt.ended {
        Ended::Wrote => Ok(()),
        Ended::Failed(why) => Err(Error::Refused(format!("{when}, {}", attempt.telling(&why.to_string())))),
        Ended::Stopped => Err(stopped()),
    }
}

pub(crate) fn stopped() -> Error {
    Error::Refused("it was stopped.".to_owned())
}

/// A temporary file's path would tell the reader nothing, and make like errors differ.
pub(crate) fn calling(message: &str, file: &Path, name: &str) -> String {
    message.replace(&*file.to_string_lossy(), name)
}

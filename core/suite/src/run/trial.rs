//! One case of a run: generate, judge, and keep what a person will need.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use imvar_engine::{Case, Finding, Listing, Profile, Severity, Verdict};

use super::Plan;
use crate::error::At;
use crate::generator::{Attempt, Ended, Generator};
use crate::record::Record;
use crate::scratch::Purpose;
use crate::{ImageId, Outcome, Result, Suite};

/// With less room than this, a failure is more likely the disk's than the case's.
const LEAST_FREE_BYTES: usize = 1 << 20;

pub(super) struct Trial<'a> {
    pub(super) suite: &'a Suite,
    pub(super) plan: &'a Plan,
    pub(super) generator: &'a Generator<'a>,
    pub(super) profile: &'a Profile<'a>,
    pub(super) stop: &'a AtomicBool,
}

impl Trial<'_> {
    /// Runs a case and stores its outcome. `None` if the run was stopped first.
    pub(super) fn run(&self, record: &Record) -> Result<Option<Case>> {
        let attempt = self.generator.generate(&record.model, &record.inputs, self.stop)?;
        let (mut case, candidate) = match &attempt.ended {
            Ended::Stopped => return Ok(None),
            Ended::Failed(why) => (Case::failed(&record.name, why), None),
            Ended::Wrote => match ImageId::of(&attempt.output, self.suite.settings.extension()) {
                Ok(image) => (self.judge(record, &image, &attempt.output)?, Some(image)),
                Err(error) => (Case::failed(&record.name, format!("the candidate cannot be read: {error}")), None),
            },
        };
        if self.plan.twice && matches!(case.verdict, Verdict::New | Verdict::Review) {
            let again = self.generator.generate(&record.model, &record.inputs, self.stop)?;
            let difference = match &again.ended {
                Ended::Stopped => return Ok(None),
                Ended::Failed(why) => Some(with_log(why, &again.log)),
                Ended::Wrote => self.difference(&attempt, &again),
            };
            if let Some(difference) = difference {
                let error = format!("the generator is not deterministic. The second time, {difference}");
                case = Case::failed(&record.name, error);
            }
        }
        if let Some(error) = &mut case.error {
            ensure_room(&attempt)?;
            *error = with_log(&calling(error, &attempt.output, "the candidate"), &attempt.log);
        }

        let candidate = candidate.filter(|_| case.verdict != Verdict::Pass);
        if let Some(image) = &candidate {
            self.suite.candidates().put(image, &attempt.output)?;
        }
        let outcome = Outcome {
            case,
            baseline: record.baseline().cloned(),
            candidate,
            seconds: attempt.took.as_secs_f64(),
            log: attempt.log,
            run: self.plan.started,
            fingerprint: record.fingerprint(),
        };
        self.suite.write_outcome(&record.id(), &outcome)?;
        Ok(Some(outcome.case))
    }

    fn judge(&self, record: &Record, candidate: &ImageId, file: &Path) -> Result<Case> {
        let name = &record.name;
        let baseline = match record.baseline() {
            None => return Ok(self.profile.introduce(name, file)),
            Some(baseline) if baseline == candidate => return Ok(Case::identical(name)),
            Some(baseline) => match self.suite.baselines().unpack(baseline, self.suite.scratch(Purpose::Run)?) {
                Ok(unpacked) => unpacked,
                Err(error) => return Ok(Case::failed(name, error.to_string())),
            },
        };
        let mut case = self.profile.compare(name, baseline.path(), file, Listing::Differing);
        case.error = case.error.map(|error| calling(&error, baseline.path(), "the baseline"));
        Ok(case)
    }

    /// How two images of one case differ, by the profile's own limits: a new date or layout is no difference.
    fn difference(&self, first: &Attempt, second: &Attempt) -> Option<String> {
        let against_first =
            |other: &Attempt| self.profile.compare("", &first.output, &other.output, Listing::Differing);
        let again = against_first(second);
        if let Some(error) = &again.error {
            return Some(calling(error, &second.output, "the candidate"));
        }
        // A defect that both images have shows even when the first is compared with itself.
        let defects = against_first(first).findings;
        let same = |a: &Finding, b: &Finding| a.metric == b.metric && a.object == b.object;
        let mut changes = again.findings.iter().filter(|finding| !defects.iter().any(|defect| same(defect, finding)));
        let change = changes.find(|finding| finding.severity == Severity::Review)?;
        Some(change.object.iter().chain([&change.message]).map(String::as_str).collect::<Vec<_>>().join(": "))
    }
}

/// Ends the run if the disk is full. Otherwise what the generator could not write would be held against the case.
fn ensure_room(attempt: &Attempt) -> Result<()> {
    let probe = attempt.output.with_file_name("room");
    match fs::write(&probe, vec![0; LEAST_FREE_BYTES]) {
        // The generator may have removed the folder, which is its own failure.
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        written => written.at(&probe),
    }
}

/// A temporary file's path would tell the reader nothing, and make like errors differ.
fn calling(message: &str, file: &Path, name: &str) -> String {
    message.replace(&*file.to_string_lossy(), name)
}

fn with_log(error: &str, log: &str) -> String {
    if log.is_empty() { error.to_owned() } else { format!("{error}\n{log}") }
}

//! One test of a hunt: generate, judge, and tell the search what went wrong or nearly did.

use std::sync::atomic::{AtomicBool, Ordering};

use imvar_engine::{Finding, Listing, Margin, Verdict};
use imvar_hunt::{Outcome, Severity, Symptom};
use imvar_trace::{Branch, Difference, Trace, Tracing};

use super::journal::Tested;
use super::{Hunt, crash};
use crate::examiner::calling;
use crate::generator::{Attempt, Call, Ended, Failure, Generator, Process};
use crate::inputs::NAME;
use crate::{Error, Inputs, Result, traces};

/// How the kind of a difference between two versions opens. One change moves many metrics at once, so the rest of it is
/// no metric, but where the change begins.
const DIFFERS: &str = "differs";

const OTHER: &str = "the other version";

pub(super) struct Probe<'a> {
    pub(super) hunt: &'a Hunt<'a>,
    pub(super) generator: Generator<'a>,
    /// The version to compare with.
    pub(super) other: Option<Generator<'a>>,
    pub(super) are_named: bool,
    pub(super) stop: &'a AtomicBool,
}

impl Probe<'_> {
    /// A symptom counts only from a fresh process, since a used one may owe it to an earlier test.
    pub(super) fn test(&self, inputs: &Inputs) -> Result<Tested> {
        let (tested, was_used) = self.test_in(Process::Any, inputs)?;
        if was_used && !tested.outcome.symptoms.is_empty() {
            return Ok(self.test_in(Process::Fresh, inputs)?.0);
        }
        Ok(tested)
    }

    /// Also says whether a process had drawn other tests.
    fn test_in(&self, process: Process, inputs: &Inputs) -> Result<(Tested, bool)> {
        let priority = if self.other.is_some() { Tracing::VALUES } else { Tracing::BRANCHES };
        let own = self.draw(&self.generator, inputs, priority, process)?;
        let other = self.other.as_ref().map(|other| self.draw(other, inputs, priority, process)).transpose()?;
        let was_used = other.iter().chain([&own]).any(|attempt| attempt.used_since.is_some());
        let read = other.iter().chain([&own]).map(|attempt| attempt.trace.as_ref().ok()?.inputs_read());
        let read = read.collect::<Option<Vec<_>>>().map(|lists| lists.into_iter().flatten().collect());
        let mut tested = Tested { inputs: inputs.clone(), outcome: Outcome::default(), images: [None, None], read };
        if let Ok(trace) = &own.trace {
            follow(trace, &mut tested.outcome);
        }
        if let Err(symptom) = self.check(&own, &mut tested.outcome) {
            tested.outcome.symptoms.push(symptom);
            return Ok((tested, was_used));
        }
        if let Some((generator, other)) = self.other.as_ref().zip(other)
            && self.compare(&other, &own, &mut tested.outcome)
        {
            tested.images[1] = Some(self.hunt.keep(&other.output, generator.suite)?);
        }
        if !tested.outcome.symptoms.is_empty() {
            tested.images[0] = Some(self.hunt.keep(&own.output, self.hunt.suite)?);
        }
        Ok((tested, was_used))
    }

    fn draw(&self, generator: &Generator, inputs: &Inputs, priority: u32, process: Process) -> Result<Attempt> {
        let mut inputs = inputs.clone();
        if self.are_named {
            inputs.entry(NAME).or_insert("hunt".into());
        }
        let (model, largest_image) = (&self.hunt.model, self.hunt.profile.largest_file());
        let call =
            Call { model, inputs: &inputs, tracing: Tracing::at(priority), largest_image, stop: self.stop, process };
        let attempt = generator.generate(&call)?;
        match &attempt.ended {
            // Ctrl-C may reach the generator first, and that is no crash of its own.
            ended if matches!(ended, Ended::Stopped) || self.stop.load(Ordering::Relaxed) => {
                Err(Error::Refused("the hunt was stopped. To go on, repeat the command with --resume".to_owned()))
            }
            Ended::Failed(Failure::NotStarted(why)) => Err(Error::Refused(why.clone())),
            _ => Ok(attempt),
        }
    }

    /// Enters an image's defects and margins. The error is why there is no image to judge.
    fn check(&self, attempt: &Attempt, outcome: &mut Outcome) -> Result<(), Symptom> {
        if let Ended::Failed(why) = &attempt.ended {
            return Err(crash::symptom(why, &attempt.log));
        }
        let measured = self.hunt.profile.check(&attempt.output);
        if let Some(error) = measured.error {
            return Err(crash::unreadable(&calling(&error, &attempt.output, "the image")));
        }
        let defects = measured.findings.iter().filter(|finding| finding.stands());
        outcome.symptoms.extend(defects.map(defect));
        for Margin { metric, object, part, bound, room, .. } in measured.margins {
            let name = [Some(metric), Some(bound.to_owned()), object, part].into_iter().flatten().collect::<Vec<_>>();
            let least = outcome.margins.entry(name.join(" ")).or_insert(room);
            *least = room.min(*least);
        }
        Ok(())
    }

    /// Enters how an image differs from the other version's. Returns whether it does.
    fn compare(&self, other: &Attempt, own: &Attempt, outcome: &mut Outcome) -> bool {
        if let Err(Symptom { kind, severity, message, .. }) = self.check(other, &mut Outcome::default()) {
            let message = format!("only in {OTHER}: {message}");
            outcome.symptoms.push(Symptom { kind, place: OTHER.to_owned(), severity, message });
            return false;
        }
        let case = self.hunt.profile.compare("", &other.output, &own.output, Listing::Differing);
        if let Some(error) = &case.error {
            let error = calling(&calling(error, &own.output, "the image"), &other.output, OTHER);
            outcome.symptoms.push(crash::unreadable(&error));
            return false;
        }
        outcome.margins.insert(DIFFERS.to_owned(), 1.0 - case.deviation);
        // A comparison also tells of the defects that are new.
        let told = outcome.symptoms.clone();
        let is_told = |finding: &Finding| finding.old.is_none() && told.iter().any(|it| is_same(it, &defect(finding)));
        let both = other.trace.as_ref().ok().zip(own.trace.as_ref().ok());
        let both =
            both.filter(|(old, new)| case.verdict != Verdict::Pass && !old.events.is_empty() && !new.events.is_empty());
        let differences = |((old, new), generator): (_, &Generator)| {
            let [old, new] = [(old, generator.suite), (new, self.hunt.suite)]
                .map(|(trace, suite)| traces::with_versions(trace, suite.folder()));
            traces::differences(old, new, &case)
        };
        let causes = both.zip(self.other.as_ref()).map(differences).unwrap_or_default();
        for finding in case.findings.iter().filter(|it| it.stands() && !is_told(it)) {
            let reaches =
                |it: &&Difference| it.doubt.is_none() && finding.object.as_ref().is_some_and(|name| it.reaches(name));
            let mut own = causes.iter().filter(reaches).peekable();
            outcome.symptoms.extend(own.peek().is_none().then(|| difference(finding, None)));
            outcome.symptoms.extend(own.map(|cause| difference(finding, Some(cause))));
        }
        outcome.symptoms.len() > told.len()
    }
}

/// Whether a finding is what a fault's symptom was made from.
pub(super) fn shows(finding: &Finding, (kind, place): &(String, String)) -> bool {
    let own = if kind.starts_with(DIFFERS) { difference(finding, None) } else { defect(finding) };
    own.place == *place && (own.kind == *kind || own.kind == DIFFERS)
}

fn is_same(a: &Symptom, b: &Symptom) -> bool {
    a.kind == b.kind && a.place == b.place
}

fn defect(finding: &Finding) -> Symptom {
    let bound = if finding.value < finding.limit { "min" } else { "max" };
    let kind = [Some(&*finding.metric), Some(bound), finding.kind.as_deref()].into_iter().flatten();
    symptom(finding, kind.collect::<Vec<_>>().join(" "), finding.part.as_deref(), "")
}

fn difference(finding: &Finding, cause: Option<&Difference>) -> Symptom {
    let from =
        cause.filter(|cause| !cause.at.is_empty()).map(|cause| format!(", from {}", cause.at)).unwrap_or_default();
    let symptom = symptom(finding, format!("{DIFFERS}{from}"), None, &format!("against {OTHER}, "));
    Symptom { message: symptom.message + &from, ..symptom }
}

fn symptom(finding: &Finding, kind: String, part: Option<&str>, opening: &str) -> Symptom {
    let (object, words) = (finding.object.as_deref(), &finding.message);
    Symptom {
        kind,
        place: object.into_iter().chain(part).collect::<Vec<_>>().join(" "),
        severity: Severity::Defect,
        message: object.map_or_else(|| format!("{opening}{words}"), |object| format!("{opening}{object}: {words}")),
    }
}

/// Enters the branches that were taken, and how near the other way was.
fn follow(trace: &Trace, outcome: &mut Outcome) {
    outcome.branches.extend(trace.branches().iter().map(Branch::key));
    let others = trace.margins().into_iter().filter_map(|(branch, room)| Some((branch.opposite()?.key(), room)));
    outcome.branch_margins.extend(others.filter(|(_, room)| room.is_finite()));
}

//! Puts breaches into words, and settles which findings account for others.

use std::collections::HashSet;

use imvar_api::picture::Patch;
use imvar_api::{Figure, Metric, Object, Reading, json};

use crate::outcome::own::PAIRING;
use crate::profile::harm::HarmOrder;
use crate::profile::limit::{Breach, Limit};
use crate::profile::step::Step;
use crate::{Finding, Phrase, Severity};

/// A number that is past a bound.
#[derive(Clone, Copy)]
pub(super) struct Excess<'a> {
    pub(super) step: &'a Step,
    pub(super) reading: Reading<'a>,
    pub(super) breach: Breach,
    pub(super) limit: Limit,
}

impl<'a> Excess<'a> {
    /// Holds a reading against its `min` and `max`.
    pub(super) fn of_range(step: &'a Step, reading: Reading<'a>, limit: Limit) -> Option<Self> {
        Some(Self { step, reading, breach: limit.range_breach(reading.value())?, limit })
    }

    /// The finding for the number as the plugin recorded it, in the plugin's words if it has any.
    pub(super) fn as_recorded(self, object: Option<&str>) -> Finding {
        let reading = self.reading;
        let phrase = reading.phrase().map(|(form, terms, aside)| Phrase {
            form: form.to_owned(),
            terms: terms.into_iter().map(str::to_owned).collect(),
            aside,
            ..Phrase::default()
        });
        let phrase = phrase.or_else(|| Some(Phrase::new(reading.words()?, &[])));
        let mut finding = self.finding(object, reading.value(), reading.baseline(), phrase);
        if let Some(values) = reading.old_and_new() {
            [finding.old, finding.new] = values.map(|json| Some(serde_json::from_str(json).unwrap_or(json.into())));
            finding.field = Some(finding.metric.clone());
        }
        Finding {
            field: reading.field().map(str::to_owned).or(finding.field),
            direction: reading.direction(),
            members: reading.members().map(str::to_owned).collect(),
            ..finding
        }
    }

    /// The finding for the change between two measurements, of which one may be missing.
    pub(super) fn as_change(self, object: Option<&str>, [before, after]: [Option<f64>; 2]) -> Finding {
        let metric = self.step.metric(self.reading);
        let finding = if let Some((before, after)) = before.zip(after) {
            self.finding(object, after - before, Some(before), None)
        } else {
            let phrase = Phrase::new("{} can be measured in one version only", &[&metric.label]);
            self.finding(object, self.reading.value(), None, Some(phrase))
        };
        Finding { field: Some(metric.name.clone()), old: Some(before.into()), new: Some(after.into()), ..finding }
    }

    /// The finding for a defect that the baseline has too, at `before`. It is only a note, until it grows.
    pub(super) fn as_known(self, object: Option<&str>, before: f64) -> Finding {
        let mut finding = self.as_recorded(object);
        let mut phrase = finding.phrase.take().unwrap_or_default();
        if self.limit.has_grown(self.breach, finding.value, before) {
            phrase.against = format!("{}, and was {} in the baseline", phrase.against, Figure(before));
        } else {
            finding.severity = Severity::Note;
            phrase.against.push_str(", as in the baseline");
        }
        let (field, old, new) = (Some(finding.metric.clone()), Some(before.into()), Some(finding.value.into()));
        Finding { field, old, new, ..finding }.saying(phrase)
    }

    fn finding(self, object: Option<&str>, value: f64, baseline: Option<f64>, phrase: Option<Phrase>) -> Finding {
        let (metric, part) = (self.step.metric(self.reading), self.reading.part());
        let phrase = phrase.unwrap_or_else(|| plain_phrase(metric, part, value, baseline));
        let limit = self.breach.limit();
        let against = match self.breach {
            Breach::Change { percent: Some(percent), .. } => format!(" (limit {}%)", Figure(percent)),
            // A least share, such as 0.995, is all in its last digits.
            Breach::Min(_) if limit.abs() < 1.0 => format!(" (at least {})", (limit * 1e9).round() / 1e9),
            Breach::Min(_) => format!(" (at least {})", Figure(limit)),
            _ if limit == 0.0 => String::new(),
            // The sentence may end in another unit, such as that of a size.
            _ if metric.unit == "%" => format!(" (limit {}%)", Figure(limit)),
            _ => format!(" (limit {})", Figure(limit)),
        };
        let finding = Finding {
            plugin: self.step.name.clone(),
            metric: metric.name.clone(),
            object: object.map(str::to_owned),
            layer: self.reading.layer().map(str::to_owned),
            kind: self.reading.kind().map(str::to_owned),
            part: part.map(str::to_owned),
            field: baseline.map(|_| metric.name.clone()),
            old: baseline.map(Into::into),
            new: baseline.map(|before| (before + value).into()),
            value,
            baseline,
            limit,
            unit: metric.unit.clone(),
            severity: self.limit.severity,
            spot: self.reading.spot(),
            ..Finding::default()
        };
        finding.saying(Phrase { against, ..phrase })
    }
}

fn plain_phrase(metric: &Metric<String>, part: Option<&str>, value: f64, baseline: Option<f64>) -> Phrase {
    let subject = part.map_or_else(|| metric.label.clone(), |part| format!("{} of {part}", metric.label));
    let gap = if metric.unit.starts_with(char::is_alphabetic) { " " } else { "" };
    let unit = format!("{gap}{}", metric.unit);
    let Some(before) = baseline else { return Phrase::new("{} is {}{}", &[&subject, &Figure(value), &unit]) };
    let change = format!("{:+}", Figure(value));
    Phrase::new("{} {} → {}{}, {}", &[&subject, &Figure(before), &Figure(before + value), &unit, &change])
}

/// The findings of one image or case, as they come in.
#[derive(Default)]
pub(super) struct Findings(Vec<Entry>);

struct Entry {
    /// The object's index; `None` for the whole scene. Names need not be unique.
    subject: Option<usize>,
    finding: Finding,
    causes: Vec<String>,
}

impl Findings {
    pub(super) fn push<'c>(
        &mut self,
        subject: Option<usize>,
        finding: Finding,
        causes: impl IntoIterator<Item = &'c str>,
    ) {
        self.0.push(Entry { subject, finding, causes: causes.into_iter().map(str::to_owned).collect() });
    }

    /// Adds that of a change that no plugin accounts for.
    pub(super) fn push_rest(&mut self, subject: Option<usize>, finding: Finding, cause: Option<&str>) {
        // A note that names its own metric is folded under the first such note.
        let own = (finding.severity == Severity::Note).then(|| finding.metric.clone());
        self.push(subject, finding, cause.into_iter().chain(own.as_deref()));
    }

    /// Says by how much the limits were widened, if they were.
    pub(super) fn note_uncertainty(&mut self, uncertainty_mm: f64) {
        if uncertainty_mm > 0.0 {
            let (plugin, metric, unit) = (PAIRING.to_owned(), "limits_widened_mm".to_owned(), "mm".to_owned());
            let note =
                Finding { plugin, metric, value: uncertainty_mm, unit, severity: Severity::Note, ..Finding::default() };
            let phrase = Phrase::new("limits are {} mm wider, for the size of the pixels", &[&Figure(uncertainty_mm)]);
            self.push(None, note.saying(phrase), []);
        }
    }

    /// The objects that need a person.
    pub(super) fn flagged(&self) -> HashSet<usize> {
        self.needing_review().filter_map(|entry| entry.subject).collect()
    }

    /// Gives each finding the layer, the key and the box of its object.
    pub(super) fn identify<'s>(&mut self, object: impl Fn(usize) -> Object<'s>) {
        for Entry { subject, finding, .. } in &mut self.0 {
            let Some(object) = subject.map(&object) else { continue };
            finding.layer = Some(object.layer()).filter(|layer| !layer.is_empty()).map(str::to_owned);
            finding.bounds = Patch::of(object).map(|patch| patch.bounds);
            finding.key = object.key().map(|values| match values[..] {
                [value] => json(value),
                _ => values.into_iter().map(json).collect(),
            });
        }
    }

    /// The findings, worst first, each with its cause if that is a finding too.
    pub(super) fn finish(self, order: &HarmOrder) -> Vec<Finding> {
        let roots: HashSet<_> = self.roots().map(|(subject, metric)| (subject, metric.to_owned())).collect();
        let mut noted = HashSet::new();
        let settle = |Entry { subject, finding, causes }| {
            let is_found = |cause: &String| {
                let is_like_a_note = finding.severity == Severity::Note && *cause == finding.metric;
                [subject, None].iter().any(|&on| roots.contains(&(on, cause.clone())))
                    || (is_like_a_note && !noted.insert(cause.clone()))
            };
            let (rank, harm) = order.of(&finding).unzip();
            Finding { index: subject, explained_by: causes.into_iter().find(is_found), rank, harm, ..finding }
        };
        let mut findings: Vec<_> = self.0.into_iter().map(settle).collect();
        // A run keeps those of every case.
        findings.shrink_to_fit();
        findings.sort_by(|a, b| a.explained_by.is_some().cmp(&b.explained_by.is_some()).then_with(|| a.worst_first(b)));
        findings
    }

    /// The object and the metric of each finding that needs a person, and that no other such finding accounts for.
    pub(super) fn roots(&self) -> impl Iterator<Item = (Option<usize>, &str)> {
        let found: HashSet<_> = self.needing_review().map(|it| (it.subject, it.finding.metric.as_str())).collect();
        let roots = self.needing_review().filter(move |entry| {
            !entry.causes.iter().any(|cause| [entry.subject, None].iter().any(|&on| found.contains(&(on, cause))))
        });
        roots.map(|entry| (entry.subject, entry.finding.metric.as_str()))
    }

    fn needing_review(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(|entry| entry.finding.severity == Severity::Review)
    }
}

//! Puts breaches into words, and settles which findings account for others.

use std::collections::HashSet;

use imvar_api::{Figure, Metric, Reading};

use crate::profile::limit::Breach;
use crate::profile::step::Step;
use crate::{Finding, Severity};

/// A number that is past a bound.
#[derive(Clone, Copy)]
pub(super) struct Excess<'a> {
    pub(super) step: &'a Step,
    pub(super) reading: Reading<'a>,
    pub(super) breach: Breach,
    pub(super) severity: Severity,
}

impl<'a> Excess<'a> {
    /// Holds a reading of the named object against its `min` and `max`.
    pub(super) fn of_range(step: &'a Step, reading: Reading<'a>, object: Option<&str>) -> Option<Self> {
        let limit = step.limit(reading, object)?;
        Some(Self { step, reading, breach: limit.range_breach(reading.value())?, severity: limit.severity })
    }

    /// The finding for the number as the plugin recorded it, in the plugin's words if it has any.
    pub(super) fn as_recorded(self, object: Option<&str>) -> Finding {
        self.finding(object, self.reading.value(), self.reading.baseline(), self.reading.words())
    }

    /// The finding for the change between two measurements.
    pub(super) fn as_change(self, object: Option<&str>, before: f64, after: f64) -> Finding {
        self.finding(object, after - before, Some(before), None)
    }

    pub(super) fn finding(
        self,
        object: Option<&str>,
        value: f64,
        baseline: Option<f64>,
        words: Option<&str>,
    ) -> Finding {
        let (metric, part) = (self.step.metric(self.reading), self.reading.part());
        let words = words.map_or_else(|| plain_words(metric, part, value, baseline), str::to_owned);
        let limit = self.breach.limit();
        let message = match self.breach {
            Breach::Change { percent: Some(percent), .. } => format!("{words} (limit {}%)", Figure(percent)),
            // A least share, such as 0.995, is all in its last digits.
            Breach::Min(_) if limit.abs() < 1.0 => format!("{words} (at least {limit})"),
            Breach::Min(_) => format!("{words} (at least {})", Figure(limit)),
            _ if limit == 0.0 => words,
            _ => format!("{words} (limit {})", Figure(limit)),
        };
        Finding {
            plugin: self.step.name.clone(),
            metric: metric.name.clone(),
            object: object.map(str::to_owned),
            index: None,
            leftover: None,
            kind: self.reading.kind().map(str::to_owned),
            part: part.map(str::to_owned),
            value,
            baseline,
            limit,
            unit: metric.unit.clone(),
            severity: self.severity,
            message,
            spot: self.reading.spot(),
            explained_by: None,
        }
    }
}

fn plain_words(metric: &Metric<String>, part: Option<&str>, value: f64, baseline: Option<f64>) -> String {
    let subject = part.map_or_else(|| metric.label.clone(), |part| format!("{} of {part}", metric.label));
    let gap = if metric.unit.starts_with(char::is_alphabetic) { " " } else { "" };
    let unit = &metric.unit;
    match baseline {
        Some(before) => {
            format!("{subject} {} → {}{gap}{unit}, {:+}", Figure(before), Figure(before + value), Figure(value))
        }
        None => format!("{subject} is {}{gap}{unit}", Figure(value)),
    }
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

    /// The objects that need a person.
    pub(super) fn flagged(&self) -> HashSet<usize> {
        self.needing_review().filter_map(|entry| entry.subject).collect()
    }

    /// The findings, worst first, each with its cause if that is a finding too.
    pub(super) fn finish(self) -> Vec<Finding> {
        let roots: HashSet<_> = self.roots().map(|(subject, metric)| (subject, metric.to_owned())).collect();
        let settle = |Entry { subject, finding, causes }| {
            let is_found = |cause: &String| [subject, None].iter().any(|&on| roots.contains(&(on, cause.clone())));
            Finding { index: subject, explained_by: causes.into_iter().find(is_found), ..finding }
        };
        let mut findings: Vec<_> = self.0.into_iter().map(settle).collect();
        // A run keeps those of every case.
        findings.shrink_to_fit();
        findings.sort_by(|a, b| {
            a.explained_by.is_some().cmp(&b.explained_by.is_some()).then(b.excess().total_cmp(&a.excess()))
        });
        findings
    }

    /// The object and the metric of each finding that needs a person, and that nothing else could account for.
    pub(super) fn roots(&self) -> impl Iterator<Item = (Option<usize>, &str)> {
        let roots = self.needing_review().filter(|entry| entry.causes.is_empty());
        roots.map(|entry| (entry.subject, entry.finding.metric.as_str()))
    }

    fn needing_review(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(|entry| entry.finding.severity == Severity::Review)
    }
}

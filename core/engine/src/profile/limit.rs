//! The limits on one metric.

use serde_json::Value;

use super::ProfileError;
use super::tree::Node;
use crate::Severity;

/// Sums of floats miss an exact limit by about this share of themselves. That is no finding.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Limit {
    rise: Option<Change>,
    fall: Option<Change>,
    min: Option<f64>,
    max: Option<f64>,
    /// How much a defect of the baseline may grow, if the profile says.
    worse: Option<Change>,
    scope: Scope,
    /// Whether each part of the metric must be above 0 in some case of a suite.
    pub(crate) somewhere: bool,
    pub(crate) severity: Severity,
}

/// A change is a finding if it is past both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Change {
    absolute: f64,
    percent: Option<f64>,
}

/// Which readings of a metric a limit judges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Scope {
    #[default]
    Objects,
    Total,
    Both,
}

/// The bound that a number is past.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Breach {
    Min(f64),
    Max(f64),
    Change { allowed: f64, percent: Option<f64> },
}

impl Limit {
    /// The limit of a metric before any profile speaks of it: it judges nothing.
    pub(super) fn none(of_scene: bool) -> Self {
        Self { scope: if of_scene { Scope::Total } else { Scope::Objects }, ..Self::default() }
    }

    /// This limit with a profile's table laid over it.
    pub(super) fn with(mut self, table: &Node, of_scene: bool) -> Result<Self, ProfileError> {
        if table.is_off() {
            return Ok(Self::none(of_scene));
        }
        let entries = table.entries().map_err(|_| table.must_be("a table such as { change = 1 } or { max = 1 }"))?;
        // Where a table has both, `rise` and `fall` are the more particular.
        let (both_ways, others): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.key == "change");
        for entry in both_ways.into_iter().chain(others) {
            let change = || (!entry.is_off()).then(|| Change::parse(entry)).transpose();
            let bound = || (!entry.is_off()).then(|| entry.number()).transpose();
            match entry.key.as_str() {
                "change" => (self.rise, self.fall) = (change()?, change()?),
                "rise" => self.rise = change()?,
                "fall" => self.fall = change()?,
                "min" => self.min = bound()?,
                "max" => self.max = bound()?,
                "worse" => self.worse = change()?,
                "somewhere" => self.somewhere = entry.flag()?,
                "severity" => self.severity = entry.severity()?,
                "of" if of_scene => self.scope = entry.choice(&[("total", Scope::Total)])?,
                "of" => {
                    let scopes = [("objects", Scope::Objects), ("total", Scope::Total), ("both", Scope::Both)];
                    self.scope = entry.choice(&scopes)?;
                }
                _ => {
                    return Err(entry.unknown(
                        "kind of limit",
                        ["change", "rise", "fall", "min", "max", "worse", "somewhere", "severity", "of"],
                    ));
                }
            }
        }
        match (self.min, self.max) {
            (Some(min), Some(max)) if min > max => Err(table.error(format!("min {min} is above max {max}."))),
            _ => Ok(self),
        }
    }

    /// The same with room for so much more, in the metric's unit.
    pub(crate) fn widened(self, by: f64) -> Self {
        let [rise, fall, worse] = [self.rise, self.fall, self.worse]
            .map(|change| change.map(|it| Change { absolute: it.absolute + by, ..it }));
        Self { rise, fall, worse, min: self.min.map(|min| min - by), max: self.max.map(|max| max + by), ..self }
    }

    pub(crate) fn judges(&self, is_total: bool) -> bool {
        self.scope == Scope::Both || (self.scope == Scope::Total) == is_total
    }

    pub(crate) fn needs_total(&self) -> bool {
        self.scope == Scope::Total && self.is_set()
    }

    pub(crate) fn bounds_change(&self) -> bool {
        self.rise.or(self.fall).is_some()
    }

    /// The least absolute change, or the `max`, that it lets pass.
    pub(crate) fn finest(&self) -> f64 {
        let changes = [self.rise, self.fall].into_iter().flatten().filter(|change| change.percent.is_none());
        changes.map(|change| change.absolute).chain(self.max).fold(f64::INFINITY, f64::min)
    }

    pub(crate) fn is_set(&self) -> bool {
        self.bounds_change() || self.has_range()
    }

    pub(crate) fn has_range(&self) -> bool {
        self.min.or(self.max).is_some()
    }

    pub(crate) fn range_breach(&self, value: f64) -> Option<Breach> {
        let slack = ROUNDING * value.abs();
        let below = self.min.filter(|&min| value < min - slack).map(Breach::Min);
        below.or(self.max.filter(|&max| value > max + slack).map(Breach::Max))
    }

    /// Whether a value is further past its bound than the one that was accepted.
    pub(crate) fn has_grown(&self, breach: Breach, value: f64, accepted: f64) -> bool {
        /// More than rounding and resampling do to a measure, and less than one more of a small count.
        const USUAL: Change = Change { absolute: 0.0, percent: Some(1.0) };
        let Change { absolute, percent } = self.worse.unwrap_or(USUAL);
        let allowed = absolute.max(accepted.abs() * percent.unwrap_or_default() / 100.0);
        breach.excess(value) - breach.excess(accepted) > allowed + ROUNDING * value.abs()
    }

    /// The room that a value leaves to each bound, by the bound's key. A limit that only notes has none.
    pub(crate) fn rooms(&self, value: f64) -> impl Iterator<Item = (&'static str, f64)> {
        let rooms = [self.min.map(|min| ("min", value - min)), self.max.map(|max| ("max", max - value))];
        rooms.into_iter().flatten().filter(|_| self.severity == Severity::Review)
    }

    pub(crate) fn change_breach(&self, change: f64, baseline: Option<f64>) -> Option<Breach> {
        let (allowed, percent) = self.allowed_change(change, baseline)?;
        let slack = ROUNDING * baseline.unwrap_or_default().abs().max(1.0);
        (change.abs() > allowed + slack).then_some(Breach::Change { allowed, percent })
    }

    /// The least that a score such as an overlap may be, as a share of what it is; 0 without such a bound.
    pub(crate) fn nearness_to_min(&self, score: f64) -> f64 {
        self.min.filter(|_| score > 0.0 && self.severity == Severity::Review).map_or(0.0, |min| min / score)
    }

    /// A change as a multiple of the most that is allowed; 0 if that is nothing or anything, or the limit only notes.
    pub(crate) fn share_used(&self, change: f64, baseline: Option<f64>, is_difference: bool) -> f64 {
        let allowed =
            self.allowed_change(change, baseline).map(|(allowed, _)| allowed).or(self.max.filter(|_| is_difference));
        allowed
            .filter(|&allowed| allowed > 0.0 && self.severity == Severity::Review)
            .map_or(0.0, |it| change.abs() / it)
    }

    /// With its percentage, if it is one. Without a baseline amount to take a share of, that allows nothing.
    fn allowed_change(&self, change: f64, baseline: Option<f64>) -> Option<(f64, Option<f64>)> {
        let Change { absolute, percent } = if change < 0.0 { self.fall? } else { self.rise? };
        let share = baseline.unwrap_or_default().abs() * percent.unwrap_or_default() / 100.0;
        Some(if share >= absolute { (share, percent) } else { (absolute, None) })
    }
}

impl Change {
    fn parse(node: &Node) -> Result<Self, ProfileError> {
        let is_size = |size: &f64| size.is_finite() && *size >= 0.0;
        let with = |change: Self, size: &Value| match size.as_str() {
            Some(text) => Some(Self {
                percent: Some(text.trim().strip_suffix('%')?.trim().parse().ok().filter(is_size)?),
                ..change
            }),
            None => Some(Self { absolute: size.as_f64().filter(is_size)?, ..change }),
        };
        let sizes = node.leaf().map(|leaf| leaf.as_array().map_or(std::slice::from_ref(leaf), Vec::as_slice));
        let change =
            sizes.filter(|sizes| !sizes.is_empty()).and_then(|sizes| sizes.iter().try_fold(Self::default(), with));
        change.ok_or_else(|| node.must_be("a number from 0 up, or a percentage such as \"0.5%\", or a list of both"))
    }
}

impl Breach {
    pub(crate) fn limit(self) -> f64 {
        let (Self::Min(limit) | Self::Max(limit) | Self::Change { allowed: limit, .. }) = self;
        limit
    }

    /// How far past it a value is.
    pub(crate) fn excess(self, value: f64) -> f64 {
        (value - self.limit()).abs()
    }
}

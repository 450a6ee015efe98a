use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RString, RVec};
use kurbo::Point;
use serde::{Deserialize, Serialize};

use crate::abi::wire::wire;
use crate::{Metric, Object, Pair, Unpaired};

/// Stands for "none" in a row's indices, which keeps a row small when there are millions.
const NONE: u32 = u32::MAX;

/// The `kind` of a [`Detail`] that holds the [facts](crate::facts) of the one before it, as its `causes`.
const FACTS: &str = "\0facts";

/// Where a plugin records what it measured.
#[derive(Debug)]
pub struct Metrics {
    declared: &'static [Metric],
    comparing: bool,
    readings: Readings,
    misuse: Option<String>,
}

impl Metrics {
    pub(crate) fn new(declared: &'static [Metric], comparing: bool) -> Self {
        Self { declared, comparing, readings: Readings::default(), misuse: None }
    }

    /// Records a metric of an [`Object`] (when measuring) or of a [`Pair`] or an [`Unpaired`] (when comparing).
    ///
    /// Record it once for each part, such as a seam, to have each judged on its own.
    pub fn record<S: Subject>(&mut self, subject: S, metric: Metric, value: f64) -> Annotation<'_> {
        if S::IS_PAIR != self.comparing {
            self.misuse = Some(format!("`{}` belongs on an object in `measure`, on a pair in `compare`", metric.name));
        }
        if metric.of_scene {
            self.misuse = Some(format!("`{}` is a metric of the scene, so it belongs in `total`", metric.name));
        }
        self.push(Some(subject.index()), metric, value)
    }

    /// Records a metric of the whole scene.
    pub fn total(&mut self, metric: Metric, value: f64) -> Annotation<'_> {
        self.push(None, metric, value)
    }

    fn push(&mut self, subject: Option<usize>, metric: Metric, value: f64) -> Annotation<'_> {
        let index = self.declared.iter().position(|declared| declared.name == metric.name).unwrap_or_else(|| {
            self.misuse = Some(format!("`{}` is recorded, but missing from METRICS", metric.name));
            0
        });
        self.readings.push(subject, index, value)
    }

    pub(crate) fn finish(self) -> crate::Result<Readings> {
        self.misuse.map_or(Ok(self.readings), |misuse| Err(misuse.into()))
    }
}

/// What a metric can be recorded on: an [`Object`], a [`Pair`] or an [`Unpaired`].
pub trait Subject: sealed::Subject {}

impl<S: sealed::Subject> Subject for S {}

mod sealed {
    pub trait Subject: Copy {
        const IS_PAIR: bool;
        fn index(&self) -> usize;
    }
}

impl sealed::Subject for Object<'_> {
    const IS_PAIR: bool = false;
    fn index(&self) -> usize {
        Object::index(self)
    }
}

impl sealed::Subject for Pair<'_> {
    const IS_PAIR: bool = true;
    fn index(&self) -> usize {
        self.index
    }
}

impl sealed::Subject for Unpaired<'_> {
    const IS_PAIR: bool = true;
    fn index(&self) -> usize {
        self.index
    }
}

/// Adds to the number just recorded what a person needs in order to understand it.
#[derive(Debug)]
pub struct Annotation<'m>(&'m mut Readings);

impl Annotation<'_> {
    /// Names the part of the object that the number is about, such as a seam or a field.
    pub fn part(&mut self, name: &str) -> &mut Self {
        self.detail().part = name.into();
        self
    }

    /// Says what the number means, in the words of the trade. The limit is appended if it becomes a finding.
    pub fn words(&mut self, words: impl Into<String>) -> &mut Self {
        self.detail().words = words.into().into();
        self.forget_phrase();
        self
    }

    /// Says what kind of change it is, in a word or two that a table can be filtered by: "moved".
    pub fn kind(&mut self, kind: &str) -> &mut Self {
        self.detail().kind = kind.into();
        self
    }

    /// Says where the worst spot is. When comparing, it is in the baseline's coordinates.
    pub fn at(&mut self, spot: impl Into<Spot>) -> &mut Self {
        self.detail().spot = ROption::RSome(spot.into());
        self
    }

    /// Gives the baseline's amount that the number is a change of, so that a relative limit can apply.
    pub fn change_from(&mut self, baseline: f64) -> &mut Self {
        self.detail().baseline = ROption::RSome(baseline);
        self
    }

    /// Names a metric that accounts for this number. Where that metric is a finding, on this object or on the whole
    /// scene, reports show it alone. Where the profile does not judge it, this number still stands.
    pub fn explained_by(&mut self, metric: &str) -> &mut Self {
        self.detail().causes.push(metric.into());
        self
    }

    pub(crate) fn has_facts(&self) -> bool {
        self.0.rows.last().is_some_and(|row| self.0.facts(row).is_some())
    }

    pub(crate) fn facts(&mut self) -> &mut RVec<RString> {
        if !self.has_facts() {
            self.detail();
            self.0.details.push(Detail { kind: FACTS.into(), ..Detail::default() });
        }
        &mut self.0.details.last_mut().expect("the last reading's facts come last").causes
    }

    pub(crate) fn detail(&mut self) -> &mut Detail {
        let Readings { rows, details } = &mut *self.0;
        let row = rows.last_mut().expect("an annotation follows its row");
        if row.detail == NONE {
            row.detail = details.len() as u32;
            details.push(Detail::default());
        }
        &mut details[row.detail as usize]
    }
}

/// A place in a scene, or a distance to be drawn between two places.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Spot {
    /// x, y and z of the place; of a movement, where it starts.
    pub from: [f64; 3],
    /// Where the movement ends; of a plain place, the same as `from`.
    pub to: [f64; 3],
}

impl From<Point> for Spot {
    fn from(place: Point) -> Self {
        (place, place).into()
    }
}

impl From<[f64; 3]> for Spot {
    fn from(place: [f64; 3]) -> Self {
        Self { from: place, to: place }
    }
}

impl From<(Point, Point)> for Spot {
    fn from((from, to): (Point, Point)) -> Self {
        Self { from: [from.x, from.y, 0.0], to: [to.x, to.y, 0.0] }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi)]
struct Row {
    value: f64,
    subject: u32,
    metric: u32,
    detail: u32,
}

#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi)]
pub(crate) struct Detail {
    part: RString,
    pub(crate) words: RString,
    kind: RString,
    spot: ROption<Spot>,
    baseline: ROption<f64>,
    causes: RVec<RString>,
}

/// All that one call of a plugin recorded.
#[doc(hidden)]
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi)]
pub struct Readings {
    rows: RVec<Row>,
    details: RVec<Detail>,
}

wire!(Spot { from, to });
wire!(Row { value, subject, metric, detail });
wire!(Detail { part, words, kind, spot, baseline, causes });
wire!(Readings { rows, details });

impl Readings {
    /// Adds a number, with its [`Reading::subject`] and its [`Reading::metric`].
    pub fn push(&mut self, subject: Option<usize>, metric: usize, value: f64) -> Annotation<'_> {
        let subject = subject.map_or(NONE, |index| index as u32);
        self.rows.push(Row { value, subject, metric: metric as u32, detail: NONE });
        Annotation(self)
    }

    /// Each recorded number, in the order of recording.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Reading<'_>> + Clone {
        self.rows.iter().map(|row| Reading {
            row,
            detail: self.details.get(row.detail as usize),
            facts: self.facts(row).unwrap_or_default(),
        })
    }

    fn facts(&self, row: &Row) -> Option<&[RString]> {
        let next = self.details.get(row.detail.checked_add(1)? as usize)?;
        (next.kind == FACTS).then_some(&next.causes)
    }
}

/// One recorded number, with its [`Annotation`].
#[derive(Clone, Copy, Debug)]
pub struct Reading<'r> {
    row: &'r Row,
    detail: Option<&'r Detail>,
    pub(crate) facts: &'r [RString],
}

impl<'r> Reading<'r> {
    /// The index of the object; `None` for the whole scene. A comparison counts its pairs, then the baseline's objects,
    /// then the candidate's.
    pub fn subject(&self) -> Option<usize> {
        (self.row.subject != NONE).then_some(self.row.subject as usize)
    }

    /// The metric's index in [`Invariant::METRICS`](crate::Invariant::METRICS).
    pub fn metric(&self) -> usize {
        self.row.metric as usize
    }

    /// The number.
    pub fn value(&self) -> f64 {
        self.row.value
    }

    /// What it holds that is NaN or infinite, if anything: `value`, `baseline` or `spot`. imvar refuses such a reading.
    pub fn non_finite(&self) -> Option<&'static str> {
        let is_nowhere = |spot: Spot| !spot.from.iter().chain(&spot.to).all(|it| it.is_finite());
        let value = (!self.value().is_finite()).then_some("value");
        let baseline = || self.baseline().filter(|it| !it.is_finite()).map(|_| "baseline");
        value.or_else(baseline).or_else(|| self.spot().filter(|&spot| is_nowhere(spot)).map(|_| "spot"))
    }

    /// See [`Annotation::part`].
    pub fn part(&self) -> Option<&'r str> {
        Some(self.detail?.part.as_str()).filter(|part| !part.is_empty())
    }

    /// See [`Annotation::words`].
    pub fn words(&self) -> Option<&'r str> {
        Some(self.detail?.words.as_str()).filter(|words| !words.is_empty())
    }

    /// See [`Annotation::kind`].
    pub fn kind(&self) -> Option<&'r str> {
        Some(self.detail?.kind.as_str()).filter(|kind| !kind.is_empty())
    }

    /// See [`Annotation::at`].
    pub fn spot(&self) -> Option<Spot> {
        self.detail?.spot.into_option()
    }

    /// See [`Annotation::change_from`].
    pub fn baseline(&self) -> Option<f64> {
        self.detail?.baseline.into_option()
    }

    /// See [`Annotation::explained_by`].
    pub fn causes(&self) -> impl Iterator<Item = &'r str> + use<'r> {
        self.detail.into_iter().flat_map(|detail| detail.causes.iter().map(RString::as_str))
    }
}

//! What a plugin can say of a number besides its value.

use std::fmt::Display;

use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RString, RVec};
use kurbo::Point;
use serde::{Deserialize, Serialize};

use crate::{Value, json};

/// Stands for "none" in a row's indices, which keeps a row small when there are millions.
pub(crate) const NONE: u32 = u32::MAX;

/// An empty text stands for none.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct Detail {
    pub(crate) part: RString,
    pub(crate) kind: RString,
    pub(crate) field: RString,
    pub(crate) layer: RString,
    pub(crate) members: RVec<RString>,
    pub(crate) causes: RVec<RString>,
    pub(crate) spot: ROption<Spot>,
    pub(crate) direction: ROption<Direction>,
    pub(crate) baseline: ROption<f64>,
    /// Each as JSON.
    pub(crate) old_and_new: ROption<[RString; 2]>,
    pub(crate) uncertainty: f64,
    pub(crate) words: RString,
    pub(crate) form: RString,
    pub(crate) terms: RVec<RString>,
    pub(crate) aside: RString,
}

/// Adds to the number just recorded what a person needs in order to understand it.
#[derive(Debug)]
pub struct Annotation<'m> {
    /// The number's place among the details. Most numbers get none.
    pub(crate) index: &'m mut u32,
    pub(crate) details: &'m mut RVec<Detail>,
}

impl Annotation<'_> {
    /// Names the part of the object that the number is about, such as a seam or a field.
    pub fn part(&mut self, name: &str) -> &mut Self {
        self.detail().part = name.into();
        self
    }

    /// Says what the number means, in the words of the trade. The limit is appended if it becomes a finding.
    pub fn words(&mut self, words: impl Into<String>) -> &mut Self {
        let detail = self.detail();
        detail.words = words.into().into();
        (detail.form, detail.terms, detail.aside) = Default::default();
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

    /// Names the value that changed, such as a column of a map. Without this, it is named as the metric is.
    pub fn field(&mut self, name: &str) -> &mut Self {
        self.detail().field = name.into();
        self
    }

    /// Gives that value in the baseline and in the candidate, whole. [`change_from`](Self::change_from) implies them.
    pub fn old_and_new<'v>(&mut self, old: impl Into<Value<'v>>, new: impl Into<Value<'v>>) -> &mut Self {
        self.detail().old_and_new =
            ROption::RSome([old.into(), new.into()].map(|value| json(value).to_string().into()));
        self
    }

    /// As [`old_and_new`](Self::old_and_new), for the two columns of a table.
    pub fn old_and_new_columns(&mut self, old: &[String], new: &[String]) -> &mut Self {
        self.detail().old_and_new =
            ROption::RSome([old, new].map(|column| serde_json::json!(column).to_string().into()));
        self
    }

    /// Says which way a line moved.
    pub fn direction(&mut self, direction: Direction) -> &mut Self {
        self.detail().direction = ROption::RSome(direction);
        self
    }

    /// Names the layer that a total is about. That of an object is known.
    pub fn layer(&mut self, name: &str) -> &mut Self {
        self.detail().layer = name.into();
        self
    }

    /// Names the other objects that take part, such as all that this one was split into.
    pub fn members<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) -> &mut Self {
        self.detail().members = names.into_iter().map(RString::from).collect();
        self
    }

    /// Says how much of a difference between the versions may be due to how they were sampled, in the metric's unit.
    /// Limits on a comparison, and on the change of a measurement, widen by that.
    pub fn uncertain_by(&mut self, amount: f64) -> &mut Self {
        self.detail().uncertainty = amount;
        self
    }

    /// Gives the [`words`](Self::words) as a form, with a term for each `{}` in it. A group of cases can then say them
    /// once for all: "hem is 4–6 mm longer". Whatever differs from case to case belongs among the terms.
    pub fn phrase(&mut self, form: &str, terms: &[&dyn Display]) -> &mut Self {
        let terms: RVec<RString> = terms.iter().map(|term| term.to_string().into()).collect();
        let detail = self.words(fill(form, &terms)).detail();
        (detail.form, detail.terms) = (form.into(), terms);
        self
    }

    /// Adds to the words what a picture's label, or the line of a group, can do without: ", 453 → 459".
    pub fn aside(&mut self, words: &str) -> &mut Self {
        self.detail().words.push_str(words);
        self.detail().aside.push_str(words);
        self
    }

    fn detail(&mut self) -> &mut Detail {
        if *self.index == NONE {
            *self.index = self.details.len() as u32;
            self.details.push(Detail::default());
        }
        &mut self.details[*self.index as usize]
    }
}

/// Which way a line moved, as seen from its object.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, StableAbi, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Direction {
    /// Into the object, which is smaller there.
    In,
    /// Away from it.
    Out,
    /// In at one place, and out at another.
    Both,
}

impl Direction {
    /// "in", "out" or "both".
    pub fn name(self) -> &'static str {
        ["in", "out", "both"][self as usize]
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

/// A form with each `{}` in it replaced by the next term, for as long as there are any.
#[doc(hidden)]
pub fn fill(form: &str, terms: &[impl Display]) -> String {
    let mut around = form.splitn(terms.len() + 1, "{}");
    let mut words = around.next().unwrap_or_default().to_owned();
    for (term, after) in terms.iter().zip(around) {
        words.extend([&term.to_string(), after]);
    }
    words
}

//! Takes the same numbers from every image of one model, so that norms can be learned from them.

use std::borrow::Cow;

use imvar_api::{Match, Point, Scene, Vec2};
use serde::{Deserialize, Serialize};

/// Knows what the images of one model have in common, such as their pieces and the corners of those.
pub trait Gauge: Send + Sync {
    /// Measures an image in the terms of the model.
    fn sample(&self, scene: &Scene) -> Sample;

    /// What the image would be if each number of its [`sample`](Self::sample) were less by its excess, and which of the
    /// objects there is which of its own. They lie on each other.
    fn expected(&self, scene: &Scene, excesses: &[f64]) -> (Scene<'static>, Vec<Match>);
}

/// What was taken from one image.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// The names of its objects, in the order of the scene. They are the same in every image of the model.
    pub objects: Vec<String>,
    /// What can be predicted from the inputs.
    pub numbers: Vec<Number>,
    /// What must be as in an accepted case.
    pub facts: Vec<Fact>,
}

/// The value of a [`Dimension`] in one image.
#[derive(Clone, Debug)]
pub struct Number {
    /// What was measured.
    pub dimension: Dimension,
    /// In its unit.
    pub value: f64,
    /// Where it shows, and how far that place moves if the value is 1 more.
    pub place: Option<(Point, Vec2)>,
}

/// Something that can be measured in every image of a model.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Dimension {
    /// The object's name; `None` for the whole image.
    pub object: Option<String>,
    /// Tells those of one object and metric apart, as the name of a seam does.
    pub part: String,
    /// What a sentence calls it: "the cap".
    pub subject: String,
    /// What kind of number it is.
    pub measure: Measure,
}

/// A kind of number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Measure {
    /// Its name, with its unit.
    pub metric: Cow<'static, str>,
    /// As messages write it.
    pub unit: Cow<'static, str>,
    /// The words for less and for more of it: "shorter" and "longer".
    pub comparatives: [Cow<'static, str>; 2],
    /// Whether it has no origin, so that only the distances between those of one object mean anything.
    pub is_position: bool,
    /// Whether it is the length of a seam that a rule can name.
    pub is_seam: bool,
}

impl Measure {
    /// One that is no position.
    pub const fn new(metric: &'static str, unit: &'static str, [less, more]: [&'static str; 2]) -> Self {
        let comparatives = [Cow::Borrowed(less), Cow::Borrowed(more)];
        Self {
            metric: Cow::Borrowed(metric),
            unit: Cow::Borrowed(unit),
            comparatives,
            is_position: false,
            is_seam: false,
        }
    }

    /// The length of a seam in millimetres.
    pub const fn seam(metric: &'static str) -> Self {
        let mut measure = Self::new(metric, "mm", ["shorter", "longer"]);
        measure.is_seam = true;
        measure
    }

    /// A position in millimetres.
    pub const fn position(metric: &'static str, comparatives: [&'static str; 2]) -> Self {
        let mut measure = Self::new(metric, "mm", comparatives);
        measure.is_position = true;
        measure
    }
}

/// A count or a statement about an object.
#[derive(Clone, Debug)]
pub struct Fact {
    /// The object's name.
    pub object: String,
    /// What it is about, such as `notch_count`.
    pub metric: &'static str,
    /// What the object has: "3 notches".
    pub value: String,
}

use serde::{Deserialize, Serialize};

use crate::Cover;

/// A number that a plugin records, and that a profile can set limits on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metric<Text = &'static str> {
    /// The key in profiles and JSON, which ends in the unit: `area_mm2`.
    pub name: Text,
    /// What a message calls it: "area".
    pub label: Text,
    /// The unit as a message writes it: "mm²". Empty for a count.
    pub unit: Text,
    /// Whether it exists for the whole scene only, and not for each object.
    pub of_scene: bool,
    /// What it measures, for someone who is to set a limit on it.
    #[serde(default)]
    pub meaning: Text,
    /// A bit for each kind of ink that it accounts for.
    #[serde(default)]
    covers: u32,
    /// What an object scores that one version lacks, so that no mean over a cohort passes over it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub if_missed: Option<Worst>,
    /// See [`required`](Metric::required).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_required: bool,
}

/// The worst value that a score can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Worst {
    /// As of an overlap.
    Zero,
    /// As of a distance.
    Infinite,
}

impl Worst {
    /// As a number.
    pub const fn value(self) -> f64 {
        match self {
            Self::Zero => 0.0,
            Self::Infinite => f64::INFINITY,
        }
    }
}

impl Metric {
    /// A metric of each object, which may have a total too.
    pub const fn new(name: &'static str, label: &'static str, unit: &'static str) -> Self {
        Self { name, label, unit, of_scene: false, meaning: "", if_missed: None, is_required: false, covers: 0 }
    }

    /// Says what it measures, which `imvar plugin list` and `imvar profile show` print.
    pub const fn means(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    /// Says what an object scores that one version lacks.
    pub const fn if_missed(self, worst: Worst) -> Self {
        Self { if_missed: Some(worst), ..self }
    }

    /// Says that a range on it is not met by an object for which it is not recorded, nor by one that is missing.
    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// Says that it measures all of some ink of a pair, so that a change there is no finding of its own.
    ///
    /// A reading accounts for that ink if it is past its limit, if it is a count other than 0, or if it is in
    /// millimetres and the ink moved no further than it says.
    pub const fn covering(self, cover: Cover) -> Self {
        Self { covers: self.covers | cover.bit(), ..self }
    }

    /// Likewise for every line, as a mirroring or a change of scale moves them all.
    pub const fn covering_all_lines(self) -> Self {
        Self { covers: self.covers | Cover::ALL_LINES, ..self }
    }

    /// Makes this a metric of the whole scene only.
    pub const fn of_scene(self) -> Self {
        Self { of_scene: true, ..self }
    }
}

impl<Text> Metric<Text> {
    /// See [`covering`](Metric::covering).
    pub fn covers(&self, cover: Cover) -> bool {
        self.covers & cover.bit() != 0
    }

    /// Whether it accounts for any ink.
    pub fn covers_any(&self) -> bool {
        self.covers != 0
    }
}

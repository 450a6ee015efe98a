use serde::{Deserialize, Serialize};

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
}

impl Metric {
    /// A metric of each object, which may have a total too.
    pub const fn new(name: &'static str, label: &'static str, unit: &'static str) -> Self {
        Self { name, label, unit, of_scene: false, meaning: "" }
    }

    /// Says what it measures, which `imvar plugin list` and `imvar profile show` print.
    pub const fn means(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    /// Makes this a metric of the whole scene only.
    pub const fn of_scene(self) -> Self {
        Self { of_scene: true, ..self }
    }
}

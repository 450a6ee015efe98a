//! What a raster map says of its cells. [`Scene::raster`](crate::Scene::raster) has the totals.
//!
//! Its one feature is its extent. Where two are compared, the candidate also has a feature for each changed [`Patch`].

pub use crate::facts::map::{ClassArea, Raster, Transition};
use crate::{Object, Value};

/// Neighbouring cells that changed alike. Reports show it as a feature with these fields. NaN stands for none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    /// The band that it is in, counted from 1, if there are several.
    pub band: f64,
    /// Its class in the baseline or, of heights, the one that changed most.
    pub old: f64,
    /// The same in the candidate.
    pub new: f64,
    /// Its area.
    pub area_m2: f64,
    /// Of heights: what was added or, if negative, taken away.
    pub volume_m3: f64,
}

impl Patch {
    /// The fields of its feature.
    pub const FIELDS: [&str; 5] = ["band", "old", "new", "area_m2", "volume_m3"];

    /// The patch that a feature of a raster is, unless that is the extent.
    pub fn of(feature: Object) -> Option<Self> {
        let number = |field| feature.attribute(field).and_then(Value::as_number).unwrap_or(f64::NAN);
        let [band, old, new, area_m2, volume_m3] = Self::FIELDS.map(number);
        (!area_m2.is_nan()).then_some(Self { band, old, new, area_m2, volume_m3 })
    }

    /// The value of each of its [`FIELDS`](Self::FIELDS).
    pub fn values(self) -> [Value<'static>; 5] {
        [self.band, self.old, self.new, self.area_m2, self.volume_m3].map(value)
    }
}

/// A cell's number as the value of a field: whole if it can be, and null for no data.
pub fn value(number: f64) -> Value<'static> {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        Value::Integer(number as i64)
    } else {
        (!number.is_nan()).then(|| number.clamp(f64::MIN, f64::MAX)).into()
    }
}

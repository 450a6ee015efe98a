//! What a raster map says of its cells.
//!
//! Its one feature is its extent. Where two are compared, the candidate also has a feature for each changed patch.

use crate::{Scene, Value};

/// The [`Scene::format`] of a raster.
pub const GEOTIFF: &str = "geotiff";

/// [`rows`] of a class and its area in m².
pub const CLASS_AREA: &str = "class_area";
/// [`rows`] of the candidate: what cells were, what they are, and their area in m². Null is no data.
pub const TURNED: &str = "turned";
/// [`rows`] of the candidate: a property in which the grids differ, with its old and its new value.
pub const GRID_CHANGED: &str = "grid_changed";
/// [`rows`] of the candidate: the area in m² of the changed cells that are in no patch, since there are too many.
pub const UNLISTED: &str = "unlisted";

/// An attribute of a patch: the band that it is in, counted from 1, if there are several.
pub const BAND: &str = "band";
/// An attribute of a patch: its class in the baseline or, of heights, the one that changed most. None is no data.
pub const OLD: &str = "old";
/// The same in the candidate.
pub const NEW: &str = "new";
/// An attribute of a patch: its area.
pub const AREA_M2: &str = "area_m2";
/// An attribute of a patch whose heights changed: what was added, or if negative, taken away.
pub const VOLUME_M3: &str = "volume_m3";

/// A table in a scene's attributes, whose values all have one key and come row by row.
pub fn rows<'s, const N: usize>(scene: &'s Scene, key: &str) -> Vec<[Value<'s>; N]> {
    let values: Vec<_> = scene.attributes().filter(|(own, _)| *own == key).map(|(_, value)| value).collect();
    values.as_chunks().0.to_vec()
}

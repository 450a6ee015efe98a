use abi_stable::StableAbi;
use abi_stable::std_types::{RString, RVec};
use serde::{Deserialize, Serialize};

/// What is known of a map besides its layers and features.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Map {
    /// What its only layer, which has no name in the scene, is called in the file.
    pub own_name: RString,
    /// Whether its values are in a dBASE table, as a shapefile's are. That cuts the names of fields to ten bytes, cannot
    /// tell empty text from none, and keeps no spaces at the ends of a text.
    pub is_in_dbase: bool,
    /// Whether its values are written as bare text, as a CSV file's are. That states no types, cannot tell empty text from
    /// none, and keeps no spaces at the ends of a text.
    pub is_untyped: bool,
    /// Whether it holds only the few features that were edited.
    pub is_excerpt: bool,
    /// The CRS of each layer whose place on the globe is unknown. Its plane was laid on the equator.
    pub unplaced: RVec<RString>,
    /// The CRS of each layer that was taken from an old datum to the other version's.
    pub datum_shifts: RVec<RString>,
    /// Of a candidate: each layer that is in another CRS than the baseline's.
    pub crs_changes: RVec<Change>,
    /// Of a candidate: each layer whose heights are measured from another datum.
    pub height_datum_changes: RVec<Change>,
}

/// Something that the files of two versions state differently.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Change {
    /// The layer or the property.
    pub subject: RString,
    /// What the baseline states.
    pub old: RString,
    /// What the candidate states.
    pub new: RString,
}

impl Change {
    /// A change of the subject from one value to another.
    pub fn new(subject: &str, old: &str, new: &str) -> Self {
        Self { subject: subject.into(), old: old.into(), new: new.into() }
    }
}

/// What a raster map says of its cells. A class is the value of its cells, and NaN for no data.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Raster {
    /// How much each class covers.
    pub class_areas: RVec<ClassArea>,
    /// Of a candidate: how much turned from one class into another, for each two.
    pub transitions: RVec<Transition>,
    /// Of a candidate: each property in which its grid differs from the baseline's.
    pub grid_changes: RVec<Change>,
    /// Of a candidate: whether its cells lie on the baseline's, so that those which both have were compared.
    pub is_compared: bool,
    /// Of a candidate: the area of the changed cells that are in no patch, since there are too many.
    pub unlisted_m2: f64,
}

/// The cells of one class.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct ClassArea {
    /// Their value.
    pub class: f64,
    /// Their area.
    pub area_m2: f64,
}

/// The cells that turned from one class into another.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Transition {
    /// Their class in the baseline.
    pub old: f64,
    /// Their class in the candidate.
    pub new: f64,
    /// Their area.
    pub area_m2: f64,
}

#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct LayerRow {
    pub(crate) name: RString,
    pub(crate) fields: RVec<FieldRow>,
    pub(crate) key: RVec<RString>,
}

#[repr(C)]
#[derive(Clone, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct FieldRow {
    pub(crate) name: RString,
    pub(crate) kind: FieldKind,
}

/// What a field of a map holds.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, StableAbi, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FieldKind {
    /// Text.
    Text,
    /// Whole numbers.
    Integer,
    /// Any numbers.
    Real,
    /// Yes or no.
    Flag,
    /// Dates, with or without a time.
    Date,
    /// Only the number of each row. Features have no attribute for it.
    RowId,
    /// The file does not say, and no value shows it.
    Unknown,
}

impl FieldKind {
    /// What messages call it.
    pub fn name(self) -> &'static str {
        ["text", "integer", "real", "boolean", "date", "row id", "unknown"][self as usize]
    }
}

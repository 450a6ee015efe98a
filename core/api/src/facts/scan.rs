use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RString};
use serde::{Deserialize, Serialize};

/// The key of [`Region::label`] among a region's attributes.
pub const LABEL: &str = "label";
/// The key of [`Region::segment`] among them.
pub const SEGMENT: &str = "segment";

/// What is known of a scan besides its grid and its regions.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Scan {
    /// Whether the file says how the grid lies in the patient.
    pub is_oriented: bool,
    /// Whether its values are no labels. It then has no regions; compared, the candidate has its changed patches.
    pub is_image: bool,
    /// Of an image: its values.
    pub intensity: ROption<Statistics>,
    /// Of a candidate that is an image: how its values differ from the baseline's.
    pub difference: ROption<Difference>,
    /// Of the same: how many voxels have a value in one version only.
    pub unmatched_voxels: ROption<u64>,
    /// Why its regions have no intensity, though the profile names a scan for them.
    pub why_image_unread: ROption<RString>,
    /// Of a candidate: whether the regions of both versions have their intensity from one file.
    pub shares_image: bool,
    /// Of a NIfTI whose qform is not its sform.
    pub qform: ROption<Qform>,
    /// Of a TIFF or a PNG: the millimetres between columns, rows and slices by its tags, whether the grid has them or not.
    pub stated_spacing: ROption<[f64; 3]>,
    /// Of a flat candidate, which is laid on its baseline by row and column: how far from there its header puts it.
    pub placed_apart_mm: ROption<f64>,
    /// See [`Coarseness::in_scene`](crate::scan::Coarseness::in_scene).
    pub coarseness: ROption<[f64; 3]>,
}

/// What is known of a region besides its voxels.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Region {
    /// Its value in the label image, or its segment's number.
    pub label: ROption<i64>,
    /// What a segmentation or a structure set calls it.
    pub segment: ROption<RString>,
    /// The scan's values in it.
    pub intensity: ROption<Statistics>,
    /// Of a patch in which two images differ.
    pub difference: ROption<Difference>,
}

/// A summary of a scan's values.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Statistics {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The least.
    pub min: f64,
    /// The 5th percentile.
    pub p5: f64,
    /// The median.
    pub median: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// The greatest.
    pub max: f64,
}

/// A summary of the candidate's values less the baseline's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Difference {
    /// The mean.
    pub mean: f64,
    /// The root of the mean square.
    pub rms: f64,
    /// The one that is furthest from 0.
    pub furthest: f64,
}

/// How a NIfTI's qform parts from its sform.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Qform {
    /// How far it moves the middle of the volume along x, y and z.
    pub shift_mm: [f64; 3],
    /// How far it moves the corner that it moves most.
    pub furthest_mm: f64,
    /// Whether the volume by the qform has no place in common with that by the sform.
    pub is_elsewhere: bool,
}

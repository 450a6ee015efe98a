use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RString};
use serde::{Deserialize, Serialize};

use crate::Grid;

/// The key of [`Region::label`] among a region's attributes.
pub const LABEL: &str = "label";
/// The key of [`Region::segment`] among them.
pub const SEGMENT: &str = "segment";
/// The name of the region that holds every lesion of a visit, where lesions are followed over several.
pub const BURDEN: &str = "all lesions";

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
    /// The grid of the scan that it is compared with, if the voxels of that are not its own.
    pub other_grid: ROption<Grid>,
    /// Whether limits are to allow for that. See [`Sampling`](crate::scan::Sampling).
    pub allows_for_grids: bool,
    /// Whether it is one of several visits of a patient. An earlier one's grid is moved to lie on the later one.
    pub is_visit: bool,
    /// Of a later visit: how the patient lay otherwise.
    pub pose: ROption<Pose>,
}

/// The rigid motion of a patient between two visits.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Pose {
    /// What shows it.
    pub basis: PoseBasis,
    /// How far it moves the middle of the regions.
    pub shift_mm: f64,
    /// By how much it turns them.
    pub turn_deg: f64,
}

/// The evidence for a [`Pose`].
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, StableAbi, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PoseBasis {
    /// The scans beside the masks.
    Image,
    /// The shapes of the organs.
    Organs,
    /// The centroids of at least three parts.
    Lesions,
    /// Most parts are where they were in the scanner.
    Scanner,
    /// Nothing. The visits are left in the scanner's coordinates.
    None,
}

/// What a region of a visit is.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, StableAbi, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RegionKind {
    /// The scan is no visit.
    #[default]
    Unknown,
    /// It should keep its size and its shape.
    Organ,
    /// Each of its parts is a lesion.
    Lesions,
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
    /// What it is taken for.
    pub kind: RegionKind,
    /// Of a lesion that is followed over several visits: the one that it has just become part of.
    pub merged_into: ROption<RString>,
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

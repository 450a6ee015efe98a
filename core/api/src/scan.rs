//! The keys of the attributes of a scan and its regions, and how two scans on different grids are compared.

use crate::{Scene, Value};

pub use crate::regrid::{Coarseness, CommonGrid, resampled};

/// Of a region. Integer: its value in the label image, or its segment's number.
pub const LABEL: &str = "label";
/// Of a region. Text: what a segmentation or a structure set calls it.
pub const SEGMENT: &str = "segment";
/// Of the scene. Flag: whether the file says how the grid lies in the patient.
pub const ORIENTED: &str = "oriented";

/// Of a region, or of a scene that is no mask. Numbers: the mean and the standard deviation of the scan's values there,
/// their least, their 5th, 50th and 95th percentile, and their greatest.
pub const INTENSITY: &str = "intensity";
/// Of the scene. Text: why its regions have no [`INTENSITY`], though the profile names a scan for them.
pub const IMAGE_UNREAD: &str = "image_unread";
/// Of the candidate. Flag: both versions have their [`INTENSITY`] from one file.
pub const SAME_IMAGE: &str = "same_image";

/// Of the scene. Flag: its values are no labels. It has no regions; compared, the candidate has its changed patches.
pub const NO_MASK: &str = "no_mask";
/// Of a candidate that is no mask, and of each patch. Numbers: the mean of the candidate's values less the baseline's,
/// the root of their mean square, and the one that is furthest from 0.
pub const DIFFERENCE: &str = "difference";
/// Of a candidate that is no mask. Number: the voxels that have a value in one version only.
pub const UNMATCHED: &str = "unmatched";

/// Of a NIfTI whose qform is not its sform. Numbers: the millimetres by which the qform moves the middle of the volume
/// along x, y and z, and by which it moves the corner that it moves most.
pub const QFORM_OFFSET: &str = "qform_offset";
/// Of the same. Flag: the volume by the qform has no place in common with that by the sform.
pub const QFORM_ELSEWHERE: &str = "qform_elsewhere";
/// Of a TIFF. Numbers: the millimetres between columns, rows and slices by its tags, whether the grid has them or not.
pub const STATED_SPACING: &str = "stated_spacing";
/// Of a flat candidate, which is laid on its baseline by row and column. Number: how many millimetres from there its
/// header puts it.
pub const PLACED_APART: &str = "placed_apart";
/// Of a scene that is compared with one on another grid. Numbers: its [`Coarseness`].
pub const COARSENESS: &str = "coarseness";

/// The numbers that an object's or a scene's attributes have under a key, if they are that many.
pub fn numbers<'v, const N: usize>(
    attributes: impl Iterator<Item = (&'v str, Value<'v>)>,
    key: &str,
) -> Option<[f64; N]> {
    let own = attributes.filter(|(own, _)| *own == key).filter_map(|(_, value)| value.as_number());
    own.collect::<Vec<_>>().try_into().ok()
}

/// Whether a scene has a flag, and it is set.
pub fn is(scene: &Scene, flag: &str) -> bool {
    scene.attributes().any(|it| it == (flag, Value::Flag(true)))
}

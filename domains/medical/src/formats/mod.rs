//! The file formats. Each finds its grid, and has its slices converted one at a time.

mod dicom;
mod nifti;
mod picture;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use imvar_api::{Figure, Grid};

use crate::options::Options;
use crate::samples::Samples;

/// A whole-body scan at 1,024 × 1,024 × 2,000 has half of this.
const MOST_VOXELS: u64 = 4_000_000_000;
/// Of one slice, which is in memory whole.
const MOST_PIXELS: u64 = 1 << 28;
/// Or frames of a segmentation. Each takes some memory, however small it is.
const MOST_SLICES: u64 = 1_000_000;

/// Makes something of a slice.
pub(crate) type Convert<'c, T> = dyn FnMut(&Samples) -> Result<T, String> + 'c;

pub(crate) struct Volume<T> {
    pub(crate) format: &'static str,
    pub(crate) grid: Grid,
    pub(crate) is_oriented: bool,
    /// In any order. A segmentation has one for each segment, and none where that is empty.
    pub(crate) slices: Vec<Slice<T>>,
    /// The names of a segmentation's segments, by their numbers.
    pub(crate) segments: BTreeMap<i64, String>,
    pub(crate) is_fractional: bool,
    pub(crate) has_burned_in_text: bool,
}

pub(crate) struct Slice<T> {
    pub(crate) index: u32,
    /// What the file calls it, if it numbers its slices.
    pub(crate) number: Option<i64>,
    pub(crate) segment: Option<i64>,
    pub(crate) content: T,
}

impl<T> Volume<T> {
    /// Of slices that come in their order.
    fn new(format: &'static str, grid: Grid, is_oriented: bool, contents: Vec<T>) -> Self {
        let slices = contents
            .into_iter()
            .zip(0..)
            .map(|(content, index)| Slice { index, number: None, segment: None, content })
            .collect();
        Self {
            format,
            grid,
            is_oriented,
            slices,
            segments: BTreeMap::new(),
            is_fractional: false,
            has_burned_in_text: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Dicom,
    Series,
    Nifti,
    Png,
    Tiff,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        if path.is_dir() {
            return dicom::is_series(path).then_some(Self::Series);
        }
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        match name.strip_suffix(".nii.gz").map_or_else(|| name.rsplit_once('.').unwrap_or_default().1, |_| "nii") {
            "nii" => Some(Self::Nifti),
            "png" => Some(Self::Png),
            "tif" | "tiff" => Some(Self::Tiff),
            _ => dicom::is_dicom(path).then_some(Self::Dicom),
        }
    }

    /// A PNG in colour is more likely a preview beside some pattern than a mask.
    pub(crate) fn is_photograph(self, path: &Path) -> bool {
        const COLOUR_TYPE_AT: usize = 25;
        self == Self::Png && opening::<26>(path).is_some_and(|bytes| matches!(bytes[COLOUR_TYPE_AT], 2 | 6))
    }
}

/// An image's name without the extension of its format. Any other dot is part of the name.
pub(crate) fn stem(path: &Path) -> String {
    const EXTENSIONS: [&str; 8] = [".nii.gz", ".nii", ".png", ".tif", ".tiff", ".dcm", ".dicom", ".ima"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let extension = EXTENSIONS.into_iter().find(|extension| name.to_ascii_lowercase().ends_with(extension));
    name[..name.len() - extension.map_or(0, str::len)].to_owned()
}

pub(crate) fn read<T>(path: &Path, options: &Options, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let mut volume = match Format::of(path) {
        _ if path.metadata().map_err(unreadable)?.is_dir() => dicom::read_series(path, convert),
        Some(Format::Nifti) => nifti::read(File::open(path).map_err(unreadable)?, convert),
        Some(Format::Png) => picture::read_png(File::open(path).map_err(unreadable)?, convert),
        Some(Format::Tiff) => picture::read_tiff(File::open(path).map_err(unreadable)?, convert),
        _ => dicom::read_file(path, convert),
    }?;
    let grid = &mut volume.grid;
    if !grid.is_physical && options.spacing.iter().any(Option::is_some) {
        let [x, y, z] = options.spacing;
        let spacing = [x, y, z.or(grid.is_flat().then_some(1.0))];
        for (axis, step) in grid.steps.iter_mut().enumerate() {
            let millimetres = spacing[axis].ok_or(format!("`reader.spacing` needs {} too.", ["x", "y", "z"][axis]))?;
            *step = step.map(|share| share * millimetres);
        }
        grid.is_physical = true;
    }
    let has_volume =
        Grid { size: [2; 3], ..*grid }.voxel_size().is_normal() && grid.origin.iter().all(|it| it.is_finite());
    if has_volume { Ok(volume) } else { Err("its spacing or orientation gives its voxels no size.".to_owned()) }
}

fn opening<const N: usize>(path: &Path) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    File::open(path).and_then(|mut file| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}

#[expect(clippy::needless_pass_by_value, reason = "it is for `map_err`")]
fn unreadable(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "it ends before all its voxels have come. Was it cut off?".to_owned(),
        _ => format!("cannot be read: {error}"),
    }
}

/// A grid in pixels, unless a header claims none at all, or more than the limits.
fn pixel_grid(size: [u64; 3]) -> Result<Grid, String> {
    let [columns, rows, slices] = size;
    let pixels = columns.saturating_mul(rows);
    if size.contains(&0) {
        return Err("its header gives it no voxels.".to_owned());
    } else if pixels > MOST_PIXELS || pixels.saturating_mul(slices) > MOST_VOXELS || slices > MOST_SLICES {
        let [all, each, deep] = [MOST_VOXELS, MOST_PIXELS, MOST_SLICES].map(|most| Figure(most as f64));
        return Err(format!(
            "it claims {columns} × {rows} × {slices} voxels. The limit is {all}, with {each} in a slice and {deep} slices."
        ));
    }
    let steps = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    Ok(Grid { size: size.map(|size| size as u32), origin: [0.0; 3], steps, is_physical: false })
}

/// Deflate packs a run of zeros about this tightly, and no other method here does much better.
fn ensure_could_hold(claimed_bytes: u64, file_bytes: u64, is_packed: bool) -> Result<(), String> {
    const TIGHTEST: u64 = 1100;
    if claimed_bytes > file_bytes.saturating_mul(if is_packed { TIGHTEST } else { 1 }) {
        return Err("its header claims more voxels than the file holds. Was it cut off?".to_owned());
    }
    Ok(())
}

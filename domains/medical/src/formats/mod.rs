//! The file formats. Each finds its grid, and has its slices converted one at a time.

mod dicom;
mod meta_image;
mod nifti;
mod nrrd;
mod picture;
mod raw;
mod text_header;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use glam::DVec3;
use imvar_api::scan::Qform;
use imvar_api::{Figure, Grid};

use crate::samples::Samples;
use crate::unapplied::{Content, Purpose, Unapplied};

/// A whole-body scan at 1,024 × 1,024 × 2,000 has half of this.
const MOST_VOXELS: u64 = 4_000_000_000;
/// Of one slice, which is in memory whole.
const MOST_PIXELS: u64 = 1 << 28;
/// Or frames of a segmentation. Each takes some memory, however small it is.
const MOST_SLICES: u64 = 1_000_000;

/// The labels of a segmentation's second layer count on from this, those of its third from twice this, and so on.
pub(crate) const LAYER_LABELS: i64 = 1000;

/// What a file may not say of itself.
pub(crate) struct Hints {
    /// Between columns, rows and slices.
    pub(crate) spacing: [Option<f64>; 3],
    /// The scan that it is a mask of.
    pub(crate) scan: Option<PathBuf>,
    /// Whether it is such a scan, in whose folder the masks may lie.
    pub(crate) is_scan_beside: bool,
    /// Whether a fractional segmentation counts from 0 to 1, and not as it is stored.
    pub(crate) wants_shares: bool,
    /// Whether segments are paired by their names, and not by their numbers.
    pub(crate) uses_segment_names: bool,
}

impl Hints {
    /// The names that segments are paired by, which are none if they are paired by their numbers.
    fn pairing_names<'n>(&self, names: &'n BTreeMap<i64, String>) -> &'n BTreeMap<i64, String> {
        static NONE: BTreeMap<i64, String> = BTreeMap::new();
        if self.uses_segment_names { names } else { &NONE }
    }
}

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
    pub(crate) qform: Option<Qform>,
    /// By the tags of a TIFF or a PNG, whether the grid has it or not.
    pub(crate) stated_spacing: Option<[f64; 3]>,
    /// What it holds besides voxels: a noun for each thing, and a fingerprint.
    pub(crate) rest: Vec<(&'static str, i64)>,
    pub(crate) unapplied: Unapplied,
}

pub(crate) struct Slice<T> {
    pub(crate) index: u32,
    /// What the file calls it, if it numbers its slices.
    pub(crate) number: Option<i64>,
    pub(crate) segment: Option<i64>,
    /// Of a segmentation whose labels overlap.
    pub(crate) layer: i64,
    pub(crate) content: T,
}

impl<T> Slice<T> {
    fn new(index: u32, content: T) -> Self {
        Self { index, number: None, segment: None, layer: 0, content }
    }
}

impl<T> Volume<T> {
    /// Of slices that come in their order.
    pub(crate) fn new(format: &'static str, grid: Grid, is_oriented: bool, contents: Vec<T>) -> Self {
        let slices = contents.into_iter().zip(0..).map(|(content, index)| Slice::new(index, content)).collect();
        Self {
            format,
            grid,
            is_oriented,
            slices,
            segments: BTreeMap::new(),
            is_fractional: false,
            has_burned_in_text: false,
            qform: None,
            stated_spacing: None,
            rest: Vec::new(),
            unapplied: Unapplied::default(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Dicom,
    Series,
    Nifti,
    /// A header of NIfTI or Analyze, with its voxels beside it.
    Pair,
    Nrrd,
    MetaImage,
    Png,
    Tiff,
}

/// The longer of two that end alike comes first.
const EXTENSIONS: [(&str, Format); 15] = [
    (".nii.gz", Format::Nifti),
    (".nii", Format::Nifti),
    (".hdr.gz", Format::Pair),
    (".hdr", Format::Pair),
    (".seg.nrrd", Format::Nrrd),
    (".nrrd", Format::Nrrd),
    (".nhdr", Format::Nrrd),
    (".mha", Format::MetaImage),
    (".mhd", Format::MetaImage),
    (".png", Format::Png),
    (".tif", Format::Tiff),
    (".tiff", Format::Tiff),
    (".dcm", Format::Dicom),
    (".dicom", Format::Dicom),
    (".ima", Format::Dicom),
];

fn extension(path: &Path) -> Option<(&'static str, Format)> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    EXTENSIONS.into_iter().find(|(extension, _)| name.ends_with(extension))
}

impl Format {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        if path.is_dir() {
            return dicom::is_series(path).then_some(Self::Series);
        }
        match extension(path) {
            // Maps and photographs have headers of this name too.
            Some((_, Self::Pair)) => nifti::is_header(path).then_some(Self::Pair),
            Some((_, format)) => Some(format),
            None => dicom::is_dicom(path).then_some(Self::Dicom),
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
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name[..name.len() - extension(path).map_or(0, |(extension, _)| extension.len())].to_owned()
}

/// The file that a header has its voxels in, unless they follow it; or those that lie beside a picture.
pub(crate) fn parts(path: &Path) -> Vec<PathBuf> {
    match extension(path).map(|(_, format)| format) {
        Some(Format::Pair) => vec![nifti::part(path)],
        Some(Format::Nrrd) => nrrd::part(path).into_iter().collect(),
        Some(Format::MetaImage) => meta_image::part(path).into_iter().collect(),
        Some(Format::Png | Format::Tiff) => picture::sidecars(path),
        _ => Vec::new(),
    }
}

/// Reads the scan that a mask is of.
pub(crate) fn read_scan<T: Clone>(path: &Path, hints: &Hints, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    if !path.exists() {
        return Err("there is no such file.".to_owned());
    }
    read(path, &Hints { scan: None, is_scan_beside: true, ..*hints }, convert)
}

pub(crate) fn read<T: Clone>(path: &Path, hints: &Hints, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let mut volume = match extension(path).map(|(_, format)| format) {
        _ if path.metadata().map_err(unreadable)?.is_dir() => dicom::read_series(path, hints, convert),
        Some(Format::Nifti) => nifti::read(path, None, convert),
        Some(Format::Pair) => nifti::read(path, Some(&nifti::part(path)), convert),
        Some(Format::Nrrd) => nrrd::read(path, hints, convert),
        Some(Format::MetaImage) => meta_image::read(path, convert),
        Some(Format::Png) => picture::read_png(&std::fs::read(path).map_err(unreadable)?, convert),
        Some(Format::Tiff) => picture::read_tiff(File::open(path).map_err(unreadable)?, hints, convert),
        _ => dicom::read_file(path, hints, convert),
    }?;
    if let Some((_, Format::Png | Format::Tiff)) = extension(path) {
        for sidecar in picture::sidecars(path) {
            let name =
                format!("the .{} beside it", sidecar.extension().unwrap_or_default().to_string_lossy().to_lowercase());
            volume.unapplied.state(
                name,
                Purpose::Meaning,
                Content::Hidden(std::fs::read(sidecar).map_err(unreadable)?),
            );
        }
    }
    let grid = &mut volume.grid;
    if !grid.is_physical && hints.spacing.iter().any(Option::is_some) {
        let [x, y, z] = hints.spacing;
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

/// A grid in pixels with axes of these lengths, unless they make several volumes.
fn one_volume(sizes: &[u64]) -> Result<Grid, String> {
    if let Some(count) = sizes.iter().skip(3).find(|&&count| count > 1) {
        return Err(format!("it holds {count} volumes, such as points in time. Save the one to measure on its own."));
    }
    pixel_grid([0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

/// A grid in millimetres. A flat one is 1 mm thick, whatever its header says.
fn placed(grid: Grid, mut steps: [DVec3; 3], origin: DVec3) -> Grid {
    if grid.is_flat() {
        steps[2] = steps[0].cross(steps[1]).normalize();
    }
    Grid { origin: origin.into(), steps: steps.map(Into::into), is_physical: true, ..grid }
}

/// Of a unit of length, as headers spell it. ImageJ writes an escape for the µ.
fn millimetres_in(unit: &str) -> Option<f64> {
    match unit.trim().to_lowercase().trim_end_matches('s') {
        "nm" | "nanometer" => Some(1e-6),
        "um" | "µm" | "μm" | "\\u00b5m" | "micron" | "micrometer" => Some(1e-3),
        "mm" | "millimeter" | "millimetre" => Some(1.0),
        "cm" | "centimeter" => Some(10.0),
        "inch" | "in" => Some(25.4),
        "m" | "meter" => Some(1e3),
        _ => None,
    }
}

/// Deflate packs a run of zeros about this tightly, and no other method here does much better.
fn ensure_could_hold(claimed_bytes: u64, file_bytes: u64, is_packed: bool) -> Result<(), String> {
    const TIGHTEST: u64 = 1100;
    if claimed_bytes > file_bytes.saturating_mul(if is_packed { TIGHTEST } else { 1 }) {
        return Err("its header claims more voxels than the file holds. Was it cut off?".to_owned());
    }
    Ok(())
}

//! NIfTI-1 and NIfTI-2, in one file or as a header beside its voxels, gzipped or not; and Analyze, which they grew from.
//!
//! The `nifti` crate has no NIfTI-2, passes over units, and reads zeros where the slope is NaN.

mod unapplied;

use std::path::{Path, PathBuf};

use glam::{DMat3, DQuat, DVec3};
use imvar_api::{Grid, scan};

use super::raw::{self, Stream};
use super::{Convert, Volume, one_volume, placed};
use crate::samples::{Coding, Number, Samples};

/// A qform is its sform if it moves no corner by more than this share of a voxel. A quaternion in single precision does
/// not hold a slight tilt more closely.
const SAME_FORM: f64 = 0.5;

/// Where the fields are in each version's header, and how wide its whole and its real numbers are.
struct Layout {
    length: usize,
    /// Of `n+1` or `n+2` with the voxels inside, and `ni1` or `ni2` with them beside it.
    magic: usize,
    datatype: usize,
    dim: (usize, usize),
    real_bytes: usize,
    pixdim: usize,
    vox_offset: (usize, Number),
    scl_slope: usize,
    xyzt_units: (usize, usize),
    /// `sform_code` comes next, then the quaternion, its offset, and the rows of the sform.
    qform_code: (usize, usize),
}

const LAYOUTS: [Layout; 2] = [
    Layout {
        length: 348,
        magic: 344,
        datatype: 70,
        dim: (40, 2),
        real_bytes: 4,
        pixdim: 76,
        vox_offset: (108, Number::Float),
        scl_slope: 112,
        xyzt_units: (123, 1),
        qform_code: (252, 2),
    },
    Layout {
        length: 540,
        magic: 4,
        datatype: 12,
        dim: (16, 8),
        real_bytes: 8,
        pixdim: 104,
        vox_offset: (168, Number::Signed),
        scl_slope: 176,
        xyzt_units: (500, 4),
        qform_code: (344, 4),
    },
];

struct Header {
    bytes: Vec<u8>,
    layout: &'static Layout,
    is_big_endian: bool,
    /// Then it has other fields where the forms and the units would be.
    is_analyze: bool,
}

pub(super) fn is_header(path: &Path) -> bool {
    raw::open(path).and_then(Stream::whole).and_then(|mut stream| Header::read(&mut stream, true)).is_ok()
}

/// The file with the voxels of a `.hdr`.
pub(super) fn part(header: &Path) -> PathBuf {
    let named = |extension| header.with_file_name(format!("{}.{extension}", super::stem(header)));
    ["img", "img.gz", "IMG", "IMG.GZ"].into_iter().map(named).find(|it| it.exists()).unwrap_or_else(|| named("img"))
}

pub(super) fn read<T>(path: &Path, part: Option<&Path>, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let mut stream = Stream::whole(raw::open(path)?)?;
    let header = Header::read(&mut stream, part.is_some())?;
    let (coding, [sform, qform, plain]) = (header.coding()?, header.grids()?);
    let grid = sform.or(qform).or(plain).ok_or("its header is damaged.")?;

    let (at, number) = header.layout.vox_offset;
    let offset = header.number(at, number, header.layout.real_bytes) as u64;
    // Four bytes that announce extensions follow the header, even where the offset was left at 0.
    let extensions = stream.bytes(if part.is_some() {
        u64::MAX
    } else {
        offset.saturating_sub(header.bytes.len() as u64).max(4)
    })?;
    if let Some(part) = part {
        stream = Stream::new(raw::open_part(part)?, part.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz")))?;
        stream.skip(offset)?;
    }
    let [columns, rows, slices] = grid.size;
    let slice_bytes = u64::from(columns) * u64::from(rows) * coding.bytes as u64;
    let contents = stream.slices(slices, slice_bytes, |bytes| convert(&Samples { bytes, columns, coding }))?;
    let is_oriented = sform.or(qform).is_some();
    let qform = sform.zip(qform).and_then(|(sform, qform)| disagreement(&sform, &qform));
    let unapplied = header.unapplied(&extensions);
    Ok(Volume { qform, unapplied, ..Volume::new("nifti", grid, is_oriented, contents) })
}

/// How a qform parts from its sform, if it does. Programs differ in which of the two they follow.
fn disagreement(sform: &Grid, qform: &Grid) -> Option<scan::Qform> {
    let end = DVec3::from(sform.size.map(|size| f64::from(size - 1)));
    let corners = (0..8).map(|corner| DVec3::from([0, 1, 2].map(|axis| f64::from(corner >> axis & 1))) * end);
    let moved = |index: DVec3| DVec3::from(qform.place(index.into())) - DVec3::from(sform.place(index.into()));
    let in_sform = |index: DVec3| DVec3::from(sform.index(qform.place(index.into())));
    if !corners.clone().any(|corner| (in_sform(corner) - corner).abs().max_element() > SAME_FORM) {
        return None;
    }
    let (least, most) = (corners.clone().map(in_sform), corners.clone().map(in_sform));
    let is_elsewhere = least.fold(DVec3::MAX, DVec3::min).cmpgt(end + 1.0).any()
        || most.fold(DVec3::MIN, DVec3::max).cmplt(DVec3::NEG_ONE).any();
    let furthest_mm = corners.map(|corner| moved(corner).length()).fold(0.0, f64::max);
    Some(scan::Qform { shift_mm: moved(end / 2.0).into(), furthest_mm, is_elsewhere })
}

impl Header {
    fn read(stream: &mut Stream, is_of_pair: bool) -> Result<Self, String> {
        const NO_NIFTI: &str = "it is no NIfTI file with its voxels inside, and no header beside them.";
        let mut length = [0; 4];
        stream.fill(&mut length)?;
        let lengths = [u32::from_le_bytes(length), u32::from_be_bytes(length)].map(|length| length as usize);
        let layout = LAYOUTS.iter().find(|layout| lengths.contains(&layout.length)).ok_or(NO_NIFTI)?;
        let mut bytes = length.to_vec();
        bytes.resize(layout.length, 0);
        stream.fill(&mut bytes[length.len()..])?;
        let is_analyze = match bytes[layout.magic..] {
            [b'n', b'+', b'1' | b'2', ..] => false,
            [b'n', b'i', b'1' | b'2', ..] if is_of_pair => false,
            _ if is_of_pair => true,
            _ => return Err(NO_NIFTI.to_owned()),
        };
        Ok(Self { bytes, layout, is_big_endian: lengths[0] != layout.length, is_analyze })
    }

    fn number(&self, at: usize, number: Number, bytes: usize) -> f64 {
        Coding { is_big_endian: self.is_big_endian, ..Coding::plain(number, bytes) }.value(&self.bytes[at..at + bytes])
    }

    fn whole(&self, (at, bytes): (usize, usize), index: usize) -> i64 {
        self.number(at + index * bytes, Number::Signed, bytes) as i64
    }

    fn real(&self, at: usize, index: usize) -> f64 {
        self.number(at + index * self.layout.real_bytes, Number::Float, self.layout.real_bytes)
    }

    fn coding(&self) -> Result<Coding, String> {
        let (number, bytes) = match self.whole((self.layout.datatype, 2), 0) {
            2 => (Number::Unsigned, 1),
            256 => (Number::Signed, 1),
            4 => (Number::Signed, 2),
            512 => (Number::Unsigned, 2),
            8 => (Number::Signed, 4),
            768 => (Number::Unsigned, 4),
            1024 => (Number::Signed, 8),
            1280 => (Number::Unsigned, 8),
            16 => (Number::Float, 4),
            64 => (Number::Float, 8),
            other => return Err(format!("its data type {other} is not one number for each voxel.")),
        };
        let plain = Coding { is_big_endian: self.is_big_endian, ..Coding::plain(number, bytes) };
        let [slope, intercept] = [0, 1].map(|index| self.real(self.layout.scl_slope, index));
        let intercept = if intercept.is_finite() { intercept } else { 0.0 };
        Ok(if slope.is_normal() { Coding { slope, intercept, ..plain } } else { plain })
    }

    /// The grid by the sform and by the qform, if they are set, and by the spacing alone.
    fn grids(&self) -> Result<[Option<Grid>; 3], String> {
        let (layout, axes) = (self.layout, self.whole(self.layout.dim, 0));
        if !(1..=7).contains(&axes) {
            return Ok([None; 3]);
        }
        let sizes: Vec<_> = (1..=axes as usize).map(|axis| self.whole(layout.dim, axis).max(0) as u64).collect();
        let grid = one_volume(&sizes)?;
        let millimetres = match self.whole(layout.xyzt_units, 0) & 7 {
            1 if !self.is_analyze => 1000.0,
            3 if !self.is_analyze => 0.001,
            _ => 1.0,
        };
        // NIfTI's x and y run the other way from DICOM's.
        let to_patient = DVec3::new(-1.0, -1.0, 1.0) * millimetres;
        let in_patient = |steps: DMat3, origin| {
            placed(grid, [0, 1, 2].map(|axis| to_patient * steps.col(axis)), to_patient * origin)
        };

        let [by_quaternion, by_matrix] = [0, 1].map(|it| !self.is_analyze && self.whole(layout.qform_code, it) > 0);
        let form = |index| self.real(layout.qform_code.0 + 2 * layout.qform_code.1, index);
        let vector = |first: usize, stride: usize| DVec3::from_array([0, 1, 2].map(|axis| form(first + axis * stride)));
        let mut spacing = DVec3::from_array([1, 2, 3].map(|axis| self.real(layout.pixdim, axis).abs()));
        spacing.z = if grid.is_flat() { 1.0 } else { spacing.z };
        let sform = in_patient(DMat3::from_cols(vector(6, 4), vector(7, 4), vector(8, 4)), vector(9, 4));

        let turn = vector(0, 1);
        // In single precision, a half turn leaves a rest whose root would be a visible tilt.
        let rest = Some(1.0 - turn.length_squared()).filter(|&rest| rest > 1e-6).unwrap_or_default();
        let handedness = if self.real(layout.pixdim, 0) < 0.0 { -1.0 } else { 1.0 };
        let turn = DMat3::from_quat(DQuat::from_vec4(turn.extend(rest.sqrt())).normalize());
        let qform = in_patient(turn * DMat3::from_diagonal(spacing * DVec3::new(1.0, 1.0, handedness)), vector(3, 1));

        let has_spacing = spacing.element_product().is_normal();
        let plain = if has_spacing { in_patient(DMat3::from_diagonal(spacing), DVec3::ZERO) } else { grid };
        Ok([by_matrix.then_some(sform), by_quaternion.then_some(qform), Some(plain)])
    }
}

//! NIfTI-1 and NIfTI-2, in one file, gzipped or not.
//!
//! The `nifti` crate has no NIfTI-2, passes over units, and reads zeros where the slope is NaN.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use glam::{DMat3, DQuat, DVec3};
use imvar_api::Grid;

use super::{Convert, Volume, ensure_could_hold, pixel_grid, unreadable};
use crate::samples::{Coding, Number, Samples};

/// Where the fields are in each version's header, and how wide its whole and its real numbers are.
struct Layout {
    length: usize,
    magic: (usize, &'static [u8]),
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
        magic: (344, b"n+1"),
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
        magic: (4, b"n+2"),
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
}

pub(super) fn read<T>(file: File, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let file_bytes = file.metadata().map_err(unreadable)?.len();
    let mut file = BufReader::with_capacity(1 << 16, file);
    let is_packed = file.fill_buf().map_err(unreadable)?.starts_with(&[0x1f, 0x8b]);
    let mut source: Box<dyn Read> = if is_packed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };

    let header = Header::read(&mut source)?;
    let (coding, (grid, is_oriented)) = (header.coding()?, header.grid()?);
    let [columns, rows, slices] = grid.size;
    let slice_bytes = u64::from(columns) * u64::from(rows) * coding.bytes as u64;
    ensure_could_hold(slice_bytes * u64::from(slices), file_bytes, is_packed)?;

    // Four bytes that announce extensions follow the header, even where the offset was left at 0.
    let (at, number) = header.layout.vox_offset;
    let gap =
        (header.number(at, number, header.layout.real_bytes) as u64).saturating_sub(header.bytes.len() as u64).max(4);
    io::copy(&mut source.by_ref().take(gap), &mut io::sink()).map_err(unreadable)?;
    let mut bytes = vec![0; slice_bytes as usize];
    let slice = |_| {
        source.read_exact(&mut bytes).map_err(unreadable)?;
        convert(&Samples { bytes: &bytes, columns, coding })
    };
    let contents = (0..slices).map(slice).collect::<Result<_, _>>()?;
    // Only a read at the end has gzip look at its checksum.
    io::copy(&mut source.take(1), &mut io::sink()).map_err(unreadable)?;
    Ok(Volume::new("nifti", grid, is_oriented, contents))
}

impl Header {
    fn read(source: &mut dyn Read) -> Result<Self, String> {
        const NO_NIFTI: &str = "it is no NIfTI file with its voxels inside.";
        let mut length = [0; 4];
        source.read_exact(&mut length).map_err(unreadable)?;
        let lengths = [u32::from_le_bytes(length), u32::from_be_bytes(length)].map(|length| length as usize);
        let layout = LAYOUTS.iter().find(|layout| lengths.contains(&layout.length)).ok_or(NO_NIFTI)?;
        let mut bytes = length.to_vec();
        bytes.resize(layout.length, 0);
        source.read_exact(&mut bytes[length.len()..]).map_err(unreadable)?;
        let has_magic = bytes[layout.magic.0..].starts_with(layout.magic.1);
        Ok(has_magic.then_some(Self { bytes, layout, is_big_endian: lengths[0] != layout.length }).ok_or(NO_NIFTI)?)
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

    /// With whether it says how it lies in the patient.
    fn grid(&self) -> Result<(Grid, bool), String> {
        let (layout, axes) = (self.layout, self.whole(self.layout.dim, 0));
        let size = |axis: usize| if axis <= axes as usize { self.whole(layout.dim, axis).max(0) as u64 } else { 1 };
        if !(1..=7).contains(&axes) {
            return Err("its header is damaged.".to_owned());
        } else if let Some(count) = (4..=7).map(size).find(|&count| count > 1) {
            return Err(format!(
                "it holds {count} volumes, such as points in time. Save the one to measure on its own."
            ));
        }
        let grid = pixel_grid([1, 2, 3].map(size))?;

        let [by_quaternion, by_matrix] = [0, 1].map(|index| self.whole(layout.qform_code, index) > 0);
        let form = |index| self.real(layout.qform_code.0 + 2 * layout.qform_code.1, index);
        let vector = |first: usize, stride: usize| DVec3::from_array([0, 1, 2].map(|axis| form(first + axis * stride)));
        let mut spacing = DVec3::from_array([1, 2, 3].map(|axis| self.real(layout.pixdim, axis).abs()));
        spacing.z = if grid.is_flat() { 1.0 } else { spacing.z };
        let (mut steps, origin) = if by_matrix {
            (DMat3::from_cols(vector(6, 4), vector(7, 4), vector(8, 4)), vector(9, 4))
        } else if by_quaternion {
            let turn = vector(0, 1);
            // In single precision, a half turn leaves a rest whose root would be a visible tilt.
            let rest = Some(1.0 - turn.length_squared()).filter(|&rest| rest > 1e-6).unwrap_or_default();
            let handedness = if self.real(layout.pixdim, 0) < 0.0 { -1.0 } else { 1.0 };
            let turn = DMat3::from_quat(DQuat::from_vec4(turn.extend(rest.sqrt())).normalize());
            (turn * DMat3::from_diagonal(spacing * DVec3::new(1.0, 1.0, handedness)), vector(3, 1))
        } else if spacing.element_product().is_normal() {
            (DMat3::from_diagonal(spacing), DVec3::ZERO)
        } else {
            return Ok((grid, false));
        };
        if grid.is_flat() {
            steps.z_axis = steps.x_axis.cross(steps.y_axis).normalize();
        }
        let millimetres = match self.whole(layout.xyzt_units, 0) & 7 {
            1 => 1000.0,
            3 => 0.001,
            _ => 1.0,
        };
        // NIfTI's x and y run the other way from DICOM's.
        let to_patient = DMat3::from_diagonal(DVec3::new(-1.0, -1.0, 1.0) * millimetres);
        let (steps, origin) = ((to_patient * steps).to_cols_array_2d(), (to_patient * origin).to_array());
        Ok((Grid { origin, steps, is_physical: true, ..grid }, by_matrix || by_quaternion))
    }
}

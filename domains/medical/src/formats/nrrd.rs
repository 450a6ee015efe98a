//! NRRD, with its voxels inside or beside it, and 3D Slicer's segmentations, whose overlapping segments lie in layers.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use glam::DVec3;
use imvar_api::Grid;

use super::raw::{self, Fields, Opened, Stream, unusable};
use super::{Convert, LAYER_LABELS, Slice, Volume, millimetres_in, one_volume, placed, unreadable};
use crate::samples::{Coding, Number, Samples};

/// All layers of a slice are in memory together. Old versions of Slicer write one for each segment.
const MOST_LAYERS: u64 = 1024;

/// With the file, which stands at the end of the header, and the other file if the voxels are in one.
fn header(path: &Path) -> Result<(Fields, Opened, Option<PathBuf>), String> {
    let mut file = raw::open(path)?;
    let mut magic = [0; 4];
    let opening = imvar_engine::text::reader(file.fill_buf().map_err(unreadable)?).read_exact(&mut magic);
    if opening.is_err() || &magic != b"NRRD" {
        return Err("it is no NRRD file.".to_owned());
    }
    let fields = Fields::read(&mut file, ':', str::is_empty)?;
    let part = fields.text("data file").map(|name| raw::part(path, name)).transpose()?;
    Ok((fields, file, part))
}

pub(super) fn part(path: &Path) -> Option<PathBuf> {
    header(path).ok()?.2
}

pub(super) fn read<T>(path: &Path, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let (fields, file, part) = header(path)?;
    let (sizes, coding, segments) = (fields.sizes("dimension", "sizes")?, coding(&fields)?, segments(&fields)?);
    let is_spatial = spatial_axes(&fields, sizes.len());
    let layers = if !is_spatial[0] && !segments.is_empty() { sizes[0] } else { 1 };
    let mut others = sizes.iter().zip(&is_spatial).skip(usize::from(layers > 1));
    if let Some((count, _)) = others.find(|&(&size, &is_spatial)| !is_spatial && size != 1) {
        return Err(format!(
            "it has {count} numbers for each voxel, such as points in time. Save the one to measure on its own."
        ));
    } else if !(1..=MOST_LAYERS).contains(&layers) {
        return Err(format!("it has {layers} layers. The limit is {MOST_LAYERS}."));
    }
    let (grid, is_oriented) = grid(&fields, &sizes, &is_spatial)?;

    let is_packed = match fields.word("encoding").as_str() {
        "raw" => false,
        "gzip" | "gz" => true,
        "" => return Err(unusable("encoding")),
        _ => return Err("its encoding is not supported. Save it raw, or with gzip.".to_owned()),
    };
    let mut file = part.map_or(Ok(file), |part| raw::open_part(&part))?;
    for _ in 0..fields.whole("line skip")?.unwrap_or_default() {
        if file.skip_until(b'\n').map_err(unreadable)? == 0 {
            return Err(unusable("line skip"));
        }
    }
    let [columns, rows, slices] = grid.size;
    let slice_bytes = u64::from(columns) * u64::from(rows) * layers * coding.bytes as u64;
    let skipped = fields.whole("byte skip")?.unwrap_or_default();
    let stream = Stream::after(file, is_packed, skipped, slice_bytes * u64::from(slices))?;
    let each_layer = |bytes: &[u8]| -> Result<Vec<T>, String> {
        if layers == 1 {
            return Ok(vec![convert(&Samples { bytes, columns, coding })?]);
        }
        let of_layer = |layer| bytes.chunks(coding.bytes).skip(layer).step_by(layers as usize).flatten().copied();
        (0..layers as usize)
            .map(|it| convert(&Samples { bytes: &of_layer(it).collect::<Vec<_>>(), columns, coding }))
            .collect()
    };
    let slices = stream.slices(slices, slice_bytes, each_layer)?.into_iter().zip(0..).flat_map(|(layers, index)| {
        layers.into_iter().zip(0..).map(move |(content, layer)| Slice { layer, ..Slice::new(index, content) })
    });
    Ok(Volume { slices: slices.collect(), segments, ..Volume::new("nrrd", grid, is_oriented, Vec::new()) })
}

fn coding(fields: &Fields) -> Result<Coding, String> {
    let name = fields.word("type");
    let (number, bytes) = match name.trim_end_matches("_t") {
        "uchar" | "unsignedchar" | "uint8" => (Number::Unsigned, 1),
        "signedchar" | "int8" => (Number::Signed, 1),
        "ushort" | "unsignedshort" | "unsignedshortint" | "uint16" => (Number::Unsigned, 2),
        "short" | "shortint" | "signedshort" | "signedshortint" | "int16" => (Number::Signed, 2),
        "uint" | "unsignedint" | "uint32" => (Number::Unsigned, 4),
        "int" | "signedint" | "int32" => (Number::Signed, 4),
        "ulonglong" | "unsignedlonglong" | "unsignedlonglongint" | "uint64" => (Number::Unsigned, 8),
        "longlong" | "longlongint" | "signedlonglong" | "signedlonglongint" | "int64" => (Number::Signed, 8),
        "float" => (Number::Float, 4),
        "double" => (Number::Float, 8),
        _ => return Err(unusable("type")),
    };
    match fields.word("endian").as_str() {
        order @ ("little" | "big") => Ok(Coding { is_big_endian: order == "big", ..Coding::plain(number, bytes) }),
        "" if bytes == 1 => Ok(Coding::plain(number, bytes)),
        _ => Err(unusable("endian")),
    }
}

/// Whether each axis runs through space, and not through time, colours or layers.
fn spatial_axes(fields: &Fields, count: usize) -> Vec<bool> {
    let mut kinds = fields.text("kinds").unwrap_or_default().split_whitespace();
    let directions = fields.word("space directions").replace("none", "none)");
    let mut directions = directions.split(')');
    let is_spatial = |_| {
        let is_other = |kind: &str| !["domain", "space", "???", "none"].iter().any(|it| kind.eq_ignore_ascii_case(it));
        let (is_of_other_kind, direction) = (kinds.next().is_some_and(is_other), directions.next());
        !is_of_other_kind && direction != Some("none")
    };
    (0..count).map(is_spatial).collect()
}

/// With whether it says how it lies in the patient.
fn grid(fields: &Fields, sizes: &[u64], is_spatial: &[bool]) -> Result<(Grid, bool), String> {
    let axes: Vec<_> = (0..sizes.len()).filter(|&axis| is_spatial[axis]).collect();
    let grid = one_volume(&axes.iter().map(|&axis| sizes[axis]).collect::<Vec<_>>())?;
    let space = fields.word("space").replace('-', "");
    let to_patient = match space.trim_end_matches("time") {
        "rightanteriorsuperior" | "ras" | "rast" => Some(DVec3::new(-1.0, -1.0, 1.0)),
        "leftanteriorsuperior" | "las" | "last" => Some(DVec3::new(1.0, -1.0, 1.0)),
        "leftposteriorsuperior" | "lps" | "lpst" => Some(DVec3::ONE),
        _ => None,
    };
    let units = fields.text("space units|units").unwrap_or_default().split(['"', ' ']);
    let units: Option<Vec<_>> = units.filter(|it| !it.is_empty()).take(axes.len().min(3)).map(millimetres_in).collect();
    let units = units.ok_or_else(|| unusable("space units"))?;
    let scale = to_patient.unwrap_or(DVec3::ONE) * DVec3::from_array(from_fn(|way| *units.get(way).unwrap_or(&1.0)));
    let vector = |all: &[f64]| scale * DVec3::from_array(from_fn(|way| all.get(way).copied().unwrap_or_default()));

    let directions = fields.text("space directions").unwrap_or_default();
    let (vectors, first) = (directions.matches('(').count(), directions.split(')').next().unwrap_or_default());
    let ways = first.split(',').count();
    if let Some(all) = fields.numbers("space directions", vectors * ways)? {
        let steps = from_fn(|axis| all.chunks(ways).nth(axis).map_or(DVec3::AXES[axis], vector));
        let origin = vector(&fields.numbers("space origin", ways)?.unwrap_or_default());
        return Ok((placed(grid, steps, origin), to_patient.is_some()));
    }
    let Some(spacings) = fields.numbers("spacings", sizes.len())? else { return Ok((grid, false)) };
    let least = fields.numbers("axis mins", sizes.len())?;
    let origin =
        axes.iter().map(|&axis| least.as_ref().map(|all| all[axis]).filter(|it| it.is_finite()).unwrap_or(0.0));
    let steps = from_fn(|axis| scale * DVec3::AXES[axis] * axes.get(axis).map_or(1.0, |&own| spacings[own]));
    Ok((placed(grid, steps, vector(&origin.collect::<Vec<_>>())), false))
}

/// Slicer's names, by label. Its pairs are written `Segment0_Name:=liver`.
fn segments(fields: &Fields) -> Result<BTreeMap<i64, String>, String> {
    let numbers = fields.keys().filter_map(|key| key.strip_prefix("segment")?.strip_suffix("_id")?.parse().ok());
    let segment = |number: u16| {
        let value = |name| Some(fields.text(&format!("Segment{number}_{name}"))?.trim_start_matches('=').trim());
        let whole = |name, usual: u16| value(name).map_or(Ok(usual), str::parse).map_err(|_| unusable(name));
        // Before layers were shared, each segment had the one of its own number, and the value 1.
        let label = i64::from(whole("Layer", number)?) * LAYER_LABELS + i64::from(whole("LabelValue", 1)?);
        Ok((label, value("Name").unwrap_or_default().to_owned()))
    };
    numbers.map(segment).collect()
}

//! ITK's MetaImage: `.mha` with its voxels inside, and `.mhd` with them beside it.

use std::array::from_fn;
use std::path::{Path, PathBuf};

use glam::DVec3;

use super::raw::{self, Opened, Stream};
use super::text_header::{Fields, unusable};
use super::{Convert, Volume, one_volume, placed};
use crate::samples::{Coding, Number, Samples};
use crate::unapplied::{Content, Purpose, Unapplied};

const DATA_FILE: &str = "ElementDataFile";
/// How it is stored, when and by what, and what follows from its voxels.
const HARMLESS: &str = "ObjectType|CompressedDataSize|BinaryDataByteOrderMSB|ElementByteOrderMSB|AcquisitionDate|ITK_|ElementMin|ElementMax";

/// With the file, which stands at the end of the header, and the other file if the voxels are in one.
fn header(path: &Path) -> Result<(Fields, Opened, Option<PathBuf>), String> {
    let mut file = raw::open(path)?;
    let fields = Fields::read(&mut file, '=', |line| line.starts_with("elementdatafile="))?;
    let name = fields.text(DATA_FILE).ok_or("it is cut off, or no MetaImage.")?;
    let part = (!name.eq_ignore_ascii_case("LOCAL")).then(|| raw::part(path, name)).transpose()?;
    Ok((fields, file, part))
}

pub(super) fn part(path: &Path) -> Option<PathBuf> {
    header(path).ok()?.2
}

pub(super) fn read<T>(path: &Path, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let (fields, file, part) = header(path)?;
    let (sizes, coding) = (fields.sizes("NDims", "DimSize")?, coding(&fields)?);
    let (mut grid, axes) = (one_volume(&sizes)?, sizes.len());
    let spacing = fields.numbers("ElementSpacing|ElementSize", axes)?;
    let directions = fields.numbers("TransformMatrix|Rotation|Orientation", axes * axes)?;
    let origin = fields.numbers("Offset|Position|Origin", axes)?;
    let is_placed = spacing.is_some() || directions.is_some() || origin.is_some();
    if is_placed {
        let vector = |numbers: &[f64]| DVec3::from_array(from_fn(|way| numbers.get(way).copied().unwrap_or_default()));
        let steps = from_fn(|axis| {
            let direction = directions.as_ref().and_then(|all| all.chunks(axes).nth(axis));
            direction.map_or(DVec3::AXES[axis], vector) * spacing.as_ref().and_then(|it| it.get(axis)).unwrap_or(&1.0)
        });
        grid = placed(grid, steps, vector(&origin.unwrap_or_default()));
    }

    let [columns, rows, slices] = grid.size;
    let slice_bytes = u64::from(columns) * u64::from(rows) * coding.bytes as u64;
    let file = part.map_or(Ok(file), |part| raw::open_part(&part))?;
    let (is_packed, skipped) = (is_true(&fields, "CompressedData"), fields.whole("HeaderSize")?.unwrap_or_default());
    let stream = Stream::after(file, is_packed, skipped, slice_bytes * u64::from(slices))?;
    let contents = stream.slices(slices, slice_bytes, |bytes| convert(&Samples { bytes, columns, coding }))?;
    let unapplied = unapplied(&fields, directions.is_some());
    Ok(Volume { unapplied, ..Volume::new("metaimage", grid, directions.is_some(), contents) })
}

fn unapplied(fields: &Fields, has_directions: bool) -> Unapplied {
    let mut found = Unapplied::default();
    for (key, value) in fields.unused(HARMLESS) {
        match key {
            // ITK works it out from the directions.
            "AnatomicalOrientation" if has_directions => {}
            "AnatomicalOrientation" => found.state(key, Purpose::Meaning, Content::Quoted(value.to_owned())),
            "CenterOfRotation" if value.split(' ').all(|number| number == "0") => {}
            _ => found.state(key, Purpose::Description, Content::Hidden(value.into())),
        }
    }
    found
}

fn is_true(fields: &Fields, keys: &str) -> bool {
    fields.word(keys).starts_with(['t', '1'])
}

fn coding(fields: &Fields) -> Result<Coding, String> {
    if fields.text("BinaryData").is_some() && !is_true(fields, "BinaryData") {
        return Err("its voxels are written as text, which is not supported.".to_owned());
    } else if fields.whole("ElementNumberOfChannels")?.is_some_and(|count| count != 1) {
        return Err(
            "it has several numbers for each voxel, such as a colour. Save the one to measure on its own.".into()
        );
    }
    let (number, bytes) = match fields.word("ElementType").as_str() {
        "met_uchar" => (Number::Unsigned, 1),
        "met_char" => (Number::Signed, 1),
        "met_ushort" => (Number::Unsigned, 2),
        "met_short" => (Number::Signed, 2),
        "met_uint" | "met_ulong" => (Number::Unsigned, 4),
        "met_int" | "met_long" => (Number::Signed, 4),
        "met_ulong_long" => (Number::Unsigned, 8),
        "met_long_long" => (Number::Signed, 8),
        "met_float" => (Number::Float, 4),
        "met_double" => (Number::Float, 8),
        _ => return Err(unusable("ElementType")),
    };
    let number_or = |key, usual| Ok::<_, String>(fields.numbers(key, 1)?.map_or(usual, |it| it[0]));
    let (slope, intercept) =
        (number_or("ElementToIntensityFunctionSlope", 1.0)?, number_or("ElementToIntensityFunctionOffset", 0.0)?);
    if !slope.is_normal() || !intercept.is_finite() {
        return Err(unusable("ElementToIntensityFunctionSlope"));
    }
    let is_big_endian = is_true(fields, "BinaryDataByteOrderMSB|ElementByteOrderMSB");
    Ok(Coding { is_big_endian, slope, intercept, ..Coding::plain(number, bytes) })
}

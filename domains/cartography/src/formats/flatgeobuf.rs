//! FlatGeobuf: a header, an index, and one flat buffer for each feature.
//!
//! The crate's own reader takes a file that is cut off for a shorter one, and trusts the lengths in it. So only its
//! verified buffers are used.

use std::collections::BTreeMap;
use std::io::BufRead;

use flatgeobuf::{
    ColumnType, Geometry, GeometryType, Header, size_prefixed_root_as_feature, size_prefixed_root_as_header,
};
use imvar_api::Role;
use imvar_api::feature::{Field, FieldKind};

use super::cursor::{CUT_OFF, Cursor};
use super::wkb::{Build, Within, flat};
use crate::cell::Cell;
use crate::crs::Stated;
use crate::draft::Draft;
use crate::map::Map;
use crate::metadata;
use crate::options::Options;
use crate::shape::{Shape, ring_role};

const DAMAGED: &str = "it is damaged";

pub(super) fn read(mut file: impl BufRead, stem: &str, options: &Options) -> Result<Draft, String> {
    let mut magic = [0; 8];
    let (Ok(()), [b'f', b'g', b'b', 3, b'f', b'g', b'b', _patch]) = (file.read_exact(&mut magic), magic) else {
        return Err("it is no FlatGeobuf of version 3.".to_owned());
    };
    let (mut of_header, mut of_feature) = (Vec::new(), Vec::new());
    let header =
        size_prefixed_root_as_header(buffer(&mut file, &mut of_header)?).map_err(|_| "its header is damaged.")?;
    pass(&mut file, index_bytes(&header), |_| {})?;

    let columns: Vec<_> = header.columns().into_iter().flatten().collect();
    let fields = columns.iter().map(|column| Field::new(column.name(), kind(column.type_()))).collect();
    let types: Vec<_> = columns.iter().map(flatgeobuf::Column::type_).collect();
    let crs = header.crs().map_or(Stated::Nothing, |crs| {
        Stated::of(crs.org().unwrap_or("EPSG"), crs.code().into(), crs.wkt().unwrap_or_default())
    });
    let name = header.name().unwrap_or(stem);
    let mut map = Map::new("flatgeobuf", &[name], options)?;
    state_unread(&header, &mut map.header);
    let mut features = map.layer(name, Some(crs), fields)?;

    let (mut shape, mut id) = (Shape::default(), 0_i64);
    let (has_times, mut times) = (header.has_t() || header.has_tm(), blake3::Hasher::new());
    // A count of 0 means that the writer did not know it.
    while !file.fill_buf().map_err(|error| error.to_string())?.is_empty() || id.unsigned_abs() < header.features_count()
    {
        let in_feature = |why| format!("fid {id}: {why}.");
        let feature = size_prefixed_root_as_feature(buffer(&mut file, &mut of_feature).map_err(in_feature)?);
        let feature = feature.map_err(|_| in_feature(DAMAGED.to_owned()))?;
        if feature.columns().is_some_and(|own| !own.is_empty()) {
            return Err(in_feature("it has fields of its own, which is not supported".to_owned()));
        }
        shape.clear();
        if let Some(geometry) = feature.geometry() {
            draw(geometry, header.geometry_type(), Within::default(), &mut shape).map_err(in_feature)?;
            if has_times {
                hash_times(geometry, &mut times);
            }
        }
        let cells = cells(Cursor(feature.properties().map_or(&[], |it| it.bytes())), &types).map_err(in_feature)?;
        features.add(id, &cells, &shape)?;
        id += 1;
    }
    if times.count() > 0 {
        map.header.state_hash("the time of a vertex", times.finalize());
    }
    map.finish()
}

/// Under the names that a GeoPackage has them by.
fn state_unread(own: &Header, header: &mut imvar_engine::Header) {
    let mut texts = vec![
        ("the title".to_owned(), own.title().filter(|&title| Some(title) != own.name())),
        ("the description".to_owned(), own.description()),
    ];
    for column in own.columns().into_iter().flatten() {
        let of_field =
            [("alias", column.title()), ("description", column.description()), ("metadata", column.metadata())];
        texts.extend(of_field.map(|(what, text)| (format!("the {what} of field {}", column.name()), text)));
    }
    match own.metadata().and_then(|text| serde_json::from_str::<BTreeMap<String, String>>(text).ok()) {
        Some(items) => {
            let named = items.iter().filter_map(|(key, value)| Some((metadata::name(None, key)?, value)));
            named.for_each(|(name, value)| header.state(name, value.as_str()));
        }
        None => texts.push(("the metadata".to_owned(), own.metadata())),
    }
    for (name, text) in texts {
        text.into_iter().filter(|text| !text.is_empty()).for_each(|text| header.state(&name, text));
    }
}

/// [`draw`] has limited its depth.
fn hash_times(geometry: Geometry, hasher: &mut blake3::Hasher) {
    let times = [geometry.t().map(|times| times.bytes()), geometry.tm().map(|times| times.bytes())];
    times.into_iter().flatten().for_each(|bytes| _ = hasher.update(bytes));
    geometry.parts().into_iter().flatten().for_each(|part| hash_times(part, hasher));
}

/// The next buffer, with the size that it starts with.
fn buffer<'b>(file: &mut impl BufRead, bytes: &'b mut Vec<u8>) -> Result<&'b [u8], String> {
    bytes.clear();
    pass(file, size_of::<u32>(), |part| bytes.extend(part))?;
    let size = u32::from_le_bytes(Cursor(bytes).array()?);
    pass(file, size as usize, |part| bytes.extend(part))?;
    Ok(bytes)
}

/// Hands on the next bytes as they come, so that a false count takes no more memory than the file has bytes.
fn pass(file: &mut impl BufRead, mut count: usize, mut take: impl FnMut(&[u8])) -> Result<(), String> {
    while count > 0 {
        let ready = file.fill_buf().map_err(|error| error.to_string())?;
        let part = ready.get(..count.min(ready.len())).filter(|part| !part.is_empty()).ok_or(CUT_OFF)?;
        let length = part.len();
        take(part);
        file.consume(length);
        count -= length;
    }
    Ok(())
}

/// A packed tree with a leaf for each feature, and at least one node above them.
fn index_bytes(header: &Header) -> usize {
    const NODE_BYTES: u64 = 40;
    let (fan_out, mut level) = (u64::from(header.index_node_size()), header.features_count());
    if fan_out == 0 || level == 0 {
        return 0;
    }
    let mut nodes = level;
    loop {
        level = level.div_ceil(fan_out.max(2));
        nodes = nodes.saturating_add(level);
        if level == 1 {
            return usize::try_from(nodes.saturating_mul(NODE_BYTES)).unwrap_or(usize::MAX);
        }
    }
}

fn draw(geometry: Geometry, given: GeometryType, within: Within, shape: &mut Shape) -> Result<(), String> {
    let kind = if given == GeometryType::Unknown { geometry.type_() } else { given };
    let build = Build::of(kind.0.into())?;
    build.begin(within, shape)?;
    if let Some(parts) = geometry.parts().filter(|parts| !parts.is_empty()) {
        let given = if kind == GeometryType::MultiPolygon { GeometryType::Polygon } else { GeometryType::Unknown };
        let mut parts = parts.iter().enumerate();
        return parts.try_for_each(|(index, part)| draw(part, given, build.part(index, within, shape), shape));
    }
    let [xy, z, m] =
        [geometry.xy(), geometry.z(), geometry.m()].map(|it| it.map_or(&[][..], |it| it.bytes().as_chunks().0));
    let (places, is_flat) = (xy.as_chunks().0, z.is_empty() && m.is_empty());
    let position = |(at, &[x, y]): (usize, &[[u8; 8]; 2])| {
        let optional = |values: &[[u8; 8]]| values.get(at).map_or(f64::NAN, |&bytes| f64::from_le_bytes(bytes));
        [f64::from_le_bytes(x), f64::from_le_bytes(y), optional(z), optional(m)]
    };
    let (count, ends) = (places.len(), geometry.ends().unwrap_or_default());
    let ends = ends.iter().map(|end| end as usize).chain(ends.is_empty().then_some(count));
    for (index, (start, end)) in [0].into_iter().chain(ends.clone()).zip(ends).enumerate() {
        let places = places.get(start..end).ok_or(DAMAGED)?;
        let positions = (start..end).zip(places).map(position);
        let role = match kind {
            GeometryType::Point | GeometryType::MultiPoint => Role::POINT,
            GeometryType::MultiLineString => Role::LINE,
            GeometryType::Polygon | GeometryType::CurvePolygon => ring_role(index),
            _ => Role::OUTLINE,
        };
        match build {
            Build::Straight if is_flat => shape.extend(places.iter().map(flat)),
            Build::Straight => shape.extend(positions),
            Build::Arcs => shape.extend_arcs(&positions.collect::<Vec<_>>())?,
            _ if role == Role::POINT => shape.points(positions),
            _ if is_flat => shape.start(role).extend(places.iter().map(flat)),
            _ => shape.start(role).extend(positions),
        }
    }
    Ok(())
}

fn kind(column: ColumnType) -> FieldKind {
    match column {
        ColumnType::Bool => FieldKind::Flag,
        ColumnType::Float | ColumnType::Double => FieldKind::Real,
        ColumnType::String | ColumnType::Json => FieldKind::Text,
        ColumnType::DateTime => FieldKind::Date,
        ColumnType::Binary => FieldKind::Unknown,
        _ => FieldKind::Integer,
    }
}

fn cells<'b>(mut bytes: Cursor<'b>, types: &[ColumnType]) -> Result<Vec<(usize, Cell<'b>)>, String> {
    let mut cells = Vec::with_capacity(types.len());
    // Some writers leave a byte of padding.
    while bytes.0.len() > 1 {
        let index = usize::from(u16::from_le_bytes(bytes.array()?));
        let cell = match *types.get(index).ok_or(DAMAGED)? {
            ColumnType::Bool => Cell::of(bytes.array()? != [0]),
            ColumnType::Byte => Cell::of(i64::from(i8::from_le_bytes(bytes.array()?))),
            ColumnType::UByte => Cell::of(i64::from(u8::from_le_bytes(bytes.array()?))),
            ColumnType::Short => Cell::of(i64::from(i16::from_le_bytes(bytes.array()?))),
            ColumnType::UShort => Cell::of(i64::from(u16::from_le_bytes(bytes.array()?))),
            ColumnType::Int => Cell::of(i64::from(i32::from_le_bytes(bytes.array()?))),
            ColumnType::UInt => Cell::of(i64::from(u32::from_le_bytes(bytes.array()?))),
            ColumnType::Long => Cell::of(i64::from_le_bytes(bytes.array()?)),
            ColumnType::ULong => {
                let whole = u64::from_le_bytes(bytes.array()?);
                i64::try_from(whole).map_or_else(|_| Cell::Owned(whole.to_string()), Cell::of)
            }
            ColumnType::Float => Cell::single(f32::from_le_bytes(bytes.array()?)),
            ColumnType::Double => Cell::number(f64::from_le_bytes(bytes.array()?)),
            ColumnType::Binary => Cell::bytes(bytes.counted()?),
            _ => Cell::text(str::from_utf8(bytes.counted()?).map_err(|_| "its text is not UTF-8")?.into()),
        };
        cells.push((index, cell));
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use flatgeobuf::{FgbWriter, FgbWriterOptions};

    use super::*;

    #[test]
    fn each_text_of_the_header_and_of_a_column_is_stated() {
        let stated = |[title, description, metadata, alias]: [Option<&str>; 4]| {
            let own = FgbWriterOptions { title, description, metadata, write_index: false, ..Default::default() };
            let (mut file, mut bytes) =
                (FgbWriter::create_with_options("a", GeometryType::Point, own).unwrap(), Vec::new());
            file.add_column("use", ColumnType::Int, |texts, column| {
                column.title = alias.map(|alias| texts.create_string(alias));
            });
            file.write(&mut bytes).unwrap();
            let options = Options { crs: Some("EPSG:4326".to_owned()), ..Options::default() };
            read(&bytes[..], "a", &options).unwrap().scene.header().len()
        };
        assert_eq!(stated([None; 4]), 0);
        assert!((0..4).all(|one| stated(std::array::from_fn(|text| (text == one).then_some("words"))) == 1));
    }
}

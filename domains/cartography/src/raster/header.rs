//! The tags of a GeoTIFF: where it lies, and what its numbers mean.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use imvar_api::{Affine, Figure};
use imvar_pixels::tiff::{Tiff, chunks};
use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::{Result, unreadable};
use crate::crs::Stated;
use crate::{gdal, map};

const MOST_CELLS: u64 = 20_000_000_000;
const MOST_COLUMNS: u32 = 4_000_000;
const GDAL_METADATA: Tag = Tag::Unknown(42112);

/// Keys of GeoTIFF 1.1, and values that they take.
const MODEL_TYPE: u16 = 1024;
const GEOGRAPHIC_MODEL: u16 = 2;
const RASTER_TYPE: u16 = 1025;
const CELL_IS_POINT: u16 = 2;
const GEODETIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const VERTICAL_CRS: u16 = 4096;
const USER_DEFINED: u16 = 32767;

pub(super) struct Header {
    pub(super) columns: u32,
    pub(super) rows: u32,
    pub(super) bands: usize,
    /// From the corners of cells, by column and row, to the CRS.
    pub(super) place: Affine,
    pub(super) crs: Stated,
    pub(super) nodata: Option<f64>,
    /// Of each band: the factor and the offset that make a value of a stored number.
    pub(super) scales: Vec<[f64; 2]>,
    /// Whether it has a palette, or plain bytes.
    pub(super) looks_like_classes: bool,
    pub(super) palette: Option<i64>,
}

pub(super) fn open(path: &Path) -> TiffResult<Tiff> {
    Decoder::new(BufReader::new(File::open(path)?))
}

/// Whether a TIFF file says where on the earth it lies.
pub(crate) fn is_placed(path: &Path) -> bool {
    let has_tag = |tiff: &mut Tiff, tag| tiff.image_ifd().find_entry(tag).is_some();
    let tags = [Tag::ModelTiepointTag, Tag::ModelTransformationTag];
    path.is_file() && open(path).is_ok_and(|mut tiff| tags.into_iter().any(|tag| has_tag(&mut tiff, tag)))
}

impl Header {
    pub(super) fn new(tiff: &mut Tiff, path: &Path) -> Result<Self> {
        let (columns, rows) = tiff.dimensions().map_err(unreadable)?;
        let bands: usize = tiff.find_tag_unsigned(Tag::SamplesPerPixel).map_err(unreadable)?.unwrap_or(1);
        if (u64::from(columns) * u64::from(rows)).saturating_mul(bands as u64) > MOST_CELLS || columns > MOST_COLUMNS {
            let [cells, columns] = [MOST_CELLS as f64, MOST_COLUMNS.into()].map(Figure);
            return Err(format!("it is past the limit of {cells} cells, or {columns} in a row. Compare it in sheets."));
        }
        let directory = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        let (entries, _) = directory.get(4..).unwrap_or_default().as_chunks::<4>();
        let keys: BTreeMap<_, _> =
            entries.iter().filter(|[_, tag, ..]| *tag == 0).map(|&[key, .., it]| (key, it)).collect();
        let half = if keys.get(&RASTER_TYPE) == Some(&CELL_IS_POINT) { 0.5 } else { 0.0 };
        let place = place(tiff).filter(|it| it.is_finite() && it.determinant() != 0.0).ok_or(
            "it has no origin and cell size. If it is placed by control points, warp it first; if it is a scan, use \
             --profile medical.",
        )?;

        let nodata = tiff.get_tag_ascii_string(Tag::GdalNodata).ok().map(|text| {
            text.trim_matches([' ', '\0']).parse().map_err(|_| format!("its nodata, `{text}`, is no number."))
        });
        let metadata = tiff.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
        let scales = scales(&metadata, bands)?;
        let bits = tiff.get_tag_u16_vec(Tag::BitsPerSample).unwrap_or_default();
        let palette = tiff.get_tag_u16_vec(Tag::ColorMap).ok().map(|colours| {
            map::digest(
                blake3::Hasher::new().update(&colours.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>()),
            )
        });
        let is_plain = bands == 1 && bits.iter().all(|&bits| bits <= 8) && scales == [[1.0, 0.0]];
        Ok(Self {
            columns,
            rows,
            bands,
            place: place * Affine::translate((-half, -half)),
            crs: crs(&keys, &directory, tiff, path),
            nodata: nodata.transpose()?,
            looks_like_classes: palette.is_some() || is_plain,
            scales,
            palette,
        })
    }
}

fn place(tiff: &mut Tiff) -> Option<Affine> {
    if let Ok(&[a, b, _, x, d, e, _, y, ..]) = tiff.get_tag_f64_vec(Tag::ModelTransformationTag).as_deref() {
        return Some(Affine::new([a, d, b, e, x, y]));
    }
    let [size, tie] = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag].map(|tag| tiff.get_tag_f64_vec(tag).ok());
    let (&[width, height, ..], &[column, row, _, x, y, _]) = (size.as_deref()?, tie.as_deref()?) else { return None };
    Some(Affine::new([width, 0.0, 0.0, -height, x - column * width, y + row * height]))
}

fn crs(keys: &BTreeMap<u16, u16>, directory: &[u16], tiff: &mut Tiff, path: &Path) -> Stated {
    let code = |key| keys.get(&key).filter(|&&code| (1..USER_DEFINED).contains(&code));
    let is_geographic = keys.get(&MODEL_TYPE) == Some(&GEOGRAPHIC_MODEL);
    match (code(if is_geographic { GEODETIC_CRS } else { PROJECTED_CRS }), code(VERTICAL_CRS)) {
        (Some(code), Some(vertical)) => Stated::Text(format!("EPSG:{code}+{vertical}")),
        (Some(code), None) => Stated::Text(format!("EPSG:{code}")),
        _ if keys.keys().all(|&key| key == RASTER_TYPE) => Stated::Nothing,
        _ => {
            let by_gdal = std::path::absolute(path).ok().and_then(|path| gdal::wkt(path.to_str()?));
            // Without GDAL, all that can be told of a system of its own is whether another file has the same keys.
            Stated::Text(by_gdal.unwrap_or_else(|| {
                let numbers = tiff.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default();
                let digest = blake3::hash(format!("{directory:?}{numbers:?}").as_bytes()).to_hex();
                let keyword = if is_geographic { "GEOGCS" } else { "LOCAL_CS" };
                format!("{keyword}[\"a CRS of its own ({})\"]", &digest[..12])
            }))
        }
    }
}

fn scales(metadata: &str, bands: usize) -> Result<Vec<[f64; 2]>> {
    let mut scales = vec![[1.0, 0.0]; bands];
    if metadata.is_empty() {
        return Ok(scales);
    }
    let damaged = || "its GDAL metadata is damaged.".to_owned();
    let items = roxmltree::Document::parse(metadata.trim_end_matches('\0')).map_err(|_| damaged())?;
    for item in items.descendants() {
        if let Some(role) = ["scale", "offset"].iter().position(|&role| item.attribute("role") == Some(role)) {
            let band = item.attribute("sample").and_then(|band| scales.get_mut(band.parse::<usize>().ok()?));
            band.ok_or_else(damaged)?[role] = item.text().and_then(|it| it.trim().parse().ok()).ok_or_else(damaged)?;
        }
    }
    Ok(scales)
}

/// A fingerprint of the images that follow the first, such as a mask, if there are any but overviews.
pub(super) fn further_images(path: &Path) -> TiffResult<Option<i64>> {
    const IS_OVERVIEW: u32 = 1;
    let (mut tiff, mut hasher) = (open(path)?, blake3::Hasher::new());
    // No two chunks overlap, so a small file cannot stand for an enormous one.
    let mut unread = path.metadata()?.len();
    while tiff.more_images() {
        tiff.next_image()?;
        if tiff.find_tag_unsigned::<u32>(Tag::NewSubfileType)?.unwrap_or(0) & IS_OVERVIEW == 0 {
            for (offset, size) in chunks(&mut tiff)? {
                unread = unread.checked_sub(size).ok_or(tiff::TiffError::LimitsExceeded)?;
                tiff.inner().seek(SeekFrom::Start(offset))?;
                hasher.update_reader(tiff.inner().take(size))?;
            }
        }
    }
    Ok((hasher.count() > 0).then(|| map::digest(&hasher)))
}

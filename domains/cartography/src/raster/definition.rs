//! Where a raster lies and what its numbers mean, by its tags and its sidecars together.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use imvar_api::{Affine, Figure, Point};
use imvar_pixels::tiff::Tiff;
use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::numbers::plain_nodata;
use super::statements::{Item, Items, Statements};
use super::{Result, SAME_GRID_CELLS, beside, tags, unreadable};
use crate::crs::{Stated, System};
use crate::options::Options;

const MOST_CELLS: u64 = 20_000_000_000;
const MOST_COLUMNS: u32 = 4_000_000;
/// Of a raster that states none, as a world file cannot.
pub(super) const NO_CRS: &str = r#"LOCAL_CS["its CRS"]"#;

pub(super) struct Definition {
    pub(super) columns: u32,
    pub(super) rows: u32,
    pub(super) bands: Vec<Band>,
    /// From the corners of cells, by column and row, to the CRS.
    pub(super) place: Affine,
    pub(super) crs: Stated,
    pub(super) system: System,
    pub(super) has_classes: bool,
    /// All that is not applied.
    pub(super) items: Items,
}

pub(super) struct Band {
    pub(super) nodata: Option<f64>,
    /// The factor and the offset that make a value of a stored number. A height is then in metres.
    pub(super) scale: [f64; 2],
}

pub(super) fn open(path: &Path) -> TiffResult<Tiff> {
    Decoder::new(BufReader::new(File::open(path)?))
}

/// Whether a TIFF file, or a file beside it, says where on the earth it lies.
pub(crate) fn is_placed(path: &Path) -> bool {
    path.is_file() && (open(path).is_ok_and(|mut tiff| tags::have_a_place(&mut tiff)) || beside::have_a_place(path))
}

/// Were degrees taken for metres, every area would be wrong.
pub(super) fn may_be_degrees(place: Affine) -> bool {
    place.translation().x.abs() <= 360.0 && place.translation().y.abs() <= 90.0
}

impl Definition {
    pub(super) fn new(tiff: &mut Tiff, path: &Path, options: &Options) -> Result<Self> {
        let (columns, rows) = tiff.dimensions().map_err(unreadable)?;
        let count: usize = tiff.find_tag_unsigned(Tag::SamplesPerPixel).map_err(unreadable)?.unwrap_or(1);
        if (u64::from(columns) * u64::from(rows)).saturating_mul(count as u64) > MOST_CELLS || columns > MOST_COLUMNS {
            let [cells, columns] = [MOST_CELLS as f64, MOST_COLUMNS.into()].map(Figure);
            return Err(format!("it is past the limit of {cells} cells, or {columns} in a row. Compare it in sheets."));
        }
        // In the order in which GDAL goes by them.
        let mut all = beside::aux_xml(path)?;
        for (source, statements) in
            [("the tags", tags::read(tiff, count, path)?)].into_iter().chain(beside::world_files(path)?)
        {
            fall_back_on(&mut all, statements, source, [columns, rows]);
        }
        let Statements { place, crs, mut items } = all;
        let place = place.filter(|place| place.is_finite() && place.determinant() != 0.0).ok_or(
            "it has no origin and cell size. If it is placed by control points, warp it first; if it is a scan, use \
             --profile medical.",
        )?;
        let is_plane = options.crs.is_none() && !may_be_degrees(place);
        let crs = crs.unwrap_or_else(|| if is_plane { Stated::Text(NO_CRS.to_owned()) } else { Stated::Nothing });
        let system = System::new(&crs, options.crs.as_deref())?;
        // Two vertical datums are compared as those of any map are. This tells when only one version has any.
        if system.vertical.as_ref().is_some_and(|vertical| !vertical.datum.is_empty()) {
            items.other(None, "the vertical CRS", "given");
        }

        let mut bands = (0..count).map(|band| Band::take(&mut items, band)).collect::<Result<Vec<_>>>()?;
        let bits = tiff.get_tag_u16_vec(Tag::BitsPerSample).unwrap_or_default();
        let is_plain = matches!(bands[..], [Band { scale: [1.0, 0.0], .. }]) && bits.iter().all(|&bits| bits <= 8);
        let has_classes = options.has_classes.unwrap_or(is_plain || items.has_colours());
        let first_nodata = bands.first().and_then(Band::plain_nodata).map(f64::to_bits);
        for (index, band) in bands.iter_mut().enumerate() {
            if !has_classes {
                let unit_m = unit_m(&mut items, index, &system);
                band.scale = band.scale.map(|number| number * unit_m);
            }
            // That of the first band is an attribute of the extent.
            if band.plain_nodata().map(f64::to_bits) != first_nodata {
                items.set(Some(index), Item::Nodata, &band.nodata.map_or("none".to_owned(), |value| value.to_string()));
            }
        }
        Ok(Self { columns, rows, bands, place, crs, system, has_classes, items })
    }
}

impl Band {
    pub(super) fn plain_nodata(&self) -> Option<f64> {
        self.nodata.map(plain_nodata)
    }

    fn take(items: &mut Items, band: usize) -> Result<Self> {
        let [nodata, scale, offset] =
            [Item::Nodata, Item::Scale, Item::Offset].map(|item| items.take_number(band, &item));
        let scale = [scale?.unwrap_or(1.0), offset?.unwrap_or(0.0)];
        // Every cell would be taken for no data, in both versions alike.
        if !scale.iter().all(|number| number.is_finite()) {
            return Err("its scale or its offset is no number.".to_owned());
        }
        Ok(Self { nodata: nodata?, scale })
    }
}

/// A band's own unit comes before that of the CRS, which is negative for depths.
fn unit_m(items: &mut Items, band: usize, system: &System) -> f64 {
    const ROUNDING: f64 = 1e-9;
    match (items.take_unit_m(band), system.vertical.as_ref().map(|vertical| vertical.unit_m)) {
        (Some(own), Some(of_crs)) => {
            if (own - of_crs.abs()).abs() > ROUNDING {
                items.other(Some(band), "the metres to a unit of height in the CRS", &of_crs.to_string());
            }
            own.copysign(of_crs)
        }
        (own, of_crs) => own.or(of_crs).unwrap_or(1.0),
    }
}

/// Fills in from a source of less weight. Where that disagrees, it is compared too, since other programs may go by it.
pub(super) fn fall_back_on(all: &mut Statements, other: Statements, source: &str, [columns, rows]: [u32; 2]) {
    all.items.fall_back_on(other.items, source);
    if let Some((own, others)) = all.place.zip(other.place) {
        let corners = [(0, 0), (columns, 0), (0, rows)].map(|(column, row)| Point::new(column.into(), row.into()));
        if !corners.iter().all(|&corner| (own.inverse() * others * corner - corner).length() <= SAME_GRID_CELLS) {
            all.items.other(None, format!("the place in {source}"), &tags::listed(&others.as_coeffs()));
        }
    }
    if let (Some(Stated::Text(own)), Some(Stated::Text(others))) = (&all.crs, &other.crs) {
        let is_same = |(own, others): (System, System)| {
            own.is_same_as(&others) && (others.vertical.is_none() || own.vertical == others.vertical)
        };
        if !System::of(own).ok().zip(System::of(others).ok()).is_some_and(is_same) {
            all.items.other(None, format!("the CRS in {source}"), others);
        }
    }
    (all.place, all.crs) = (all.place.or(other.place), all.crs.take().or(other.crs));
}

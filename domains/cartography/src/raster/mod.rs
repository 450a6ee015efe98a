//! GeoTIFF, cloud-optimised or not. See [`imvar_api::raster`] for the scene that it becomes.

mod cells;
mod difference;
mod header;
mod numbers;
mod patches;

use std::path::Path;

use cells::Cells;
use difference::{Areas, Difference, Fault, Reading};
use header::Header;
pub(crate) use header::is_placed;
use imvar_api::feature::{Change, Field, FieldKind};
use imvar_api::raster::{self, ClassArea, Transition};
use imvar_api::{Figure, Point, Role};
use imvar_engine::ReadError;
use imvar_geometry::globe;
use patches::Patch;
use tiff::TiffError;

use crate::cell::Cell;
use crate::crs::System;
use crate::draft::Draft;
use crate::map::Map;
use crate::options::Options;
use crate::shape::Shape;

type Result<T> = std::result::Result<T, String>;

const REWRITE: &str = "Write it again, as with `gdal_translate -ot Float32 -co TILED=YES -co COMPRESS=DEFLATE`.";
/// Two grids are one if no corner is further than this share of a cell from its place in the other.
const SAME_GRID_CELLS: f64 = 1e-3;
const NAME: &str = "name";
const GEOTIFF: &str = "geotiff";

struct Raster<'p> {
    path: &'p Path,
    cells: Cells,
    system: System,
}

pub(crate) fn read(path: &Path, options: &Options) -> Result<Draft> {
    let mut raster = Raster::open(path, options)?;
    let (area_m2, has_classes) = (raster.cell_area(), raster.has_classes(options));
    let areas = Reading { has_classes, tolerance: None, area_m2: &area_m2 }.class_areas(&mut raster.cells)?;
    draft(raster.path, &raster.cells.header, options, &[], totals(&areas))
}

pub(crate) fn read_both(paths: [&Path; 2], options: &Options) -> [std::result::Result<Draft, ReadError>; 2] {
    match compared(paths, options) {
        Ok(drafts) => drafts.map(Ok),
        Err((faulty, why)) => {
            let nothing = || Map::new(GEOTIFF, &[""], options).and_then(Map::finish).map_err(ReadError::new);
            [0, 1].map(|side| if side == faulty { Err(ReadError::new(&*why)) } else { nothing() })
        }
    }
}

fn compared(paths: [&Path; 2], options: &Options) -> std::result::Result<[Draft; 2], Fault> {
    let open = |side: usize| Raster::open(paths[side], options).map_err(|why| (side, why));
    let [before, after] = [open(0)?, open(1)?];
    let grid_changes = before.grid_changes(&after);
    let (area_m2, has_classes) = (before.cell_area(), before.has_classes(options) && after.has_classes(options));
    let mut cells = [before.cells, after.cells];
    let reading = Reading { has_classes, tolerance: options.cell_tolerance, area_m2: &area_m2 };
    let difference = if grid_changes.is_empty() { reading.difference(&mut cells)? } else { Difference::default() };

    let [old_totals, mut new_totals] = difference.class_areas.each_ref().map(totals);
    new_totals.transitions.extend(difference.turned.iter().map(|(classes, &area_m2)| {
        let [old, new] = classes.map(f64::from_bits);
        Transition { old, new, area_m2 }
    }));
    new_totals.transitions.sort_by(|a, b| a.old.total_cmp(&b.old).then(a.new.total_cmp(&b.new)));
    (new_totals.grid_changes, new_totals.unlisted_m2) = (grid_changes.into(), difference.unlisted_m2);
    let patches: Vec<_> = difference.patches.iter().map(|(band, patch)| (*band, patch, has_classes)).collect();
    Ok([
        draft(paths[0], &cells[0].header, options, &[], old_totals).map_err(|why| (0, why))?,
        draft(paths[1], &cells[1].header, options, &patches, new_totals).map_err(|why| (1, why))?,
    ])
}

impl<'p> Raster<'p> {
    fn open(path: &'p Path, options: &Options) -> Result<Self> {
        let cells = Cells::open(path)?;
        let mut raster = Self { path, system: System::new(&cells.header.crs, options.crs.as_deref())?, cells };
        if let Some(vertical) = raster.system.vertical.as_ref().filter(|_| !raster.has_classes(options)) {
            raster.cells.unit = vertical.unit_m;
        }
        Ok(raster)
    }

    fn has_classes(&self, options: &Options) -> bool {
        options.has_classes.unwrap_or(self.cells.header.looks_like_classes)
    }

    /// Of a cell in a row: in the plane of a projection, and else on the ground.
    fn cell_area(&self) -> impl Fn(u32) -> f64 + use<> {
        let (place, unit, is_angular) = (self.cells.header.place, self.system.unit(), self.system.is_angular());
        move |row| {
            let scale = globe::scale((place * Point::new(0.0, f64::from(row) + 0.5)).y * unit);
            place.determinant().abs() * unit * unit * if is_angular { scale.x * scale.y } else { 1.0 }
        }
    }

    /// Each property in which two grids differ, with both its values.
    fn grid_changes(&self, other: &Self) -> Vec<Change> {
        let headers = [&self.cells.header, &other.cells.header];
        let [own, others] = headers.map(|it| it.place);
        let within = own.inverse() * others;
        let [origin, across, down] = [(0, 0), (headers[0].columns, 0), (0, headers[0].rows)].map(|(column, row)| {
            let corner = Point::new(column.into(), row.into());
            within * corner - corner
        });
        let said = |property: &str, differs: bool, value: &dyn Fn(&Header) -> String| {
            differs.then(|| Change::new(property, &value(headers[0]), &value(headers[1])))
        };
        let size = |it: &Header| format!("{} × {}", Figure(it.columns.into()), Figure(it.rows.into()));
        let cell = |it: &Header| match it.place.as_coeffs() {
            [width, 0.0, 0.0, height, ..] => format!("{width} × {}", -height),
            [a, b, c, d, ..] => format!("({a}, {b}) × ({c}, {d})"),
        };
        let corner = |it: &Header| format!("({}, {})", it.place.translation().x, it.place.translation().y);
        let systems = Change::new("CRS", &self.system.name, &other.system.name);
        let changes = [
            (!self.system.is_same_as(&other.system)).then_some(systems),
            said("origin", origin.length() > SAME_GRID_CELLS, &corner),
            said("cell size", [across, down].iter().any(|it| (*it - origin).length() > SAME_GRID_CELLS), &cell),
            said("size", size(headers[0]) != size(headers[1]), &size),
            said("number of bands", headers[0].bands != headers[1].bands, &|it| it.bands.to_string()),
        ];
        changes.into_iter().flatten().collect()
    }
}

fn totals(areas: &Areas<u64>) -> raster::Raster {
    let mut areas: Vec<_> =
        areas.iter().map(|(&class, &area_m2)| ClassArea { class: f64::from_bits(class), area_m2 }).collect();
    areas.sort_by(|a, b| a.class.total_cmp(&b.class));
    raster::Raster { class_areas: areas.into(), ..Default::default() }
}

/// Each patch comes with its band, and whether it is of classes.
fn draft(
    path: &Path,
    header: &Header,
    options: &Options,
    patches: &[(usize, &Patch, bool)],
    totals: raster::Raster,
) -> Result<Draft> {
    let options = Options { key: vec![NAME.to_owned()], keys: Vec::new(), renamed: Vec::new(), ..options.clone() };
    let mut map = Map::new(GEOTIFF, &[""], &options)?;
    let fields = [NAME, "nodata"]
        .into_iter()
        .chain(raster::Patch::FIELDS)
        .map(|name| Field::new(name, FieldKind::Unknown))
        .collect();
    // A grid whose cells are points at the poles reaches half a cell past them.
    let pole = if System::new(&header.crs, options.crs.as_deref())?.is_angular() { 90.0 } else { f64::INFINITY };
    let (mut features, mut shape) = (map.layer("", Some(header.crs.clone()), fields)?, Shape::default());
    let position = |column: f64, row: f64| {
        let Point { x, y } = header.place * Point::new(column, row);
        [x, y.clamp(-pole, pole), f64::NAN, f64::NAN]
    };
    let (right, bottom) = (header.columns.into(), header.rows.into());
    shape
        .start(Role::OUTLINE)
        .extend([(0.0, 0.0), (right, 0.0), (right, bottom), (0.0, bottom)].map(|(x, y)| position(x, y)));
    let nodata = header.nodata.map_or(Cell::NULL, |value| {
        if value.is_finite() { Cell::Plain(raster::value(value)) } else { Cell::Owned(value.to_string()) }
    });
    features.add(0, &[(0, Cell::of("extent")), (1, nodata)], &shape)?;

    for (&(band, Patch { change, outline }, has_classes), id) in patches.iter().zip(1..) {
        shape.clear();
        for polygon in outline {
            for (index, ring) in [polygon.exterior()].into_iter().chain(polygon.interiors()).enumerate() {
                let corners = ring.coords().map(|it| position(it.x.round(), it.y.round()));
                shape.start(crate::shape::ring_role(index)).extend(corners);
            }
        }
        let band = if header.bands > 1 { (band + 1) as f64 } else { f64::NAN };
        let volume_m3 = if has_classes { f64::NAN } else { change.volume_m3 };
        let [old, new] = change.values;
        let numbers = raster::Patch { band, old, new, area_m2: change.area_m2, volume_m3 }.values().map(Cell::Plain);
        let cells: Vec<_> = [(0, Cell::Owned(format!("patch {id}")))].into_iter().chain((2..).zip(numbers)).collect();
        features.add(id, &cells, &shape)?;
    }
    map.scene().raster(totals);
    header.palette.into_iter().for_each(|digest| map.unread("palette", digest, true));
    if let Some(digest) = header::further_images(path).map_err(unreadable)? {
        map.unread("mask or further image", digest, false);
    }
    map.finish()
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
fn unreadable(error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(_) | TiffError::LimitsExceeded => format!("it cannot be read ({error}). {REWRITE}"),
        _ => format!("it is cut off, damaged or no GeoTIFF ({error})."),
    }
}

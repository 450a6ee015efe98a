//! GeoTIFF, cloud-optimised or not. See [`imvar_api::raster`] for the scene that it becomes.

mod beside;
mod cells;
mod definition;
mod difference;
mod geokeys;
mod georeference;
mod numbers;
mod patches;
mod samples;
mod statements;
mod tags;
mod tolerance;

use std::path::Path;

pub(crate) use beside::{essential_parts, parts};
use cells::Cells;
pub(crate) use definition::is_placed;
use definition::{Band, Definition};
use difference::{Areas, Fault, Overlap, Reading};
pub use georeference::{Georeference, picture_parts};
use imvar_api::feature::{Change, Field, FieldKind};
use imvar_api::raster::{self, ClassArea, Transition};
use imvar_api::{Figure, Point, Role};
use imvar_engine::ReadError;
use imvar_geometry::globe;
use patches::Patch;
use tiff::TiffError;

use crate::cell::Cell;
use crate::draft::Draft;
use crate::map::Map;
use crate::options::Options;
use crate::shape::Shape;

type Result<T> = std::result::Result<T, String>;

const REWRITE: &str = "Write it again, as with `gdal_translate -ot Float32 -co TILED=YES -co COMPRESS=DEFLATE`.";
const CUT_OFF: &str = "it is cut off, or a tile is damaged.";
/// Two grids are one if no corner is further than this share of a cell from its place in the other.
const SAME_GRID_CELLS: f64 = 1e-3;
const NAME: &str = "name";
const GEOTIFF: &str = "geotiff";

pub(crate) fn read(path: &Path, options: &Options) -> Result<Draft> {
    let mut cells = Cells::open(path, options)?;
    let (area_m2, has_classes) = (cell_area(&cells.definition), cells.definition.has_classes);
    let areas = Reading { has_classes, tolerance: None, area_m2: &area_m2 }.class_areas(&mut cells)?;
    draft(&cells, options, &[], totals(&areas), &[&areas])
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
    let open = |side: usize| Cells::open(paths[side], options).map_err(|why| (side, why));
    let mut cells = [open(0)?, open(1)?];
    let [before, after] = cells.each_ref().map(|cells| &cells.definition);
    let (grid_changes, overlap) = grid_changes([before, after]);
    let (area_m2, has_classes) = (cell_area(after), before.has_classes && after.has_classes);
    let reading = Reading { has_classes, tolerance: options.cell_tolerance, area_m2: &area_m2 };
    let difference =
        overlap.as_ref().map(|overlap| reading.difference(&mut cells, overlap)).transpose()?.unwrap_or_default();

    let [old_totals, mut new_totals] = difference.class_areas.each_ref().map(totals);
    new_totals.transitions.extend(difference.turned.iter().map(|(classes, &area_m2)| {
        let [old, new] = classes.map(f64::from_bits);
        Transition { old, new, area_m2 }
    }));
    new_totals.transitions.sort_by(|a, b| a.old.total_cmp(&b.old).then(a.new.total_cmp(&b.new)));
    (new_totals.grid_changes, new_totals.unlisted_m2) = (grid_changes.into(), difference.unlisted_m2);
    new_totals.is_compared = overlap.is_some();
    let patches: Vec<_> = difference.patches.iter().map(|(band, patch)| (*band, patch, has_classes)).collect();
    let areas = difference.class_areas.each_ref();
    Ok([
        draft(&cells[0], options, &[], old_totals, &areas).map_err(|why| (0, why))?,
        draft(&cells[1], options, &patches, new_totals, &areas).map_err(|why| (1, why))?,
    ])
}

/// Of a cell in a row: in the plane of a projection, and else on the ground.
fn cell_area(raster: &Definition) -> impl Fn(u32) -> f64 + use<> {
    let (place, unit, is_angular) = (raster.place, raster.system.unit(), raster.system.is_angular());
    move |row| {
        let scale = globe::scale((place * Point::new(0.0, f64::from(row) + 0.5)).y * unit);
        place.determinant().abs() * unit * unit * if is_angular { scale.x * scale.y } else { 1.0 }
    }
}

/// Each property in which two grids differ, with both its values; and the cells that can be compared all the same.
fn grid_changes(both @ [before, after]: [&Definition; 2]) -> (Vec<Change>, Option<Overlap>) {
    let within = before.place.inverse() * after.place;
    let [origin, across, down] = [(0, 0), (before.columns, 0), (0, before.rows)].map(|(column, row)| {
        let corner = Point::new(column.into(), row.into());
        within * corner - corner
    });
    let has_other_crs = !before.system.is_same_as(&after.system);
    let has_other_cells = [across, down].iter().any(|&corner| (corner - origin).length() > SAME_GRID_CELLS);
    let has_other_bands = before.bands.len() != after.bands.len();

    let said = |property: &str, differs: bool, value: &dyn Fn(&Definition) -> String| {
        differs.then(|| Change::new(property, &value(before), &value(after)))
    };
    let size = |grid: &Definition| format!("{} × {}", Figure(grid.columns.into()), Figure(grid.rows.into()));
    let cell = |grid: &Definition| match grid.place.as_coeffs() {
        [width, 0.0, 0.0, height, ..] => format!("{width} × {}", -height),
        [a, b, c, d, ..] => format!("({a}, {b}) × ({c}, {d})"),
    };
    let corner = |grid: &Definition| format!("({}, {})", grid.place.translation().x, grid.place.translation().y);
    let sizes = both.map(|grid| [grid.columns, grid.rows]);
    let changes = [
        said("CRS", has_other_crs, &|grid| grid.system.name.clone()),
        said("origin", origin.length() > SAME_GRID_CELLS, &corner),
        said("cell size", has_other_cells, &cell),
        said("size", sizes[0] != sizes[1], &size),
        said("number of bands", has_other_bands, &|grid| grid.bands.len().to_string()),
    ];
    let whole = origin.round();
    let is_aligned =
        !(has_other_crs || has_other_cells || has_other_bands) && (origin - whole).length() <= SAME_GRID_CELLS;
    (
        changes.into_iter().flatten().collect(),
        Overlap::new(sizes, [whole.x as i64, whole.y as i64]).filter(|_| is_aligned),
    )
}

fn totals(areas: &Areas<u64>) -> raster::Raster {
    let mut areas: Vec<_> =
        areas.iter().map(|(&class, &area_m2)| ClassArea { class: f64::from_bits(class), area_m2 }).collect();
    areas.sort_by(|a, b| a.class.total_cmp(&b.class));
    raster::Raster { class_areas: areas.into(), ..Default::default() }
}

/// Each patch comes with its band, and whether it is of classes. `areas` are those of the classes in each version.
fn draft(
    cells: &Cells,
    options: &Options,
    patches: &[(usize, &Patch, bool)],
    totals: raster::Raster,
    areas: &[&Areas<u64>],
) -> Result<Draft> {
    let definition = &cells.definition;
    let options = Options { key: vec![NAME.to_owned()], keys: Vec::new(), renamed: Vec::new(), ..options.clone() };
    let mut map = Map::new(GEOTIFF, &[""], &options)?;
    let fields = [NAME, "nodata"]
        .into_iter()
        .chain(raster::Patch::FIELDS)
        .map(|name| Field::new(name, FieldKind::Unknown))
        .collect();
    // A grid whose cells are points at the poles reaches half a cell past them.
    let pole = if definition.system.is_angular() { 90.0 } else { f64::INFINITY };
    let (mut features, mut shape) = (map.layer("", Some(definition.crs.clone()), fields)?, Shape::default());
    let position = |column: f64, row: f64| {
        let Point { x, y } = definition.place * Point::new(column, row);
        [x, y.clamp(-pole, pole), f64::NAN, f64::NAN]
    };
    let (right, bottom) = (definition.columns.into(), definition.rows.into());
    shape
        .start(Role::OUTLINE)
        .extend([(0.0, 0.0), (right, 0.0), (right, bottom), (0.0, bottom)].map(|(x, y)| position(x, y)));
    let nodata = definition.bands.first().and_then(Band::plain_nodata).map_or(Cell::NULL, |value| {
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
        let band = if definition.bands.len() > 1 { (band + 1) as f64 } else { f64::NAN };
        let volume_m3 = if has_classes { f64::NAN } else { change.volume_m3 };
        let [old, new] = change.values;
        let numbers = raster::Patch { band, old, new, area_m2: change.area_m2, volume_m3 }.values().map(Cell::Plain);
        let cells: Vec<_> = [(0, Cell::Owned(format!("patch {id}")))].into_iter().chain((2..).zip(numbers)).collect();
        features.add(id, &cells, &shape)?;
    }
    map.scene().raster(totals);
    let has_class = |class: usize| {
        areas.iter().all(|areas| areas.is_empty())
            || areas.iter().any(|areas| areas.contains_key(&(class as f64).to_bits()))
    };
    map.header = cells.unread.clone();
    definition.items.state(definition.bands.len(), has_class, &mut map.header);
    map.finish()
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
fn unreadable(error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(_) | TiffError::LimitsExceeded => format!("it cannot be read ({error}). {REWRITE}"),
        _ => format!("it is cut off, damaged or no GeoTIFF ({error})."),
    }
}

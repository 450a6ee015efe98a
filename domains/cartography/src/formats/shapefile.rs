//! Shapefile: a `.shp` with its sidecars, in a folder or a zip file.

use std::fs::File;
use std::io::{self, Cursor};
use std::path::Path;

use imvar_api::{Point, Role, Scene};
use imvar_geometry::{Segments, bounds, signed_area};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use shapefile::{PointM, PointZ, PolygonRing, ShapeReader};
use zip::ZipArchive;

use super::dbase::Table;
use super::{Encoding, SHAPEFILE, read_file, read_whole};
use crate::crs::Stated;
use crate::map::Map;
use crate::options::Options;
use crate::shape::{Position, Shape};

/// Gives the file of a layer that has this extension, if there is one.
type Sidecars<'a> = dyn FnMut(&str) -> io::Result<Option<Vec<u8>>> + 'a;

pub(super) fn read(path: &Path, options: &Options) -> Result<Scene<'static>, String> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut map = Map::new(SHAPEFILE, &[&name], options)?;
    read_layer(&name, &mut map, &mut |extension| {
        let spellings = [extension.to_owned(), extension.to_ascii_uppercase()].map(|it| path.with_extension(it));
        let file =
            if extension == "shp" { Some(path.to_owned()) } else { spellings.into_iter().find(|it| it.exists()) };
        file.as_deref().map(read_file).transpose()
    })?;
    map.finish()
}

pub(super) fn may_be_in_zip(file: File) -> bool {
    ZipArchive::new(file).map_or(true, |zip| !stems(&zip).is_empty())
}

pub(super) fn read_zip(file: File, options: &Options) -> Result<Scene<'static>, String> {
    let mut zip = ZipArchive::new(file).map_err(|error| format!("it is cut off, or no zip file ({error})."))?;
    let (entries, stems) = (entries(&zip), stems(&zip));
    let mut names: Vec<_> = stems.iter().map(|stem| stem.rsplit(['/', '\\']).next().unwrap_or(stem)).collect();
    if (1..names.len()).any(|index| names[..index].contains(&names[index])) {
        names = stems.iter().map(String::as_str).collect();
    }
    let mut map = Map::new(SHAPEFILE, &names, options)?;
    for (stem, name) in stems.iter().zip(&names).filter(|(_, name)| names.len() == 1 || options.wants(name)) {
        let mut sidecars = |extension: &str| {
            let wanted = format!("{stem}.{extension}");
            let Some(index) = entries.iter().position(|entry| entry.eq_ignore_ascii_case(&wanted)) else {
                return Ok(None);
            };
            let entry = zip.by_index(index)?;
            let size = entry.size();
            // The checksum is only looked at by a read past the end.
            read_whole(entry, size.saturating_add(1)).map(Some)
        };
        read_layer(name, &mut map, &mut sidecars).map_err(|why| format!("{stem}.shp: {why}"))?;
    }
    map.finish()
}

fn entries(zip: &ZipArchive<File>) -> Vec<String> {
    zip.file_names().map(|name| name.map(String::from).unwrap_or_default()).collect()
}

/// The path of each shapefile in a zip file, without its extension. macOS adds a shadow of every file.
fn stems(zip: &ZipArchive<File>) -> Vec<String> {
    let stem = |entry: &String| {
        let (stem, extension) = entry.rsplit_once('.')?;
        (extension.eq_ignore_ascii_case("shp") && !entry.starts_with("__MACOSX")).then(|| stem.to_owned())
    };
    let mut stems: Vec<_> = entries(zip).iter().filter_map(stem).collect();
    stems.sort();
    stems
}

fn read_layer(name: &str, map: &mut Map, sidecars: &mut Sidecars) -> Result<(), String> {
    let mut optional =
        |extension| sidecars(extension).map_err(|error| format!("its .{extension} cannot be read: {error}"));
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    let crs = optional("prj")?.map_or(Stated::NoPrj, |prj| Stated::Text(text(prj)));
    let stated = optional("cpg")?.and_then(|cpg| Encoding::named(&text(cpg)));
    let mut needed = |extension| {
        optional(extension)?.ok_or_else(|| format!("its .{extension} is missing. Keep a shapefile's files together."))
    };
    let (shp, shx, dbf) = (needed("shp")?, needed("shx")?, needed("dbf")?);

    let in_dbf = |why| format!("its .dbf cannot be used: {why}.");
    let table = Table::new(&dbf, stated, map.options.encoding).map_err(in_dbf)?;
    let damaged = |error| format!("its .shp or .shx is cut off or damaged ({error}).");
    let mut shapes = ShapeReader::with_shx(Cursor::new(&shp[..]), Cursor::new(&shx[..])).map_err(damaged)?;
    let count = shapes.shape_count().map_err(damaged)?;
    if count != table.len() {
        return Err(format!("it has {count} shapes and {} rows in its .dbf. Are they of one export?", table.len()));
    }
    let (mut features, mut shape) = (map.layer(name, Some(crs), table.fields.clone())?, Shape::default());
    for (row, id) in (0..count).zip(0..) {
        let Some(cells) = table.row(row).map_err(in_dbf)? else { continue };
        shape.clear();
        let read = shapes.read_nth_shape(row).unwrap_or(Err(shapefile::Error::MissingIndexFile));
        draw(read.map_err(|error| format!("fid {row}: {}", damaged(error)))?, &mut shape)?;
        features.add(id, &cells, &shape)?;
    }
    Ok(())
}

trait Vertex {
    fn position(&self) -> Position;
}

impl Vertex for shapefile::Point {
    fn position(&self) -> Position {
        [self.x, self.y, f64::NAN]
    }
}

impl Vertex for PointM {
    fn position(&self) -> Position {
        [self.x, self.y, f64::NAN]
    }
}

impl Vertex for PointZ {
    fn position(&self) -> Position {
        [self.x, self.y, self.z]
    }
}

fn draw(read: shapefile::Shape, shape: &mut Shape) -> Result<(), String> {
    use shapefile::Shape as Read;
    match read {
        Read::NullShape => {}
        Read::Point(point) => points(&[point], shape),
        Read::PointM(point) => points(&[point], shape),
        Read::PointZ(point) => points(&[point], shape),
        Read::Multipoint(many) => points(many.points(), shape),
        Read::MultipointM(many) => points(many.points(), shape),
        Read::MultipointZ(many) => points(many.points(), shape),
        Read::Polyline(line) => lines(line.parts(), shape),
        Read::PolylineM(line) => lines(line.parts(), shape),
        Read::PolylineZ(line) => lines(line.parts(), shape),
        Read::Polygon(polygon) => rings(polygon.rings(), shape),
        Read::PolygonM(polygon) => rings(polygon.rings(), shape),
        Read::PolygonZ(polygon) => rings(polygon.rings(), shape),
        Read::Multipatch(_) => return Err("it holds multipatches, which are not supported.".to_owned()),
    }
    Ok(())
}

fn points(points: &[impl Vertex], shape: &mut Shape) {
    shape.points(points.iter().map(Vertex::position));
}

fn lines(parts: &[Vec<impl Vertex>], shape: &mut Shape) {
    parts.iter().for_each(|part| shape.start(Role::LINE).extend(part.iter().map(Vertex::position)));
}

/// A shapefile lists rings in any order, and some writers turn them the wrong way. So a hole goes with the smallest
/// outline around it, and one that has none is an outline itself.
fn rings<V: Vertex>(rings: &[PolygonRing<V>], shape: &mut Shape) {
    let mut add = |role, ring: usize| shape.start(role).extend(rings[ring].points().iter().map(Vertex::position));
    let (outlines, holes): (Vec<_>, Vec<_>) =
        (0..rings.len()).partition(|&it| matches!(rings[it], PolygonRing::Outer(_)));
    if holes.is_empty() {
        return outlines.into_iter().for_each(|ring| add(Role::OUTLINE, ring));
    }
    let points = |ring: usize| rings[ring].points().iter().map(Vertex::position).map(|[x, y, _]| Point::new(x, y));
    let is_finite = |ring: &&usize| points(**ring).next().is_some() && points(**ring).all(Point::is_finite);
    let indexed = outlines.iter().filter(is_finite).map(|&ring| {
        let (area, size) = (bounds(points(ring)), signed_area(&points(ring).collect::<Vec<_>>()).abs());
        let corners = Rectangle::from_corners([area.x0, area.y0], [area.x1, area.y1]);
        GeomWithData::new(corners, (ring, size, Segments::new(points(ring))))
    });
    let tree = RTree::bulk_load(indexed.collect());
    let owner = |hole: usize| {
        let first = points(hole).next()?;
        let around = tree.locate_all_at_point([first.x, first.y]).map(|it| &it.data);
        // A hole may touch its outline, but not with two neighbouring vertices.
        let around = around.filter(|(.., outline)| points(hole).take(2).any(|point| outline.encloses(point)));
        around.min_by(|a, b| a.1.total_cmp(&b.1)).map(|&(ring, ..)| ring)
    };
    let mut order: Vec<_> = outlines.iter().map(|&ring| (ring, Role::OUTLINE, ring)).collect();
    order.extend(
        holes.into_iter().map(|hole| owner(hole).map_or((hole, Role::OUTLINE, hole), |it| (it, Role::HOLE, hole))),
    );
    order.sort_unstable();
    order.into_iter().for_each(|(_, role, ring)| add(role, ring));
}

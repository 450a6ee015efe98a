//! The `.shp` of a shapefile, with the `.shx` that says where each of its records is.
//!
//! The `shapefile` crate sets aside whatever a record claims, and trusts where it says that its parts start.

use imvar_api::{Point, Role};
use imvar_geometry::{Segments, bounds, signed_area};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::formats::cursor::Cursor;
use crate::shape::{Position, Shape};

const HEADER_BYTES: usize = 100;
/// Any smaller number stands for none.
const NO_MEASURE: f64 = -1e38;
const MARK: [u8; 4] = 9994_u32.to_be_bytes();

pub(super) struct Shapes<'b> {
    file: &'b [u8],
    /// Of each record, its offset and its length.
    index: &'b [[u8; 8]],
    /// No two records overlap, so a small file cannot stand for an enormous one.
    unread_bytes: usize,
}

impl<'b> Shapes<'b> {
    pub(super) fn new(shp: &'b [u8], shx: &'b [u8]) -> Result<Self, String> {
        let body = |file: &'b [u8], extension| {
            let body = file.get(HEADER_BYTES..).filter(|_| file.starts_with(&MARK));
            body.ok_or_else(|| format!("its .{extension} is cut off or damaged."))
        };
        Ok(Self { file: shp, unread_bytes: body(shp, "shp")?.len(), index: body(shx, "shx")?.as_chunks().0 })
    }

    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    /// Each row may be drawn once.
    pub(super) fn draw(&mut self, row: usize, shape: &mut Shape) -> Result<(), String> {
        let in_words = |bytes: &mut Cursor| bytes.array().map(|it| (u32::from_be_bytes(it) as usize).saturating_mul(2));
        let mut bytes = Cursor(self.file);
        bytes.take(in_words(&mut Cursor(&self.index[row]))?)?;
        let _number: [u8; 4] = bytes.array()?;
        let length = in_words(&mut bytes)?;
        let record = Cursor(bytes.take(length)?);
        self.unread_bytes = self.unread_bytes.checked_sub(length).ok_or("it overlaps another")?;
        draw(record, shape)
    }
}

fn draw(mut record: Cursor, shape: &mut Shape) -> Result<(), String> {
    const BOX_BYTES: usize = 32;
    const RANGE_BYTES: usize = 16;
    let count = |record: &mut Cursor| record.array().map(|count| u32::from_le_bytes(count) as usize);
    // 10 more is the same type with heights and measures, and 20 more with measures alone.
    let code = count(&mut record)?;
    let (role, has_heights) = match code {
        0 => return Ok(()),
        1 | 11 | 21 | 8 | 18 | 28 => (Role::POINT, code / 10 == 1),
        3 | 13 | 23 => (Role::LINE, code / 10 == 1),
        5 | 15 | 25 => (Role::OUTLINE, code / 10 == 1),
        31 => return Err("it is a multipatch, which is not supported".to_owned()),
        _ => return Err(format!("it has the unknown type {code}")),
    };
    let is_one_point = code % 10 == 1;
    record.take(if is_one_point { 0 } else { BOX_BYTES })?;
    let parts = if role == Role::POINT { 0 } else { count(&mut record)? };
    let points = if is_one_point { 1 } else { count(&mut record)? };
    let (starts, _) = record.take(parts.saturating_mul(4))?.as_chunks();
    let (places, _) = record.take(points.saturating_mul(16))?.as_chunks();
    record.take(if has_heights && !is_one_point { RANGE_BYTES } else { 0 })?;
    let (heights, _) = record.take(if has_heights { points * 8 } else { 0 })?.as_chunks();
    // A record may end before its measures.
    let range = if is_one_point { 0 } else { RANGE_BYTES };
    let measures =
        record.take(range + points * 8).ok().filter(|_| code > 10).map_or(&[][..], |it| it[range..].as_chunks().0);

    let position = |at: usize| {
        let height = heights.get(at).map_or(f64::NAN, |&it| f64::from_le_bytes(it));
        let measure = measures.get(at).map(|&it| f64::from_le_bytes(it)).filter(|&it| it > NO_MEASURE);
        [
            f64::from_le_bytes(places[2 * at]),
            f64::from_le_bytes(places[2 * at + 1]),
            height,
            measure.unwrap_or(f64::NAN),
        ]
    };
    let positions: Vec<_> = (0..points).map(position).collect();
    let starts = starts.iter().map(|&start| u32::from_le_bytes(start) as usize);
    let ends = starts.clone().skip(1).chain([points]);
    let parts: Option<Vec<_>> = starts.zip(ends).map(|(start, end)| positions.get(start..end)).collect();
    let parts = parts.ok_or("its parts are out of order")?;
    match role {
        Role::POINT => shape.points(positions.iter().copied()),
        Role::LINE => parts.iter().for_each(|part| shape.start(role).extend(part.iter().copied())),
        _ => rings(&parts, shape),
    }
    Ok(())
}

/// A shapefile lists rings in any order, outlines clockwise, and some writers turn them the wrong way. So a hole goes
/// with the smallest outline around it, and one that has none is an outline itself.
fn rings(rings: &[&[Position]], shape: &mut Shape) {
    let mut add = |role, ring: usize| shape.start(role).extend(rings[ring].iter().copied());
    if rings.len() == 1 {
        return add(Role::OUTLINE, 0);
    }
    let points = |ring: usize| rings[ring].iter().map(|&[x, y, ..]| Point::new(x, y));
    let areas: Vec<_> = (0..rings.len()).map(|ring| signed_area(&points(ring).collect::<Vec<_>>())).collect();
    let (holes, outlines): (Vec<_>, Vec<_>) = (0..rings.len()).partition(|&ring| areas[ring] > 0.0);
    if holes.is_empty() {
        return outlines.into_iter().for_each(|ring| add(Role::OUTLINE, ring));
    }
    // No CRS reaches this far, and the index cannot order boxes whose size is past all numbers.
    let is_on_earth =
        |ring: &&usize| !rings[**ring].is_empty() && points(**ring).all(|it| it.to_vec2().length() < 1e12);
    let indexed = outlines.iter().filter(is_on_earth).map(|&ring| {
        let area = bounds(points(ring));
        let corners = Rectangle::from_corners([area.x0, area.y0], [area.x1, area.y1]);
        GeomWithData::new(corners, (ring, Segments::new(points(ring))))
    });
    let tree = RTree::bulk_load(indexed.collect());
    let owner = |hole: usize| {
        let first = points(hole).next()?;
        let around = tree.locate_all_at_point([first.x, first.y]).map(|it| &it.data);
        // A hole may touch its outline, but not with two neighbouring vertices.
        let around = around.filter(|(_, outline)| points(hole).take(2).any(|point| outline.encloses(point)));
        around.map(|&(ring, _)| ring).min_by(|&a, &b| areas[a].abs().total_cmp(&areas[b].abs()))
    };
    let mut order: Vec<_> = outlines.iter().map(|&ring| (ring, Role::OUTLINE, ring)).collect();
    order.extend(
        holes.into_iter().map(|hole| owner(hole).map_or((hole, Role::OUTLINE, hole), |it| (it, Role::HOLE, hole))),
    );
    order.sort_unstable();
    order.into_iter().for_each(|(_, role, ring)| add(role, ring));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A record of a line through two points, which claims these numbers of parts and points, and these starts.
    fn line(counts: &[u32]) -> Vec<u8> {
        let counts: Vec<_> = counts.iter().copied().flat_map(u32::to_le_bytes).collect();
        [&[3, 0, 0, 0][..], &[0; 32], &counts, &[1.0, 2.0, 3.0, 4.0].map(f64::to_le_bytes).concat()].concat()
    }

    #[test]
    fn the_counts_of_a_record_are_not_trusted() {
        let drawn = |counts: &[u32]| {
            let mut shape = Shape::default();
            draw(Cursor(&line(counts)), &mut shape).map(|()| shape.len())
        };
        assert_eq!(drawn(&[1, 2, 0]), Ok(2));
        assert_eq!(drawn(&[1, 0x7fff_fff0, 0]).unwrap_err(), "it is cut off");
        assert_eq!(drawn(&[1, 2, u32::MAX - 4]).unwrap_err(), "its parts are out of order");
    }

    #[test]
    fn an_index_cannot_name_one_record_again_and_again() {
        let (header, record) = ([&MARK[..], &[0; 96]].concat(), line(&[1, 2, 0]));
        let place = [50, record.len() as u32 / 2].map(u32::to_be_bytes).concat();
        let (shp, shx) = ([&header[..], &place, &record].concat(), [header, place.repeat(2)].concat());
        let mut shapes = Shapes::new(&shp, &shx).unwrap();
        let drawn = [0, 1].map(|row| shapes.draw(row, &mut Shape::default()));
        assert_eq!(drawn, [Ok(()), Err("it overlaps another".to_owned())]);
    }
}

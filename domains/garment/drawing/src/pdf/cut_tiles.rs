//! Joins tiles whose lines are cut off at their frames, so that no line is whole on two of them.
//!
//! Each cut end goes on at the same height on the next tile. A slanted line shows there how far the tiles overlap.

use std::collections::HashMap;

use imvar_geometry::{Boxes, Segments};
use kurbo::{Line, Point, Rect, Vec2};

use super::page::Page;
use super::sheets::samples;
use super::tiles::{SAME_MM, Tile, are_alike, mode};
use crate::area::ring_around;
use crate::clip::Clip;
use crate::{Label, Stroke};

/// A frame is at most this far from the paper's edge, and tiles overlap by at most this much.
const WIDEST_MARGIN_MM: f64 = 50.0;

/// To the right, and upward.
const AXES: [Vec2; 2] = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];

/// A column and a row.
type Cell = [i32; 2];

pub(super) struct CutTiles {
    /// Where the lines are cut, on every page.
    frame: Rect,
    overlap: Vec2,
    /// By page.
    contents: Vec<Content>,
}

/// What a page has of the sheet.
struct Content {
    lines: Segments,
    /// By axis, the ends on the frame's low and on its high edge.
    cut_ends: [[Vec<End>; 2]; 2],
}

#[derive(Clone, Copy)]
struct End {
    at: Point,
    /// A unit vector along the line.
    heading: Vec2,
}

impl CutTiles {
    /// `None` if nothing shows how far the pages overlap.
    pub(super) fn of(pages: &[Page]) -> Option<Self> {
        let own_lines: Vec<Vec<_>> = pages
            .iter()
            .zip(on_most_pages(pages))
            .map(|(page, is_common)| {
                page.content
                    .strokes
                    .iter()
                    .zip(is_common)
                    .filter(|(line, is_common)| !is_common && !line.pen.is_white)
                    .map(|(line, _)| line)
                    .collect()
            })
            .collect();
        let frame = frame(pages.last()?.bounds, &own_lines.concat());
        let contents: Vec<_> = own_lines.iter().map(|lines| Content::new(lines, frame)).collect();
        let [across, down] = [0, 1].map(|axis| overlap(&contents, frame, axis));
        Some(Self { frame, overlap: Vec2::new(across.or(down)?, down.or(across)?), contents })
    }

    /// The sheets, each with its tiles in the order of their pages.
    pub(super) fn sheets(&self) -> Vec<Vec<Tile>> {
        let mut sheets: Vec<_> = (0..self.contents.len()).map(|page| HashMap::from([([0, 0], page)])).collect();
        let mut places: Vec<_> = (0..self.contents.len()).map(|page| (page, [0, 0])).collect();
        for (low, high, axis) in self.links() {
            let ((kept, low_cell), (joined, high_cell)) = (places[low], places[high]);
            let to = neighbour(low_cell, axis, 1);
            let moved = sheets[joined]
                .iter()
                .map(|(cell, &page)| ([0, 1].map(|axis| cell[axis] + to[axis] - high_cell[axis]), page));
            let moved: Vec<_> = moved.collect();
            if kept != joined && moved.iter().all(|&(cell, page)| self.fits(page, cell, &sheets[kept])) {
                moved.iter().for_each(|&(cell, page)| places[page] = (kept, cell));
                sheets[kept].extend(moved);
                sheets[joined].clear();
            }
        }
        let mut sheets: Vec<Vec<_>> = sheets
            .into_iter()
            .filter(|cells| !cells.is_empty())
            .map(|cells| cells.into_iter().map(|(cell, page)| Tile { page, shift: self.shift(cell) }).collect())
            .collect();
        sheets.iter_mut().for_each(|tiles| tiles.sort_by_key(|tile| tile.page));
        sheets.sort_by_key(|tiles| tiles[0].page);
        sheets
    }

    /// Moves into a group the frames and the marks that most pages have, and all that is printed outside the frames.
    pub(super) fn mark_furniture(&self, pages: &mut [Page], group: usize) {
        for (is_common, page) in
            on_most_pages(pages).into_iter().zip(pages).filter(|(is_common, _)| is_common.contains(&true))
        {
            let inside = self.frame.inflate(SAME_MM, SAME_MM);
            for (stroke, is_common) in page.content.strokes.iter_mut().zip(is_common) {
                if is_common || !inside.overlaps(stroke.bounds) {
                    stroke.pen.group = group;
                }
            }
            // A word that the frame clips belongs to the sheet, however far it reaches past that.
            let is_in_margin = |label: &Label| {
                label
                    .letters
                    .iter()
                    .all(|letter| !self.frame.contains(letter.centre) && page.shows(label.group, letter.centre))
            };
            let in_margin: Vec<_> = page.content.labels.iter().map(is_in_margin).collect();
            page.content
                .labels
                .iter_mut()
                .zip(in_margin)
                .filter(|(_, is_in_margin)| *is_in_margin)
                .for_each(|(label, _)| label.group = group);
        }
    }

    /// Ends each cut line in the middle of the overlap, where the next tile's begins. One that differs from it stays.
    pub(super) fn trim(&self, tiles: &[Tile], pages: &mut [Page]) {
        let half = self.overlap / 2.0;
        let window = Clip::of_ring(ring_around(self.frame.inflate(-half.x, -half.y)), None);
        for tile in tiles {
            let near = |other: &&Tile| {
                other.page != tile.page
                    && (self.frame + other.shift).inflate(SAME_MM, SAME_MM).overlaps(self.frame + tile.shift)
            };
            let neighbours: Vec<_> = tiles.iter().filter(near).collect();
            let is_on_neighbour = |place: Point| {
                neighbours
                    .iter()
                    .any(|other| self.contents[other.page].lines.is_within(place + tile.shift - other.shift, SAME_MM))
            };
            let cut_ends = self.contents[tile.page].cut_ends.concat().concat();
            let strokes = &mut pages[tile.page].content.strokes;
            *strokes = std::mem::take(strokes)
                .into_iter()
                .flat_map(|stroke| {
                    let is_cut = cut_ends.iter().any(|end| [stroke.start(), stroke.end()].contains(&end.at));
                    let is_repeated = || {
                        samples(&stroke)
                            .chain(stroke.points.iter().copied())
                            .all(|place| window.shows(place) || is_on_neighbour(place))
                    };
                    if is_cut && is_repeated() { window.cut(stroke) } else { vec![stroke] }
                })
                .collect();
        }
    }

    fn shift(&self, [column, row]: Cell) -> Vec2 {
        let pitch = self.frame.size().to_vec2() - self.overlap;
        Vec2::new(pitch.x * f64::from(column), pitch.y * f64::from(row))
    }

    /// Whether every line that is cut between two pages goes on, if the second lies after the first along an axis.
    fn agree(&self, low: usize, high: usize, axis: usize) -> bool {
        let ([low, high], shift) =
            ([low, high].map(|page| &self.contents[page]), self.shift(neighbour([0, 0], axis, 1)));
        low.cut_ends[axis][1].iter().all(|end| high.lines.is_within(end.at - shift, SAME_MM))
            && high.cut_ends[axis][0].iter().all(|end| low.lines.is_within(end.at + shift, SAME_MM))
    }

    fn fits(&self, page: usize, cell: Cell, sheet: &HashMap<Cell, usize>) -> bool {
        let agrees_along = |axis| {
            sheet.get(&neighbour(cell, axis, 1)).is_none_or(|&high| self.agree(page, high, axis))
                && sheet.get(&neighbour(cell, axis, -1)).is_none_or(|&low| self.agree(low, page, axis))
        };
        !sheet.contains_key(&cell) && (0..2).all(agrees_along)
    }

    /// Two pages that a line runs between, and its axis; the surest first.
    fn links(&self) -> Vec<(usize, usize, usize)> {
        let (pages, mut links) = (0..self.contents.len(), Vec::new());
        for (low, axis) in pages.clone().flat_map(|low| [(low, 0), (low, 1)]) {
            let has_ends = |page: usize, edge: usize| !self.contents[page].cut_ends[axis][edge].is_empty();
            let partners = pages.clone().filter(|&high| high != low && (has_ends(low, 1) || has_ends(high, 0)));
            let partners: Vec<_> = partners.filter(|&high| self.agree(low, high, axis)).collect();
            links.extend(partners.iter().map(|&high| (partners.len() > 1, (low, high, axis))));
        }
        // The edges of a long, straight piece fit on many pages. Those then go as they are read: rightward and down.
        links.sort_by_key(|&(has_rivals, (low, high, axis))| {
            (has_rivals, (low > high) == (axis == 0), low.abs_diff(high))
        });
        links.into_iter().map(|(_, link)| link).collect()
    }
}

impl Content {
    fn new(lines: &[&Stroke], frame: Rect) -> Self {
        let on_edge = |axis: usize, edge: usize| {
            let ends = lines.iter().flat_map(|line| ends_across(line, axis));
            ends.filter(|end| (along(end.at, axis) - edges(frame, axis)[edge]).abs() <= SAME_MM).collect()
        };
        Self {
            lines: Segments::of_all(lines.iter().map(|line| line.points.iter().copied())),
            cut_ends: [0, 1].map(|axis| [0, 1].map(|edge| on_edge(axis, edge))),
        }
    }
}

fn neighbour(mut cell: Cell, axis: usize, steps: i32) -> Cell {
    cell[axis] += steps;
    cell
}

fn along(place: Point, axis: usize) -> f64 {
    place.to_vec2().dot(AXES[axis])
}

fn edges(area: Rect, axis: usize) -> [f64; 2] {
    [area.origin(), Point::new(area.x1, area.y1)].map(|corner| along(corner, axis))
}

/// The ends of an open line that could have been cut by an edge across an axis. A line along that edge was not.
fn ends_across(line: &Stroke, axis: usize) -> impl Iterator<Item = End> + Clone {
    let points = if line.is_ring() { &[] } else { &line.points[..] };
    let ends = [points.first_chunk().copied(), points.last_chunk().map(|&[before, end]| [end, before])];
    let ends = ends.into_iter().flatten().map(|[at, next]| End { at, heading: (at - next).normalize() });
    ends.filter(move |end| end.heading.dot(AXES[axis]) != 0.0)
}

/// For each stroke of each page, whether over half of the pages have it in that place.
fn on_most_pages(pages: &[Page]) -> Vec<Vec<bool>> {
    let all: Vec<_> = pages.iter().flat_map(|page| &page.content.strokes).collect();
    let centres = Boxes::new(all.iter().map(|stroke| Rect::from_points(stroke.centre, stroke.centre)));
    let is_common = |stroke: &Stroke| {
        centres
            .near(stroke.centre, SAME_MM)
            .filter(|&other| are_alike(all[other], stroke))
            .nth(pages.len() / 2)
            .is_some()
    };
    pages.iter().map(|page| page.content.strokes.iter().map(is_common).collect()).collect()
}

/// On each side of the paper, where most lines end.
fn frame(paper: Rect, lines: &[&Stroke]) -> Rect {
    let [[x0, x1], [y0, y1]] = [0, 1].map(|axis| {
        let ends = lines.iter().flat_map(|line| ends_across(line, axis)).map(|end| along(end.at, axis));
        edges(paper, axis)
            .map(|edge| agreed(ends.clone().filter(|end| (end - edge).abs() <= WIDEST_MARGIN_MM)).unwrap_or(edge))
    });
    Rect { x0, y0, x1, y1 }
}

/// How far inside the low edge of one page most lines go on that end on the high edge of another.
fn overlap(contents: &[Content], frame: Rect, axis: usize) -> Option<f64> {
    /// The sine of the angle by which rounding turns a segment of a millimetre.
    const SAME_HEADING: f64 = 0.02;
    let ([low_edge, high_edge], mut depths) = (edges(frame, axis), Vec::new());
    for end in contents.iter().flat_map(|content| &content.cut_ends[axis][1]) {
        let start = end.at - AXES[axis] * (high_edge - low_edge);
        let probe = Line::new(start - AXES[axis] * SAME_MM, start + AXES[axis] * WIDEST_MARGIN_MM);
        for content in contents {
            content.lines.crossings(probe, |hit| {
                let Line { p0, p1 } = content.lines.lines()[hit.segment];
                let goes_on = (p1 - p0).normalize().cross(end.heading).abs() <= SAME_HEADING;
                depths.extend(goes_on.then(|| along(probe.p0.lerp(probe.p1, hit.along), axis) - low_edge));
            });
        }
    }
    agreed(depths.into_iter()).map(|depth| depth.max(0.0))
}

/// The length that comes most often, unless each could be chance.
fn agreed(lengths: impl Iterator<Item = f64>) -> Option<f64> {
    mode(lengths).filter(|&(_, count)| count > 1).map(|(length, _)| length)
}

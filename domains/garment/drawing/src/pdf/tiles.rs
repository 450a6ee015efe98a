//! Which pages are tiles of one sheet, and where each lies on it.
//!
//! A line that runs off a tile is nearly always written whole on it, and clipped. The same line on two pages tells how
//! far apart they are, whatever their margins and their overlap.

use std::collections::HashMap;

use imvar_geometry::Boxes;
use kurbo::{Point, Rect, Size, Vec2};

use super::page::Page;
use crate::Stroke;

/// What two pages' roundings of one line differ by.
pub(super) const SAME_MM: f64 = 0.15;
/// Tiles that are glued by their edges part a line if one is this far from its place in the grid.
pub(super) const ASKEW_MM: f64 = 1.0;

/// Lines of fewer segments, such as rectangles, are often alike by chance.
pub(super) const FEWEST_SEGMENTS: usize = 5;

/// How the pages of a PDF are laid, in rows from the top left, where that has to be said.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tiles {
    /// The pages in a row. With none, each page is a sheet.
    pub columns: usize,
    /// How many pages come before the first tile.
    pub covers: usize,
    /// How much of each page's width is on the next too, or is a margin that is cut off.
    pub overlap_mm: f64,
}

/// A page, and what to add to its places to have the sheet's.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub(super) page: usize,
    pub(super) shift: Vec2,
}

impl Tiles {
    pub(super) fn lay(self, pages: &[Page]) -> Vec<Vec<Tile>> {
        let covers = if self.columns == 0 { pages.len() } else { self.covers.min(pages.len()) };
        let alone = (0..covers).map(|page| vec![Tile { page, shift: Vec2::ZERO }]);
        let tile = |(place, page): (usize, usize)| {
            let pitch = pages[page].bounds.size().to_vec2() - Vec2::splat(self.overlap_mm);
            let (row, column) = (place / self.columns, place % self.columns);
            Tile { page, shift: Vec2::new(pitch.x * column as f64, -pitch.y * row as f64) }
        };
        let tiles: Vec<_> = (covers..pages.len()).enumerate().map(tile).collect();
        alone.chain(Some(tiles).filter(|tiles| !tiles.is_empty())).collect()
    }
}

/// The sheets, each with its tiles in the order of their pages. A page that no line joins to another is a sheet.
pub(super) fn sheets(pages: &[Page]) -> Vec<Vec<Tile>> {
    // By page, the first page of its sheet and its shift from that.
    let mut places: Vec<_> = (0..pages.len()).map(|page| (page, Vec2::ZERO)).collect();
    let links = links(pages);
    let size = pages[links.first().map_or(0, |link| link.0)].bounds.size();
    // Two pages may have further, weaker links, by lines that are alike by chance.
    let best: HashMap<_, _> = links.iter().rev().map(|&(earlier, later, shift)| ((earlier, later), shift)).collect();
    let pitch = usual_pitch(&best.into_values().collect::<Vec<_>>(), size);
    let is_on_grid = |shift: Vec2| {
        let steps = Vec2::new((shift.x / pitch.x).round() * pitch.x, (shift.y / pitch.y).round() * pitch.y);
        (shift - steps).length() <= ASKEW_MM
    };
    let (on_grid, askew): (Vec<_>, Vec<_>) = links.into_iter().partition(|&(.., shift)| is_on_grid(shift));
    for (earlier, later, shift) in on_grid.into_iter().chain(askew) {
        let ((first, to_first), (other, to_other)) = (places[earlier], places[later]);
        // Twin pieces link two sheets at a shift that no tiles have. A single page may only be misplaced.
        let is_single = |sheet| places.iter().filter(|place| place.0 == sheet).count() == 1;
        if first != other && (is_on_grid(shift) || is_single(first) || is_single(other)) {
            let by = to_first + shift - to_other;
            let (kept, joined, by) = if first < other { (first, other, by) } else { (other, first, -by) };
            places.iter_mut().filter(|it| it.0 == joined).for_each(|it| *it = (kept, it.1 + by));
        }
    }
    let mut sheets = vec![Vec::new(); pages.len()];
    places.into_iter().enumerate().for_each(|(page, (first, shift))| sheets[first].push(Tile { page, shift }));
    adopt_by_order(&mut sheets, pages);
    sheets.retain(|tiles| !tiles.is_empty());
    sheets
}

/// Along each axis, the most common of the shifts that could lie between neighbours; else the size of a page.
fn usual_pitch(shifts: &[Vec2], page: Size) -> Vec2 {
    let pitch = |along: fn(Vec2) -> f64, page: f64| {
        let steps = shifts.iter().map(|&shift| along(shift).abs());
        mode(steps.filter(|&step| step > page / 2.0 && step <= page + SAME_MM)).map_or(page, |(step, _)| step)
    };
    Vec2::new(pitch(|shift| shift.x, page.width), pitch(|shift| shift.y, page.height))
}

/// The middle of the most lengths that are the same but for rounding, and how many they are.
pub(super) fn mode(lengths: impl Iterator<Item = f64>) -> Option<(f64, usize)> {
    let mut lengths: Vec<_> = lengths.collect();
    lengths.sort_by(f64::total_cmp);
    let alike = |first: usize| &lengths[first..lengths.partition_point(|&length| length <= lengths[first] + SAME_MM)];
    let most = (0..lengths.len()).map(alike).max_by_key(|alike| alike.len())?;
    Some((most[most.len() / 2], most.len()))
}

/// Two pages, and where the later lies on the earlier; the best attested first.
fn links(pages: &[Page]) -> Vec<(usize, usize, Vec2)> {
    /// A shorter line, such as a ruler's tick, is too much like others.
    const SHORTEST_MM: f64 = 20.0;
    /// Bounds the work where lines of one size abound.
    const MOST_ALIKE: usize = 64;
    let size = |stroke: &Stroke| Rect::from_origin_size(stroke.bounds.size().to_vec2().to_point(), (0.0, 0.0));
    let (mut known, mut by_size) = (Vec::<(usize, &Stroke, bool)>::new(), Boxes::default());
    let mut votes = HashMap::<_, Vec<(Vec2, usize)>>::new();
    for (index, page) in pages.iter().enumerate() {
        let long: Vec<_> = page.lines().filter(|stroke| stroke.size() >= SHORTEST_MM).collect();
        let own = Boxes::new(long.iter().map(|stroke| size(stroke)));
        let like = |boxes: &Boxes, stroke: &Stroke| {
            boxes.near(size(stroke).origin(), SAME_MM).take(MOST_ALIKE).collect::<Vec<_>>()
        };
        // A frame or a ruler that a page has several of says nothing of where the page is.
        let is_single =
            |line: &Stroke| like(&own, line).iter().filter(|&&other| are_alike(long[other], line)).count() == 1;
        let is_cut = |line: &Stroke| line.points.iter().any(|&point| !page.shows(line.pen.group, point));
        let mut new = Vec::new();
        for &stroke in &long {
            // The outline of a piece may have a twin, and be whole on one of its tiles, so each that is like it has a vote.
            let (is_intricate, is_cut) = (stroke.segments >= FEWEST_SEGMENTS, is_cut(stroke));
            if !(is_intricate || (is_cut && is_single(stroke))) {
                continue;
            }
            let alike = like(&by_size, stroke).into_iter().map(|other| known[other]);
            let alike: Vec<_> =
                alike.filter(|&(_, other, was_cut)| (is_cut || was_cut) && are_alike(other, stroke)).collect();
            new.extend((is_intricate || alike.is_empty()).then_some((index, stroke, is_cut)));
            for (earlier, other, _) in alike {
                let (shift, votes) = (other.start() - stroke.start(), votes.entry((earlier, index)).or_default());
                match votes.iter_mut().find(|(other, _)| (*other - shift).length() <= SAME_MM) {
                    Some((_, weight)) => *weight += stroke.segments,
                    None => votes.push((shift, stroke.segments)),
                }
            }
        }
        for line in new {
            by_size.insert(known.len(), size(line.1));
            known.push(line);
        }
    }
    let mut links: Vec<_> =
        votes.into_iter().flat_map(|(pages, votes)| votes.into_iter().map(move |vote| (pages, vote))).collect();
    // Tiles repeat their straight rules and their frames in the same place. A page that is there twice repeats more.
    links.retain(|&(_, (shift, weight))| shift.length() > SAME_MM || weight >= 16);
    let is_in_place = |shift: Vec2| shift.length() <= SAME_MM;
    links.sort_by_key(|&(pages, (shift, weight))| (weight < 3, is_in_place(shift), std::cmp::Reverse(weight), pages));
    links.into_iter().map(|((earlier, later), (shift, _))| (earlier, later, shift)).collect()
}

/// Whether two strokes are one, but for a shift.
pub(super) fn are_alike(a: &Stroke, b: &Stroke) -> bool {
    let places = |it: &Stroke| [it.end(), it.centre, it.bounds.origin(), Point::new(it.bounds.x1, it.bounds.y1)];
    let shift = a.start() - b.start();
    (a.segments, a.pen.style, a.pen.colour) == (b.segments, b.pen.style, b.pen.colour)
        && places(a).into_iter().zip(places(b)).all(|(a, b)| a.distance(b + shift) <= SAME_MM)
}

/// The rows and the columns that a sheet's tiles stand in.
pub(super) struct Grid {
    /// From one tile to the next. Along a single row or column, it is the page's size.
    pub(super) pitch: Vec2,
    /// The column and the row of each tile, from the lower left.
    pub(super) cells: Vec<[i64; 2]>,
    origin: Vec2,
}

impl Grid {
    pub(super) fn of(tiles: &[Tile], pages: &[Page]) -> Self {
        let size = pages[tiles[0].page].bounds.size();
        let axis = |along: fn(Vec2) -> f64, page: f64| {
            let mut places: Vec<_> = tiles.iter().map(|tile| along(tile.shift)).collect();
            places.sort_by(f64::total_cmp);
            let mut steps: Vec<_> = places.windows(2).map(|it| it[1] - it[0]).filter(|&it| it > page / 2.0).collect();
            steps.retain(|&step| step <= page + SAME_MM);
            steps.sort_by(f64::total_cmp);
            let (pitch, middle) = (steps.get(steps.len() / 2).copied().unwrap_or(page), places[places.len() / 2]);
            (pitch, middle - ((middle - places[0]) / pitch).round() * pitch)
        };
        let (x, y) = (axis(|it| it.x, size.width), axis(|it| it.y, size.height));
        let mut grid = Self { pitch: Vec2::new(x.0, y.0), cells: Vec::new(), origin: Vec2::new(x.1, y.1) };
        grid.cells = tiles.iter().map(|tile| grid.cell(tile.shift)).collect();
        grid
    }

    fn cell(&self, shift: Vec2) -> [i64; 2] {
        let from = shift - self.origin;
        [from.x / self.pitch.x, from.y / self.pitch.y].map(|steps| steps.round() as i64)
    }

    pub(super) fn shift(&self, [column, row]: [i64; 2]) -> Vec2 {
        self.origin + Vec2::new(self.pitch.x * column as f64, self.pitch.y * row as f64)
    }

    /// For each way to go through a grid in rows or in columns that its tiles do: the number of each cell.
    pub(super) fn orders(&self) -> impl Iterator<Item = Order> {
        let counts = [0, 1].map(|axis| 1 + self.cells.iter().map(|cell| cell[axis]).max().unwrap_or_default());
        let all =
            (0..8).map(move |way: usize| Order { counts, slow: way & 1, is_reversed: [way & 2 > 0, way & 4 > 0] });
        all.filter(|order| self.cells.is_sorted_by_key(|&cell| order.number(cell)))
    }
}

/// One way to go through a grid.
pub(super) struct Order {
    counts: [i64; 2],
    /// The axis that is gone along once.
    slow: usize,
    is_reversed: [bool; 2],
}

impl Order {
    fn number(&self, cell: [i64; 2]) -> i64 {
        let steps = self.turned(cell);
        steps[self.slow] * self.counts[1 - self.slow] + steps[1 - self.slow]
    }

    fn cell(&self, number: i64) -> Option<[i64; 2]> {
        let (mut steps, across) = ([0; 2], self.counts[1 - self.slow]);
        (steps[self.slow], steps[1 - self.slow]) = (number / across, number % across);
        (0..self.counts[0] * self.counts[1]).contains(&number).then(|| self.turned(steps))
    }

    fn turned(&self, cell: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| if self.is_reversed[axis] { self.counts[axis] - 1 - cell[axis] } else { cell[axis] })
    }
}

/// A tile that is blank, or lies wholly inside a piece, has no line in common with another. Where every other tile's
/// place follows from its page's number, so does this one's.
fn adopt_by_order(sheets: &mut [Vec<Tile>], pages: &[Page]) {
    for first in 0..sheets.len() {
        let tiles = &sheets[first];
        if tiles.len() < 2 {
            continue;
        }
        let grid = Grid::of(tiles, pages);
        let lead =
            |order: &Order, at: usize| i64::try_from(tiles[at].page).unwrap_or_default() - order.number(grid.cells[at]);
        let Some(order) = grid.orders().find(|order| (0..tiles.len()).all(|at| lead(order, at) == lead(order, 0)))
        else {
            continue;
        };
        let (lead, size) = (lead(&order, 0), pages[tiles[0].page].bounds);
        for (number, page) in (0..).zip(0..pages.len()) {
            let is_alone = sheets[page].len() == 1 && pages[page].bounds == size;
            if let Some(cell) = order.cell(number - lead).filter(|_| is_alone) {
                sheets[page].clear();
                sheets[first].push(Tile { page, shift: grid.shift(cell) });
            }
        }
        sheets[first].sort_by_key(|tile| tile.page);
    }
}

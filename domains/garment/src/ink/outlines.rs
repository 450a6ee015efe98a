//! The outermost closed lines of one version, and what lies in or on each.
//!
//! An outline is no guess at a piece. It only says which ink must move as one.

use std::cell::OnceCell;

use foldhash::HashMap;
use imvar_drawing::{Stroke, diagonal};
use imvar_geometry::{Boxes, Contour, Segments, bounds, signed_area, stations};
use kurbo::{Point, Rect};
use smallvec::{SmallVec, smallvec};

use super::marks::{Duty, Ink, Mark};
use crate::rest::Kind;
use crate::sheet::Purpose;

/// A closed line that is smaller may be a mark, and so cannot move by itself.
pub(super) const SMALLEST_MM: f64 = 60.0;
/// Ink this near to an outline is on it, and two outlines that overlap by no more only touch.
pub(super) const ON_EDGE_MM: f64 = 1.0;
/// A nest has no more sizes. Further rings that cross them still move with them.
const MOST_RINGS: usize = 64;

pub(super) fn is_large_ring<P>(stroke: &Stroke<P>) -> bool {
    stroke.is_ring() && stroke.size() >= SMALLEST_MM
}

#[derive(Default)]
pub(super) struct Outlines {
    pub(super) all: Vec<Outline>,
    /// The boxes of all their rings, and the outline and the ring that each is of.
    boxes: Boxes,
    rings: Vec<(usize, usize)>,
    by_block: HashMap<usize, usize>,
    /// Where each mark lies.
    pub(super) places: Vec<Place>,
    /// Likewise each row.
    pub(super) row_places: Vec<Place>,
}

/// A closed line with all that cross it, as the sizes of a nest do; or a block of a DXF.
pub(super) struct Outline {
    /// The largest first. A block whose boundary is in parts has none.
    pub(super) rings: Vec<Ring>,
    pub(super) bounds: Rect,
    pub(super) block: Option<usize>,
    /// The marks and the rows that lie in it, and in no other.
    pub(super) marks: Vec<usize>,
    pub(super) rows: Vec<usize>,
    /// The long marks that touch it from outside, as a cut line does.
    pub(super) fringe: Vec<usize>,
    contour: OnceCell<Option<Contour>>,
}

pub(super) struct Ring {
    pub(super) points: Vec<Point>,
    pub(super) edge: Segments,
}

/// What the pieces tell about the outlines.
#[derive(Default)]
pub(super) struct Hints<'p> {
    /// Closed lines that are drawn in parts.
    pub(super) further: Vec<&'p [Point]>,
    /// Closed lines that cross, and yet do not move as one.
    pub(super) apart: Vec<&'p [Point]>,
    /// The boxes of closed lines that are no outlines.
    pub(super) frames: Vec<Rect>,
}

/// Where some ink lies.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    /// The outlines that it is in or on. Those that have most of it come first.
    pub(super) outlines: SmallVec<[usize; 2]>,
    /// How many of them it may have moved with. With none, it is loose.
    pub(super) holders: usize,
    /// Whether it is in or on only one, with both its ends and its middle.
    pub(super) is_in_one: bool,
}

impl Place {
    pub(super) fn holder(&self) -> Option<usize> {
        self.outlines[..self.holders].first().copied()
    }
}

impl Ring {
    pub(super) fn new(points: &[Point]) -> Self {
        Self { points: points.to_vec(), edge: Segments::new(points.iter().copied()) }
    }

    fn holds(&self, place: Point) -> bool {
        self.edge.encloses(place) || self.edge.is_within(place, ON_EDGE_MM)
    }

    /// Whether a place is inside it, and not only on it.
    pub(super) fn encloses(&self, place: Point) -> bool {
        self.edge.encloses(place) && !self.edge.is_within(place, ON_EDGE_MM)
    }

    /// Places all around it, near enough to each other to find the corner of another that reaches in.
    pub(super) fn samples(&self) -> impl Iterator<Item = Point> + Clone {
        const COUNT: usize = 48;
        stations(&self.points, COUNT).map(|station| station.point)
    }

    /// A place where the insides of two rings overlap.
    pub(super) fn overlap(&self, other: &Self) -> Option<Point> {
        let area = self.edge.bounds().intersect(other.edge.bounds());
        let reaches_into = |own: &Self, other: &Self| {
            let mut places = own.samples().chain(own.points.iter().copied());
            places.find(|&place| area.contains(place) && other.encloses(place))
        };
        let centre = || Some(area.center()).filter(|&centre| self.encloses(centre) && other.encloses(centre));
        (area.area() > 0.0)
            .then(|| centre().or_else(|| reaches_into(self, other)).or_else(|| reaches_into(other, self)))?
    }
}

impl Outline {
    fn new(block: Option<usize>) -> Self {
        let (rings, marks, rows, fringe) = Default::default();
        Self { rings, bounds: bounds([]), block, marks, rows, fringe, contour: OnceCell::new() }
    }

    pub(super) fn contour(&self) -> Option<&Contour> {
        self.contour.get_or_init(|| Contour::new(&self.rings.first()?.points)).as_ref()
    }

    pub(super) fn distance(&self, place: Point) -> f64 {
        self.rings.iter().map(|ring| ring.edge.distance(place)).fold(f64::INFINITY, f64::min)
    }
}

impl Outlines {
    /// The outlines of some ink.
    pub(super) fn new(ink: &Ink, Hints { further, apart, frames }: &Hints) -> Self {
        let mut outlines = Self::default();
        let source = ink.source;
        let is_a_backdrop = |stroke: &Stroke| {
            let meaning = source.meanings[stroke.pen.group];
            meaning.hint == Some(Purpose::Aside(Kind::Frame)) || frames.contains(&stroke.bounds)
        };
        let mut rings: Vec<(&[Point], Option<usize>)> = further.iter().map(|&ring| (ring, None)).collect();
        for marks in ink.marks.chunk_by(|a, b| std::ptr::eq(a.stroke, b.stroke)) {
            let (stroke, block) = (marks[0].stroke, marks[0].block);
            if marks[0].duty == Duty::Required && is_large_ring(stroke) && !is_a_backdrop(stroke) {
                rings.push((&stroke.points, block));
            }
            block.into_iter().for_each(|block| _ = outlines.of_block(block));
        }
        for &ring in apart.iter().filter(|_| !ink.has_blocks()) {
            outlines.all.push(Outline::new(None));
            outlines.add_to(outlines.all.len() - 1, Ring::new(ring));
        }
        rings.sort_by_cached_key(|(ring, _)| std::cmp::Reverse(signed_area(ring).abs() as u64));
        rings.into_iter().for_each(|(ring, block)| outlines.add(Ring::new(ring), block));

        let elements = ink.marks.chunk_by(|a, b| a.stroke.pen.group == b.stroke.pen.group);
        let shared: Vec<_> = elements.map(|marks| (outlines.place_of_all(marks), marks)).collect();
        let marks = shared.iter().flat_map(|(place, marks)| marks.iter().map(move |mark| (place, mark)));
        for (number, (shared, mark)) in marks.enumerate() {
            let is_required = mark.duty == Duty::Required;
            // What shows of a line moves with the whole line.
            let is_a_part = mark.bounds != mark.stroke.bounds && mark.stroke.bounds.contains_rect(mark.bounds);
            let is_more_of_the_last =
                is_a_part && number > 0 && std::ptr::eq(ink.marks[number - 1].stroke, mark.stroke);
            let place = match (mark.anchor(), shared) {
                (Some(anchor), _) => outlines.place(&[anchor], mark.block),
                (_, Some(shared)) => shared.clone(),
                _ if is_more_of_the_last => outlines.places[number - 1].clone(),
                _ => outlines.place(if is_a_part { &mark.stroke.points } else { &mark.points }, mark.block),
            };
            match (place.holders, &place.outlines[..]) {
                (1, &[holder, ..]) if is_required => {
                    let outline = &mut outlines.all[holder];
                    outline.marks.push(number);
                    outline.bounds = outline.bounds.union(mark.bounds);
                }
                (0, &[touched]) if is_required => outlines.all[touched].fringe.push(number),
                _ => {}
            }
            outlines.places.push(place);
        }
        for (number, row) in ink.rows.iter().enumerate() {
            let place = outlines.place(&row.places(), row.block);
            if let Some(holder) = place.holder().filter(|_| row.duty == Duty::Required) {
                outlines.all[holder].rows.push(number);
            }
            outlines.row_places.push(place);
        }
        outlines
    }

    fn of_block(&mut self, block: usize) -> usize {
        *self.by_block.entry(block).or_insert_with(|| {
            self.all.push(Outline::new(Some(block)));
            self.all.len() - 1
        })
    }

    /// Rings come from the largest to the smallest.
    fn add(&mut self, ring: Ring, block: Option<usize>) {
        let rings = self.boxes.overlapping(ring.edge.bounds()).take(MOST_RINGS).map(|number| self.rings[number]);
        let near: Vec<_> = rings.map(|(outline, ring)| (outline, &self.all[outline].rings[ring])).collect();
        let own_block = block.map(|block| self.by_block[&block]);
        let is_inside = |outer: &Ring| ring.samples().all(|place| outer.holds(place));
        if near.iter().any(|&(outline, outer)| own_block.is_none_or(|own| own == outline) && is_inside(outer)) {
            return;
        }
        let crossed = || near.iter().find(|(_, other)| other.overlap(&ring).is_some()).map(|&(outline, _)| outline);
        let host = own_block.or_else(crossed).unwrap_or_else(|| {
            self.all.push(Outline::new(None));
            self.all.len() - 1
        });
        if self.all[host].rings.len() < MOST_RINGS {
            self.add_to(host, ring);
        }
    }

    fn add_to(&mut self, host: usize, ring: Ring) {
        let (outline, area) = (&mut self.all[host], ring.edge.bounds());
        self.boxes.insert(self.rings.len(), area.inflate(ON_EDGE_MM, ON_EDGE_MM));
        self.rings.push((host, outline.rings.len()));
        outline.bounds = outline.bounds.union(area);
        outline.rings.push(ring);
    }

    /// Where each of the many marks of one element lies, such as a logo, if no outline comes near any of them.
    fn place_of_all(&self, marks: &[Mark]) -> Option<Place> {
        let [first, _, _, ..] = marks else { return None };
        let area = marks.iter().fold(first.bounds, |whole, mark| whole.union(mark.bounds).union(mark.stroke.bounds));
        let comes_near = |(outline, ring): (usize, usize)| {
            self.all[outline].rings[ring].edge.is_within(area.center(), diagonal(area) / 2.0 + ON_EDGE_MM)
        };
        let is_clear = !self.boxes.overlapping(area).map(|number| self.rings[number]).any(comes_near);
        is_clear.then(|| self.place(&[area.center()], first.block))
    }

    /// Where a line lies.
    pub(super) fn place(&self, line: &[Point], block: Option<usize>) -> Place {
        /// Of a long line. A short one has only its ends and its middle.
        const SAMPLES: usize = 7;
        if let Some(&outline) = block.and_then(|block| self.by_block.get(&block)) {
            return Place { outlines: smallvec![outline], holders: 1, is_in_one: true };
        }
        if self.all.is_empty() {
            return Place::default();
        }
        let size = diagonal(bounds(line.iter().copied()));
        let mut samples: SmallVec<[Point; 3 + SAMPLES]> = smallvec![line[0], line[line.len() / 2]];
        samples.extend(line.last().copied().filter(|&end| end != line[0]));
        let (ends_and_middle, mut is_in_any) = (samples.len(), true);
        if size >= SMALLEST_MM {
            samples.extend(stations(line, SAMPLES).map(|station| station.point));
        }
        let (mut counts, mut held) = (SmallVec::<[(usize, usize); 2]>::new(), SmallVec::<[usize; 2]>::new());
        for (index, &sample) in samples.iter().enumerate() {
            let rings = self.boxes.near(sample, 0.0).map(|number| self.rings[number]);
            held.clear();
            for (outline, ring) in rings {
                if !held.contains(&outline) && self.all[outline].rings[ring].holds(sample) {
                    held.push(outline);
                }
            }
            is_in_any &= index >= ends_and_middle || !held.is_empty();
            for &outline in &held {
                match counts.iter_mut().find(|(known, _)| *known == outline) {
                    Some((_, count)) => *count += 1,
                    None => counts.push((outline, 1)),
                }
            }
        }
        counts.sort_by_key(|&(outline, count)| (std::cmp::Reverse(count), outline));
        let most = counts.first().map_or(0, |&(_, count)| count);
        let is_held = size < SMALLEST_MM || 2 * most > samples.len();
        // A line that has neither end in an outline only passes over it, as a grid's does.
        let has_an_end_in = |outline: usize| {
            [line[0], line[line.len() - 1]]
                .iter()
                .any(|&end| self.all[outline].rings.iter().any(|ring| ring.holds(end)))
        };
        let is_held = is_held && (size < SMALLEST_MM || line[0] == line[line.len() - 1] || has_an_end_in(counts[0].0));
        let holders = counts.iter().filter(|&&(_, count)| is_held && count == most).count();
        let is_in_one = is_in_any && counts.len() == 1;
        Place { outlines: counts.into_iter().map(|(outline, _)| outline).collect(), holders, is_in_one }
    }

    /// Whether a place is inside any of them, and not only on it.
    pub(super) fn encloses(&self, place: Point) -> bool {
        let mut near = self.boxes.near(place, 0.0).map(|number| self.rings[number]);
        near.any(|(outline, ring)| self.all[outline].rings[ring].encloses(place))
    }

    /// The outlines that are within some reach of an area, with their distances from its middle, the nearest first.
    pub(super) fn near(&self, area: Rect, reach: f64) -> Vec<(f64, usize)> {
        /// Bounds the work in a crowd.
        const MOST: usize = 16;
        let rings = self.boxes.overlapping(area.inflate(reach, reach)).take(MOST);
        let mut near: Vec<_> = rings.map(|number| self.rings[number].0).collect();
        near.sort_unstable();
        near.dedup();
        let mut near: Vec<_> = near.into_iter().map(|it| (self.all[it].distance(area.center()), it)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near
    }
}

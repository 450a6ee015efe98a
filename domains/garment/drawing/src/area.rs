//! The inside of some rings.

use std::rc::Rc;

use imvar_geometry::{Segments, bounds, length, signed_area};
use kurbo::{Line, Point, Rect, Vec2};

use crate::diagonal;

/// How rings that overlap or nest decide what is inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FillRule {
    #[default]
    NonZero,
    EvenOdd,
}

/// Rings that are cheap to put in many places, as those of a symbol are.
#[derive(Clone)]
pub(crate) struct Rings {
    unshifted: Rc<[Vec<Point>]>,
    shift: Vec2,
    pub(crate) bounds: Rect,
    /// The diagonal of the largest. One fill may be a whole row of dots or dashes.
    pub(crate) largest_mm: f64,
    /// That of the shape that they enclose, if its holes run the other way round.
    pub(crate) mean_width_mm: f64,
}

impl From<Vec<Vec<Point>>> for Rings {
    fn from(rings: Vec<Vec<Point>>) -> Self {
        let boxes: Vec<_> = rings.iter().map(|ring| bounds(ring.iter().copied())).collect();
        let area: f64 = rings.iter().map(|ring| signed_area(ring)).sum();
        Self {
            shift: Vec2::ZERO,
            bounds: boxes.iter().fold(bounds([]), |whole, &own| whole.union(own)),
            largest_mm: boxes.into_iter().map(diagonal).fold(0.0, f64::max),
            mean_width_mm: 2.0 * area.abs() / rings.iter().map(|ring| length(ring)).sum::<f64>(),
            unshifted: rings.into(),
        }
    }
}

impl Rings {
    pub(crate) fn shifted(&self, by: Vec2) -> Self {
        Self { shift: self.shift + by, bounds: self.bounds + by, ..self.clone() }
    }

    pub(crate) fn area(&self, rule: FillRule) -> Area {
        let shifted = |ring: &Vec<Point>| ring.iter().map(|&point| point + self.shift).collect();
        Area::new(self.unshifted.iter().map(shifted).collect(), rule)
    }
}

pub(crate) struct Area {
    pub(crate) rings: Vec<Vec<Point>>,
    pub(crate) edge: Segments,
    rule: FillRule,
}

impl Area {
    pub(crate) fn new(rings: Vec<Vec<Point>>, rule: FillRule) -> Self {
        Self { edge: Segments::of_all(rings.iter().map(|ring| ring.iter().copied())), rings, rule }
    }

    pub(crate) fn contains(&self, point: Point) -> bool {
        let winding = self.edge.winding(point);
        if self.rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
    }
}

/// The ring around a rectangle, which starts at (x0, y0) and goes to (x1, y0) first.
pub(crate) fn ring_around(Rect { x0, y0, x1, y1 }: Rect) -> Vec<Point> {
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)].map(Point::from).into()
}

/// Splits a line where it crosses some edges, and returns the runs that `keeps` accepts; `None` if that is all of it.
///
/// `crossings` adds the shares of a segment at which an edge crosses it.
pub(crate) fn split_runs(
    points: &[Point],
    mut crossings: impl FnMut(Line, &mut Vec<f64>),
    mut keeps: impl FnMut(Line) -> bool,
) -> Option<Vec<Vec<Point>>> {
    if let [dot] = *points {
        return (!keeps(Line::new(dot, dot))).then(Vec::new);
    }
    let (mut runs, mut is_whole, mut shares) = (Vec::<Vec<Point>>::new(), true, Vec::new());
    for ends in points.windows(2) {
        shares.clear();
        shares.extend([0.0, 1.0]);
        crossings(Line::new(ends[0], ends[1]), &mut shares);
        shares.sort_by(f64::total_cmp);
        for span in shares.windows(2) {
            let [from, to] =
                [span[0], span[1]].map(|share| if share < 1.0 { ends[0].lerp(ends[1], share) } else { ends[1] });
            match runs.last_mut() {
                _ if from == to => {}
                _ if !keeps(Line::new(from, to)) => is_whole = false,
                Some(run) if run.last() == Some(&from) => run.push(to),
                _ => runs.push(vec![from, to]),
            }
        }
    }
    // A ring that is cut once is one line, wherever it started.
    if !is_whole && runs.len() > 1 && runs[0].first() == runs[runs.len() - 1].last() {
        let first = runs.remove(0);
        runs.last_mut().into_iter().for_each(|last| last.extend(&first[1..]));
    }
    (!is_whole).then_some(runs)
}

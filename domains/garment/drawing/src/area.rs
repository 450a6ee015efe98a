//! The inside of some rings.

use imvar_geometry::Segments;
use kurbo::{Line, Point, Rect};

/// How rings that overlap or nest decide what is inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FillRule {
    #[default]
    NonZero,
    EvenOdd,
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
        let (bounds, mut winding) = (self.edge.bounds(), 0);
        if bounds.contains(point) {
            let outward = Line::new(point, (bounds.x1 + 1.0, point.y));
            self.edge.crossings(outward, |hit| winding += if hit.leftward { 1 } else { -1 });
        }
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

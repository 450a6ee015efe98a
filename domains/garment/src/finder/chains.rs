//! Links lines end to end, as far as they do not fork.

use std::rc::Rc;

use imvar_drawing::TOUCHING_MM;
use kurbo::{Line, ParamCurveNearest, Point, Rect};

use super::index::Index;
use super::scale::{ASKEW, CROWD, MUCH, OVERSHOOT_MM};
use crate::sheet::Stroke;

/// A line, with the indices of the strokes of the sheet that it is made of.
#[derive(Clone)]
pub(super) struct Chain {
    pub(super) line: Stroke,
    pub(super) sources: Vec<usize>,
}

/// Chains that follow each other.
pub(super) struct Run {
    pub(super) parts: Vec<Rc<Chain>>,
    /// The parts as one line, with their overshoots.
    pub(super) whole: Rc<Chain>,
    pub(super) is_closed: bool,
}

impl Chain {
    /// A line that some parts draw, with the pen of the longest.
    pub(super) fn of(parts: &[Rc<Self>], points: Vec<Point>) -> Self {
        let lines = parts.iter().map(|part| &part.line);
        let pen = lines.clone().max_by(|a, b| a.size().total_cmp(&b.size())).map(|it| it.pen.clone());
        let line = Stroke::new(points, lines.map(|line| line.segments).sum(), pen.unwrap_or_default());
        Self { line, sources: parts.iter().flat_map(|part| part.sources.iter().copied()).collect() }
    }
}

/// Makes one stroke of those that touch end to end.
pub(crate) fn join(strokes: Vec<Stroke>) -> Vec<Stroke> {
    let (open, mut joined): (Vec<_>, Vec<_>) = strokes.into_iter().partition(|it| !it.is_ring() && it.points.len() > 1);
    let chains: Vec<_> = open.into_iter().map(|line| Rc::new(Chain { line, sources: Vec::new() })).collect();
    joined.extend(link(&chains, TOUCHING_MM).iter().map(|run| run.whole.line.clone()));
    joined
}

/// The stretch from each end of a line that may be overshoot, as a straight line.
pub(super) fn tails(line: &Stroke) -> [Line; 2] {
    let reach = OVERSHOOT_MM.min(MUCH * line.size());
    let tail = |end: Point, mut onward: &mut dyn Iterator<Item = &Point>| {
        let beyond = (&mut onward).find(|it| it.distance(end) >= reach).copied();
        Line::new(end, beyond.map_or(end, |it| end.lerp(it, reach / it.distance(end))))
    };
    [tail(line.start(), &mut line.points.iter()), tail(line.end(), &mut line.points.iter().rev())]
}

/// Whether two tails run side by side, as those of two sizes do. They are not one line that turns back.
pub(super) fn run_together(a: Line, b: Line) -> bool {
    (a.p1 - a.p0).normalize().dot((b.p1 - b.p0).normalize()) > 1.0 - ASKEW * ASKEW
}

/// Two ends are linked if they meet each other, and no third. They meet within `reach` or, if that is more than
/// touching, where they cross.
pub(super) fn link(chains: &[Rc<Chain>], reach: f64) -> Vec<Run> {
    let ends: Vec<_> = chains.iter().flat_map(|it| tails(&it.line)).collect();
    let may_cross = reach > TOUCHING_MM;
    let area = |end: usize| Rect::from_points(ends[end].p0, if may_cross { ends[end].p1 } else { ends[end].p0 });
    let all = Index::new(0..ends.len(), area);
    let parts = |a: Line, b: Line| (a.p1 - a.p0).cross(b.p0 - a.p0) * (a.p1 - a.p0).cross(b.p1 - a.p0) < 0.0;
    let ends_on = |a: Line, b: Line| a.nearest(b.p0, 0.0).distance_sq.sqrt() <= reach / 2.0 && b.length() > 2.0 * reach;
    let cross = |a: Line, b: Line| (parts(a, b) && parts(b, a)) || ends_on(a, b) || ends_on(b, a);
    let only_neighbour = |end: usize| {
        let size = chains[end / 2].line.size();
        // A dash reaches no further than it is long, or it would meet the next but one too.
        let meets =
            |other: Line| ends[end].p0.distance(other.p0) <= reach.min(size) || (may_cross && cross(ends[end], other));
        let near = all.within(area(end).inflate(reach, reach)).take(CROWD);
        let mut near = near.filter(|&it| it != end && (size > 2.0 * reach || it != end ^ 1) && meets(ends[it]));
        near.next().filter(|&other| near.next().is_none() && !run_together(ends[end], ends[other]))
    };
    let neighbours: Vec<_> = (0..ends.len()).map(only_neighbour).collect();
    let partner = |end: usize| neighbours[end].filter(|&other| neighbours[other] == Some(end));

    let mut is_free = vec![true; chains.len()];
    // What is left after the runs from loose ends is closed.
    let starts = (0..ends.len()).filter(|&end| partner(end).is_none()).chain((0..ends.len()).step_by(2));
    let run = |start: usize| {
        let entries = std::iter::successors(Some(start), |&end| partner(end ^ 1));
        let entries: Vec<_> = entries.take_while(|&end| std::mem::take(&mut is_free[end / 2])).collect();
        let parts: Vec<_> = entries.iter().map(|&end| chains[end / 2].clone()).collect();
        let onward = |&end: &usize| {
            let points = &chains[end / 2].line.points;
            (0..points.len()).map(move |step| points[if end % 2 == 0 { step } else { points.len() - 1 - step }])
        };
        let whole = match &parts[..] {
            [] => return None,
            [only] => only.clone(),
            _ => Rc::new(Chain::of(&parts, entries.iter().flat_map(onward).collect())),
        };
        Some(Run { parts, whole, is_closed: partner(start).is_some() })
    };
    starts.filter_map(run).collect()
}

//! Links lines end to end, as far as they do not fork.

use imvar_drawing::TOUCHING_MM;
use imvar_geometry::Boxes;
use kurbo::{Line, ParamCurveNearest, Point, Rect};

use super::scale::{ASKEW, CROWD, MUCH, OVERSHOOT_MM};
use crate::sheet::Stroke;

/// A line, with the indices of the strokes of the sheet that it is made of.
#[derive(Clone)]
pub(super) struct Chain {
    pub(super) line: Stroke,
    pub(super) sources: Vec<usize>,
}

/// Chains that follow each other, each turned to run the same way.
pub(super) struct Run {
    pub(super) parts: Vec<Chain>,
    pub(super) is_closed: bool,
}

/// Makes one stroke of those that touch end to end.
pub(crate) fn join(strokes: Vec<Stroke>) -> Vec<Stroke> {
    let (open, mut joined): (Vec<_>, Vec<_>) = strokes.into_iter().partition(|it| !it.is_ring() && it.points.len() > 1);
    let chains = open.into_iter().map(|line| Chain { line, sources: Vec::new() });
    joined.extend(link(chains.collect(), TOUCHING_MM).iter().map(|run| run.joined().line));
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
pub(super) fn link(chains: Vec<Chain>, reach: f64) -> Vec<Run> {
    let ends: Vec<_> = chains.iter().flat_map(|it| tails(&it.line)).collect();
    let may_cross = reach > TOUCHING_MM;
    let area = |end: &Line| Rect::from_points(end.p0, if may_cross { end.p1 } else { end.p0 });
    let boxes = Boxes::new(ends.iter().map(area));
    let parts = |a: Line, b: Line| (a.p1 - a.p0).cross(b.p0 - a.p0) * (a.p1 - a.p0).cross(b.p1 - a.p0) < 0.0;
    let ends_on = |a: Line, b: Line| a.nearest(b.p0, 0.0).distance_sq.sqrt() <= reach / 2.0 && b.length() > 2.0 * reach;
    let cross = |a: Line, b: Line| (parts(a, b) && parts(b, a)) || ends_on(a, b) || ends_on(b, a);
    let meet = |a: Line, b: Line| a.p0.distance(b.p0) <= reach || (may_cross && cross(a, b));
    let only_neighbour = |end: usize| {
        let is_long = chains[end / 2].line.size() > 2.0 * reach;
        let near = boxes.overlapping(area(&ends[end]).inflate(reach, reach)).take(CROWD);
        let mut near = near.filter(|&it| it != end && (is_long || it != end ^ 1) && meet(ends[end], ends[it]));
        near.next().filter(|&other| near.next().is_none() && !run_together(ends[end], ends[other]))
    };
    let neighbours: Vec<_> = (0..ends.len()).map(only_neighbour).collect();
    let partner = |end: usize| neighbours[end].filter(|&other| neighbours[other] == Some(end));

    let mut chains: Vec<_> = chains.into_iter().map(Some).collect();
    // What is left after the runs from loose ends is closed.
    let starts = (0..ends.len()).filter(|&end| partner(end).is_none()).chain((0..ends.len()).step_by(2));
    let run = |start: usize| {
        let parts = std::iter::successors(Some(start), |&end| partner(end ^ 1)).map_while(|end| {
            let mut chain = chains[end / 2].take()?;
            if end % 2 == 1 {
                chain.line.points.reverse();
            }
            Some(chain)
        });
        Run { parts: parts.collect(), is_closed: partner(start).is_some() }
    };
    starts.map(run).filter(|run| !run.parts.is_empty()).collect()
}

impl Run {
    /// As one line, with the pen of its longest part.
    pub(super) fn joined(&self) -> Chain {
        let lines = || self.parts.iter().map(|part| &part.line);
        let longest = lines().max_by(|a, b| a.size().total_cmp(&b.size())).unwrap_or(&self.parts[0].line);
        let points = || lines().flat_map(|line| line.points.iter().copied()).collect();
        let line = match self.parts.len() {
            1 => longest.clone(),
            _ => Stroke::new(points(), lines().map(|line| line.segments).sum(), longest.pen.clone()),
        };
        Chain { line, sources: self.parts.iter().flat_map(|part| part.sources.iter().copied()).collect() }
    }
}

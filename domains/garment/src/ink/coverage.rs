//! The runs of a line that the other version's ink does not cover.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use imvar_drawing::{StrokeStyle, Tip, diagonal};
use imvar_geometry::{Boxes, Gap, Nearest, Segments, length};
use kurbo::{Affine, Line, ParamCurve, ParamCurveNearest, Point, Rect};

use super::LIMIT_MM;
use super::marks::{Duty, Ink, Mark, SAME_LETTER_MM};
use crate::sheet::as_head;

/// How exactly the end of a run is found.
const ACCURACY_MM: f64 = 0.04;
/// Bounds the search where many marks share one place.
const MOST_TRIED: usize = 24;

/// One way to lay some ink on the other version.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    /// From its own version to the other.
    pub(super) motion: Affine,
    /// The only block of the other version that counts, since blocks may all lie in one place.
    pub(super) block: Option<usize>,
}

impl Way {
    pub(super) fn of(motion: Affine) -> Self {
        Self { motion, block: None }
    }

    pub(super) fn admits(self, block: Option<usize>) -> bool {
        self.block.is_none() || block.is_none() || self.block == block
    }
}

/// A part of a mark that the other version lacks.
#[derive(Debug)]
pub(super) struct Run {
    /// Its place in [`Ink::marks`].
    pub(super) mark: usize,
    /// In its own version.
    pub(super) points: Vec<Point>,
    /// From its farthest place to the other version's ink, both in its own version. Infinite if there is none.
    pub(super) gap: Gap,
    /// How it was laid on the other version.
    pub(super) motion: Affine,
}

/// One version's ink, indexed for the other's questions. Each index is built when it is first asked for.
#[derive(Default)]
pub(super) struct Targets {
    /// The x of each mark's first point with its number, in order.
    starts: OnceCell<Vec<(f64, usize)>>,
    lines: RefCell<HashMap<StatementAndBlock, Rc<Lines>>>,
    by_block: OnceCell<HashMap<Option<usize>, Vec<usize>>>,
    letters: OnceCell<Segments>,
    partly_hidden: OnceCell<Segments>,
    /// The tip of each, and the width of its line.
    arrowheads: OnceCell<(Boxes, Vec<f64>)>,
}

type StatementAndBlock = (Option<u64>, Option<usize>);
/// Whether a run beside some segment does not count.
type IsAGap<'g> = &'g dyn Fn(&[Point], usize) -> bool;

struct Lines {
    segments: Segments,
    /// The mark of each segment.
    marks: Vec<usize>,
    /// The width of the widest line.
    widest_mm: f64,
}

impl Ink<'_> {
    /// Whether it has all of a mark of the other version.
    pub(super) fn covers(&self, mark: &Mark, way: Way) -> bool {
        self.has_twin(mark, way) || self.follow(mark, way, true).is_empty() || self.has_arrowhead(mark, way)
    }

    /// An arrowhead may grow with the width of its line, which is only style.
    fn has_arrowhead(&self, mark: &Mark, way: Way) -> bool {
        let Some(Tip { at, width: Some(own_width), .. }) = as_head(mark.stroke) else { return false };
        let (places, widths) = self.targets.arrowheads.get_or_init(|| {
            let tips = self.marks.iter().filter_map(|mark| mark.stroke.pen.tip);
            let (places, widths): (Vec<_>, _) =
                tips.filter_map(|tip| Some((Rect::from_points(tip.at, tip.at), tip.width?))).unzip();
            (Boxes::new(places), widths)
        });
        places.near(way.motion * at, mark.tolerance_mm).take(MOST_TRIED).any(|head| {
            let motion = way.motion * Affine::scale_about(widths[head] / own_width, at);
            self.follow(mark, Way { motion, ..way }, true).is_empty()
        })
    }

    /// The runs that it lacks of the other version's mark with this number.
    pub(super) fn lacking_runs(&self, mark: &Mark, number: usize, way: Way) -> Vec<Run> {
        let back = way.motion.inverse();
        let run = |(points, gap): (Vec<Point>, Gap)| Run {
            mark: number,
            points: points.into_iter().map(|point| back * point).collect(),
            gap: Gap { from: back * gap.from, to: back * gap.to, ..gap },
            motion: way.motion,
        };
        let runs = self.as_a_whole(mark, way).map_or_else(|| self.follow(mark, way, false), |whole| vec![whole]);
        runs.into_iter().map(run).collect()
    }

    /// An emblem is one run if some place on it is clearly past its limit. Which other parts
    /// of its edge happen to lie on ink says nothing.
    fn as_a_whole(&self, mark: &Mark, way: Way) -> Option<(Vec<Point>, Gap)> {
        /// Places are tried a few at a time, until one is found.
        const SAMPLES: [usize; 2] = [4, 24];
        if !mark.is_an_emblem {
            return None;
        }
        let lines = self.lines(mark.statement, way.block);
        let points: Vec<_> = mark.points.iter().map(|&point| way.motion * point).collect();
        let gap_at = |&from: &Point| {
            lines.segments.nearest(from).map(|Nearest { point, distance, .. }| Gap { distance, from, to: point })
        };
        let widest = SAMPLES.into_iter().find_map(|count| {
            let gaps = points.iter().step_by(points.len().div_ceil(count)).filter_map(gap_at);
            gaps.max_by(|a, b| a.distance.total_cmp(&b.distance))
                .filter(|gap| gap.distance > mark.limit_mm() + lines.widest_mm)
        })?;
        Some((points, widest))
    }

    /// Whether all of a mark lies on lines of its own that are hidden in part.
    pub(super) fn hides_some_of(&self, mark: &Mark, way: Way) -> bool {
        let lines = self.targets.partly_hidden.get_or_init(|| {
            let strokes = self.source.drawing.strokes.iter().filter(|stroke| stroke.is_partly_hidden());
            Segments::of_all(strokes.map(|stroke| stroke.points.iter().copied()))
        });
        Walk::stays_on(lines, &|_| mark.tolerance_mm, &mark.points, way)
    }

    /// Whether its lines or the outlines of its letters have all of a ring.
    pub(super) fn covers_ring(&self, ring: &[Point], way: Way) -> bool {
        Walk::stays_on(&self.lines(None, way.block).segments, &|_| SAME_LETTER_MM, ring, way)
            || self.has_letters_along(ring, way)
    }

    fn has_letters_along(&self, ring: &[Point], way: Way) -> bool {
        let outlines = self.targets.letters.get_or_init(|| {
            let letters = self.source.drawing.labels.iter().flat_map(|label| &label.letters);
            Segments::of_all(letters.filter_map(imvar_drawing::Letter::outline).flatten())
        });
        Walk::stays_on(outlines, &|_| SAME_LETTER_MM, ring, way)
    }

    /// Most marks are drawn point for point as they were, which is far quicker to see than their distance.
    fn has_twin(&self, mark: &Mark, way: Way) -> bool {
        let starts = self.targets.starts.get_or_init(|| {
            let mut starts: Vec<_> = self.marks.iter().map(|mark| mark.points[0].x).zip(0..).collect();
            starts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            starts
        });
        let (start, reach) = ((way.motion * mark.points[0]).x, mark.tolerance_mm);
        let near = starts[starts.partition_point(|&(x, _)| x < start - reach)..].iter();
        near.take_while(|&&(x, _)| x <= start + reach).take(MOST_TRIED).map(|&(_, other)| &self.marks[other]).any(
            |other| {
                let is_near =
                    |(&own, &other): (&Point, &Point)| (way.motion * own).distance_squared(other) <= reach * reach;
                other.points.len() == mark.points.len()
                    && way.admits(other.block)
                    && answers_to(other, mark.statement)
                    && mark.points.iter().zip(other.points.iter()).all(is_near)
            },
        )
    }

    /// The uncovered runs, in this version's coordinates. With `stops_early`, not all of them.
    fn follow(&self, mark: &Mark, way: Way, stops_early: bool) -> Vec<(Vec<Point>, Gap)> {
        let lines = self.lines(mark.statement, way.block);
        let mark_at = |segment: usize| &self.marks[lines.marks[segment]];
        let reach = |segment: usize| mark.tolerance_mm + room_for_width(mark, mark_at(segment));
        let is_dashed = !mark.is_fill && matches!(mark.stroke.pen.style, StrokeStyle::Dashed(_));
        let is_a_gap = |run: &[Point], beside: usize| is_between_dashes(mark, run, mark_at(beside));
        let mut walk = Walk::new(&lines.segments, &reach, stops_early);
        walk.most_reach = if mark.is_fill { mark.tolerance_mm + lines.widest_mm } else { 0.0 };
        walk.is_a_gap = is_dashed.then_some(&is_a_gap);
        walk.along(mark.points.iter().map(|&point| way.motion * point));
        let runs = walk.finish();
        // It may be a letter, which this version has as text.
        if !runs.is_empty() && mark.is_fill && self.has_letters_along(&mark.points, way) { Vec::new() } else { runs }
    }

    fn lines(&self, statement: Option<u64>, block: Option<usize>) -> Rc<Lines> {
        let build = || {
            let by_block = self.targets.by_block.get_or_init(|| {
                let mut by_block = HashMap::<_, Vec<_>>::default();
                self.marks
                    .iter()
                    .zip(0..)
                    .for_each(|(mark, number)| by_block.entry(mark.block).or_default().push(number));
                by_block
            });
            let mut numbers: Vec<usize> = match block {
                Some(_) => [block, None].iter().filter_map(|block| by_block.get(block)).flatten().copied().collect(),
                None => (0..self.marks.len()).collect(),
            };
            numbers.retain(|&number| answers_to(&self.marks[number], statement));
            let lines: Vec<_> = numbers.iter().map(|&number| (&self.marks[number].points[..], number)).collect();
            let (segments, marks) = Segments::of_numbered_lines(&lines);
            let lines = numbers.iter().map(|&number| &self.marks[number]).filter(|mark| !mark.is_fill);
            Rc::new(Lines {
                segments,
                marks,
                widest_mm: lines.map(|line| line.stroke.pen.width_mm).fold(0.0, f64::max),
            })
        };
        Rc::clone(self.targets.lines.borrow_mut().entry((statement, block)).or_insert_with(build))
    }
}

/// Whether a mark can stand for one of the other version with this statement.
fn answers_to(mark: &Mark, statement: Option<u64>) -> bool {
    // A point that only says where a line turns is no line.
    let is_a_turn = mark.statement.is_none() && mark.duty == Duty::Required;
    !is_a_turn && (mark.statement.is_none() || statement.is_none() || mark.statement == statement)
}

/// How much further apart two marks may be, because one is a line and the other a fill that is as thin as that line.
fn room_for_width(own: &Mark, other: &Mark) -> f64 {
    /// In widths of the line: from its middle to the tip of a mitred right angle, and the widest such fill.
    const SHAPE: (f64, f64) = (0.75, 1.5);
    let (line, fill) = if own.is_fill { (other, own) } else { (own, other) };
    let width = line.stroke.pen.width_mm;
    if !line.is_fill && fill.is_fill && fill.stroke.pen.width_mm <= SHAPE.1 * width { SHAPE.0 * width } else { 0.0 }
}

/// Whether an uncovered run of a dashed line is only a gap, where the other version draws each dash on its own.
fn is_between_dashes(dashed: &Mark, run: &[Point], beside: &Mark) -> bool {
    /// DXF and HPGL leave the lengths to the plotter.
    const USUAL_DASH_MM: f64 = 12.0;
    /// A run is found to within two steps.
    const SLACK_MM: f64 = 2.0 * Walk::SHORTEST_STEP_MM;
    let longest = dashed.stroke.pen.dash_mm.unwrap_or(USUAL_DASH_MM) + 2.0 * dashed.stroke.pen.width_mm + SLACK_MM;
    let is_unbroken = beside.is_fill || beside.stroke.pen.style == StrokeStyle::Solid;
    let is_one_dash = is_unbroken && diagonal(beside.bounds) <= std::f64::consts::SQRT_2 * longest;
    (is_one_dash || beside.stroke.pen.is_rebuilt) && length(run) <= longest
}

/// Goes along a line, in steps as long as the nearest segment of a target allows.
struct Walk<'w> {
    target: &'w Segments,
    /// How near a segment must be to cover a place.
    reach: &'w dyn Fn(usize) -> f64,
    /// How far to look beyond the nearest segment, for a wider line that lies over it.
    most_reach: f64,
    is_a_gap: Option<IsAGap<'w>>,
    stops_early: bool,
    /// The segment that was nearest last, and the one that covered last.
    guess: usize,
    covering: Option<usize>,
    open: Option<(Vec<Point>, Gap)>,
    runs: Vec<(Vec<Point>, Gap)>,
}

impl<'w> Walk<'w> {
    /// Along an uncovered run. A hole in the target that lies between two steps is too short to be past any limit.
    const SHORTEST_STEP_MM: f64 = 0.5;

    fn new(target: &'w Segments, reach: &'w dyn Fn(usize) -> f64, stops_early: bool) -> Self {
        Self {
            target,
            reach,
            most_reach: 0.0,
            is_a_gap: None,
            stops_early,
            guess: 0,
            covering: None,
            open: None,
            runs: Vec::new(),
        }
    }

    /// Whether a target has all of a line.
    fn stays_on(target: &'w Segments, reach: &'w dyn Fn(usize) -> f64, line: &[Point], way: Way) -> bool {
        let mut walk = Self::new(target, reach, true);
        walk.along(line.iter().map(|&point| way.motion * point));
        walk.finish().is_empty()
    }

    fn along(&mut self, mut points: impl Iterator<Item = Point>) {
        let Some(mut from) = points.next() else { return };
        let mut nearest = self.visit(from);
        // How far the line may go on from the last place that was looked at, and surely stay clear of the target.
        let mut clear_mm = self.clearance(nearest);
        for to in points {
            if self.is_done() {
                return;
            }
            clear_mm -= from.distance(to);
            match &mut self.open {
                Some((run, _)) if clear_mm > 0.0 => run.push(to),
                _ => {
                    nearest = self.cross(Line::new(from, to), nearest);
                    clear_mm = self.clearance(nearest);
                }
            }
            from = to;
        }
    }

    /// Near the target, every vertex is looked at, since a plugin's limit may hang on the farthest.
    fn clearance(&self, nearest: Option<Nearest>) -> f64 {
        const NEAR_MM: f64 = 1.0;
        nearest.map_or(0.0, |nearest| (nearest.distance - self.most_reach.max(NEAR_MM)) / 2.0)
    }

    fn finish(mut self) -> Vec<(Vec<Point>, Gap)> {
        self.close(self.covering);
        self.runs
    }

    fn is_done(&self) -> bool {
        self.stops_early && (!self.runs.is_empty() || (self.open.is_some() && self.is_a_gap.is_none()))
    }

    /// Goes to the end of a segment, from its start whose nearest place is known. Returns that of its end.
    fn cross(&mut self, line: Line, mut nearest: Option<Nearest>) -> Option<Nearest> {
        let (whole, mut along) = (line.length(), 0.0);
        // How long a leap is worth trying. It shrinks quickly where leaps fail, as they do in a crowd of lines.
        let mut stride = whole;
        while let Some(Nearest { distance, segment, .. }) = nearest.filter(|_| !self.is_done()) {
            let (other, reach) = (self.target.lines()[segment], (self.reach)(segment));
            // The distance to one segment is convex, so what holds at both ends of a step holds all along it.
            let is_within =
                |along: f64, most: f64| other.nearest(line.eval(along / whole), 0.0).distance_sq <= most * most;
            // How far it is to the place opposite the far end of that segment.
            let opposite = [other.p0, other.p1].map(|end| (end - line.p0).dot(line.p1 - line.p0) / whole);
            let opposite = opposite[0].max(opposite[1]).clamp(along, whole);
            let step = along + Self::SHORTEST_STEP_MM.max((distance - reach) / 2.0);
            let landing = opposite.min(along + stride);
            stride *= 1.25;
            if distance > reach && landing > step {
                let span = line.subsegment(along / whole..landing / whole);
                match self.leap(span, segment) {
                    Some(end) if landing >= whole => return self.note(line.p1, Some(end)),
                    Some(end) => {
                        (along, nearest) = (landing, self.note(span.p1, Some(end)));
                        continue;
                    }
                    None => stride = (landing - along) / 3.0,
                }
            }
            along = if distance > reach {
                let runs_alongside = opposite > step && is_within(opposite, distance + ACCURACY_MM);
                let stays_clear =
                    || !is_within(opposite, distance - ACCURACY_MM) && !is_within(step, distance - ACCURACY_MM);
                // A line that keeps within the least limit of one segment hides nothing that needs review.
                let shares = [1.0, 0.5, 0.125, 0.03].map(|share| along + share * (opposite - along));
                let stays_near = |&end: &f64| distance <= LIMIT_MM && end > step && is_within(end, LIMIT_MM);
                if runs_alongside && stays_clear() {
                    opposite
                } else {
                    shares.into_iter().find(stays_near).unwrap_or(step)
                }
            } else if is_within(whole, reach) {
                self.covering = Some(segment);
                return Some(Nearest { point: line.p1, distance: 0.0, segment });
            } else if opposite > along + ACCURACY_MM && is_within(opposite, reach) {
                opposite + ACCURACY_MM
            } else {
                let (mut inside, mut outside) = (along, whole);
                while outside - inside > ACCURACY_MM {
                    let middle = f64::midpoint(inside, outside);
                    *if is_within(middle, reach) { &mut inside } else { &mut outside } = middle;
                }
                outside
            };
            if along >= whole {
                break;
            }
            nearest = self.visit(line.eval(along / whole));
        }
        self.visit(line.p1)
    }

    /// The nearest place to the end of an uncovered span that keeps clear of the segment nearest to its start, if no other
    /// is nearer there. The span is then farthest from the target at one of its ends, and needs no steps between them.
    fn leap(&self, span: Line, segment: usize) -> Option<Nearest> {
        let other = self.target.lines()[segment];
        let side = |place: Point| (other.p1 - other.p0).cross(place - other.p0) > 0.0;
        let reach = (self.reach)(segment).max(self.most_reach);
        let own =
            self.nearest_on(segment, span.p1).filter(|own| own.distance > reach && side(span.p0) == side(span.p1))?;
        self.target.nearest_from(span.p1, segment).filter(|end| end.distance >= own.distance - ACCURACY_MM)
    }

    fn visit(&mut self, place: Point) -> Option<Nearest> {
        self.note(place, self.next_segment_at(place).or_else(|| self.target.nearest_from(place, self.guess)))
    }

    /// Takes note of a place, given the nearest to it.
    fn note(&mut self, place: Point, mut nearest: Option<Nearest>) -> Option<Nearest> {
        if nearest.is_some_and(|nearest| ((self.reach)(nearest.segment)..self.most_reach).contains(&nearest.distance)) {
            self.target.within(place, self.most_reach, |segment, _| {
                nearest =
                    self.nearest_on(segment, place).filter(|other| other.distance <= (self.reach)(segment)).or(nearest);
            });
        }
        self.guess = nearest.map_or(0, |nearest| nearest.segment);
        match nearest {
            Some(Nearest { distance, segment, .. }) if distance <= (self.reach)(segment) => {
                self.close(Some(segment));
                self.covering = Some(segment);
            }
            _ => {
                let (distance, to) =
                    nearest.map_or((f64::INFINITY, place), |nearest| (nearest.distance, nearest.point));
                let gap = Gap { distance, from: place, to };
                let (points, widest) = self.open.get_or_insert_with(|| (Vec::new(), gap));
                points.push(place);
                *widest = if distance > widest.distance { gap } else { *widest };
            }
        }
        nearest
    }

    /// A line that lies on the target mostly goes on along the segment before or after the last.
    fn next_segment_at(&self, place: Point) -> Option<Nearest> {
        let last = self.covering.filter(|_| self.open.is_none())?;
        let neighbours =
            [last, last + 1, last.wrapping_sub(1)].into_iter().filter_map(|segment| self.nearest_on(segment, place));
        neighbours
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
            .filter(|nearest| nearest.distance <= ACCURACY_MM / 2.0)
    }

    fn nearest_on(&self, segment: usize, place: Point) -> Option<Nearest> {
        let line = self.target.lines().get(segment)?;
        let point = line.eval(line.nearest(place, 0.0).t);
        Some(Nearest { point, distance: (point - place).length_squared().sqrt(), segment })
    }

    fn close(&mut self, beside: Option<usize>) {
        let is_a_gap =
            |run: &[Point]| self.is_a_gap.zip(beside).is_some_and(|(is_a_gap, beside)| is_a_gap(run, beside));
        if let Some(run) = self.open.take().filter(|(points, _)| !is_a_gap(points)) {
            self.runs.push(run);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first and the last x of each run of a line along the x axis, and its distance, to a millimetre.
    fn runs(target: &[&[(f64, f64)]]) -> Vec<[f64; 3]> {
        let target = Segments::of_all(target.iter().map(|line| line.iter().map(|&point| Point::from(point))));
        let mut walk = Walk::new(&target, &|_| 0.2, false);
        walk.along([Point::ZERO, Point::new(100.0, 0.0)].into_iter());
        let ends = |(points, gap): (Vec<Point>, Gap)| [points[0].x, points[points.len() - 1].x, gap.distance];
        walk.finish().into_iter().map(|run| ends(run).map(f64::round)).collect()
    }

    #[test]
    fn how_the_target_is_split_does_not_matter() {
        assert!(runs(&[&[(100.0, 0.1), (70.0, 0.0)], &[(-9.0, 0.0), (33.0, -0.1), (70.0, 0.0)]]).is_empty());
    }

    #[test]
    fn a_hole_between_two_vertices_is_a_run() {
        assert_eq!(runs(&[&[(0.0, 0.0), (40.0, 0.0)], &[(42.4, 0.0), (100.0, 0.0)]]), [[40.0, 42.0, 1.0]]);
    }

    #[test]
    fn the_widest_gap_is_found_where_one_segment_hands_over_to_another() {
        let crossing: [&[_]; 2] = [&[(0.0, 1.0), (100.0, 9.0)], &[(0.0, -9.0), (100.0, -1.0)]];
        assert_eq!(runs(&crossing), [[0.0, 100.0, 5.0]]);
    }

    #[test]
    fn a_line_beside_the_target_is_one_run() {
        assert_eq!(runs(&[&[(0.0, 3.0), (100.0, 3.0)]]), [[0.0, 100.0, 3.0]]);
    }
}

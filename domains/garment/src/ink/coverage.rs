//! The runs of a line that the other version's ink does not cover.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use imvar_drawing::{StrokeStyle, Tip, diagonal};
use imvar_geometry::{Boxes, Gap, Segments, farthest_point, length};
use kurbo::{Affine, Point, Rect};
use smallvec::SmallVec;

use super::marks::{Duty, Ink, Mark, SAME_LETTER_MM};
use super::walk::Walk;
use crate::sheet::as_head;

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

/// Most ink has one.
pub(super) type Ways = SmallVec<[Way; 2]>;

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

    /// An emblem is one run if some place on it is clearly past its limit. Which other parts of its edge happen to lie on
    /// ink says nothing.
    fn as_a_whole(&self, mark: &Mark, way: Way) -> Option<(Vec<Point>, Gap)> {
        /// Places are tried a few at a time, until one is found.
        const SAMPLES: [usize; 2] = [4, 24];
        if !mark.is_an_emblem {
            return None;
        }
        let lines = self.lines(mark.statement, way.block);
        let points: Vec<_> = mark.points.iter().map(|&point| way.motion * point).collect();
        let widest = SAMPLES.into_iter().find_map(|count| {
            let samples = points.iter().copied().step_by(points.len().div_ceil(count));
            farthest_point(samples, &lines.segments).filter(|gap| gap.distance > mark.limit_mm() + lines.widest_mm)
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
                way.admits(other.block)
                    && answers_to(other, mark.statement)
                    && mark.lies_point_for_point_on(other, way.motion, reach)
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
    let pen = &dashed.stroke.pen;
    let (dash_mm, gap_mm) = pen.dashes.map_or((USUAL_DASH_MM, USUAL_DASH_MM), |it| (it.longest_mm, it.gap_mm));
    let longest = dash_mm + 2.0 * pen.width_mm + SLACK_MM;
    let is_unbroken = beside.is_fill || beside.stroke.pen.style == StrokeStyle::Solid;
    let is_one_dash = is_unbroken && diagonal(beside.bounds) <= std::f64::consts::SQRT_2 * longest;
    (is_one_dash || beside.stroke.pen.is_rebuilt) && length(run) <= gap_mm + SLACK_MM
}

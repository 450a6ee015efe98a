//! Joins runs of changed ink into stretches, and says which stretch of the baseline became which of the candidate.

use imvar_geometry::{Boxes, Gap, Segments, bounds, centre, clusters, farthest, hausdorff, length};
use kurbo::{Affine, Line, Point, Rect};

use super::coverage::Run;
use super::marks::{Ink, Mark};
use super::{LIMIT_MM, SAME_MM};

const ACCURACY_MM: f64 = 0.05;

/// Runs of one version that lie close together.
pub(super) struct Stretch<'r> {
    pub(super) runs: Vec<&'r Run>,
    /// The marks that they are part of.
    pub(super) marks: Vec<&'r Mark<'r>>,
    /// From its own version to the baseline.
    pub(super) to_baseline: Affine,
    /// Around its runs, in the baseline.
    pub(super) bounds: Rect,
}

/// A stretch of each version that is a version of the other, or one alone.
pub(super) struct Pair<'r> {
    pub(super) stretches: [Option<Stretch<'r>>; 2],
    /// What lays the candidate's marks on the baseline's, if they are the same figure in another place.
    pub(super) motion: Option<Affine>,
}

impl<'r> Stretch<'r> {
    /// Those of some runs. Runs are in one stretch if the boxes of their marks are within a reach of each other.
    pub(super) fn all(runs: &[&'r Run], ink: &'r Ink, side: usize, reach: f64, by_marks: bool) -> Vec<Self> {
        let area = |run: &&Run| if by_marks { ink.marks[run.mark].bounds } else { bounds(run.points.iter().copied()) };
        let stretch = |members: Vec<usize>| {
            let runs: Vec<_> = members.into_iter().map(|member| runs[member]).collect();
            let mut marks: Vec<_> = runs.iter().map(|run| run.mark).collect();
            marks.sort_unstable();
            marks.dedup();
            let to_baseline = if side == 0 { Affine::IDENTITY } else { runs[0].motion };
            let bounds = bounds(runs.iter().flat_map(|run| &run.points).map(|&point| to_baseline * point));
            Self { runs, marks: marks.into_iter().map(|mark| &ink.marks[mark]).collect(), to_baseline, bounds }
        };
        clusters(&runs.iter().map(area).collect::<Vec<_>>(), reach, |_, _| true).into_iter().map(stretch).collect()
    }

    /// Its runs, in the baseline.
    pub(super) fn lines(&self) -> Vec<Vec<Point>> {
        self.runs.iter().map(|run| run.points.iter().map(|&point| self.to_baseline * point).collect()).collect()
    }

    pub(super) fn length(&self) -> f64 {
        self.runs.iter().map(|run| length(&run.points)).sum()
    }

    /// Its run that is farthest from the other version's ink.
    pub(super) fn worst(&self) -> &'r Run {
        self.runs
            .iter()
            .copied()
            .reduce(|a, b| if b.gap.distance > a.gap.distance { b } else { a })
            .unwrap_or(self.runs[0])
    }

    /// The box around its marks, in its own version.
    pub(super) fn extent(&self) -> Rect {
        self.marks.iter().fold(bounds([]), |whole, mark| whole.union(mark.bounds))
    }

    pub(super) fn centre(&self) -> Point {
        centre(self.marks.iter().map(|mark| &mark.points[..]))
    }

    fn length_of_marks(&self) -> f64 {
        self.marks.iter().map(|mark| length(&mark.points)).sum()
    }

    fn segments(&self, motion: Affine) -> Segments {
        Segments::of_all(self.marks.iter().map(|mark| mark.points.iter().map(move |&point| motion * point)))
    }

    /// A turn and a shift that lay the marks of another stretch on its own.
    fn motion_from(&self, other: &Self) -> Option<Affine> {
        /// Enough for the corners of any regular figure. A circle fits at the first.
        const MOST_TURNS: usize = 24;
        let (own_centre, other_centre) = (self.centre(), other.centre());
        let centred = Affine::translate(-other_centre.to_vec2());
        let turning_by = |turn: f64| centred.then_rotate(turn).then_translate(own_centre.to_vec2());
        let limit = self.marks.iter().map(|mark| mark.limit_mm()).fold(f64::MAX, f64::min);
        let [cosine, sine, ..] = other.to_baseline.as_coeffs();
        let unturned = turning_by(sine.atan2(cosine));
        let is_a_copy = |(own, other): (&&Mark, &&Mark)| other.lies_point_for_point_on(own, unturned, limit);
        if self.marks.len() == other.marks.len() && self.marks.iter().zip(&other.marks).all(is_a_copy) {
            return Some(unturned);
        }

        let arms = |stretch: &Self, centre: Point| {
            stretch.marks.iter().flat_map(|mark| mark.points.iter()).map(|&point| point - centre).collect::<Vec<_>>()
        };
        let longest = arms(self, own_centre).into_iter().max_by(|a, b| a.hypot2().total_cmp(&b.hypot2()))?;
        let mut alike = arms(other, other_centre);
        let misfit = |arm: &kurbo::Vec2| (arm.length() - longest.length()).abs();
        alike.retain(|arm| misfit(arm) <= LIMIT_MM);
        alike.sort_by(|a, b| misfit(a).total_cmp(&misfit(b)));

        let turned = alike.iter().map(|arm| turning_by(longest.atan2() - arm.atan2()));
        let (own, mut motions) =
            (self.segments(Affine::IDENTITY), [unturned].into_iter().chain(turned).take(MOST_TURNS));
        motions.find(|&motion| {
            hausdorff(&own, &other.segments(motion), ACCURACY_MM).is_some_and(|gap| gap.distance <= limit)
        })
    }
}

impl<'r> Pair<'r> {
    /// Pairs the stretches that are the same figure, if `may_move`, and then those that lie on each other.
    pub(super) fn all([before, after]: [Vec<Stretch<'r>>; 2], may_move: bool) -> Vec<Self> {
        /// This keeps a sheet of many like figures linear.
        const MOST_TRIES: usize = 16;
        /// Flattening a curve shortens it by less than this share.
        const SAME_LENGTH: f64 = 0.01;
        /// A line that moved is this near to its old place somewhere, or else it is gone and another is new.
        const NEAR_MM: f64 = 10.0;
        let boxes = Boxes::new(after.iter().map(|stretch| stretch.bounds));
        let mut by_length: Vec<_> = after.iter().map(Stretch::length_of_marks).zip(0..).filter(|_| may_move).collect();
        by_length.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut after: Vec<_> = after.into_iter().map(Some).collect();

        let (mut pairs, mut changed) = (Vec::new(), Vec::new());
        for was in before {
            let own = was.length_of_marks();
            let slack = SAME_LENGTH * own + 2.0 * LIMIT_MM;
            let first = by_length.partition_point(|&(length, _)| length < own - slack);
            let mut alike: Vec<_> =
                (first..by_length.len()).take_while(|&it| by_length[it].0 <= own + slack).take(MOST_TRIES).collect();
            let distance = |&it: &usize| {
                after[by_length[it].1].as_ref().map_or(0.0, |is| is.bounds.center().distance(was.bounds.center()))
            };
            alike.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            match alike.into_iter().find_map(|it| Some((it, was.motion_from(after[by_length[it].1].as_ref()?)?))) {
                Some((index, motion)) => {
                    pairs.push(Self {
                        stretches: [Some(was), after[by_length.remove(index).1].take()],
                        motion: Some(motion),
                    });
                }
                None => changed.push(was),
            }
        }
        for was in changed {
            let near = boxes.overlapping(was.bounds.inflate(NEAR_MM, NEAR_MM)).take(MOST_TRIES);
            let near = near.filter_map(|index| {
                Some((after[index].as_ref()?.bounds.center().distance(was.bounds.center()), index))
            });
            let is = near.min_by(|a, b| a.0.total_cmp(&b.0)).and_then(|(_, index)| after[index].take());
            pairs.push(Self { stretches: [Some(was), is], motion: None });
        }
        pairs.extend(after.into_iter().flatten().map(|is| Self { stretches: [None, Some(is)], motion: None }));
        pairs
    }

    /// How far the one was moved or changed to become the other, in the baseline.
    pub(super) fn gap(&self) -> Option<Gap> {
        let [Some(was), Some(is)] = &self.stretches else { return None };
        if let Some(motion) = self.motion {
            let gaps = is
                .marks
                .iter()
                .flat_map(|mark| mark.points.iter())
                .map(|&point| [motion * point, is.to_baseline * point]);
            let gaps = gaps.map(|[from, to]| Gap { distance: from.distance(to), from, to });
            // The places of a figure that only shifted are all as good, and its middle shows best.
            let middle = Gap { distance: 0.0, from: was.centre(), to: is.to_baseline * is.centre() };
            let middle = Gap { distance: middle.from.distance(middle.to), ..middle };
            return Some(
                gaps.fold(middle, |widest, gap| if gap.distance > widest.distance + SAME_MM { gap } else { widest }),
            );
        }
        let runs = |stretch: &Stretch| {
            let lines = stretch.lines();
            lines.iter().flat_map(|line| line.windows(2).map(|ends| Line::new(ends[0], ends[1]))).collect::<Vec<_>>()
        };
        let there = farthest(&runs(was), &is.segments(is.to_baseline), ACCURACY_MM);
        let back = farthest(&runs(is), &was.segments(Affine::IDENTITY), ACCURACY_MM).map(Gap::reversed);
        there.into_iter().chain(back).max_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

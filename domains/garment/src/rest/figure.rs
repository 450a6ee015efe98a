//! A leftover as a shape, whatever its place and however its lines are split.

use imvar_api::{Affine, Leftover, Point, Scene};
use imvar_geometry::{Gap, Rect, Segments, bounds, centre, hausdorff, length};

use super::Kind;

/// Lines that are no further apart are the same line, as two seam lines are.
pub(super) const SAME_MM: f64 = 0.5;
/// Likewise for letters, since a small 6 is that near to an 8.
const SAME_LETTER_MM: f64 = 0.15;
pub(super) const ACCURACY_MM: f64 = 0.05;

pub(super) struct Figure<'s> {
    pub(super) leftover: Leftover<'s>,
    pub(super) lines: Vec<Vec<Point>>,
    pub(super) length: f64,
    pub(super) centre: Point,
    pub(super) bounds: Rect,
    /// Of what could not be read. Its lines are then only its frame.
    pub(super) digest: Option<i64>,
    /// That of the less exact version.
    uncertainty: f64,
}

impl<'s> Figure<'s> {
    pub(super) fn all_in(scene: &'s Scene, uncertainty: f64) -> Vec<Self> {
        let figure = |leftover: Leftover<'s>| {
            let lines: Vec<Vec<_>> = leftover.paths().map(|path| path.points().collect()).collect();
            Self {
                leftover,
                length: lines.iter().map(|line| length(line)).sum(),
                centre: centre(lines.iter().map(Vec::as_slice)),
                bounds: bounds(lines.iter().flatten().copied()),
                digest: leftover.digest(),
                lines,
                uncertainty,
            }
        };
        scene.leftovers().filter(|leftover| leftover.text().is_none()).map(figure).collect()
    }

    /// The largest distance between it and another figure that has been moved. `None` if either has no lines.
    pub(super) fn gap(&self, other: &Self, motion: Affine) -> Option<Gap> {
        hausdorff(&self.segments(Affine::IDENTITY), &other.segments(motion), ACCURACY_MM)
    }

    pub(super) fn is_lettering(&self) -> bool {
        [Kind::Lettering.noun(), Kind::Clutter.noun()].contains(&self.leftover.name())
    }

    /// Whether nothing is known of what it is.
    pub(super) fn is_plain(&self) -> bool {
        [Kind::Line.noun(), Kind::Drawing.noun()].contains(&self.leftover.name())
    }

    /// Unlike a border or the edges of tiles, whose lines all run one way or across it.
    pub(super) fn could_be_an_outline(&self) -> bool {
        /// Twice the sine of half a degree.
        const ASKEW: f64 = 0.0175;
        let headings = self.lines.iter().flat_map(|line| line.windows(2)).map(|ends| (ends[1] - ends[0]).atan2());
        let first = headings.clone().next().unwrap_or_default();
        self.is_plain() && headings.into_iter().any(|heading| (2.0 * (heading - first)).sin().abs() > ASKEW)
    }

    pub(super) fn tolerance(&self) -> f64 {
        self.uncertainty + if self.is_lettering() { SAME_LETTER_MM } else { SAME_MM }
    }

    pub(super) fn is_same(&self, other: &Self, motion: Affine) -> bool {
        self.digest == other.digest
            && self.lines.is_empty() == other.lines.is_empty()
            && (self.has_points_of(other, motion)
                || self.gap(other, motion).is_none_or(|gap| gap.distance <= self.tolerance()))
    }

    /// Most figures are drawn just as they were, which is far quicker to see than their distance.
    fn has_points_of(&self, other: &Self, motion: Affine) -> bool {
        let reach = self.tolerance().powi(2);
        let are_near = |own: &Vec<Point>, other: &Vec<Point>| {
            own.len() == other.len() && own.iter().zip(other).all(|(&a, &b)| a.distance_squared(motion * b) <= reach)
        };
        self.lines.len() == other.lines.len()
            && self.lines.iter().zip(&other.lines).all(|(own, other)| are_near(own, other))
    }

    /// A turn and a shift that lay another figure on this one, once that is scaled.
    pub(super) fn motion_from(&self, other: &Self, scale: f64) -> Option<Affine> {
        /// Enough for the corners of any regular figure. A circle fits at the first.
        const MOST_TURNS: usize = 24;
        let arms =
            |figure: &Self| figure.lines.iter().flatten().map(|&point| point - figure.centre).collect::<Vec<_>>();
        let longest = arms(self).into_iter().max_by(|a, b| a.hypot2().total_cmp(&b.hypot2())).unwrap_or_default();
        let mut alike = arms(other);
        let misfit = |arm: &imvar_api::Vec2| (arm.length() * scale - longest.length()).abs();
        alike.retain(|arm| misfit(arm) <= SAME_MM);
        alike.sort_by(|a, b| misfit(a).total_cmp(&misfit(b)));

        let turns = [0.0].into_iter().chain(alike.iter().map(|arm| longest.atan2() - arm.atan2())).take(MOST_TURNS);
        let centred = Affine::translate(-other.centre.to_vec2()).then_scale(scale);
        turns
            .map(|turn| centred.then_rotate(turn).then_translate(self.centre.to_vec2()))
            .find(|&it| self.is_same(other, it))
    }

    fn segments(&self, motion: Affine) -> Segments {
        Segments::of_all(self.lines.iter().map(|line| line.iter().map(move |&point| motion * point)))
    }
}

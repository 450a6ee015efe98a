//! Lays one piece on another. Where its outline fits in several ways, its marks choose.

use std::f64::consts::PI;

use imvar_api::{Affine, Role, Vec2};
use imvar_geometry::{Placement, Segments, hausdorff, placements, refine, settle};

use super::landmarks;
use super::silhouette::Silhouette;

/// Exports of one shape stay this near each other, so a closer fit would only follow their rounding.
pub(super) const NOISE_MM: f64 = 0.1;
/// An outline that fits to within this is the same outline, and a piece that fits its mirror image so is symmetric.
const SAME_OUTLINE_MM: f64 = 0.5;
const SAME_MARKS_MM: f64 = 1.0;
/// A mark that is further from any of its kind is missing, and how far no longer matters.
const MISSING_MM: f64 = 30.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub(super) motion: Affine,
    /// The largest distance between the outlines.
    pub(super) outline: f64,
    /// The shift that would close that distance.
    closing: Vec2,
    /// The largest distance between like marks, in which a degree of grain counts as a millimetre.
    worst_mark: f64,
    /// The mean such distance of each kind of mark, added up.
    marks: f64,
}

/// The rough ways to lay one piece on another, once it has gone through a first mirroring or scaling.
struct Guesses {
    first: Affine,
    placements: Vec<Placement>,
}

impl Guesses {
    fn new(before: &Silhouette, after: &Silhouette, first: Affine) -> Self {
        Self { first, placements: placements(&before.contour, &after.contour, first) }
    }
}

impl Fit {
    /// The best fit by rotation and shift, after scaling.
    pub(super) fn direct(before: &Silhouette, after: &Silhouette, scale: f64) -> Self {
        Self::best(before, after, &Guesses::new(before, after, Affine::scale(scale)))
    }

    /// The direct fit, if it shows that nothing has changed.
    pub(super) fn same(before: &Silhouette, after: &Silhouette, scale: f64) -> Option<Self> {
        let guesses = Guesses::new(before, after, Affine::scale(scale));
        let may_fit = guesses.placements[0].may_come_within(SAME_OUTLINE_MM, &before.contour);
        may_fit.then(|| Self::best(before, after, &guesses)).filter(Self::is_same)
    }

    /// The direct fit, unless the piece has plainly been mirrored.
    pub(super) fn either_way(before: &Silhouette, after: &Silhouette, scale: f64) -> Self {
        /// A piece that was reshaped as well is mirrored only if that explains most of the difference.
        const MUCH_BETTER: f64 = 0.25;
        let guesses = Guesses::new(before, after, Affine::scale(scale));
        let direct = Self::best(before, after, &guesses);
        let flipped = (!direct.is_same()).then(|| Guesses::new(before, after, Affine::FLIP_X.then_scale(scale)));
        let is_a_rival = |flipped: &Guesses| flipped.placements[0].rivals(&guesses.placements[0], &before.contour);
        let Some(flipped) = flipped.filter(is_a_rival) else { return direct };
        let mirrored = Self::best(before, after, &flipped);
        let fits_better = !direct.has_same_outline() && mirrored.outline < MUCH_BETTER * direct.outline;
        let marks_agree = mirrored.has_same_outline() || mirrored.marks <= direct.marks;
        if mirrored.is_same() || (fits_better && marks_agree) { mirrored } else { direct }
    }

    pub(super) fn has_same_outline(&self) -> bool {
        self.outline <= SAME_OUTLINE_MM
    }

    fn is_same(&self) -> bool {
        self.has_same_outline() && self.worst_mark <= SAME_MARKS_MM
    }

    fn is_exact(&self) -> bool {
        self.outline.max(self.worst_mark) <= NOISE_MM
    }

    fn best(before: &Silhouette, after: &Silhouette, &Guesses { first, ref placements }: &Guesses) -> Self {
        /// On a curve, the widest gap is found to within this share of itself to either side.
        const ASIDE: f64 = 0.05;
        let is_round = before.contour.is_round(NOISE_MM) && after.contour.is_round(NOISE_MM);
        let mut starts: Vec<_> = if is_round {
            turns_by_marks(before, after, first)
        } else {
            placements.iter().map(|placement| placement.motion).collect()
        };
        if starts.len() > 1 {
            let [was, is] = [before, after].map(Silhouette::centre_of_symbols);
            starts.sort_by(|&a, &b| was.distance(a * is).total_cmp(&was.distance(b * is)));
        }
        // Refining is the dear part, and no start needs it if another fits as it is.
        let mut rough = Vec::with_capacity(starts.len());
        for start in starts {
            match Self::of(before, after, start) {
                exact if exact.is_exact() => return exact,
                fit => rough.push(fit),
            }
        }
        let mut fits = Vec::new();
        for fit in rough {
            if fit.outline > NOISE_MM && !is_round {
                let ways = refine(&before.contour, &after.contour, fit.motion, NOISE_MM).into_iter();
                fits.extend(ways.map(|motion| Self::of(before, after, motion)));
            } else {
                fits.push(fit);
            }
            if let Some(&exact) = fits.iter().find(|fit| fit.is_exact()) {
                return exact;
            }
        }
        let nearest = fits.iter().copied().reduce(Self::better).unwrap_or_else(|| Self::of(before, after, first));
        if nearest.has_same_outline() || is_round {
            return nearest;
        }
        let rest =
            |guesses: &[Affine]| landmarks::best(before, after, first, guesses).map(|it| Self::of(before, after, it));
        // A piece that got longer may as well rest on its other end.
        let other_end = |fit: Self| {
            let shifted = fit.motion.then_translate(fit.closing);
            settle(&before.contour, &after.contour, shifted, SAME_MARKS_MM + ASIDE * fit.outline, NOISE_MM)
        };
        let resting = rest(&[nearest].iter().chain(&fits).map(|fit| fit.motion).collect::<Vec<_>>())
            .and_then(|fit| rest(&[fit.motion, other_end(fit)]));
        // A change must not pass because some other way of laying the piece splits it into two small ones.
        resting.filter(|fit| !fit.has_same_outline()).unwrap_or(nearest)
    }

    fn better(self, other: Self) -> Self {
        if self.cost() <= other.cost() { self } else { other }
    }

    /// An outline that fits comes first: a lost notch must not turn a nearly symmetric piece around.
    fn cost(&self) -> (bool, f64) {
        // Of two ways that are as good, the one that turns less is likelier: most pieces lie as they did.
        let turn = 1.0 - direction(self.motion, Vec2::new(0.0, 1.0)).normalize().y;
        (!self.has_same_outline(), self.outline + self.marks + turn * NOISE_MM / 2.0)
    }

    fn of(before: &Silhouette, after: &Silhouette, motion: Affine) -> Self {
        let lines = after.contour.segments().lines();
        let moved = Segments::new(
            lines.iter().take(1).map(|it| it.p0).chain(lines.iter().map(|it| it.p1)).map(|it| motion * it),
        );
        let gap = hausdorff(before.contour.segments(), &moved, NOISE_MM / 4.0);
        let (outline, closing) = gap.map_or((f64::INFINITY, Vec2::ZERO), |gap| (gap.distance, gap.from - gap.to));

        let mut fit = Self { motion, outline, closing, worst_mark: 0.0, marks: 0.0 };
        let scale = motion.determinant().abs().sqrt();
        for (own, other, onto_other, stretch) in
            [(after, before, motion, 1.0), (before, after, motion.inverse(), scale)]
        {
            for marks in &own.marks {
                // A format that does not tell kinds apart leaves them empty.
                let is_alike = |kind: &str| kind == marks.kind || kind.is_empty() || marks.kind.is_empty();
                let alike = other.marks.iter().filter(|it| it.role == marks.role && is_alike(it.kind));
                let distance =
                    |probe| alike.clone().map(|it| it.segments.distance(probe) * stretch).fold(MISSING_MM, f64::min);
                fit.count(marks.probes.iter().map(|&probe| distance(onto_other * probe)));
            }
            let turn = |grain| other.grains.iter().map(|&it| degrees_between(it, grain)).fold(MISSING_MM, f64::min);
            fit.count(own.grains.iter().map(|&grain| turn(direction(onto_other, grain))));
        }
        if before.nap.zip(after.nap).is_some_and(|(was, is)| was.dot(direction(motion, is)) < 0.0) {
            fit.count([MISSING_MM].into_iter());
        }
        fit
    }

    fn count(&mut self, distances: impl ExactSizeIterator<Item = f64>) {
        let count = distances.len() as f64;
        for distance in distances {
            self.worst_mark = self.worst_mark.max(distance);
            self.marks += distance / count;
        }
    }
}

/// A circle fits at any angle, so the angles to try are those that bring a mark onto its like.
fn turns_by_marks(before: &Silhouette, after: &Silhouette, first: Affine) -> Vec<Affine> {
    const MOST_MARKS_TRIED: usize = 64;
    let arms = |piece: &Silhouette| -> Vec<Vec2> {
        let marks = piece.marks.iter().filter(|marks| marks.role != Role::CUT_LINE);
        let places = marks.flat_map(|marks| &marks.probes).map(|&probe| probe - piece.contour.centre());
        let grains = piece.grains.iter().flat_map(|&grain| [grain, -grain]);
        grains.chain(places.filter(|arm| arm.length() > SAME_MARKS_MM)).take(MOST_MARKS_TRIED).collect()
    };
    let target = arms(before).first().map(|arm| arm.atan2());
    let angles = arms(after).into_iter().filter_map(|arm| Some(target? - direction(first, arm).atan2()));
    let centred = first.then_translate(-(first * after.contour.centre()).to_vec2());
    angles
        .chain([0.0])
        .map(|angle| centred.then_rotate(angle).then_translate(before.contour.centre().to_vec2()))
        .collect()
}

fn direction(motion: Affine, vector: Vec2) -> Vec2 {
    (motion.with_translation(Vec2::ZERO) * vector.to_point()).to_vec2()
}

/// Between two lines that have no direction: from 0 to 90.
fn degrees_between(a: Vec2, b: Vec2) -> f64 {
    a.cross(b).abs().atan2(a.dot(b).abs()) * 180.0 / PI
}

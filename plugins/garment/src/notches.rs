//! Notches, which say where two pieces meet.

use std::cell::LazyCell;

use imvar_api::{
    Affine, Aspect, Comparison, Cover, Figure, Harmless, Invariant, Metric, Metrics, Object, Pair, Point, Result, Role,
    Scene,
};
use imvar_geometry::{Segments, assign, hausdorff, is_carried};

use crate::stretches::{SLACK_MM, stretches};

const COUNT: Metric = Metric::new("notch_count", "number of notches", "").means("The notches of a piece");
const LOST: Metric = Metric::new("notches_lost", "number of lost notches", "")
    .means("Notches with no partner in the candidate")
    .covering(Cover::Lines(Role::NOTCH));
const ADDED: Metric = Metric::new("notches_added", "number of new notches", "")
    .means("Notches with no partner in the baseline")
    .covering(Cover::Lines(Role::NOTCH));
const SHIFT: Metric = Metric::new("notch_shift_mm", "shift of a notch", "mm")
    .means("How far each notch has moved")
    .covering(Cover::Lines(Role::NOTCH));
const KIND: Metric = Metric::new("notch_kind_changed", "change of a notch's kind", "")
    .means("1 if a dot became a cross, or a notch is on the layer of another kind")
    .covering(Cover::Lines(Role::NOTCH));
const SHAPE: Metric = Metric::new("notch_shape_mm", "change in the shape of a notch", "mm")
    .means("How far a notch that is drawn as it is cut differs in shape, depth or direction")
    .covering(Cover::Lines(Role::NOTCH));

/// A notch this near to the seam line or the cut line is on it.
const ON_EDGE_MM: f64 = 0.5;
const UNMOVED_MM: f64 = 0.05;

/// Notches that were lost, added, moved or changed in kind.
#[derive(Debug, Default)]
pub(crate) struct Notches;

impl Invariant for Notches {
    const NAME: &str = "notches";
    const ABOUT: &str = "Notches that were lost, added or moved";
    const METRICS: &[Metric] = &[COUNT, LOST, ADDED, SHIFT, KIND, SHAPE];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let count = |piece: Object| piece.paths_of(Role::NOTCH).count();
        for piece in scene.objects() {
            out.record(piece, COUNT, count(piece) as f64);
        }
        out.total(COUNT, scene.objects().map(count).sum::<usize>() as f64);
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        for pair in comparison.pairs() {
            let (before, after) = (notches(pair.baseline, Affine::IDENTITY), notches(pair.candidate, pair.fit()));
            let matching = assign(&before, &after, SLACK_MM / 2.0, |a, b| {
                a.at.distance(b.at) + f64::from(a.differs_in_kind(b)) * UNMOVED_MM
            });
            let stretches = LazyCell::new(|| stretches(pair));
            unmatched(pair, LOST, "gone", &before, &matching.only_first, out);
            unmatched(pair, ADDED, "new", &after, &matching.only_second, out);
            for (was, is) in matching.pairs.iter().map(|&(i, j)| (&before[i], &after[j])) {
                let place = || pair.baseline.seam_near(was.at).unwrap_or("edge");
                let (from, to) = shift(pair, was.at, is.at);
                let mut annotation = out.record(pair, SHIFT, from.distance(to));
                if from.distance(to) > UNMOVED_MM {
                    annotation.phrase("notch at the {} moved {} mm", &[&place(), &Figure(from.distance(to))]);
                    annotation.part(place()).at((from, to));
                    if is_carried(&stretches, was.at, is.at, SLACK_MM) {
                        annotation.explained_by("deviation_mm");
                    }
                }
                if was.differs_in_kind(is) {
                    let mut annotation = out.record(pair, KIND, 1.0);
                    annotation.part(place()).at(was.at).field("notch_kind").old_and_new(was.kind, is.kind);
                    annotation.phrase("notch at the {} is a {}, and was a {}", &[&place(), &is.kind, &was.kind]);
                }
                let reshaping = comparison.both_state(Aspect::NotchShapes).then(|| reshaping(pair, was, is)).flatten();
                if let Some(change) = reshaping.filter(|&change| change > UNMOVED_MM) {
                    let form = "notch at the {} has another shape or direction, by {} mm";
                    let mut annotation = out.record(pair, SHAPE, change);
                    annotation.part(place()).at(was.at).phrase(form, &[&place(), &Figure(change)]);
                    for cause in [KIND.name, SHIFT.name, "allowance_change_mm", "deviation_mm"] {
                        annotation.explained_by(cause);
                    }
                }
            }
        }
        Ok(())
    }
}

struct Notch<'s> {
    at: Point,
    kind: &'s str,
    /// What is cut, if the file draws that.
    strokes: Vec<Vec<Point>>,
}

impl Notch<'_> {
    fn differs_in_kind(&self, other: &Self) -> bool {
        self.kind != other.kind && !self.kind.is_empty() && !other.kind.is_empty()
    }
}

fn notches(piece: Object<'_>, motion: Affine) -> Vec<Notch<'_>> {
    let notches = piece.details_of(Role::NOTCH).filter_map(|(notch, strokes)| {
        let strokes = strokes.iter().map(|stroke| stroke.moved(motion).collect()).collect();
        Some(Notch { at: notch.moved(motion).next()?, kind: notch.label(), strokes })
    });
    notches.collect()
}

/// How far two notches differ once one is laid on the other, as it is or turned as far as the edge has.
fn reshaping(pair: Pair, was: &Notch, is: &Notch) -> Option<f64> {
    let gap = |turn: f64| {
        let motion = Affine::translate(-is.at.to_vec2()).then_rotate(turn).then_translate(was.at.to_vec2());
        let moved = Segments::of_all(is.strokes.iter().map(|stroke| stroke.iter().map(|&point| motion * point)));
        Some(
            hausdorff(&Segments::of_all(was.strokes.iter().map(|it| it.iter().copied())), &moved, UNMOVED_MM)?.distance,
        )
    };
    let heading = |piece: Object, motion, place| {
        let outline = Segments::of_all(piece.paths_of(Role::OUTLINE).map(|line| line.moved(motion)));
        let edge = outline.lines()[outline.nearest(place)?.segment];
        // A mirrored outline runs the other way round.
        Some(((edge.p1 - edge.p0) * motion.determinant().signum()).atan2())
    };
    let as_it_is = gap(0.0)?;
    let turned =
        || gap(heading(pair.baseline, Affine::IDENTITY, was.at)? - heading(pair.candidate, pair.fit(), is.at)?);
    Some((as_it_is > ON_EDGE_MM).then(turned).flatten().map_or(as_it_is, |turned| turned.min(as_it_is)))
}

/// Says it once, and gives the place of each.
fn unmatched(pair: Pair, metric: Metric, state: &str, all: &[Notch], which: &[usize], out: &mut Metrics) {
    for (number, &index) in which.iter().enumerate() {
        let seam = pair.baseline.seam_near(all[index].at).unwrap_or("edge");
        let mut annotation = out.record(pair, metric, which.len() as f64);
        match (which.len(), all.len()) {
            (1, 1) => annotation.phrase("the one notch is {}, at the {}", &[&state, &seam]),
            (1, total) => annotation.phrase("1 of {} notches is {}, at the {}", &[&total, &state, &seam]),
            (several, total) => annotation.phrase("{} of {} notches are {}", &[&several, &total, &state]),
        };
        annotation.part(seam).kind(state).at(all[index].at);
        if number > 0 {
            annotation.explained_by(metric.name);
        }
    }
}

/// A notch on an edge marks a place along the seam. It has not moved if the seam or its allowance only carried it out.
/// Returns the two ends of its move.
fn shift(pair: Pair, was: Point, is: Point) -> (Point, Point) {
    let straight = was.distance(is);
    if straight <= UNMOVED_MM {
        return (was, is);
    }
    let lines = |piece: Object, role, motion| Segments::of_all(piece.paths_of(role).map(|line| line.moved(motion)));
    let on_seam = |piece, motion, notch| {
        let foot = lines(piece, Role::OUTLINE, motion).nearest(notch)?;
        (foot.distance.min(lines(piece, Role::CUT_LINE, motion).distance(notch)) <= ON_EDGE_MM).then_some(foot.point)
    };
    let along = || {
        let (was, is) = (on_seam(pair.baseline, Affine::IDENTITY, was)?, on_seam(pair.candidate, pair.fit(), is)?);
        Some((was, lines(pair.baseline, Role::OUTLINE, Affine::IDENTITY).nearest(is)?.point))
    };
    along().filter(|(from, to)| from.distance(*to) < straight).unwrap_or((was, is))
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{compare, rectangle, scene};

    use super::*;

    fn piece(width: f64, notches: &[(f64, f64, &str)]) -> Scene<'static> {
        scene(|piece| {
            piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, width, 400.0));
            piece.path(Role::SEAM, [(width, 400.0), (width, 0.0)]).label("side");
            for &(x, y, kind) in notches {
                piece.path(Role::NOTCH, [(x, y)]).label(kind);
            }
        })
    }

    #[test]
    fn a_lost_notch_does_not_move_the_others() {
        let before = piece(200.0, &[(200., 100., ""), (200., 110., ""), (200., 300., "")]);
        let recorded = compare(&Notches, &before, &piece(200.0, &[(200., 300., ""), (200., 110., "")])).unwrap();
        assert_eq!(recorded.each(LOST, |reading| (reading.value(), reading.part())), [(1.0, Some("side"))]);
        assert_eq!(recorded.values(SHIFT), [0.0, 0.0]);
    }

    #[test]
    fn only_a_shift_along_the_seam_counts() {
        let before = piece(200.0, &[(200., 100., ""), (200., 300., ""), (100., 200., "")]);
        let after = piece(205.0, &[(205., 100., ""), (205., 312., ""), (105., 200., "")]);
        assert_eq!(compare(&Notches, &before, &after).unwrap().values(SHIFT), [0.0, 12.0, 5.0]);
    }

    #[test]
    fn a_v_that_points_the_other_way_has_another_shape() {
        let pointing = |depth: f64| {
            scene(|piece| {
                piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, 200.0, 400.0));
                piece.path(Role::NOTCH, [(200.0, 100.0)]).detail([
                    (200.0, 97.0),
                    (200.0 + depth, 100.0),
                    (200.0, 103.0),
                ]);
            })
        };
        assert_eq!(compare(&Notches, &pointing(4.0), &pointing(-4.0)).unwrap().values(SHAPE), [5.0]);
    }

    #[test]
    fn kinds_are_compared_where_both_are_known() {
        let before = piece(200.0, &[(200., 100., "dot"), (200., 300., "dot")]);
        let recorded = compare(&Notches, &before, &piece(200.0, &[(200., 100., "cross"), (200., 300., "")])).unwrap();
        assert_eq!(recorded.each(KIND, |reading| reading.old_and_new()), [Some([r#""dot""#, r#""cross""#])]);
    }
}

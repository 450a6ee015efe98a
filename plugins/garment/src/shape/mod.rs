//! How far the seam line moved, and whether a piece was mirrored or the sheet scaled.

mod profile;
mod scale;
mod shifts;

use imvar_api::{
    Affine, Comparison, Cover, Direction, Figure, Harmless, Invariant, Metric, Metrics, Object, Pair, Point, Result,
    Role,
};
use imvar_geometry::{Gap, Segments, hausdorff};
use shifts::Shift;

use crate::stretches::seam_lines;

const DEVIATION: Metric = Metric::new("deviation_mm", "distance between the seam lines", "mm")
    .means("How far each stretch of the aligned seam line moved")
    .covering(Cover::Lines(Role::OUTLINE));
const MIRRORED: Metric =
    Metric::new("mirrored", "mirroring", "").means("1 if the piece fits only when flipped").covering_all_lines();
const SCALE: Metric = Metric::new("scale_change_pct", "change of scale", "%")
    .of_scene()
    .means("How much larger the whole sheet has become")
    .covering_all_lines();

/// As fine as curves are read.
const ACCURACY_MM: f64 = 0.01;
/// What stands for the name of a seam where there is none.
const NAMELESS: &str = "edge";

/// The distances between aligned outlines, which do not depend on how either is drawn.
#[derive(Debug, Default)]
pub(crate) struct Shape;

impl Invariant for Shape {
    const NAME: &str = "shape";
    const ABOUT: &str = "The distance between aligned outlines, mirroring and scale";
    const METRICS: &[Metric] = &[DEVIATION, MIRRORED, SCALE];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let factor = comparison.pairs().next().map_or(1.0, |pair| pair.fit().determinant().abs().sqrt().recip());
        let percent = (factor - 1.0) * 100.0;
        // A rotation's determinant is 1 only to its last digits.
        let percent = if percent.abs() < 1e-6 { 0.0 } else { percent };
        out.total(SCALE, percent).change_from(100.0).words(scale::words(factor));

        for pair in comparison.pairs() {
            let is_mirrored = pair.fit().determinant() < 0.0;
            out.record(pair, MIRRORED, f64::from(is_mirrored)).words("the piece is mirrored");
            deviations(pair, out)?;
            if pair.motion() != pair.fit() {
                let gap = widest(pair, &outlines(pair, pair.motion()))?;
                let mut annotation = out.record(pair, DEVIATION, gap.distance);
                annotation.phrase("seam line moved by up to {} mm", &[&Figure(gap.distance)]).at((gap.from, gap.to));
                annotation.explained_by(MIRRORED.name).explained_by(SCALE.name);
            }
        }
        Ok(())
    }
}

/// Records each stretch that moved or, if none did, the distance that rounding leaves.
fn deviations(pair: Pair, out: &mut Metrics) -> Result<()> {
    let outlines = outlines(pair, pair.fit());
    let widest = widest(pair, &outlines)?;
    let mut shifts = Vec::new();
    if widest.distance > profile::NOISE_MM {
        let seams = [seams(pair.baseline, Affine::IDENTITY), seams(pair.candidate, pair.fit())];
        shifts = shifts::find(&profile::around(seams, outlines.each_ref()));
    }
    // The verdict rests on the exact distance, and not on steps or on which seam is which.
    let Some(largest) = shifts.first_mut().filter(|shift| shift.gap.distance + profile::STEP_MM >= widest.distance)
    else {
        let mut annotation = out.record(pair, DEVIATION, widest.distance);
        if widest.distance > ACCURACY_MM {
            let seam = pair.baseline.seam_near(widest.from).unwrap_or(NAMELESS);
            annotation.phrase("seam line moved by up to {} mm at the {}", &[&Figure(widest.distance), &seam]);
            annotation.part(seam).at((widest.from, widest.to));
        }
        return Ok(());
    };
    let is_on_its_seam = pair
        .baseline
        .paths_of(Role::SEAM)
        .nth(largest.seam)
        .is_some_and(|seam| Segments::new(seam.points()).is_within(widest.from, ACCURACY_MM));
    if is_on_its_seam && (widest.to - widest.from).dot(largest.gap.to - largest.gap.from) > 0.0 {
        largest.gap = widest;
    }
    largest.gap.distance = widest.distance;

    let names: Vec<_> = pair.baseline.paths_of(Role::SEAM).map(|seam| seam.label()).collect();
    for Shift { seam, gap, direction, follows } in shifts {
        let seam = names.get(seam).copied().unwrap_or(NAMELESS);
        let way = if direction == Direction::Both { "in and out" } else { direction.name() };
        let mut annotation = out.record(pair, DEVIATION, gap.distance);
        annotation.phrase("seam line moved {} by up to {} mm at the {}", &[&way, &Figure(gap.distance), &seam]);
        annotation.part(seam).direction(direction).at((gap.from, gap.to));
        if follows {
            annotation.explained_by(DEVIATION.name);
        }
    }
    Ok(())
}

fn outlines(pair: Pair, motion: Affine) -> [Segments; 2] {
    [(pair.baseline, Affine::IDENTITY), (pair.candidate, motion)]
        .map(|(piece, motion)| Segments::new(piece.outline().into_iter().flat_map(|outline| outline.moved(motion))))
}

fn widest(pair: Pair, [before, after]: &[Segments; 2]) -> Result<Gap> {
    Ok(hausdorff(before, after, ACCURACY_MM).ok_or_else(|| format!("{} has no outline", pair.baseline.name()))?)
}

/// An outline that has no seams is one.
fn seams(piece: Object, motion: Affine) -> Vec<Vec<Point>> {
    let seams = seam_lines(piece, motion);
    if seams.is_empty() {
        piece.outline().iter().map(|outline| outline.moved(motion).collect()).collect()
    } else {
        seams
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{compare, compare_matched, rectangle, scene};
    use imvar_api::{Match, Role, Scene};

    use super::*;

    fn outline(corners: &[(f64, f64)]) -> Scene<'static> {
        scene(|piece| {
            piece.ring(Role::OUTLINE, corners.iter().copied());
            for (index, name) in ["hem", "side", "top", "centre"].into_iter().enumerate() {
                piece.path(Role::SEAM, [corners[index], corners[(index + 1) % 4]]).label(name);
            }
        })
    }

    /// Each separate move from a rectangle of 200 by 300 whose hem is at the top.
    fn moves(corners: [(f64, f64); 4]) -> Vec<(String, Direction, f64)> {
        let before = outline(&[(0., 0.), (200., 0.), (200., 300.), (0., 300.)]);
        let recorded = compare(&Shape, &before, &outline(&corners)).unwrap();
        let separate = recorded.readings(DEVIATION).filter(|reading| reading.causes().count() == 0);
        separate
            .map(|shift| (shift.part().unwrap().to_owned(), shift.direction().unwrap(), shift.value().round()))
            .collect()
    }

    #[test]
    fn a_dent_is_measured_and_located() {
        let ring = |corners: &[(f64, f64)]| scene(|piece| _ = piece.ring(Role::OUTLINE, corners.iter().copied()));
        let before = ring(&[(0., 0.), (100., 0.), (100., 50.), (0., 50.)]);
        let after = ring(&[(0., 0.), (30., 0.), (40., 4.2), (50., 0.), (100., 0.), (100., 50.), (0., 50.)]);
        let recorded = compare(&Shape, &before, &after).unwrap();
        let spot = (Point::new(40., 0.), Point::new(40., 4.2)).into();
        assert_eq!(
            recorded.each(DEVIATION, |dent| (dent.direction(), dent.spot())),
            [(Some(Direction::In), Some(spot))]
        );
    }

    #[test]
    fn seams_that_only_grow_or_shrink_with_a_hem_have_not_moved() {
        assert_eq!(moves([(0., -40.), (200., -40.), (200., 300.), (0., 300.)]), [("hem".into(), Direction::Out, 40.)]);
        assert_eq!(moves([(0., 40.), (200., 40.), (200., 300.), (0., 300.)]), [("hem".into(), Direction::In, 40.)]);
    }

    #[test]
    fn a_seam_that_moves_beside_a_larger_change_is_a_change_of_its_own() {
        for (top, side) in [(200., 8.), (209., 9.)] {
            let expected = [("hem".into(), Direction::Out, 41.), ("side".into(), Direction::Out, side)];
            assert_eq!(moves([(0., -40.), (209., -40.), (top, 300.), (0., 300.)]), expected);
        }
    }

    #[test]
    fn a_moved_corner_is_one_change() {
        assert_eq!(moves([(0., 0.), (206., -8.), (200., 300.), (0., 300.)]), [("hem".into(), Direction::Out, 10.)]);
        assert_eq!(moves([(0., 0.), (206., 8.), (200., 300.), (0., 300.)]), [("hem".into(), Direction::Both, 8.)]);
    }

    #[test]
    fn a_tilted_hem_moves_in_at_one_end_and_out_at_the_other() {
        let expected = [("hem".into(), Direction::In, 10.), ("hem".into(), Direction::Out, 8.)];
        assert_eq!(moves([(0., -8.), (200., 10.), (200., 300.), (0., 300.)]), expected);
    }

    #[test]
    fn a_scale_accounts_for_the_deviation_that_it_causes() {
        let square = |side| scene(|piece| _ = piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, side, side)));
        let (before, after) = (square(90.0), square(96.0));
        let matches = [Match::new(0, 0).aligned(Affine::IDENTITY, Affine::scale(90.0 / 96.0))];
        let recorded = compare_matched(&Shape, &Comparison::new(&before, &after, &matches)).unwrap();
        assert_eq!(recorded.values(SCALE), [6.666_667]);
        let causes: Vec<_> = recorded.readings(DEVIATION).map(|it| (it.value().round(), it.causes().count())).collect();
        assert_eq!(causes, [(0.0, 0), (8.0, 2)]);
    }
}

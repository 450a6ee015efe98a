//! How far the seam line moved, and whether a piece was mirrored or the sheet scaled.

mod scale;

use imvar_api::{
    Affine, Annotation, Comparison, Cover, Direction, Figure, Harmless, Invariant, Metric, Metrics, Object, Pair, Path,
    Result, Role,
};
use imvar_geometry::{Gap, Segments, hausdorff, stations};

const DEVIATION: Metric = Metric::new("deviation_mm", "distance between the seam lines", "mm")
    .means("The largest distance between the aligned seam lines, both ways")
    .covering(Cover::Lines(Role::OUTLINE));
const MIRRORED: Metric =
    Metric::new("mirrored", "mirroring", "").means("1 if the piece fits only when flipped").covering_all_lines();
const SCALE: Metric = Metric::new("scale_change_pct", "change of scale", "%")
    .of_scene()
    .means("How much larger the whole sheet has become")
    .covering_all_lines();

/// As fine as curves are read.
const ACCURACY_MM: f64 = 0.01;

/// The largest distance between aligned outlines, which does not depend on how either is drawn.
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
            deviation(pair, pair.fit(), out)?;
            if pair.motion() != pair.fit() {
                deviation(pair, pair.motion(), out)?.explained_by(MIRRORED.name).explained_by(SCALE.name);
            }
        }
        Ok(())
    }
}

fn deviation<'m>(pair: Pair, motion: Affine, out: &'m mut Metrics) -> Result<Annotation<'m>> {
    let before = Segments::new(pair.baseline.outline().into_iter().flat_map(|outline| outline.points()));
    let after = Segments::new(pair.candidate.outline().into_iter().flat_map(|outline| outline.moved(motion)));
    let gap =
        hausdorff(&before, &after, ACCURACY_MM).ok_or_else(|| format!("{} has no outline", pair.baseline.name()))?;

    let mut annotation = out.record(pair, DEVIATION, gap.distance);
    if gap.distance > ACCURACY_MM {
        let way = way(&before, &after, gap);
        let seam = seam_across(pair.baseline, &after, gap).unwrap_or("edge");
        annotation.phrase("seam line moved {} by up to {} mm at the {}", &[&way.name(), &Figure(gap.distance), &seam]);
        annotation
            .part(seam)
            .direction(if goes_both_ways(&before, &after, gap, way) { Direction::Both } else { way })
            .at((gap.from, gap.to));
    }
    Ok(annotation)
}

/// One end of the gap is that far from all of the other outline, and lies either inside it or outside.
fn way(before: &Segments, after: &Segments, gap: Gap) -> Direction {
    let is_new_place = before.distance(gap.to) >= after.distance(gap.from);
    let has_grown = if is_new_place { !before.encloses(gap.to) } else { after.encloses(gap.from) };
    if has_grown { Direction::Out } else { Direction::In }
}

/// Whether the outline also moved the other way somewhere, by a good part of the gap.
fn goes_both_ways(before: &Segments, after: &Segments, gap: Gap, way: Direction) -> bool {
    const GOOD_PART: f64 = 0.5;
    let (larger, smaller) = if way == Direction::Out { (after, before) } else { (before, after) };
    let mut places = smaller.lines().iter().flat_map(|line| [line.p0, line.midpoint()]);
    places.any(|place| !larger.is_within(place, GOOD_PART * gap.distance) && !larger.encloses(place))
}

/// The seam that a gap starts from. At a corner, that is the one which has left its place or, if both have, the one
/// across the gap. The other only grew or shrank.
fn seam_across<'s>(piece: Object<'s>, after: &Segments, gap: Gap) -> Option<&'s str> {
    /// As near as two versions are aligned.
    const AT_A_CORNER_MM: f64 = 0.1;
    /// Few, so that none is near the far end of a seam that pivots there.
    const SAMPLES: usize = 3;
    let squareness = |seam: Path<'s>| {
        let ends = [seam.points().take(2).collect::<Vec<_>>(), seam.points().rev().take(2).collect()];
        let end = ends.into_iter().find(|end| end.len() == 2 && end[0].distance(gap.from) <= AT_A_CORNER_MM)?;
        let points: Vec<_> = seam.points().collect();
        let has_left = stations(&points, SAMPLES).all(|station| !after.is_within(station.point, AT_A_CORNER_MM));
        let across = (end[1] - end[0]).normalize().cross(gap.to - gap.from).abs();
        Some((f64::from(has_left) * gap.distance + across, seam.label()))
    };
    let at_corner = piece.paths_of(Role::SEAM).filter_map(squareness).max_by(|a, b| a.0.total_cmp(&b.0));
    at_corner.map(|(_, label)| label).or_else(|| piece.seam_near(gap.from))
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{compare, compare_matched, rectangle, scene};
    use imvar_api::{Match, Role, Scene};

    use super::*;

    fn outline(corners: &[(f64, f64)]) -> Scene<'static> {
        scene(|piece| {
            piece.ring(Role::OUTLINE, corners.iter().copied());
            piece.path(Role::SEAM, corners[..2].iter().copied()).label("hem");
        })
    }

    #[test]
    fn a_dent_is_measured_and_located() {
        let before = outline(&[(0., 0.), (100., 0.), (100., 50.), (0., 50.)]);
        let after = outline(&[(0., 0.), (30., 0.), (40., 4.2), (50., 0.), (100., 0.), (100., 50.), (0., 50.)]);
        let recorded = compare(&Shape, &before, &after).unwrap();
        assert_eq!(
            recorded.each(DEVIATION, |reading| (reading.part(), reading.direction())),
            [(Some("hem"), Some(Direction::In))]
        );
        let spot = recorded.readings(DEVIATION).next().unwrap().spot().unwrap();
        assert_eq!(spot, (imvar_api::Point::new(40., 0.), imvar_api::Point::new(40., 4.2)).into());
    }

    #[test]
    fn a_flared_hem_that_is_raised_moves_in_and_a_tilted_one_both_ways() {
        let before = outline(&[(0., 0.), (110., 0.), (100., 50.), (0., 50.)]);
        let direction = |hem: [(f64, f64); 2]| {
            let recorded = compare(&Shape, &before, &outline(&[hem[0], hem[1], (100., 50.), (0., 50.)])).unwrap();
            recorded.readings(DEVIATION).next().unwrap().direction()
        };
        assert_eq!(direction([(0., 10.), (108., 10.)]), Some(Direction::In));
        assert_eq!(direction([(0., -8.), (108., 10.)]), Some(Direction::Both));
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

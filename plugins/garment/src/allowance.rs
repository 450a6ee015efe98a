//! The seam allowance: how far the cut line is from the seam line.

use imvar_api::{
    Affine, Comparison, Cover, Direction, Figure, Harmless, Invariant, Metric, Metrics, Object, Pair, Point, Result,
    Role,
};
use imvar_geometry::{Gap, Line, Segments, Station, common_stretches, hausdorff, signed_area, stations};

const CHANGE: Metric = Metric::new("allowance_change_mm", "change in a seam's allowance", "mm")
    .means("How much wider each seam's allowance has become")
    .covering(Cover::Lines(Role::CUT_LINE));
const CUT_DEVIATION: Metric = Metric::new("cut_deviation_mm", "distance between the cut lines", "mm")
    .means("The largest distance between the aligned cut lines")
    .covering(Cover::Lines(Role::CUT_LINE));

/// How far apart two exports of one shape may put a corner, or a cut line that lies on its seam line.
const SLACK_MM: f64 = 0.5;
const ACCURACY_MM: f64 = 0.05;
/// Deeper than any hem.
const WIDEST_MM: f64 = 200.0;
/// Odd, so that one of them is the median.
const SAMPLES: usize = 9;

/// Each seam's allowance, and any other change in the cut line, such as to the shape of a corner.
#[derive(Debug, Default)]
pub(crate) struct Allowance;

impl Invariant for Allowance {
    const NAME: &str = "allowance";
    const ABOUT: &str = "The width of the seam allowance along each seam";
    const METRICS: &[Metric] = &[CHANGE, CUT_DEVIATION];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let has_cut_line = |piece: Object| piece.paths_of(Role::CUT_LINE).next().is_some();
        for pair in comparison.pairs().filter(|pair| has_cut_line(pair.baseline) || has_cut_line(pair.candidate)) {
            let (before, after) = (Edges::new(pair.baseline, Affine::IDENTITY), Edges::new(pair.candidate, pair.fit()));
            widths(pair, &before, &after, out);
            if let Some(gap) = cut_deviation(&before, &after) {
                let mut annotation = out.record(pair, CUT_DEVIATION, gap.distance);
                if gap.distance > ACCURACY_MM {
                    let seam = pair.baseline.seam_near(gap.from).unwrap_or("edge");
                    let middle = gap.from.midpoint(gap.to);
                    let is_inward = before.cut_line.encloses(middle) && !after.cut_line.encloses(middle);
                    annotation.direction(if is_inward { Direction::In } else { Direction::Out });
                    annotation.phrase("cut line moved by up to {} mm at the {}", &[&Figure(gap.distance), &seam]);
                    annotation.part(seam).at((gap.from, gap.to)).explained_by(CHANGE.name).explained_by("deviation_mm");
                }
            }
        }
        Ok(())
    }
}

/// Along a fold, one program draws the cut line on the seam line and another leaves it out.
fn cut_deviation(before: &Edges, after: &Edges) -> Option<Gap> {
    let as_drawn = hausdorff(&before.cut_line, &after.cut_line, ACCURACY_MM)?;
    let as_cut = || hausdorff(&before.with_bare_seams(), &after.with_bare_seams(), ACCURACY_MM);
    let is_on_a_seam = [before, after]
        .iter()
        .any(|it| [as_drawn.from, as_drawn.to].iter().any(|&end| it.seam_line.is_within(end, SLACK_MM)));
    let as_cut = (as_drawn.distance > SLACK_MM && is_on_a_seam).then(as_cut).flatten();
    as_cut.filter(|it| it.distance < as_drawn.distance).or(Some(as_drawn))
}

fn widths(pair: Pair, before: &Edges, after: &Edges, out: &mut Metrics) {
    let names: Vec<_> = pair.baseline.paths_of(Role::SEAM).map(|seam| seam.label()).collect();
    // Both versions of a stretch run the way that the baseline does.
    let outward = -signed_area(&before.seams.concat()).signum();
    for stretch in common_stretches(&before.seams, after.seams.clone(), SLACK_MM) {
        let (Some((was, station)), Some((is, _))) =
            (before.width(&stretch.first, outward), after.width(&stretch.second, outward))
        else {
            continue;
        };
        let mut annotation = out.record(pair, CHANGE, is - was);
        if (is - was).abs() > ACCURACY_MM {
            let name = stretch.sides.iter().map(|&side| names[side]).collect::<Vec<_>>().join(" + ");
            let [from, to] = [was, is].map(|width| station.point + station.left() * outward * width);
            let [shown_was, shown_is] = [was, is].map(|width| Figure((width * 10.0).round() / 10.0));
            annotation.phrase("{} allowance {} → {} mm", &[&name, &shown_was, &shown_is]);
            annotation.part(&name).field("allowance_mm").at((from, to));
        }
        annotation.change_from(was);
    }
}

/// A piece's two edges, in the baseline's coordinates.
struct Edges {
    seams: Vec<Vec<Point>>,
    seam_line: Segments,
    cut_line: Segments,
}

impl Edges {
    fn new(piece: Object, motion: Affine) -> Self {
        let seams: Vec<Vec<_>> = piece.paths_of(Role::SEAM).map(|seam| seam.moved(motion).collect()).collect();
        let cut_line = Segments::of_all(piece.paths_of(Role::CUT_LINE).map(|line| line.moved(motion)));
        Self { seam_line: Segments::new(seams.concat()), seams, cut_line }
    }

    /// The cut line, and the seams that have no allowance.
    fn with_bare_seams(&self) -> Segments {
        let outward = -signed_area(&self.seams.concat()).signum();
        let is_bare = |seam: &&Vec<Point>| {
            stations(seam, SAMPLES).all(|it| self.width_at(it, outward).is_some_and(|width| width <= SLACK_MM))
        };
        let bare =
            self.seams.iter().filter(is_bare).flat_map(|seam| seam.windows(2)).map(|ends| Line::new(ends[0], ends[1]));
        Segments::of_lines(self.cut_line.lines().iter().copied().chain(bare).collect())
    }

    /// The median width along a seam, which passes over its corners, and a place that has it.
    fn width(&self, seam: &[Point], outward: f64) -> Option<(f64, Station)> {
        let places = stations(seam, SAMPLES);
        let mut widths: Vec<_> = places.clone().filter_map(|it| Some((self.width_at(it, outward)?, it))).collect();
        if widths.is_empty() {
            widths.extend(places.map(|station| (0.0, station)));
        }
        widths.sort_by(|a, b| a.0.total_cmp(&b.0));
        widths.get(widths.len() / 2).copied()
    }

    /// Straight out from the seam. A fold has 0. `None` on the leg of a dart, which faces the other.
    fn width_at(&self, station: Station, outward: f64) -> Option<f64> {
        let first_hit = |lines: &Segments, start: f64| {
            let [from, to] = [start, WIDEST_MM].map(|distance| station.point + station.left() * outward * distance);
            let mut first = f64::INFINITY;
            lines.crossings(Line::new(from, to), |hit| first = first.min(start + hit.along * (WIDEST_MM - start)));
            first
        };
        let (width, across) = (first_hit(&self.cut_line, -SLACK_MM), first_hit(&self.seam_line, SLACK_MM));
        // From a dart's leg, the way may also lead out of its mouth, to a cut line that belongs to another seam.
        let is_own = || {
            width <= SLACK_MM
                || !self.seam_line.is_within(station.point + station.left() * outward * width, width / 2.0)
        };
        if width < across { is_own().then_some(width.max(0.0)) } else { across.is_infinite().then_some(0.0) }
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::Scene;
    use imvar_api::testing::{compare, rectangle, scene};

    use super::*;

    fn sleeve(cut_line: &[Point]) -> Scene<'static> {
        let corners = [(200.0, 0.0), (0.0, 0.0), (0.0, 500.0), (200.0, 500.0), (200.0, 0.0)];
        scene(|piece| {
            for (ends, name) in corners.windows(2).zip(["hem", "back", "cap", "front"]) {
                piece.path(Role::SEAM, ends.iter().copied()).label(name);
            }
            if !cut_line.is_empty() {
                piece.ring(Role::CUT_LINE, cut_line.iter().copied());
            }
        })
    }

    #[test]
    fn names_the_seam_and_both_widths() {
        let [deep, shallow] = [30.0, 10.0].map(|hem| sleeve(&rectangle(-10.0, -hem, 220.0, 510.0 + hem)));
        let recorded = compare(&Allowance, &deep, &shallow).unwrap();
        assert_eq!(recorded.values(CHANGE), [-20.0, 0.0, 0.0, 0.0]);
        assert_eq!(
            recorded.each(CHANGE, |reading| (reading.part(), reading.baseline().map(f64::round)))[0],
            (Some("hem"), Some(30.0))
        );
    }

    #[test]
    fn a_new_dart_does_not_take_a_seam_s_allowance() {
        let cut_line = rectangle(-10.0, -10.0, 220.0, 520.0);
        let corners = [(200., 0.), (110., 0.), (100., 300.), (90., 0.), (0., 0.), (0., 500.), (200., 500.), (200., 0.)];
        let darted = scene(|piece| {
            corners.windows(2).for_each(|ends| _ = piece.path(Role::SEAM, ends.iter().copied()));
            piece.ring(Role::CUT_LINE, cut_line);
        });
        assert_eq!(compare(&Allowance, &sleeve(&cut_line), &darted).unwrap().values(CHANGE), [0.0; 4]);
    }

    #[test]
    fn a_lost_allowance_is_one_of_zero() {
        let recorded = compare(&Allowance, &sleeve(&rectangle(-10.0, -10.0, 220.0, 520.0)), &sleeve(&[])).unwrap();
        assert_eq!(recorded.values(CHANGE), [-10.0; 4]);
    }

    #[test]
    fn a_clipped_corner_changes_the_cut_line_and_no_width() {
        let whole = rectangle(-10.0, -10.0, 220.0, 520.0);
        let clipped = [(-10.0, 0.0).into(), (0.0, -10.0).into(), whole[1], whole[2], whole[3]];
        let recorded = compare(&Allowance, &sleeve(&whole), &sleeve(&clipped)).unwrap();
        assert_eq!(recorded.values(CHANGE), [0.0; 4]);
        assert!((recorded.values(CUT_DEVIATION)[0] - 50.0_f64.sqrt()).abs() < ACCURACY_MM);
    }
}

//! The seam allowance: how far the cut line is from the seam line.

use imvar_api::piece::{SLACK_MM, WIDEST_ALLOWANCE_MM};
use imvar_api::{
    Affine, Comparison, Cover, Direction, Figure, Harmless, Invariant, Metric, Metrics, Object, Pair, Point, Result,
    Role,
};
use imvar_geometry::{Border, Gap, Line, Segments, common_stretches, hausdorff, signed_area};

const CHANGE: Metric = Metric::new("allowance_change_mm", "change in a seam's allowance", "mm")
    .means("How much wider each seam's allowance has become")
    .covering(Cover::Lines(Role::CUT_LINE));
const CUT_DEVIATION: Metric = Metric::new("cut_deviation_mm", "distance between the cut lines", "mm")
    .means("The largest distance between the aligned cut lines")
    .covering(Cover::Lines(Role::CUT_LINE));

const ACCURACY_MM: f64 = 0.05;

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
                    let is_inward = before.border.outer.encloses(middle) && !after.border.outer.encloses(middle);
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
    let as_drawn = hausdorff(&before.border.outer, &after.border.outer, ACCURACY_MM)?;
    let as_cut = || hausdorff(&before.with_bare_seams(), &after.with_bare_seams(), ACCURACY_MM);
    let is_on_a_seam = [before, after]
        .iter()
        .any(|it| [as_drawn.from, as_drawn.to].iter().any(|&end| it.border.inner.is_within(end, SLACK_MM)));
    let as_cut = (as_drawn.distance > SLACK_MM && is_on_a_seam).then(as_cut).flatten();
    as_cut.filter(|it| it.distance < as_drawn.distance).or(Some(as_drawn))
}

fn widths(pair: Pair, before: &Edges, after: &Edges, out: &mut Metrics) {
    let names: Vec<_> = pair.baseline.paths_of(Role::SEAM).map(|seam| seam.label()).collect();
    // Both versions of a stretch run the way that the baseline does.
    let outward = -signed_area(&before.seams.concat()).signum();
    for stretch in common_stretches(&before.seams, after.seams.clone(), SLACK_MM) {
        let (Some((was, station)), Some((is, _))) =
            (before.border.width(&stretch.first, outward), after.border.width(&stretch.second, outward))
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
    /// From the seam line to the cut line.
    border: Border,
}

impl Edges {
    fn new(piece: Object, motion: Affine) -> Self {
        let seams: Vec<Vec<_>> = piece.paths_of(Role::SEAM).map(|seam| seam.moved(motion).collect()).collect();
        let cut_line = Segments::of_all(piece.paths_of(Role::CUT_LINE).map(|line| line.moved(motion)));
        let border = Border {
            inner: Segments::new(seams.concat()),
            outer: cut_line,
            slack: SLACK_MM,
            widest: WIDEST_ALLOWANCE_MM,
        };
        Self { seams, border }
    }

    /// The cut line, and the seams that have no allowance.
    fn with_bare_seams(&self) -> Segments {
        let outward = -signed_area(&self.seams.concat()).signum();
        let bare = self.seams.iter().filter(|seam| self.border.is_bare(seam, outward));
        let bare = bare.flat_map(|seam| seam.windows(2)).map(|ends| Line::new(ends[0], ends[1]));
        Segments::of_lines(self.border.outer.lines().iter().copied().chain(bare).collect())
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

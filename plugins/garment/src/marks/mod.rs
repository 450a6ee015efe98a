//! What is drawn inside a piece: darts, placement lines, drill holes, buttons and buttonholes.

mod details;
mod inner_lines;
mod symbols;

use imvar_api::{Aspect, Comparison, Harmless, Invariant, Metric, Metrics, Result};

/// Moves below this are rounding, and not worth putting into words.
const ACCURACY_MM: f64 = 0.05;

/// Inner lines and symbols that moved, came or went.
#[derive(Debug, Default)]
pub(crate) struct Marks;

impl Invariant for Marks {
    const NAME: &str = "marks";
    const ABOUT: &str = "Darts, placement lines, drill holes and buttonholes";
    const METRICS: &[Metric] = &[
        inner_lines::SHIFT,
        symbols::SHIFT,
        symbols::LOST,
        symbols::ADDED,
        symbols::SIZE,
        inner_lines::CUT_OUT,
        details::REDRAWN,
    ];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let rest = inner_lines::rest(comparison);
        for pair in comparison.pairs() {
            inner_lines::compare(pair, &rest, out);
            symbols::compare(comparison, pair, out);
            if comparison.both_state(Aspect::Symbols) {
                details::compare(pair, out);
            }
            if comparison.both_state(Aspect::CutOuts) {
                inner_lines::compare_cut_outs(pair, out);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{compare, rectangle, scene};
    use imvar_api::{Role, Scene};

    use super::*;

    fn piece(width: f64, role: Role, paths: &[(&str, &[(f64, f64)])]) -> Scene<'static> {
        scene(|piece| {
            piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, width, 400.0));
            for (label, points) in paths {
                piece.path(role, points.iter().copied()).label(label);
            }
        })
    }

    fn line_changes(before: &[(&str, &[(f64, f64)])], after: &[(&str, &[(f64, f64)])]) -> Vec<(String, f64)> {
        let recorded = compare(&Marks, &piece(200.0, Role::INNER_LINE, before), &piece(200.0, Role::INNER_LINE, after));
        recorded.unwrap().each(inner_lines::SHIFT, |reading| {
            ([reading.part(), reading.kind()].map(Option::unwrap).join(" "), reading.value().round())
        })
    }

    const DART: (&str, &[(f64, f64)]) = ("", &[(80., 0.), (90., 120.), (100., 0.)]);
    const POCKET: (&str, &[(f64, f64)]) = ("", &[(40., 300.), (140., 300.)]);

    #[test]
    fn how_lines_are_split_does_not_matter() {
        assert_eq!(line_changes(&[DART], &[("", &[(90., 120.), (100., 0.)]), ("", &[(90., 120.), (80., 0.)])]), []);
    }

    #[test]
    fn says_whether_a_line_moved_went_or_came() {
        assert_eq!(
            line_changes(&[DART], &[("", &[(80., 0.), (90., 135.), (100., 0.)])]),
            [("dart moved".into(), 15.0)]
        );
        assert_eq!(line_changes(&[DART, POCKET], &[DART])[0].0, "inner line gone");
        assert_eq!(line_changes(&[], &[POCKET]), [("inner line new".into(), 100.0)]);
    }

    #[test]
    fn a_line_from_edge_to_edge_follows_the_seam() {
        let [before, after] =
            [200.0, 206.0].map(|width| piece(width, Role::INNER_LINE, &[("", &[(0., 99.), (width, 99.)])]));
        let recorded = compare(&Marks, &before, &after).unwrap();
        let causes: Vec<_> =
            recorded.readings(inner_lines::SHIFT).filter(|it| it.value() > 5.0).flat_map(|it| it.causes()).collect();
        assert_eq!(causes, ["deviation_mm"]);
    }

    #[test]
    fn a_hole_has_a_size_and_a_ring_is_cut_or_drawn() {
        let drilled = |radius: f64, is_cut_out| {
            scene(|piece| {
                piece
                    .path(Role::MARK, [(50.0, 50.0)])
                    .label("drill hole")
                    .detail([(50.0 - radius, 50.0), (50.0 + radius, 50.0)]);
                piece.ring(Role::INNER_LINE, rectangle(70.0, 70.0, 30.0, 20.0)).cut_out(is_cut_out);
            })
        };
        let recorded = compare(&Marks, &drilled(2.0, false), &drilled(10.0, true)).unwrap();
        assert_eq!(recorded.each(symbols::SIZE, |reading| (reading.baseline(), reading.value())), [(Some(4.0), 16.0)]);
        assert_eq!(recorded.each(inner_lines::CUT_OUT, |reading| reading.old_and_new()), [Some(["false", "true"])]);
    }

    #[test]
    fn a_buttonhole_may_be_drawn_from_either_end_but_not_turn() {
        let before = piece(200.0, Role::MARK, &[("buttonhole", &[(50., 50.), (50., 62.)]), ("button", &[(9., 9.)])]);
        let reversed = piece(200.0, Role::MARK, &[("buttonhole", &[(50., 62.), (50., 50.)])]);
        let recorded = compare(&Marks, &before, &reversed).unwrap();
        assert_eq!(recorded.values(symbols::SHIFT), [0.0]);
        assert_eq!(recorded.each(symbols::LOST, |reading| reading.part()), [Some("button")]);
        let turned = piece(200.0, Role::MARK, &[("buttonhole", &[(44., 56.), (56., 56.)])]);
        assert_eq!(compare(&Marks, &before, &turned).unwrap().values(symbols::SHIFT), [8.485_281]);
    }
}

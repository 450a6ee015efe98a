//! Defects that show without a baseline. Each metric is a margin, recorded whether or not anything is wrong, so that a
//! search can steer by it.

mod extent;
mod narrowest;

use std::cell::LazyCell;

use imvar_api::piece::{SLACK_MM, WIDEST_ALLOWANCE_MM};
use imvar_api::{Figure, Harmless, Invariant, Metric, Metrics, Object, Point, Result, Role, Scene};
use imvar_geometry::{Border, Line, Segments, stations, tangle};

const LOOP: Metric = Metric::new("loop_mm2", "area of the loops in the outline", "mm²")
    .means("The area that a seam line turns inside out or covers twice, by crossing itself");
const GAP: Metric =
    Metric::new("outline_gap_mm", "gap in the outline", "mm").means("The gap in a seam line that does not close");
const INTRUSION: Metric = Metric::new("allowance_intrusion_mm", "depth of the cut line inside the piece", "mm")
    .means("How deep the cut line cuts into the piece");
const FOLD_ALLOWANCE: Metric = Metric::new("fold_allowance_mm", "allowance along the fold", "mm")
    .means("How far the cut line runs outside the fold, where the cloth is not cut");
const NARROWEST: Metric =
    Metric::new("narrowest_mm", "narrowest width", "mm").means("The least width between edges that face each other");
const CLOTH_WIDTH: Metric = Metric::new("cloth_width_mm", "width across the grain", "mm")
    .means("The width across the grain, with allowances and unfolded");
const SIZE: Metric = Metric::new("size_mm", "longest dimension", "mm").means("The longest dimension of a piece");
const OFF_PAGE: Metric =
    Metric::new("off_page_mm", "reach past the page", "mm").means("How far a piece reaches past the edge of the page");
const LARGEST: Metric = Metric::new("largest_piece_mm", "longest dimension of the largest piece", "mm")
    .of_scene()
    .means("The longest dimension of the largest piece, which shows a wrong unit");

/// Whether each piece can be cut and sewn at all.
#[derive(Debug, Default)]
pub(crate) struct Soundness;

impl Invariant for Soundness {
    const NAME: &str = "soundness";
    const ABOUT: &str = "Defects that show without a baseline";
    const METRICS: &[Metric] = &[LOOP, GAP, INTRUSION, FOLD_ALLOWANCE, NARROWEST, CLOTH_WIDTH, SIZE, LARGEST, OFF_PAGE];
    const FOLLOWS_INK: bool = true;
    // The narrowest width is sought at points along the outline, counted from its start.
    const UNMOVED_BY: &[Harmless] = &[Harmless::Shift, Harmless::Rotation, Harmless::Order];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let mut largest = 0.0_f64;
        for piece in scene.objects() {
            let ring: Vec<_> =
                piece.outline().ok_or_else(|| format!("{} has no outline", piece.name()))?.points().collect();
            let outline = Segments::new(ring.iter().copied());
            closure(piece, &outline, out);
            intrusion(piece, &outline, out);
            fold_allowance(piece, &outline, out);
            let reach = piece.piece().off_page_mm;
            let mut annotation = out.record(piece, OFF_PAGE, reach);
            if reach > 0.0 {
                annotation.phrase("the piece reaches {} mm past the edge of the page", &[&Figure(reach)]);
            }

            let hull = extent::Hull::around(ring.iter().copied());
            let (width, across) =
                narrowest::neck(&ring, &outline).filter(|neck| neck.0 < hull.width().0).unwrap_or(hull.width());
            let mut annotation = out.record(piece, NARROWEST, width);
            annotation.at(across).phrase("the piece narrows to {} mm", &[&Figure(width)]).explained_by(LOOP.name);

            let (width, how) = extent::across_grain(piece, &hull);
            out.record(piece, CLOTH_WIDTH, width)
                .phrase("the piece needs cloth {} mm wide", &[&Figure(width)])
                .aside(how);
            let size = hull.diameter();
            out.record(piece, SIZE, size).phrase("the piece is {} mm long, which is implausible", &[&Figure(size)]);
            largest = largest.max(size);
        }
        let form = "the largest piece is only {} mm long. Are the units right?";
        out.total(LARGEST, largest).phrase(form, &[&Figure(largest)]);
        Ok(())
    }
}

fn closure(piece: Object, outline: &Segments, out: &mut Metrics) {
    let tangle = tangle(outline);
    let mut annotation = out.record(piece, LOOP, tangle.map_or(0.0, |tangle| tangle.area));
    if let Some(tangle) = tangle {
        let seam = piece.seam_near(tangle.at).unwrap_or("edge");
        annotation
            .at(tangle.at)
            .phrase("seam line crosses itself at the {}, in a loop of {} mm²", &[&seam, &Figure(tangle.area)]);
    }
    let gap = piece.piece().gap_mm;
    let mut annotation = out.record(piece, GAP, gap);
    if gap > 0.0 {
        annotation.phrase("seam line does not close: it has a gap of {} mm", &[&Figure(gap)]);
    }
}

fn fold_allowance(piece: Object, outline: &Segments, out: &mut Metrics) {
    for fold in piece.paths_of(Role::FOLD) {
        let ends: Vec<_> = fold.points().collect();
        // A fold across the piece has no edge to lie on.
        let [from, to] = ends[..] else { continue };
        let Some(edge) = outline.nearest(from.midpoint(to)).filter(|edge| edge.distance <= SLACK_MM) else { continue };
        let Line { p0, p1 } = outline.lines()[edge.segment];
        let cut_line = Segments::of_all(piece.paths_of(Role::CUT_LINE).map(|line| line.points()));
        let border = Border { inner: outline.clone(), outer: cut_line, slack: SLACK_MM, widest: WIDEST_ALLOWANCE_MM };
        // The outline runs clockwise, so the outside is on its left.
        if let Some((width, station)) = border.width(&ends, (p1 - p0).dot(to - from).signum()) {
            let form = "the fold has an allowance of {} mm, which makes the piece {} mm too wide";
            out.record(piece, FOLD_ALLOWANCE, width)
                .at(station.point)
                .phrase(form, &[&Figure(width), &Figure(2.0 * width)]);
        }
    }
}

fn intrusion(piece: Object, outline: &Segments, out: &mut Metrics) {
    /// Along a straight cut. Curves have vertices enough.
    const STEP_MM: f64 = 5.0;
    const MOST_STEPS: f64 = 200.0;
    let mut deepest: Option<(f64, Point, Point)> = None;
    for line in piece.paths_of(Role::CUT_LINE) {
        // Every point is outside until the cut line has come as far as it was from the outline, so most are not tested.
        let (mut last_clear, mut guess) = ((Point::ZERO, 0.0), 0);
        // An offset leaves a small loop at a hollow corner. That may reach into the piece, but cuts nothing off.
        let cloth = LazyCell::new(|| Segments::new(line.points().chain(line.points().next())));
        let cuts_off = |point: Point, edge: Point| !cloth.encloses(point.midpoint(edge));
        let mut visit = |point: Point| {
            if point.distance_squared(last_clear.0) < last_clear.1 * last_clear.1 {
                return;
            }
            let Some(nearest) = outline.nearest_from(point, guess) else { return };
            guess = nearest.segment;
            if !outline.encloses(point) {
                last_clear = (point, nearest.distance);
            } else if deepest.is_none_or(|(depth, ..)| nearest.distance > depth) && cuts_off(point, nearest.point) {
                deepest = Some((nearest.distance, nearest.point, point));
            }
        };
        for (from, to) in line.points().zip(line.points().skip(1)) {
            let steps = (from.distance(to) / STEP_MM).min(MOST_STEPS) as usize;
            stations(&[from, to], steps).map(|station| station.point).chain([from, to]).for_each(&mut visit);
        }
    }
    let mut annotation = out.record(piece, INTRUSION, deepest.map_or(0.0, |(depth, ..)| depth));
    if let Some((depth, edge, inside)) = deepest.filter(|(depth, ..)| *depth > 0.01) {
        let seam = piece.seam_near(edge).unwrap_or("edge");
        annotation.phrase("allowance cuts {} mm into the piece at the {}", &[&Figure(depth), &seam]);
        annotation.at((edge, inside)).explained_by(LOOP.name);
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::ObjectBuilder;
    use imvar_api::testing::{Recorded, measure, rectangle, scene};

    use super::*;

    fn measured(corners: &[(f64, f64)], more: impl FnOnce(&mut ObjectBuilder)) -> Recorded {
        let scene = scene(|piece| {
            piece.ring(Role::OUTLINE, corners.iter().copied());
            more(piece);
        });
        measure(&Soundness, &scene).unwrap()
    }

    const PANEL: [(f64, f64); 4] = [(0., 0.), (400., 0.), (400., 300.), (0., 300.)];

    #[test]
    fn a_sound_piece_still_has_its_margins() {
        let recorded = measured(&PANEL, |piece| _ = piece.ring(Role::CUT_LINE, rectangle(-10.0, -10.0, 420.0, 320.0)));
        let values = [LOOP, INTRUSION, NARROWEST, CLOTH_WIDTH, SIZE].map(|metric| recorded.values(metric));
        assert_eq!(values, [[0.0], [0.0], [300.0], [320.0], [500.0]]);
    }

    #[test]
    fn a_twist_is_measured_by_its_loop() {
        assert_eq!(measured(&[(0., 0.), (300., 150.), (300., -50.), (0., 100.)], |_| {}).values(LOOP), [5000.0]);
    }

    #[test]
    fn an_allowance_on_the_wrong_side_cuts_into_the_piece() {
        let recorded = measured(&PANEL, |piece| _ = piece.ring(Role::CUT_LINE, rectangle(-10.0, 10.0, 420.0, 300.0)));
        assert_eq!(recorded.values(INTRUSION), [10.0]);
    }

    #[test]
    fn a_loop_of_the_cut_line_at_a_hollow_corner_cuts_nothing_off() {
        let ell = [(0., 0.), (200., 0.), (200., 100.), (100., 100.), (100., 200.), (0., 200.)];
        let cut = [(-9., -9.), (209., -9.), (209., 109.), (95., 109.), (109., 95.), (109., 209.), (-9., 209.)];
        assert_eq!(measured(&ell, |piece| _ = piece.ring(Role::CUT_LINE, cut)).values(INTRUSION), [0.0]);
    }

    #[test]
    fn a_fold_takes_no_allowance_whichever_way_it_is_drawn() {
        for (left, fold) in [
            (-10.0, [(0.0, 50.0), (0.0, 250.0)]),
            (-10.0, [(0.0, 250.0), (0.0, 50.0)]),
            (0.0, [(0.0, 0.0), (0.0, 300.0)]),
        ] {
            let recorded = measured(&[(0., 0.), (0., 300.), (400., 300.), (400., 0.)], |piece| {
                piece.ring(Role::CUT_LINE, rectangle(left, -10.0, 420.0, 320.0));
                piece.path(Role::FOLD, fold);
            });
            assert_eq!(recorded.values(FOLD_ALLOWANCE), [-left]);
        }
    }

    #[test]
    fn a_dart_that_nearly_cuts_through_leaves_a_neck() {
        let darted = [(0., 0.), (190., 0.), (200., 298.), (210., 0.), (400., 0.), (400., 300.), (0., 300.)];
        assert_eq!(measured(&darted, |_| {}).values(NARROWEST), [2.0]);
    }

    #[test]
    fn an_ordinary_point_is_no_sliver() {
        assert!(measured(&[(0., 0.), (300., 0.), (300., 110.)], |_| {}).values(NARROWEST)[0] > 100.0);
    }

    #[test]
    fn the_cloth_is_measured_across_the_grain_and_unfolded() {
        let upright = |piece: &mut ObjectBuilder, role| _ = piece.path(role, [(0.0, 50.0), (0.0, 250.0)]);
        assert_eq!(measured(&PANEL, |piece| upright(piece, Role::GRAIN)).values(CLOTH_WIDTH), [400.0]);
        assert_eq!(measured(&PANEL, |piece| upright(piece, Role::FOLD)).values(CLOTH_WIDTH), [800.0]);
    }
}

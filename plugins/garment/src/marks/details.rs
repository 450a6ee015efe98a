//! The strokes that no other measure follows: where a grainline is drawn, the look of a symbol, a line drawn twice.

use imvar_api::{Affine, Figure, Metric, Metrics, Object, Pair, Path, Role};
use imvar_geometry::{Segments, agree_point_for_point, hausdorff};

use super::ACCURACY_MM;

pub(super) const REDRAWN: Metric = Metric::new("redrawn_mm", "change in how the marks are drawn", "mm")
    .means("How far the strokes of a grainline or another symbol strayed, or how much more or less is drawn twice");

/// Any of these redraws a piece's marks too.
const CAUSES: [&str; 18] = [
    "deviation_mm",
    "seam_change_mm",
    "allowance_change_mm",
    "cut_deviation_mm",
    "notches_lost",
    "notches_added",
    "notch_shift_mm",
    "notch_kind_changed",
    "grain_turn_deg",
    "grain_lost_or_added",
    "fold_lost_or_added",
    "inner_line_shift_mm",
    "mark_shift_mm",
    "marks_lost",
    "marks_added",
    "mark_size_change_mm",
    "notch_shape_mm",
    "scale_change_pct",
];

pub(super) fn compare(pair: Pair, out: &mut Metrics) {
    /// Of all its lines, what another flattening of their curves may add or take.
    const RESAMPLING: f64 = 1e-3;
    /// Nearer than this, the length of all the lines says more.
    const STRAYED_MM: f64 = 1.0;
    /// What a dot counts for, which has no length and yet shows.
    const DOT_MM: f64 = 2.0;
    let segments = |piece, motion| Segments::of_all(symbols(piece).iter().map(|stroke| stroke.moved(motion)));
    let measure =
        || hausdorff(&segments(pair.baseline, Affine::IDENTITY), &segments(pair.candidate, pair.fit()), ACCURACY_MM);
    let gap = if has_same_points(pair) { None } else { measure() };

    let ink = |piece: Object| {
        let lines =
            piece.paths().filter(|path| [Role::DETAIL, Role::INNER_LINE, Role::CUT_LINE].contains(&path.role()));
        lines.map(|line| line.length().max(DOT_MM)).sum::<f64>()
    };
    let (before, after) = (ink(pair.baseline), ink(pair.candidate) * pair.fit().determinant().abs().sqrt());
    let more = Some(after - before).filter(|more| more.abs() > RESAMPLING * before).unwrap_or_default();

    let strayed = gap.filter(|gap| gap.distance > STRAYED_MM);
    let amount = strayed.map_or(more.abs(), |gap| gap.distance);
    let mut annotation = out.record(pair, REDRAWN, amount);
    if let Some(gap) = strayed {
        annotation.phrase("a grainline or another symbol is drawn up to {} mm elsewhere", &[&Figure(amount)]);
        annotation.kind("moved").at((gap.from, gap.to));
    } else if amount > 0.0 {
        let (kind, how) = if more > 0.0 { ("new", "more") } else { ("gone", "less") };
        annotation.kind(kind).phrase("{} mm {} line is drawn", &[&Figure(amount), &how]);
    } else {
        return;
    }
    CAUSES.iter().for_each(|cause| _ = annotation.explained_by(cause));
}

/// Most symbols are drawn just as they were, which is far quicker to see than their distance.
fn has_same_points(pair: Pair) -> bool {
    let [before, after] = [pair.baseline, pair.candidate].map(symbols);
    let are_near = |(was, is): (&Path, &Path)| agree_point_for_point(was.points(), is.moved(pair.fit()), ACCURACY_MM);
    before.len() == after.len() && before.iter().zip(&after).all(are_near)
}

fn symbols(piece: Object<'_>) -> Vec<Path<'_>> {
    piece.details_of(Role::OUTLINE).flat_map(|(_, details)| details).collect()
}

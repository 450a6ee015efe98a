//! Each inner line is held against all those of the other version, so it does not matter how they are split or joined.

use std::cell::LazyCell;

use imvar_api::{Affine, Aspect, Comparison, Cover, Figure, Metric, Metrics, Object, Pair, Point, Role};
use imvar_geometry::{Gap, Line, Segments, farthest, length, stations};

use super::ACCURACY_MM;

pub(super) const SHIFT: Metric = Metric::new("inner_line_shift_mm", "shift of an inner line", "mm")
    .means("The farthest that a dart or another inner line is from any in the other version")
    .covering(Cover::Lines(Role::INNER_LINE));

pub(super) const CUT_OUT: Metric = Metric::new("cut_out_changed", "change between cut and drawn", "")
    .means("1 if an inner line is cut in one version and only drawn in the other")
    .covering(Cover::Lines(Role::INNER_LINE));

/// A line that ends this near to the seam line ends on it.
const ON_EDGE_MM: f64 = 1.0;

pub(super) fn compare(pair: Pair, [old_rest, new_rest]: &[Segments; 2], out: &mut Metrics) {
    let before = Version::new(pair.baseline, Affine::IDENTITY, old_rest);
    let after = Version::new(pair.candidate, pair.fit(), new_rest);
    let (lost, added) = (before.strays(&after), after.strays(&before));
    // A line that moved strays in both versions, so only a surplus on one side came or went.
    let state = if lost.len() > added.len() { "gone" } else { "new" };
    let has_surplus = |strays: &[Stray]| strays.len() > lost.len().min(added.len());
    let reversed = added.iter().map(|stray| (stray, stray.gap.reversed(), has_surplus(&added)));
    let all = lost.iter().map(|stray| (stray, stray.gap, has_surplus(&lost))).chain(reversed);

    // Lines that a moved seam drags along must not hide one that moved by itself.
    for follows_edge in [false, true] {
        let of_kind = all.clone().filter(|(stray, ..)| stray.follows_edge == follows_edge);
        let Some((stray, gap, is_surplus)) = of_kind.max_by(|a, b| a.1.distance.total_cmp(&b.1.distance)) else {
            continue;
        };
        let noun = if is_dart(stray.points) { "dart" } else { "inner line" };
        let mut annotation = out.record(pair, SHIFT, gap.distance);
        if is_surplus && stray.is_wholly_apart {
            annotation.phrase("{} of {} mm is {}", &[&noun, &Figure(length(stray.points)), &state]);
            annotation.kind(state).at(stray.gap.from);
        } else {
            annotation.phrase("{} moved by up to {} mm", &[&noun, &Figure(gap.distance)]);
            annotation.kind("moved").at((gap.from, gap.to));
        }
        annotation.part(noun);
        if follows_edge {
            annotation.explained_by("deviation_mm");
        }
    }
}

/// The lines of no piece in each version. A raster has no words to tell a test square or a logo from a pocket, so a line
/// that lies on one in another format is that, and is compared with the rest. Within one format, the two were told apart
/// by the same signs.
pub(super) fn rest(comparison: &Comparison) -> [Segments; 2] {
    [comparison.baseline(), comparison.candidate()].map(|scene| {
        let figures = scene.leftovers().filter(|_| !comparison.both_state(Aspect::Furniture));
        Segments::of_all(figures.flat_map(|figure| figure.paths()).map(|line| line.points()))
    })
}

pub(super) fn compare_cut_outs(pair: Pair, out: &mut Metrics) {
    let lines = |piece: Object, motion: Affine, is_cut: bool| -> Vec<Vec<Point>> {
        let lines = piece.paths_of(Role::INNER_LINE).filter(|line| line.is_cut_out() == is_cut);
        lines.map(|line| line.moved(motion).collect()).collect()
    };
    let sides = [(pair.baseline, Affine::IDENTITY), (pair.candidate, pair.fit())];
    for (side, form) in [(0, "a cut-out of {} mm is now only drawn"), (1, "a drawn line of {} mm is now cut")] {
        let ((own, motion), (other, other_motion)) = (sides[side], sides[1 - side]);
        let cut = lines(own, motion, true);
        let [drawn, also_cut] =
            [false, true].map(|is_cut| LazyCell::new(move || Segments::of_all(lines(other, other_motion, is_cut))));
        let is_drawn = |line: &&Vec<Point>| {
            stations(line, 5).any(|it| drawn.distance(it.point) < also_cut.distance(it.point) - ON_EDGE_MM)
        };
        if let Some(line) = cut.iter().find(is_drawn) {
            let mut annotation = out.record(pair, CUT_OUT, 1.0);
            annotation
                .at(line[0])
                .field("is_cut")
                .old_and_new(side == 0, side == 1)
                .phrase(form, &[&Figure(length(line))])
                .explained_by(SHIFT.name);
        }
    }
}

struct Version<'s> {
    piece: Object<'s>,
    motion: Affine,
    lines: Vec<Vec<Point>>,
    /// On its own sheet.
    rest: &'s Segments,
}

/// A line that is not where the other version has one.
struct Stray<'v> {
    points: &'v [Point],
    /// From the line to the nearest of the other version.
    gap: Gap,
    is_wholly_apart: bool,
    follows_edge: bool,
}

impl<'s> Version<'s> {
    fn new(piece: Object<'s>, motion: Affine, rest: &'s Segments) -> Self {
        Self {
            piece,
            motion,
            rest,
            lines: piece.paths_of(Role::INNER_LINE).map(|line| line.moved(motion).collect()).collect(),
        }
    }

    fn strays(&self, other: &Self) -> Vec<Stray<'_>> {
        let target = Segments::of_all(other.lines.iter().map(|line| line.iter().copied()));
        let mut outlines = None;
        let mut strays = Vec::new();
        // A grainline or a fold mark that has lost its name is still the same line.
        let directions = [Role::GRAIN, Role::FOLD].into_iter().flat_map(|role| other.piece.paths_of(role));
        let directions = LazyCell::new(|| Segments::of_all(directions.map(|line| line.moved(other.motion))));
        let of_vertices = |points: &[Point]| points.iter().map(|&it| target.distance(it)).fold(0.0, f64::max);
        // The worst come first. Between its vertices, a line then need only be followed where it could be worse still.
        let mut lines: Vec<_> = self.lines.iter().map(|points| (of_vertices(points), points)).collect();
        lines.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut worst: f64 = 0.0;
        for (least, points) in lines {
            let segments: Vec<_> = points.windows(2).map(|ends| Line::new(ends[0], ends[1])).collect();
            let rough = farthest(&segments, &target, ACCURACY_MM.max(worst - least));
            let gap = rough
                .filter(|it| it.distance <= least + ACCURACY_MM)
                .or_else(|| farthest(&segments, &target, ACCURACY_MM));
            // With nothing to be near to, a line counts by its length.
            let alone =
                || stations(points, 1).next().map(|it| Gap { distance: length(points), from: it.point, to: it.point });
            let Some(gap) = gap.or_else(alone).filter(|it| it.distance > ACCURACY_MM) else { continue };
            let on_other_sheet: Vec<_> = segments.iter().map(|&segment| other.motion.inverse() * segment).collect();
            let lies_on = |own: &[Line], others: &Segments, reach: f64| {
                farthest(own, others, ACCURACY_MM).is_some_and(|gap| gap.distance <= reach)
            };
            if lies_on(&segments, &directions, ON_EDGE_MM / 2.0) || lies_on(&on_other_sheet, other.rest, ON_EDGE_MM) {
                continue;
            }
            let [own, others] = outlines.get_or_insert_with(|| [self.outline(), other.outline()]);
            let is_wholly_apart = stations(points, 5).all(|station| !target.is_within(station.point, ON_EDGE_MM));
            let follows_edge = !is_wholly_apart && own.distance(gap.from).max(others.distance(gap.to)) <= ON_EDGE_MM;
            worst = if follows_edge { worst } else { worst.max(gap.distance) };
            strays.push(Stray { points, gap, is_wholly_apart, follows_edge });
        }
        strays
    }

    fn outline(&self) -> Segments {
        Segments::of_all(self.piece.paths_of(Role::OUTLINE).map(|outline| outline.moved(self.motion)))
    }
}

/// A narrow V, or a slim ring that comes to a point: the way there and the way back are most of its length.
fn is_dart(points: &[Point]) -> bool {
    let (Some(&start), Some(&end)) = (points.first(), points.last()) else { return false };
    let farthest_from =
        |from: Point| points.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
    let span = farthest_from(start).and_then(|tip| Some(farthest_from(tip)?.distance(tip))).unwrap_or_default();
    start.distance(end) < 0.5 * span && (1.8 * span..2.08 * span).contains(&length(points))
}

//! A piece as it lies on the cloth: unfolded, with its allowance, and with its grain along the roll.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use imvar_api::{Affine, Object, Point, Role, Vec2};

/// The lay places pieces in steps of this across the cloth, so it parts two neighbours by half of it on average.
pub(super) const COLUMN_MM: f64 = 5.0;

/// More than a harmless rewrite moves a line, so that a piece of a round size keeps its columns and its length.
const SLACK_MM: f64 = 0.1;

/// The lines that are cut along, with y along the grain.
#[derive(Clone, Debug)]
pub(super) struct Shape(Vec<[Point; 2]>);

/// Where a piece starts and ends along the roll, in whole millimetres, in each of its columns from the left.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Footprint {
    pub(super) starts: Vec<i32>,
    pub(super) ends: Vec<i32>,
}

impl Shape {
    pub(super) fn of(piece: Object) -> Option<Self> {
        let segments =
            |path: imvar_api::Path<'_>| path.points().zip(path.points().skip(1)).map(<[_; 2]>::from).collect();
        let outline: Vec<_> = segments(piece.outline()?);
        let line = |role| {
            let mut points = piece.paths_of(role).next()?.points();
            Some([points.next()?, points.next_back()?]).filter(|[from, to]| from != to)
        };
        let cutting = &piece.piece().cutting;
        let length = |[from, to]: &&[Point; 2]| from.distance(*to);
        let longest_edge = *outline.iter().max_by(|a, b| length(a).total_cmp(&length(b)))?;
        let fold = line(Role::FOLD).or(cutting.is_on_fold.then_some(longest_edge));

        let mut lines = outline;
        lines.extend(piece.paths_of(Role::CUT_LINE).flat_map(|path| -> Vec<_> { segments(path) }));
        if let Some([from, to]) = fold.filter(|[from, to]| from != to) {
            let unfolding = Affine::reflect(from, to - from);
            lines.extend(lines.clone().into_iter().map(|line| line.map(|point| unfolding * point)));
        }
        // A grainline is drawn as the piece is to lie, on the bias too.
        let direction = |[from, to]: [Point; 2]| (to - from).atan2();
        let bias = if cutting.is_on_bias { FRAC_PI_4 } else { 0.0 };
        let angle =
            line(Role::GRAIN).map_or_else(|| fold.map_or_else(|| long_axis(&lines), direction) + bias, direction);
        Some(Self(lines).moved(Affine::rotate(FRAC_PI_2 - angle)))
    }

    /// Head up and head down, in an order that does not depend on how it lay on the sheet.
    pub(super) fn footprints(&self, is_mirrored: bool) -> [Footprint; 2] {
        let hand = if is_mirrored { Affine::FLIP_X } else { Affine::IDENTITY };
        let mut both = [hand, Affine::scale(-1.0) * hand].map(|motion| self.moved(motion).footprint());
        both.sort();
        both
    }

    fn moved(&self, motion: Affine) -> Self {
        Self(self.0.iter().map(|line| line.map(|point| motion * point)).collect())
    }

    fn footprint(&self) -> Footprint {
        let points = || self.0.iter().flatten();
        let least =
            points().fold(Vec2::splat(f64::INFINITY), |it, point| Vec2::new(it.x.min(point.x), it.y.min(point.y)));
        let width = points().map(|point| point.x - least.x).fold(0.0, f64::max);
        let count = ((width - SLACK_MM) / COLUMN_MM).ceil().max(1.0) as usize;
        let column = |x: f64| ((x / COLUMN_MM) as usize).min(count - 1);

        let mut spans = vec![(f64::INFINITY, f64::NEG_INFINITY); count];
        for line in &self.0 {
            let [a, b] = line.map(|point| point - least);
            let (left, right) = if a.x <= b.x { (a, b) } else { (b, a) };
            let is_upright = right.x - left.x < SLACK_MM;
            let y_at = |edge: usize| {
                let share = (edge as f64 * COLUMN_MM - left.x) / (right.x - left.x);
                left.lerp(right, share.clamp(0.0, 1.0)).y
            };
            let crossed = column(left.x - SLACK_MM)..=column(right.x + SLACK_MM);
            for (index, (start, end)) in crossed.clone().zip(&mut spans[crossed]) {
                let [from, to] = if is_upright { [left.y, right.y] } else { [y_at(index), y_at(index + 1)] };
                (*start, *end) = (start.min(from).min(to), end.max(from).max(to));
            }
        }
        let whole = |(start, end): (f64, f64)| ((start + SLACK_MM).floor() as i32, (end - SLACK_MM).ceil() as i32);
        // A column that no line crosses lies between two parts of the piece.
        let (starts, ends) = spans.into_iter().map(|span| if span.0 <= span.1 { whole(span) } else { (0, 0) }).unzip();
        Footprint { starts, ends }
    }
}

/// The direction in which lines spread most, however finely they are divided.
fn long_axis(lines: &[[Point; 2]]) -> f64 {
    let length: f64 = lines.iter().map(|[a, b]| a.distance(*b)).sum();
    let centre = lines.iter().fold(Vec2::ZERO, |sum, [a, b]| sum + a.midpoint(*b).to_vec2() * a.distance(*b)) / length;
    let doubled = |it: Vec2| Vec2::new(it.x * it.x - it.y * it.y, 2.0 * it.x * it.y);
    let moment =
        |[a, b]: &[Point; 2]| (doubled(a.midpoint(*b).to_vec2() - centre) + doubled(*b - *a) / 12.0) * a.distance(*b);
    let spread = lines.iter().map(moment).fold(Vec2::ZERO, |sum, it| sum + it);
    // A square spreads alike in all directions, and lies best along an edge.
    let is_even = spread.hypot() < 1e-6 * length.powi(3);
    let longest = lines.iter().map(|[a, b]| *b - *a).max_by(|a, b| a.hypot().total_cmp(&b.hypot()));
    longest.filter(|_| is_even).map_or(spread.atan2() / 2.0, Vec2::atan2)
}

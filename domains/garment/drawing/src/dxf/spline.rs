//! A `SPLINE`: a NURBS by its control points or, where a file has only those, a cubic through its fit points.

use imvar_engine::ReadError;
use kurbo::{Line, ParamCurveNearest, PathEl, Point, Vec2};

use super::record::{Field, Record};
use crate::plotter::Plotter;

/// The highest that AutoCAD writes.
const MOST_DEGREE: usize = 11;
/// For one spline. A real one takes some hundreds.
const MOST_POINTS: usize = 200_000;

pub(super) fn plot(spline: &Record, tolerance: f64, plotter: &mut Plotter) -> Result<(), ReadError> {
    let controls = spline.points(10)?;
    if controls.is_empty() {
        return plot_through_fit_points(spline, plotter);
    }
    let numbers = |code| spline.all(code).map(Field::number).collect::<Result<Vec<_>, _>>();
    let (degree, knots, mut weights) = (spline.number(71)? as usize, numbers(40)?, numbers(41)?);
    if weights.is_empty() {
        weights.resize(controls.len(), 1.0);
    }
    let is_whole =
        (1..=MOST_DEGREE).contains(&degree) && controls.len() > degree && knots.len() == controls.len() + degree + 1;
    if !is_whole || !knots.is_sorted() || weights.len() != controls.len() || weights.iter().any(|&weight| weight <= 0.0)
    {
        return Err(spline.fault("has a degree, knots, weights and control points that do not fit together"));
    }

    let nurbs = Nurbs { degree, knots, weights, controls };
    let mut points = Vec::new();
    for span in (degree..nurbs.controls.len()).filter(|&span| nurbs.knots[span] < nurbs.knots[span + 1]) {
        let (from, to) = (nurbs.knots[span], nurbs.knots[span + 1]);
        points.extend(points.is_empty().then(|| nurbs.at(span, from)));
        nurbs.flatten(span, (from, to), tolerance, 0, &mut points);
        if points.len() > MOST_POINTS {
            return Err(spline.fault(format!("takes more than the limit of {MOST_POINTS} points")));
        }
    }
    if let [first, .., last] = points[..] {
        plotter.move_to(first);
        plotter.draw(points[1..].iter().copied().map(PathEl::LineTo), last);
    }
    Ok(())
}

struct Nurbs {
    degree: usize,
    knots: Vec<f64>,
    weights: Vec<f64>,
    controls: Vec<Point>,
}

impl Nurbs {
    /// De Boor's algorithm, on weighted points.
    fn at(&self, span: usize, t: f64) -> Point {
        let first = span - self.degree;
        let mut row = [(Vec2::ZERO, 0.0); MOST_DEGREE + 1];
        for (cell, index) in row.iter_mut().zip(first..=span) {
            *cell = (self.controls[index].to_vec2() * self.weights[index], self.weights[index]);
        }
        for level in 1..=self.degree {
            for j in (level..=self.degree).rev() {
                let (low, high) = (self.knots[first + j], self.knots[span + 1 + j - level]);
                let share = (t - low) / (high - low);
                row[j] = (row[j - 1].0.lerp(row[j].0, share), row[j - 1].1 + (row[j].1 - row[j - 1].1) * share);
            }
        }
        (row[self.degree].0 / row[self.degree].1).to_point()
    }

    fn flatten(&self, span: usize, (from, to): (f64, f64), tolerance: f64, depth: u32, points: &mut Vec<Point>) {
        const MOST_HALVINGS: u32 = 12;
        let chord = Line::new(self.at(span, from), self.at(span, to));
        // Not the middle alone, which is on the chord of an S.
        let strays = |share: f64| {
            chord.nearest(self.at(span, from + (to - from) * share), 0.0).distance_sq > tolerance * tolerance
        };
        if depth < MOST_HALVINGS && [0.25, 0.5, 0.75].into_iter().any(strays) {
            self.flatten(span, (from, from.midpoint(to)), tolerance, depth + 1, points);
            self.flatten(span, (from.midpoint(to), to), tolerance, depth + 1, points);
        } else {
            points.push(chord.p1);
        }
    }
}

/// A cubic spline by chord length, with the end tangents if they are given, and else with no curvature at the ends.
fn plot_through_fit_points(spline: &Record, plotter: &mut Plotter) -> Result<(), ReadError> {
    /// A point's pull on the tangents falls to a quarter with each step, so this much overlap closes a ring smoothly.
    const OVERLAP: usize = 16;
    let mut points = spline.points(11)?;
    points.dedup();
    if points.len() < 2 {
        return Err(spline.fault("has neither control points nor fit points"));
    }
    let mut shown = 0..points.len() - 1;
    let mut ends = [12, 13].map(|code| spline.point(code).ok().map(Point::to_vec2).filter(|it| it.length() > 0.0));
    if spline.has_flag(1)? {
        let count = points.len() - usize::from(points.first() == points.last());
        points = (0..=count + 2 * OVERLAP).map(|step| points[(step + OVERLAP * (count - 1)) % count]).collect();
        (shown, ends) = (OVERLAP..OVERLAP + count, [None; 2]);
    }
    let tangents = tangents(&points, ends.map(|end| end.map(Vec2::normalize)));
    let curve = |index: usize| {
        let third = points[index].distance(points[index + 1]) / 3.0;
        PathEl::CurveTo(
            points[index] + tangents[index] * third,
            points[index + 1] - tangents[index + 1] * third,
            points[index + 1],
        )
    };
    plotter.move_to(points[shown.start]);
    plotter.draw(shown.clone().map(curve), points[shown.end]);
    Ok(())
}

/// Solves the spline's tridiagonal system by the Thomas algorithm.
fn tangents(points: &[Point], [start, end]: [Option<Vec2>; 2]) -> Vec<Vec2> {
    let last = points.len() - 1;
    let chord =
        |index: usize| (points[index + 1].distance(points[index]), (points[index + 1] - points[index]).normalize());
    // The factors of the tangent before, this one and the one after, and what they add up to.
    let equation = |index: usize| match (index, start, end) {
        (0, Some(given), _) => (0.0, 1.0, 0.0, given),
        (0, None, _) => (0.0, 2.0, 1.0, 3.0 * chord(0).1),
        (_, _, Some(given)) if index == last => (0.0, 1.0, 0.0, given),
        _ if index == last => (1.0, 2.0, 0.0, 3.0 * chord(last - 1).1),
        _ => {
            let ((before, arriving), (after, leaving)) = (chord(index - 1), chord(index));
            (after, 2.0 * (before + after), before, 3.0 * (after * arriving + before * leaving))
        }
    };
    let mut rows: Vec<(f64, Vec2)> = Vec::with_capacity(points.len());
    for (lower, middle, upper, sum) in (0..=last).map(equation) {
        let (carried_upper, carried_sum) = rows.last().copied().unwrap_or_default();
        let pivot = middle - lower * carried_upper;
        rows.push((upper / pivot, (sum - lower * carried_sum) / pivot));
    }
    for index in (0..last).rev() {
        rows[index].1 = rows[index].1 - rows[index].0 * rows[index + 1].1;
    }
    rows.into_iter().map(|(_, tangent)| tangent).collect()
}

//! Curves as points.

use imvar_geometry::bounds;
use kurbo::{Affine, CubicBez, ParamCurve, PathEl, Point, Rect, Shape, Vec2};

use crate::diagonal;
use crate::plotter::Subpath;

/// A kilometre. Past this a coordinate is a generator's accident, and its curves would take millions of points.
const FARTHEST_MM: f64 = 1e6;
/// A graded nest of 150 pieces has some 30,000.
const MOST_POINTS: usize = 4_000_000;

/// Turns the subpaths of one file into points, up to a limit on them all.
#[derive(Debug, Default)]
pub(crate) struct Flattener {
    count: usize,
    /// Kept from one subpath to the next, to spare the allocations.
    elements: Vec<PathEl>,
    points: Vec<Point>,
}

impl Flattener {
    /// The points of a subpath on the sheet. An error is the rest of a sentence about the path.
    pub(crate) fn points(&mut self, subpath: &Subpath, to_sheet: Affine, closes: bool) -> Result<Vec<Point>, String> {
        let closing = closes.then_some(PathEl::ClosePath);
        self.elements.clear();
        self.elements.extend(subpath.elements.iter().map(|&element| to_sheet * element).chain(closing));
        let (subpath, points) = (&self.elements[..], &mut self.points);
        let extent = control_bounds(subpath);
        ensure_in_reach(subpath.iter().all(PathEl::is_finite), extent)?;

        let mut tolerance = None;
        points.clear();
        for &element in subpath {
            match (element, points.last()) {
                (PathEl::MoveTo(point) | PathEl::LineTo(point), _) => points.push(point),
                (PathEl::ClosePath, _) => points.extend(points.first().copied()),
                (curve, Some(&from)) => {
                    let tolerance = *tolerance.get_or_insert_with(|| flatness(subpath, diagonal(extent)));
                    if let PathEl::CurveTo(first, second, to) = curve
                        && let curve = CubicBez::new(from, first, second, to)
                        && let Some(steps) = even_steps(curve, tolerance)
                    {
                        points
                            .extend((1..steps).map(|step| curve.eval(f64::from(step) / f64::from(steps))).chain([to]));
                    } else {
                        kurbo::flatten([PathEl::MoveTo(from), curve], tolerance, |line| {
                            points.extend(line.end_point());
                        });
                    }
                }
                (_, None) => {}
            }
            ensure_few(self.count + points.len())?;
        }
        self.count += points.len();
        Ok(points.clone())
    }

    /// How many points the file has so far.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Holds a shifted copy of some points against the same limits.
    pub(crate) fn admit(&mut self, points: usize, extent: Rect, shift: Vec2) -> Result<(), String> {
        self.count += points;
        ensure_in_reach(shift.is_finite(), extent + shift).and(ensure_few(self.count))
    }
}

fn ensure_in_reach(is_finite: bool, extent: Rect) -> Result<(), String> {
    if !is_finite {
        Err("has a coordinate that is not a finite number. Was a measurement missing?".into())
    } else if [extent.x0, extent.y0, extent.x1, extent.y1].iter().any(|edge| edge.abs() > FARTHEST_MM) {
        Err("reaches more than a kilometre from the origin. Was something divided by zero?".into())
    } else {
        Ok(())
    }
}

fn ensure_few(points: usize) -> Result<(), String> {
    if points > MOST_POINTS {
        return Err(format!("takes the sheet past the limit of {} million points", MOST_POINTS / 1_000_000));
    }
    Ok(())
}

/// How many even steps keep within a tolerance of a curve, if it bends so gently that few do. Spacing them by the
/// curvature would save hardly any, and takes ten times as long.
fn even_steps(CubicBez { p0, p1, p2, p3 }: CubicBez, tolerance: f64) -> Option<u32> {
    const MOST_STEPS: f64 = 12.0;
    /// The cosine of 45°, by which the curve may turn away from its chord.
    const GENTLE: f64 = std::f64::consts::FRAC_1_SQRT_2;
    let (legs, chord) = ([p1 - p0, p2 - p1, p3 - p2], p3 - p0);
    let (bends, length) = ([legs[1] - legs[0], legs[2] - legs[1]], chord.length());
    // The curve heads between its legs, and strays from a step by an eighth of its acceleration across that step.
    let mut across: f64 = 0.0;
    for leg in legs.into_iter().filter(|&leg| leg != Vec2::ZERO) {
        let heading = Some(leg.normalize()).filter(|it| it.dot(chord) > GENTLE * length)?;
        across = bends.iter().fold(across, |most, bend| most.max(6.0 * bend.cross(heading).abs()));
    }
    Some((across / GENTLE / (8.0 * tolerance)).sqrt()).filter(|&steps| steps < MOST_STEPS).map(|steps| steps as u32 + 1)
}

/// The box around a path's points and handles.
fn control_bounds(path: &[PathEl]) -> Rect {
    bounds(
        path.iter()
            .filter_map(|element| match *element {
                PathEl::MoveTo(end) | PathEl::LineTo(end) => Some([end; 3]),
                PathEl::QuadTo(handle, end) => Some([handle, end, end]),
                PathEl::CurveTo(first, second, end) => Some([first, second, end]),
                PathEl::ClosePath => None,
            })
            .flatten(),
    )
}

/// How far the points may stray from a curve.
///
/// Chords cut off two thirds of this times their length. So a share of the area over the perimeter keeps the area,
/// and with it the length, within that share of the truth, however small or slim the shape.
fn flatness(subpath: &[PathEl], size: f64) -> f64 {
    const SHARE: f64 = 1e-4;
    const COARSEST_MM: f64 = 0.01;
    const FINEST_MM: f64 = 1e-4;
    /// Nothing smaller is a piece; of a symbol, only the place and the rough shape matter.
    const SYMBOL_MM: f64 = 12.0;
    if size < SYMBOL_MM {
        return size / 200.0 + FINEST_MM;
    }
    if is_intricate(subpath) {
        return COARSEST_MM;
    }
    let perimeter = subpath.perimeter(size / 100.0);
    let is_closed = subpath.last() == Some(&PathEl::ClosePath)
        || subpath
            .last()
            .and_then(PathEl::end_point)
            .zip(subpath[0].end_point())
            .is_some_and(|(a, b)| a.distance(b) < 1.0);
    let breadth = if is_closed { subpath.area().abs() / perimeter } else { perimeter / 4.0 };
    (SHARE * breadth).clamp(FINEST_MM, COARSEST_MM)
}

/// Whether it winds to and fro in short curves, as a letter or a picture does and no piece.
fn is_intricate(subpath: &[PathEl]) -> bool {
    const FEWEST_REVERSALS: usize = 4;
    /// On average.
    const LONGEST_CURVE_MM: f64 = 6.0;
    let corners = subpath.iter().filter_map(PathEl::end_point);
    let chords = corners.clone().zip(corners.skip(1)).map(|(from, to)| to - from);
    let turns_left = chords.clone().zip(chords.clone().skip(1)).map(|(before, after)| before.cross(after) > 0.0);
    chords.map(Vec2::length).sum::<f64>() < LONGEST_CURVE_MM * subpath.len() as f64
        && turns_left.clone().zip(turns_left.skip(1)).filter(|(before, after)| before != after).count()
            >= FEWEST_REVERSALS
}

/// Whether all the points are in one line, so that there is nothing to fill.
pub(crate) fn is_flat(points: &[Point]) -> bool {
    const THINNEST_MM: f64 = 1e-3;
    let arms = points.iter().map(|&point| point - points[0]);
    let longest = arms.clone().max_by(|a, b| a.hypot2().total_cmp(&b.hypot2())).unwrap_or_default();
    arms.into_iter().all(|arm| arm.cross(longest).abs() <= THINNEST_MM * longest.length())
}

#[cfg(test)]
mod tests {
    use imvar_geometry::Segments;

    use super::*;

    #[test]
    fn even_steps_keep_within_the_tolerance() {
        let (mut random, mut gentle) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..2000 {
            let mut handle = || Point::new(4.0 * random.f64(), 2.0 * random.f64() - 1.0);
            let curve = CubicBez::new(Point::ZERO, handle(), handle(), Point::new(4.0, 0.0));
            let Some(steps) = even_steps(curve, 0.01) else { continue };
            let line = Segments::new((0..=steps).map(|step| curve.eval(f64::from(step) / f64::from(steps))));
            assert!((0..200).all(|step| line.is_within(curve.eval(f64::from(step) / 200.0), 0.01)), "{curve:?}");
            gentle += 1;
        }
        assert!(gentle > 100, "{gentle}");
    }
}

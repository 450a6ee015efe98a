//! Measures of a list of points.

use kurbo::{Point, Rect, Vec2};

/// The length of the line through the points.
pub fn length(points: &[Point]) -> f64 {
    points.windows(2).map(|ends| (ends[1] - ends[0]).length()).sum()
}

/// Whether two lines have as many points, each within a reach of its counterpart. If so, neither strays further from the
/// other, which is far quicker to see than their distance.
pub fn agree_point_for_point(
    first: impl ExactSizeIterator<Item = Point>,
    second: impl ExactSizeIterator<Item = Point>,
    reach: f64,
) -> bool {
    first.len() == second.len() && first.zip(second).all(|(a, b)| a.distance_squared(b) <= reach * reach)
}

/// The area inside the points, positive if they run anticlockwise with y upward. An open line counts as closed.
pub fn signed_area(points: &[Point]) -> f64 {
    // Measuring from the first point keeps the digits of a small shape far from the origin.
    points.windows(2).map(|ends| (ends[0] - points[0]).cross(ends[1] - points[0])).sum::<f64>() / 2.0
}

/// The centre of mass of some lines or, if they have no length, of their points. It turns and shifts with them.
pub fn centre<'p>(lines: impl IntoIterator<Item = &'p [Point]> + Clone) -> Point {
    let weigh =
        |(moment, mass): (Vec2, f64), (at, weight): (Point, f64)| (moment + at.to_vec2() * weight, mass + weight);
    let segments = lines.clone().into_iter().flat_map(|line| line.windows(2));
    let by_length =
        segments.map(|ends| (ends[0].midpoint(ends[1]), ends[0].distance(ends[1]))).fold((Vec2::ZERO, 0.0), weigh);
    let by_points = || lines.into_iter().flatten().map(|&point| (point, 1.0)).fold((Vec2::ZERO, 0.0), weigh);
    let (moment, mass) = if by_length.1 > 0.0 { by_length } else { by_points() };
    if mass > 0.0 { (moment / mass).to_point() } else { Point::ZERO }
}

/// The smallest upright box around the points; around none, a box that overlaps nothing.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> Rect {
    let nothing = Rect::new(f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY);
    points.into_iter().fold(nothing, |whole, Point { x, y }| union(whole, Rect::new(x, y, x, y)))
}

/// `Rect::union` spends most of its time on NaN, which this passes over just as well in its second box.
#[inline]
pub(crate) fn union(first: Rect, second: Rect) -> Rect {
    let (least, most) = (|a: f64, b: f64| if b < a { b } else { a }, |a: f64, b: f64| if b > a { b } else { a });
    let Rect { x0, y0, x1, y1 } = second;
    Rect::new(least(first.x0, x0), least(first.y0, y0), most(first.x1, x1), most(first.y1, y1))
}

/// A place on a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// Where it is.
    pub point: Point,
    /// The unit vector along the line there.
    pub heading: Vec2,
    /// How far along the line it is.
    pub along: f64,
}

impl Station {
    /// The unit vector to the left of the line, with y upward: out of a ring that runs clockwise.
    pub fn left(&self) -> Vec2 {
        self.heading.turn_90()
    }
}

/// The middles of `count` equal stretches of a line, which do not depend on how it is cut into segments.
///
/// A line of no length has none.
///
/// ```
/// # use kurbo::Point;
/// let line = [Point::new(0.0, 0.0), Point::new(1.0, 0.0), Point::new(8.0, 0.0)];
/// let xs: Vec<_> = imvar_geometry::stations(&line, 4).map(|station| station.point.x).collect();
/// assert_eq!(xs, [1.0, 3.0, 5.0, 7.0]);
/// ```
pub fn stations(points: &[Point], count: usize) -> impl Iterator<Item = Station> + Clone {
    let step = length(points) / count as f64;
    let mut segments = points.windows(2).map(|ends| (ends[0], ends[1] - ends[0]));
    let (mut start, mut vector, mut span, mut passed) = (Point::ZERO, Vec2::ZERO, 0.0, 0.0);
    (0..count).map_while(move |index| {
        let along = (index as f64 + 0.5) * step;
        while passed + span < along || span == 0.0 {
            passed += span;
            (start, vector) = segments.next()?;
            span = vector.length();
        }
        let heading = vector / span;
        Some(Station { point: start + heading * (along - passed), heading, along })
    })
}

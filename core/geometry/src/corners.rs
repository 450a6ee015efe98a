use kurbo::{Point, Vec2};

/// The indices of the vertices at which a ring turns by more than `angle` radians within a distance of `reach`.
///
/// Looking at least `reach` to each side passes over the jitter of rounded coordinates. Of several such vertices
/// within `reach` of each other, the sharpest stands for all.
///
/// ```
/// # use kurbo::Point;
/// let ring = [(0.0, 0.0), (5.0, 0.1), (10.0, 0.0), (10.0, 0.01), (10.0, 9.0), (0.0, 0.0)].map(Point::from);
/// assert_eq!(imvar_geometry::corners(&ring, 0.4, 0.5), [0, 2, 4]);
/// ```
pub fn corners(ring: &[Point], angle: f64, reach: f64) -> Vec<usize> {
    /// Bounds the work on a ring that has a crowd of vertices in one place.
    const MOST_STEPS: usize = 64;
    let count = ring.len().saturating_sub(1);
    let wrapped = |index: usize| index.checked_sub(count).unwrap_or(index);
    let straightness = |index: usize, reach: f64| {
        let is_clear = |arm: &Vec2| arm.length_squared() > reach * reach;
        let steps = 1..count.min(MOST_STEPS);
        let before = steps.clone().map(|step| ring[index] - ring[wrapped(index + count - step)]).find(is_clear);
        let after = steps.map(|step| ring[wrapped(index + step)] - ring[index]).find(is_clear);
        before.zip(after).map_or(1.0, |(a, b)| a.dot(b) / (a.length_squared() * b.length_squared()).sqrt())
    };

    let threshold = angle.cos();
    let sharper = |a: usize, b: usize| if straightness(b, 0.0) < straightness(a, 0.0) { b } else { a };
    let is_same_corner = |a: usize, b: usize| ring[a].distance(ring[b]) <= reach;
    let mut corners: Vec<usize> = Vec::new();
    for index in (0..count).filter(|&index| straightness(index, reach) < threshold) {
        match corners.last_mut() {
            Some(last) if ring[*last..index].iter().all(|point| point.distance(ring[index]) <= reach) => {
                *last = sharper(*last, index);
            }
            _ => corners.push(index),
        }
    }
    if let [first, .., last] = corners[..]
        && is_same_corner(first, last)
    {
        let blunter = first + last - sharper(first, last);
        corners.retain(|&corner| corner != blunter);
    }
    corners
}

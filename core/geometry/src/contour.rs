use kurbo::{Point, Vec2};

use crate::{Segments, corners, length, signed_area, stations};

/// Enough to hold a shape in place when a good half of it has changed.
pub(crate) const SAMPLES: usize = 128;

/// A ring, made ready for aligning. Nothing in it depends on the ring's first vertex or direction.
#[derive(Clone, Debug)]
pub struct Contour {
    segments: Segments,
    length: f64,
    area: f64,
    centre: Point,
    /// Evenly spaced and clockwise, from the vertex farthest from the centre. Two copies of a shape so get the same
    /// samples, and the first guess at their alignment is exact.
    pub(crate) samples: Vec<Point>,
}

impl Contour {
    /// Prepares a ring; `None` if it has no length.
    pub fn new(ring: &[Point]) -> Option<Self> {
        let (length, area) = (length(ring), signed_area(ring));
        let moment = |ends: &[Point]| ends[0].midpoint(ends[1]).to_vec2() * (ends[1] - ends[0]).length();
        let centre = (ring.windows(2).map(moment).sum::<Vec2>() / length).to_point();

        let reach = |index: &usize| ring[*index].distance_squared(centre);
        let start = (0..ring.len()).max_by(|a, b| reach(a).total_cmp(&reach(b)))?;
        let mut ordered = [&ring[start..], &ring[1..=start]].concat();
        if area > 0.0 {
            ordered.reverse();
        }
        let samples: Vec<_> = stations(&ordered, SAMPLES).map(|station| station.point).collect();
        (samples.len() == SAMPLES).then(|| Self {
            segments: Segments::new(ordered),
            length,
            area: area.abs(),
            centre,
            samples,
        })
    }

    /// Its segments, clockwise.
    pub fn segments(&self) -> &Segments {
        &self.segments
    }

    /// Its length.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The area inside it.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The centre of mass of its line.
    pub fn centre(&self) -> Point {
        self.centre
    }

    /// The root mean square of its distance from its centre: a measure of its size.
    pub fn radius(&self) -> f64 {
        (self.samples.iter().map(|sample| sample.distance_squared(self.centre)).sum::<f64>() / SAMPLES as f64).sqrt()
    }

    /// The vertices at which it turns sharply, within a distance of `reach`.
    pub(crate) fn corners(&self, reach: f64) -> Vec<Point> {
        /// In radians. A flattened curve turns by far less at each vertex.
        const SHARP: f64 = 0.4;
        let lines = self.segments.lines();
        let ring: Vec<_> = lines.iter().chain(lines.first()).map(|line| line.p0).collect();
        corners(&ring, SHARP, reach).into_iter().map(|index| ring[index]).collect()
    }

    /// Whether it is a circle to within a tolerance, so that every rotation fits it.
    pub fn is_round(&self, tolerance: f64) -> bool {
        let farthest = self.segments.lines()[0].p0.distance(self.centre);
        farthest - self.segments.distance(self.centre) <= tolerance
    }
}

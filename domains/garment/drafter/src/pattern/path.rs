//! An open line, straight or curved.

use std::rc::Rc;

use imvar_geometry::{Segments, Station, length};
use kurbo::{Affine, Line, Point, Vec2};

use super::{ON_SEAM_MM, Result, SAME_POINT_MM, within_reach};

/// At least two points, no two neighbours the same. Curves are flattened when they are made, so the length that a
/// script measures is the length that is drawn.
#[derive(Clone, Debug)]
pub(crate) struct Path(Rc<[Point]>);

impl Path {
    /// An armhole has about 50.
    pub(super) const MOST_POINTS: usize = 5000;

    pub(crate) fn new(points: impl IntoIterator<Item = Point>) -> Result<Self> {
        let mut points = points.into_iter().map(within_reach).collect::<Result<Vec<_>>>()?;
        points.dedup_by(|next, point| next.distance(*point) < SAME_POINT_MM);
        match points.len() {
            0 | 1 => Err("the line has no length".into()),
            2..=Self::MOST_POINTS => Ok(Self(points.into())),
            _ => Err(format!("the line has more than {} points", Self::MOST_POINTS)),
        }
    }

    pub(crate) fn points(&self) -> &[Point] {
        &self.0
    }

    pub(crate) fn segments(&self) -> impl DoubleEndedIterator<Item = Line> {
        self.0.windows(2).map(|ends| Line::new(ends[0], ends[1]))
    }

    pub(crate) fn start(&self) -> Point {
        self.0[0]
    }

    pub(crate) fn end(&self) -> Point {
        self.0[self.0.len() - 1]
    }

    pub(crate) fn length(&self) -> f64 {
        length(&self.0)
    }

    pub(crate) fn reversed(&self) -> Self {
        Self(self.0.iter().rev().copied().collect())
    }

    pub(crate) fn transformed(&self, motion: Affine) -> Result<Self> {
        Self::new(self.0.iter().map(|&point| motion * point))
    }

    /// This line, turned round if need be so that it starts at a point.
    pub(super) fn leaving(&self, from: Point) -> Result<Self> {
        match [self.start(), self.end()].map(|end| end.distance(from)) {
            [gap, _] if gap < SAME_POINT_MM => Ok(self.clone()),
            [_, gap] if gap < SAME_POINT_MM => Ok(self.reversed()),
            [a, b] => Err(format!("there is a gap of {:.2} mm after the line that ends at {from:.1}", a.min(b))),
        }
    }

    pub(crate) fn joined(&self, next: &Self) -> Result<Self> {
        Self::new(self.0.iter().chain(next.leaving(self.end())?.points()).copied())
    }

    /// The place at a distance from the start.
    pub(crate) fn station(&self, along: f64) -> Result<Station> {
        let mut passed = 0.0;
        for segment in self.segments() {
            if (-SAME_POINT_MM..=segment.length() + SAME_POINT_MM).contains(&(along - passed)) {
                let heading = (segment.p1 - segment.p0).normalize();
                return Ok(Station { point: segment.p0 + heading * (along - passed), heading, along });
            }
            passed += segment.length();
        }
        Err(format!("there is no point {along:.1} mm along a line of {passed:.1} mm"))
    }

    /// The stretch between two distances from the start.
    pub(crate) fn part(&self, from: f64, to: f64) -> Result<Self> {
        if from > to {
            return Ok(self.part(to, from)?.reversed());
        }
        let mut passed = 0.0;
        let between = self.segments().filter_map(|segment| {
            passed += segment.length();
            (from < passed && passed < to - SAME_POINT_MM).then_some(segment.p1)
        });
        Self::new([self.station(from)?.point].into_iter().chain(between).chain([self.station(to)?.point]))
    }

    /// The place on the line that is nearest to a point.
    pub(crate) fn nearest(&self, point: Point) -> Station {
        let mut passed = 0.0;
        let mut best = (f64::INFINITY, Station { point, heading: Vec2::ZERO, along: 0.0 });
        for segment in self.segments() {
            let heading = (segment.p1 - segment.p0).normalize();
            let ahead = (point - segment.p0).dot(heading).clamp(0.0, segment.length());
            let foot = segment.p0 + heading * ahead;
            if foot.distance(point) < best.0 {
                best = (foot.distance(point), Station { point: foot, heading, along: passed + ahead });
            }
            passed += segment.length();
        }
        best.1
    }

    /// How far from the start a point on the line is.
    pub(crate) fn distance_to(&self, point: Point) -> Result<f64> {
        let nearest = self.nearest(point);
        match nearest.point.distance(point) {
            off if off <= ON_SEAM_MM => Ok(nearest.along),
            off => Err(format!("the point {point:.1} is {off:.1} mm off the line")),
        }
    }

    /// The first place along this line at which the other one crosses or touches it.
    pub(crate) fn crossing(&self, other: &Self) -> Option<Point> {
        let (own, others) = (Segments::new(self.0.iter().copied()), Segments::new(other.0.iter().copied()));
        let mut places = Vec::new();
        for segment in self.segments() {
            others.crossings(segment, |hit| places.push(segment.p0.lerp(segment.p1, hit.along)));
            if !places.is_empty() {
                break;
            }
        }
        // A line that only ends on the other does not cross it.
        places.extend([self.start(), self.end()].into_iter().filter(|&end| others.distance(end) < SAME_POINT_MM));
        places.extend([other.start(), other.end()].into_iter().filter(|&end| own.distance(end) < SAME_POINT_MM));
        places.into_iter().min_by(|&a, &b| self.nearest(a).along.total_cmp(&self.nearest(b).along))
    }
}

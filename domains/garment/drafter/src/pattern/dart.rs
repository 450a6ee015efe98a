//! A wedge that is sewn shut.

use kurbo::{Affine, Line, Point, Vec2};

use super::curve::direction;
use super::{Path, Result};

/// Legs that differ by more leave a step in the seam. It is what `imvar check` allows between two seams.
const LEG_MISMATCH_MM: f64 = 1.0;

/// The two legs, in the direction of the outline: in from `start` to the tip, and out to `end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dart {
    pub(super) start: Point,
    pub(super) tip: Point,
    pub(super) end: Point,
}

impl Dart {
    pub(super) fn new(start: Point, tip: Point, end: Point) -> Result<Self> {
        direction(start, end).map_err(|_| "the dart has no width")?;
        let (first, second) = (start.distance(tip), end.distance(tip));
        if (first - second).abs() > LEG_MISMATCH_MM {
            return Err(format!("the legs of the dart are {first:.1} and {second:.1} mm long, and must match"));
        }
        Ok(Self { start, tip, end })
    }

    pub(super) fn legs(self) -> Result<Path> {
        Path::new([self.start, self.tip, self.end])
    }

    /// The edge of the cloth across the mouth, shaped to lie along the seam once the dart is sewn and pressed toward
    /// the seam before it. `arriving` is the direction of that seam.
    pub(super) fn cap(self, arriving: Vec2) -> [Point; 3] {
        let middle = self.start.midpoint(self.end);
        let folded = Affine::reflect(self.start, self.tip - self.start) * (self.start - arriving);
        let peak = Line::new(self.start, folded).crossing_point(Line::new(self.tip, middle));
        // A dart that is nearly parallel to its seam would get a spike, so it is cut straight across.
        let reach = self.start.distance(self.end).min(self.tip.distance(middle));
        [self.start, peak.filter(|peak| peak.distance(middle) < reach).unwrap_or(middle), self.end]
    }
}

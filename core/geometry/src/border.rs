use kurbo::{Line, Point};

use crate::{Segments, Station, stations};

/// Odd, so that one of them is the median.
const SAMPLES: usize = 9;

/// The strip between a ring and a line around it, which may be open or in parts.
#[derive(Clone, Debug)]
pub struct Border {
    /// The ring.
    pub inner: Segments,
    /// The line around it.
    pub outer: Segments,
    /// How far the outer line may be inside the ring where it is meant to lie on it.
    pub slack: f64,
    /// An outer line that is further away belongs to another part of the ring.
    pub widest: f64,
}

impl Border {
    /// The median width along a stretch of the ring, which passes over its corners, and a place that has it. `outward` is
    /// 1 if the border is on the stretch's left, and else -1.
    pub fn width(&self, stretch: &[Point], outward: f64) -> Option<(f64, Station)> {
        let places = stations(stretch, SAMPLES);
        let mut widths: Vec<_> =
            places.clone().filter_map(|place| Some((self.width_at(place, outward)?, place))).collect();
        if widths.is_empty() {
            widths.extend(places.map(|station| (0.0, station)));
        }
        widths.sort_by(|a, b| a.0.total_cmp(&b.0));
        widths.get(widths.len() / 2).copied()
    }

    /// Whether it has no width anywhere along a stretch.
    pub fn is_bare(&self, stretch: &[Point], outward: f64) -> bool {
        stations(stretch, SAMPLES).all(|place| self.width_at(place, outward).is_some_and(|width| width <= self.slack))
    }

    /// Straight out from the ring; 0 where there is no outer line. `None` in a slit, whose sides face each other.
    fn width_at(&self, station: Station, outward: f64) -> Option<f64> {
        let first_hit = |lines: &Segments, start: f64| {
            let [from, to] = [start, self.widest].map(|distance| station.point + station.left() * outward * distance);
            let mut first = f64::INFINITY;
            lines.crossings(Line::new(from, to), |hit| first = first.min(start + hit.along * (self.widest - start)));
            first
        };
        let (width, across) = (first_hit(&self.outer, -self.slack), first_hit(&self.inner, self.slack));
        // From a slit, the way may also lead out of its mouth, to an outer line that belongs to another stretch.
        let is_own = || {
            width <= self.slack || !self.inner.is_within(station.point + station.left() * outward * width, width / 2.0)
        };
        if width < across { is_own().then_some(width.max(0.0)) } else { across.is_infinite().then_some(0.0) }
    }
}

//! The geometry of one feature, in its file's own coordinates.

use std::f64::consts::TAU;

use imvar_api::{Figure, ObjectBuilder, Point, Role, Vec2};

/// A chord of this angle is 1 cm from an arc with a radius of 1 km.
const ARC_STEP: f64 = TAU / 720.0;

/// The vertices that may be made up for the arcs of a feature, or for the long edges of a path. A few bytes of either
/// can stand for thousands. A country's border needs a tenth of this.
pub(crate) const MOST_ADDED: usize = 2_000_000;

/// x, y, the height and the measure. Each of the last two is NaN if there is none.
pub(crate) type Position = [f64; 4];

pub(crate) type Path<'s> = (Role, &'s [Position]);

/// Paths with roles. One is used for feature after feature, to spare the allocations.
#[derive(Debug, Default)]
pub(crate) struct Shape {
    positions: Vec<Position>,
    starts: Vec<(Role, usize)>,
    /// How many positions are made up for arcs.
    added: usize,
}

impl Shape {
    pub(crate) fn clear(&mut self) {
        self.positions.clear();
        self.starts.clear();
        self.added = 0;
    }

    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    /// Of all its paths.
    pub(crate) fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// Begins a path.
    pub(crate) fn start(&mut self, role: Role) -> &mut Self {
        self.starts.push((role, self.positions.len()));
        self
    }

    /// Goes on with the latest path, in straight lines.
    pub(crate) fn extend(&mut self, positions: impl IntoIterator<Item = Position>) {
        self.positions.extend(positions);
    }

    /// Goes on with the latest path, in arcs that each run through three of the positions.
    pub(crate) fn extend_arcs(&mut self, positions: &[Position]) -> Result<(), String> {
        self.positions.extend(positions.first());
        for arc in positions.windows(3).step_by(2) {
            let between = between(arc[0], arc[1], arc[2]);
            self.added += between.len();
            if self.added > MOST_ADDED {
                return Err(format!("its arcs take more than the limit of {} vertices", Figure(MOST_ADDED as f64)));
            }
            self.positions.extend(between.chain([arc[2]]));
        }
        Ok(())
    }

    /// Adds each position as a point. An empty point is written as NaN.
    pub(crate) fn points(&mut self, positions: impl IntoIterator<Item = Position>) {
        for position in positions.into_iter().filter(|[x, y, ..]| !(x.is_nan() && y.is_nan())) {
            self.start(Role::POINT).extend([position]);
        }
    }

    /// Whether two have the same vertices to within `rounding`, and the same heights and measures. A ring may start anywhere, and run
    /// either way.
    pub(crate) fn is_rounding_of(&self, other: &Self, rounding: f64) -> bool {
        let is_at = |(a, b): (&Position, &Position)| {
            (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) <= rounding * rounding
                && (2..4).all(|axis| a[axis].to_bits() == b[axis].to_bits())
        };
        let is_same = |((role, own), (_, others)): (Path, Path)| {
            let is_closed = |ring: &[Position]| ring[0][..2] == ring[ring.len() - 1][..2];
            if !(matches!(role, Role::OUTLINE | Role::HOLE) && is_closed(own) && is_closed(others)) {
                return own.iter().zip(others).all(is_at);
            }
            others.iter().position(|vertex| is_at((&own[0], vertex))).is_some_and(|start| {
                let (early, late) = (&others[..=start], &others[start..]);
                let forward = |own: &[Position], others: &[Position]| own.iter().zip(others).all(is_at);
                let backward = |own: &[Position], others: &[Position]| own.iter().zip(others.iter().rev()).all(is_at);
                (forward(own, late) && forward(&own[late.len() - 1..], early))
                    || (backward(own, early) && backward(&own[start..], late))
            })
        };
        self.starts == other.starts && self.len() == other.len() && self.paths().zip(other.paths()).all(is_same)
    }

    /// The paths that are not empty.
    pub(crate) fn paths(&self) -> impl Iterator<Item = Path<'_>> {
        let ends = self.starts.iter().skip(1).map(|&(_, start)| start).chain([self.positions.len()]);
        let paths = self.starts.iter().zip(ends).map(|(&(role, start), end)| (role, &self.positions[start..end]));
        paths.filter(|(_, positions)| !positions.is_empty())
    }
}

/// Adds a path to a feature of a scene, with its heights in metres.
pub(crate) fn write(feature: &mut ObjectBuilder, role: Role, positions: &[Position], height_unit_m: f64) {
    let mut path = feature.path(role, positions.iter().map(|&[x, y, ..]| (x, y)));
    if positions.iter().fold(true, |is_flat, [.., height, measure]| is_flat & height.is_nan() & measure.is_nan()) {
        return;
    }
    let values = |axis: usize, unit: f64| {
        let all = positions.iter().map(move |position| position[axis] * unit);
        all.clone().any(f64::is_finite).then(|| all.map(|value| if value.is_finite() { value } else { 0.0 }))
    };
    if let Some(heights) = values(2, height_unit_m) {
        path.heights(heights);
    }
    if let Some(measures) = values(3, 1.0) {
        path.measures(measures);
    }
}

/// Those that [`write`] was given.
pub(crate) fn positions(path: imvar_api::Path) -> Vec<Position> {
    let value = |values: Option<&[f64]>, at: usize| values.map_or(f64::NAN, |values| values[at]);
    let position = |(at, &[x, y]): (usize, &[f64; 2])| [x, y, value(path.heights(), at), value(path.measures(), at)];
    path.coordinates().iter().enumerate().map(position).collect()
}

/// The role of a polygon's ring, by its place in the polygon.
pub(crate) fn ring_role(index: usize) -> Role {
    if index == 0 { Role::OUTLINE } else { Role::HOLE }
}

/// Positions on the arc through three, without its ends.
fn between(start: Position, through: Position, end: Position) -> impl ExactSizeIterator<Item = Position> {
    let origin = Point::new(start[0], start[1]);
    let [b, c] = [through, end].map(|[x, y, ..]| Point::new(x, y) - origin);
    let is_circle = c == Vec2::ZERO;
    let is_straight = b.cross(c).abs() <= 1e-9 * b.length() * c.length();
    let (centre, sweep) = if is_circle {
        (b / 2.0, TAU)
    } else {
        let centre = (b.turn_90() * c.length_squared() - c.turn_90() * b.length_squared()) / (2.0 * b.cross(c));
        let anticlockwise = ((c - centre).atan2() - (-centre).atan2()).rem_euclid(TAU);
        (centre, if b.cross(c) > 0.0 { anticlockwise } else { anticlockwise - TAU })
    };
    let steps = if is_straight && !is_circle { 0 } else { (sweep.abs() / ARC_STEP).ceil() as u32 };
    (1..steps).map(move |step| {
        let share = f64::from(step) / f64::from(steps);
        let point = origin + centre + Vec2::from_angle((-centre).atan2() + sweep * share) * centre.length();
        [point.x, point.y, start[2] + (end[2] - start[2]) * share, start[3] + (end[3] - start[3]) * share]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_arcs_cannot_stand_for_millions_of_vertices() {
        let circles = [[0.0; 4], [1.0; 4]].repeat(3000);
        assert!(Shape::default().start(Role::LINE).extend_arcs(&circles).unwrap_err().contains("limit of 2,000,000"));
    }

    #[test]
    fn an_arc_stays_on_its_circle_and_on_the_side_of_its_middle() {
        for side in [1.0, -1.0] {
            let mut shape = Shape::default();
            shape
                .start(Role::LINE)
                .extend_arcs(&[[15.0, 5.0, 0.0, 0.0], [11.0, 5.0 + 8.0 * side, 0.0, 0.0], [-5.0, 5.0, 0.0, 0.0]])
                .unwrap();
            let (_, positions) = shape.paths().next().unwrap();
            assert!(positions.len() > 300);
            for [x, y, ..] in positions {
                assert!(((x - 5.0).hypot(y - 5.0) - 10.0).abs() < 1e-9 && (y - 5.0) * side > -1e-9, "{x} {y}");
            }
        }
    }
}

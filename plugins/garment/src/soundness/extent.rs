//! How much room a piece takes.

use imvar_api::{Affine, Object, Point, Role, Vec2};

/// A convex hull, anticlockwise, without its first point again at the end.
pub(super) struct Hull(Vec<Point>);

impl Hull {
    /// By Andrew's monotone chain. Of points in one line but for rounding, `geo`'s quick hull keeps some that mislead
    /// the calipers.
    pub(super) fn around(points: impl Iterator<Item = Point>) -> Self {
        let mut points: Vec<_> = points.collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut hull: Vec<Point> = Vec::new();
        for _ in 0..2 {
            let start = hull.len();
            for &next in &points {
                while let [.., before, last] = hull[start..]
                    && (last - before).cross(next - last) <= 0.0
                {
                    hull.pop();
                }
                hull.push(next);
            }
            hull.pop();
            points.reverse();
        }
        Self(hull)
    }

    /// The least distance between two parallel lines that hold it, and where that is.
    pub(super) fn width(&self) -> (f64, (Point, Point)) {
        let across = |(from, to, opposite): (Point, Point, Point)| {
            let inward = (to - from).normalize().turn_90();
            let width = inward.dot(opposite - from);
            (width, (opposite - inward * width, opposite))
        };
        let widths = self.calipers().filter(|(from, to, _)| from != to).map(across);
        widths.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }

    /// The greatest distance between two of its points.
    pub(super) fn diameter(&self) -> f64 {
        self.calipers()
            .map(|(from, to, opposite)| opposite.distance(from).max(opposite.distance(to)))
            .fold(0.0, f64::max)
    }

    /// Each edge, with the corner that is farthest from it.
    fn calipers(&self) -> impl Iterator<Item = (Point, Point, Point)> {
        let corner = |index: usize| self.0[index % self.0.len()];
        let mut opposite = 1;
        (0..self.0.len()).map(move |index| {
            let (from, to) = (corner(index), corner(index + 1));
            opposite = opposite.max(index + 1);
            // An edge in line with this one is before the farthest corner too, whichever way rounding has it turn.
            let leads_away = |edge: Vec2| (to - from).cross(edge) > -1e-9 * (to - from).dot(edge).max(0.0);
            while opposite < index + self.0.len() && leads_away(corner(opposite + 1) - corner(opposite)) {
                opposite += 1;
            }
            (from, to, corner(opposite))
        })
    }
}

/// The width of cloth that a piece needs with its allowance, and words for how it was laid.
pub(super) fn across_grain(piece: Object, hull: &Hull) -> (f64, &'static str) {
    let line = |role| {
        let mut points = piece.paths_of(role).next()?.points();
        let (from, to) = (points.next()?, points.next_back()?);
        (from != to).then_some((from, to - from))
    };
    let fold = line(Role::FOLD);
    let half = hull.0.iter().copied().chain(piece.paths_of(Role::CUT_LINE).flat_map(|line| line.points()));
    let Some((_, grain)) = line(Role::GRAIN).or(fold) else {
        return (Hull::around(half).width().0, ", however it is laid");
    };
    let unfolding = fold.map_or(Affine::IDENTITY, |(point, direction)| Affine::reflect(point, direction));
    let across: Vec2 = grain.normalize().turn_90();
    let offsets = half.flat_map(|point| [point, unfolding * point]).map(|point| across.dot(point.to_vec2()));
    let (least, most) =
        offsets.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), it| (least.min(it), most.max(it)));
    ((most - least).max(0.0), if fold.is_some() { " when unfolded" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_of_a_traced_edge_leave_the_width_as_it_is() {
        const PIXEL_MM: f64 = 25.4 / 299.9994;
        for (offset, run) in (0..20).flat_map(|offset| (11..40).map(move |run| (3000 * offset, run))) {
            let steps = (0..45).flat_map(|step| [(step * run, step), (step * run + run - 4, step)]);
            let corners = steps.chain([(45 * run, 300), (0, 300)]);
            let place =
                |(x, y): (i32, i32)| Point::new(f64::from(offset + x) * PIXEL_MM, f64::from(offset + y) * PIXEL_MM);
            let width = Hull::around(corners.map(place)).width().0;
            assert!((width / PIXEL_MM - 300.0).abs() < 2.0, "{offset}, {run}: {width}");
        }
    }
}

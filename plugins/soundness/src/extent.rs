//! How much room a piece takes.

use geo::algorithm::convex_hull::quick_hull;
use imvar_api::{Affine, Object, Point, Role, Vec2};

/// A convex hull, anticlockwise, without its first point again at the end.
pub(crate) struct Hull(Vec<Point>);

impl Hull {
    pub(crate) fn around(points: impl Iterator<Item = Point>) -> Self {
        let mut coordinates: Vec<geo::Coord> = points.map(|point| (point.x, point.y).into()).collect();
        Self(quick_hull(&mut coordinates).0.iter().skip(1).map(|corner| Point::new(corner.x, corner.y)).collect())
    }

    /// The least distance between two parallel lines that hold it, and where that is.
    pub(crate) fn width(&self) -> (f64, (Point, Point)) {
        let across = |(from, to, opposite): (Point, Point, Point)| {
            let inward = (to - from).normalize().turn_90();
            let width = inward.dot(opposite - from);
            (width, (opposite - inward * width, opposite))
        };
        let widths = self.calipers().filter(|(from, to, _)| from != to).map(across);
        widths.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }

    /// The greatest distance between two of its points.
    pub(crate) fn diameter(&self) -> f64 {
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
pub(crate) fn across_grain(piece: Object, hull: &Hull) -> (f64, &'static str) {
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

//! A feature's edges in degrees, ready to be measured.

use imvar_api::{Affine, Object, Path, Point, Role, Vec2};
use imvar_geometry::{Line, Rect, bounds, globe};

pub(super) struct Outline {
    /// Each within half a turn of the first vertex of the baseline.
    pub(super) edges: Vec<Edge>,
    pub(super) origin: Point,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) line: Line,
    /// A cut along the antimeridian is no boundary, so the other version need not come near it.
    pub(super) is_cut: bool,
    /// Of its ends; 0 if it has none.
    pub(super) heights: [f64; 2],
}

impl Outline {
    /// `None` if the feature has no geometry.
    pub(super) fn new(feature: Object, motion: Affine, baseline: Option<&Self>) -> Option<Self> {
        let first = feature.paths().next()?.moved(motion).next()?;
        let origin = baseline.map_or(first, |baseline| baseline.origin);
        let mut paths: Vec<_> = feature.paths().collect();
        paths.sort_by_cached_key(z_order);
        let mut edges = Vec::with_capacity(paths.iter().map(|path| path.coordinates().len()).sum());
        for path in paths {
            let is_ring = matches!(path.role(), Role::OUTLINE | Role::HOLE);
            let height = |at: usize| path.heights().map_or(0.0, |heights| heights[at.min(heights.len() - 1)]);
            edges.extend(globe::edges(path.coordinates()).enumerate().map(|(index, drawn)| {
                let line = motion * drawn;
                let turns = Vec2::new(globe::near(line.midpoint().x, origin.x) - line.midpoint().x, 0.0);
                Edge {
                    line: line + turns,
                    is_cut: is_ring && globe::is_cut(drawn),
                    heights: [index, index + 1].map(height),
                }
            }));
        }
        Some(Self { edges, origin })
    }

    pub(super) fn bounds(&self) -> Rect {
        bounds(self.edges.iter().flat_map(|edge| [edge.line.p0, edge.line.p1]))
    }

    /// The edges to look among for the nearest. A feature that spans the world may be nearest round the back.
    pub(super) fn targets(&self) -> impl Iterator<Item = Edge> {
        let turns: &[f64] = if self.bounds().width() > 180.0 { &[0.0, -360.0, 360.0] } else { &[0.0] };
        turns.iter().flat_map(|&turn| {
            self.edges.iter().map(move |&edge| Edge { line: edge.line + Vec2::new(turn, 0.0), ..edge })
        })
    }
}

/// Puts parts that are near each other next to each other, as a tree of segments needs them.
fn z_order(path: &Path) -> u64 {
    let Point { x, y } = path.points().next().unwrap_or_default();
    let [x, y] = [x, y].map(|degrees| ((degrees + 720.0) / 1440.0 * f64::from(u32::MAX)) as u64);
    (0..u32::BITS).fold(0, |order, bit| order | (x >> bit & 1) << (2 * bit) | (y >> bit & 1) << (2 * bit + 1))
}

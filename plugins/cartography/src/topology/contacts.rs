//! Where paths touch. Their boxes do not tell: those of long or nested ones all overlap.

use imvar_api::{Path, Point};
use imvar_geometry::{Line, Segments, globe};

/// A vertex of one path that may be on another, by their indices.
pub(super) struct Contact {
    pub(super) path: usize,
    pub(super) vertex: usize,
    pub(super) other: usize,
    /// Whether the other has the very same vertex, as at most junctions.
    pub(super) is_shared: bool,
}

/// Calls `found` with all that are within a reach, and some that are a little further apart.
pub(super) fn find(paths: &[Path], reach_m: f64, mut found: impl FnMut(Contact)) {
    /// A large feature is measured by the degrees of one latitude.
    const SPARE: f64 = 2.0;
    let edges =
        paths.iter().zip(0..).flat_map(|(path, index)| globe::edges(path.coordinates()).map(move |it| (it, index)));
    let (edges, owners) = Segments::numbered(edges.collect());
    let turns: &[f64] = if edges.bounds().width() > 180.0 { &[0.0, -360.0, 360.0] } else { &[0.0] };
    for (index, path) in paths.iter().enumerate() {
        for (vertex, point @ Point { x, y }) in path.points().enumerate() {
            for turn in turns {
                edges.within(Point::new(x + turn, y), SPARE * reach_m / globe::scale(y).x, |edge, _| {
                    if owners[edge] != index {
                        let Line { p0, p1 } = edges.lines()[edge];
                        found(Contact {
                            path: index,
                            vertex,
                            other: owners[edge],
                            is_shared: [p0, p1].contains(&point),
                        });
                    }
                });
            }
        }
    }
}

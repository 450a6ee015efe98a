//! Where paths touch. Their boxes do not tell: those of long or nested ones all overlap.

use imvar_api::{Path, Point};
use imvar_geometry::{Segments, globe};

/// A vertex of one path that may be on another. Each is an index.
pub(super) struct Contact {
    pub(super) path: usize,
    pub(super) vertex: usize,
    pub(super) other: usize,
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
        for (vertex, Point { x, y }) in path.points().enumerate() {
            for turn in turns {
                edges.within(Point::new(x + turn, y), SPARE * reach_m / globe::scale(y).x, |edge, _| {
                    if owners[edge] != index {
                        found(Contact { path: index, vertex, other: owners[edge] });
                    }
                });
            }
        }
    }
}

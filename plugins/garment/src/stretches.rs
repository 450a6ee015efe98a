//! The seams of two versions of a piece, held against each other. Several invariants need them.

use imvar_api::{Affine, Object, Pair, Point, Role};
use imvar_geometry::{Stretch, common_stretches};

/// A notch or a mark that is this near to where its seam would take it has only gone along.
pub(crate) const SLACK_MM: f64 = 1.0;

/// The points of each seam, after a motion.
pub(crate) fn seam_lines(piece: Object, motion: Affine) -> Vec<Vec<Point>> {
    piece.paths_of(Role::SEAM).map(|seam| seam.moved(motion).collect()).collect()
}

/// The stretches of the outline that correspond, to tell what a moved seam carries along.
pub(crate) fn stretches(pair: Pair) -> Vec<Stretch> {
    let before = seam_lines(pair.baseline, Affine::IDENTITY);
    common_stretches(&before, seam_lines(pair.candidate, pair.fit()), SLACK_MM / 2.0)
}

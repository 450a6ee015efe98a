//! Whether every piece can be cut from the sheet as it is laid out.

use imvar_api::{Aspect, Figure, Harmless, Invariant, Metric, Metrics, Object, Point, Result, Role, Scene};
use imvar_geometry::{Boxes, Segments, length, stations};

const OVERLAP: Metric = Metric::new("overlap_mm", "depth of the overlap with another piece", "mm")
    .means("How deep a piece lies in another of its size, with the allowances of both");
const STRAY_NOTCHES: Metric = Metric::new("stray_notches", "number of notches on no piece", "")
    .of_scene()
    .means("The notches that lie on no piece");

/// An edge is tried at so many places besides its vertices.
const PLACES: usize = 128;
/// Bounds the work in a heap of pieces.
const MOST_NEIGHBOURS: usize = 32;

/// Pieces that lie on each other, and notches that lie on none.
#[derive(Debug, Default)]
pub(crate) struct Layout;

impl Invariant for Layout {
    const NAME: &str = "layout";
    const ABOUT: &str = "Pieces that overlap, and notches on no piece";
    const METRICS: &[Metric] = &[OVERLAP, STRAY_NOTCHES];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = &[];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        overlaps(scene, out);
        let paths = scene.leftovers().filter(|leftover| !leftover.is_furniture()).flat_map(|leftover| leftover.paths());
        let notches: Vec<_> =
            paths.filter(|path| path.role() == Role::NOTCH).filter_map(|notch| notch.points().next()).collect();
        if let Some(&first) = notches.first() {
            let form = if notches.len() == 1 { "{} notch lies on no piece" } else { "{} notches lie on no piece" };
            out.total(STRAY_NOTCHES, notches.len() as f64).at(first).phrase(form, &[&notches.len()]);
        }
        Ok(())
    }
}

fn overlaps(scene: &Scene, out: &mut Metrics) {
    let cloths: Vec<_> = scene.objects().map(Cloth::of).collect();
    let boxes = Boxes::new(cloths.iter().map(|cloth| cloth.edge.bounds()));
    let (mut found, mut is_clear) = (Vec::new(), vec![true; cloths.len()]);
    for (own, cloth) in cloths.iter().enumerate() {
        // The sizes of a graded sheet are drawn in each other, and only one of them is cut.
        let is_cut_too = |&other: &usize| other < own && scene.object(other).layer() == scene.object(own).layer();
        for other in boxes.overlapping(cloth.edge.bounds()).filter(is_cut_too).take(MOST_NEIGHBOURS) {
            let depths = cloth.depths_in(&cloths[other]).chain(cloths[other].depths_in(cloth));
            if let Some((depth, place)) = depths.max_by(|a, b| a.0.total_cmp(&b.0)) {
                (is_clear[own], is_clear[other]) = (false, false);
                found.push((own, other, depth, place));
            }
        }
    }
    // Blocks that were never laid out lie in a heap.
    let is_laid_out =
        scene.states(Aspect::Layout) || 2 * is_clear.iter().filter(|&&is_clear| is_clear).count() >= cloths.len();
    for (own, other, depth, place) in found.into_iter().filter(|_| is_laid_out) {
        let other = scene.object(other).name();
        let mut annotation = out.record(scene.object(own), OVERLAP, depth);
        annotation.part(other).at(place).phrase("the piece lies {} mm over {}", &[&Figure(depth), &other]);
    }
}

/// The edge that a piece is cut along.
struct Cloth {
    ring: Vec<Point>,
    edge: Segments,
}

impl Cloth {
    /// A cut line that is open along a fold encloses the cloth once it is closed there.
    fn of(piece: Object) -> Self {
        let lines = piece.paths_of(Role::CUT_LINE).chain(piece.outline());
        let rings = lines.map(|line| line.points().chain(line.points().next()).collect::<Vec<_>>());
        let ring = rings.max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or_default();
        Self { edge: Segments::new(ring.iter().copied()), ring }
    }

    /// Its places that lie in another, each with how far from that one's edge. Its middle shows a twin on top of it.
    fn depths_in(&self, other: &Self) -> impl Iterator<Item = (f64, Point)> {
        let middle = Some(self.edge.bounds().center()).filter(|&middle| self.edge.encloses(middle));
        let places =
            stations(&self.ring, PLACES).map(|station| station.point).chain(self.ring.iter().copied()).chain(middle);
        let inside = places.filter(|&place| other.edge.bounds().contains(place) && other.edge.encloses(place));
        inside.map(|place| (other.edge.distance(place), place))
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{measure, rectangle};
    use imvar_api::{SceneBuilder, Space};

    use super::*;

    fn depths(aspects: &[Aspect], pieces: &[(f64, &str)]) -> Vec<f64> {
        let mut scene = SceneBuilder::new(Space::PLANE, "");
        scene.stating(aspects);
        for &(left, size) in pieces {
            let mut piece = scene.object("piece");
            piece.layer(size).ring(Role::OUTLINE, rectangle(left, 0.0, 200.0, 300.0));
            piece.ring(Role::CUT_LINE, rectangle(left - 10.0, -10.0, 220.0, 320.0));
        }
        measure(&Layout, &scene.finish()).unwrap().values(OVERLAP)
    }

    #[test]
    fn allowances_overlap_and_sizes_do_not() {
        assert_eq!(depths(&[Aspect::Layout], &[(0.0, ""), (215.0, ""), (500.0, "")]), [5.0]);
        assert_eq!(depths(&[Aspect::Layout], &[(0.0, ""), (0.0, "")]), [110.0]);
        assert_eq!(depths(&[Aspect::Layout], &[(0.0, "S"), (5.0, "M")]), [0.0; 0]);
    }

    #[test]
    fn blocks_overlap_only_once_most_are_laid_out() {
        assert_eq!(depths(&[], &[(0.0, ""), (10.0, ""), (20.0, "")]), [0.0; 0]);
        assert_eq!(depths(&[], &[(0.0, ""), (215.0, ""), (500.0, ""), (800.0, "")]), [5.0]);
    }
}

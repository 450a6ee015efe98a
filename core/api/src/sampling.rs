//! What it can do to a region that one scan samples it on another grid than the other does.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::f64::consts::PI;

use crate::scan::Coarseness;
use crate::{Grid, Run, Scene, voxels};

/// Slices that lie this share of a voxel apart can move a face as far as any others can.
const WHOLLY_APART: f64 = 0.25;

/// The grids of two scans whose voxels are not each other's, as seen from one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    own: Grid,
    other: Grid,
}

impl Sampling {
    /// `None` unless the scene is compared with a scan on another grid, and its limits are to allow for that.
    pub fn of_surfaces(scene: &Scene) -> Option<Self> {
        Self::of(scene).filter(|_| scene.scan().allows_for_grids)
    }

    /// `None` unless the scene is one of two visits on different grids, whose lesions are held against each other.
    pub fn of_lesions(scene: &Scene) -> Option<Self> {
        Self::of(scene).filter(|_| scene.scan().is_visit)
    }

    fn of(scene: &Scene) -> Option<Self> {
        Some(Self { own: *scene.grid()?, other: scene.scan().other_grid.into_option()? })
    }

    /// Along the scene's own axes.
    pub fn coarseness(&self) -> Coarseness {
        Coarseness::of(&self.own, [&self.own, &self.other])
    }

    /// The voxels that a region is expected to gain or lose from resampling: each face moves by a quarter of a voxel.
    pub fn shifted_voxels(&self, runs: &[Run]) -> f64 {
        self.slabs(runs).iter().sum::<f64>() / 4.0
    }

    /// By how many voxels resampling can change a region's size. The faces of one plane move together, by up to half a
    /// voxel, and each plane on its own: so a ball keeps its size better than a box. It is 3.5 standard deviations.
    pub fn size_error(&self, runs: &[Run]) -> f64 {
        self.slabs(runs).into_iter().fold(0.0, f64::hypot)
    }

    /// For each plane of the grid, the region's faces in it times how far they can move, in the region's voxels.
    fn slabs(&self, runs: &[Run]) -> Vec<f64> {
        let mut faces = BTreeMap::<_, u64>::new();
        for run in runs {
            [(0, 1, run.start), (0, -1, run.end)].into_iter().for_each(|plane| *faces.entry(plane).or_default() += 1);
        }
        for (axis, way) in [(1, 1), (1, -1), (2, 1), (2, -1)].into_iter().take(if self.own.is_flat() { 2 } else { 4 }) {
            for run in voxels::difference(runs, runs, if axis == 1 { [way, 0] } else { [0, way] }) {
                let plane = (axis, way, if axis == 1 { run.row } else { run.slice });
                *faces.entry(plane).or_default() += u64::from(run.end - run.start);
            }
        }
        let (Coarseness(lengths), apart) = (self.coarseness(), self.planes_apart(runs));
        let reach = |axis: usize| lengths[axis] * (apart[axis] / WHOLLY_APART).min(1.0);
        faces.into_iter().map(|((axis, ..), count)| count as f64 * reach(axis)).collect()
    }

    /// For each axis, how far the planes of the two grids are from each other anywhere around a region, in voxels. Where
    /// they are the same planes, no face can move.
    fn planes_apart(&self, runs: &[Run]) -> [f64; 3] {
        let ends = runs.iter().flat_map(|run| [run.start, run.end - 1].map(|column| [column, run.row, run.slice]));
        let (least, most) = ends.fold(([u32::MAX; 3], [0; 3]), |(least, most), voxel| {
            (from_fn(|axis| voxel[axis].min(least[axis])), from_fn(|axis| voxel[axis].max(most[axis])))
        });
        let corners: [[f64; 3]; 8] = from_fn(|corner| {
            from_fn(|axis| [f64::from(least[axis]) - 0.5, f64::from(most[axis]) + 0.5][corner >> axis & 1])
        });
        let in_other = corners.map(|corner| self.other.index(self.own.place(corner)));
        from_fn(|axis| {
            let step = |other: usize| in_other[1 << axis][other] - in_other[0][other];
            let twin = (0..3).max_by(|&a, &b| step(a).abs().total_cmp(&step(b).abs())).unwrap_or_default();
            let offset = |corner: usize| in_other[corner][twin] - step(twin).signum() * corners[corner][axis];
            (0..8).map(|corner| (offset(corner) - offset(0).round()).abs()).fold(0.0, f64::max)
        })
    }

    /// Whether a lesion of this size, in the grid's unit, can lie between the voxels' centres. That is so for a ball which
    /// is narrower than a voxel's diagonal.
    pub fn can_miss(&self, size: f64) -> bool {
        self.width(size) < self.diagonal()
    }

    /// Whether one lesion can come out at both of these sizes: as balls, they differ by under half that diagonal.
    pub fn can_resize(&self, [before, after]: [f64; 2]) -> bool {
        (self.width(after) - self.width(before)).abs() < self.diagonal() / 2.0
    }

    /// How much larger a lesion of this size can come out.
    pub fn lesion_error(&self, size: f64) -> f64 {
        size * ((1.0 + self.diagonal() / 2.0 / self.width(size)).powf(self.dimensions() as f64) - 1.0)
    }

    /// Of a voxel of the grid that has the longer one.
    pub fn diagonal(&self) -> f64 {
        let diagonal = |grid: Grid| grid.spacing().into_iter().take(self.dimensions()).fold(0.0, f64::hypot);
        diagonal(self.own).max(diagonal(self.other))
    }

    fn dimensions(&self) -> usize {
        if self.own.is_flat() { 2 } else { 3 }
    }

    /// Of a ball, or a disc, of this size.
    fn width(&self, size: f64) -> f64 {
        if self.own.is_flat() { (4.0 * size / PI).sqrt() } else { (6.0 * size / PI).cbrt() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::block;

    fn against(origin: [f64; 3]) -> Sampling {
        let steps = [[1., 0., 0.], [0., 1., 0.], [0., 0., 2.]];
        let own = Grid { size: [9; 3], origin: [0.0; 3], steps, is_physical: true };
        Sampling { own, other: Grid { origin, ..own } }
    }

    #[test]
    fn each_side_of_a_cube_is_one_plane_and_stays_where_the_grids_share_it() {
        let cube: Vec<_> = block([0..2, 0..2, 0..2]).collect();
        assert!((against([0.5, 0.5, 1.0]).shifted_voxels(&cube) - 6.0).abs() < 1e-9);
        assert!((against([0.5, 0.5, 1.0]).size_error(&cube) - 4.0 * 6_f64.sqrt()).abs() < 1e-9);
        assert!((against([0.5, 3.0, 4.0]).size_error(&cube) - 4.0 * 2_f64.sqrt()).abs() < 1e-9);
    }

    #[test]
    fn a_ball_can_be_missed_up_to_the_diagonal_of_a_voxel() {
        let (sampling, ball) = (against([0.5; 3]), |width: f64| PI / 6.0 * width.powi(3));
        assert_eq!([2.44, 2.46].map(|width| sampling.can_miss(ball(width))), [true, false]);
        assert_eq!([6.2, 6.25].map(|width| sampling.can_resize([ball(5.0), ball(width)])), [true, false]);
        assert!((sampling.lesion_error(ball(5.0)) + ball(5.0) - ball(5.0 + 6_f64.sqrt() / 2.0)).abs() < 1e-9);
    }
}

//! From each voxel of one surface to the nearest of another.

use glam::{DMat3, DVec3};
use imvar_api::{Grid, Run, Spot, voxels};

use super::nearest::Tree;

/// Axes whose cosine is smaller than this are at right angles, as far as a header's digits say.
const SQUARE: f64 = 1e-6;
/// A length that is this share past another is the same, but for single precision in a header.
const ROUNDING: f64 = 1e-6;

/// The largest of some distances, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Furthest {
    pub(super) amount: f64,
    pub(super) spot: Spot,
}

impl Furthest {
    fn keep(&mut self, amount: f64, from: DVec3, to: DVec3) {
        if amount > self.amount {
            *self = Self { amount, spot: Spot { from: from.to_array(), to: to.to_array() } };
        }
    }

    /// The larger of this and of one that was measured the other way.
    pub(super) fn or_back(self, back: Self) -> Self {
        if back.amount > self.amount {
            Self { spot: Spot { from: back.spot.to, to: back.spot.from }, ..back }
        } else {
            self
        }
    }
}

pub(super) struct Distances {
    /// In the grid's unit.
    pub(super) furthest: Furthest,
    /// In diagonals of a voxel, with each axis counted in its own voxels.
    pub(super) in_voxels: Furthest,
    /// The voxels of the surface.
    pub(super) count: usize,
    /// Of those that are not on the other surface.
    apart: Vec<f64>,
}

impl Distances {
    /// `voxel` is the length of the coarser scan's voxels along each axis, in those of the grid.
    pub(super) fn between(from: &[Run], to: &[Run], grid: &Grid, voxel: [f64; 3]) -> Self {
        let none = Furthest { amount: 0.0, spot: grid.origin.into() };
        let mut found =
            Self { furthest: none, in_voxels: none, count: voxels::count(from) as usize, apart: Vec::new() };
        let centre = |voxel| DVec3::from_array(grid.centre(voxel));
        let diagonal = f64::sqrt(if grid.is_flat() { 2.0 } else { 3.0 });
        let to_voxels =
            DMat3::from_diagonal(DVec3::from(voxel).recip()) * DMat3::from_cols_array_2d(&grid.steps).inverse();
        let in_voxels = |way: DVec3| (to_voxels * way).length() / diagonal;

        // Most of a surface is on the other or beside it, and needs no search.
        let mut apart = voxels::difference(from, to, [0, 0]);
        for (axis, way) in shortest_steps(grid) {
            let beside = neighbours(&apart, to, axis, way);
            let Some(first) = voxels::each(&beside).next().map(centre) else { continue };
            let step = DVec3::from(grid.steps[axis]) * f64::from(way);
            found.furthest.keep(step.length(), first, first + step);
            found.in_voxels.keep(in_voxels(step), first, first + step);
            found.apart.resize(found.apart.len() + voxels::count(&beside) as usize, step.length());
            apart = voxels::difference(&apart, &beside, [0, 0]);
        }

        let tree = Tree::new(if apart.is_empty() { &[] } else { to }, grid);
        let mut nearest = DVec3::INFINITY;
        for own in voxels::each(&apart) {
            let place = centre(own);
            nearest = tree.nearest(place, nearest);
            found.apart.push(place.distance(nearest));
            found.furthest.keep(place.distance(nearest), place, nearest);
            // On thick slices, the nearest voxel may be many pixels away though the next slice has one right there.
            let steps = in_voxels(nearest - place);
            let is_touching = steps > found.in_voxels.amount.max(1.0) && touches(own, to, voxel);
            found.in_voxels.keep(if is_touching { 1.0 } else { steps }, place, nearest);
        }
        found
    }

    pub(super) fn percentile_95(&mut self) -> f64 {
        let (rank, zeros) = (0.95 * (self.count - 1) as f64, self.count - self.apart.len());
        let [below, above] = [rank, rank.ceil()].map(|rank| {
            (rank as usize)
                .checked_sub(zeros)
                .map_or(0.0, |at| *self.apart.select_nth_unstable_by(at, f64::total_cmp).1)
        });
        below + (above - below) * rank.fract()
    }

    /// How many voxels are no further than this from the other surface.
    pub(super) fn within(&self, tolerance: f64) -> usize {
        self.count - self.apart.iter().filter(|&&distance| distance > tolerance * (1.0 + ROUNDING)).count()
    }
}

/// The axes and ways of the steps that no two voxels are nearer than. A skewed grid may have shorter ones.
fn shortest_steps(grid: &Grid) -> Vec<(usize, i32)> {
    let (steps, spacing) = (grid.steps.map(|step| DVec3::from(step).normalize()), grid.spacing());
    let axes = 0..if grid.is_flat() { 2 } else { 3 };
    let is_square = (0..3).all(|axis| steps[axis].dot(steps[(axis + 1) % 3]).abs() < SQUARE);
    let least = axes.clone().map(|axis| spacing[axis]).fold(f64::INFINITY, f64::min);
    let shortest = axes.filter(|&axis| is_square && spacing[axis] <= least * (1.0 + ROUNDING));
    shortest.flat_map(|axis| [(axis, -1), (axis, 1)]).collect()
}

/// The voxels from which one step leads onto the other surface.
fn neighbours(runs: &[Run], other: &[Run], axis: usize, way: i32) -> Vec<Run> {
    if axis > 0 {
        let back = -i64::from(way);
        return voxels::intersection(runs, other, if axis == 1 { [back, 0] } else { [0, back] });
    }
    let mut found = Vec::new();
    voxels::overlaps(runs, other, [0, 0], 1, |own, next| {
        let (run, next) = (runs[own], other[next]);
        if way > 0 && next.start == run.end {
            found.push(Run { start: run.end - 1, ..run });
        } else if way < 0 && next.end == run.start {
            found.push(Run { end: run.start + 1, ..run });
        }
    });
    found
}

/// Whether a surface has a voxel that is at most one coarse voxel away along each axis.
fn touches(own: [u32; 3], surface: &[Run], voxel: [f64; 3]) -> bool {
    let [columns, rows, slices] = [0, 1, 2].map(|axis| {
        let reach = voxel[axis].round() as u32;
        own[axis].saturating_sub(reach)..=own[axis].saturating_add(reach)
    });
    slices.flat_map(|slice| rows.clone().map(move |row| (slice, row))).any(|(slice, row)| {
        let next = surface.partition_point(|it| (it.slice, it.row, it.end) <= (slice, row, *columns.start()));
        surface.get(next).is_some_and(|it| (it.slice, it.row) == (slice, row) && it.start <= *columns.end())
    })
}

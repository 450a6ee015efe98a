//! Solid patches of changed voxels. One slice of a nodule is within a voxel of the organ that it sits on, and too small
//! to move its Dice; but rounding changes scattered voxels, and never a solid patch.

use imvar_api::{Run, voxels};

/// The largest connected patch that has a square of 4 × 4 changed voxels in some plane of the grid.
pub(super) fn largest(changed: &[Run]) -> Option<Vec<Run>> {
    let cores = [[0, 1], [0, 2], [1, 2]].map(|[a, b]| eroded(&eroded(changed, a), b)).concat();
    if cores.is_empty() {
        return None;
    }
    let numbers = voxels::component_numbers(changed);
    let mut sizes = vec![0; changed.len()];
    changed.iter().zip(&numbers).for_each(|(run, &number)| sizes[number] += u64::from(run.end - run.start));
    let holder =
        |core: &Run| changed.partition_point(|it| (it.slice, it.row, it.end) <= (core.slice, core.row, core.start));
    let largest = cores.iter().map(|core| numbers[holder(core)]).max_by_key(|&number| sizes[number])?;
    Some(changed.iter().zip(&numbers).filter(|&(_, &number)| number == largest).map(|(run, _)| *run).collect())
}

/// The voxels that are at one end of four in a line along an axis.
fn eroded(runs: &[Run], axis: usize) -> Vec<Run> {
    if axis == 0 {
        return runs.iter().filter(|run| run.end - run.start > 3).map(|run| Run { end: run.end - 3, ..*run }).collect();
    }
    let shift = |by| if axis == 1 { [by, 0] } else { [0, by] };
    let twos = voxels::intersection(runs, runs, shift(1));
    voxels::intersection(&twos, &twos, shift(2))
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::block;

    use super::*;

    #[test]
    fn a_square_of_four_counts_in_any_plane_and_a_larger_strip_does_not() {
        for square in [[0..4, 0..4, 0..1], [0..4, 0..1, 0..4], [0..1, 0..4, 0..4]] {
            let changed = voxels::joined(block(square).chain(block([9..40, 0..3, 0..3])).collect());
            assert_eq!(largest(&changed).map(|it| voxels::count(&it)), Some(16));
        }
        assert_eq!(largest(&block([9..40, 0..3, 0..3]).collect::<Vec<_>>()), None);
    }
}

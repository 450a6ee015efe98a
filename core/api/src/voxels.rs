//! Sets of voxels, as sorted [`Run`]s. The work of each function grows with the runs, never with the grid.

use crate::{Grid, Run};

/// The number of voxels.
pub fn count(runs: &[Run]) -> u64 {
    runs.iter().map(|run| u64::from(run.end - run.start)).sum()
}

/// The column, row and slice of each voxel.
pub fn each(runs: &[Run]) -> impl Iterator<Item = [u32; 3]> + Clone {
    runs.iter().flat_map(|run| (run.start..run.end).map(|column| [column, run.row, run.slice]))
}

/// The mean place of the voxels, which must be some.
pub fn centroid(runs: &[Run], grid: &Grid) -> [f64; 3] {
    let mean = |index: fn(&Run) -> f64| {
        runs.iter().map(|run| index(run) * f64::from(run.end - run.start)).sum::<f64>() / count(runs) as f64
    };
    let column = mean(|run| (f64::from(run.start) + f64::from(run.end) - 1.0) / 2.0);
    grid.place([column, mean(|run| run.row.into()), mean(|run| run.slice.into())])
}

/// Calls `found` with the indices of each two runs that overlap, once those of `b` are moved by some rows and slices and
/// made longer by `reach` at both ends.
pub fn overlaps(a: &[Run], b: &[Run], [rows, slices]: [i64; 2], reach: u32, mut found: impl FnMut(usize, usize)) {
    // One number is quicker to compare than two.
    let line = |run: &Run, [rows, slices]: [i64; 2]| {
        (i128::from(i64::from(run.slice) + slices) << 64) + i128::from(i64::from(run.row) + rows)
    };
    let mut first = 0;
    for (index, run) in a.iter().enumerate() {
        let own = line(run, [0, 0]);
        while b.get(first).is_some_and(|it| (line(it, [rows, slices]), it.end + reach) <= (own, run.start)) {
            first += 1;
        }
        let reaching = b[first..].iter().take_while(|it| line(it, [rows, slices]) == own && it.start < run.end + reach);
        (first..first + reaching.count()).for_each(|other| found(index, other));
    }
}

/// The voxels of `a` that are in `b` too, once that is moved by some rows and slices.
pub fn intersection(a: &[Run], b: &[Run], shift: [i64; 2]) -> Vec<Run> {
    let mut both = Vec::new();
    overlaps(a, b, shift, 0, |own, other| {
        both.push(Run { start: a[own].start.max(b[other].start), end: a[own].end.min(b[other].end), ..a[own] });
    });
    both
}

/// The voxels of `a` that are not in `b`, once that is moved by some rows and slices.
pub fn difference(a: &[Run], b: &[Run], shift: [i64; 2]) -> Vec<Run> {
    let (mut left, taken) = (Vec::new(), intersection(a, b, shift));
    let mut taken = taken.iter().peekable();
    for &run in a {
        let mut start = run.start;
        while let Some(gap) = taken.next_if(|it| (it.slice, it.row) == (run.slice, run.row) && it.end <= run.end) {
            left.extend((start < gap.start).then_some(Run { start, end: gap.start, ..run }));
            start = gap.end;
        }
        left.extend((start < run.end).then_some(Run { start, ..run }));
    }
    left
}

/// Each voxel of these runs once, in order.
pub fn joined(mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_unstable();
    runs.dedup_by(|next, run| {
        let touches = (next.slice, next.row) == (run.slice, run.row) && next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
    runs
}

/// The voxels that have a face towards the outside. A flat image has no faces above and below.
pub fn border(runs: &[Run], grid: &Grid) -> Vec<Run> {
    let inner = runs.iter().filter(|run| run.end - run.start > 2);
    let inner = inner.map(|&run| Run { start: run.start + 1, end: run.end - 1, ..run }).collect();
    let shifts = &[[1, 0], [-1, 0], [0, 1], [0, -1]][..if grid.is_flat() { 2 } else { 4 }];
    difference(runs, &shifts.iter().fold(inner, |inner: Vec<_>, &shift| intersection(&inner, runs, shift)), [0, 0])
}

/// For each run, the number of the part that it is in, counted from 0 in the order of their first voxels. Voxels that
/// touch at a face, an edge or a corner are in one part.
pub fn component_numbers(runs: &[Run]) -> Vec<usize> {
    let mut leaders: Vec<_> = (0..runs.len()).collect();
    let leader = |leaders: &mut [usize], mut run: usize| {
        while leaders[run] != run {
            leaders[run] = leaders[leaders[run]];
            run = leaders[run];
        }
        run
    };
    for shift in [[1, 0], [-1, 1], [0, 1], [1, 1]] {
        overlaps(runs, runs, shift, 1, |a, b| {
            let (a, b) = (leader(&mut leaders, a), leader(&mut leaders, b));
            leaders[a.max(b)] = a.min(b);
        });
    }
    // A leader comes before the runs that follow it, and so has its number by then.
    let mut count = 0;
    for run in 0..runs.len() {
        leaders[run] = if leaders[run] == run { count } else { leaders[leaders[run]] };
        count = count.max(leaders[run] + 1);
    }
    leaders
}

/// The parts of [`component_numbers`].
pub fn components(runs: &[Run]) -> Vec<Vec<Run>> {
    let mut parts: Vec<Vec<_>> = Vec::new();
    for (&run, number) in runs.iter().zip(component_numbers(runs)) {
        parts.resize_with(parts.len().max(number + 1), Vec::new);
        parts[number].push(run);
    }
    parts
}

/// The same voxels on another grid that holds them all, if the two grids [lie on each other](Grid::laid_on).
pub fn regridded(runs: &[Run], from: &Grid, to: &Grid) -> Option<Vec<Run>> {
    let lay = from.laid_on(to)?;
    if from == to {
        return Some(runs.to_vec());
    }
    // The faces where the region begins and ends along the new rows pair up into the new runs.
    let faces = |way: i64| {
        let mut faces: Vec<_> = match lay.axes.iter().position(|&(axis, _)| axis == 0) {
            Some(1) => each(&difference(runs, runs, [way, 0])).collect(),
            Some(2) => each(&difference(runs, runs, [0, way])).collect(),
            _ => runs.iter().map(|it| [if way > 0 { it.start } else { it.end - 1 }, it.row, it.slice]).collect(),
        };
        for face in &mut faces {
            let [column, row, slice] = lay.index(*face).map(|index| index as u32);
            *face = [slice, row, column];
        }
        faces.sort_unstable();
        faces
    };
    let run = |([slice, row, a], [.., b]): ([u32; 3], [u32; 3])| Run { slice, row, start: a.min(b), end: a.max(b) + 1 };
    Some(faces(1).into_iter().zip(faces(-1)).map(run).collect())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    const SIDE: u32 = 5;
    const GRID: Grid = Grid {
        size: [SIDE; 3],
        origin: [0.0; 3],
        steps: [[1., 0., 0.], [0., 2., 0.], [0., 0., 3.]],
        is_physical: true,
    };

    type Set = BTreeSet<[u32; 3]>;

    fn runs(set: &Set) -> Vec<Run> {
        let sorted: BTreeSet<_> = set.iter().map(|&[column, row, slice]| [slice, row, column]).collect();
        let sorted: Vec<_> = sorted.into_iter().collect();
        let run =
            |it: &[[u32; 3]]| Run { slice: it[0][0], row: it[0][1], start: it[0][2], end: it[it.len() - 1][2] + 1 };
        sorted.chunk_by(|a, b| a[..2] == b[..2] && a[2] + 1 == b[2]).map(run).collect()
    }

    fn set(most: usize) -> impl Strategy<Value = Set> {
        prop::collection::btree_set([0..SIDE, 0..SIDE, 0..SIDE], 0..most)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 100, ..Default::default() })]

        #[test]
        fn runs_agree_with_sets(a in set(120), b in set(60)) {
            prop_assert_eq!(intersection(&runs(&a), &runs(&b), [0, 0]), runs(&(&a & &b)));
            prop_assert_eq!(difference(&runs(&a), &runs(&b), [0, 0]), runs(&(&a - &b)));
            let faces = |voxel: &[u32; 3]| a.iter().filter(|it| (0..3).map(|n| it[n].abs_diff(voxel[n])).sum::<u32>() == 1).count();
            prop_assert_eq!(border(&runs(&a), &GRID), runs(&a.iter().copied().filter(|it| faces(it) < 6).collect()));
        }

        #[test]
        fn parts_touch_no_other_and_hang_together(voxels in set(20)) {
            let touch = |a: &[u32; 3], b: &[u32; 3]| (0..3).all(|axis| a[axis].abs_diff(b[axis]) <= 1);
            for part in components(&runs(&voxels)) {
                let mut reached: Set = each(&part).take(1).collect();
                for _ in &voxels {
                    reached = voxels.iter().copied().filter(|it| reached.iter().any(|own| touch(own, it))).collect();
                }
                prop_assert_eq!(runs(&reached), part);
            }
        }

        #[test]
        fn another_order_of_axes_keeps_each_voxel_in_its_place(voxels in set(80), turn in 0..3_usize) {
            let mut other = Grid { origin: GRID.centre([SIDE - 1, 0, 0]), ..GRID };
            other.steps[0][0] = -1.0;
            other.steps.rotate_left(turn);
            let places = |runs: &[Run], grid: Grid| each(runs).map(|it| grid.centre(it).map(|mm| mm as u32)).collect::<Set>();
            let moved = regridded(&runs(&voxels), &GRID, &other).unwrap();
            prop_assert!(moved.is_sorted());
            prop_assert_eq!(places(&moved, other), places(&runs(&voxels), GRID));
        }
    }
}

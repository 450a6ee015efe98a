//! The nearest of many voxels, for places that each lie beside the one before.
//!
//! The answer for one place rules out most of the tree for the next, which `rstar` has no way to be told.

use glam::DVec3;
use imvar_api::{Grid, Run};

/// This many runs are quicker gone through than halved.
const LEAF: usize = 16;

/// Runs of voxels that are halved again and again across their longest side.
pub(super) struct Tree {
    rows: Vec<Row>,
    /// From a voxel of a run to the next.
    step: DVec3,
    /// The root comes first, and a node's first half right after it.
    nodes: Vec<Node>,
}

/// A run, in space.
struct Row {
    first: DVec3,
    steps: f64,
}

struct Node {
    bounds: [DVec3; 2],
    /// The number of runs in its first half, and the node of its second. A leaf has none.
    halves: Option<(usize, usize)>,
}

impl Tree {
    pub(super) fn new(runs: &[Run], grid: &Grid) -> Self {
        let row = |run: &Run| Row {
            first: grid.centre([run.start, run.row, run.slice]).into(),
            steps: (run.end - run.start - 1).into(),
        };
        let (mut rows, step, mut nodes): (Vec<_>, _, _) =
            (runs.iter().map(row).collect(), grid.steps[0].into(), Vec::new());
        halve(&mut rows, step, &mut nodes);
        Self { rows, step, nodes }
    }

    /// `guess` is the centre of any of the voxels, or infinity. The nearer it is, the less is searched.
    pub(super) fn nearest(&self, place: DVec3, guess: DVec3) -> DVec3 {
        let mut best = (guess, place.distance_squared(guess));
        self.search(&self.rows, 0, place, &mut best);
        best.0
    }

    fn search(&self, rows: &[Row], node: usize, place: DVec3, best: &mut (DVec3, f64)) {
        let Some((count, second)) = self.nodes[node].halves else {
            let per_step = self.step / self.step.length_squared();
            for row in rows {
                // This rounds, where `round` would be a call on some processors.
                let steps = ((place - row.first).dot(per_step).min(row.steps) + 0.5) as u32;
                let point = row.first + self.step * f64::from(steps);
                let squared = place.distance_squared(point);
                if squared < best.1 {
                    *best = (point, squared);
                }
            }
            return;
        };
        let half = |rows, node: usize| {
            let [least, most] = self.nodes[node].bounds;
            (rows, node, place.distance_squared(place.max(least).min(most)))
        };
        let (low, high) = (half(&rows[..count], node + 1), half(&rows[count..], second));
        for (rows, node, squared) in if low.2 <= high.2 { [low, high] } else { [high, low] } {
            if squared < best.1 {
                self.search(rows, node, place, best);
            }
        }
    }
}

/// Halving by place takes one pass, and by number several. The runs lie on a grid, so the tree is still shallow.
fn halve(rows: &mut [Row], step: DVec3, nodes: &mut Vec<Node>) {
    let nothing = [DVec3::INFINITY, DVec3::NEG_INFINITY];
    let widen = |[least, most]: [DVec3; 2], point: DVec3| [least.min(point), most.max(point)];
    let node = nodes.len();
    nodes.push(Node { bounds: nothing, halves: None });

    let mut count = 0;
    if rows.len() > LEAF {
        let [least, most] = rows.iter().map(|row| row.first).fold(nothing, widen);
        let axis = (most - least).max_position();
        let middle = least[axis].midpoint(most[axis]);
        for next in 0..rows.len() {
            rows.swap(count, next);
            count += usize::from(rows[count].first[axis] < middle);
        }
    }
    if count == 0 {
        let ends = rows.iter().flat_map(|row| [row.first, row.first + step * row.steps]);
        nodes[node].bounds = ends.fold(nothing, widen);
        return;
    }
    halve(&mut rows[..count], step, nodes);
    let second = nodes.len();
    halve(&mut rows[count..], step, nodes);
    let bounds = nodes[second].bounds.into_iter().fold(nodes[node + 1].bounds, widen);
    nodes[node] = Node { bounds, halves: Some((count, second)) };
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::scan;
    use imvar_api::voxels;

    use super::*;

    #[test]
    fn the_tree_finds_what_going_through_all_voxels_does_on_a_skewed_grid() {
        let mut grid = *scan([0.5, 0.7, 3.0], []).grid().unwrap();
        grid.steps[0][1] = 0.3;
        let run = |n: u32| Run { slice: n % 7, row: n * 11 % 23, start: n * 37 % 101, end: n * 37 % 101 + 1 + n % 9 };
        for count in [1, 16, 17, 65, 1000] {
            let runs = voxels::joined((0..count).map(run).collect());
            let (tree, all): (_, Vec<DVec3>) =
                (Tree::new(&runs, &grid), voxels::each(&runs).map(|it| grid.centre(it).into()).collect());
            for place in (0..300).map(|n| DVec3::new((n * 37 % 101).into(), (n % 23).into(), (n % 31).into()) - 9.0) {
                let least = all.iter().map(|point| point.distance(place)).fold(f64::INFINITY, f64::min);
                assert!((tree.nearest(place, all[0]).distance(place) - least).abs() < 1e-9);
            }
        }
    }
}

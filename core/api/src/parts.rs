//! The connected parts of a region, such as its lesions, and which is which in two scans.

use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::scan::CommonGrid;
use crate::{Grid, Run, voxels};

/// Voxels that touch at least at a corner.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// Its volume or its area, in its grid's unit.
    pub size: f64,
    /// The mean place of its voxels.
    pub centroid: [f64; 3],
    /// Once it is [linked](link): the parts of the other version that it overlaps or, failing that, is near.
    pub partners: Vec<usize>,
}

impl Part {
    /// Adds some voxels, by their size and their centroid.
    pub fn take_in(&mut self, size: f64, middle: [f64; 3]) {
        self.size += size;
        self.centroid =
            std::array::from_fn(|axis| self.centroid[axis] + (middle[axis] - self.centroid[axis]) * size / self.size);
    }

    fn meet(&mut self, other: usize) {
        if self.partners.last() != Some(&other) {
            self.partners.push(other);
        }
    }
}

/// Those of one region.
#[derive(Clone, Debug)]
pub struct Parts<'r> {
    runs: &'r [Run],
    /// For each run, the place of its part.
    numbers: Vec<usize>,
    /// In the order of their first voxels. Any that are pushed after those have no voxels, and are linked by place alone.
    pub all: Vec<Part>,
}

impl<'r> Parts<'r> {
    /// Finds them.
    pub fn of(runs: &'r [Run], grid: &Grid) -> Self {
        let numbers = voxels::component_numbers(runs);
        let mut all = vec![Part::default(); numbers.iter().max().map_or(0, |last| last + 1)];
        for (run, &number) in runs.chunks(1).zip(&numbers) {
            all[number].take_in(voxels::count(run) as f64 * grid.voxel_size(), voxels::centroid(run, grid));
        }
        Self { runs, numbers, all }
    }

    /// The voxels of each.
    pub fn runs(&self) -> Vec<Vec<Run>> {
        let mut each = vec![Vec::new(); self.all.len()];
        self.runs.iter().zip(&self.numbers).for_each(|(&run, &number)| each[number].push(run));
        each
    }

    /// Its runs on the common grid, with the place of each one's part.
    fn laid(&self, common: &CommonGrid, side: usize) -> (Vec<Run>, Vec<usize>) {
        if !common.is_resampled() {
            return (self.runs.to_vec(), self.numbers.clone());
        }
        let mut all = Vec::new();
        for (number, part) in self.runs().iter().enumerate() {
            all.extend(common.lay(part, side).iter().map(|&run| (run, number)));
        }
        all.sort_unstable();
        all.into_iter().unzip()
    }
}

/// Gives each part its partners: by overlap, and else by the nearest centroid within `reach`.
pub fn link([before, after]: &mut [Parts; 2], grids: [&Grid; 2], reach: f64) {
    // An organ in one piece would cost most of the time here, and its centroid says as much.
    let is_settled = matches!((&before.all[..], &after.all[..]), ([old], [new]) if apart(old, new) <= reach);
    if let Some(common) = CommonGrid::between(grids).filter(|_| !is_settled) {
        let ((old_runs, old_numbers), (new_runs, new_numbers)) = (before.laid(&common, 0), after.laid(&common, 1));
        voxels::overlaps(&old_runs, &new_runs, [0, 0], 0, |old, new| {
            before.all[old_numbers[old]].meet(new_numbers[new]);
            after.all[new_numbers[new]].meet(old_numbers[old]);
        });
    }
    link_by_place(&mut before.all, &mut after.all, reach, grids[0] == grids[1]);
    for part in before.all.iter_mut().chain(&mut after.all) {
        part.partners.sort_unstable();
        part.partners.dedup();
    }
}

fn apart(a: &Part, b: &Part) -> f64 {
    a.centroid.iter().zip(b.centroid).fold(0.0, |distance, (a, b)| (a - b).hypot(distance))
}

/// Nearest first. Where the grids differ, a part also reaches as far as it is wide.
fn link_by_place(before: &mut [Part], after: &mut [Part], reach: f64, has_one_grid: bool) {
    const NEIGHBOURS: usize = 3;
    let alone = after.iter().enumerate().filter(|(_, part)| part.partners.is_empty());
    let tree = RTree::bulk_load(alone.map(|(new, part)| GeomWithData::new(part.centroid, new)).collect());
    let mut links = Vec::new();
    for (old, part) in before.iter().enumerate().filter(|(_, part)| part.partners.is_empty()) {
        let reach = if has_one_grid { reach } else { reach.max(part.size.cbrt()) };
        let near = tree.nearest_neighbor_iter_with_distance_2(part.centroid).take(NEIGHBOURS);
        links.extend(
            near.filter(|&(_, squared)| squared <= reach * reach).map(|(new, squared)| (squared, old, new.data)),
        );
    }
    links.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, old, new) in links {
        if before[old].partners.is_empty() && after[new].partners.is_empty() {
            before[old].meet(new);
            after[new].meet(old);
        }
    }
}

/// The places of the parts of both versions that are linked, directly or through others. A part with no partner is a
/// cluster of its own.
pub fn clusters(parts: &[Parts; 2]) -> Vec<[Vec<usize>; 2]> {
    let mut is_seen = parts.each_ref().map(|parts| vec![false; parts.all.len()]);
    let firsts = [0, 1].into_iter().flat_map(|side| (0..parts[side].all.len()).map(move |number| (side, number)));
    let cluster = |first: (usize, usize)| {
        let (mut cluster, mut waiting) = ([Vec::new(), Vec::new()], vec![first]);
        while let Some((side, number)) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[side][number], true) {
                waiting.extend(parts[side].all[number].partners.iter().map(|&partner| (1 - side, partner)));
                cluster[side].push(number);
            }
        }
        cluster
    };
    firsts.map(cluster).filter(|[old, new]| old.len() + new.len() > 0).collect()
}

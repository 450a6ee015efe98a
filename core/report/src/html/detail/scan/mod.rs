//! Two scans as the axial slices on which they differ. Each slice is a script of its own, loaded when it is shown.

mod picture;

use std::collections::{BTreeMap, HashSet};

use imvar_api::{Comparison, Grid, Run, scan, voxels};
use imvar_engine::{Case, Underlay, Versions};
use picture::Picture;
use rayon::prelude::*;
use serde::Serialize;

use crate::changes;

/// The regions that a page draws, on the grid that it draws them on.
pub(in crate::html) struct Stack {
    versions: Versions,
    grid: Grid,
    /// Where its first voxel is among the candidate's.
    first: [f64; 3],
    regions: Vec<Region>,
    /// For each slice that a page can go to, how many of its voxels differ.
    differing: BTreeMap<u32, u64>,
    /// Of the findings that have a spot, by their place in the case's: its column, row and slice.
    spots: BTreeMap<usize, [f64; 3]>,
}

#[derive(Serialize)]
struct Region {
    name: String,
    /// As findings number objects.
    index: usize,
    /// The columns and rows that it takes in any slice: left, top, right and bottom.
    extent: [u32; 4],
    /// The slice on which it differs most or, failing that, is largest.
    slice: u32,
    /// In the baseline and in the candidate.
    #[serde(skip)]
    runs: [Vec<Run>; 2],
    /// The voxels that are in just one of the two.
    #[serde(skip)]
    changed: Vec<Run>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Scan<'s> {
    /// Whether there are two versions.
    is_compared: bool,
    size: [u32; 3],
    spacing: [f64; 3],
    /// The centre of the first voxel and the three steps, if they are in millimetres.
    placing: Option<([f64; 3], [[f64; 3]; 3])>,
    /// The sides of the patient at the left, the right, the top and the bottom, if they are known.
    sides: Option<[&'static str; 4]>,
    /// Whether the baseline's voxels are not the candidate's.
    is_resampled: bool,
    source: Option<&'s str>,
    warning: Option<&'s str>,
    window: [f32; 2],
    regions: &'s [Region],
    slices: Vec<Stop>,
    spots: &'s BTreeMap<usize, [f64; 3]>,
    /// The one that differs most, so that a card needs no second script.
    worst: Slice,
}

/// A slice that a page can go to.
#[derive(Serialize)]
struct Stop {
    index: u32,
    differing: u64,
    /// What it is in the file: a slice, a row or a column, and its number.
    own: Option<(&'static str, i64)>,
}

#[derive(Serialize)]
pub(in crate::html) struct Slice {
    index: u32,
    picture: Option<Picture>,
    /// By the region's place: the row, the start and the end of each run, in the baseline and in the candidate.
    runs: BTreeMap<usize, [Vec<u32>; 2]>,
}

impl Stack {
    /// `None` if neither version has a region.
    pub(super) fn new(case: &Case, versions: Versions) -> Option<Self> {
        let comparison = versions.comparison();
        let scenes = [comparison.baseline(), comparison.candidate()];
        let own = scenes.into_iter().rev().find_map(|scene| scene.grid())?.axial();
        let (grid, first) = widened(own, &comparison);
        let region = |(index, (before, after)): (usize, changes::Sides)| {
            let runs = [(before, scenes[0]), (after, scenes[1])].map(|(side, scene)| {
                side.zip(scene.grid()).map(|(it, own)| on_grid(it.runs(), own, &grid)).unwrap_or_default()
            });
            Region::new(before.or(after)?.name(), index, runs)
        };
        let mut regions: Vec<_> = changes::sides(&comparison).into_par_iter().enumerate().filter_map(region).collect();
        // Of a case with no change of its own to show, every region is shown.
        if regions.iter().any(|region| !region.changed.is_empty()) {
            let named: HashSet<_> = case.findings.iter().filter_map(|finding| finding.index).collect();
            regions.retain(|region| !region.changed.is_empty() || named.contains(&region.index));
        }

        // A voxel that went from one region to another is counted once.
        let mut differing =
            by_slice(&voxels::joined(regions.iter().flat_map(|region| region.changed.clone()).collect()));
        let spots =
            case.findings.iter().enumerate().filter_map(|(place, finding)| Some((place, grid.index(finding.spot?.to))));
        let spots: BTreeMap<_, _> = spots.collect();
        let mut wanted: Vec<_> = spots.values().map(|&[.., slice]| slice.round() as u32).collect();
        for region in regions.iter().filter(|region| region.changed.is_empty()) {
            wanted.extend(region.runs[0].iter().map(|run| run.slice));
        }
        wanted
            .into_iter()
            .filter(|&slice| slice < grid.size[2])
            .for_each(|slice| _ = differing.entry(slice).or_default());
        (!regions.is_empty()).then_some(Self { versions, grid, first, regions, differing, spots })
    }

    pub(super) fn scan(&self) -> Scan<'_> {
        let (comparison, underlay, grid) = (self.versions.comparison(), self.versions.underlay(), &self.grid);
        let scenes = [comparison.baseline(), comparison.candidate()];
        let shown = scenes.into_iter().rfind(|scene| scene.grid().is_some());
        let is_oriented = shown.is_some_and(|scene| scene.scan().is_oriented);
        let stop = |(&index, &differing)| Stop { index, differing, own: own_number(underlay, grid, index) };
        Scan {
            is_compared: scenes.iter().all(|scene| scene.grid().is_some()),
            size: grid.size,
            spacing: grid.spacing(),
            placing: grid.is_physical.then_some((grid.origin, grid.steps)),
            sides: is_oriented.then(|| sides(grid)),
            is_resampled: scenes.iter().filter_map(|scene| scene.grid()).any(|own| own.axial() != *grid),
            source: underlay.source.as_deref(),
            warning: underlay.warning.as_deref(),
            window: underlay.backdrop.as_ref().map_or([0.0, 255.0], |backdrop| backdrop.window),
            regions: &self.regions,
            slices: self.differing.iter().map(stop).collect(),
            spots: &self.spots,
            worst: self.drawn(fullest(&self.differing).unwrap_or_default()),
        }
    }

    /// The slices that a page can go to.
    pub(in crate::html) fn indices(&self) -> Vec<u32> {
        self.differing.keys().copied().collect()
    }

    pub(in crate::html) fn slice(&self, index: u32) -> Option<Slice> {
        self.differing.contains_key(&index).then(|| self.drawn(index))
    }

    fn drawn(&self, index: u32) -> Slice {
        let flat = |runs: &Vec<Run>| {
            let own = runs[runs.partition_point(|run| run.slice < index)..].iter().take_while(|run| run.slice == index);
            own.flat_map(|run| [run.row, run.start, run.end]).collect::<Vec<_>>()
        };
        let runs = self.regions.iter().map(|region| region.runs.each_ref().map(flat)).enumerate();
        let runs = runs.filter(|(_, sides)| sides.iter().any(|runs| !runs.is_empty())).collect();
        Slice { index, picture: Picture::new(self.versions.underlay(), &self.grid, self.first, index), runs }
    }
}

impl Region {
    /// `None` if it has no voxels.
    fn new(name: &str, index: usize, runs: [Vec<Run>; 2]) -> Option<Self> {
        let [before, after] = &runs;
        let changed = [voxels::difference(before, after, [0, 0]), voxels::difference(after, before, [0, 0])].concat();
        let slice = fullest(&by_slice(if changed.is_empty() { after } else { &changed }))?;
        let boxes = runs.iter().flatten().map(|run| [run.start, run.row, run.end, run.row + 1]);
        let extent = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
        Some(Self { name: name.to_owned(), index, extent, slice, runs, changed })
    }
}

/// The candidate's grid, widened to hold the baseline's regions, and the index of its first voxel in the candidate's.
fn widened(grid: Grid, comparison: &Comparison) -> (Grid, [f64; 3]) {
    let (mut least, mut most) = ([0.0_f64; 3], grid.size.map(|size| f64::from(size - 1)));
    let is_resampled = scan::CommonGrid::of(comparison).is_some_and(|common| common.is_resampled());
    if let Some(own) = comparison.baseline().grid().filter(|_| is_resampled) {
        let runs = comparison.baseline().objects().flat_map(|region| region.runs());
        let ends = runs.flat_map(|run| [run.start, run.end - 1].map(|column| [column, run.row, run.slice]));
        // A voxel of the baseline reaches this far from its centre, in the candidate's voxels.
        let reach = scan::Coarseness::of(&grid, [own; 2]).0.map(|length| length / 2.0);
        for index in ends.map(|voxel| grid.index(own.centre(voxel))) {
            for axis in 0..if grid.is_flat() { 2 } else { 3 } {
                least[axis] = least[axis].min((index[axis] - reach[axis]).ceil());
                most[axis] = most[axis].max((index[axis] + reach[axis]).ceil() - 1.0);
            }
        }
    }
    let size = std::array::from_fn(|axis| (most[axis] - least[axis]) as u32 + 1);
    (Grid { size, origin: grid.place(least), ..grid }, least)
}

/// Where the grids differ, each voxel of the one takes after the nearest of the other.
fn on_grid(runs: &[Run], own: &Grid, grid: &Grid) -> Vec<Run> {
    if own.axial() == *grid {
        voxels::regridded(runs, own, grid).unwrap_or_default()
    } else {
        scan::resampled(runs, own, grid)
    }
}

/// How many voxels each slice has.
fn by_slice(runs: &[Run]) -> BTreeMap<u32, u64> {
    let mut counts = BTreeMap::new();
    runs.iter().for_each(|run| *counts.entry(run.slice).or_default() += u64::from(run.end - run.start));
    counts
}

/// The first of the slices with the largest count.
fn fullest(counts: &BTreeMap<u32, u64>) -> Option<u32> {
    counts.iter().rev().max_by_key(|&(_, count)| count).map(|(&slice, _)| slice)
}

/// A file may run from the head down, or be cut another way than axially. One that gives no numbers counts from 1.
fn own_number(underlay: &Underlay, grid: &Grid, slice: u32) -> Option<(&'static str, i64)> {
    let own = underlay.grid.filter(|_| !grid.is_flat())?;
    let lay = grid.laid_on(&own)?;
    let (here, next) = (lay.index([0, 0, slice]), lay.index([0, 0, slice + 1]));
    let axis = (0..3).find(|&axis| here[axis] != next[axis])?;
    let index = usize::try_from(here[axis]).ok().filter(|&index| index < own.size[axis] as usize)?;
    let stated = underlay.slice_numbers.get(index).copied().flatten().filter(|_| axis == 2);
    Some((["column", "row", "slice"][axis], stated.unwrap_or(here[axis] + 1)))
}

fn sides(grid: &Grid) -> [&'static str; 4] {
    const ENDS: [[&str; 2]; 3] = [["right", "left"], ["front", "back"], ["feet", "head"]];
    let [[left, right], [top, bottom]] = [grid.steps[0], grid.steps[1]].map(|step| {
        let axis = (0..3).max_by(|&a, &b| step[a].abs().total_cmp(&step[b].abs())).unwrap_or_default();
        let [from, to] = ENDS[axis];
        if step[axis] < 0.0 { [to, from] } else { [from, to] }
    });
    [left, right, top, bottom]
}

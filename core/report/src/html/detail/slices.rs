//! Two scans as the axial slices on which their flagged regions differ, each with its picture.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use imvar_api::{Grid, Object, Run, Scene, Value, scan, voxels};
use imvar_engine::{Backdrop, Case, Versions};
use rayon::prelude::*;
use serde::Serialize;

use crate::changes;

/// These keep a case under some 10 MB.
const MOST_SLICES: usize = 80;
const MOST_PIXELS_ACROSS: u32 = 512;
const MOST_REGIONS: usize = 50;
/// For a region that has to be resampled to be drawn.
const MOST_RESAMPLED: u64 = 100_000_000;

#[derive(Serialize)]
pub(super) struct Scan {
    size: [u32; 3],
    spacing: [f64; 3],
    /// The sides of the patient at the left, the right, the top and the bottom, if they are known.
    sides: Option<[&'static str; 4]>,
    slices: Vec<Slice>,
    /// Of the findings that have a spot, by their place in the case's: its column, row and slice.
    spots: BTreeMap<usize, [f64; 3]>,
}

#[derive(Default, Serialize)]
struct Slice {
    index: u32,
    /// How many voxels differ.
    differing: u64,
    /// A PNG, in base 64.
    picture: Option<String>,
    /// By the region's place: the row, the start and the end of each run, in the baseline and in the candidate.
    runs: BTreeMap<usize, [Vec<u32>; 2]>,
}

impl Scan {
    pub(super) fn new(case: &Case, versions: &Versions) -> Option<Self> {
        let comparison = versions.comparison();
        let scenes = [comparison.baseline(), comparison.candidate()];
        let shown = scenes.into_iter().rfind(|scene| scene.grid().is_some())?;
        let grid = shown.grid()?.axial();
        // Of a case with no change of its own to show, such as a new one, every region is shown.
        let mut regions: Vec<_> = changes::of(case, &comparison).iter().map(|it| [it.before, it.after]).collect();
        if regions.is_empty() {
            regions.extend(comparison.pairs().map(|pair| [Some(pair.baseline), Some(pair.candidate)]));
            regions.extend(comparison.added().map(|added| [None, Some(added.object)]));
        }
        regions.truncate(MOST_REGIONS);
        let runs = regions
            .iter()
            .map(|sides| [0, 1].map(|side| sides[side].map(|it| on_grid(it, scenes[side], &grid)).unwrap_or_default()));
        let runs: Vec<_> = runs.collect();

        let spots =
            case.findings.iter().enumerate().filter_map(|(place, finding)| Some((place, grid.index(finding.spot?.to))));
        let spots: BTreeMap<_, _> = spots.collect();
        let mut slices = chosen(&runs, spots.values().map(|&[.., slice]| slice.round() as u32).take(MOST_SLICES / 4));
        slices.par_iter_mut().for_each(|slice| {
            slice.picture = versions.backdrop().and_then(|backdrop| picture(backdrop, &grid, slice.index));
            for (region, sides) in runs.iter().enumerate() {
                let flat = sides.each_ref().map(|runs| {
                    of_slice(runs, slice.index).iter().flat_map(|it| [it.row, it.start, it.end]).collect::<Vec<_>>()
                });
                slice.runs.extend(flat.iter().any(|runs| !runs.is_empty()).then_some((region, flat)));
            }
        });
        let is_oriented = shown.attributes().any(|attribute| attribute == (scan::ORIENTED, Value::Flag(true)));
        let scan =
            Self { size: grid.size, spacing: grid.spacing(), sides: is_oriented.then(|| sides(&grid)), slices, spots };
        Some(scan).filter(|scan| !scan.slices.is_empty())
    }
}

/// Those that differ, thinned out evenly if need be, but never without the one that differs most, or one that is wanted.
fn chosen(regions: &[[Vec<Run>; 2]], wanted: impl Iterator<Item = u32>) -> Vec<Slice> {
    let mut differing = BTreeMap::new();
    for [before, after] in regions {
        for run in
            voxels::difference(before, after, [0, 0]).into_iter().chain(voxels::difference(after, before, [0, 0]))
        {
            *differing.entry(run.slice).or_default() += u64::from(run.end - run.start);
        }
    }
    if differing.is_empty() {
        differing.extend(regions.iter().flatten().flatten().map(|run| (run.slice, 0)));
    }
    let worst = differing.iter().max_by_key(|&(_, count)| count).map(|(&index, _)| index);
    let even = differing.keys().copied().step_by(differing.len().div_ceil(MOST_SLICES).max(1));
    let slice = |index| {
        (index, Slice { index, differing: differing.get(&index).copied().unwrap_or_default(), ..Slice::default() })
    };
    even.chain(worst).chain(wanted).map(slice).collect::<BTreeMap<_, _>>().into_values().collect()
}

fn of_slice(runs: &[Run], slice: u32) -> &[Run] {
    &runs[runs.partition_point(|run| run.slice < slice)..runs.partition_point(|run| run.slice <= slice)]
}

/// Where the grids differ, each voxel of the one takes after the nearest of the other.
fn on_grid(region: Object, scene: &Scene, grid: &Grid) -> Vec<Run> {
    let (runs, Some(own)) = (region.runs(), scene.grid()) else { return Vec::new() };
    if own.axial() == *grid {
        return voxels::regridded(runs, own, grid).unwrap_or_default();
    }
    let ends = runs
        .iter()
        .flat_map(|it| [it.start, it.end - 1].map(|column| grid.index(own.centre([column, it.row, it.slice]))));
    let [columns, rows, slices] = [0, 1, 2].map(|axis| {
        let (indices, margin) = (
            ends.clone().map(|index| index[axis]),
            own.spacing().into_iter().fold(0.0, f64::max) / grid.spacing()[axis],
        );
        (indices.clone().fold(f64::MAX, f64::min) - margin) as u32
            ..((indices.fold(0.0, f64::max) + margin + 1.0) as u32).min(grid.size[axis])
    });
    let holds = |voxel| {
        let [column, row, slice] = own.index(grid.centre(voxel)).map(|index| index.round() as i64);
        let key = |run: &Run| (i64::from(run.slice), i64::from(run.row));
        let next = runs.get(runs.partition_point(|run| (key(run), i64::from(run.end)) <= ((slice, row), column)));
        next.is_some_and(|run| key(run) == (slice, row) && i64::from(run.start) <= column)
    };
    let lines = slices.flat_map(|slice| rows.clone().map(move |row| (slice, row)));
    let mut found: Vec<Run> = Vec::new();
    for (slice, row) in lines.take((MOST_RESAMPLED / columns.len().max(1) as u64) as usize) {
        for column in columns.clone().filter(|&column| holds([column, row, slice])) {
            match found.last_mut() {
                Some(run) if (run.slice, run.row, run.end) == (slice, row, column) => run.end += 1,
                _ => found.push(Run { slice, row, start: column, end: column + 1 }),
            }
        }
    }
    found
}

fn picture(backdrop: &Backdrop, grid: &Grid, slice: u32) -> Option<String> {
    let [width, height] = [0, 1].map(|axis| grid.size[axis].min(MOST_PIXELS_ACROSS));
    let own = &backdrop.grid;
    let shade = |(x, y): (u32, u32)| {
        let index = |at: u32, across: u32, axis: usize| {
            (f64::from(at) + 0.5) * f64::from(grid.size[axis]) / f64::from(across) - 0.5
        };
        let index = [index(x, width, 0), index(y, height, 1), slice.into()];
        // Flat images are compared by row and column, wherever they lie.
        let index = if grid.is_flat() && own.is_flat() { index } else { own.index(grid.place(index)) }.map(f64::round);
        let is_inside = index.into_iter().zip(own.size).all(|(index, size)| (0.0..f64::from(size)).contains(&index));
        let at = index
            .into_iter()
            .zip(own.size)
            .rfold(0, |at, (index, size)| at * size as usize + index as usize * usize::from(is_inside));
        backdrop.greys.get(at).copied().filter(|_| is_inside).unwrap_or_default()
    };
    let greys: Vec<_> = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(shade).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&greys)).ok()?;
    Some(BASE64_STANDARD.encode(bytes))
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

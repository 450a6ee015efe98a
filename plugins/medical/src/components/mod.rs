//! The connected parts of a region, matched one to one. An overlap of 0.998 can hide a new lesion; this cannot.

mod resizing;

use imvar_api::scan::{Coarseness, CommonGrid};
use imvar_api::{
    Comparison, Figure, Grid, Harmless, Invariant, Metric, Metrics, Object, Pair, Result, Run, Scene, Setting,
    SettingKind, Settings, Space, voxels,
};
use rstar::RTree;
use rstar::primitives::GeomWithData;

const COUNT: Metric = Metric::new("component_count", "number of parts", "")
    .means("The parts of a region; voxels that touch at a corner are one part");
const NEW: Metric =
    Metric::new("components_new", "number of new parts", "").means("Parts with no partner in the baseline");
const GONE: Metric =
    Metric::new("components_gone", "number of vanished parts", "").means("Parts with no partner in the candidate");
const SPLIT: Metric =
    Metric::new("components_split", "number of split parts", "").means("Parts that have become several");
const MERGED: Metric =
    Metric::new("components_merged", "number of merged parts", "").means("Parts that have become one");
const RESIZED: Metric = Metric::new("component_change_pct", "change in the size of one part", "%")
    .means("How much each matched part has grown; parts that split or merged count together");

const REACH: Setting = Setting::new("reach_mm", SettingKind::Number)
    .means("How far apart the centroids of two parts that do not overlap may be, for them to match");

/// Of each kind of change in a region, the largest this many are named one by one, and the rest counted.
const MOST_NAMED: usize = 10;

/// Matches parts by their overlap, and those that have none by their centroids.
#[derive(Debug, Default)]
pub(crate) struct Components {
    /// How far a part may have moved and still be the same.
    reach: f64,
}

impl Invariant for Components {
    const NAME: &str = "components";
    const ABOUT: &str = "The connected parts of a region, matched one to one";
    const METRICS: &[Metric] = &[COUNT, NEW, GONE, SPLIT, MERGED, RESIZED];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SETTINGS: &[Setting] = &[REACH];
    const SPACES: &[Space] = &[Space::VOXELS];

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        self.reach = settings.number(REACH).unwrap_or_default();
        Ok(())
    }

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        for region in scene.objects() {
            let last = voxels::component_numbers(region.runs()).into_iter().max();
            out.record(region, COUNT, last.map_or(0.0, |last| last as f64 + 1.0));
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let Some((old_grid, new_grid)) = comparison.baseline().grid().zip(comparison.candidate().grid()) else {
            return Ok(());
        };
        let (has_one_grid, common) = (old_grid == new_grid, CommonGrid::of(comparison));
        for pair in comparison.pairs().filter(|pair| !has_one_grid || pair.baseline.runs() != pair.candidate.runs()) {
            let ((old_numbers, mut before), (new_numbers, mut after)) =
                (parts(pair.baseline, old_grid), parts(pair.candidate, new_grid));
            if let Some(common) = &common {
                let ((old_runs, old_numbers), (new_runs, new_numbers)) =
                    (laid(pair.baseline, old_numbers, common, 0), laid(pair.candidate, new_numbers, common, 1));
                voxels::overlaps(&old_runs, &new_runs, [0, 0], 0, |old, new| {
                    before[old_numbers[old]].meet(new_numbers[new]);
                    after[new_numbers[new]].meet(old_numbers[old]);
                });
            }
            self.match_by_place(&mut before, &mut after, has_one_grid);
            for part in before.iter_mut().chain(&mut after) {
                part.partners.sort_unstable();
                part.partners.dedup();
            }
            record(pair, [&before, &after], [old_grid, new_grid], out);
            resizing::record(pair, [&before, &after], old_grid, Coarseness::in_scene(comparison.baseline()), out);
        }
        Ok(())
    }
}

#[derive(Clone, Default)]
struct Part {
    size: f64,
    centroid: [f64; 3],
    /// The parts of the other version that it overlaps or, failing that, is near.
    partners: Vec<usize>,
}

impl Part {
    /// Its size, the unit of that, and its place.
    fn described(&self, grid: &Grid) -> (Figure, &'static str, String) {
        let (unit, axes) = if grid.is_flat() { ("mm²", 2) } else { ("mm³", 3) };
        let place: Vec<_> = self.centroid[..axes].iter().map(|it| (it.round() + 0.0).to_string()).collect();
        (Figure(self.size), if grid.is_physical { unit } else { "px" }, place.join(", "))
    }

    fn take_in(&mut self, size: f64, middle: [f64; 3]) {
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

/// With the number of each run's part.
fn parts(region: Object, grid: &Grid) -> (Vec<usize>, Vec<Part>) {
    let numbers = voxels::component_numbers(region.runs());
    let mut parts = vec![Part::default(); numbers.iter().max().map_or(0, |last| last + 1)];
    for (run, &number) in region.runs().chunks(1).zip(&numbers) {
        parts[number].take_in(voxels::count(run) as f64 * grid.voxel_size(), voxels::centroid(run, grid));
    }
    (numbers, parts)
}

/// A region's runs on the common grid, with the number of each one's part.
fn laid(region: Object, numbers: Vec<usize>, common: &CommonGrid, side: usize) -> (Vec<Run>, Vec<usize>) {
    if !common.is_resampled() {
        return (region.runs().to_vec(), numbers);
    }
    let mut all = Vec::new();
    for (number, part) in voxels::components(region.runs()).iter().enumerate() {
        all.extend(common.lay(part, side).iter().map(|&run| (run, number)));
    }
    all.sort_unstable();
    all.into_iter().unzip()
}

impl Components {
    /// Nearest first. Where the grids differ, a part also reaches as far as it is wide.
    fn match_by_place(&self, before: &mut [Part], after: &mut [Part], has_one_grid: bool) {
        const NEIGHBOURS: usize = 3;
        let alone = after.iter().enumerate().filter(|(_, part)| part.partners.is_empty());
        let tree = RTree::bulk_load(alone.map(|(new, part)| GeomWithData::new(part.centroid, new)).collect());
        let mut links = Vec::new();
        for (old, part) in before.iter().enumerate().filter(|(_, part)| part.partners.is_empty()) {
            let reach = if has_one_grid { self.reach } else { self.reach.max(part.size.cbrt()) };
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
}

fn record(pair: Pair, [before, after]: [&[Part]; 2], grids: [&Grid; 2], out: &mut Metrics) {
    let kinds = [
        (NEW, "new", after, grids[1]),
        (GONE, "gone", before, grids[0]),
        (SPLIT, "split", before, grids[0]),
        (MERGED, "merged", after, grids[1]),
    ];
    for (metric, kind, parts, grid) in kinds {
        let is_of_kind = |part: &&Part| {
            if [NEW, GONE].contains(&metric) { part.partners.is_empty() } else { part.partners.len() > 1 }
        };
        let mut found: Vec<_> = parts.iter().filter(is_of_kind).collect();
        found.sort_by(|a, b| b.size.total_cmp(&a.size));
        let count = found.len() as f64;
        for part in found.iter().take(MOST_NAMED) {
            let ((size, unit, place), partners) = (part.described(grid), part.partners.len());
            let mut annotation = out.record(pair, metric, count);
            annotation.kind(kind).at(part.centroid);
            match metric {
                NEW => annotation.phrase("a new part of {} {} at ({})", &[&size, &unit, &place]),
                GONE => annotation.phrase("the part of {} {} at ({}) is gone", &[&size, &unit, &place]),
                SPLIT => {
                    annotation.phrase("the part of {} {} at ({}) has split into {}", &[&size, &unit, &place, &partners])
                }
                _ => annotation
                    .phrase("{} have merged into the part of {} {} at ({})", &[&partners, &size, &unit, &place]),
            };
        }
        if found.len() > MOST_NAMED {
            out.record(pair, metric, count)
                .kind(kind)
                .phrase("{} smaller parts are {} too", &[&(found.len() - MOST_NAMED), &kind]);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use imvar_api::testing::{Recorded, block, compare, scan};

    use super::*;

    fn lesions<const N: usize>(columns: [Range<u32>; N]) -> Scene<'static> {
        scan([1.0, 1.0, 2.0], columns.into_iter().flat_map(|columns| block([columns, 0..1, 0..1])))
    }

    /// The x of each reading's spot.
    fn places(recorded: &Recorded, metric: Metric) -> Vec<f64> {
        recorded.each(metric, |reading| reading.spot().unwrap().from[0].round())
    }

    #[test]
    fn each_fate_of_a_lesion_is_named() {
        let before = lesions([0..5, 10..11, 12..13, 20..21, 40..42]);
        let recorded =
            compare(&Components::default(), &before, &lesions([0..2, 3..5, 10..13, 30..31, 40..43])).unwrap();
        assert_eq!([SPLIT, MERGED, GONE, NEW].map(|metric| places(&recorded, metric)), [[2.0], [11.0], [20.0], [30.0]]);

        assert_eq!(recorded.values(RESIZED), [50.0, -20.0]);
    }

    #[test]
    fn lesions_that_merge_are_held_together_against_what_they_became() {
        let recorded = compare(&Components::default(), &lesions([10..11, 14..15, 60..99]), &lesions([0..24, 60..99]));
        assert_eq!(recorded.unwrap().values(RESIZED), [1100.0]);
    }

    #[test]
    fn a_lesion_within_reach_is_the_same_one() {
        let recorded =
            compare(&Components { reach: 10.0 }, &lesions([0..1, 40..41]), &lesions([9..10, 51..52])).unwrap();
        assert_eq!(places(&recorded, NEW), [51.0]);
    }
}

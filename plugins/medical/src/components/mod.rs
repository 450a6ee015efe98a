//! The connected parts of a region, matched one to one. An overlap of 0.998 can hide a new lesion; this cannot.

mod fates;
mod resizing;

use imvar_api::parts::{Part, Parts};
use imvar_api::scan::RegionKind;
use imvar_api::{
    Comparison, Figure, Grid, Harmless, Invariant, Metric, Metrics, Object, Result, Run, Scene, Setting, SettingKind,
    Settings, Space, voxels,
};

use crate::axial;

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
const TOO_SMALL: Metric = Metric::new("components_too_small", "number of parts too small to follow", "")
    .means("Of two visits on different grids: the parts of a few voxels that one has, and that the other can miss");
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
    const METRICS: &[Metric] = &[COUNT, NEW, GONE, SPLIT, MERGED, TOO_SMALL, RESIZED];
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
            if let Some(other) = region.region().merged_into.as_ref().into_option() {
                out.record(region, MERGED, 1.0)
                    .kind("merged")
                    .members([other.as_str()])
                    .phrase("has merged into {}", &[other]);
            }
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let scenes = [comparison.baseline(), comparison.candidate()];
        let [Some(old_grid), Some(new_grid)] = scenes.map(Scene::grid) else { return Ok(()) };
        let linked = |runs| Linked::new(runs, scenes, [old_grid, new_grid], self.reach);
        for pair in
            comparison.pairs().filter(|pair| old_grid != new_grid || pair.baseline.runs() != pair.candidate.runs())
        {
            let linked = linked([pair.baseline.runs(), pair.candidate.runs()]);
            fates::record(pair, &linked, out);
            resizing::record(pair, &linked, out);
        }
        // A patient's first lesion is as new as any other.
        let has_lesions = |region: Object| region.region().kind == RegionKind::Lesions;
        for gone in comparison.removed().filter(|gone| has_lesions(gone.object)) {
            fates::record(gone, &linked([gone.object.runs(), &[]]), out);
        }
        for new in comparison.added().filter(|new| has_lesions(new.object)) {
            fates::record(new, &linked([&[], new.object.runs()]), out);
        }
        Ok(())
    }
}

/// The parts of a region in the baseline and in the candidate, each with its partners.
struct Linked<'s> {
    scenes: [&'s Scene<'s>; 2],
    grids: [&'s Grid; 2],
    parts: [Parts<'s>; 2],
    runs: std::cell::OnceCell<[Vec<Vec<Run>>; 2]>,
}

impl<'s> Linked<'s> {
    fn new(runs: [&'s [Run]; 2], scenes: [&'s Scene<'s>; 2], grids: [&'s Grid; 2], reach: f64) -> Self {
        let mut parts = [0, 1].map(|side| Parts::of(runs[side], grids[side]));
        imvar_api::parts::link(&mut parts, grids, reach);
        Self { scenes, grids, parts, runs: std::cell::OnceCell::new() }
    }

    fn runs(&self, side: usize, number: usize) -> &[Run] {
        &self.runs.get_or_init(|| self.parts.each_ref().map(Parts::runs))[side][number]
    }

    /// Some parts of one version as one.
    fn whole(&self, side: usize, numbers: &[usize]) -> Part {
        let mut whole = Part::default();
        numbers
            .iter()
            .map(|&number| &self.parts[side].all[number])
            .for_each(|part| whole.take_in(part.size, part.centroid));
        whole
    }

    /// The sum of their longest axial diameters. `None` unless the scan is a visit with a spacing.
    fn diameter(&self, side: usize, numbers: &[usize]) -> Option<Figure> {
        let grid = Some(self.grids[side]).filter(|grid| grid.is_physical && self.scenes[side].scan().is_visit)?;
        let each =
            numbers.iter().map(|&number| Some(axial::diameters(self.runs(side, number), grid)?.iter().sum::<f64>()));
        each.sum::<Option<f64>>().map(Figure)
    }

    /// The unit of a size.
    fn unit(&self, side: usize) -> &'static str {
        match self.grids[side] {
            grid if !grid.is_physical => "px",
            grid if grid.is_flat() => "mm²",
            _ => "mm³",
        }
    }

    fn place(&self, side: usize, part: &Part) -> String {
        let axes = &part.centroid[..if self.grids[side].is_flat() { 2 } else { 3 }];
        axes.iter().map(|it| (it.round() + 0.0).to_string()).collect::<Vec<_>>().join(", ")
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

        // The merged parts grew from 2 voxels to 3, and so did the last. The split one shrank from 5 to 4.
        assert_eq!(recorded.values(RESIZED), [50.0, 50.0, -20.0]);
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

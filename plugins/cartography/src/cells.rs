//! The grid and the cells of a raster map.

use std::collections::BTreeMap;

use imvar_api::feature::Change;
use imvar_api::raster::{ClassArea, Patch, Transition, value};
use imvar_api::{Comparison, Figure, Harmless, Invariant, Metric, Metrics, Result, Scene, Space, Unpaired, json};

const CLASS_AREA: Metric =
    Metric::new("class_area_m2", "area of a class", "m²").of_scene().means("The area of each class of a raster");
const GRID: Metric = Metric::new("grid_changed", "change of the grid", "")
    .of_scene()
    .means("1 for each difference in the CRS, origin, cell size, size or bands of a raster");
const CLASS_CHANGE: Metric = Metric::new("class_change_m2", "change in the area of a class", "m²")
    .of_scene()
    .means("How much each class has grown or shrunk");
const TURNED: Metric = Metric::new("turned_m2", "area that changed its class", "m²")
    .of_scene()
    .means("The area that turned from one class into another, for each two");
const PATCH: Metric =
    Metric::new("patch_m2", "area of a changed patch", "m²").means("The area of neighbouring cells that changed alike");
const VOLUME: Metric =
    Metric::new("patch_volume_m3", "volume of a changed patch", "m³").means("What a patch of heights gained or lost");
const UNLISTED: Metric = Metric::new("unlisted_patches_m2", "area of the patches that are not listed", "m²")
    .of_scene()
    .means("The area of the changed cells that are in none of the listed patches");

/// Says what the reader found in the cells of a raster. It has nothing to say of a vector map.
#[derive(Debug, Default)]
pub(crate) struct Cells;

impl Invariant for Cells {
    const NAME: &str = "cells";
    const ABOUT: &str = "What changed in the grid and the cells of a raster";
    const METRICS: &[Metric] = &[CLASS_AREA, GRID, CLASS_CHANGE, TURNED, PATCH, VOLUME, UNLISTED];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::GLOBE];
    const IGNORES_UNCHANGED: bool = true;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        for &ClassArea { class, area_m2 } in class_areas(scene) {
            out.total(CLASS_AREA, area_m2).part(&named(class));
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let Some(raster) = comparison.candidate().raster() else { return Ok(()) };
        for Change { subject: property, old, new } in &raster.grid_changes {
            let mut annotation = out.total(GRID, 1.0);
            annotation.part(property).kind("grid changed").field(property).old_and_new(old.as_str(), new.as_str());
            annotation
                .phrase("the grid's {} was {} and is {}", &[&property, &old, &new])
                .aside(if raster.is_compared { "" } else { ", so no cells were compared" });
        }
        for &Transition { old, new, area_m2 } in &raster.transitions {
            let [was, is] = [old, new].map(named);
            let mut annotation = out.total(TURNED, area_m2);
            annotation
                .part(&format!("{was} to {is}"))
                .kind("reclassed")
                .field("class")
                .old_and_new(value(old), value(new));
            annotation.phrase("in all, {} m² of {} turned into {}", &[&Figure(area_m2), &was, &is]);
        }
        record_class_changes(comparison, out);
        if raster.unlisted_m2 > 0.0 {
            let mut annotation = out.total(UNLISTED, raster.unlisted_m2);
            annotation.phrase("{} m² more changed, in too many patches to list", &[&Figure(raster.unlisted_m2)]);
        }
        comparison.added().for_each(|patch| record_patch(patch, out));
        Ok(())
    }
}

fn record_class_changes(comparison: &Comparison, out: &mut Metrics) {
    /// Sums of the same cells in another order differ by less than this share.
    const ROUNDING: f64 = 1e-12;
    let mut areas = BTreeMap::<_, [f64; 2]>::new();
    for (side, scene) in [comparison.baseline(), comparison.candidate()].into_iter().enumerate() {
        for &ClassArea { class, area_m2 } in class_areas(scene) {
            areas.entry(named(class)).or_default()[side] = area_m2;
        }
    }
    for (class, [old, new]) in areas.into_iter().filter(|(_, [old, new])| (new - old).abs() > ROUNDING * old) {
        let mut annotation = out.total(CLASS_CHANGE, new - old);
        annotation.part(&class).change_from(old).phrase("{} covers {} → {} m²", &[&class, &Figure(old), &Figure(new)]);
    }
}

fn record_patch(patch: Unpaired, out: &mut Metrics) {
    let Some(Patch { band, old, new, area_m2: area, volume_m3: volume }) = Patch::of(patch.object) else { return };
    if !volume.is_nan() {
        out.record(patch, VOLUME, volume);
    }
    let mut annotation = out.record(patch, PATCH, area);
    annotation.field("value").old_and_new(value(old), value(new));
    match [old, new, volume].map(f64::is_nan) {
        [_, true, _] => annotation.kind("data lost").phrase("{} m² lost their data", &[&Figure(area)]),
        [true, ..] => annotation.kind("data gained").phrase("{} m² gained data", &[&Figure(area)]),
        [.., true] => annotation
            .kind("reclassed")
            .phrase("{} m² of {} turned into {}", &[&Figure(area), &named(old), &named(new)]),
        [.., false] => {
            let way = if volume < 0.0 { "lowered" } else { "raised" };
            let [most, volume] = [new - old, volume].map(|amount| significant(amount.abs()));
            annotation
                .kind("heights changed")
                .phrase("{} m² {} by up to {} m: {} m³", &[&Figure(area), &way, &most, &volume])
        }
    };
    if !band.is_nan() {
        annotation.aside(&format!(", in band {band}"));
    }
    if let Some(corner) = patch.object.outline().and_then(|outline| outline.points().next()) {
        annotation.at(corner);
    }
}

/// A cell's values may be far smaller than what a [`Figure`] takes for rounding error.
fn significant(amount: f64) -> String {
    if amount > 0.0 && amount < 1e-4 { format!("{amount:.1e}") } else { Figure(amount).to_string() }
}

fn class_areas<'s>(scene: &'s Scene) -> &'s [ClassArea] {
    scene.raster().map_or(&[], |raster| &raster.class_areas)
}

fn named(class: f64) -> String {
    if class.is_nan() { "no data".to_owned() } else { format!("class {}", json(value(class))) }
}

//! The patches in which two versions of a picture differ.

use imvar_api::picture::{Colour, Patch, Picture};
use imvar_api::{Comparison, Figure, Harmless, Invariant, Metric, Metrics, Pair, Point, Result, Space};

use crate::colour_names::name;

const AREA: Metric =
    Metric::new("area_px", "area of a changed patch", "px").means("How many pixels of a patch changed");
const GROUND_AREA: Metric =
    Metric::new("area_m2", "area on the ground", "m²").means("The same on the ground, if the picture's scale is known");
const LONGITUDE: Metric = Metric::new("longitude_deg", "longitude", "°").means("Where the middle of a patch is");
const LATITUDE: Metric = Metric::new("latitude_deg", "latitude", "°").means("Likewise");
const COUNT: Metric =
    Metric::new("patch_count", "number of patches", "").of_scene().means("How many patches are listed");
const UNLISTED: Metric = Metric::new("unlisted_patches_px", "area of the patches that are not listed", "px")
    .of_scene()
    .means("The changed pixels that are in none of the listed patches");

/// One version has something drawn that the other lacks if it has this many times the detail there.
const MORE_DETAIL: f64 = 1.5;

#[derive(Debug, Default)]
pub(crate) struct Patches;

impl Invariant for Patches {
    const NAME: &str = "patches";
    const ABOUT: &str = "Where a picture shows something else";
    const METRICS: &[Metric] = &[AREA, GROUND_AREA, LONGITUDE, LATITUDE, COUNT, UNLISTED];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::PIXELS];

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        out.total(COUNT, comparison.pairs().len() as f64);
        let unlisted = Picture::of(comparison.candidate()).unlisted_px;
        out.total(UNLISTED, unlisted).phrase("{} px more changed, in too many patches to list", &[&Figure(unlisted)]);
        for pair in comparison.pairs() {
            if let Some((old, new)) = Patch::of(pair.baseline).zip(Patch::of(pair.candidate)) {
                record(pair, [old, new], out);
            }
        }
        Ok(())
    }
}

fn record(pair: Pair, both @ [old, new]: [Patch; 2], out: &mut Metrics) {
    let Patch { bounds: [left, top, right, bottom], area_px, area_m2, place, .. } = old;
    let [was, is] = both.map(|patch| name(patch.colour));
    let has_more =
        |own: Patch, other: Patch| other.colour == Colour::Transparent || own.detail > MORE_DETAIL * other.detail;
    let (kind, part, words) = match (has_more(old, new), has_more(new, old)) {
        (true, false) => ("gone", was.to_owned(), format!("something {was} is gone")),
        (false, true) => ("new", is.to_owned(), format!("something {is} is new")),
        _ if was == is => ("changed", was.to_owned(), format!("something {was} has changed")),
        _ => ("changed", format!("{was} to {is}"), format!("what was {was} is {is}")),
    };
    let size = format!("{} × {} px", Figure(right - left), Figure(bottom - top));
    let whereabouts = match place {
        Some(Point { x, y }) => {
            let (east, north) = (if x < 0.0 { 'W' } else { 'E' }, if y < 0.0 { 'S' } else { 'N' });
            format!("{:.5}° {north}, {:.5}° {east}", y.abs(), x.abs())
        }
        None => format!("({left}, {top})"),
    };
    let level = Some(pair.baseline.layer()).filter(|layer| !layer.is_empty()).map(|layer| format!(", {layer}"));
    let aside = format!(", within {size} at {whereabouts}{}", level.unwrap_or_default());
    let (amount, unit) = area_m2.map_or((area_px, "px"), |area| (area, "m²"));
    let [old_colour, new_colour] = both.map(|patch| patch.colour.to_string());
    for (metric, value) in [(AREA, Some(area_px)), (GROUND_AREA, area_m2)] {
        let Some(value) = value else { continue };
        let mut annotation = out.record(pair, metric, value);
        annotation.kind(kind).part(&part).field("colour").old_and_new(old_colour.as_str(), new_colour.as_str());
        annotation.at(Point::new(left.midpoint(right), top.midpoint(bottom)));
        annotation.phrase(&format!("{words}: {{}} {unit}"), &[&Figure(amount)]).aside(&aside);
        if metric == AREA {
            annotation.explained_by(GROUND_AREA.name);
        }
    }
    if let Some(Point { x, y }) = place {
        out.record(pair, LONGITUDE, x);
        out.record(pair, LATITUDE, y);
    }
}

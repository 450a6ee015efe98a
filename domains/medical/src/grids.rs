//! Puts two scans on one grid, where that takes no resampling.

use std::array::from_fn;

use glam::DVec3;
use imvar_api::scan::{self, Coarseness, CommonGrid};
use imvar_api::{Comparison, Grid, Run, Scene, SceneBuilder, voxels};

/// A flat image has moved if a corner is further than this share of a pixel from where it was. Headers round that much.
const SAME_PLACE: f64 = 0.05;

pub(crate) fn reconcile([baseline, candidate]: [Scene<'static>; 2], allows_for_grids: bool) -> [Scene<'static>; 2] {
    let Some((before, own)) = baseline.grid().copied().zip(candidate.grid().copied()).filter(|(a, b)| a != b) else {
        return [baseline, candidate];
    };
    let after = if before.is_flat() && own.is_flat() { by_row_and_column(&own, &before) } else { own };
    let Some(both) = around_both(&before, &after) else {
        let is_resampled = allows_for_grids && CommonGrid::of(&Comparison::new(&baseline, &candidate, &[])).is_some();
        return [(baseline, before), (candidate, own)].map(|(scene, grid)| {
            let Coarseness(lengths) = Coarseness::of(&grid, [&before, &own]);
            stating(scene, scan::COARSENESS, if is_resampled { &lengths } else { &[] })
        });
    };
    // Formats differ in what they make of a flat image's place, so only within one is it held to that.
    let are_placed = baseline.format() == candidate.format()
        && [&baseline, &candidate].iter().all(|it| scan::is(it, scan::ORIENTED));
    let corners = [[0, 0, 0], [own.size[0], 0, 0], [0, own.size[1], 0], [own.size[0], own.size[1], 0]];
    let apart =
        corners.map(|it| DVec3::from(own.centre(it)).distance(after.centre(it).into())).into_iter().fold(0.0, f64::max);
    let has_moved = are_placed && apart > SAME_PLACE * own.spacing()[0];
    let candidate = stating(candidate, scan::PLACED_APART, has_moved.then_some(apart).as_slice());
    [(baseline, before), (candidate, after)].map(|(scene, grid)| moved(&scene, &grid, &both).unwrap_or(scene))
}

fn stating(scene: Scene<'static>, key: &str, numbers: &[f64]) -> Scene<'static> {
    let mut scene = SceneBuilder::from(scene);
    numbers.iter().for_each(|&number| _ = scene.attribute(key, number));
    scene.finish()
}

/// A flat image is laid on another corner to corner, wherever in the patient either was taken.
fn by_row_and_column(image: &Grid, other: &Grid) -> Grid {
    let (own, others) = (image.spacing(), other.spacing());
    let steps =
        from_fn(|axis| other.steps[axis].map(|step| if axis < 2 { step * own[axis] / others[axis] } else { step }));
    Grid { origin: other.origin, steps, ..*image }
}

/// The first grid, widened to hold the second.
fn around_both(first: &Grid, second: &Grid) -> Option<Grid> {
    let lay = second.laid_on(first).filter(|_| first.is_flat() == second.is_flat())?;
    let ends = [lay.index([0; 3]), lay.index(second.size.map(|size| size - 1))];
    let least: [i64; 3] = from_fn(|axis| ends[0][axis].min(ends[1][axis]).min(0));
    let size = from_fn(|axis| {
        (ends[0][axis].max(ends[1][axis]).max(i64::from(first.size[axis]) - 1) - least[axis] + 1) as u32
    });
    Some(Grid { size, origin: first.place(least.map(|index| index as f64)), ..*first })
}

fn moved(scene: &Scene, from: &Grid, to: &Grid) -> Option<Scene<'static>> {
    let mut copy = SceneBuilder::new(scene.space(), scene.format());
    copy.grid(*to);
    scene.attributes().for_each(|(key, value)| _ = copy.attribute(key, value));
    for region in scene.objects() {
        let runs: Vec<Run> = voxels::regridded(region.runs(), from, to)?;
        let mut object = copy.object(region.name());
        region.attributes().for_each(|(key, value)| _ = object.attribute(key, value));
        object.runs(runs);
    }
    for leftover in scene.leftovers() {
        let mut rest = copy.rest(leftover.name());
        leftover.attributes().for_each(|(key, value)| _ = rest.attribute(key, value));
    }
    Some(copy.finish())
}

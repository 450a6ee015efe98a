//! Puts two scans on one grid, where that takes no resampling.

use std::array::from_fn;

use glam::DVec3;
use imvar_api::scan::{CommonGrid, Scan};
use imvar_api::{Aspect, Comparison, Grid, Scene, SceneBuilder, voxels};

/// A flat image has moved if a corner is further than this share of a pixel from where it was. Headers round that much.
const SAME_PLACE: f64 = 0.05;

pub(crate) fn reconcile([baseline, candidate]: [Scene<'static>; 2], allows_for_grids: bool) -> [Scene<'static>; 2] {
    let Some((before, own)) = baseline.grid().copied().zip(candidate.grid().copied()).filter(|(a, b)| a != b) else {
        return [baseline, candidate];
    };
    let after = if before.is_flat() && own.is_flat() { by_row_and_column(&own, &before) } else { own };
    let Some(both) = around_both(&before, &after) else {
        let is_related = CommonGrid::between([&before, &own]).is_some();
        return [(baseline, own), (candidate, before)].map(|(scene, other)| {
            amended(scene, |scan| {
                (scan.other_grid, scan.allows_for_grids) = (is_related.then_some(other).into(), allows_for_grids);
            })
        });
    };
    let are_placed = Comparison::new(&baseline, &candidate, &[]).both_state(Aspect::Placement)
        && baseline.scan().is_oriented
        && candidate.scan().is_oriented;
    let corners = [[0, 0, 0], [own.size[0], 0, 0], [0, own.size[1], 0], [own.size[0], own.size[1], 0]];
    let apart =
        corners.map(|it| DVec3::from(own.centre(it)).distance(after.centre(it).into())).into_iter().fold(0.0, f64::max);
    let has_moved = are_placed && apart > SAME_PLACE * own.spacing()[0];
    let candidate = amended(candidate, |scan| scan.placed_apart_mm = has_moved.then_some(apart).into());
    [(baseline, before), (candidate, after)].map(|(scene, grid)| moved(&scene, &grid, &both).unwrap_or(scene))
}

fn amended(scene: Scene<'static>, amend: impl FnOnce(&mut Scan)) -> Scene<'static> {
    let mut scene = SceneBuilder::from(scene);
    amend(scene.scan());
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
    let mut copy = SceneBuilder::like(scene);
    copy.grid(*to);
    for region in scene.objects() {
        copy.object(region.name()).like(region).runs(voxels::regridded(region.runs(), from, to)?);
    }
    Some(copy.finish())
}

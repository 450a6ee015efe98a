//! Puts two scans on one grid, where that takes no resampling.

use std::array::from_fn;

use imvar_api::{Grid, Run, Scene, SceneBuilder, voxels};

pub(crate) fn reconcile([baseline, candidate]: [Scene<'static>; 2]) -> [Scene<'static>; 2] {
    match baseline.grid().copied().zip(candidate.grid().copied()) {
        Some((before, after)) if before != after => {
            let after = if before.is_flat() && after.is_flat() { by_row_and_column(&after, &before) } else { after };
            let Some(both) = around_both(&before, &after) else { return [baseline, candidate] };
            [(baseline, before), (candidate, after)].map(|(scene, grid)| moved(&scene, &grid, &both).unwrap_or(scene))
        }
        _ => [baseline, candidate],
    }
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
    Some(copy.finish())
}

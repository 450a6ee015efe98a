//! Two versions of an image that is no mask, as their differences and the patches where those lie.

use std::cmp::Reverse;

use imvar_api::scan::Difference;
use imvar_api::{Grid, Run, voxels};

use crate::intensity;
use crate::mask::{Mask, Region};
use crate::options::Options;
use crate::values::{Sampler, Values};

/// The largest this many patches are named one by one, and the others together.
const MOST_PATCHES: usize = 10;
/// One format keeps a value in single precision, and another as a whole number with a slope. They differ by this share.
const ROUNDING: f32 = 1e-6;

/// An image on its own: it has the statistics of its values, and no regions.
pub(crate) fn alone(values: &Values) -> Mask {
    let mut mask = Mask::new(&values.0);
    mask.scan.is_image = true;
    mask.scan.intensity = intensity::statistics(values.all().collect()).into();
    mask
}

/// Each voxel of the candidate is held against the nearest of the baseline.
pub(crate) fn between(before: &Values, after: &Values, options: &Options) -> Result<[Mask; 2], String> {
    let (grid, old_grid) = (&after.0.grid, &before.0.grid);
    let related = before.seen_from(grid).zip(after.seen_from(old_grid));
    let (old, back) = related.ok_or("only one of it and its baseline has a spacing, and their sizes differ.")?;
    let differences = |run: Run| {
        let start = run.row as usize * grid.size[0] as usize + run.start as usize;
        let new = &after.0.slices[run.slice as usize].content[start..];
        old.along(run).zip(new).map(|(old, &new)| difference(old, new))
    };

    let (mut all, mut unmatched, mut changed) = (Sums::default(), outside(old_grid, &back), Vec::<Run>::new());
    for row in rows(grid) {
        for (difference, column) in differences(row).zip(0..) {
            let Some(difference) = difference else {
                unmatched += 1;
                continue;
            };
            all.add(difference);
            match changed.last_mut() {
                _ if difference.abs() <= options.tolerance => {}
                Some(run) if (run.slice, run.row, run.end) == (row.slice, row.row, column) => run.end += 1,
                _ => changed.push(Run { start: column, end: column + 1, ..row }),
            }
        }
    }

    let mut patches = voxels::components(&crate::regions::without_specks(changed, grid, options.min_size));
    patches.sort_by_cached_key(|patch| Reverse(voxels::count(patch)));
    let smaller = voxels::joined(patches.split_off(patches.len().min(MOST_PATCHES)).concat());
    let named = patches.into_iter().zip(1..).map(|(runs, number)| (runs, format!("patch {number}")));
    let patch = |(runs, name): (Vec<Run>, String)| {
        let mut sums = Sums::default();
        runs.iter().flat_map(|&run| differences(run)).flatten().for_each(|difference| sums.add(difference));
        Some(Region { name, runs, difference: Some(sums.summary()?), ..Region::default() })
    };
    let mut candidate = alone(after);
    candidate.regions = named.chain([(smaller, "smaller patches".to_owned())]).filter_map(patch).collect();
    candidate.scan.difference = all.summary().into();
    candidate.scan.unmatched_voxels = Some(unmatched as u64).into();
    Ok([alone(before), candidate])
}

/// `None` if the two cannot be subtracted, and are not the same either.
fn difference(old: Option<f32>, new: f32) -> Option<f64> {
    let old = old?;
    if old.is_finite() && new.is_finite() {
        Some(if (new - old).abs() <= ROUNDING * old.abs() { 0.0 } else { f64::from(new) - f64::from(old) })
    } else {
        ((old.is_nan() && new.is_nan()) || old.to_bits() == new.to_bits()).then_some(0.0)
    }
}

fn rows(grid: &Grid) -> impl Iterator<Item = Run> {
    let [end, rows, slices] = grid.size;
    (0..slices).flat_map(move |slice| (0..rows).map(move |row| Run { slice, row, start: 0, end }))
}

/// How many voxels of a grid are outside the other version.
fn outside(grid: &Grid, other: &Sampler) -> usize {
    rows(grid).flat_map(|row| other.along(row)).filter(Option::is_none).count()
}

#[derive(Default)]
struct Sums {
    count: f64,
    sum: f64,
    squares: f64,
    furthest: f64,
}

impl Sums {
    fn add(&mut self, difference: f64) {
        self.count += 1.0;
        self.sum += difference;
        self.squares += difference * difference;
        self.furthest = if difference.abs() > self.furthest.abs() { difference } else { self.furthest };
    }

    fn summary(&self) -> Option<Difference> {
        let Self { count, sum, squares, furthest } = *self;
        (count > 0.0).then(|| Difference { mean: sum / count, rms: (squares / count).sqrt(), furthest })
    }
}

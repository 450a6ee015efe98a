//! Goes through the cells of one raster, or of two where both have cells.

use std::ops::Range;

use foldhash::HashMap;

use super::Result;
use super::cells::Cells;
use super::patches::{Change, Patch, Patches, Run};
use super::tolerance::{self, Sample};

const MOST_CLASSES: usize = 65_536;

/// Areas in m², by the bits of a class or of two.
pub(super) type Areas<K> = HashMap<K, f64>;

#[derive(Default)]
pub(super) struct Difference {
    pub(super) class_areas: [Areas<u64>; 2],
    pub(super) turned: Areas<[u64; 2]>,
    /// Each with its band.
    pub(super) patches: Vec<(usize, Patch)>,
    pub(super) unlisted_m2: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Reading<'r> {
    pub(super) has_classes: bool,
    pub(super) tolerance: Option<f64>,
    /// Of a cell in a row.
    pub(super) area_m2: &'r (dyn Fn(u32) -> f64 + Sync),
}

/// The cells that two rasters on one grid both have, by the candidate's columns and rows.
pub(super) struct Overlap {
    columns: Range<u32>,
    rows: Range<u32>,
    /// The baseline's column and row of the first of them.
    in_baseline: [u32; 2],
}

impl Overlap {
    /// `offset` is the baseline's column and row of the candidate's first cell. `None` if they have no cell in common.
    pub(super) fn new([before, after]: [[u32; 2]; 2], offset: [i64; 2]) -> Option<Self> {
        let along = |axis: usize| {
            let start = offset[axis].saturating_neg().max(0);
            let end = i64::from(before[axis]).saturating_sub(offset[axis]).min(after[axis].into());
            (start < end).then(|| (start as u32..end as u32, (start + offset[axis]) as u32))
        };
        let ((columns, column), (rows, row)) = (along(0)?, along(1)?);
        Some(Self { columns, rows, in_baseline: [column, row] })
    }
}

/// A fault, with the version that has it.
pub(super) type Fault = (usize, String);

impl Reading<'_> {
    /// Reads every cell, so that a damaged file shows even if it has no classes.
    pub(super) fn class_areas(self, cells: &mut Cells) -> Result<Areas<u64>> {
        let (mut areas, mut values) = (Areas::default(), Vec::new());
        for band in 0..cells.definition.bands.len() {
            for row in 0..cells.definition.rows {
                cells.row(band, row, &mut values)?;
                self.count(&values, row, &mut areas)?;
            }
        }
        Ok(areas)
    }

    pub(super) fn difference(
        self,
        cells: &mut [Cells; 2],
        overlap: &Overlap,
    ) -> std::result::Result<Difference, Fault> {
        let mut difference = Difference::default();
        for band in 0..cells[0].definition.bands.len() {
            let given = if self.has_classes { Some(0.0) } else { self.tolerance };
            let usual = given.unwrap_or(tolerance::OF_HEIGHTS);
            let (mut patches, sample) = self.band(cells, band, overlap, usual, &mut difference)?;
            let own = given.unwrap_or_else(|| sample.tolerance());
            if own < usual {
                (patches, _) = self.band(cells, band, overlap, own, &mut difference)?;
            }
            let (patches, unlisted_m2) = patches.finish();
            difference.patches.extend(patches.into_iter().map(|patch| (band, patch)));
            difference.unlisted_m2 += unlisted_m2;
        }
        Ok(difference)
    }

    /// Its patches, and a sample of the baseline's heights.
    fn band(
        self,
        cells: &mut [Cells; 2],
        band: usize,
        overlap: &Overlap,
        tolerance: f64,
        difference: &mut Difference,
    ) -> std::result::Result<(Patches, Sample), Fault> {
        let (mut patches, mut values) = (Patches::default(), [Vec::new(), Vec::new()]);
        let Overlap { columns, rows, in_baseline: [first_column, first_row] } = overlap;
        let mut sample = Sample::new(rows.len() as u32);
        for (row, step) in rows.clone().zip(0..) {
            for (side, own_row) in [first_row + step, row].into_iter().enumerate() {
                cells[side].row(band, own_row, &mut values[side]).map_err(|why| (side, why))?;
            }
            let both = [
                &values[0][*first_column as usize..][..columns.len()],
                &values[1][columns.start as usize..][..columns.len()],
            ];
            for (side, values) in both.into_iter().enumerate() {
                self.count(values, row, &mut difference.class_areas[side]).map_err(|why| (side, why))?;
            }
            if !self.has_classes {
                sample.add(step, both[0]);
            }
            let runs = self.runs(both, [columns.start, row], tolerance);
            for run in runs.iter().filter(|_| self.has_classes) {
                *difference.turned.entry(run.kind).or_default() += run.change.area_m2;
                ensure_few(difference.turned.len()).map_err(|why| (1, why))?;
            }
            patches.add_row(runs);
        }
        Ok((patches, sample))
    }

    fn runs(self, [old, new]: [&[f64]; 2], [first_column, row]: [u32; 2], tolerance: f64) -> Vec<Run> {
        /// Most cells are the same, and a block of them is told so at once.
        const BLOCK: usize = 64;
        let differs = |old: f64, new: f64| ((new - old).abs() > tolerance) | (old.is_nan() != new.is_nan());
        let (area_m2, mut runs) = ((self.area_m2)(row), Vec::<Run>::new());
        for ((old, new), start) in old.chunks(BLOCK).zip(new.chunks(BLOCK)).zip((first_column..).step_by(BLOCK)) {
            if !old.iter().zip(new).fold(false, |any, (&old, &new)| any | differs(old, new)) {
                continue;
            }
            for ((&old, &new), column) in
                old.iter().zip(new).zip(start..).filter(|&((&old, &new), _)| differs(old, new))
            {
                let way = u64::from(new > old) + 2 * u64::from(old.is_nan()) + 4 * u64::from(new.is_nan());
                let kind = if self.has_classes { [old, new].map(bits) } else { [way; 2] };
                let step = if self.has_classes { 0.0 } else { (new - old).abs().max(0.0) };
                let change = Change { values: [old, new], step, area_m2, volume_m3: (new - old) * area_m2 };
                match runs.last_mut() {
                    Some(run) if run.columns.end == column && run.kind == kind => {
                        (run.columns.end, run.change) = (column + 1, run.change.and(change));
                    }
                    _ => runs.push(Run { row, columns: column..column + 1, kind, change }),
                }
            }
        }
        runs
    }

    fn count(self, values: &[f64], row: u32, areas: &mut Areas<u64>) -> Result<()> {
        if self.has_classes {
            let area_m2 = (self.area_m2)(row);
            for alike in values.chunk_by(|a, b| a.to_bits() == b.to_bits()).filter(|alike| !alike[0].is_nan()) {
                *areas.entry(bits(alike[0])).or_default() += area_m2 * alike.len() as f64;
            }
        }
        ensure_few(areas.len())
    }
}

/// The same for every NaN, and for both zeros.
fn bits(class: f64) -> u64 {
    if class.is_nan() { f64::NAN } else { class + 0.0 }.to_bits()
}

fn ensure_few(classes: usize) -> Result<()> {
    let advice = "it has over 65,536 classes, or changes of class. If it holds heights, set reader.cells=heights.";
    if classes > MOST_CLASSES { Err(advice.to_owned()) } else { Ok(()) }
}

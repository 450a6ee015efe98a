//! From the values of one slice to runs of labels, or to the knowledge that they are none.

use imvar_api::{Run, voxels};

use crate::options::{Kind, Options};
use crate::samples::{Number, Samples};

/// A label that was stored in single precision is this near to whole.
const WHOLE: f64 = 1e-4;
/// A slice with no more values than this is a mask, however they lie.
const FEW_LABELS: usize = 32;

/// Why the values of a slice are no labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NoMask {
    Fractions,
    /// They are whole, but change from pixel to pixel as a scan's do.
    Scattered,
}

#[derive(Clone, Default)]
pub(crate) struct Labelled {
    pub(crate) runs: Vec<(i64, Run)>,
    /// Under a threshold, the value of each voxel of the runs.
    pub(crate) values: Vec<f32>,
}

/// Labels the slices of one image.
pub(crate) struct Labeller<'o> {
    options: &'o Options,
    /// The first value but 0, and whether there has been another.
    shade: Option<f64>,
    has_shades: bool,
    /// How many more values may be kept.
    room: usize,
}

impl<'o> Labeller<'o> {
    pub(crate) fn new(options: &'o Options) -> Self {
        Self { options, shade: None, has_shades: false, room: crate::values::MOST_VALUES }
    }

    /// Whether the values under a threshold say anything. Those of a mask of 0 and 1, or of 0 and 255, do not.
    pub(crate) fn has_shades(&self) -> bool {
        self.has_shades
    }

    pub(crate) fn has_all_values(&self) -> bool {
        self.room > 0
    }

    pub(crate) fn label(&mut self, samples: &Samples) -> Result<Labelled, NoMask> {
        let (coding, mut found) = (&samples.coding, Labelled::default());
        let range = self.options.range.as_ref().filter(|_| !coding.is_segment);
        // Labels that were scaled into whole numbers come back to within half a step.
        let step = if coding.number == Number::Float || coding.slope.abs() >= 0.5 { 0.0 } else { coding.slope.abs() };
        samples.stretches(|row, start, end, value| {
            let label = match range {
                Some(range) => self.threshold(range.contains(&value), value, (end - start) as usize, &mut found.values),
                None if value == 0.0 || value.is_nan() => 0,
                None if (value - value.round()).abs() <= WHOLE + step / 2.0 => value.round() as i64,
                None => return Err(NoMask::Fractions),
            };
            match found.runs.last_mut() {
                Some((last, run)) if *last == label && run.row == row && run.end == start => run.end = end,
                _ if label != 0 => found.runs.push((label, Run { slice: 0, row, start, end })),
                _ => {}
            }
            Ok(())
        })?;
        if self.options.kind == Kind::Unknown && is_scattered(&found.runs) { Err(NoMask::Scattered) } else { Ok(found) }
    }

    fn threshold(&mut self, is_inside: bool, value: f64, count: usize, values: &mut Vec<f32>) -> i64 {
        self.has_shades |= value != 0.0 && self.shade.get_or_insert(value).to_bits() != value.to_bits();
        if is_inside {
            self.room = self.room.saturating_sub(count);
            values.resize(values.len() + if self.room > 0 { count } else { 0 }, value as f32);
        }
        is_inside.into()
    }
}

/// Whether there are many values, and most runs have none of their value in the row above or below.
fn is_scattered(labelled: &[(i64, Run)]) -> bool {
    let mut labels = Vec::new();
    let is_one_too_many = |(label, _): &(i64, Run)| {
        labels.extend((!labels.contains(label)).then_some(*label));
        labels.len() > FEW_LABELS
    };
    if !labelled.iter().any(is_one_too_many) {
        return false;
    }
    let runs: Vec<_> = labelled.iter().map(|&(_, run)| run).collect();
    let mut is_alone = vec![true; runs.len()];
    voxels::overlaps(&runs, &runs, [1, 0], 0, |a, b| {
        if labelled[a].0 == labelled[b].0 {
            (is_alone[a], is_alone[b]) = (false, false);
        }
    });
    2 * is_alone.iter().filter(|&&it| it).count() > runs.len()
}

//! How far the cells of a band may differ, if the profile does not say.

/// Heights are compared to this, in metres.
pub(super) const OF_HEIGHTS: f64 = 0.05;
/// Values that span little are no heights in metres. Their tolerance is at most this share of their span.
const SHARE_OF_SPAN: f64 = 0.01;
/// This share of the distinct values, at either end, is no part of the span: a fill value such as -9999 may lie there.
const OUTLYING: f64 = 0.05;
/// The sample has up to so many values from each of so many rows.
const SAMPLED: [usize; 2] = [16, 2048];

/// Values from all over a band.
pub(super) struct Sample {
    values: Vec<f64>,
    row_step: u32,
}

impl Sample {
    pub(super) fn new(rows: u32) -> Self {
        Self { values: Vec::new(), row_step: rows.div_ceil(SAMPLED[1] as u32).max(1) }
    }

    pub(super) fn add(&mut self, row: u32, cells: &[f64]) {
        for stretch in
            cells.chunks(cells.len().div_ceil(SAMPLED[0]).max(1)).filter(|_| row.is_multiple_of(self.row_step))
        {
            // Where most cells are alike, it is the others that tell the span.
            let last = self.values.last().map(|value| value.to_bits());
            self.values.extend(stretch.iter().find(|cell| cell.is_finite() && Some(cell.to_bits()) != last));
        }
    }

    pub(super) fn tolerance(mut self) -> f64 {
        self.values.sort_by(f64::total_cmp);
        self.values.dedup();
        let (count, outlying) = (self.values.len(), (self.values.len() as f64 * OUTLYING).ceil() as usize);
        let span = match self.values.get(outlying..count - outlying) {
            Some([least, .., most]) => most - least,
            // So few values have no span to speak of, and the smallest of them gives the scale.
            _ => self.values.iter().map(|value| value.abs()).fold(f64::INFINITY, f64::min),
        };
        OF_HEIGHTS.min(SHARE_OF_SPAN * span)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tolerance(cells: &[f64]) -> f64 {
        let mut sample = Sample::new(1);
        sample.add(0, cells);
        sample.tolerance()
    }

    #[test]
    fn a_fill_value_does_not_make_heights_of_small_values() {
        let cases: [(&[f64], f64); 4] = [
            (&[-9999.0, -9999.0, 0.0, 0.25, 0.5, 1.0], 0.005),
            (&[-9999.0, 0.5], 0.005),
            (&[100.0, 100.0], OF_HEIGHTS),
            (&[0.0, 10.0, 20.0, 30.0], OF_HEIGHTS),
        ];
        assert!(cases.iter().all(|&(cells, expected)| (tolerance(cells) - expected).abs() < 1e-12));
    }
}

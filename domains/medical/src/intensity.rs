//! The statistics of a scan's values in a region.

use imvar_api::scan::Statistics;
use imvar_api::voxels;

use crate::mask::Mask;
use crate::values::{MOST_VALUES, Values};

/// Of the finite values, if there are any. Percentiles are interpolated, and the deviation is the population's.
pub(crate) fn statistics(mut values: Vec<f32>) -> Option<Statistics> {
    values.retain(|value| value.is_finite());
    let (count, top) = (values.len() as f64, values.len().checked_sub(1)?);
    let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / count;
    let variance = values.iter().map(|&value| (f64::from(value) - mean).powi(2)).sum::<f64>() / count;
    let [min, p5, median, p95, max] = [0.0, 0.05, 0.5, 0.95, 1.0].map(|share| {
        let rank = share * top as f64;
        let (_, &mut below, higher) = values.select_nth_unstable_by(rank as usize, f32::total_cmp);
        let above = higher.iter().copied().reduce(f32::min).unwrap_or(below);
        f64::from(below) + (f64::from(above) - f64::from(below)) * rank.fract()
    });
    Some(Statistics { mean, sd: variance.sqrt(), min, p5, median, p95, max })
}

/// Gives each region the statistics of a scan, by the value that is nearest to each of its voxels.
pub(crate) fn take(mask: &mut Mask, scan: &Values) -> Result<(), String> {
    let sampler = scan.seen_from(&mask.grid).ok_or("only one of it and the mask has a spacing.")?;
    let mut outcome = Ok(());
    for region in &mut mask.regions {
        let fits = voxels::count(&region.runs) <= MOST_VALUES as u64;
        let values = fits.then(|| region.runs.iter().flat_map(|&run| sampler.along(run)).collect::<Option<Vec<_>>>());
        match values {
            Some(Some(values)) => region.intensity = statistics(values),
            Some(None) => outcome = Err("a region reaches outside it.".to_owned()),
            None => outcome = Err("a region has too many voxels.".to_owned()),
        }
    }
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_statistics_of_a_ramp_are_known() {
        let Statistics { mean, sd, min, p5, median, p95, max } =
            statistics((0..=10_u8).rev().map(f32::from).chain([f32::NAN]).collect()).unwrap();
        let found = [mean, sd, min, p5, median, p95, max];
        let exact = [5.0, 10_f64.sqrt(), 0.0, 0.5, 5.0, 9.5, 10.0];
        assert!(found.iter().zip(exact).all(|(found, exact)| (found - exact).abs() < 1e-9), "{found:?}");
        assert_eq!(statistics(vec![f32::NAN]), None);
    }
}

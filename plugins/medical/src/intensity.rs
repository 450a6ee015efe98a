//! The values of a scan in each region, and the differences between two images that are no masks.

use imvar_api::scan::{Difference, Statistics};
use imvar_api::{Comparison, Figure, Harmless, Invariant, Metric, Metrics, Result, Scene, Space, Unpaired, voxels};

const STATISTICS: [Metric; 7] = [
    Metric::new("intensity_mean", "mean intensity", "").means("The mean of the scan's values in a region"),
    Metric::new("intensity_sd", "spread of the intensity", "").means("The standard deviation of those values"),
    Metric::new("intensity_min", "least intensity", "").means("The least of those values"),
    Metric::new("intensity_p5", "5th percentile of the intensity", "").means("The 5th percentile of those values"),
    Metric::new("intensity_median", "median intensity", "").means("The median of those values"),
    Metric::new("intensity_p95", "95th percentile of the intensity", "").means("The 95th percentile of those values"),
    Metric::new("intensity_max", "greatest intensity", "").means("The greatest of those values"),
];
const BASELINE_MEAN: Metric = Metric::new("baseline_intensity_mean", "mean intensity in the baseline", "")
    .means("The mean of the scan's values in the baseline's region");
const CHANGE: Metric = Metric::new("intensity_change_pct", "change of the intensity", "%")
    .means("The larger change, of the mean or of the spread, as a share of the values' root mean square");
const UNREAD: Metric = Metric::new("image_unread", "unread image", "")
    .of_scene()
    .means("1 if the scan that the profile names gave no intensities");
const UNCOMPARED: Metric = Metric::new("intensities_uncompared", "intensities that could not be compared", "")
    .of_scene()
    .means("1 if each version has a scan of its own, and one of those gave no intensities");
const DIFFERENCES: [Metric; 3] = [
    Metric::new("difference_mean", "mean difference", "")
        .means("The candidate's values less the baseline's, on average"),
    Metric::new("difference_rms", "root mean square difference", "").means("The root of the mean squared difference"),
    Metric::new("difference_max", "largest difference", "").means("The size of the largest difference"),
];
const UNMATCHED: Metric = Metric::new("unmatched_voxels", "number of voxels with a value in one version only", "")
    .of_scene()
    .means("Of two images, the voxels that are NaN or outside the other version");

/// Reports the statistics that the reader took, since a scene has no values of its own.
#[derive(Debug, Default)]
pub(crate) struct Intensity;

impl Invariant for Intensity {
    const NAME: &str = "intensity";
    const ABOUT: &str = "The values of a scan in each region, and the differences between two images";
    const METRICS: &[Metric] = &{
        let ([mean, sd, min, p5, median, p95, max], [bias, rms, largest]) = (STATISTICS, DIFFERENCES);
        [mean, sd, min, p5, median, p95, max, BASELINE_MEAN, CHANGE, UNREAD, UNCOMPARED, bias, rms, largest, UNMATCHED]
    };
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::VOXELS];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        for object in scene.objects() {
            for (metric, value) in object.region().intensity.into_option().into_iter().flat_map(statistics) {
                out.record(object, metric, value);
            }
        }
        for (metric, value) in scene.scan().intensity.into_option().into_iter().flat_map(statistics) {
            out.total(metric, value);
        }
        if let Some(why) = why_unread(scene) {
            out.total(UNREAD, 1.0).phrase("intensities are left out: {}", &[&why.trim_end_matches('.')]);
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let candidate = comparison.candidate();
        // Under two masks of one scan, the values differ only because the masks do.
        let has_two_scans = !candidate.scan().shares_image;
        let sides = [("baseline", comparison.baseline()), ("candidate", candidate)];
        let unread = sides.into_iter().find_map(|(side, scene)| Some((side, why_unread(scene)?)));
        if let Some((side, why)) = unread.filter(|_| has_two_scans) {
            out.total(UNCOMPARED, 1.0)
                .phrase("intensities cannot be compared without the {}'s scan, {}", &[&side, &why]);
        }
        for pair in comparison.pairs() {
            let [before, after] = [pair.baseline, pair.candidate].map(|object| object.region().intensity.into_option());
            before.inspect(|before| _ = out.record(pair, BASELINE_MEAN, before.mean));
            let both = before.zip(after).filter(|_| has_two_scans);
            let Some((Statistics { mean: old_mean, sd: old_sd, .. }, Statistics { mean, sd, .. })) = both else {
                continue;
            };
            let is_of_mean = (mean - old_mean).abs() >= (sd - old_sd).abs();
            let (metric, old, new) =
                if is_of_mean { (STATISTICS[0], old_mean, mean) } else { (STATISTICS[1], old_sd, sd) };
            let scale = old_mean.hypot(old_sd).max(mean.hypot(sd)).max(f64::MIN_POSITIVE);
            let percent = (new - old).abs() / scale * 100.0;
            out.record(pair, CHANGE, percent)
                .field(metric.name)
                .old_and_new(old, new)
                .phrase("{} {} → {}, a change of {}%", &[&metric.label, &Figure(old), &Figure(new), &Figure(percent)]);
        }

        for (metric, value) in candidate.scan().difference.into_option().into_iter().flat_map(differences) {
            out.total(metric, value);
        }
        candidate.scan().unmatched_voxels.map(|count| out.total(UNMATCHED, count as f64));
        comparison.added().for_each(|patch| record_patch(patch, candidate, out));
        Ok(())
    }
}

fn why_unread<'a>(scene: &'a Scene) -> Option<&'a str> {
    scene.scan().why_image_unread.as_ref().into_option().map(|why| &why[..])
}

fn statistics(Statistics { mean, sd, min, p5, median, p95, max }: Statistics) -> impl Iterator<Item = (Metric, f64)> {
    STATISTICS.into_iter().zip([mean, sd, min, p5, median, p95, max])
}

fn differences(Difference { mean, rms, furthest }: Difference) -> impl Iterator<Item = (Metric, f64)> {
    DIFFERENCES.into_iter().zip([mean, rms, furthest.abs()])
}

fn record_patch(patch: Unpaired, scene: &Scene, out: &mut Metrics) {
    let Some((difference, grid)) = patch.object.region().difference.into_option().zip(scene.grid()) else { return };
    let runs = patch.object.runs();
    let [mean, furthest] = [difference.mean, difference.furthest].map(|amount| format!("{:+}", Figure(amount)));
    for (metric, value) in differences(difference) {
        let mut annotation = out.record(patch, metric, value);
        if metric == DIFFERENCES[2] {
            annotation.kind("changed").at(voxels::centroid(runs, grid)).phrase(
                "the values of {} voxels differ by {} on average, and by up to {}",
                &[&Figure(voxels::count(runs) as f64), &mean, &furthest],
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::SceneBuilder;
    use imvar_api::scan::Region;
    use imvar_api::testing::compare;

    use super::*;

    fn liver(mean: f64, sd: f64) -> Scene<'static> {
        let mut scene = SceneBuilder::new(Space::VOXELS, "test");
        let intensity = Some(Statistics { mean, sd, ..Statistics::default() }).into();
        scene.object("liver").region(Region { intensity, ..Region::default() });
        scene.finish()
    }

    #[test]
    fn the_larger_change_is_named_and_a_mean_of_0_is_no_trouble() {
        for (before, after, field, percent) in [
            (liver(50.0, 0.0), liver(200.0, 0.0), "intensity_mean", 75.0),
            (liver(0.0, 20.0), liver(1.0, 10.0), "intensity_sd", 50.0),
            (liver(0.0, 0.0), liver(0.0, 0.0), "intensity_mean", 0.0),
        ] {
            let recorded = compare(&Intensity, &before, &after).unwrap();
            assert_eq!(recorded.each(CHANGE, |reading| (reading.field(), reading.value())), [(Some(field), percent)]);
        }
    }
}

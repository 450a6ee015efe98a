//! Lays one picture on another by Gauss and Newton's method, on the pose and on a gain and an offset of the values.
//!
//! Cauchy's weights let it pass over what the two do not share, such as the couch or a lesion that grew.

use glam::{DAffine3, DQuat, DVec3};
use nalgebra::{SMatrix, SVector};

use super::pyramid::{Level, Pyramid};

/// So many points of the earlier picture are tried at each level.
const POINTS: [usize; 3] = [1500, 3000, 6000];
const MOST_STEPS: usize = 30;
/// A step that moves the points by less than this share of a block is the last.
const SETTLED: f64 = 0.005;
/// In medians of the residuals: where a point has half its weight.
const CAUCHY: f64 = 2.5;
/// Keeps a turn that the picture leaves open, as that of a ball, from drifting.
const DAMPING: f64 = 1e-3;
/// The pictures agree if their values at the edges correlate so well, and this share of those lies in both.
const LEAST_CORRELATION: f64 = 0.7;
const LEAST_SHARED: f64 = 0.25;

/// It also starts from laying the centres of mass on each other. `None` if the pictures do not come to agree.
pub(super) fn find([earlier, later]: [&Pyramid; 2], starts: &[DAffine3]) -> Option<DAffine3> {
    let by_mass = DAffine3::from_translation(later.0[0].centre_of_mass() - earlier.0[0].centre_of_mass());
    let mut motions: Vec<_> = starts.iter().copied().chain([by_mass]).collect();
    for ((earlier, later), most) in earlier.0.iter().zip(&later.0).zip(POINTS) {
        let points = earlier.edges(most);
        let refined = motions.iter().filter_map(|&start| refined(&points, later, start));
        motions = vec![refined.max_by(|a, b| a.1.total_cmp(&b.1))?.0];
    }
    // The coarsest level judges: its edges are the body's, where the finest level's may be noise or the couch.
    let agreement = Moments::of(&samples(&earlier.0[0].edges(POINTS[0]), &later.0[0], motions[0])?).correlation();
    (agreement >= LEAST_CORRELATION).then_some(motions[0])
}

/// A point of the earlier picture that lies in the later one.
struct Sample {
    at: DVec3,
    earlier: f64,
    later: f64,
    slope: DVec3,
}

/// `None` if too few of the points lie in the later picture.
fn samples(points: &[(DVec3, f64)], later: &Level, motion: DAffine3) -> Option<Vec<Sample>> {
    let to_index = later.placing.inverse();
    let slope_to_place = to_index.matrix3.transpose();
    let sample = |&(at, earlier): &(DVec3, f64)| {
        let at = motion.transform_point3(at);
        let (later, slope) = later.sample(to_index.transform_point3(at))?;
        Some(Sample { at, earlier, later, slope: slope_to_place * slope })
    };
    let samples: Vec<_> = points.iter().filter_map(sample).collect();
    (samples.len() as f64 > LEAST_SHARED * points.len() as f64).then_some(samples)
}

/// With the correlation that it leaves.
fn refined(points: &[(DVec3, f64)], later: &Level, mut motion: DAffine3) -> Option<(DAffine3, f64)> {
    let block = later.placing.matrix3.determinant().abs().cbrt();
    let samples_under = |motion| samples(points, later, motion);
    let mut samples = samples_under(motion)?;
    let mut contrast = Moments::of(&samples).contrast();
    for _ in 0..MOST_STEPS {
        let middle = samples.iter().map(|sample| sample.at).sum::<DVec3>() / samples.len() as f64;
        let radius = samples.iter().map(|sample| sample.at.distance(middle)).sum::<f64>() / samples.len() as f64;
        let step = step(&samples, contrast, middle, radius)?;
        let [shift, turn] = [0, 3].map(|first| DVec3::from_slice(&step.as_slice()[first..]));
        let turned = DAffine3::from_rotation_translation(DQuat::from_scaled_axis(turn / radius), middle + shift);
        motion = turned * DAffine3::from_translation(-middle) * motion;
        contrast = [contrast[0] + step[6], contrast[1] + step[7]];
        samples = samples_under(motion)?;
        if shift.length() + turn.length() < SETTLED * block {
            break;
        }
    }
    Some((motion, Moments::of(&samples).correlation())).filter(|(_, correlation)| correlation.is_finite())
}

/// The change in the shift, in the turn as the way that it moves a point at `radius`, in the gain and in the offset.
fn step(samples: &[Sample], [gain, offset]: [f64; 2], middle: DVec3, radius: f64) -> Option<SVector<f64, 8>> {
    let residual = |sample: &Sample| sample.later - gain * sample.earlier - offset;
    let mut sizes: Vec<_> = samples.iter().map(|sample| residual(sample).abs()).collect();
    let (_, &mut median, _) = sizes.select_nth_unstable_by(samples.len() / 2, f64::total_cmp);
    let (mut normal, mut downhill) = (SMatrix::<f64, 8, 8>::zeros(), SVector::<f64, 8>::zeros());
    for sample in samples {
        let (residual, slope, lever) =
            (residual(sample), sample.slope, (sample.at - middle).cross(sample.slope) / radius);
        let weight = (1.0 + (residual / (CAUCHY * median).max(f64::MIN_POSITIVE)).powi(2)).recip();
        let row = SVector::from([slope.x, slope.y, slope.z, lever.x, lever.y, lever.z, -sample.earlier, -1.0]);
        normal.syger(weight, &row, &row, 1.0);
        downhill.axpy(-weight * residual, &row, 1.0);
    }
    let damping = DAMPING * normal.fixed_view::<3, 3>(0, 0).trace();
    (0..6).for_each(|axis| normal[(axis, axis)] += damping);
    Some(normal.cholesky()?.solve(&downhill))
}

/// Of the values of the two pictures.
struct Moments {
    means: [f64; 2],
    variances: [f64; 2],
    covariance: f64,
}

impl Moments {
    fn of(samples: &[Sample]) -> Self {
        let mean = |of: &dyn Fn(&Sample) -> f64| samples.iter().map(of).sum::<f64>() / samples.len() as f64;
        let means @ [earlier, later] = [mean(&|sample| sample.earlier), mean(&|sample| sample.later)];
        let variances =
            [mean(&|sample| (sample.earlier - earlier).powi(2)), mean(&|sample| (sample.later - later).powi(2))];
        Self { means, variances, covariance: mean(&|sample| (sample.earlier - earlier) * (sample.later - later)) }
    }

    /// The gain and the offset that give the earlier values the spread and the mean of the later ones.
    fn contrast(&self) -> [f64; 2] {
        let gain = (self.variances[1] / self.variances[0]).sqrt();
        [gain, self.means[1] - gain * self.means[0]]
    }

    fn correlation(&self) -> f64 {
        self.covariance / (self.variances[0] * self.variances[1]).sqrt()
    }
}

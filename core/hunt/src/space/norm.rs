//! How the measurements of real cases go together, which tells a plausible body from an impossible one.

use fastrand::Rng;

use super::Inputs;
use super::input::Input;

/// A multivariate normal distribution, over the inputs that were learned as ranges.
#[derive(Clone, Debug, Default)]
pub(super) struct Norm {
    axes: Vec<Axis>,
    /// The cases, in standard deviations from the mean.
    cases: Vec<Vec<f64>>,
    pub(super) correlations: Vec<Vec<f64>>,
    /// The inverse of the correlations.
    precision: Vec<Vec<f64>>,
    /// The share of each variance that is taken to be the measurement's own. Few cases show correlations by chance.
    doubt: f64,
}

#[derive(Clone, Debug)]
struct Axis {
    input: usize,
    mean: f64,
    deviation: f64,
}

impl Norm {
    pub(super) fn of(measurements: &[usize], inputs: &[Input], cases: &[Inputs]) -> Self {
        let (count, mut axes, mut columns) = (cases.len() as f64, Vec::new(), Vec::new());
        for &input in measurements {
            let Input { name, typical, .. } = &inputs[input];
            let number = |case: &Inputs| case.get(name).and_then(serde_json::Value::as_f64).unwrap_or(*typical);
            let mean = cases.iter().map(number).sum::<f64>() / count;
            let deviation = (cases.iter().map(|case| (number(case) - mean).powi(2)).sum::<f64>() / count).sqrt();
            columns.push(cases.iter().map(|case| (number(case) - mean) / deviation).collect::<Vec<_>>());
            axes.push(Axis { input, mean, deviation });
        }
        let doubt = (0.5 * axes.len() as f64 / (axes.len() as f64 + count)).max(0.01);
        let correlation =
            |a: usize, b: usize| if a == b { 1.0 } else { (1.0 - doubt) * dot(&columns[a], &columns[b]) / count };
        let correlations: Vec<Vec<_>> =
            (0..axes.len()).map(|a| (0..axes.len()).map(|b| correlation(a, b)).collect()).collect();
        let cases = (0..cases.len()).map(|case| columns.iter().map(|column| column[case]).collect()).collect();
        Self { axes, cases, precision: inverse(correlations.clone()), correlations, doubt }
    }

    /// Sets the measurements to those of a new body: a blend of real ones, `spread` times as far from the mean.
    pub(super) fn draw(&self, genes: &mut [f64], inputs: &[Input], spread: f64, random: &mut Rng) {
        /// With fewer, each new body would look like one real person.
        const BLENDED: usize = 4;
        if self.axes.is_empty() {
            return;
        }
        let weight = ((1.0 - self.doubt) / BLENDED as f64).sqrt();
        let blend = [(); BLENDED].map(|()| &self.cases[random.usize(..self.cases.len())]);
        // The sum of three even draws is near enough to a bell, and has variance 1.
        let mut noise = || 2.0 * (random.f64() + random.f64() + random.f64()) - 3.0;
        let score = |axis: usize| {
            spread * (weight * blend.iter().map(|case| case[axis]).sum::<f64>() + self.doubt.sqrt() * noise())
        };
        self.write(&(0..self.axes.len()).map(score).collect::<Vec<_>>(), genes, inputs);
    }

    /// Makes a body plausible, by easing whichever measurement is the most surprising given all the others.
    pub(super) fn temper(&self, genes: &mut [f64], inputs: &[Input]) {
        /// How much of its surprise a measurement gives up in one go.
        const EASING: f64 = 0.25;
        let mut scores: Vec<_> =
            self.axes.iter().map(|axis| (genes[axis.input] - axis.mean) / axis.deviation).collect();
        let mut pulls: Vec<_> = self.precision.iter().map(|row| dot(row, &scores)).collect();
        // The squared Mahalanobis distance is χ² distributed. By Wilson and Hilferty, 1 body in 10,000 is past this.
        let ninth = 2.0 / (9.0 * self.axes.len() as f64);
        let limit = self.axes.len() as f64 * (1.0 - ninth + 3.72 * ninth.sqrt()).powi(3);
        while dot(&scores, &pulls) > limit {
            let surprise = |axis: usize| pulls[axis].powi(2) / self.precision[axis][axis];
            let Some(axis) = (0..scores.len()).max_by(|&a, &b| surprise(a).total_cmp(&surprise(b))) else { break };
            let change = -EASING * pulls[axis] / self.precision[axis][axis];
            scores[axis] += change;
            pulls.iter_mut().zip(&self.precision[axis]).for_each(|(pull, entry)| *pull += change * entry);
        }
        self.write(&scores, genes, inputs);
    }

    fn write(&self, scores: &[f64], genes: &mut [f64], inputs: &[Input]) {
        for (axis, score) in self.axes.iter().zip(scores) {
            genes[axis.input] = inputs[axis.input].shifted(axis.mean + score * axis.deviation, 0.0);
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gauss–Jordan in place. The matrix is positive definite, so it needs no pivoting.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for at in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[at][at], 1.0);
        let scaled: Vec<_> = matrix[at].iter().map(|entry| entry / pivot).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&scaled).for_each(|(entry, by)| *entry -= factor * by);
        }
        matrix[at] = scaled;
    }
    matrix
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_matrix_is_inverted() {
        assert_eq!(super::inverse(vec![vec![4.0, 2.0], vec![2.0, 2.0]]), [[0.5, -0.5], [-0.5, 1.0]]);
    }
}

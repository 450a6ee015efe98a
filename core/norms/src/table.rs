//! What norms are learned from.

/// The inputs of one case, by their names.
pub type Inputs = serde_json::Map<String, serde_json::Value>;

/// Accepted cases, one in each row.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// Of each case.
    pub inputs: Vec<Inputs>,
    /// What was measured.
    pub numbers: Vec<Column>,
    /// For each fact, such as a count: its value in each case that it applies to.
    pub facts: Vec<Vec<Option<String>>>,
}

/// One number of each case.
#[derive(Clone, Debug)]
pub struct Column {
    /// NaN where a case lacks it.
    pub values: Vec<f64>,
    /// A difference up to this never counts, however exact the formula is.
    pub least_limit: f64,
    /// Whether it grows in step with the scale of the image.
    pub is_length: bool,
    /// If it is a position: a number for the axis that it is on. Only distances along one axis mean anything.
    pub axis: Option<usize>,
}

impl Column {
    /// Lengths that are known to 1 of their unit.
    pub fn lengths(values: Vec<f64>) -> Self {
        Self { values, least_limit: 1.0, is_length: true, axis: None }
    }
}

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub(crate) fn root_mean_square(values: impl Iterator<Item = f64>) -> f64 {
    mean(values.map(|value| value * value)).sqrt()
}

pub(crate) fn standard_deviation(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let mean = mean(values.clone());
    root_mean_square(values.map(|value| value - mean))
}

/// Of two in the middle, the greater. NaN if there are none.
pub(crate) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

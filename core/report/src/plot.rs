//! A number of an order among those of the accepted cases.

use serde::Serialize;

/// A number against the input that it depends on most.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plot {
    /// What the number is.
    pub title: String,
    /// The name of the input.
    pub input: String,
    /// The input and the number of some accepted cases.
    pub accepted: Vec<[f64; 2]>,
    /// Those of the order.
    pub order: [f64; 2],
    /// The least and the greatest number that would pass.
    pub range: [f64; 2],
    /// Whether the accepted cases are shown as if their other inputs were the order's.
    pub is_adjusted: bool,
}

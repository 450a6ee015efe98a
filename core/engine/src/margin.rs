//! How near an image is to its limits, for a search to steer by.

/// The room between one reading and one bound of the limit on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Margin {
    /// The metric's name.
    pub metric: String,
    /// The object's name; `None` for the whole image.
    pub object: Option<String>,
    /// The part of the object, such as a seam.
    pub part: Option<String>,
    /// The key of the bound in a profile: `min` or `max`.
    pub bound: &'static str,
    /// In the metric's unit. It is negative past the bound.
    pub room: f64,
}

/// A part of one version of a picture, encoded anew for a page to show.
#[derive(Debug)]
pub struct Plate {
    /// 0 for the baseline, and 1 for the candidate.
    pub side: usize,
    /// The layer of the objects that lie on it.
    pub layer: String,
    /// Its left, top, right and bottom edge, in the objects' coordinates.
    pub frame: [f64; 4],
    /// Such as `image/png`.
    pub media_type: &'static str,
    /// Its file.
    pub bytes: Vec<u8>,
}

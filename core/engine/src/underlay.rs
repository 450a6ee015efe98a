use imvar_api::Grid;

/// The picture that regions were found in.
#[derive(Debug)]
pub struct Backdrop {
    /// Where its voxels lie.
    pub grid: Grid,
    /// The value of each, such as a Hounsfield unit, slice by slice and row by row.
    pub values: Vec<f32>,
    /// The values that are shaded black and white.
    pub window: [f32; 2],
}

/// What a person needs to read an image's regions: the picture under them, and the file's own way to count slices.
#[derive(Debug, Default)]
pub struct Underlay {
    /// The picture, if there is one to show.
    pub backdrop: Option<Backdrop>,
    /// The file that the picture is from, unless that is the image itself.
    pub source: Option<String>,
    /// Why the picture is not the one that was asked for, as a sentence.
    pub warning: Option<String>,
    /// The image's grid as its file has it.
    pub grid: Option<Grid>,
    /// For each slice of that grid, the number that the file gives it, if any.
    pub slice_numbers: Vec<Option<i64>>,
}

//! The keys of the attributes of a scan and its regions.

/// Of a region. Integer: its value in the label image, or its segment's number.
pub const LABEL: &str = "label";
/// Of a region. Text: what a DICOM segmentation calls it.
pub const SEGMENT: &str = "segment";
/// Of the scene. Flag: whether the file says how the grid lies in the patient.
pub const ORIENTED: &str = "oriented";

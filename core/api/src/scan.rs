//! What is known of a scan and its regions, and how two scans on different grids are compared.

pub use crate::facts::scan::{Difference, LABEL, Qform, Region, SEGMENT, Scan, Statistics};
pub use crate::regrid::{Coarseness, CommonGrid, resampled};

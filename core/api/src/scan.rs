//! What is known of a scan and its regions, and how two scans on different grids are compared.

pub use crate::facts::scan::{
    BURDEN, Difference, LABEL, Pose, PoseBasis, Qform, Region, RegionKind, SEGMENT, Scan, Statistics,
};
pub use crate::regrid::{Coarseness, CommonGrid, resampled};
pub use crate::sampling::Sampling;

//! Decodes pictures. It knows no domain.

pub mod tiff;

//! Decodes, aligns and compares pictures. It knows no domain.
//!
//! A file is [opened](decode::Source::open) without decoding a pixel, and then read as a [`Picture`], or row by row. Two
//! pictures are [compared](compare) into cells that changed, which are gathered into [`patches`].

pub mod compare;
pub mod decode;
pub mod patches;
mod picture;
mod resample;
pub mod tiff;

pub use picture::{Picture, Rgb};

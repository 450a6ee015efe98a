//! Reads regions from DICOM, NIfTI, PNG and TIFF, and lays two scans on one grid.
//!
//! A format hands over one slice at a time, which is turned into runs at once, so a volume is never in memory whole.
//! No message quotes a DICOM header, which may hold a patient's name.

mod formats;
mod grids;
mod options;
mod pairing;
mod regions;
mod samples;
mod underlay;

use std::path::Path;

use imvar_api::{Match, Scene, Setting, Settings, Space};
use imvar_engine::{Backdrop, Domain, ReadError, Reader, Underlay};
use options::Options;

/// The domain of scans and label images.
#[derive(Clone, Copy, Debug)]
pub struct Medical;

impl Domain for Medical {
    fn name(&self) -> &'static str {
        "medical"
    }

    fn noun(&self) -> &'static str {
        "region"
    }

    fn space(&self) -> Space {
        Space::VOXELS
    }

    fn recognises(&self, path: &Path) -> bool {
        formats::Format::of(path).is_some()
    }

    fn claims(&self, path: &Path) -> bool {
        formats::Format::of(path).is_some_and(|format| !format.is_photograph(path))
    }

    fn settings(&self) -> &'static [Setting] {
        options::SETTINGS
    }

    fn reader(&self, settings: &Settings) -> Result<Box<dyn Reader>, String> {
        Ok(Box::new(Options::new(settings)?))
    }
}

impl Reader for Options {
    fn read(&self, path: &Path) -> Result<Scene<'static>, ReadError> {
        regions::read(path, self).map_err(ReadError::new)
    }

    fn backdrop(&self, path: &Path) -> Option<Backdrop> {
        self.underlay(path).backdrop
    }

    fn underlay(&self, path: &Path) -> Underlay {
        underlay::read(path, self)
    }

    fn reconcile(&self, versions: [Scene<'static>; 2]) -> Result<[Scene<'static>; 2], String> {
        Ok(grids::reconcile(versions))
    }

    fn pair(&self, baseline: &Scene, candidate: &Scene) -> Vec<Match> {
        pairing::pair(baseline, candidate)
    }
}

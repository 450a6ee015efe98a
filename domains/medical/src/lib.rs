//! Reads regions from DICOM, NIfTI, NRRD, MetaImage, PNG and TIFF, and lays two scans on one grid.
//!
//! A format hands over one slice at a time, which is turned into runs at once, so a mask is never in memory whole.
//! No message quotes a header, which may hold a patient's name.

mod differences;
mod formats;
mod grids;
mod intensity;
mod labels;
mod mask;
mod options;
mod pairing;
mod pose;
mod reading;
mod regions;
mod samples;
mod tracking;
mod unapplied;
mod underlay;
mod values;
mod visits;

use std::path::{Path, PathBuf};

use imvar_api::{Match, Scene, Setting, Settings, Space};
use imvar_engine::{Domain, ReadError, Reader, Underlay};
use mask::Mask;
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

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["png", "tif", "tiff"]
    }

    fn parts(&self, path: &Path) -> Vec<PathBuf> {
        formats::parts(path)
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
        reading::one(path, self).map(Mask::into_scene).map_err(ReadError::new)
    }

    fn read_together(&self, paths: [&Path; 2]) -> Option<[Result<Scene<'static>, ReadError>; 2]> {
        Some(reading::both(paths, self).map(|mask| mask.map(Mask::into_scene).map_err(ReadError::new)))
    }

    fn follow(&self, paths: &[&Path]) -> Option<Vec<Result<Scene<'static>, ReadError>>> {
        let masks = tracking::follow(paths, self, self.visits.as_ref()?);
        Some(masks.into_iter().map(|mask| mask.map(Mask::into_scene).map_err(ReadError::new)).collect())
    }

    fn as_if_at(&self, places: [&Path; 2]) -> Option<Box<dyn Reader>> {
        Some(Box::new(self.placed(places)?))
    }

    fn underlay(&self, path: &Path) -> Underlay {
        underlay::read(path, self)
    }

    fn reconcile(&self, versions: [Scene<'static>; 2]) -> Result<[Scene<'static>; 2], String> {
        Ok(grids::reconcile(versions, self.allows_for_grids))
    }

    fn pair(&self, baseline: &Scene, candidate: &Scene) -> Vec<Match> {
        pairing::pair(baseline, candidate)
    }
}

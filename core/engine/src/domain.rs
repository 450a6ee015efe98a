use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use imvar_api::{Comparison, Match, Scene, Setting, Settings, Space};

use crate::{Gauge, Overlay, Plate, ReadError, RestChange, Sameness, Underlay};

/// A field of work: its file formats, and what an object is in them.
pub trait Domain: Send + Sync {
    /// The value of `domain` in a profile, and the name of the profile that its files get by default.
    fn name(&self) -> &'static str;

    /// What its users call an object, such as "piece".
    fn noun(&self) -> &'static str;

    /// The kind of scene that it reads.
    fn space(&self) -> Space;

    /// Whether a path is one of its images. That may be a folder, as a series of slices is.
    fn recognises(&self, path: &Path) -> bool;

    /// Whether an image gets this domain's profile when none is named. A file type with many uses may not.
    fn claims(&self, path: &Path) -> bool {
        self.recognises(path)
    }

    /// The extensions of which it [claims](Self::claims) some files, and another domain the others.
    fn shared_extensions(&self) -> &'static [&'static str] {
        &[]
    }

    /// The other files that are read with one of its images, such as the voxels that a header names.
    fn parts(&self, _path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Those of its [`parts`](Self::parts) that a copy of an image cannot do without, as it can without overviews.
    fn essential_parts(&self, path: &Path) -> Vec<PathBuf> {
        self.parts(path)
    }

    /// The size in bytes past which it reads no file, so that a generator which writes on can be ended.
    fn largest_file(&self) -> u64 {
        u64::MAX
    }

    /// Learns what some accepted images of one model have in common, as bytes that a cache can keep.
    fn calibrate(&self, _accepted: &[Scene]) -> Vec<u8> {
        Vec::new()
    }

    /// The gauge of a model, from its [calibration](Self::calibrate). Without one, only the metrics of plugins get norms.
    fn gauge(&self, _calibration: &[u8]) -> Option<Box<dyn Gauge>> {
        None
    }

    /// The keys of a profile's `[reader]` table.
    fn settings(&self) -> &'static [Setting];

    /// A reader with these settings, which already have their declared types. An error is a sentence for the user.
    fn reader(&self, settings: &Settings) -> Result<Box<dyn Reader>, String>;
}

/// A [`Domain`] with its settings.
pub trait Reader: Send + Sync {
    /// Reads an image. Whatever in it is no object must be a [leftover](Scene::leftovers) of the scene, or an error.
    fn read(&self, path: &Path) -> Result<Scene<'static>, ReadError>;

    /// Reads a baseline and a candidate, if how one is best read depends on the other.
    fn read_together(&self, _paths: [&Path; 2]) -> Option<[Result<Scene<'static>, ReadError>; 2]> {
        None
    }

    /// Reads the images of one subject in the order of their dates, and gives a thing one name in all of them. `None`, for
    /// any paths and for none, if that takes nothing but to [`read`](Self::read) each.
    fn follow(&self, _paths: &[&Path]) -> Option<Vec<Result<Scene<'static>, ReadError>>> {
        None
    }

    /// Lays a baseline and a candidate on each other, if the domain judges by ink. This takes the place of reading and
    /// pairing them, and of [`compare_rest`](Self::compare_rest). If they are alike `enough`, it may stop short of their
    /// objects. An error is that of each version that has one.
    fn overlay(&self, _paths: [&Path; 2], _enough: Sameness) -> Option<Result<Overlay, [Option<ReadError>; 2]>> {
        None
    }

    /// A reader for copies of a baseline and a candidate, which looks beside these paths for the files that its settings
    /// name. `None` if they name none.
    fn as_if_at(&self, _places: [&Path; 2]) -> Option<Box<dyn Reader>> {
        None
    }

    /// Reads only the objects that differ between a baseline and a candidate, if that is much quicker than reading both.
    fn excerpt(&self, _paths: [&Path; 2]) -> Option<Excerpt> {
        None
    }

    /// Reads the picture to draw an image's objects on, with all else that a page says of it.
    fn underlay(&self, _path: &Path) -> Underlay {
        Underlay::default()
    }

    /// The parts of a baseline and a candidate that a page shows, if the images are pictures. `comparison` is what was
    /// read of them.
    fn plates(&self, _paths: [Option<&Path>; 2], _comparison: &Comparison) -> Vec<Plate> {
        Vec::new()
    }

    /// Puts a baseline and a candidate in the same terms, such as one grid or one spelling of names, before they are
    /// paired. An error says why they cannot be compared.
    fn reconcile(&self, versions: [Scene<'static>; 2]) -> Result<[Scene<'static>; 2], String> {
        Ok(versions)
    }

    /// Says which object is which in two versions. An object in no match was removed or added.
    fn pair(&self, baseline: &Scene, candidate: &Scene) -> Vec<Match>;

    /// Pairs two versions as [`pair`](Self::pair) does, and sets apart the pairs that a plugin which
    /// [ignores unchanged objects](imvar_api::Invariant::IGNORES_UNCHANGED) can do without.
    fn pair_edits(&self, baseline: &Scene, candidate: &Scene) -> Edits {
        Edits { matches: self.pair(baseline, candidate), unchanged: Vec::new() }
    }

    /// How far a scene's lines may be from the truth, as those of a raster are. Limits in millimetres widen by that.
    fn uncertainty_mm(&self, _scene: &Scene) -> f64 {
        0.0
    }

    /// Says how the leftovers of two versions differ. A domain that has harmless ways to rewrite them allows for those.
    fn compare_rest(&self, comparison: &Comparison) -> Vec<RestChange> {
        RestChange::exact(comparison)
    }

    /// Reads an image for a person to look at, with the names in it that a profile's `[reader]` can use. It may take
    /// one that [`read`](Self::read) refuses for having no objects.
    fn survey(&self, path: &Path) -> Result<(Scene<'static>, Vec<Handle>), ReadError> {
        Ok((self.read(path)?, Vec::new()))
    }
}

/// A class, an id or a layer, and what was made of the things that have it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
pub struct Handle {
    /// As a profile would write it.
    pub name: String,
    /// How many of them were read as what: a role's name, `furniture` or `rest`.
    pub read_as: BTreeMap<&'static str, usize>,
}

impl Handle {
    /// A name with its counts.
    pub fn new(name: &str, read_as: BTreeMap<&'static str, usize>) -> Self {
        Self { name: name.to_owned(), read_as }
    }
}

/// Two versions without the objects that are the same in both.
#[derive(Debug)]
pub struct Excerpt {
    /// What is left of the baseline and of the candidate.
    pub scenes: [Scene<'static>; 2],
    /// The index that each object of the baseline has in the whole of it.
    pub places: Vec<usize>,
    /// How many objects are left out of each.
    pub left_out: usize,
}

/// Which object is which, with the unchanged ones apart. Each list is in the order of the baseline.
#[derive(Debug)]
pub struct Edits {
    /// The pairs that may have changed.
    pub matches: Vec<Match>,
    /// The indices of each other pair, which lies in place. A [`Match`] would take thirteen times the memory.
    pub unchanged: Vec<[u32; 2]>,
}

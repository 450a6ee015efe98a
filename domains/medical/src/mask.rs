//! An image's regions, and all else that its scene is made of.

use imvar_api::scan::{self, Difference, RegionKind, Scan, Statistics};
use imvar_api::{Grid, Run, Scene, SceneBuilder, Space};

use crate::formats::Volume;
use crate::unapplied::Unapplied;

#[derive(Clone)]
pub(crate) struct Mask {
    format: &'static str,
    pub(crate) grid: Grid,
    pub(crate) regions: Vec<Region>,
    pub(crate) scan: Scan,
    rest: Vec<(&'static str, i64)>,
    unapplied: Unapplied,
}

#[derive(Clone, Default)]
pub(crate) struct Region {
    pub(crate) name: String,
    pub(crate) label: Option<i64>,
    pub(crate) segment: Option<String>,
    pub(crate) runs: Vec<Run>,
    pub(crate) intensity: Option<Statistics>,
    /// Of a patch in which two images differ.
    pub(crate) difference: Option<Difference>,
    pub(crate) kind: RegionKind,
    pub(crate) merged_into: Option<String>,
}

/// Stands for a version that is sound, where the other is an error.
impl Default for Mask {
    fn default() -> Self {
        let grid = Grid {
            size: [1; 3],
            origin: [0.0; 3],
            steps: glam::DMat3::IDENTITY.to_cols_array_2d(),
            is_physical: false,
        };
        Self::new(&Volume::<()>::new("", grid, false, Vec::new()))
    }
}

impl Mask {
    /// With what a file's header says, and no regions yet.
    pub(crate) fn new<T>(volume: &Volume<T>) -> Self {
        let scan = Scan {
            is_oriented: volume.is_oriented,
            qform: volume.qform.into(),
            stated_spacing: volume.stated_spacing.into(),
            ..Scan::default()
        };
        let (format, grid, rest) = (volume.format, volume.grid, volume.rest.clone());
        Self { format, grid, regions: Vec::new(), scan, rest, unapplied: volume.unapplied.clone() }
    }

    pub(crate) fn region(&self, name: &str) -> Option<&Region> {
        self.regions.iter().find(|region| region.name == name)
    }

    /// Leaves out of two versions' headers what may differ between them.
    pub(crate) fn reconcile_headers(&mut self, candidate: &mut Self, is_threshold: bool) {
        let are_of_one_format = self.format == candidate.format;
        Unapplied::reconcile([&mut self.unapplied, &mut candidate.unapplied], are_of_one_format, is_threshold);
    }

    pub(crate) fn into_scene(self) -> Scene<'static> {
        let mut scene = SceneBuilder::new(Space::VOXELS, self.format);
        *scene.grid(self.grid).scan() = self.scan;
        for Region { name, label, segment, runs, intensity, difference, kind, merged_into } in self.regions {
            scene.object(&name).runs(runs).region(scan::Region {
                label: label.into(),
                segment: segment.map(Into::into).into(),
                intensity: intensity.into(),
                difference: difference.into(),
                kind,
                merged_into: merged_into.map(Into::into).into(),
            });
        }
        self.rest.into_iter().for_each(|(name, digest)| _ = scene.rest(name).digest(digest));
        self.unapplied.into_header().write_to(&mut scene);
        scene.finish()
    }
}

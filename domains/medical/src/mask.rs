//! An image's regions, and all else that its scene is made of.

use imvar_api::{Grid, Leftover, Run, Scene, SceneBuilder, Space, Value, scan};

use crate::formats::Volume;
use crate::intensity::Statistics;

pub(crate) struct Mask {
    format: &'static str,
    pub(crate) grid: Grid,
    pub(crate) regions: Vec<Region>,
    facts: Vec<(&'static str, Value<'static>)>,
    rest: Vec<(&'static str, i64)>,
    /// Why the scan beside it gave no intensities.
    pub(crate) image_unread: Option<String>,
}

#[derive(Default)]
pub(crate) struct Region {
    pub(crate) name: String,
    pub(crate) label: Option<i64>,
    pub(crate) segment: Option<String>,
    pub(crate) runs: Vec<Run>,
    pub(crate) intensity: Option<Statistics>,
    /// Of a patch in which two images differ.
    pub(crate) difference: Option<[f64; 3]>,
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
        let facts = [(scan::ORIENTED, volume.is_oriented.into())].into_iter().chain(volume.facts.clone()).collect();
        let (format, grid, rest) = (volume.format, volume.grid, volume.rest.clone());
        Self { format, grid, regions: Vec::new(), facts, rest, image_unread: None }
    }

    pub(crate) fn state(&mut self, key: &'static str, values: impl IntoIterator<Item = impl Into<Value<'static>>>) {
        self.facts.extend(values.into_iter().map(|value| (key, value.into())));
    }

    pub(crate) fn into_scene(self) -> Scene<'static> {
        let mut scene = SceneBuilder::new(Space::VOXELS, self.format);
        scene.grid(self.grid);
        self.facts.into_iter().for_each(|(key, value)| _ = scene.attribute(key, value));
        self.image_unread.inspect(|why| _ = scene.attribute(scan::IMAGE_UNREAD, why.as_str()));
        for Region { name, label, segment, runs, intensity, difference } in self.regions {
            let mut region = scene.object(&name);
            region.runs(runs);
            label.inspect(|&label| _ = region.attribute(scan::LABEL, label));
            segment.inspect(|segment| _ = region.attribute(scan::SEGMENT, segment.as_str()));
            intensity.into_iter().flatten().for_each(|number| _ = region.attribute(scan::INTENSITY, number));
            difference.into_iter().flatten().for_each(|number| _ = region.attribute(scan::DIFFERENCE, number));
        }
        self.rest.into_iter().for_each(|(name, digest)| _ = scene.rest(name).attribute(Leftover::DIGEST, digest));
        scene.finish()
    }
}

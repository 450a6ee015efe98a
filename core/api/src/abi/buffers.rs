//! A scene as it crosses the boundary: borrowed, never copied.

use std::borrow::Cow;

use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RSlice, RStr};

use crate::facts::{ObjectFacts, SceneFacts};
use crate::scene::Format;
use crate::scene::rows::{AttributeRow, LeftoverRow, ObjectRow, PathExtras, PathRow, Span};
use crate::{Grid, Run, Scene, Space};

#[repr(C)]
#[derive(StableAbi)]
pub(super) struct Buffers<'a> {
    space: Space,
    format: Format,
    grid: ROption<Grid>,
    facts: &'a SceneFacts,
    text: RStr<'a>,
    own_attributes: RSlice<'a, AttributeRow>,
    objects: RSlice<'a, ObjectRow>,
    object_facts: RSlice<'a, ObjectFacts>,
    leftovers: RSlice<'a, LeftoverRow>,
    attributes: RSlice<'a, AttributeRow>,
    keys: RSlice<'a, Span>,
    paths: RSlice<'a, PathRow>,
    path_extras: RSlice<'a, PathExtras>,
    points: RSlice<'a, [f64; 2]>,
    ordinates: RSlice<'a, f64>,
    runs: RSlice<'a, Run>,
}

impl<'a> Buffers<'a> {
    pub(super) fn of(scene: &'a Scene) -> Self {
        Self {
            space: scene.space,
            format: scene.format,
            grid: scene.grid.into(),
            facts: &scene.facts,
            text: RStr::from_str(&scene.text),
            own_attributes: RSlice::from_slice(&scene.own_attributes),
            objects: RSlice::from_slice(&scene.objects),
            object_facts: RSlice::from_slice(&scene.object_facts),
            leftovers: RSlice::from_slice(&scene.leftovers),
            attributes: RSlice::from_slice(&scene.attributes),
            keys: RSlice::from_slice(&scene.keys),
            paths: RSlice::from_slice(&scene.paths),
            path_extras: RSlice::from_slice(&scene.path_extras),
            points: RSlice::from_slice(&scene.points),
            ordinates: RSlice::from_slice(&scene.ordinates),
            runs: RSlice::from_slice(&scene.runs),
        }
    }

    pub(super) fn scene(&self) -> Scene<'a> {
        Scene {
            space: self.space,
            format: self.format,
            grid: self.grid.into_option(),
            facts: Cow::Borrowed(self.facts),
            text: self.text.as_str().into(),
            own_attributes: self.own_attributes.as_slice().into(),
            objects: self.objects.as_slice().into(),
            object_facts: self.object_facts.as_slice().into(),
            leftovers: self.leftovers.as_slice().into(),
            attributes: self.attributes.as_slice().into(),
            keys: self.keys.as_slice().into(),
            paths: self.paths.as_slice().into(),
            path_extras: self.path_extras.as_slice().into(),
            points: self.points.as_slice().into(),
            ordinates: self.ordinates.as_slice().into(),
            runs: self.runs.as_slice().into(),
        }
    }
}

//! What a domain read from an image, in flat buffers that a plugin borrows without copying.

mod builder;
mod leftover;
mod object;
mod path;
mod region;
pub(crate) mod rows;
mod value;

use std::borrow::Cow;

use abi_stable::StableAbi;
use serde::{Deserialize, Serialize};

pub use builder::{ObjectBuilder, PathBuilder, SceneBuilder};
pub use leftover::Leftover;
pub use object::Object;
pub use path::{Path, Role};
pub use region::{Grid, Lay, Run};
use rows::{AttributeRow, LeftoverRow, ObjectRow, PathRow, Span};
pub use value::Value;

use crate::abi::wire::wire;

/// What a scene's coordinates mean. Later versions may add more.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, StableAbi, Serialize, Deserialize)]
pub struct Space(u32);

wire!(Space { 0 });

impl Space {
    /// Millimetres on a sheet, with y upward.
    pub const PLANE: Self = Self(0);
    /// Degrees of longitude and latitude on WGS 84, with heights in metres.
    pub const GLOBE: Self = Self(1);
    /// Runs of voxels on a [`Grid`].
    pub const VOXELS: Self = Self(2);

    /// What messages call it; `other` for a space of a later version.
    pub fn name(self) -> &'static str {
        ["plane", "globe", "voxels"].get(self.0 as usize).unwrap_or(&"other")
    }
}

/// Named objects with attributes and geometry in physical units.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene<'a> {
    pub(crate) space: Space,
    pub(crate) format: Span,
    pub(crate) grid: Option<Grid>,
    /// The attributes of the scene itself.
    pub(crate) facts: Cow<'a, [AttributeRow]>,
    pub(crate) objects: Cow<'a, [ObjectRow]>,
    pub(crate) attributes: Cow<'a, [AttributeRow]>,
    pub(crate) paths: Cow<'a, [PathRow]>,
    pub(crate) points: Cow<'a, [[f64; 2]]>,
    pub(crate) heights: Cow<'a, [f64]>,
    pub(crate) runs: Cow<'a, [Run]>,
    /// Every name, key and text value, end to end.
    pub(crate) text: Cow<'a, str>,
    pub(crate) leftovers: Cow<'a, [LeftoverRow]>,
}

wire!(Scene<'_> { space, format, grid, facts, objects, attributes, paths, points, heights, runs, text, leftovers });

impl Scene<'_> {
    /// What the coordinates mean.
    pub fn space(&self) -> Space {
        self.space
    }

    /// A word for the format that the scene was read from. It is only good for telling whether two are the same.
    pub fn format(&self) -> &str {
        self.text(self.format)
    }

    /// The grid of a scene in [`Space::VOXELS`].
    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// The keys and values that describe the scene as a whole.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, Value<'_>)> + Clone {
        self.facts.iter().map(|row| row.resolve(self))
    }

    /// The pieces, features or regions.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = Object<'_>> + Clone {
        (0..self.objects.len()).map(|index| self.object(index))
    }

    /// The object at an index.
    ///
    /// # Panics
    ///
    /// If there are not that many objects.
    #[inline]
    pub fn object(&self, index: usize) -> Object<'_> {
        Object { scene: self, row: &self.objects[index], index }
    }

    /// All that the image holds besides its objects.
    pub fn leftovers(&self) -> impl ExactSizeIterator<Item = Leftover<'_>> + Clone {
        (0..self.leftovers.len()).map(|index| self.leftover(index))
    }

    /// The leftover at an index.
    ///
    /// # Panics
    ///
    /// If there are not that many.
    pub fn leftover(&self, index: usize) -> Leftover<'_> {
        Leftover::new(self, &self.leftovers[index], index)
    }

    #[inline]
    fn text(&self, span: Span) -> &str {
        // An empty text is the usual layer and label, and checking its bounds would read memory for nothing. A literal ""
        // points at no memory, which makes comparing it dozens of times slower on processors with AVX-512.
        if span.start == span.end { &self.text[..0] } else { &self.text[span.range()] }
    }
}

//! What a domain read from an image, in flat buffers that a plugin borrows without copying.

mod builder;
mod format;
mod leftover;
mod object;
mod path;
mod region;
pub(crate) mod rows;

use std::borrow::Cow;

use abi_stable::StableAbi;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

pub use builder::{ObjectBuilder, PathBuilder, SceneBuilder};
pub use format::Aspect;
pub(crate) use format::Format;
pub use leftover::Leftover;
pub use object::Object;
pub use path::{Path, Role};
pub use region::{Grid, Lay, Run};
pub use rows::AttributeKey;
use rows::{AttributeRow, LeftoverRow, ObjectRow, PathExtras, PathRow, Span, ValueRow};

use crate::facts::map::{Map, Raster};
use crate::facts::scan::Scan;
use crate::facts::{ObjectFacts, SceneFacts, piece};
use crate::{HeaderField, Value};

/// What a scene's coordinates mean.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, StableAbi, Serialize, Deserialize)]
pub struct Space(u32);

impl Space {
    /// Millimetres on a sheet, with y upward.
    pub const PLANE: Self = Self(0);
    /// Degrees of longitude and latitude on WGS 84, with heights in metres.
    pub const GLOBE: Self = Self(1);
    /// Runs of voxels on a [`Grid`].
    pub const VOXELS: Self = Self(2);
    /// Pixels from the top left corner of a [picture](crate::picture), with y downward.
    pub const PIXELS: Self = Self(3);

    /// What messages call it.
    pub fn name(self) -> &'static str {
        ["plane", "globe", "voxels", "pixels"][self.0 as usize]
    }
}

/// Named objects with attributes and geometry in physical units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene<'a> {
    pub(crate) space: Space,
    pub(crate) format: Format,
    pub(crate) grid: Option<Grid>,
    pub(crate) facts: Cow<'a, SceneFacts>,
    pub(crate) own_attributes: Cow<'a, [AttributeRow]>,
    pub(crate) object_facts: Cow<'a, [ObjectFacts]>,
    pub(crate) objects: Cow<'a, [ObjectRow]>,
    pub(crate) attributes: Cow<'a, [AttributeRow]>,
    /// Those of its attributes, each once.
    pub(crate) keys: Cow<'a, [Span]>,
    pub(crate) paths: Cow<'a, [PathRow]>,
    pub(crate) path_extras: Cow<'a, [PathExtras]>,
    pub(crate) points: Cow<'a, [[f64; 2]]>,
    /// The heights and the measures of points.
    pub(crate) ordinates: Cow<'a, [f64]>,
    pub(crate) runs: Cow<'a, [Run]>,
    /// Every name, key and text value, end to end.
    pub(crate) text: Cow<'a, str>,
    pub(crate) leftovers: Cow<'a, [LeftoverRow]>,
}

impl Scene<'_> {
    /// What the coordinates mean.
    pub fn space(&self) -> Space {
        self.space
    }

    /// A word for the format that the scene was read from. To know what that can hold, ask [`states`](Self::states).
    pub fn format(&self) -> &str {
        self.text(self.format.name)
    }

    /// Whether its format is able to state an aspect, in terms that hold in other formats too.
    pub fn states(&self, aspect: Aspect) -> bool {
        self.format.has(aspect)
    }

    /// The size of a pixel, if it is a pattern that was traced from a raster.
    pub fn pixel_mm(&self) -> Option<f64> {
        self.attributes().find(|(key, _)| *key == piece::PIXEL_MM)?.1.as_number()
    }

    /// What is known of it as a map.
    pub fn map(&self) -> &Map {
        &self.facts.map
    }

    /// What is known of its cells, if it is a raster map.
    pub fn raster(&self) -> Option<&Raster> {
        self.facts.raster.as_ref().into_option()
    }

    /// What is known of it as a scan.
    pub fn scan(&self) -> &Scan {
        &self.facts.scan
    }

    /// All those, for plugins that are a command.
    #[doc(hidden)]
    pub fn facts(&self) -> serde_json::Value {
        serde_json::json!(self.facts)
    }

    /// The fields of its file that the reader made no use of.
    #[doc(hidden)]
    pub fn header(&self) -> &[HeaderField] {
        &self.facts.header
    }

    /// The grid of a scene in [`Space::VOXELS`].
    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// The keys and values that describe the scene as a whole.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, Value<'_>)> + Clone {
        self.own_attributes.iter().map(|row| (row.key(self), row.value(self)))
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

    /// The same scene with only the objects at these indices. It borrows their content.
    #[doc(hidden)]
    pub fn with_only(&self, objects: &[usize]) -> Scene<'_> {
        Scene {
            space: self.space,
            format: self.format,
            grid: self.grid,
            facts: Cow::Borrowed(&self.facts),
            own_attributes: Cow::Borrowed(&self.own_attributes),
            object_facts: Cow::Borrowed(&self.object_facts),
            objects: objects.iter().map(|&index| self.objects[index]).collect(),
            attributes: Cow::Borrowed(&self.attributes),
            keys: Cow::Borrowed(&self.keys),
            paths: Cow::Borrowed(&self.paths),
            path_extras: Cow::Borrowed(&self.path_extras),
            points: Cow::Borrowed(&self.points),
            ordinates: Cow::Borrowed(&self.ordinates),
            runs: Cow::Borrowed(&self.runs),
            text: Cow::Borrowed(&self.text),
            leftovers: Cow::Borrowed(&self.leftovers),
        }
    }

    /// A test whether one of its objects has the very same [attributes](Object::attributes) as one of another scene, in the
    /// same order.
    #[doc(hidden)]
    pub fn attribute_test<'s>(&'s self, other: &'s Scene) -> impl Fn(Object, Object) -> bool + 's {
        let other_keys: HashMap<_, _> = other.keys.iter().map(|&key| other.text(key)).zip(0..).collect();
        let namesake = |&key: &Span| other_keys.get(self.text(key)).copied().map(AttributeKey);
        let namesakes: Vec<_> = self.keys.iter().map(namesake).collect();
        move |own, others| {
            let is_same = |(own, others): (&AttributeRow, &AttributeRow)| {
                namesakes[own.key.0 as usize] == Some(others.key)
                    && match (own.value, others.value) {
                        // As bytes, texts need no check that they start and end with a whole character.
                        (ValueRow::Text(own), ValueRow::Text(others)) => {
                            self.text.as_bytes()[own.range()] == other.text.as_bytes()[others.range()]
                        }
                        (own, others) => own == others,
                    }
            };
            let (own, others) =
                (&self.attributes[own.row.attributes.range()], &other.attributes[others.row.attributes.range()]);
            own.len() == others.len() && own.iter().zip(others).all(is_same)
        }
    }

    /// Sets the [change](piece::Text::change) of each line of text on a piece.
    #[doc(hidden)]
    pub fn set_text_changes(&mut self, object: usize, changes: impl IntoIterator<Item = piece::TextChange>) {
        if let [ObjectFacts::Piece(piece)] = &mut self.object_facts.to_mut()[self.objects[object].facts.range()] {
            piece.texts.iter_mut().zip(changes).for_each(|(text, change)| text.change = change);
        }
    }

    /// All that the image holds besides its objects.
    pub fn leftovers(&self) -> impl ExactSizeIterator<Item = Leftover<'_>> + Clone {
        (0..self.leftovers.len()).map(|index| self.leftover(index))
    }

    /// Each [`Leftover::doubt`].
    pub fn doubts(&self) -> impl Iterator<Item = &str> {
        self.leftovers().filter_map(|leftover| leftover.doubt())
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

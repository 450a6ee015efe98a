use kurbo::{Point, Rect, Vec2};

use crate::Stroke;

/// A sheet of lines and text in millimetres, with y upward.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Drawing {
    /// What it was read from.
    pub format: Format,
    /// In the order in which they are painted.
    pub strokes: Vec<Stroke>,
    /// Its lines of text.
    pub labels: Vec<Label>,
    /// What might show, and could not be applied.
    pub unread: Vec<Unread>,
    /// The file's own nesting. The first is the sheet, and a parent comes before its children.
    pub groups: Vec<Group>,
    /// The part that a viewer shows and a printer prints, if the file says. Lines outside it are read too.
    pub page: Option<Rect>,
}

/// A file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// SVG, compressed or not.
    #[default]
    Svg,
    /// DXF, as text.
    Dxf,
}

/// An element or an entity, with all that it draws.
#[derive(Debug)]
#[non_exhaustive]
pub struct Group {
    /// The group that it is in.
    pub parent: Option<usize>,
    /// Its id, if a person seems to have chosen it; of a block, its name.
    pub name: Option<String>,
    /// What it is.
    pub nature: Nature,
    /// A line for each.
    tags: String,
}

/// What the format says of a [`Group`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Nature {
    /// Nothing special.
    Plain,
    /// A block of a DXF, where it is inserted.
    Block,
    /// A block with lines on layer 1 that nothing inserts. A viewer does not show it, and a cutter's program does.
    SpareBlock,
    /// A dimension, a leader, or something in paper space.
    Annotation,
}

impl Group {
    /// What a user can call it: its layer names, id and classes or, in a DXF, its layer and then its type.
    pub fn tags(&self) -> impl Iterator<Item = &str> + Clone {
        self.tags.split_terminator('\n')
    }
}

/// One line of text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    /// Its words, with single spaces between them.
    pub text: String,
    /// Where it is anchored; of a caption that follows a line, the middle of that line.
    pub at: Point,
    /// From the foot of its letters to their top. Zero for a caption that follows a line.
    pub up: Vec2,
    /// Its place in [`Drawing::groups`].
    pub group: usize,
}

impl Label {
    /// `None` if it has no words.
    pub(crate) fn new(text: &str, at: Point, up: Vec2, group: usize) -> Option<Self> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        (!text.is_empty()).then_some(Self { text, at, up, group })
    }
}

/// Something that might change what shows, and of which only a fingerprint is known.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unread {
    /// A noun for it, such as "embedded picture".
    pub what: String,
    /// The same for the same content, in one build of the program.
    pub digest: u64,
    /// A ring around it, if it has a place of its own.
    pub frame: Vec<Point>,
    /// Its place in [`Drawing::groups`].
    pub group: usize,
}

impl Unread {
    pub(crate) fn new(what: impl Into<String>, digest: u64, group: usize) -> Self {
        Self { what: what.into(), digest, frame: Vec::new(), group }
    }
}

impl Drawing {
    pub(crate) fn group<'t>(
        &mut self,
        parent: Option<usize>,
        name: Option<String>,
        nature: Nature,
        tags: impl IntoIterator<Item = &'t str>,
    ) -> usize {
        let tags = tags.into_iter().flat_map(|tag| [tag, "\n"]).collect();
        self.groups.push(Group { parent, name, nature, tags });
        self.groups.len() - 1
    }
}

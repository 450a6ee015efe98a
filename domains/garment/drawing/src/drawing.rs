use kurbo::{Point, Rect, Vec2};

use crate::{Ink, Stroke};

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
    /// The size of a raster's pixel. No line is known much better than that.
    pub pixel_mm: Option<f64>,
}

/// A file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// SVG, compressed or not.
    #[default]
    Svg,
    /// DXF, as text or binary.
    Dxf,
    /// PDF, with each page a sheet.
    Pdf,
    /// PDF, with a sheet that is put together from several pages.
    TiledPdf,
    /// Likewise, with a page that shows the sheet in small.
    TiledPdfWithCover,
    /// A plotter's HPGL.
    Hpgl,
    /// PNG, TIFF or JPEG, whose lines were traced.
    Raster,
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
    /// A dimension, a leader, something in paper space, or a page of instructions.
    Annotation,
    /// What only helps to put a sheet together: the frames, rulers and numbers that its tiles repeat, and a cover's
    /// small picture of the whole.
    Tiling,
    /// Small, crowded ink in a raster. It is lettering or a picture, and cannot be read.
    Clutter,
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
    /// Whether it is a fault of the file, such as a missing page, whatever another version has.
    pub is_fault: bool,
}

impl Unread {
    pub(crate) fn new(what: impl Into<String>, digest: u64, group: usize) -> Self {
        Self { what: what.into(), digest, frame: Vec::new(), group, is_fault: false }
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

    /// Adds the lines of one path. Where they only go round the fill before them, they take its place.
    pub(crate) fn paint(&mut self, mut strokes: Vec<Stroke>) {
        let first = self.strokes.len().saturating_sub(strokes.len());
        let is_its_fill = |(fill, line): (&Stroke, &Stroke)| {
            fill.pen.ink == Ink::FillOnly && line.pen.ink != Ink::FillOnly && fill.is_drawn_by(&line.points)
        };
        if self.strokes.len() >= strokes.len() && self.strokes[first..].iter().zip(&strokes).all(is_its_fill) {
            for (fill, line) in self.strokes.drain(first..).zip(&mut strokes) {
                line.pen.is_filled = fill.pen.is_filled;
            }
        }
        self.strokes.extend(strokes);
    }
}

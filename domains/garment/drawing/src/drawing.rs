use std::rc::Rc;

use kurbo::{Point, Rect, Size};

use crate::area::FillRule;
use crate::clip::Clip;
use crate::paint::Paint;
use crate::visibility::{Canvas, Painting};
use crate::{Label, Pixels, Scan, Stroke, StrokeStyle};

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
    /// The paper of each sheet, if the file has several or is tiled. They are laid side by side.
    pub sheets: Vec<Rect>,
    /// How it is cut into pages, if it is.
    pub tiling: Option<Tiling>,
    /// The ink of a raster. Its strokes are only what was traced from that.
    pub scan: Option<Scan>,
}

/// The pages that a tiled PDF is put together from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tiling {
    /// The size of a tile's page.
    pub paper: Size,
    /// Where the page of each tile lies.
    pub tiles: Vec<Point>,
    /// Where the pages lie that show the sheet in small. That picture is no ink, since it only repeats the sheet.
    pub covers: Vec<Rect>,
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
    /// PNG, TIFF, JPEG or a scan in a PDF, whose lines were traced.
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
}

impl Group {
    /// What a user can call it: its layer names, id and classes or, in a DXF, its layer and then its type.
    pub fn tags(&self) -> impl Iterator<Item = &str> + Clone {
        self.tags.split_terminator('\n')
    }
}

/// Something that might change what shows, and is neither lines nor text. Only a fingerprint of it is known or, of a
/// picture, its pixels.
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
    /// Those of a picture that could be decoded. Its frame starts at the first pixel, and runs along the first row.
    pub pixels: Option<Pixels>,
    pub(crate) painting: Option<Painting>,
}

impl Unread {
    pub(crate) fn new(what: impl Into<String>, digest: u64, group: usize) -> Self {
        Self { what: what.into(), digest, frame: Vec::new(), group, is_fault: false, pixels: None, painting: None }
    }

    /// Puts it on a canvas as a picture, which hides what is under its frame unless it has holes.
    pub(crate) fn paint(&mut self, canvas: &mut Canvas, clip: Option<&Rc<Clip>>, opacity: f32, is_off: bool) {
        let is_opaque = self.pixels.as_ref().is_some_and(|pixels| pixels.is_opaque);
        let paint = Paint::MANY_COLOURS.faded(opacity * if is_opaque { 1.0 } else { Paint::SEE_THROUGH });
        let order = canvas.next(clip);
        let fill = (!is_off).then(|| canvas.fill(order, paint, vec![self.frame.clone()].into(), FillRule::NonZero));
        self.painting = Some(Painting { order, line: Some(paint), fill, is_off });
    }
}

impl Drawing {
    pub(crate) fn group<'t>(
        &mut self,
        parent: Option<usize>,
        name: Option<String>,
        nature: Nature,
        names: impl IntoIterator<Item = &'t str>,
    ) -> usize {
        /// Enough for an id and a few classes, so that most tags take one allocation.
        const USUAL_BYTES: usize = 56;
        let mut tags = String::new();
        for tag in names {
            tags.reserve(if tags.is_empty() { USUAL_BYTES } else { 0 });
            tags.extend([tag, "\n"]);
        }
        self.groups.push(Group { parent, name, nature, tags });
        self.groups.len() - 1
    }

    /// Adds the lines of one path. Where they only go round the fill before them, they take its place.
    pub(crate) fn paint(&mut self, mut strokes: Vec<Stroke>) {
        let first = self.strokes.len().saturating_sub(strokes.len());
        let is_its_fill = |(fill, line): (&Stroke, &Stroke)| {
            fill.pen.style == StrokeStyle::FillOnly
                && line.pen.style != StrokeStyle::FillOnly
                && (fill.pen.is_white || !line.pen.is_white)
                && fill.pen.painting.is_off == line.pen.painting.is_off
                && fill.is_drawn_by(&line.points)
        };
        if self.strokes.len() >= strokes.len() && self.strokes[first..].iter().zip(&strokes).all(is_its_fill) {
            for (fill, line) in self.strokes.drain(first..).zip(&mut strokes) {
                (line.pen.is_filled, line.pen.painting.fill) = (fill.pen.is_filled, fill.pen.painting.fill);
                line.pen.is_white &= fill.pen.is_white;
            }
        }
        self.strokes.extend(strokes);
    }

    /// Takes out the strokes that have no ink. Those that name a seam stay, and so do those that a viewer can switch on.
    pub(crate) fn drop_hidden(&mut self) {
        self.strokes
            .retain(|stroke| !stroke.ink().is_empty() || stroke.pen.painting.is_off || stroke.pen.seam.is_some());
    }
}

//! What one page paints, before any of it is clipped: a tile's lines go on past its edge, and so tell where it belongs.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Dict, Object};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, Paint, SoftMask, TransformExt, interpret_page,
};
use imvar_engine::ReadError;
use kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Vec2};

use super::survey::{self, Survey};
use crate::clip::Clip;
use crate::flatten::{Flattener, is_flat};
use crate::paper::Whites;
use crate::plotter::Plotter;
use crate::typeset::{Letter, Row};
use crate::{Drawing, Format, Ink, MM_PER_INCH, Nature, Pen, Stroke, Unread, dashes, digest};

/// In all pages together.
const MOST_POINTS: usize = 16_000_000;
/// The size of a font, in the units of its letters.
const EM: f64 = 1000.0;

/// The interpreter looks up in a document which layers to leave out. This one has none.
static WITHOUT_LAYERS: LazyLock<Option<Pdf>> = LazyLock::new(|| {
    let objects = "1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj 2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj \
        3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 1 1]>> endobj";
    Pdf::new(format!("%PDF-1.4\n{objects}\ntrailer <</Root 1 0 R>>\n%%EOF").into_bytes()).ok()
});

/// In millimetres from its lower left corner, as a viewer turns it.
pub(super) struct Page {
    pub(super) bounds: Rect,
    /// Its groups are those of the whole drawing.
    pub(super) content: Drawing,
    /// By group.
    clips: HashMap<usize, Rc<Clip>>,
}

impl Page {
    pub(super) fn clip(&self, group: usize) -> Option<&Clip> {
        self.clips.get(&group).map(Rc::as_ref)
    }

    /// Whether a place of something in this group is on the paper, and not clipped away.
    pub(super) fn shows(&self, group: usize, place: Point) -> bool {
        self.holds(place) && self.clip(group).is_none_or(|clip| clip.shows(place))
    }

    pub(super) fn holds(&self, place: Point) -> bool {
        self.bounds.inflate(Clip::SLACK_MM, Clip::SLACK_MM).contains(place)
    }
}

/// A drawing that has only its groups yet, and the pages.
pub(super) fn read_all(pdf: &Pdf) -> Result<(Drawing, Vec<Page>), ReadError> {
    let mut drawing = Drawing { format: Format::Pdf, ..Drawing::default() };
    drawing.group(None, None, Nature::Plain, []);
    let (cache, mut survey, mut layers) = (InterpreterCache::new(), Survey::default(), HashMap::new());
    let (mut settings, has_failed) = (InterpreterSettings::default(), Arc::new(AtomicBool::new(false)));
    let warned = Arc::clone(&has_failed);
    settings.warning_sink = Arc::new(move |_| warned.store(true, Ordering::Relaxed));
    let layerless = WITHOUT_LAYERS.as_ref().unwrap_or(pdf).xref();

    let (mut pages, mut points) = (Vec::new(), 0);
    for (number, page) in (1..).zip(pdf.pages().iter()) {
        let fault = |problem: String| ReadError::new(format!("page {number} {problem}"));
        survey.page(page).map_err(fault)?;
        let unit = page.raw().get::<f64>("UserUnit").filter(|&unit| unit > 0.0).unwrap_or(1.0) * MM_PER_INCH / 72.0;
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, f64::from(width) * unit, f64::from(height) * unit);
        let to_sheet = page.initial_transform(false).to_kurbo().then_scale(unit);
        let mut painter = Painter::new(bounds, &mut drawing, &mut layers, std::mem::take(&mut survey.forms));
        // The interpreter drops a clip that holds all of this box, but a tile's lines are wanted beyond its page.
        let everywhere = Rect::new(-1e7, -1e7, 1e7, 1e7);
        interpret_page(
            page,
            &mut Context::new(to_sheet, everywhere, &cache, layerless, settings.clone()),
            &mut painter,
        );
        let mut read = painter.finish().map_err(fault)?;
        if has_failed.swap(false, Ordering::Relaxed) {
            let whole = survey::fingerprint(&Object::Dict(page.raw().clone()));
            read.content.unread.push(Unread::new("page with a font or a picture that cannot be read", whole, 0));
        }
        points += read.content.strokes.iter().map(|stroke| stroke.points.len()).sum::<usize>();
        if points > MOST_POINTS {
            return Err(fault(format!("takes the file past the limit of {} million points", MOST_POINTS / 1_000_000)));
        }
        pages.push(read);
    }
    survey.unread.sort_by_key(|unread| unread.digest);
    survey.unread.dedup_by(|a, b| (&a.what, a.digest) == (&b.what, b.digest));
    drawing.unread.extend(survey.unread.into_iter().chain(survey::hidden_layers(pdf)));
    Ok((drawing, pages))
}

struct Painter<'d> {
    page: Page,
    /// For its groups.
    drawing: &'d mut Drawing,
    /// The group of each layer, by its name.
    layers: &'d mut HashMap<String, usize>,
    forms: std::vec::IntoIter<Option<String>>,
    /// The clips and the marked content that are open, and the layer that holds inside each.
    clips: Vec<(Rc<Clip>, Option<usize>)>,
    marks: Vec<Option<usize>>,
    opacities: Vec<f32>,
    flattener: Flattener,
    row: Option<(Row, bool)>,
    whites: Whites,
    fault: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Colour {
    White,
    Other(u64),
    Pattern,
}

impl<'d> Painter<'d> {
    fn new(
        bounds: Rect,
        drawing: &'d mut Drawing,
        layers: &'d mut HashMap<String, usize>,
        forms: Vec<Option<String>>,
    ) -> Self {
        Self {
            page: Page { bounds, content: Drawing::default(), clips: HashMap::new() },
            drawing,
            layers,
            forms: forms.into_iter(),
            clips: Vec::new(),
            marks: Vec::new(),
            opacities: Vec::new(),
            flattener: Flattener::default(),
            row: None,
            whites: Whites::default(),
            fault: None,
        }
    }

    fn finish(mut self) -> Result<Page, String> {
        self.end_row();
        let strokes = &self.page.content.strokes;
        let mut whites = Whites { labels: self.whites.labels, strokes: Vec::new() };
        whites.strokes.extend((0..strokes.len()).filter(|&index| strokes[index].pen.colour == WHITE));
        // A blank tile is often painted white, and is no sheet for a dark screen.
        if whites.strokes.len() == strokes.len() && strokes.iter().all(|stroke| stroke.pen.ink == Ink::FillOnly) {
            (self.page.content.strokes, whites.strokes) = (Vec::new(), Vec::new());
        }
        whites.settle(&mut self.page.content);
        self.fault.map_or(Ok(self.page), |problem| Err(format!("has a line that {problem}")))
    }

    /// A group for the next thing that is painted.
    fn element(&mut self) -> usize {
        let (marked, of_form) = (self.marks.last().copied().flatten(), self.clips.last().and_then(|it| it.1));
        let group = self.drawing.group(Some(marked.or(of_form).unwrap_or(0)), None, Nature::Plain, []);
        self.page.clips.extend(self.clips.last().map(|(clip, _)| (group, Rc::clone(clip))));
        group
    }

    fn layer(&mut self, name: String) -> usize {
        *self.layers.entry(name).or_insert_with_key(|name| self.drawing.group(Some(0), None, Nature::Plain, [&**name]))
    }

    /// `None` if it does not show.
    fn colour(&self, paint: &Paint) -> Option<Colour> {
        let colour = match paint {
            Paint::Color(colour) => match colour.to_rgba().to_rgba8() {
                [.., 0] => return None,
                [255, 255, 255, _] => Colour::White,
                [red, green, blue, _] => Colour::Other(u32::from_be_bytes([0, red, green, blue]).into()),
            },
            Paint::Pattern(_) => Colour::Pattern,
        };
        self.opacities.iter().all(|&opacity| opacity > 0.0).then_some(colour)
    }

    /// The points of each subpath, and the number of its segments.
    fn flatten(&mut self, path: &[PathEl], to_sheet: Affine, closes: bool) -> Vec<(Vec<Point>, usize)> {
        let mut plotter = Plotter::default();
        plotter.follow(path);
        let subpaths = plotter.finish();
        let lines = subpaths.iter().map(|it| Ok((self.flattener.points(it, to_sheet, closes)?, it.ends.len())));
        lines.collect::<Result<_, String>>().unwrap_or_else(|problem| {
            self.fault.get_or_insert(problem);
            Vec::new()
        })
    }

    fn paint(&mut self, path: &[PathEl], to_sheet: Affine, colour: Colour, ink: Ink) {
        let (is_fill, group) = (ink == Ink::FillOnly, self.element());
        let mut lines = self.flatten(path, to_sheet, is_fill);
        lines.retain(|(points, _)| !is_fill || !is_flat(points));
        if is_fill && colour == Colour::Pattern {
            let frames = lines.into_iter().map(|(frame, _)| Unread { frame, ..Unread::new("pattern fill", 0, group) });
            return self.page.content.unread.extend(frames);
        }
        let number =
            if let Colour::Other(number) = colour { number } else { WHITE + u64::from(colour == Colour::Pattern) };
        let pen = Pen { ink, colour: number, is_filled: is_fill && colour != Colour::White, group, ..Pen::default() };
        let strokes = lines.into_iter().map(|(points, segments)| Stroke::new(points, segments, pen.clone())).collect();
        self.page.content.paint(if is_fill { dashes::joined(strokes) } else { strokes });
    }

    fn end_row(&mut self) {
        if let Some((row, is_white)) = self.row.take() {
            if is_white { &mut self.whites.labels } else { &mut self.page.content.labels }.extend(row.finish());
        }
    }

    fn clip_to(&mut self, path: &[PathEl], layer: Option<usize>) {
        let rings = self.flatten(path, Affine::IDENTITY, true).into_iter().map(|(points, _)| points).collect();
        let (outer, outer_layer) = self.clips.last().cloned().unzip();
        self.clips.push((Clip::new(vec![rings], outer), layer.or(outer_layer.flatten())));
    }
}

/// The [`Pen::colour`] of white.
const WHITE: u64 = 0xff_ffff;

impl<'a> Device<'a> for Painter<'_> {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(colour) = self.colour(&props.paint) else { return };
        let ink = match mode {
            DrawMode::Invisible => return,
            DrawMode::Fill(_) => Ink::FillOnly,
            DrawMode::Stroke(line) | DrawMode::FillAndStroke(_, line) => {
                /// The interpreter writes this for a length of 0.
                const NO_GAP: f32 = 0.01;
                let (dashes, scale) = (&line.dash_array, props.transform.determinant().abs().sqrt());
                let has_gaps = dashes.iter().chain(dashes).skip(1).step_by(2).any(|&gap| gap > NO_GAP);
                let tenths: Vec<_> = dashes.iter().map(|&it| (10.0 * f64::from(it) * scale).round() as u64).collect();
                if has_gaps { Ink::Dashed(digest(tenths)) } else { Ink::Solid }
            }
        };
        self.paint(path.elements(), props.transform, colour, ink);
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(colour) = self.colour(&props.paint).filter(|_| !matches!(mode, DrawMode::Invisible)) else { return };
        let (group, is_white) = (self.element(), colour == Colour::White);
        for glyph in run.glyphs() {
            let to_sheet = props.transform * glyph.transform();
            let text = glyph.as_unicode().map(|text| match text {
                BfString::Char(letter) => letter.to_string(),
                BfString::String(letters) => letters,
            });
            let is_legible =
                |text: &String| text.chars().all(|it| it.is_whitespace() || !(it.is_control() || it == '\u{fffd}'));
            let width = match (&**glyph, text.as_ref().is_some_and(is_legible)) {
                (Glyph::Outline(glyph), true) => glyph.advance_width(),
                (Glyph::Type3(glyph), true) => glyph.advance_width(),
                // Nothing says which letter it is, so it is compared by its shape.
                (Glyph::Outline(outline), false) => {
                    self.paint(outline.outline().elements(), to_sheet, colour, Ink::FillOnly);
                    continue;
                }
                (Glyph::Type3(drawn), false) => {
                    drawn.interpret(self, props.transform, glyph.transform(), &props.paint);
                    continue;
                }
            };
            let at = to_sheet * Point::ZERO;
            let [up, advance]: [Vec2; 2] =
                [Point::new(0.0, EM), Point::new(width.map_or(EM / 2.0, f64::from), 0.0)].map(|it| to_sheet * it - at);
            let letter = Letter { text: text.as_deref().unwrap_or_default(), at, up, advance, slack: 0.0, group };
            if at.is_finite() && !self.row.as_mut().is_some_and(|(row, white)| *white == is_white && row.takes(&letter))
            {
                self.end_row();
                self.row = Some((Row::new(&letter), is_white));
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let stream = match &image {
            Image::Stencil(stencil) => Object::Stream(stencil.stream().clone()),
            Image::Raster(raster) => Object::Stream(raster.stream().clone()),
        };
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into()).to_path(0.1);
        let frame = self.flatten(pixels.elements(), props.transform, true).pop().unwrap_or_default().0;
        let unread = Unread::new("embedded picture", survey::fingerprint(&stream), self.element());
        self.page.content.unread.push(Unread { frame, ..unread });
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        self.clip_to(rect.to_path(0.1).elements(), None);
    }

    /// The interpreter does not say when it enters a form, but each starts with a clip to its box. An upright rectangle
    /// of the page's own comes the other way.
    fn push_clip_path(&mut self, clip: &ClipPath) {
        let is_a_box = matches!(clip.path.elements(), [PathEl::MoveTo(_), PathEl::LineTo(_), _, _, PathEl::ClosePath]);
        let layer = is_a_box.then(|| self.forms.next()).flatten().flatten().map(|name| self.layer(name));
        self.clip_to(clip.path.elements(), layer);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(&mut self, opacity: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {
        self.opacities.push(opacity);
    }

    fn pop_transparency_group(&mut self) {
        self.opacities.pop();
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict<'_>>) {
        let own = properties.filter(|_| tag == b"OC").and_then(survey::layer_name).map(|name| self.layer(name));
        self.marks.push(own.or(self.marks.last().copied().flatten()));
    }

    fn end_marked_content(&mut self) {
        self.marks.pop();
    }
}

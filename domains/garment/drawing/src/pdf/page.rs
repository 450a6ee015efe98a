//! What one page paints, before any of it is clipped: a tile's lines go on past its edge, and so tell where it belongs.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Dict, Object};
use hayro_interpret::pattern::Pattern;
use hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, StrokeProps, TransformExt, interpret_page,
};
use imvar_engine::ReadError;
use kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Vec2};

use super::layers::{Layer, LayerStates};
use super::picture;
use super::survey::{self, Survey};
use crate::area::{Area, FillRule, Rings};
use crate::clip::Clip;
use crate::flatten::{Flattener, is_flat};
use crate::paint::Paint;
use crate::plotter::Plotter;
use crate::typeset::{Placed, Typesetter};
use crate::visibility::{Canvas, Painting};
use crate::{Drawing, Format, MM_PER_INCH, Nature, Pen, Pixels, Stroke, StrokeStyle, Unread, dashes, digest, label};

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
    pub(super) canvas: Canvas,
    /// By group.
    clips: HashMap<usize, Rc<Clip>>,
}

impl Page {
    /// Its strokes, but for those that show only on a colour, such as its own white background.
    pub(super) fn lines(&self) -> impl Iterator<Item = &Stroke> + Clone {
        self.content.strokes.iter().filter(|stroke| !stroke.pen.is_white)
    }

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
    let (cache, mut survey, mut shared) = (InterpreterCache::new(), Survey::default(), Shared::default());
    survey.layers = LayerStates::of(pdf);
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
        let forms = std::mem::take(&mut survey.forms);
        let mut painter = Painter::new(bounds, &mut drawing, &mut shared, &survey.layers, forms);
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
    drawing.unread.extend(survey.unread);
    Ok((drawing, pages))
}

/// What the pages of a file have in common.
#[derive(Default)]
struct Shared {
    /// The group of each layer, by its name.
    layers: HashMap<String, usize>,
    outlines: HashMap<u128, Arc<BezPath>>,
    /// By fingerprint. Tiles may each place the same picture.
    pictures: HashMap<u64, Option<Pixels>>,
}

/// The group of the innermost layer that has a name, and whether any layer is off.
#[derive(Clone, Copy, Default)]
struct Layering {
    group: Option<usize>,
    is_off: bool,
}

struct Painter<'d> {
    page: Page,
    /// For its groups.
    drawing: &'d mut Drawing,
    shared: &'d mut Shared,
    states: &'d LayerStates,
    forms: std::vec::IntoIter<Option<Layer>>,
    /// The clips and the marked content that are open, and the layers that hold inside each.
    clips: Vec<(Rc<Clip>, Layering)>,
    marks: Vec<Layering>,
    opacities: Vec<f32>,
    flattener: Flattener,
    typesetter: Typesetter,
    fault: Option<String>,
}

impl<'d> Painter<'d> {
    fn new(
        bounds: Rect,
        drawing: &'d mut Drawing,
        shared: &'d mut Shared,
        states: &'d LayerStates,
        forms: Vec<Option<Layer>>,
    ) -> Self {
        Self {
            page: Page { bounds, content: Drawing::default(), canvas: Canvas::default(), clips: HashMap::new() },
            drawing,
            shared,
            states,
            forms: forms.into_iter(),
            clips: Vec::new(),
            marks: Vec::new(),
            opacities: Vec::new(),
            flattener: Flattener::default(),
            typesetter: Typesetter::default(),
            fault: None,
        }
    }

    fn finish(mut self) -> Result<Page, String> {
        self.page.content.labels = self.typesetter.finish();
        self.fault.map_or(Ok(self.page), |problem| Err(format!("has a line that {problem}")))
    }

    /// A group for the next thing that is painted, and whether that is on a layer that is off.
    fn element(&mut self) -> (usize, bool) {
        let marked = self.marks.last().copied().unwrap_or_default();
        let of_form = self.clips.last().map(|&(_, layering)| layering).unwrap_or_default();
        let group = self.drawing.group(Some(marked.group.or(of_form.group).unwrap_or(0)), None, Nature::Plain, []);
        self.page.clips.extend(self.clips.last().map(|(clip, _)| (group, Rc::clone(clip))));
        (group, marked.is_off || of_form.is_off)
    }

    fn next_order(&mut self) -> u32 {
        self.page.canvas.next(self.clips.last().map(|(clip, _)| clip))
    }

    fn within(&mut self, outer: Layering, layer: Option<Layer>) -> Layering {
        let Some(Layer { name, is_off }) = layer else { return outer };
        let group = name.map(|name| {
            let groups = self.shared.layers.entry(name);
            *groups.or_insert_with_key(|name| self.drawing.group(Some(0), None, Nature::Plain, [&**name]))
        });
        Layering { group: group.or(outer.group), is_off: is_off || outer.is_off }
    }

    fn opacity(&self, mask: Option<&SoftMask>, blend_mode: BlendMode) -> f32 {
        let own = if mask.is_some() || blend_mode != BlendMode::Normal { Paint::SEE_THROUGH } else { 1.0 };
        own * self.opacities.last().unwrap_or(&1.0)
    }

    /// `None` if it is wholly transparent.
    fn paint_of(&self, props: &DrawProps) -> Option<Paint> {
        let paint = match &props.paint {
            hayro_interpret::Paint::Color(colour) => Paint::of_rgba(colour.to_rgba().to_rgba8()),
            _ if is_tiled(props) => Paint::MANY_COLOURS.faded(Paint::SEE_THROUGH),
            hayro_interpret::Paint::Pattern(_) => Paint::MANY_COLOURS,
        };
        Some(paint.faded(self.opacity(props.soft_mask.as_ref(), props.blend_mode))).filter(|paint| paint.opacity > 0.0)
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

    fn pen(&mut self, paint: Paint) -> Pen {
        let ((group, is_off), order) = (self.element(), self.next_order());
        let painting = Painting { order, line: Some(paint), fill: None, is_off };
        Pen { colour: digest(paint.colour), is_white: !paint.shows_on_paper(), painting, group, ..Pen::default() }
    }

    fn fill(&mut self, path: &[PathEl], to_sheet: Affine, paint: Paint, rule: FillRule, is_tiled: bool) {
        let mut pen = Pen { style: StrokeStyle::FillOnly, is_filled: paint.shows_on_paper(), ..self.pen(paint) };
        let mut lines = self.flatten(path, to_sheet, true);
        lines.retain(|(points, _)| !is_flat(points));
        let rings = Rings::from(lines.iter().map(|(points, _)| points.clone()).collect::<Vec<_>>());
        (pen.width_mm, pen.painting.line) = (rings.mean_width_mm, None);
        if !pen.painting.is_off && !lines.is_empty() {
            pen.painting.fill = Some(self.page.canvas.fill(pen.painting.order, paint, rings, rule));
        }
        if !is_tiled {
            let strokes = lines.into_iter().map(|(points, segments)| Stroke::new(points, segments, pen.clone()));
            self.page.content.paint(dashes::joined(strokes.collect()));
        } else if !pen.painting.is_off {
            let frames =
                lines.into_iter().map(|(frame, _)| Unread { frame, ..Unread::new("pattern fill", 0, pen.group) });
            self.page.content.unread.extend(frames);
        }
    }

    fn stroke(&mut self, path: &[PathEl], to_sheet: Affine, paint: Paint, line: &StrokeProps) {
        /// The interpreter writes this for a length of 0.
        const NO_GAP: f32 = 0.01;
        let scale = to_sheet.determinant().abs().sqrt();
        let mut pen = Pen { width_mm: f64::from(line.line_width) * scale, ..self.pen(paint) };
        let lengths = line.dash_array.iter().map(|&length| f64::from(length) * scale);
        pen.dashes = dashes::Dashes::of(lengths.clone()).filter(|dashes| dashes.gap_mm > f64::from(NO_GAP) * scale);
        if pen.dashes.is_some() {
            let tenths: Vec<_> = lengths.map(|length| (10.0 * length).round() as u64).collect();
            pen.style = StrokeStyle::Dashed(digest(tenths));
        }
        let lines = self.flatten(path, to_sheet, false).into_iter();
        let strokes: Vec<_> = lines.map(|(points, segments)| Stroke::new(points, segments, pen.clone())).collect();
        strokes.iter().for_each(|stroke| self.page.canvas.cover_with(stroke));
        self.page.content.paint(strokes);
    }

    fn clip_to(&mut self, path: &[PathEl], rule: FillRule, layer: Option<Layer>) {
        let rings = self.flatten(path, Affine::IDENTITY, true).into_iter().map(|(points, _)| points).collect();
        let (outer, outer_layering) = self.clips.last().cloned().unzip();
        let layering = self.within(outer_layering.unwrap_or_default(), layer);
        self.clips.push((Clip::new(vec![Area::new(rings, rule)], outer), layering));
    }
}

fn is_tiled(props: &DrawProps) -> bool {
    matches!(&props.paint, hayro_interpret::Paint::Pattern(pattern) if matches!(**pattern, Pattern::Tiling(_)))
}

fn rule_of(rule: hayro_interpret::FillRule) -> FillRule {
    if rule == hayro_interpret::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero }
}

impl<'a> Device<'a> for Painter<'_> {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(paint) = self.paint_of(&props) else { return };
        match mode {
            DrawMode::Invisible => {}
            DrawMode::Fill(rule) => {
                self.fill(path.elements(), props.transform, paint, rule_of(*rule), is_tiled(&props));
            }
            DrawMode::Stroke(line) | DrawMode::FillAndStroke(_, line) => {
                self.stroke(path.elements(), props.transform, paint, line);
            }
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(paint) = self.paint_of(&props).filter(|_| !matches!(mode, DrawMode::Invisible)) else { return };
        let Pen { group, painting, .. } = self.pen(paint);
        for glyph in run.glyphs() {
            let to_sheet = props.transform * glyph.transform();
            let text = glyph.as_unicode().map(|text| match text {
                BfString::Char(letter) => letter.to_string(),
                BfString::String(letters) => letters,
            });
            let is_legible = |text: &String| {
                !text.is_empty() && text.chars().all(|it| it.is_whitespace() || !(it.is_control() || it == '\u{fffd}'))
            };
            let (width, outline) = match (&**glyph, text.as_ref().is_some_and(is_legible)) {
                (Glyph::Outline(glyph), true) => {
                    let known = self.shared.outlines.entry(glyph.identifier().cache_key());
                    (glyph.advance_width(), Some(Arc::clone(known.or_insert_with(|| Arc::new(glyph.outline())))))
                }
                (Glyph::Type3(glyph), true) => (glyph.advance_width(), None),
                // Nothing says which letter it is, so it is compared by its shape.
                (Glyph::Outline(glyph), false) => {
                    self.fill(glyph.outline().elements(), to_sheet, paint, FillRule::NonZero, false);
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
            let glyph = outline.map(|outline| label::Glyph { outline, scale: to_sheet.with_translation(Vec2::ZERO) });
            if at.is_finite() && up.is_finite() && advance.is_finite() {
                let text = text.as_deref().unwrap_or_default();
                self.typesetter.set(Placed { text, at, up, advance, slack: 0.0, group, painting, glyph });
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let stream = match &image {
            Image::Stencil(stencil) => stencil.stream().clone(),
            Image::Raster(raster) => raster.stream().clone(),
        };
        let (group, is_off) = self.element();
        let is_off = is_off || stream.dict().get::<Dict>("OC").is_some_and(|entry| self.states.layer(&entry).is_off);
        let mut picture = Unread::new("embedded picture", survey::fingerprint(&Object::Stream(stream)), group);
        let area = Rect::new(0.0, 0.0, image.width().into(), image.height().into()).to_path(0.1);
        let Some((frame, _)) = self.flatten(area.elements(), props.transform, true).pop() else { return };
        let pixels = self.shared.pictures.entry(picture.digest).or_insert_with(|| picture::decoded(&image));
        (picture.pixels, picture.frame) = (pixels.clone().filter(|_| frame.len() > 4), frame);
        let opacity = self.opacity(props.soft_mask.as_ref(), props.blend_mode);
        picture.paint(&mut self.page.canvas, self.clips.last().map(|(clip, _)| clip), opacity, is_off);
        self.page.content.unread.push(picture);
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        self.clip_to(rect.to_path(0.1).elements(), FillRule::NonZero, None);
    }

    /// The interpreter does not say when it enters a form, but each starts with a clip to its box. An upright rectangle
    /// of the page's own comes the other way.
    fn push_clip_path(&mut self, clip: &ClipPath) {
        let is_a_box = matches!(clip.path.elements(), [PathEl::MoveTo(_), PathEl::LineTo(_), _, _, PathEl::ClosePath]);
        let layer = is_a_box.then(|| self.forms.next()).flatten().flatten();
        self.clip_to(clip.path.elements(), rule_of(clip.fill), layer);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
        _: bool,
        _: bool,
    ) {
        self.opacities.push(opacity * self.opacity(mask.as_ref(), blend));
    }

    fn pop_transparency_group(&mut self) {
        self.opacities.pop();
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict<'_>>) {
        let layer = properties.filter(|_| tag == b"OC").map(|entry| self.states.layer(entry));
        let layering = self.within(self.marks.last().copied().unwrap_or_default(), layer);
        self.marks.push(layering);
    }

    fn end_marked_content(&mut self) {
        self.marks.pop();
    }
}

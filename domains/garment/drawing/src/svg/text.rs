//! A `text` element, as the lines of plain text that show.
//!
//! The font is not at hand, so the letters are placed by their usual widths.

use imvar_engine::ReadError;
use imvar_geometry::length;
use kurbo::{Point, Vec2};
use roxmltree::Node;
use svgtypes::LengthListParser;

use super::element::{parse, unreadable};
use super::shapes;
use super::style::Property;
use super::viewport::Frame;
use super::walk::{Context, Walk};
use crate::label::usual_width;
use crate::visibility::Painting;
use crate::{Label, Letter};

const SPANS: [&str; 6] = ["tspan", "textPath", "a", "flowPara", "flowSpan", "flowDiv"];
const XML: &str = "http://www.w3.org/XML/1998/namespace";

/// The state of laying out one `text` element. Places are in its own units.
#[derive(Default)]
struct Layout {
    lines: Vec<Line>,
    pen: Point,
    /// For each open span, what is left of its `x`, `y`, `dx` and `dy`, last first.
    lists: Vec<[Vec<f64>; 4]>,
    /// The first letter of the last line that `text-anchor` has yet to shift, where it started, and the share to shift by.
    chunk: (usize, f64, f64),
    /// Whether the last character was a space that swallows further ones, or there was none.
    swallows_spaces: bool,
}

/// How the characters of one span are set.
#[derive(Clone, Copy)]
struct Setting {
    font_size: f64,
    anchor_share: f64,
    keeps_spaces: bool,
    painting: Painting,
}

struct Line {
    anchor: Point,
    font_size: f64,
    /// The line that it follows, on the sheet. Its letters' x is then how far along that they are.
    path: Option<Vec<Point>>,
    letters: Vec<Letter>,
}

impl<'a> Walk<'a> {
    /// Splits the text wherever it starts a new line.
    pub(super) fn text(&mut self, text: Node<'a, 'a>, context: &Context<'a>) -> Result<(), ReadError> {
        let mut layout = Layout { swallows_spaces: true, ..Layout::default() };
        let order = self.canvas.next(context.clip.as_ref());
        self.span(text, context, order, &mut layout)?;
        layout.end_chunk();
        let labels = layout.lines.into_iter().filter_map(|line| line.into_label(context));
        let clipped = |label| if let Some(clip) = &context.clip { clip.cut_label(label) } else { Some(label) };
        self.drawing.labels.extend(labels.filter_map(clipped));
        Ok(())
    }

    fn span(
        &mut self,
        span: Node<'a, 'a>,
        context: &Context<'a>,
        order: u32,
        layout: &mut Layout,
    ) -> Result<(), ReadError> {
        let (frame, style) = (&context.frame, &context.style);
        let [x, y, dx, dy] = ["x", "y", "dx", "dy"].map(|attribute| lengths_last_first(span, attribute, frame));
        layout.lists.push([x?, y?, dx?, dy?]);
        match span.tag_name().name() {
            "textPath" => {
                let path = self.path_of(span, frame);
                let whole = path.as_deref().map_or(0.0, length) / frame.scale();
                let offset = parse(span, "startOffset")?.map_or(0.0, |offset| frame.resolve(offset, whole));
                layout.start_line(Point::new(offset, 0.0), frame.font_size, path);
                layout.lists.iter_mut().flatten().for_each(Vec::clear);
            }
            // Inkscape's flowed text, which browsers leave out and its users see.
            "flowRoot" => layout.pen = corner_of_region(span, frame)?,
            "flowPara" => {
                let left = layout.lines.last().map_or(layout.pen.x, |line| line.anchor.x);
                layout.start_line(Point::new(left, layout.pen.y + frame.font_size), frame.font_size, None);
            }
            _ => {}
        }

        let paints = [style.fill(&self.targets), style.stroke(&self.targets)].into_iter().flatten();
        let paint = paints.reduce(|fill, stroke| if fill.shows_on_paper() { fill } else { stroke });
        let paint = paint.filter(|_| frame.font_size > 0.0).map(|paint| paint.faded(context.opacity));
        let keeps_spaces = span.ancestors().find_map(|node| node.attribute((XML, "space"))) == Some("preserve");
        let anchor_share = match style.get(Property::TextAnchor) {
            Some("middle") => 0.5,
            Some("end") => 1.0,
            _ => 0.0,
        };
        for child in span.children() {
            if SPANS.contains(&child.tag_name().name()) {
                if let Some(inner) = self.enter(child, context)? {
                    let frame = Frame { to_sheet: frame.to_sheet, ..inner.frame };
                    self.span(child, &Context { frame, ..inner }, order, layout)?;
                }
            } else if let Some(words) = child.text().filter(|_| child.is_text()) {
                let painting = Painting { order, line: paint, ..Painting::default() };
                layout.write(words, Setting { font_size: frame.font_size, anchor_share, keeps_spaces, painting });
            }
        }
        layout.lists.pop();
        Ok(())
    }

    fn path_of(&mut self, span: Node, frame: &Frame) -> Option<Vec<Point>> {
        let path = self.targets.of(span).ok()?;
        self.expansion.admit(path, &self.targets).ok()?;
        let transform = path.attribute("transform").unwrap_or_default();
        let frame = frame.transformed(path, transform, None).ok()??;
        let subpaths = shapes::subpaths(path, &frame).ok()?;
        self.flattener.points(subpaths.first()?, frame.to_sheet, false).ok()
    }
}

impl Layout {
    fn start_line(&mut self, anchor: Point, font_size: f64, path: Option<Vec<Point>>) {
        self.end_chunk();
        self.lines.push(Line { anchor, font_size, path, letters: Vec::new() });
        (self.pen, self.chunk, self.swallows_spaces) = (anchor, (0, anchor.x, 0.0), true);
    }

    fn end_chunk(&mut self) {
        let (first, start, share) = self.chunk;
        let Some(line) = self.lines.last_mut() else { return };
        line.letters[first..].iter_mut().for_each(|letter| letter.centre.x -= share * (self.pen.x - start));
        self.chunk = (line.letters.len(), self.pen.x, 0.0);
    }

    fn write(&mut self, words: &str, setting: Setting) {
        // After those that have a place of their own, each character only follows the one before.
        let mut placed = self.lists.iter().flatten().map(Vec::len).fold(1, usize::max);
        for character in words.chars() {
            let is_space = character.is_ascii_whitespace();
            if is_space && self.swallows_spaces {
                continue;
            }
            if placed > 0 {
                placed -= 1;
                self.place_pen(setting, if placed == 0 { words.len() } else { 1 });
            }
            self.swallows_spaces = is_space && !setting.keeps_spaces;
            self.set(if is_space { ' ' } else { character }, setting);
        }
    }

    /// Takes the pen to the next character's own place, and makes room for about so many more.
    fn place_pen(&mut self, Setting { font_size, anchor_share, .. }: Setting, more: usize) {
        /// Few lines have more letters, and those find room as they grow.
        const USUAL_LETTERS: usize = 128;
        /// In sizes of the font. Converters round each span's y on its own.
        const SAME_LINE: f64 = 0.05;
        let [x, y, dx, dy] =
            [0, 1, 2, 3].map(|list| self.lists.iter_mut().fold(None, |outer, lists| lists[list].pop().or(outer)));
        let is_on_path = self.lines.last().is_some_and(|line| line.path.is_some());
        let y = y.filter(|_| !is_on_path).unwrap_or(self.pen.y) + dy.unwrap_or_default();
        let at = Point::new(x.unwrap_or(self.pen.x) + dx.unwrap_or_default(), y);
        match self.lines.last_mut() {
            Some(line) if line.letters.is_empty() && !is_on_path => (line.anchor, line.font_size) = (at, font_size),
            Some(line) if is_on_path || (y - line.anchor.y).abs() <= SAME_LINE * font_size => {}
            _ => self.start_line(at, font_size, None),
        }
        if x.is_some() {
            self.end_chunk();
        }
        let Some(line) = self.lines.last_mut() else { return };
        if self.chunk.0 == line.letters.len() {
            self.chunk = (self.chunk.0, at.x, anchor_share);
        }
        line.font_size = if line.letters.is_empty() { font_size } else { line.font_size };
        line.letters.reserve(more.min(USUAL_LETTERS));
        self.pen = at;
    }

    fn set(&mut self, character: char, Setting { font_size, painting, .. }: Setting) {
        let Some(line) = self.lines.last_mut() else { return };
        let advance = usual_width(character) * font_size;
        let centre = self.pen + Vec2::new(advance / 2.0, -Letter::RISE * font_size);
        let character = if painting.line.is_some() { character } else { ' ' };
        let follows_space = || line.letters[self.chunk.0..].last().is_some_and(|last| last.character.is_whitespace());
        if !(character.is_whitespace() && follows_space()) {
            line.letters.push(Letter::new(character, centre, painting, None));
        }
        self.pen.x += advance;
    }
}

impl Line {
    fn into_label(mut self, context: &Context) -> Option<Label> {
        /// How much wider or narrower than usual a font may be.
        const WIDTH_ERROR: f64 = 0.35;
        let (to_sheet, scale) = (context.frame.to_sheet, context.frame.scale());
        let Some(path) = self.path else {
            let up = to_sheet * (self.anchor - Vec2::new(0.0, self.font_size)) - to_sheet * self.anchor;
            self.letters.iter_mut().for_each(|letter| letter.centre = to_sheet * letter.centre);
            return Label::new(to_sheet * self.anchor, up, context.group, true).with_letters(self.letters);
        };

        let middle = imvar_geometry::stations(&path, 1).next().map_or(path[0], |station| station.point);
        let mut label = Label::new(middle, Vec2::ZERO, context.group, true);
        label.size_mm = self.font_size * scale;
        let (whole, mut segments) = (length(&path), path.windows(2).filter(|ends| ends[0] != ends[1]).peekable());
        let (mut passed, mut start, mut vector) = (0.0, path[0], Vec2::ZERO);
        for letter in &mut self.letters {
            let along = letter.centre.x * scale;
            while let Some(ends) = segments.next_if(|_| vector == Vec2::ZERO || passed + vector.length() < along) {
                (passed, start, vector) = (passed + vector.length(), ends[0], ends[1] - ends[0]);
            }
            let heading = if vector == Vec2::ZERO { Vec2::new(1.0, 0.0) } else { vector.normalize() };
            // A letter past an end of its line is not drawn.
            let error = WIDTH_ERROR * (along - self.anchor.x * scale).abs();
            letter.is_sure = (error..=whole - error).contains(&along);
            letter.centre = start + heading * (along - passed) - heading.turn_90() * letter.centre.y * scale;
        }
        label.with_letters(self.letters)
    }
}

fn corner_of_region(flow: Node, frame: &Frame) -> Result<Point, ReadError> {
    let region = flow.descendants().find(|node| node.has_tag_name("rect"));
    region.map_or(Ok(Point::ZERO), |region| frame.vector(region, "x", "y").map(Vec2::to_point))
}

fn lengths_last_first(element: Node, attribute: &str, frame: &Frame) -> Result<Vec<f64>, ReadError> {
    let Some(list) = element.attribute(attribute) else { return Ok(Vec::new()) };
    let whole = if attribute.ends_with('x') { frame.viewport.width } else { frame.viewport.height };
    let lengths = LengthListParser::from(list.trim()).map(|length| length.map(|length| frame.resolve(length, whole)));
    let mut lengths =
        lengths.collect::<Result<Vec<_>, _>>().map_err(|why| unreadable(element, attribute, list, why))?;
    lengths.reverse();
    Ok(lengths)
}

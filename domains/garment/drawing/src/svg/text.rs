//! A `text` element, as the lines of plain text that show.

use imvar_engine::ReadError;
use kurbo::{Point, Vec2};
use roxmltree::Node;
use svgtypes::LengthListParser;

use super::element::unreadable;
use super::shapes;
use super::style::Paint;
use super::viewport::Frame;
use super::walk::{Context, Walk};
use crate::Label;
use crate::clip::Clip;

struct Line {
    at: Point,
    /// 0 along a path, since such text is never a name.
    size: f64,
    words: String,
    has_colour: bool,
}

impl<'a> Walk<'a> {
    /// Splits the text wherever a `tspan` starts a new line.
    pub(super) fn text(&mut self, text: Node<'a, 'a>, context: &Context<'a>) -> Result<(), ReadError> {
        let mut lines = Vec::new();
        self.span(text, context, false, &mut lines)?;
        let to_sheet = context.frame.to_sheet;
        for Line { at, size, words, has_colour } in lines {
            let up = to_sheet * (at - Vec2::new(0.0, size)) - to_sheet * at;
            let Some(label) = Label::new(&words, to_sheet * at, up, context.group) else { continue };
            let shown = if has_colour { &mut self.drawing.labels } else { &mut self.whites.labels };
            Clip::sort(context.clip.as_deref(), label, shown, &mut self.drawing.unread);
        }
        Ok(())
    }

    fn span(
        &mut self,
        span: Node<'a, 'a>,
        context: &Context<'a>,
        is_on_path: bool,
        lines: &mut Vec<Line>,
    ) -> Result<(), ReadError> {
        let (frame, tag) = (&context.frame, span.tag_name().name());
        let before = lines.last().map_or(Point::ZERO, |line| line.at);
        let [x, y, dy] = ["x", "y", "dy"].map(|attribute| first_length(span, attribute, frame));
        let at = match tag {
            "textPath" => self.middle_of_path(span, frame).unwrap_or(before),
            // Inkscape's flowed text, which browsers leave out and its users see.
            "flowRoot" => corner_of_region(span, frame)?,
            _ if is_on_path => before,
            _ => Point::new(x?.unwrap_or(before.x), y?.unwrap_or(before.y) + dy?.unwrap_or_default()),
        };
        let is_on_path = is_on_path || tag == "textPath";
        let is_same_line = (at.y - before.y).abs() == 0.0 && lines.last().is_some_and(|line| !line.words.is_empty());
        if !is_same_line || is_on_path || tag == "flowPara" {
            let size = if is_on_path { 0.0 } else { frame.font_size };
            lines.push(Line { at, size, words: String::new(), has_colour: false });
        }

        let paints = [context.style.fill(&self.targets), context.style.stroke(&self.targets)];
        let shows = paints != [Paint::Nothing; 2] && frame.font_size > 0.0;
        for child in span.children() {
            if ["tspan", "textPath", "a", "flowPara", "flowSpan", "flowDiv"].contains(&child.tag_name().name()) {
                if let Some(inner) = self.enter(child, context)? {
                    self.span(
                        child,
                        &Context { frame: Frame { to_sheet: frame.to_sheet, ..inner.frame }, ..inner },
                        is_on_path,
                        lines,
                    )?;
                }
            } else if let (true, Some(words), Some(line)) = (shows && child.is_text(), child.text(), lines.last_mut()) {
                line.words.push_str(if line.words.is_empty() { words.trim_start() } else { words });
                line.has_colour |= paints.contains(&Paint::Colour);
            }
        }
        Ok(())
    }

    fn middle_of_path(&mut self, span: Node, frame: &Frame) -> Option<Point> {
        let path = self.targets.of(span).ok()?;
        self.expansion.admit(path, &self.targets).ok()?;
        let subpaths = shapes::subpaths(path, frame).ok()?;
        let points = self.flattener.points(subpaths.first()?, frame.to_sheet, false).ok()?;
        let middle = imvar_geometry::stations(&points, 1).next().map_or(points[0], |station| station.point);
        Some(frame.to_sheet.inverse() * middle).filter(|point| point.is_finite())
    }
}

fn corner_of_region(flow: Node, frame: &Frame) -> Result<Point, ReadError> {
    let region = flow.descendants().find(|node| node.has_tag_name("rect"));
    region.map_or(Ok(Point::ZERO), |region| frame.vector(region, "x", "y").map(Vec2::to_point))
}

/// Text can place each letter; the first places the line.
fn first_length(element: Node, attribute: &str, frame: &Frame) -> Result<Option<f64>, ReadError> {
    let Some(list) = element.attribute(attribute) else { return Ok(None) };
    let first = LengthListParser::from(list.trim()).next().transpose();
    Ok(first.map_err(|why| unreadable(element, attribute, list, why))?.map(|length| frame.resolve(length, 0.0)))
}

//! A `text` element, as lines of plain text.

use imvar_engine::ReadError;
use kurbo::{Point, Vec2};
use roxmltree::Node;
use svgtypes::LengthListParser;

use super::element::unreadable;
use super::viewport::Frame;
use crate::drawing::Label;

/// Splits the text wherever a `tspan` starts a new line. Text along a path gets no size, since it is never a name.
pub(super) fn labels(text: Node, frame: &Frame, group: Option<usize>) -> Result<Vec<Label>, ReadError> {
    let mut lines: Vec<(Point, f64, String)> = Vec::new();
    let mut at = Point::ZERO;
    for node in text.descendants() {
        if node.is_element() {
            let [x, y, dy] = ["x", "y", "dy"].map(|attribute| first_length(node, attribute, frame));
            let next = Point::new(x?.unwrap_or(at.x), y?.unwrap_or(at.y) + dy?.unwrap_or_default());
            let follows_path = node.ancestors().take(3).any(|element| element.has_tag_name("textPath"));
            if node == text
                || follows_path
                || (next.y - at.y).abs() > 0.0
                || lines.last().is_some_and(|it| it.2.is_empty())
            {
                lines.push((next, if follows_path { 0.0 } else { frame.font_size }, String::new()));
            }
            at = next;
        } else if let (true, Some((_, _, line))) = (is_shown_text(node), lines.last_mut()) {
            let words = node.text().unwrap_or_default();
            line.push_str(if line.is_empty() { words.trim_start() } else { words });
        }
    }
    let label = |(at, size, line): (Point, f64, String)| {
        let up = frame.to_sheet * (at - Vec2::new(0.0, size)) - frame.to_sheet * at;
        Label::new(&line, frame.to_sheet * at, up, group)
    };
    Ok(lines.into_iter().filter_map(label).collect())
}

fn is_shown_text(node: Node) -> bool {
    node.is_text() && node.parent().is_some_and(|parent| !["title", "desc"].contains(&parent.tag_name().name()))
}

/// Text can place each letter; the first places the line.
fn first_length(element: Node, attribute: &str, frame: &Frame) -> Result<Option<f64>, ReadError> {
    let Some(list) = element.attribute(attribute) else { return Ok(None) };
    let first = LengthListParser::from(list.trim()).next().transpose();
    Ok(first.map_err(|why| unreadable(element, attribute, list, why))?.map(|length| frame.resolve(length, 0.0)))
}

//! The size of a pixel, by the program that a file names as its maker.

use roxmltree::Document;

use super::names::INKSCAPE;
use super::viewport::CSS_DPI;

const ILLUSTRATOR_DPI: f64 = 72.0;
const OLD_INKSCAPE_DPI: f64 = 90.0;
/// The release that took up the pixel of CSS.
const INKSCAPE_WITH_CSS_DPI: (u32, u32) = (0, 92);

/// Inkscape comes first, since it keeps the comment of a file that it was given.
pub(super) fn dpi(document: &Document) -> f64 {
    let root = document.root_element();
    if let Some(version) = root.attribute((INKSCAPE, "version")) {
        let mut numbers = version.split(|it: char| !it.is_ascii_digit()).map_while(|number| number.parse().ok());
        let is_old = numbers.next().zip(numbers.next()).is_some_and(|version| version < INKSCAPE_WITH_CSS_DPI);
        return if is_old { OLD_INKSCAPE_DPI } else { CSS_DPI };
    }
    let comments = document.root().children().chain(root.children()).filter(roxmltree::Node::is_comment);
    let is_illustrator = comments.filter_map(|comment| comment.text()).any(|text| text.contains("Adobe Illustrator"));
    if is_illustrator { ILLUSTRATOR_DPI } else { CSS_DPI }
}

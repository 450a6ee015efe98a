//! What an element is called, by its author or by an exporter.

use roxmltree::Node;

pub(super) const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

/// Its names as Inkscape's and Illustrator's layers show them, then its id.
fn own<'a>(element: Node<'a, 'a>) -> impl Iterator<Item = &'a str> + Clone {
    [element.attribute((INKSCAPE, "label")), element.attribute("data-name"), element.attribute("id")]
        .into_iter()
        .flatten()
}

/// All that a user can call it: its own names and its classes.
pub(super) fn all<'a>(element: Node<'a, 'a>) -> impl Iterator<Item = &'a str> + Clone {
    own(element).chain(element.attribute("class").unwrap_or_default().split_ascii_whitespace())
}

/// A name that could be a piece's, unlike `path1234` or `Layer 1`.
pub(super) fn telling(element: Node) -> Option<String> {
    const STOCK: [&str; 22] = [
        "path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "use", "svg", "symbol", "layer", "group",
        "shape", "vector", "object", "page", "outline", "seam", "seamline", "cutline", "fabric", "pattern",
    ];
    /// `g12`, `n7` and `fs-14` are counters.
    const FEWEST_LETTERS: usize = 3;
    // FreeSewing's ids end in `design.part`.
    let mut names = own(element).filter_map(|name| name.rsplit('.').next());
    let name = names.find(|name| {
        let stem = name.trim_matches(|character: char| !character.is_alphabetic());
        stem.chars().count() >= FEWEST_LETTERS && !STOCK.iter().any(|stock| stem.eq_ignore_ascii_case(stock))
    });
    name.map(str::to_owned)
}

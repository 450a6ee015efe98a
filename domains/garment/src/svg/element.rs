//! Reads an element's attributes, with errors that say which element and where.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use imvar_engine::ReadError;
use roxmltree::{Document, Node};

/// An error that goes on from the element's name: `path "fs-14" …`.
pub(super) fn fault(element: Node, problem: impl Display) -> ReadError {
    at_line_of(element, format!("{} {problem}", title(element)))
}

/// The error for an attribute that does not parse. Generators write a failed sum as one of a few words.
pub(super) fn unreadable(element: Node, attribute: &str, value: &str, why: impl Display) -> ReadError {
    const FAILED_SUMS: [(&str, &str); 5] =
        [("nan", "NaN"), ("inf", "infinite"), ("undefined", "undefined"), ("null", "null"), ("none", "None")];
    let value = value.to_ascii_lowercase();
    match FAILED_SUMS.iter().find(|(word, _)| value.contains(word)) {
        Some((_, word)) => {
            at_line_of(element, format!("a coordinate of {} is {word}. Was a measurement missing?", title(element)))
        }
        None => fault(element, format!("has a `{attribute}` that cannot be read: {why}")),
    }
}

pub(super) fn parse<T: FromStr<Err: Display>>(element: Node, attribute: &str) -> Result<Option<T>, ReadError> {
    let value = element.attribute(attribute).map(str::trim).filter(|value| !["", "auto"].contains(value));
    value.map(|value| value.parse().map_err(|why| unreadable(element, attribute, value, why))).transpose()
}

fn at_line_of(element: Node, cause: String) -> ReadError {
    ReadError::at(element.document().text_pos_at(element.range().start).row as usize, cause)
}

fn title(element: Node) -> String {
    let tag = element.tag_name().name();
    element.attribute("id").map_or_else(|| format!("<{tag}>"), |id| format!("{tag} \"{id}\""))
}

/// Finds the elements that links point to.
pub(super) struct Targets<'a> {
    document: &'a Document<'a>,
    by_id: OnceCell<HashMap<&'a str, Node<'a, 'a>>>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        Self { document, by_id: OnceCell::new() }
    }

    /// What an element's `href` points to. A piece that is meant to be there and is not must not go unnoticed.
    pub(super) fn of(&self, element: Node) -> Result<Node<'a, 'a>, ReadError> {
        let link =
            element.attributes().find(|attribute| attribute.name() == "href").map_or("", |href| href.value().trim());
        // Backwards, so that the first element with an id wins, as in a browser.
        let index =
            || self.document.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
        let target = link.strip_prefix('#').and_then(|id| self.by_id.get_or_init(index).get(id));
        target.copied().ok_or_else(|| fault(element, format!("points to \"{link}\", which is not in this file")))
    }
}

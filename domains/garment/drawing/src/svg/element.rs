//! Reads an element's attributes, with errors that say which element and where.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::str::FromStr;

use foldhash::HashMap;
use imvar_engine::ReadError;
use roxmltree::{Document, Node, NodeId};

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

/// A number that is the same for the same content, whatever its ids, white space and order of attributes.
pub(super) fn fingerprint(element: Node, left_out: &[&str]) -> u64 {
    let content = element.descendants().filter(|node| !node.is_comment()).filter_map(|node| {
        let counts = |name: &str| name != "id" && !(node == element && left_out.contains(&name));
        let words = |text: &str| crate::digest(text.split_whitespace().collect::<Vec<_>>());
        let mut attributes: Vec<_> =
            node.attributes().filter(|it| counts(it.name())).map(|it| (it.name(), words(it.value()))).collect();
        attributes.sort_unstable();
        let text = node.text().filter(|text| node.is_text() && !text.trim().is_empty());
        (node.is_element() || text.is_some())
            .then(|| crate::digest((node.tag_name().name(), attributes, text.map(words))))
    });
    crate::digest(content.collect::<Vec<_>>())
}

/// Finds the elements that links point to.
pub(super) struct Targets<'a> {
    document: &'a Document<'a>,
    by_id: OnceCell<HashMap<&'a str, Node<'a, 'a>>>,
    fingerprints: RefCell<HashMap<NodeId, u64>>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        Self { document, by_id: OnceCell::new(), fingerprints: RefCell::default() }
    }

    /// What an element's `href` points to. A piece that is meant to be there and is not must not go unnoticed.
    pub(super) fn of(&self, element: Node) -> Result<Node<'a, 'a>, ReadError> {
        let link = href(element);
        let target = link.strip_prefix('#').and_then(|id| self.with_id(id));
        target.ok_or_else(|| fault(element, format!("points to \"{link}\", which is not in this file")))
    }

    /// What a `url(#id)` points to.
    pub(super) fn linked(&self, value: &str) -> Option<Node<'a, 'a>> {
        // The parser takes long to say why a colour is no link.
        self.with_id(svgtypes::FuncIRI::from_str(value.contains('(').then_some(value)?).ok()?.0)
    }

    pub(super) fn with_id(&self, id: &str) -> Option<Node<'a, 'a>> {
        // Backwards, so that the first element with an id wins, as in a browser.
        let index =
            || self.document.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
        self.by_id.get_or_init(index).get(id).copied()
    }

    /// The [`fingerprint`] of an element, and of all that its `href`s lead to.
    pub(super) fn fingerprint(&self, element: Node) -> u64 {
        /// Real chains are two or three long.
        const MOST_LINKS: usize = 8;
        self.follow(element, MOST_LINKS)
    }

    fn follow(&self, element: Node, links_left: usize) -> u64 {
        if let Some(&known) = self.fingerprints.borrow().get(&element.id()) {
            return known;
        }
        let linked = element.descendants().filter_map(|node| self.with_id(href(node).strip_prefix('#')?));
        let linked: Vec<_> = linked.map_while(|it| Some(self.follow(it, links_left.checked_sub(1)?))).collect();
        let whole = crate::digest((fingerprint(element, &[]), linked));
        self.fingerprints.borrow_mut().insert(element.id(), whole);
        whole
    }
}

pub(super) fn href<'a>(element: Node<'a, '_>) -> &'a str {
    element.attributes().find(|attribute| attribute.name() == "href").map_or("", |href| href.value().trim())
}

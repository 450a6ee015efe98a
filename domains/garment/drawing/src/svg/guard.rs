//! Limits that keep a small file from taking all of the stack, the memory or the time.

use foldhash::HashMap;
use imvar_engine::ReadError;
use memchr::{memchr, memchr_iter, memchr3, memmem};
use roxmltree::{Node, NodeId};

use super::element::{Targets, fault};

/// Real patterns nest under ten deep. Both the XML parser and the walk recurse once for each level.
pub(super) const MOST_DEPTH: usize = 128;
pub(super) const MOST_NODES: u32 = 2_000_000;

/// Refuses, before parsing, what the XML parser has no limit on.
pub(super) fn inspect(xml: &str) -> Result<(), ReadError> {
    if let Some(offset) = too_deep_at(xml.as_bytes()) {
        let line = memchr_iter(b'\n', &xml.as_bytes()[..offset]).count() + 1;
        return Err(ReadError::at(line, format!("elements are nested deeper than the limit of {MOST_DEPTH}")));
    }
    if expansion_bound(xml) > crate::MOST_BYTES {
        return Err(ReadError::new(format!(
            "its entities could expand past the limit of {} MiB",
            crate::MOST_BYTES >> 20
        )));
    }
    Ok(())
}

fn too_deep_at(xml: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0_usize, 0);
    loop {
        at += memchr(b'<', &xml[at..])? + 1;
        match &xml[at..] {
            [b'/', ..] => depth = depth.saturating_sub(1),
            [b'!', b'-', b'-', rest @ ..] => at += 3 + memmem::find(rest, b"-->")?,
            [b'!', b'[', rest @ ..] => at += memmem::find(rest, b"]]>")?,
            [b'?', rest @ ..] => at += memmem::find(rest, b"?>")?,
            [b'!', ..] => {}
            _ => {
                at += memchr3(b'>', b'"', b'\'', &xml[at..])?;
                while xml[at] != b'>' {
                    at += memchr(xml[at], &xml[at + 1..])? + 2;
                    at += memchr3(b'>', b'"', b'\'', &xml[at..])?;
                }
                depth += usize::from(xml[at - 1] != b'/');
                if depth > MOST_DEPTH {
                    return Some(at);
                }
            }
        }
    }
}

/// The parser stops entities that multiply each other, but not one long entity that is used many times.
fn expansion_bound(xml: &str) -> u64 {
    /// The parser's own limit on the references that one reference may lead to.
    const MOST_NESTED: u64 = 255;
    let references =
        |text: &str| memchr_iter(b'&', text.as_bytes()).filter(|&at| !text[at + 1..].starts_with('#')).count();
    let values = memmem::find_iter(xml.as_bytes(), "<!ENTITY").filter_map(|at| {
        let opening = at + xml[at..].find(['"', '\'', '>'])?;
        xml[opening + 1..].split(&xml[opening..=opening]).next()
    });
    let (longest, is_nested) = values
        .fold((0, false), |(longest, is_nested), value| (value.len().max(longest), is_nested || references(value) > 0));
    if longest == 0 { 0 } else { (longest * references(xml)) as u64 * if is_nested { MOST_NESTED } else { 1 } }
}

/// Works out what `use` elements would expand to, without expanding them.
#[derive(Default)]
pub(super) struct Expansion {
    /// The bytes that an element stands for; `None` while it is being worked out.
    weights: HashMap<NodeId, Option<u64>>,
    total: u64,
}

impl Expansion {
    /// Accounts for a `use`, a marker or a clip path that is about to be drawn.
    pub(super) fn admit<'a>(&mut self, element: Node<'a, 'a>, targets: &Targets<'a>) -> Result<(), ReadError> {
        let weight = self.weigh(element, targets, 0)?;
        self.spend(element, weight)
    }

    /// Accounts for work that is about as much as reading this many bytes.
    pub(super) fn spend(&mut self, element: Node, bytes: u64) -> Result<(), ReadError> {
        self.total = self.total.saturating_add(bytes);
        if self.total > crate::MOST_BYTES {
            return Err(fault(
                element,
                format!("repeats its content past the limit of {} MiB", crate::MOST_BYTES >> 20),
            ));
        }
        Ok(())
    }

    fn weigh<'a>(&mut self, element: Node<'a, 'a>, targets: &Targets<'a>, depth: usize) -> Result<u64, ReadError> {
        /// About what the smallest element takes in memory once it is drawn.
        const ELEMENT_BYTES: u64 = 256;
        match self.weights.get(&element.id()) {
            Some(&Some(weight)) => return Ok(weight),
            Some(None) => return Err(fault(element, "is part of a cycle of `use` elements")),
            None if depth > MOST_DEPTH => return Err(nested_too_deep(element)),
            None => self.weights.insert(element.id(), None),
        };
        let text = element.children().filter(Node::is_text).filter_map(|child| child.text());
        let own = element.attributes().map(|attribute| attribute.value()).chain(text).map(str::len).sum::<usize>();
        let target = element.has_tag_name("use").then(|| targets.of(element).ok()).flatten();
        let mut weight = ELEMENT_BYTES + own as u64;
        for part in element.children().filter(Node::is_element).chain(target) {
            weight = weight.saturating_add(self.weigh(part, targets, depth + 1)?);
        }
        self.weights.insert(element.id(), Some(weight));
        Ok(weight)
    }
}

pub(super) fn nested_too_deep(element: Node) -> ReadError {
    fault(element, format!("is nested deeper than the limit of {MOST_DEPTH}, through `use` elements"))
}

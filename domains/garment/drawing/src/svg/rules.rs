//! A document's style sheets, indexed to say which rules an element may match.

use std::rc::Rc;

use foldhash::HashMap;
use roxmltree::{Document, Node};
use selectors::parser::{Combinator, Component, Selector};

use super::css::{self, Declaration, Sheets};
use super::subject::Still;
use crate::memo::{Input, Memo};

thread_local! {
    static KNOWN: Memo<Rules> = Memo::default();
}

#[derive(Default)]
pub(super) struct Rules {
    sheets: Sheets,
    /// Each selector with the index of its rule, from the least specific to the most.
    selectors: Vec<(Selector<Still>, usize)>,
    /// The places in `selectors` by a class that the element itself must have, else by its tag, and all the others.
    by_class: HashMap<String, Vec<usize>>,
    by_tag: HashMap<String, Vec<usize>>,
    others: Vec<usize>,
    /// Whether any selector asks for more than the tags and the classes of an element and its ancestors.
    looks_beyond_lineage: bool,
}

impl Rules {
    pub(super) fn of(document: &Document) -> Rc<Self> {
        /// What a byte of CSS takes in memory once it is parsed.
        const BYTES_PER_BYTE: usize = 8;
        let (sheets, mut input) = (sheets_in(document), Input::default());
        for &(text, applies) in &sheets {
            input.text(text);
            input.flag(applies);
        }
        let bytes = BYTES_PER_BYTE * sheets.iter().map(|(text, _)| text.len()).sum::<usize>();
        KNOWN.with(|known| known.get(&input).unwrap_or_else(|| known.keep(input, Self::new(&sheets), bytes)))
    }

    fn new(texts: &[(&str, bool)]) -> Self {
        let mut rules = Self::default();
        for &(text, applies) in texts {
            if applies { rules.sheets.add(text) } else { rules.sheets.unapplied.push(text.to_owned()) }
        }
        for (rule, (list, _)) in rules.sheets.rules.iter().enumerate() {
            rules.selectors.extend(list.slice().iter().map(|selector| (selector.clone(), rule)));
        }
        rules.selectors.sort_by_key(|(selector, _)| selector.specificity());
        for (place, (selector, _)) in rules.selectors.iter().enumerate() {
            let class = selector.iter().find_map(|part| if let Component::Class(it) = part { Some(it) } else { None });
            let tag =
                selector.iter().find_map(|part| if let Component::LocalName(it) = part { Some(it) } else { None });
            let places = match (class, tag) {
                (Some(class), _) => rules.by_class.entry(class.0.clone()).or_default(),
                (None, Some(tag)) => rules.by_tag.entry(tag.name.0.clone()).or_default(),
                (None, None) => &mut rules.others,
            };
            places.push(place);
            rules.looks_beyond_lineage |= !selector.iter_raw_match_order().all(is_of_lineage);
        }
        rules
    }

    /// The places of the selectors that an element may match, in several lists.
    pub(super) fn likely_for(&self, element: Node) -> impl Iterator<Item = &Vec<usize>> {
        let classes = element.attribute("class").unwrap_or_default().split_ascii_whitespace();
        let by_class = classes.filter_map(|class| self.by_class.get(class));
        by_class.chain(self.by_tag.get(element.tag_name().name())).chain([&self.others])
    }

    /// Whether two elements match the same selectors if they and their ancestors have the same tags and classes.
    pub(super) fn go_by_lineage(&self) -> bool {
        !self.looks_beyond_lineage && !self.selectors.is_empty()
    }

    /// The selector at a place, and what its rule declares.
    pub(super) fn at(&self, place: usize) -> (&Selector<Still>, &[Declaration<String>]) {
        let (selector, rule) = &self.selectors[place];
        (selector, &self.sheets.rules[*rule].1)
    }

    /// Those that may change the drawing and cannot be applied, as they are written.
    pub(super) fn unapplied(&self) -> &[String] {
        &self.sheets.unapplied
    }
}

fn is_of_lineage(part: &Component<Still>) -> bool {
    use Component::{Class, ExplicitUniversalType, LocalName};
    matches!(part, Class(_) | LocalName(_) | ExplicitUniversalType)
        || matches!(part, Component::Combinator(Combinator::Descendant | Combinator::Child))
}

/// Each style sheet or link to one, with whether it can be applied.
fn sheets_in<'a>(document: &'a Document) -> Vec<(&'a str, bool)> {
    let mut sheets = Vec::new();
    for node in document.descendants() {
        let is_css = || node.attribute("type").is_none_or(|kind| ["", "text/css"].contains(&kind));
        if node.has_tag_name("style") && is_css() {
            let applies = css::is_for_screens(node.attribute("media").unwrap_or_default());
            sheets.extend(node.children().filter(Node::is_text).filter_map(|text| Some((text.text()?, applies))));
        } else if let Some(link) = node.pi().filter(|it| it.target == "xml-stylesheet") {
            sheets.extend(link.value.map(|link| (link, false)));
        }
    }
    sheets
}

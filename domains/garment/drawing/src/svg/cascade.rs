//! Which of a document's attributes and style sheets have the last word on an element.

use std::cell::Cell;

use foldhash::HashMap;
use imvar_engine::ReadError;
use roxmltree::{Document, Node};
use selectors::context::{MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, SelectorCaches};
use selectors::matching::{MatchingContext, matches_selector};
use selectors::parser::{Component, Selector};

use super::css::{self, Declaration, Key, Sheets};
use super::style::{Property, Style};
use super::subject::{Still, Subject};

/// Real sheets take some thousand steps.
const MOST_STEPS: usize = 100_000_000;

/// A document's style sheets.
pub(super) struct Cascade<'a> {
    pub(super) sheets: Sheets<'a>,
    /// Each selector with the index of its rule, from the least specific to the most.
    selectors: Vec<(Selector<Still>, usize)>,
    /// The places in `selectors` by a class that the element itself must have, and those that ask for none.
    by_class: HashMap<String, Vec<usize>>,
    classless: Vec<usize>,
    caches: SelectorCaches,
    /// Kept from one element to the next, to spare the allocations.
    declared: Vec<Declaration<'a>>,
    likely: Vec<usize>,
    steps_left: Cell<usize>,
}

impl<'a> Cascade<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let mut sheets = Sheets::default();
        for node in document.descendants() {
            let is_css = || node.attribute("type").is_none_or(|kind| ["", "text/css"].contains(&kind));
            if node.has_tag_name("style") && is_css() {
                let applies = css::is_for_screens(node.attribute("media").unwrap_or_default());
                for sheet in node.children().filter(Node::is_text).filter_map(|text| text.text()) {
                    if applies { sheets.add(sheet) } else { sheets.unapplied.push(sheet) }
                }
            } else if let Some(link) = node.pi().filter(|it| it.target == "xml-stylesheet") {
                sheets.unapplied.extend(link.value);
            }
        }
        let rules = sheets.rules.iter().enumerate();
        let mut selectors: Vec<_> =
            rules.flat_map(|(rule, (list, _))| list.slice().iter().map(move |it| (it.clone(), rule))).collect();
        selectors.sort_by_key(|(selector, _)| selector.specificity());

        let (mut by_class, mut classless) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for (place, (selector, _)) in selectors.iter().enumerate() {
            let class = selector.iter().find_map(|part| if let Component::Class(it) = part { Some(it) } else { None });
            class.map_or(&mut classless, |class| by_class.entry(class.0.clone()).or_default()).push(place);
        }
        Self {
            sheets,
            selectors,
            by_class,
            classless,
            caches: SelectorCaches::default(),
            declared: Vec::new(),
            likely: Vec::new(),
            steps_left: Cell::new(MOST_STEPS),
        }
    }

    /// An element's style: its attributes, the sheets over those, and `style` over both.
    pub(super) fn style(&mut self, element: Node<'a, 'a>, parent: &Style<'a>) -> Result<Style<'a>, ReadError> {
        let attributes = element.attributes().filter(|attribute| attribute.namespace().is_none());
        let presented = attributes.filter_map(|attribute| {
            let key = Key::Property(Property::named(attribute.name())?);
            Some(Declaration { key, value: attribute.value().trim(), is_important: false })
        });
        let (mut declared, mut likely) = (std::mem::take(&mut self.declared), std::mem::take(&mut self.likely));
        declared.extend(presented);

        let classes = element.attribute("class").unwrap_or_default().split_ascii_whitespace();
        for places in classes.filter_map(|class| self.by_class.get(class)).chain([&self.classless]) {
            self.spend(places.len())?;
            likely.extend(places);
        }
        likely.sort_unstable();
        let subject = Subject { element, steps_left: &self.steps_left };
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut self.caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        likely.retain(|&place| matches_selector(&self.selectors[place].0, 0, None, subject, &mut context));
        for place in likely.drain(..) {
            let (_, declarations) = &self.sheets.rules[self.selectors[place].1];
            self.spend(declarations.len())?;
            declared.extend_from_slice(declarations);
        }
        self.spend(0)?;

        declared.extend(element.attribute("style").into_iter().flat_map(css::declarations));
        declared.sort_by_key(|declaration| declaration.is_important);
        let style = Style::new(&declared, parent);
        declared.clear();
        (self.declared, self.likely) = (declared, likely);
        Ok(style)
    }

    fn spend(&self, steps: usize) -> Result<(), ReadError> {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
        let cause = "its style sheets take too long to apply: they have too many or too deep selectors";
        if self.steps_left.get() == 0 { Err(ReadError::new(cause)) } else { Ok(()) }
    }
}

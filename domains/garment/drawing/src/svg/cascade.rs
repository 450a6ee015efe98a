//! Which of a document's attributes and style sheets have the last word on an element.

use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashMap;
use imvar_engine::ReadError;
use roxmltree::Node;
use selectors::context::{MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, SelectorCaches};
use selectors::matching::{MatchingContext, matches_selector};

use super::css::{self, Declaration, Key};
use super::lineage::Lineages;
use super::rules::Rules;
use super::style::{Property, Style};
use super::subject::Subject;

/// Real sheets take some thousand steps.
const MOST_STEPS: usize = 100_000_000;

/// Applies a document's style sheets.
pub(super) struct Cascade<'a> {
    rules: &'a Rules,
    caches: SelectorCaches,
    lineages: Lineages<'a>,
    /// By lineage, the places of the selectors that match.
    matched: HashMap<u32, Rc<[usize]>>,
    /// Kept from one element to the next, to spare the allocation.
    declared: Vec<Declaration<&'a str>>,
    steps_left: Cell<usize>,
}

impl<'a> Cascade<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            caches: SelectorCaches::default(),
            lineages: Lineages::default(),
            matched: HashMap::default(),
            declared: Vec::new(),
            steps_left: Cell::new(MOST_STEPS),
        }
    }

    /// An element's style: its attributes, the sheets over those, and `style` over both.
    pub(super) fn style(&mut self, element: Node<'a, 'a>, parent: &Style<'a>) -> Result<Style<'a>, ReadError> {
        let attributes = element.attributes().filter(|attribute| attribute.namespace().is_none());
        let presented = attributes.filter_map(|attribute| {
            let key = Key::Property(Property::named(attribute.name())?);
            Some(Declaration { key, value: attribute.value().trim(), is_important: false, is_plain: false })
        });
        let mut declared = std::mem::take(&mut self.declared);
        declared.extend(presented);
        for &place in &*self.matching(element)? {
            let (_, declarations) = self.rules.at(place);
            self.spend(declarations.len())?;
            declared.extend(declarations.iter().map(Declaration::borrowed));
        }
        declared.extend(element.attribute("style").into_iter().flat_map(css::declarations));
        declared.sort_by_key(|declaration| declaration.is_important);
        let style = Style::new(&declared, parent);
        declared.clear();
        self.declared = declared;
        Ok(style)
    }

    /// The places of the selectors that match an element, from the least specific to the most.
    fn matching(&mut self, element: Node<'a, 'a>) -> Result<Rc<[usize]>, ReadError> {
        let lineage = self.rules.go_by_lineage().then(|| self.lineages.of(element));
        if let Some(known) = lineage.and_then(|lineage| self.matched.get(&lineage)) {
            return Ok(Rc::clone(known));
        }
        let mut likely = Vec::new();
        for places in self.rules.likely_for(element) {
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
        likely.retain(|&place| matches_selector(self.rules.at(place).0, 0, None, subject, &mut context));
        self.spend(0)?;
        let places = Rc::from(likely);
        self.matched.extend(lineage.map(|lineage| (lineage, Rc::clone(&places))));
        Ok(places)
    }

    fn spend(&self, steps: usize) -> Result<(), ReadError> {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
        let cause = "its style sheets take too long to apply: they have too many or too deep selectors";
        if self.steps_left.get() == 0 { Err(ReadError::new(cause)) } else { Ok(()) }
    }
}

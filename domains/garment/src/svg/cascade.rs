//! Which of a document's attributes and style sheets have the last word on an element.

use std::cell::Cell;
use std::rc::Rc;

use imvar_engine::ReadError;
use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, PseudoClass, Selector, SelectorToken, SelectorTokenizer};

use super::css;
use super::style::{PROPERTIES, Property, Style};

/// A selector of many descendants takes exponential time on a deep tree. Real sheets take some thousand steps.
const MOST_SELECTOR_STEPS: usize = 100_000_000;

/// Real selectors are under 200 bytes long, and matching recurses once for each of their parts.
const LONGEST_SELECTOR: usize = 2_000;

struct Declaration<'a> {
    property: Property,
    value: &'a str,
    is_important: bool,
}

impl<'a> Declaration<'a> {
    fn all_in(block: &'a str) -> impl Iterator<Item = Self> {
        css::declarations(block).filter_map(|css::Declaration { name, value, is_important }| {
            Some(Self { property: Property::in_css(name)?, value, is_important })
        })
    }
}

struct Rule<'a> {
    selector: Selector<'a>,
    /// One that the element itself must have. It rules out most rules at a glance.
    class: Option<&'a str>,
    declarations: Rc<[Declaration<'a>]>,
}

impl<'a> Rule<'a> {
    fn new(selector: &'a str, declarations: &Rc<[Declaration<'a>]>) -> Option<Self> {
        use SelectorToken::{AdjacentCombinator, ChildCombinator, ClassSelector, DescendantCombinator};
        let class = SelectorTokenizer::from(selector).map_while(Result::ok).fold(None, |class, token| match token {
            ClassSelector(name) => Some(name),
            DescendantCombinator | ChildCombinator | AdjacentCombinator => None,
            _ => class,
        });
        Some(Self { selector: Selector::parse(selector)?, class, declarations: Rc::clone(declarations) })
    }
}

/// A document's style sheets.
pub(super) struct Cascade<'a> {
    /// From the least specific to the most.
    rules: Vec<Rule<'a>>,
    steps_left: Cell<usize>,
}

impl<'a> Cascade<'a> {
    pub(super) fn new(document: &'a Document) -> Result<Self, ReadError> {
        let styles = document.descendants().filter(|node| node.has_tag_name("style"));
        let sheets = styles.flat_map(|style| style.children()).filter(Node::is_text).filter_map(|text| text.text());
        let mut rules = Vec::new();
        for (selectors, block) in sheets.flat_map(css::rules) {
            let declarations: Rc<[_]> = Declaration::all_in(block).collect();
            for selector in selectors.filter(|_| !declarations.is_empty()) {
                if selector.len() > LONGEST_SELECTOR {
                    return Err(ReadError::new(format!(
                        "a selector is longer than the limit of {LONGEST_SELECTOR} bytes"
                    )));
                }
                rules.extend(Rule::new(selector, &declarations));
            }
        }
        rules.sort_by_cached_key(|rule| rule.selector.specificity());
        Ok(Self { rules, steps_left: Cell::new(MOST_SELECTOR_STEPS) })
    }

    /// What is set on an element itself: by its attributes, by the sheets over those, and by `style` over both.
    pub(super) fn declared(&self, element: Node<'a, 'a>) -> Result<Style<'a>, ReadError> {
        let mut style = Style::default();
        for attribute in element.attributes().filter(|attribute| attribute.namespace().is_none()) {
            if let Some(property) = Property::named(attribute.name()) {
                style.set(property, attribute.value());
            }
        }

        let mut important = [false; PROPERTIES];
        let mut apply = |&Declaration { property, value, is_important }: &Declaration<'a>| {
            if is_important >= important[property as usize] {
                important[property as usize] = is_important;
                style.set(property, value);
            }
        };
        let subject = Subject::new(element, &self.steps_left);
        let classes: Vec<_> = subject.class.unwrap_or_default().split_ascii_whitespace().collect();
        let likely = self.rules.iter().filter(|rule| rule.class.is_none_or(|class| classes.contains(&class)));
        let mut steps = self.rules.len().saturating_mul(classes.len().max(1));
        for rule in likely.filter(|rule| rule.selector.matches(&subject)) {
            steps += rule.declarations.len();
            rule.declarations.iter().for_each(&mut apply);
        }
        Declaration::all_in(element.attribute("style").unwrap_or_default()).for_each(|it| apply(&it));

        match self.steps_left.get().checked_sub(steps) {
            Some(left @ 1..) => self.steps_left.set(left),
            _ => {
                return Err(ReadError::new(
                    "its style sheets take too long to apply: they have too many or too deep selectors",
                ));
            }
        }
        Ok(style)
    }
}

/// An element as a selector sees it.
struct Subject<'a, 'c> {
    element: Node<'a, 'a>,
    /// Nearly every rule asks for this.
    class: Option<&'a str>,
    steps_left: &'c Cell<usize>,
}

impl<'a, 'c> Subject<'a, 'c> {
    fn new(element: Node<'a, 'a>, steps_left: &'c Cell<usize>) -> Self {
        Self { element, class: element.attribute("class"), steps_left }
    }

    fn step_to(&self, element: Option<Node<'a, 'a>>) -> Option<Self> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        Some(Self::new(element?, self.steps_left))
    }
}

impl simplecss::Element for Subject<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.step_to(self.element.parent_element())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step_to(self.element.prev_sibling_element())
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.element.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        match (name, operator) {
            ("class", AttributeOperator::Contains(wanted)) => {
                self.class.is_some_and(|classes| classes.split_ascii_whitespace().any(|class| class == wanted))
            }
            _ => self.element.attribute(name).is_some_and(|value| operator.matches(value)),
        }
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.element.prev_sibling_element().is_none()
    }
}

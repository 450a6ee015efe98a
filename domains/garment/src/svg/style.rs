//! The few properties that decide whether a line shows, and how.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};

use imvar_engine::ReadError;
use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, Selector, StyleSheet};
use svgtypes::{Color, Length, LengthListParser};

use crate::drawing::Ink;

/// A selector of many descendants takes exponential time on a deep tree. Real sheets take some thousand steps.
const MOST_SELECTOR_STEPS: u32 = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Property {
    Display,
    Visibility,
    Opacity,
    Fill,
    FillOpacity,
    Stroke,
    StrokeOpacity,
    StrokeWidth,
    Dashes,
    MarkerStart,
    MarkerEnd,
    FontSize,
    Transform,
    TransformOrigin,
}

const PROPERTIES: usize = Property::TransformOrigin as usize + 1;

impl Property {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "display" => Self::Display,
            "visibility" => Self::Visibility,
            "opacity" => Self::Opacity,
            "fill" => Self::Fill,
            "fill-opacity" => Self::FillOpacity,
            "stroke" => Self::Stroke,
            "stroke-opacity" => Self::StrokeOpacity,
            "stroke-width" => Self::StrokeWidth,
            "stroke-dasharray" => Self::Dashes,
            "marker-start" => Self::MarkerStart,
            "marker-end" => Self::MarkerEnd,
            "font-size" => Self::FontSize,
            "transform" => Self::Transform,
            "transform-origin" => Self::TransformOrigin,
            _ => return None,
        })
    }

    fn in_css(name: &str) -> Option<Self> {
        Self::named(name).or_else(|| Self::named(&name.to_ascii_lowercase()))
    }
}

/// The values that hold for an element.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style<'a>([Option<&'a str>; PROPERTIES]);

impl<'a> Style<'a> {
    pub(super) fn get(&self, property: Property) -> Option<&'a str> {
        self.0[property as usize]
    }

    /// The value, unless it is `none`.
    pub(super) fn some(&self, property: Property) -> Option<&'a str> {
        self.get(property).filter(|value| !value.eq_ignore_ascii_case("none"))
    }

    /// These values, with the parent's where they are inherited. The font size is inherited by the frame.
    pub(super) fn under(mut self, parent: &Self) -> Self {
        use Property::{
            Dashes, Fill, FillOpacity, MarkerEnd, MarkerStart, Stroke, StrokeOpacity, StrokeWidth, Visibility,
        };
        for property in
            [Visibility, Fill, FillOpacity, Stroke, StrokeOpacity, StrokeWidth, Dashes, MarkerStart, MarkerEnd]
        {
            self.0[property as usize] = self.get(property).or(parent.get(property));
        }
        self
    }

    /// Whether neither the element nor anything in it can show.
    pub(super) fn hides_all(&self) -> bool {
        self.get(Property::Display) != self.some(Property::Display) || self.is_zero(Property::Opacity)
    }

    /// How the element shows, if it does.
    pub(super) fn ink(&self) -> Option<Ink> {
        let is_hidden = |value: &str| ["hidden", "collapse"].iter().any(|word| value.eq_ignore_ascii_case(word));
        if self.get(Property::Visibility).is_some_and(is_hidden) {
            return None;
        }
        let is_stroked = self.get(Property::Stroke).is_some_and(paints)
            && !self.is_zero(Property::StrokeOpacity)
            && !self.is_zero(Property::StrokeWidth);
        if is_stroked {
            return Some(self.some(Property::Dashes).and_then(dash_pattern).map_or(Ink::Solid, Ink::Dashed));
        }
        // With no line around it, white is the paper: a background, or a patch behind some text.
        let shows = |fill: &str| paints(fill) && fill.parse().ok() != Some(Color::white());
        (self.get(Property::Fill).is_none_or(shows) && !self.is_zero(Property::FillOpacity)).then_some(Ink::FillOnly)
    }

    fn is_zero(&self, property: Property) -> bool {
        self.get(property).is_some_and(|value| value.parse::<Length>().is_ok_and(|length| length.number <= 0.0))
    }

    fn set(&mut self, property: Property, value: &'a str) {
        self.0[property as usize] = Some(value.trim()).filter(|value| !["", "inherit"].contains(value));
    }
}

fn paints(paint: &str) -> bool {
    !paint.eq_ignore_ascii_case("none") && !paint.parse::<Color>().is_ok_and(|colour| colour.alpha == 0)
}

/// `None` if the pattern has no gaps, as in `0` or `5, 0`.
fn dash_pattern(dashes: &str) -> Option<u64> {
    let lengths: Vec<_> = LengthListParser::from(dashes).flatten().map(|length| length.number).collect();
    let mut gaps = lengths.iter().chain(&lengths).skip(1).step_by(2);
    gaps.any(|&gap| gap > 0.0).then(|| {
        let mut hasher = DefaultHasher::new();
        for length in &lengths {
            length.to_bits().hash(&mut hasher);
        }
        hasher.finish()
    })
}

struct Declaration<'a> {
    property: Property,
    value: &'a str,
    is_important: bool,
}

impl<'a> Declaration<'a> {
    fn of(css: simplecss::Declaration<'a>) -> Option<Self> {
        Some(Self { property: Property::in_css(css.name)?, value: css.value, is_important: css.important })
    }
}

/// A document's style sheets.
pub(super) struct Cascade<'a> {
    /// From the least specific to the most.
    rules: Vec<(Selector<'a>, Vec<Declaration<'a>>)>,
    steps_left: Cell<u32>,
}

impl<'a> Cascade<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let mut sheet = StyleSheet::new();
        for style in document.descendants().filter(|node| node.has_tag_name("style")) {
            style.children().filter(Node::is_text).filter_map(|text| text.text()).for_each(|css| sheet.parse_more(css));
        }
        let rules = sheet.rules.into_iter().filter_map(|rule| {
            let declarations: Vec<_> = rule.declarations.into_iter().filter_map(Declaration::of).collect();
            (!declarations.is_empty()).then_some((rule.selector, declarations))
        });
        Self { rules: rules.collect(), steps_left: Cell::new(MOST_SELECTOR_STEPS) }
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
        self.rules
            .iter()
            .filter(|(selector, _)| selector.matches(&subject))
            .flat_map(|rule| &rule.1)
            .for_each(&mut apply);
        let inline = DeclarationTokenizer::from(element.attribute("style").unwrap_or_default());
        inline.filter_map(Declaration::of).for_each(|declaration| apply(&declaration));

        match self.steps_left.get().checked_sub(self.rules.len() as u32) {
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
    steps_left: &'c Cell<u32>,
}

impl<'a, 'c> Subject<'a, 'c> {
    fn new(element: Node<'a, 'a>, steps_left: &'c Cell<u32>) -> Self {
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

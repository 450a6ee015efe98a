//! An element as the `selectors` crate sees it.

use std::cell::Cell;
use std::fmt;

use cssparser::{ParseError, ToCss};
use precomputed_hash::PrecomputedHash;
use roxmltree::Node;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{ElementSelectorFlags, MatchingContext};
use selectors::parser::{NonTSPseudoClass, PseudoElement, SelectorParseErrorKind};
use selectors::{Element, OpaqueElement, SelectorImpl};

/// The selectors of an SVG that nobody points at.
#[derive(Clone, Debug)]
pub(super) struct Still;

impl SelectorImpl for Still {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Word;
    type Identifier = Word;
    type LocalName = Word;
    type NamespaceUrl = Word;
    type NamespacePrefix = Word;
    type BorrowedNamespaceUrl = Word;
    type BorrowedLocalName = Word;
    type NonTSPseudoClass = Word;
    type PseudoElement = Word;
}

impl selectors::Parser<'_> for Still {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    /// A part that is not understood makes the whole rule unread, and is not skipped.
    fn allow_forgiving_selectors(&self) -> bool {
        false
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<Word, ParseError<Self::Error>> {
        const OF_A_USER: [&str; 7] = ["hover", "active", "focus", "focus-within", "focus-visible", "visited", "target"];
        let known = OF_A_USER.into_iter().find(|state| state.eq_ignore_ascii_case(name));
        known.map(Word::from).ok_or(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement))
    }
}

/// Any name or value in a selector.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Word(pub(super) String);

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Word {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

impl PrecomputedHash for Word {
    fn precomputed_hash(&self) -> u32 {
        crate::digest(&self.0) as u32
    }
}

impl PseudoElement for Word {}

impl NonTSPseudoClass for Word {
    fn is_active_or_hover(&self) -> bool {
        ["active", "hover"].contains(&self.0.as_str())
    }

    fn is_user_action_state(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Subject<'a> {
    pub(super) element: Node<'a, 'a>,
    /// Every step from one element to another takes one. With none left, the element seems to be alone.
    pub(super) steps_left: &'a Cell<usize>,
}

impl<'a> Subject<'a> {
    fn step_to(&self, element: Option<Node<'a, 'a>>) -> Option<Self> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        Some(Self { element: element?, ..*self })
    }
}

impl Element for Subject<'_> {
    type Impl = Still;

    fn opaque(&self) -> OpaqueElement {
        // It is only compared, so the node's number serves as its address.
        let number = std::num::NonZeroUsize::MIN.saturating_add(self.element.id().get_usize());
        OpaqueElement::from_ptr(std::ptr::NonNull::without_provenance(number))
    }

    fn parent_element(&self) -> Option<Self> {
        self.step_to(self.element.parent_element())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step_to(self.element.prev_sibling_element())
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.step_to(self.element.next_sibling_element())
    }

    fn first_element_child(&self) -> Option<Self> {
        self.step_to(self.element.first_element_child())
    }

    fn has_local_name(&self, name: &Word) -> bool {
        self.element.tag_name().name() == name.0
    }

    fn has_namespace(&self, namespace: &Word) -> bool {
        self.element.tag_name().namespace().unwrap_or_default() == namespace.0
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.element.tag_name() == other.element.tag_name()
    }

    fn attr_matches(
        &self,
        space: &NamespaceConstraint<&Word>,
        name: &Word,
        test: &AttrSelectorOperation<&Word>,
    ) -> bool {
        self.element.attributes().filter(|attribute| attribute.name() == name.0).any(|attribute| {
            let is_in_space = match space {
                NamespaceConstraint::Any => true,
                NamespaceConstraint::Specific(url) => attribute.namespace().unwrap_or_default() == url.0,
            };
            is_in_space && test.eval_str(attribute.value())
        })
    }

    fn has_id(&self, id: &Word, _: CaseSensitivity) -> bool {
        self.element.attribute("id") == Some(&id.0)
    }

    fn has_class(&self, name: &Word, _: CaseSensitivity) -> bool {
        self.element.attribute("class").unwrap_or_default().split_ascii_whitespace().any(|class| class == name.0)
    }

    fn is_empty(&self) -> bool {
        !self.element.children().any(|child| child.is_element() || child.is_text())
    }

    fn is_root(&self) -> bool {
        self.element.parent_element().is_none()
    }

    // A file has no user, and none of the parts of a web page.

    fn match_non_ts_pseudo_class(&self, _: &Word, _: &mut MatchingContext<Still>) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &Word, _: &mut MatchingContext<Still>) -> bool {
        false
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn is_html_element_in_html_document(&self) -> bool {
        false
    }

    fn is_link(&self) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Word) -> bool {
        false
    }

    fn imported_part(&self, _: &Word) -> Option<Word> {
        None
    }

    fn is_part(&self, _: &Word) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}

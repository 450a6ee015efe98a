//! Style sheets and `style` attributes, as the rules and declarations that can change a drawing.

use std::borrow::Cow;
use std::rc::Rc;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, StyleSheetParser, Token,
};
use selectors::SelectorList;
use selectors::parser::ParseRelative;

use super::style::Property;
use super::subject::Still;

/// Real ones are under 200 bytes long, and matching recurses once for each of their parts.
const LONGEST_SELECTOR: usize = 2_000;

#[derive(Clone, Debug)]
pub(super) struct Declaration<Text> {
    pub(super) key: Key,
    pub(super) value: Text,
    pub(super) is_important: bool,
    /// Whether the value is known to [hold as it is written](Property::is_plain). A rule's is looked at only once.
    pub(super) is_plain: bool,
}

impl Declaration<&str> {
    fn for_a_rule(self) -> Declaration<String> {
        let Self { key, value, is_important, .. } = self;
        let is_plain = matches!(key, Key::Property(property) if property.is_plain(value));
        Declaration { key, value: value.to_owned(), is_important, is_plain }
    }
}

impl Declaration<String> {
    pub(super) fn borrowed(&self) -> Declaration<&str> {
        let Self { ref key, ref value, is_important, is_plain } = *self;
        Declaration { key: key.clone(), value, is_important, is_plain }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Key {
    Property(Property),
    /// The shorthand for all three.
    Markers,
    Variable(Rc<str>),
    /// One that may change the drawing, and is not applied.
    Unapplied(&'static str),
}

#[derive(Default)]
pub(super) struct Sheets {
    pub(super) rules: Vec<(SelectorList<Still>, Vec<Declaration<String>>)>,
    /// The rules that may change the drawing and cannot be applied, as they are written.
    pub(super) unapplied: Vec<String>,
}

impl Sheets {
    pub(super) fn add(&mut self, sheet: &str) {
        self.read(&mut Parser::new(sheet));
    }

    fn read(&mut self, input: &mut Parser) {
        StyleSheetParser::new(input, self).for_each(drop);
    }
}

/// Whether a list of media is sure to hold on a screen.
pub(super) fn is_for_screens(media: &str) -> bool {
    media.split(',').any(|medium| ["", "all", "screen"].iter().any(|word| medium.trim().eq_ignore_ascii_case(word)))
}

/// Those of a `style` attribute.
pub(super) fn declarations(style: &str) -> Vec<Declaration<&str>> {
    body(&mut Parser::new(style))
}

fn body<'a>(input: &mut Parser<'a>) -> Vec<Declaration<&'a str>> {
    RuleBodyParser::new(input, &mut Body).filter_map(Result::ok).collect()
}

/// All that is left of the input, as it is written.
fn remainder<'a>(input: &mut Parser<'a>) -> &'a str {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start)
}

impl<'a> QualifiedRuleParser<'a> for Sheets {
    type Prelude = &'a str;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'a>) -> Result<&'a str, ParseError<()>> {
        Ok(remainder(input))
    }

    fn parse_block(
        &mut self,
        list: &'a str,
        start: &ParserState,
        input: &mut Parser<'a>,
    ) -> Result<(), ParseError<()>> {
        let declarations = body(input);
        if !declarations.is_empty() {
            let parse = || SelectorList::parse(&Still, &mut Parser::new(list), ParseRelative::No).ok();
            match list.split(',').all(|selector| selector.len() <= LONGEST_SELECTOR).then(parse).flatten() {
                Some(selectors) => {
                    self.rules.push((selectors, declarations.into_iter().map(Declaration::for_a_rule).collect()));
                }
                None => self.unapplied.push(input.slice_from(start.position()).to_owned()),
            }
        }
        Ok(())
    }
}

/// What to do with an at-rule.
pub(super) enum AtRule<'a> {
    Apply,
    Skip,
    /// With what follows its name.
    Unapplied(&'a str),
}

impl<'a> AtRuleParser<'a> for Sheets {
    type Prelude = AtRule<'a>;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'a>, input: &mut Parser<'a>) -> Result<AtRule<'a>, ParseError<()>> {
        let prelude = remainder(input);
        Ok(match name.to_ascii_lowercase().as_str() {
            "media" if is_for_screens(prelude) => AtRule::Apply,
            "charset" | "font-face" | "namespace" | "page" => AtRule::Skip,
            _ => AtRule::Unapplied(prelude),
        })
    }

    fn rule_without_block(&mut self, rule: AtRule<'a>, _: &ParserState) -> Result<(), ()> {
        if let AtRule::Unapplied(prelude) = rule {
            self.unapplied.push(prelude.to_owned());
        }
        Ok(())
    }

    fn parse_block(
        &mut self,
        rule: AtRule<'a>,
        start: &ParserState,
        input: &mut Parser<'a>,
    ) -> Result<(), ParseError<()>> {
        match rule {
            AtRule::Apply => self.read(input),
            AtRule::Skip => _ = remainder(input),
            AtRule::Unapplied(_) => {
                remainder(input);
                self.unapplied.push(input.slice_from(start.position()).to_owned());
            }
        }
        Ok(())
    }
}

/// Reads what stands between a rule's braces. A declaration that cannot change a drawing is an error to it.
struct Body;

impl<'a> DeclarationParser<'a> for Body {
    type Declaration = Declaration<&'a str>;
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'a>,
        input: &mut Parser<'a>,
        _: &ParserState,
    ) -> Result<Declaration<&'a str>, ParseError<()>> {
        let key = if name.starts_with("--") {
            Key::Variable(Rc::from(&*name))
        } else {
            let has_capitals = name.bytes().any(|letter| letter.is_ascii_uppercase());
            let name = if has_capitals { Cow::Owned(name.to_ascii_lowercase()) } else { Cow::Borrowed(&*name) };
            Key::named(&name).ok_or(ParseError::custom(()))?
        };
        input.skip_whitespace();
        let start = input.position();
        let mut value = "";
        loop {
            let is_important = input.try_parse(cssparser::parse_important).is_ok();
            match input.next() {
                Err(_) => return Ok(Declaration { key, value, is_important, is_plain: false }),
                Ok(Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock) => {
                    input.parse_nested_block(|inner| Ok::<_, ParseError<()>>(remainder(inner)))?;
                }
                Ok(Token::CurlyBracketBlock) => return Err(ParseError::custom(())),
                Ok(_) => {}
            }
            value = input.slice_from(start);
        }
    }
}

impl Key {
    fn named(name: &str) -> Option<Self> {
        const UNAPPLIED: [&str; 20] = [
            "all",
            "animation",
            "animation-name",
            "mask-image",
            "mix-blend-mode",
            "offset",
            "offset-path",
            "rotate",
            "scale",
            "translate",
            "zoom",
            "d",
            "x",
            "y",
            "cx",
            "cy",
            "r",
            "rx",
            "width",
            "height",
        ];
        let unapplied = || UNAPPLIED.into_iter().find(|known| *known == name).map(Self::Unapplied);
        if name == "marker" {
            Some(Self::Markers)
        } else {
            Property::named(name).map(Self::Property).or_else(unapplied)
        }
    }
}

fn nested<'a>(start: &ParserState, input: &mut Parser<'a>) -> Declaration<&'a str> {
    remainder(input);
    let (key, value) = (Key::Unapplied("nested rule"), input.slice_from(start.position()));
    Declaration { key, value, is_important: false, is_plain: false }
}

impl<'a> QualifiedRuleParser<'a> for Body {
    type Prelude = ();
    type QualifiedRule = Declaration<&'a str>;
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'a>) -> Result<(), ParseError<()>> {
        remainder(input);
        Ok(())
    }

    fn parse_block(
        &mut self,
        (): (),
        start: &ParserState,
        input: &mut Parser<'a>,
    ) -> Result<Declaration<&'a str>, ParseError<()>> {
        Ok(nested(start, input))
    }
}

impl<'a> AtRuleParser<'a> for Body {
    type Prelude = ();
    type AtRule = Declaration<&'a str>;
    type Error = ();

    fn parse_prelude(&mut self, _: CowRcStr<'a>, input: &mut Parser<'a>) -> Result<(), ParseError<()>> {
        remainder(input);
        Ok(())
    }

    fn parse_block(
        &mut self,
        (): (),
        start: &ParserState,
        input: &mut Parser<'a>,
    ) -> Result<Declaration<&'a str>, ParseError<()>> {
        Ok(nested(start, input))
    }
}

impl<'a> RuleBodyItemParser<'a, Declaration<&'a str>, ()> for Body {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_without_its_comments_and_its_priority() {
        let block =
            "font: 12px/14px 'a;b'; /* c; d */ fill : url(data:e;f) /* g */ ;; STROKE: rgb(1, 2, 3) ! IMPORTANT";
        let read: Vec<_> = declarations(block).iter().map(|it| (it.value, it.is_important)).collect();
        assert_eq!(read, [("url(data:e;f)", false), ("rgb(1, 2, 3)", true)]);
    }

    #[test]
    fn a_rule_is_applied_or_kept_as_written() {
        let mut sheets = Sheets::default();
        sheets.add("@import 'a';@media print{b{fill:red}} @media screen{c{fill:red}} d:odd{fill:red} e:odd{top:0}");
        assert_eq!(sheets.rules.len(), 1);
        assert_eq!(sheets.unapplied, [" 'a'", "@media print{b{fill:red}", "d:odd{fill:red"]);
    }
}

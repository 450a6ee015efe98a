//! Custom properties, and `var()`.

use std::borrow::Cow;
use std::rc::Rc;

use cssparser::{ParseError, Parser, Token};
use foldhash::HashMap;

use super::css::{Declaration, Key};

/// How many variables one value may look up. More is a cycle, or a value that doubles at every step.
const MOST_LOOKUPS: usize = 32;

/// Those that hold for an element.
#[derive(Clone, Debug, Default)]
pub(super) struct Variables<'a>(Option<Rc<(ByName<'a>, Self)>>);

type ByName<'a> = HashMap<Rc<str>, &'a str>;

impl<'a> Variables<'a> {
    /// These, under an element's own.
    pub(super) fn with(&self, declared: &[Declaration<&'a str>]) -> Self {
        let own = declared.iter().filter_map(|it| match &it.key {
            Key::Variable(name) => Some((Rc::clone(name), it.value)),
            _ => None,
        });
        let own: HashMap<_, _> = own.collect();
        if own.is_empty() { self.clone() } else { Self(Some(Rc::new((own, self.clone())))) }
    }

    /// The value with each `var()` replaced. `None` if one has no value.
    pub(super) fn substitute(&self, value: &'a str) -> Option<Cow<'a, str>> {
        if !value.contains("var(") {
            return Some(value.into());
        }
        let (mut text, mut lookups_left) = (String::new(), MOST_LOOKUPS);
        self.expand(&mut Parser::new(value), &mut text, &mut lookups_left).ok()?;
        Some(text.trim().to_owned().into())
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        let (own, outer) = &**self.0.as_ref()?;
        own.get(name).copied().or_else(|| outer.get(name))
    }

    fn expand(
        &self,
        input: &mut Parser<'a>,
        text: &mut String,
        lookups_left: &mut usize,
    ) -> Result<(), ParseError<()>> {
        loop {
            let start = input.position();
            match input.next_including_whitespace() {
                Err(_) => return Ok(()),
                Ok(Token::Function(name)) if *name == "var" => input.parse_nested_block(|arguments| {
                    *lookups_left = lookups_left.checked_sub(1).ok_or(ParseError::custom(()))?;
                    let Some(value) = self.get(arguments.expect_ident()?) else {
                        arguments.expect_comma()?;
                        return self.expand(arguments, text, lookups_left);
                    };
                    while arguments.next().is_ok() {}
                    self.expand(&mut Parser::new(value), text, lookups_left)
                })?,
                Ok(Token::Function(_)) => {
                    text.push_str(input.slice_from(start));
                    input.parse_nested_block(|arguments| self.expand(arguments, text, lookups_left))?;
                    text.push(')');
                }
                Ok(_) => text.push_str(input.slice_from(start)),
            }
        }
    }
}

//! Cuts CSS into rules and declarations.
//!
//! `simplecss` does that too, but in a time that grows with the square of the sheet, and it drops the rest of a block
//! after a declaration that it does not know, such as `font: 12px/14px serif`. So it only gets the selectors.

use memchr::{memchr, memmem};

pub(super) struct Declaration<'a> {
    pub(super) name: &'a str,
    pub(super) value: &'a str,
    pub(super) is_important: bool,
}

/// The selectors and the block of each rule. At-rules, such as `@media print`, are passed over.
pub(super) fn rules(mut sheet: &str) -> impl Iterator<Item = (impl Iterator<Item = &str>, &str)> {
    std::iter::from_fn(move || {
        loop {
            let statement = past_comments(sheet);
            let is_at_rule = statement.starts_with('@');
            let (prelude, rest) = statement.split_at(find(statement, |it| it == b'{' || (is_at_rule && it == b';'))?);
            let (block, after) = rest.strip_prefix('{').map_or(("", &rest[1..]), |block| cut(block, b'}'));
            sheet = after;
            if !is_at_rule {
                return Some((split(prelude, b',').map(|selector| past_comments(selector).trim_end()), block));
            }
        }
    })
}

/// Those of a block, or of a `style` attribute.
pub(super) fn declarations(block: &str) -> impl Iterator<Item = Declaration<'_>> {
    split(block, b';').filter_map(|declaration| {
        let (name, rest) = past_comments(declaration).split_once(':')?;
        let (value, priority) = cut(past_comments(rest), b'!');
        let value = value.split_once("/*").map_or(value, |(value, _)| value).trim_end();
        let is_important = past_comments(priority).get(..9).is_some_and(|word| word.eq_ignore_ascii_case("important"));
        (!value.is_empty()).then_some(Declaration { name: name.trim_end(), value, is_important })
    })
}

fn past_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some(comment) = rest.strip_prefix("/*") {
        rest = comment.split_once("*/").unwrap_or_default().1.trim_start();
    }
    rest
}

fn split(mut text: &str, separator: u8) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (part, rest) = Some(text).filter(|text| !text.is_empty()).map(|text| cut(text, separator))?;
        text = rest;
        Some(part)
    })
}

/// What comes before and after a separator. Without one, all comes before.
fn cut(text: &str, separator: u8) -> (&str, &str) {
    find(text, |byte| byte == separator).map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}

/// The first wanted byte that is in no string, comment or bracket.
fn find(text: &str, is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0_usize);
    loop {
        match *bytes.get(at)? {
            byte if depth == 0 && is_wanted(byte) => return Some(at),
            b'\\' => at += 1,
            quote @ (b'"' | b'\'') => at += 1 + memchr(quote, &bytes[at + 1..])?,
            b'/' if bytes.get(at + 1) == Some(&b'*') => at += 3 + memmem::find(&bytes[at + 2..], b"*/")?,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(block: &str) -> Vec<(&str, &str, bool)> {
        declarations(block).map(|it| (it.name, it.value, it.is_important)).collect()
    }

    #[test]
    fn a_separator_in_a_string_a_comment_or_brackets_is_none() {
        let block = "font: 12px/14px 'a;b'; /* c; d */ fill : url(data:e;f) /* g */ ;; stroke: red ! IMPORTANT; x:";
        assert_eq!(
            read(block),
            [("font", "12px/14px 'a;b'", false), ("fill", "url(data:e;f)", false), ("stroke", "red", true)]
        );
    }

    #[test]
    fn at_rules_are_passed_over_with_all_that_they_hold() {
        let sheet = "@import 'a{';@media print { .b { c: d } } /* } */ .e, [f=','] { g: '}' } h { i: j";
        let rules: Vec<(Vec<_>, _)> = rules(sheet).map(|(selectors, block)| (selectors.collect(), block)).collect();
        assert_eq!(rules, [(vec![".e", "[f=',']"], " g: '}' "), (vec!["h"], " i: j")]);
    }
}

//! The words of a `TEXT` or `MTEXT`, without DXF's escapes and formatting.

use super::record::Record;

/// The text of an entity, with a line break between its paragraphs.
pub(super) fn plain(entity: &Record) -> String {
    let is_formatted = entity.kind == "MTEXT";
    // A long MTEXT comes in chunks, of which code 1 is the last.
    let raw: String = entity.all(3).filter(|_| is_formatted).chain(entity.all(1)).map(|field| field.value).collect();
    let (mut text, mut rest) = (String::new(), raw.as_str());
    while let Some(next) = rest.chars().next() {
        let unicode =
            rest.strip_prefix("\\U+").and_then(|it| char::from_u32(u32::from_str_radix(it.get(..4)?, 16).ok()?));
        let (shown, length) = match (unicode, next, rest[next.len_utf8()..].chars().next()) {
            (Some(character), ..) => (Some(character), "\\U+0000".len()),
            _ if !is_formatted => (Some(next), next.len_utf8()),
            (_, '{' | '}', _) => (None, 1),
            (_, '\\', Some('P')) => (Some('\n'), 2),
            (_, '\\', Some('~')) => (Some(' '), 2),
            (_, '\\', Some(escaped @ ('\\' | '{' | '}'))) => (Some(escaped), 2),
            (_, '\\', Some('L' | 'l' | 'O' | 'o' | 'K' | 'k' | 'S')) => (None, 2),
            // A font, a colour or a height, with its argument.
            (_, '\\', _) => (None, rest.find(';').map_or(rest.len(), |end| end + 1)),
            _ => (Some(next), next.len_utf8()),
        };
        text.extend(shown);
        rest = &rest[length..];
    }
    text
}

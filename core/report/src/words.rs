//! Names and counts, as every form of output writes them.

use imvar_api::Figure;

/// Text from a user's file, with its control characters spelt out so that it cannot steer the terminal.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        // The last two are no characters at all, and XML refuses them.
        if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A number of things: "1 case", "22,500 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", Figure(count as f64), if count == 1 { "" } else { "s" })
}

/// The words for a change, with the number of places that have it if there are several.
pub(crate) fn in_places(words: &str, places: usize) -> String {
    if places > 1 { format!("{words}, in {}", counted(places, "place")) } else { words.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_steer_the_terminal() {
        assert_eq!(plain("Ärmel\u{1b}[2J\n"), "Ärmel\\u{1b}[2J\\n");
    }
}

//! What a line of text says that bears on the cutting.

mod stamps;
mod vocabulary;

use std::borrow::Cow;
use std::rc::Rc;

use imvar_drawing::Memo;
pub(crate) use stamps::stamps_in;
pub(crate) use vocabulary::{CUT, MATERIALS};

/// The words and numbers of a line that is in lower case, in one spelling.
pub(crate) fn split(line: &str) -> Vec<Cow<'_, str>> {
    let starts = |text: &str, test: fn(char) -> bool| text.chars().next().is_some_and(test);
    let (mut words, mut start) = (Vec::new(), 0);
    while let Some(first) = line[start..].chars().next() {
        let (before, after) = (&line[..start], start + first.len_utf8());
        let is_sign = matches!(first, '+' | '-' | '−' | '.')
            && starts(&line[after..], char::is_numeric)
            && (before.is_empty() || before.ends_with(' '));
        let is_number = is_sign || first.is_numeric();
        if !is_number && !first.is_alphabetic() {
            words.extend(vocabulary::sign(first).map(Cow::from));
            start = after;
            continue;
        }
        let goes_on = |&(at, next): &(usize, char)| match next {
            '.' | ',' | '/' | ':' => is_number && starts(&line[after + at + 1..], char::is_numeric),
            '-' => !is_number && starts(&line[after + at + 1..], char::is_alphabetic),
            _ if is_number => next.is_numeric(),
            _ => next.is_alphabetic(),
        };
        let end = line[after..].char_indices().find(|it| !goes_on(it)).map_or(line.len(), |(at, _)| after + at);
        let word = &line[start..end];
        // FreeSewing writes `design:key` where it has no translation.
        let is_namespace = || {
            line[end..].strip_prefix(':').is_some_and(|key| starts(key, char::is_alphabetic))
                && !vocabulary::is_a_key(word)
        };
        if is_number {
            words.push(word.parse::<f64>().map_or(word.into(), |number| number.to_string().into()));
        } else if !is_namespace() {
            words.extend(word.split('-').map(|part| Cow::from(vocabulary::canonical(part))));
        }
        start = end;
    }
    words
}

/// A line without its dates, times and versions, in one spelling.
pub(crate) fn undated(line: &str) -> String {
    split(&stamps::remove(line)).join(" ")
}

/// Whether a line is a length and no more, as on a dimension.
pub(crate) fn is_a_length(line: &str) -> bool {
    if !line.contains(char::is_numeric) {
        return false;
    }
    let line = line.to_lowercase();
    let words = split(&line);
    words.iter().any(|word| is_number(word)) && words.iter().all(|word| is_number(word) || vocabulary::is_a_unit(word))
}

/// What comes before the cutting words of a line, unless that is nothing or a material: `Wing` of `Wing, cut twice`.
pub(crate) fn before_cutting(line: &str) -> Option<&str> {
    let means = |word: &str, known: &[&str]| known.contains(&vocabulary::canonical(&word.to_lowercase()));
    let mut words = line.split(|it: char| !it.is_alphabetic());
    let cut = words.find(|word| means(word, &[CUT]))?;
    let before = &line[..cut.as_ptr().addr() - line.as_ptr().addr()];
    let name = before.trim_end_matches([' ', ',', '-', '–', '(', ';', '.']);
    (!name.ends_with(':') && name.split(' ').any(|word| !word.is_empty() && !means(word, &MATERIALS))).then_some(name)
}

/// A line without the number of copies before or after it, if it has one: `Wing` of `2x Wing` or `Wing x2`.
pub(crate) fn without_count(line: &str) -> Option<&str> {
    let is_a_count = |word: &str| {
        let number = word.strip_suffix(['x', '×']).or_else(|| word.strip_prefix(['x', '×']));
        number.is_some_and(|number| number.parse::<u8>().is_ok())
    };
    let after = line.split_once(' ').filter(|(first, _)| is_a_count(first)).map(|(_, name)| name);
    let name = after.or_else(|| line.rsplit_once(' ').filter(|(_, last)| is_a_count(last)).map(|(name, _)| name));
    name.filter(|name| name.starts_with(char::is_alphabetic))
}

pub(crate) fn names_the_grain(line: &str) -> bool {
    let line = line.to_lowercase();
    vocabulary::GRAIN.iter().any(|word| line.contains(word))
}

/// All of a cutting instruction; of any other line, its numbers with their units, its sizes, and left or right.
pub(crate) fn gist(line: &str) -> Option<Rc<str>> {
    thread_local!(static KNOWN: Memo<Option<Rc<str>>> = Memo::default());
    Rc::unwrap_or_clone(KNOWN.with(|known| known.of_text(line, read_gist)))
}

fn read_gist(line: &str) -> Option<Rc<str>> {
    // The number of a grade rule, which AAMA has beside every point.
    if line.strip_prefix("# ").is_some_and(|number| number.parse::<u32>().is_ok()) {
        return None;
    }
    let undated = stamps::remove(line);
    let mut words = split(&undated);
    let is_times = |pair: &[Cow<str>]| pair.iter().any(|word| word == "x") && pair.iter().any(|word| is_number(word));
    if words.iter().any(|word| vocabulary::instructs(word)) || words.windows(2).any(is_times) {
        words.retain(|word| !vocabulary::is_filler(word));
        // With several numbers, the order says which is of what.
        if words.iter().filter(|word| is_number(word)).count() < 2 {
            words.sort_unstable();
        }
    } else {
        let mut is_after_number = false;
        words.retain(|word| {
            let is_its_unit = std::mem::replace(&mut is_after_number, is_number(word)) && vocabulary::is_a_unit(word);
            is_after_number || is_its_unit || vocabulary::tells_apart(word, line)
        });
    }
    (!words.is_empty()).then(|| words.join(" ").into())
}

fn is_number(word: &str) -> bool {
    word.ends_with(char::is_numeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_bears_on_the_cutting_changes_the_gist() {
        let changes = [
            ("Cut 2 self, 2 lining", "Cut 2 self"),
            ("Cut 2 self, 1 lining", "Cut 1 self, 2 lining"),
            ("Cut 2 from Fabric A", "Cut 2 from Fabric B"),
            ("2x aus Wolle", "2x aus Seide"),
            ("im Stoffbruch", "Fadenlauf"),
            ("Quantity: 1,1", "Quantity: 2,0"),
            ("Size:M", "Size:XL"),
            ("Front, M", "Front, L"),
            ("Sizes 8/10/12", "Sizes 10/12/14"),
            ("Scale 1:10", "Scale 1:20"),
            ("Ease -5 mm", "Ease 5 mm"),
            ("Hem 1 cm", "Hem 1 in"),
            ("Left front", "Right front"),
            ("Elastic 2000 mm", "Elastic 2026 mm"),
            ("前片 裁2片", "前片 裁1片"),
        ];
        for (was, is) in changes {
            assert_ne!(gist(was), gist(is), "{was}");
        }
    }

    #[test]
    fn dates_versions_and_spelling_do_not() {
        let rewordings = [
            ("Printed 2026-01-05 09:30", "Printed 2026-11-15T10:31:02Z"),
            ("Monday, Jan 5th, 2026", "Dienstag, 17. März 2026"),
            ("5.1.2026 9:30 am", "17/03/2026 14:02"),
            ("bella v3.1.0", "Bella body block v4.0.0-rc.2"),
            ("Version 12", "Version 13"),
            ("Cut two from farbic", "CUT 2 x fabric"),
            ("ns:cut,2,ns:from,ns:lining", "Lining: cut 2"),
            ("Hem 3.0cm", "Hem allowance 3 cm"),
            ("Anna's front", "Berta's front"),
        ];
        for (was, is) in rewordings {
            assert_eq!(gist(was), gist(is), "{was}");
        }
    }
}

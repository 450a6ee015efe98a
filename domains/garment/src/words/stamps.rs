//! Dates, times and versions. What could as well be a size or a scale is none of them.

use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use foldhash::HashSet;
use imvar_drawing::Memo;

use super::vocabulary::is_a_unit;

static MONTHS: Names = LazyLock::new(|| with_abbreviations(MONTH_NAMES));
static DAYS: Names = LazyLock::new(|| with_abbreviations(DAY_NAMES));
type Names = LazyLock<HashSet<&'static str>>;

const MONTH_NAMES: &str = "january february march april may june july august september october november december \
    januar februar märz mai juni juli oktober dezember janvier février mars avril juin juillet août septembre octobre \
    novembre décembre enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre \
    gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre januari februari maart mei augustus";
const DAY_NAMES: &str = "monday tuesday wednesday thursday friday saturday sunday montag dienstag mittwoch donnerstag \
    freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes \
    sábado domingo";
/// After one of these, a number with a dot in it is a version.
const VERSION_WORDS: [&str; 5] = ["v", "ver", "version", "build", "release"];
/// With one of these in a line, a date needs no year of four digits.
const DATE_WORDS: [&str; 7] = ["date", "time", "printed", "created", "generated", "datum", "©"];

/// The line in lower case, without them.
pub(super) fn remove(line: &str) -> String {
    let (mut kept, mut start) = (String::new(), 0);
    for stamp in &*stamps_in(line) {
        kept.push_str(&line[start..stamp.start]);
        start = stamp.end;
    }
    (kept + &line[start..]).to_lowercase()
}

/// Where a line has them, in bytes.
pub(crate) fn stamps_in(line: &str) -> Rc<Vec<Range<usize>>> {
    thread_local!(static KNOWN: Memo<Vec<Range<usize>>> = Memo::default());
    KNOWN.with(|known| known.of_text(line, find_stamps))
}

fn find_stamps(line: &str) -> Vec<Range<usize>> {
    if !line.contains(|character: char| character.is_ascii_digit()) {
        return Vec::new();
    }
    let is_break = |&(at, character): &(usize, char)| {
        let starts_a_number =
            || line[at + 1..].starts_with(char::is_numeric) && !line[..at].ends_with(char::is_numeric);
        character.is_whitespace() || "()[]|;".contains(character) || (",:".contains(character) && starts_a_number())
    };
    let (mut spans, mut start) = (Vec::new(), 0);
    for (at, character) in line.char_indices().filter(is_break).chain([(line.len(), ' ')]) {
        spans.extend((at > start).then_some(start..at));
        start = at + character.len_utf8();
    }
    let words: Vec<_> = spans.iter().map(|span| line[span.clone()].to_lowercase()).collect();
    let bare = |index: usize| words.get(index).map_or("", |word| word.trim_end_matches(['.', ',', ':']));
    let indices = || 0..words.len();

    let is_announced = indices().any(|index| DATE_WORDS.contains(&bare(index)));
    let month = indices().find(|&index| {
        MONTHS.contains(bare(index)) && (index + 1..index + 4).any(|it| is_year(bare(it)) && !is_a_unit(bare(it + 1)))
    });
    let is_dated = is_announced || month.is_some() || indices().any(|index| is_date(bare(index), false));
    let is_stamp = |index: usize| {
        let (word, before) = (bare(index), bare(index.wrapping_sub(1)));
        let is_beside_month = month.is_some_and(|month| index == month || (index.abs_diff(month) == 1 && is_day(word)));
        let is_its_year =
            is_year(word) && (before == "©" || month.is_some_and(|month| (month..month + 4).contains(&index)));
        let is_half_of_day = |word| ["am", "pm", "utc", "gmt"].contains(&word);
        // What a unit follows is a length, whatever it looks like.
        !is_a_unit(bare(index + 1))
            && (is_beside_month
                || is_its_year
                || is_date(word, is_announced)
                || is_time(word, is_dated || is_half_of_day(bare(index + 1)))
                || (is_half_of_day(word) && is_time(before, true))
                || (is_dated && DAYS.contains(word))
                || is_version(word, before))
    };
    indices().filter(|&index| is_stamp(index)).map(|index| spans[index].clone()).collect()
}

/// Each in full, and by its first three and four letters.
fn with_abbreviations(names: &str) -> HashSet<&str> {
    names.split(' ').flat_map(|name| [name.get(..3), name.get(..4), Some(name)]).flatten().collect()
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.parse().is_ok_and(|year: u32| (1970..2100).contains(&year))
}

fn is_day(word: &str) -> bool {
    let number = ["st", "nd", "rd", "th", "er"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    number.parse().is_ok_and(|day: u32| (1..=31).contains(&day))
}

fn is_date(word: &str, is_announced: bool) -> bool {
    if !word.contains(['-', '.', '/']) {
        return false;
    }
    let date = word.split_once('t').filter(|(_, time)| is_time(time, true)).map_or(word, |(date, _)| date);
    let is_part = |part: &str| is_day(part) || MONTHS.contains(part);
    match date.split(['-', '.', '/']).collect::<Vec<_>>()[..] {
        [year, a, b] | [a, b, year] if is_year(year) => is_part(a) && is_part(b),
        [a, b, year] => is_announced && is_part(a) && is_part(b) && year.len() == 2 && year.parse::<u32>().is_ok(),
        _ => false,
    }
}

/// `1:10` alone is a scale.
fn is_time(word: &str, is_expected: bool) -> bool {
    if !word.contains(':') {
        return false;
    }
    let clock = word.split(['z', '+', '-', '.', 'a', 'p']).next().unwrap_or_default();
    let is_below = |part: &str, limit| part.parse().is_ok_and(|number: u32| number < limit);
    let is_sixtieth = |part: &str| part.len() == 2 && is_below(part, 60);
    match clock.split(':').collect::<Vec<_>>()[..] {
        [hour, minute] => is_below(hour, 24) && is_sixtieth(minute) && (is_expected || hour.len() == 2),
        [hour, minute, second] => is_below(hour, 24) && is_sixtieth(minute) && is_sixtieth(second),
        _ => false,
    }
}

/// A bare `v2` or `rev 3` may as well be a view or the revision of a pattern, and `8.10.12` its sizes.
fn is_version(word: &str, before: &str) -> bool {
    let number = word.strip_prefix('v').unwrap_or(word);
    let parts: Option<Vec<u32>> =
        number.split(['-', '+']).next().unwrap_or_default().split('.').map(|part| part.parse().ok()).collect();
    match parts.as_deref() {
        None | Some([]) => false,
        Some([_]) => before == "version",
        Some(_) if number != word || VERSION_WORDS.contains(&before) => true,
        Some(&[first, second, third, ..]) => !(first < second && second - first == third.wrapping_sub(second)),
        Some(_) => false,
    }
}

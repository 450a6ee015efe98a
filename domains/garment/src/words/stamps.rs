//! Dates, times and versions. What could as well be a size or a scale is none of them.

use std::sync::LazyLock;

use foldhash::HashSet;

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
/// After one of these, a number is a version.
const VERSION_WORDS: [&str; 7] = ["v", "ver", "version", "rev", "revision", "build", "release"];
/// With one of these in a line, a date needs no year of four digits.
const DATE_WORDS: [&str; 7] = ["date", "time", "printed", "created", "generated", "datum", "©"];

/// The line in lower case, without them.
pub(super) fn remove(line: &str) -> String {
    let line = line.to_lowercase();
    if !line.contains(|it: char| it.is_ascii_digit()) {
        return line;
    }
    let is_break = |(at, it): &(usize, char)| {
        let starts_a_number =
            || line[at + 1..].starts_with(char::is_numeric) && !line[..*at].ends_with(char::is_numeric);
        it.is_whitespace() || "()[]|;".contains(*it) || (",:".contains(*it) && starts_a_number())
    };
    let spaced: String = line.char_indices().map(|it| if is_break(&it) { ' ' } else { it.1 }).collect();
    let words: Vec<_> = spaced.split_whitespace().collect();
    let bare = |index: usize| words.get(index).map_or("", |word| word.trim_end_matches(['.', ',', ':']));
    let indices = || 0..words.len();

    let is_announced = indices().any(|index| DATE_WORDS.contains(&bare(index)));
    let month =
        indices().find(|&index| MONTHS.contains(bare(index)) && (index + 1..index + 4).any(|it| is_year(bare(it))));
    let is_dated = is_announced || month.is_some() || indices().any(|index| is_date(bare(index), false));
    let is_stamp = |index: usize| {
        let (word, before) = (bare(index), bare(index.wrapping_sub(1)));
        let is_beside_month = month.is_some_and(|month| index == month || (index.abs_diff(month) == 1 && is_day(word)));
        let is_its_year =
            is_year(word) && (before == "©" || month.is_some_and(|month| (month..month + 4).contains(&index)));
        let is_half_of_day = |word| ["am", "pm", "utc", "gmt"].contains(&word);
        is_beside_month
            || is_its_year
            || is_date(word, is_announced)
            || is_time(word, is_dated || is_half_of_day(bare(index + 1)))
            || (is_half_of_day(word) && is_time(before, true))
            || (is_dated && DAYS.contains(word))
            || is_version(word, VERSION_WORDS.contains(&before))
    };
    indices().filter(|&index| !is_stamp(index)).map(|index| words[index]).collect::<Vec<_>>().join(" ")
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

fn is_version(word: &str, is_announced: bool) -> bool {
    let number = word.strip_prefix('v').unwrap_or(word);
    let parts = number.split(['-', '+']).next().unwrap_or_default().split('.');
    parts.clone().all(|part| part.parse::<u32>().is_ok()) && (is_announced || number != word || parts.count() > 2)
}

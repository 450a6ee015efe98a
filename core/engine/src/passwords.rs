//! The one test for a password in a connection. What users give is refused if it has one, and what other programs print
//! is masked.

use std::borrow::Cow;
use std::ops::Range;

const MASK: &str = "***";

/// Fails if a text holds a password, since cases, reports and messages would repeat it.
pub fn refuse(text: &str) -> Result<(), &'static str> {
    if places(text).is_empty() {
        Ok(())
    } else {
        Err("a connection must not hold its password, which reports would show. Put it in PGPASSWORD or ~/.pgpass")
    }
}

/// A text with stars for each password.
pub fn masked(text: &str) -> Cow<'_, str> {
    let (mut shown, mut done) = (String::new(), 0);
    for place in places(text) {
        if place.start >= done {
            shown.extend([&text[done..place.start], MASK]);
        }
        done = done.max(place.end);
    }
    if done == 0 { text.into() } else { (shown + &text[done..]).into() }
}

/// In order. They may overlap.
fn places(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let ends_of = |key: &'static str| lower.match_indices(key).map(move |(at, _)| at + key.len());
    let keyed = ["password", ";pwd", ",pwd"].into_iter().flat_map(ends_of).filter_map(|at| value_after(text, at));
    let mut places: Vec<_> = keyed.chain(ends_of("://").filter_map(|at| in_login(text, at))).collect();
    places.retain(|place| !place.is_empty());
    places.sort_by_key(|place| place.start);
    places
}

/// The value in `password = 'two words'`, from the end of its key.
fn value_after(text: &str, key_end: usize) -> Option<Range<usize>> {
    let value = text[key_end..].trim_start_matches(' ').strip_prefix('=')?.trim_start_matches(' ');
    let quote = value.chars().next().filter(|first| "'\"".contains(*first));
    let mut is_escaped = quote.is_some();
    let length = value.find(|letter: char| {
        let is_end = !is_escaped && quote.map_or(letter.is_whitespace(), |quote| letter == quote || letter == '\n');
        is_escaped = !is_escaped && letter == '\\';
        is_end
    });
    let start = text.len() - value.len();
    Some(start + usize::from(quote.is_some())..start + length.unwrap_or(value.len()))
}

/// The password in `user:password@host`, from the start of that.
fn in_login(text: &str, start: usize) -> Option<Range<usize>> {
    let (login, _) = text[start..].split(char::is_whitespace).next()?.rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    // As in `https://host:8080/tile@2x.png`.
    let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    (!user.contains('/') && !is_port).then(|| start + user.len() + 1..start + login.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_a_password_is_refused_and_masked() {
        for (text, shown) in [
            ("PG:dbname=land password=hush user=anna", "PG:dbname=land password=*** user=anna"),
            (r"PG:PASSWORD = 'hu\'sh up' port=5", "PG:PASSWORD = '***' port=5"),
            ("no postgresql://anna:h@u/sh@db/land here", "no postgresql://anna:***@db/land here"),
            ("postgres://anna:password=x@db ok", "postgres://anna:*** ok"),
            ("MSSQL:server=db;Pwd=hüsh", "MSSQL:server=db;Pwd=***"),
        ] {
            assert_eq!((refuse(text).is_err(), &*masked(text)), (true, shown));
        }
    }

    #[test]
    fn what_only_looks_like_one_stays() {
        let urls = ["postgresql://anna@db:5432/land", "https://host:8080/tile@2x.png", "file:///c:/a@b.svg"];
        for text in urls.into_iter().chain(["PG:passfile=x", "no password given", "password=''", "PWD=/home"]) {
            assert_eq!((refuse(text), &*masked(text)), (Ok(()), text));
        }
    }
}

//! Numbers as spreadsheets write them: 1040.5, 1040,5, 1,040.5, 1.040,5, 1 040,5.

use schemars::JsonSchema;
use serde::Deserialize;

/// Set thousands apart everywhere: spaces of three widths, and the Swiss apostrophe in two shapes.
const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub(crate) enum DecimalMark {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

/// What a text is worth as a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    NoNumber,
    /// It has one value only. It may show which mark its file uses.
    Certain(f64, Option<DecimalMark>),
    /// Such as 1,040.
    Ambiguous {
        by_point: f64,
        by_comma: f64,
    },
}

pub(super) fn read(text: &str) -> Reading {
    let text = text.replace('−', "-");
    match (parse(&text, '.', ','), parse(&text, ',', '.')) {
        (None, None) => Reading::NoNumber,
        (Some(number), None) => Reading::Certain(number, Some(DecimalMark::Point)),
        (None, Some(number)) => Reading::Certain(number, Some(DecimalMark::Comma)),
        (Some(by_point), Some(by_comma)) if text.contains(['.', ',']) => Reading::Ambiguous { by_point, by_comma },
        (Some(number), Some(_)) => Reading::Certain(number, None),
    }
}

fn parse(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, rest) = unsigned.split_at(unsigned.find([decimal, 'e', 'E']).unwrap_or(unsigned.len()));
    let groups: Vec<_> = whole.split(|mark| mark == thousands || GROUP_MARKS.contains(&mark)).collect();
    let is_well_formed = match groups[..] {
        // A leading zero marks a code, such as an order number.
        [digits] => digits == "0" || !digits.starts_with('0'),
        [first, ref others @ ..] => {
            (1..=3).contains(&first.len()) && !first.starts_with('0') && others.iter().all(|group| group.len() == 3)
        }
        [] => false,
    };
    let digits = groups.concat();
    if !is_well_formed || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let size: f64 = format!("{digits}{}", rest.replacen(decimal, ".", 1)).parse().ok()?;
    size.is_finite().then_some(if text.starts_with('-') { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    #[test]
    fn a_number_shows_its_decimal_mark_where_it_can() {
        for (text, number, mark) in [
            ("1040", 1040.0, None),
            ("1 040", 1040.0, None),
            ("92.5", 92.5, Some(Point)),
            ("−92,5", -92.5, Some(Comma)),
            ("0,125", 0.125, Some(Comma)),
            ("1,040.5", 1040.5, Some(Point)),
            ("1.040,5", 1040.5, Some(Comma)),
            ("1,04E+03", 1040.0, Some(Comma)),
        ] {
            assert_eq!(read(text), Reading::Certain(number, mark), "{text}");
        }
    }

    #[test]
    fn one_mark_before_three_digits_is_ambiguous() {
        assert_eq!(read("1,040"), Reading::Ambiguous { by_point: 1040.0, by_comma: 1.04 });
    }

    #[test]
    fn codes_dates_and_slips_are_no_numbers() {
        for text in ["007", "9O", "92 cm", "1.2.2024", "2024-01-02", "NaN", "inf", "1e999", "-", ".", "9 2", "--1"] {
            assert_eq!(read(text), Reading::NoNumber, "{text}");
        }
    }
}

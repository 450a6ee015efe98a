//! The value of one field of one feature.

use std::borrow::Cow;

use imvar_api::Value;

/// A [`Value`] that may own its text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell<'a> {
    Plain(Value<'a>),
    Owned(String),
}

impl<'a> Cell<'a> {
    pub(crate) const NULL: Self = Self::Plain(Value::Null);

    pub(crate) fn of(value: impl Into<Value<'a>>) -> Self {
        Self::Plain(value.into())
    }

    /// Formats write no number as NaN.
    pub(crate) fn number(number: f64) -> Self {
        if number.is_nan() { Self::NULL } else { Self::of(number) }
    }

    /// The decimal that was meant: 0.1, and not the 0.10000000149 that single precision holds.
    pub(crate) fn single(number: f32) -> Self {
        Self::number(number.to_string().parse().unwrap_or(f64::NAN))
    }

    pub(crate) fn text(text: Cow<'a, str>) -> Self {
        match (iso_moment(&text).or_else(|| plain_json(&text)), text) {
            (Some(text), _) | (None, Cow::Owned(text)) => Self::Owned(text),
            (None, Cow::Borrowed(text)) => Self::of(text),
        }
    }

    /// Stands for bytes, which can be compared but not shown.
    pub(crate) fn bytes(bytes: &[u8]) -> Self {
        Self::Owned(format!("{} bytes #{}", bytes.len(), &blake3::hash(bytes).to_hex()[..12]))
    }

    pub(crate) fn value(&self) -> Value<'_> {
        match self {
            Self::Plain(value) => *value,
            Self::Owned(text) => Value::Text(text),
        }
    }
}

/// The number that a text is, if that loses nothing: "007" is a code, and so is an id of twenty digits.
pub(crate) fn plain_number(text: &str) -> Option<Value<'static>> {
    /// A float is written in no more.
    const MOST_DIGITS: usize = 17;
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "+"));
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, "0"));
    let are_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    // "12E3" is likelier a code than a number, whose exponent programs give a sign.
    if !(are_digits(whole) && are_digits(decimals) && exponent.starts_with(['+', '-']))
        || (whole != "0" && whole.starts_with('0'))
    {
        return None;
    }
    let real = || text.parse().ok().filter(|number: &f64| number.is_finite() && whole.len() <= MOST_DIGITS);
    text.parse().map(Value::Integer).ok().or_else(|| real().map(Value::Number))
}

/// One spelling for a JSON object or list, which formats without such values hold as text, spaced as they please.
pub(crate) fn plain_json(text: &str) -> Option<String> {
    /// A number of more digits would lose some.
    const EXACT_DIGITS: usize = 18;
    let is_exact = || text.split(|letter: char| !letter.is_ascii_digit()).all(|digits| digits.len() <= EXACT_DIGITS);
    let mut tree: serde_json::Value =
        serde_json::from_str(Some(text).filter(|it| it.starts_with(['{', '[']) && is_exact())?).ok()?;
    tree.sort_all_objects();
    Some(tree.to_string())
}

/// One spelling for a date with a time, which every format writes in its own way. Midnight is the date alone.
fn iso_moment(text: &str) -> Option<String> {
    const PATTERN: &[u8] = b"0000-00-00T00:00:00";
    let fits = |(byte, wanted): (u8, &u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        b'-' => b"-/".contains(&byte),
        b'T' => b"T ".contains(&byte),
        _ => byte == *wanted,
    };
    if text.len() < PATTERN.len() || !text.bytes().zip(PATTERN).all(fits) {
        return None;
    }
    let (date, time, rest) = (text[..10].replace('/', "-"), &text[11..19], &text[19..]);
    let (fraction, zone) = rest.split_at(rest.find(['Z', '+', '-']).unwrap_or(rest.len()));
    if !rest.bytes().all(|byte| byte.is_ascii_digit() || b".:+-Z".contains(&byte)) {
        return None;
    }
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    // GeoPackage demands a `Z` even of a time that had no zone.
    let zone = if zone.bytes().any(|byte| (b'1'..=b'9').contains(&byte)) { zone.trim_end_matches(":00") } else { "" };
    let time = format!("T{time}{fraction}{zone}");
    Some(if time == "T00:00:00" { date } else { date + &time })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moment_has_one_spelling() {
        for text in ["2024-03-01T10:30:00Z", "2024/03/01 10:30:00+00", "2024-03-01T10:30:00.000"] {
            assert_eq!(iso_moment(text).unwrap(), "2024-03-01T10:30:00");
        }
        assert_eq!(iso_moment("2024-03-01T10:30:00.250+02:00").unwrap(), "2024-03-01T10:30:00.25+02");
        assert_eq!(iso_moment("2024-03-01T00:00:00Z").unwrap(), "2024-03-01");
        assert_eq!(iso_moment("2024-03-01 10:30:00 or so"), None);
    }
}

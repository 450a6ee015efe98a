//! What tells a feature from the others of its layer.

use std::borrow::Cow;
use std::fmt::{self, Display};

use imvar_api::Value;

/// The same for 7, 7.0 and "7", so that a key survives a change of type. "007" is another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key<'a> {
    Integer(i64),
    Text(Cow<'a, str>),
}

impl<'a> Key<'a> {
    /// From the values of a layer's key fields. `None` if they are all empty.
    pub(crate) fn of(mut values: impl ExactSizeIterator<Item = Value<'a>>) -> Option<Self> {
        if values.len() == 1 {
            return Self::of_one(values.next()?);
        }
        let parts: Vec<_> =
            values.map(|value| Self::of_one(value).map_or(String::new(), |it| it.to_string())).collect();
        parts.iter().any(|part| !part.is_empty()).then(|| Self::Text(parts.join(" | ").into()))
    }

    fn of_one(value: Value<'a>) -> Option<Self> {
        /// Up to here, a float holds every whole number.
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        match value {
            Value::Integer(integer) => Some(Self::Integer(integer)),
            Value::Flag(flag) => Some(Self::Integer(flag.into())),
            Value::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT => {
                Some(Self::Integer(number as i64))
            }
            Value::Number(number) => Some(Self::of_text(number.to_string().into())),
            Value::Text(text) if !text.trim().is_empty() => Some(Self::of_text(text.trim().into())),
            _ => None,
        }
    }

    fn of_text(text: Cow<'a, str>) -> Self {
        let is_plain = text == "0" || !(text.starts_with(['0', '+']) || text.starts_with("-0"));
        text.parse().ok().filter(|_| is_plain).map_or(Self::Text(text), Self::Integer)
    }
}

impl Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_number_is_one_key_however_it_is_stored() {
        let key = |value| Key::of([value].into_iter());
        assert_eq!([key(7.0.into()), key("7".into()), key(" 7 ".into())], [const { Some(Key::Integer(7)) }; 3]);
        assert_eq!(key(1e17.into()), key("100000000000000000".into()));
        assert_eq!([key("007".into()), key(" ".into())], [Some(Key::Text("007".into())), None]);
    }
}

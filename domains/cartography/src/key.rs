//! What tells a feature from the others of its layer.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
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
        let (mut joined, mut is_given) = (String::new(), false);
        for (index, part) in values.map(Self::of_one).enumerate() {
            joined += if index == 0 { "" } else { " | " };
            is_given |= part.inspect(|part| part.write_to(&mut joined)).is_some();
        }
        is_given.then_some(Self::Text(joined.into()))
    }

    /// Adds it to a text.
    pub(crate) fn write_to(&self, text: &mut String) {
        match self {
            Self::Integer(integer) => text.push_str(itoa::Buffer::new().format(*integer)),
            Self::Text(own) => text.push_str(own),
        }
    }

    /// What to sort it by: a whole number itself, since those often come in order, and else a hash.
    pub(crate) fn rank(&self) -> u64 {
        match self {
            Self::Integer(integer) => integer.cast_unsigned(),
            Self::Text(text) => FixedState::default().hash_one(text),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_of_several_fields_keeps_the_place_of_an_empty_one() {
        let key = |values: [Value<'static>; 3]| Key::of(values.into_iter());
        assert_eq!(key([Value::Null, (-7_i64).into(), "a".into()]), Some(Key::Text(" | -7 | a".into())));
        assert_eq!(key([Value::Null, " ".into(), Value::Null]), None);
    }

    #[test]
    fn a_whole_number_is_one_key_however_it_is_stored() {
        let key = |value| Key::of([value].into_iter());
        assert_eq!([key(7.0.into()), key("7".into()), key(" 7 ".into())], [const { Some(Key::Integer(7)) }; 3]);
        assert_eq!(key(1e17.into()), key("100000000000000000".into()));
        assert_eq!([key("007".into()), key(" ".into())], [Some(Key::Text("007".into())), None]);
    }
}

/// The value of an attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
// With a whole word for its tag, it is copied in whole words, and the processor does not stall on the next read.
#[repr(u64)]
pub enum Value<'s> {
    /// The field exists and is empty.
    Null,
    /// Yes or no.
    Flag(bool),
    /// A whole number, kept apart because ids outgrow the 53 bits of a float.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// Text; dates are in ISO 8601.
    Text(&'s str),
}

impl<'s> Value<'s> {
    /// The value, if it is a number of either kind.
    pub fn as_number(self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Whether it is anything but null or blank text.
    pub(crate) fn is_given(self) -> bool {
        self.as_text().map_or(self != Self::Null, |text| !text.trim().is_empty())
    }

    /// The value, if it is text.
    pub fn as_text(self) -> Option<&'s str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<i64> for Value<'_> {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl<'s> From<&'s str> for Value<'s> {
    fn from(text: &'s str) -> Self {
        Self::Text(text)
    }
}

impl<'s, T: Into<Value<'s>>> From<Option<T>> for Value<'s> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// A value as JSON of its own type.
#[doc(hidden)]
pub fn json(value: Value) -> serde_json::Value {
    match value {
        Value::Null => serde_json::Value::Null,
        Value::Flag(flag) => flag.into(),
        Value::Integer(integer) => integer.into(),
        Value::Number(number) => number.into(),
        Value::Text(text) => text.into(),
    }
}

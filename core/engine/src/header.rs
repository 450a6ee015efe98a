//! The fields of a file that its reader made no use of.

use std::collections::BTreeMap;

use imvar_api::{HeaderField, SceneBuilder, Value};

/// What a file states beyond what its reader used, less what its format is known to state harmlessly.
///
/// A reader lists what is harmless, such as compression, dates and software, and states every other field here. Two
/// versions' fields are compared by name, and each difference needs review. A field that only one version has differs
/// too, so a reader leaves out one that is at its default, and gives one name to a field that two formats share.
///
/// A name that is stated several times has a list of values, in that order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header(BTreeMap<String, Field>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Field {
    values: Vec<serde_json::Value>,
    is_hashed: bool,
    is_incidental: bool,
}

impl Header {
    /// States a field whose value a finding may quote.
    pub fn state<'v>(&mut self, name: impl Into<String>, value: impl Into<Value<'v>>) {
        /// Every whole number up to this is exact as a float.
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let value = match value.into() {
            Value::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT => (number as i64).into(),
            // JSON would have null for each of them.
            Value::Number(number) if !number.is_finite() => number.to_string().into(),
            other => imvar_api::json(other),
        };
        self.0.entry(name.into()).or_default().values.push(value);
    }

    /// States a field of which a finding only says that it differs: one that is long, binary, or may name a person.
    pub fn state_bytes(&mut self, name: impl Into<String>, bytes: &[u8]) {
        self.state_hash(name, blake3::hash(bytes));
    }

    /// As [`state_bytes`](Self::state_bytes), for content that was hashed as it came.
    pub fn state_hash(&mut self, name: impl Into<String>, hash: blake3::Hash) {
        let field = self.0.entry(name.into()).or_default();
        field.values.push(hash.to_hex().as_str().into());
        field.is_hashed = true;
    }

    /// Makes a difference in a field that was stated a note, which fails nothing.
    pub fn make_incidental(&mut self, name: &str) {
        self.0.get_mut(name).into_iter().for_each(|field| field.is_incidental = true);
    }

    /// Adds the fields to those that the scene has.
    pub fn write_to(&self, scene: &mut SceneBuilder) {
        scene.header(self.0.iter().map(|(name, Field { values, is_hashed, is_incidental })| {
            let content =
                if let [value] = &values[..] { value.to_string() } else { serde_json::json!(values).to_string() };
            HeaderField {
                name: name.as_str().into(),
                content: content.into(),
                is_hashed: *is_hashed,
                is_incidental: *is_incidental,
            }
        }));
    }
}

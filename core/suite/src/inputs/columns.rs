//! The `[columns]` of a suite file: what each column of an inputs file is called, and what it holds.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::NAME;

/// By header, as [`normal`] writes it.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, toml::Value>")]
pub(crate) struct Columns(BTreeMap<String, Settings>);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    input: Option<String>,
    unit: Option<Unit>,
    text: bool,
    skip: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Unit {
    Mm,
    Cm,
    M,
    #[serde(alias = "inch", alias = "inches")]
    In,
}

impl Unit {
    pub(super) fn to_mm(self, length: f64) -> f64 {
        /// Rounding to a millionth takes out what binary fractions add: 92.3 cm is 923 mm, not 922.9999999999999.
        const STEPS_PER_MM: f64 = 1e6;
        let size = match self {
            Self::Mm => 1.0,
            Self::Cm => 10.0,
            Self::M => 1000.0,
            Self::In => 25.4,
        };
        (length * size * STEPS_PER_MM).round() / STEPS_PER_MM
    }
}

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// Whatever its cells look like.
    Anything,
    Text,
    Length(Unit),
}

impl Columns {
    /// The input that a header stands for, and what it holds; `None` if the column is to be left out.
    pub(super) fn input(&self, header: &str) -> Option<(String, Holds)> {
        let header = normal(header);
        let Settings { input, unit, text, skip } = self.0.get(&header).cloned().unwrap_or_default();
        let input = input.unwrap_or(header);
        let holds = if text || input == NAME { Holds::Text } else { unit.map_or(Holds::Anything, Holds::Length) };
        (!skip).then_some((input, holds))
    }
}

impl TryFrom<BTreeMap<String, toml::Value>> for Columns {
    type Error = String;

    fn try_from(written: BTreeMap<String, toml::Value>) -> Result<Self, String> {
        let mut columns = BTreeMap::new();
        for (header, value) in written {
            let settings = match value {
                toml::Value::String(input) => Settings { input: Some(input), ..Settings::default() },
                table => table.try_into().map_err(|error| format!("column `{header}`: {}", error.message()))?,
            };
            if settings.text && settings.unit.is_some() {
                return Err(format!("column `{header}` cannot both be text and have a unit"));
            }
            if columns.insert(normal(&header), settings).is_some() {
                return Err(format!("column `{header}` is there twice; letter case does not count"));
            }
        }
        Ok(Self(columns))
    }
}

/// A header without what people do not notice in one: letter case, and stray or doubled spaces.
fn normal(header: &str) -> String {
    header.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

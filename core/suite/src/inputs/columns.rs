//! The `[columns]` of a suite file: what each column of an inputs file is called, and what it holds.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Fault, NAME};

/// By header. Letter case and stray spaces do not count.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "BTreeMap<String, toml::Value>")]
#[schemars(!try_from, with = "BTreeMap<String, Written>")]
pub(crate) struct Columns(BTreeMap<String, Column>);

/// An input's name, or a table.
// It is read by hand, since serde could not say what is wrong with a table.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its schema is used")]
enum Written {
    Input(String),
    Table(Column),
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Column {
    /// What the generator calls it.
    input: Option<String>,
    /// Its lengths are in this unit, and are stored in millimetres.
    unit: Option<Unit>,
    /// Its cells are text, even those that look like numbers.
    text: bool,
    /// It is not stored.
    skip: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Unit {
    Mm,
    Cm,
    M,
    In,
    Inch,
    Inches,
}

impl Unit {
    pub(super) fn to_mm(self, length: f64) -> f64 {
        /// Rounding to a millionth takes out what binary fractions add: 92.3 cm is 923 mm, not 922.9999999999999.
        const STEPS_PER_MM: f64 = 1e6;
        let size = match self {
            Self::Mm => 1.0,
            Self::Cm => 10.0,
            Self::M => 1000.0,
            Self::In | Self::Inch | Self::Inches => 25.4,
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
    /// A note for each column that a file lacks. If one that is to be skipped seems to be there under another spelling,
    /// that is an error, since it would be stored.
    pub(super) fn unmatched(&self, headers: &[&str]) -> Result<Vec<String>, Fault> {
        /// By Jaro's measure: a letter or a hyphen more or less.
        const NEARLY_THE_SAME: f64 = 0.85;
        let headers: Vec<_> = headers.iter().map(|header| normal(header)).collect();
        let note = |(name, column): (&String, &Column)| {
            let mut others = headers.iter().filter(|header| !self.0.contains_key(*header));
            match others.find(|header| strsim::jaro(header, name) > NEARLY_THE_SAME) {
                Some(near) if column.skip => Err(Fault::new(
                    format!("column `{near}`"),
                    format!("[columns] skips `{name}`, but not this one. Give it a line of its own there."),
                )),
                Some(near) => Ok(format!("it has no column `{name}`, which [columns] names. Did you mean `{near}`?")),
                None => Ok(format!("it has no column `{name}`, which [columns] names.")),
            }
        };
        self.0.iter().filter(|(name, _)| !headers.contains(name)).map(note).collect()
    }

    /// The input that a header stands for, and what it holds; `None` if the column is to be left out.
    pub(super) fn input(&self, header: &str) -> Option<(String, Holds)> {
        let header = normal(header);
        let Column { input, unit, text, skip } = self.0.get(&header).cloned().unwrap_or_default();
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
                toml::Value::String(input) => Column { input: Some(input), ..Column::default() },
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

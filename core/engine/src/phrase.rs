//! The parts that a finding's message is made of.

use imvar_api::{Figure, fill};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A message before it is put together, for whoever shows less of it, or one line for many findings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Phrase {
    /// What happened, with `{}` for each term: "{} is {} mm longer".
    pub form: String,
    /// The names and figures that go into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<String>,
    /// What follows that, and a label can do without: ", 453 → 459".
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub aside: String,
    /// What it was held against: " (limit 1)".
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub against: String,
}

impl Phrase {
    /// A form with its terms.
    pub fn new(form: &str, terms: &[&dyn std::fmt::Display]) -> Self {
        Self { form: form.to_owned(), terms: terms.iter().map(ToString::to_string).collect(), ..Self::default() }
    }

    /// Gives it its aside.
    pub fn beside(self, aside: impl Into<String>) -> Self {
        Self { aside: aside.into(), ..self }
    }

    /// The term at a place, with its amount if it is a figure. Terms are stored as text, also those of plugins in
    /// other languages.
    pub fn term(&self, place: usize) -> Option<(&str, Option<f64>)> {
        self.terms.get(place).map(|term| (term.as_str(), term.parse().ok().map(|Figure(amount)| amount)))
    }

    /// The form with its terms.
    pub fn brief(&self) -> String {
        fill(&self.form, &self.terms)
    }

    /// All but the limit.
    pub fn words(&self) -> String {
        self.brief() + &self.aside
    }
}

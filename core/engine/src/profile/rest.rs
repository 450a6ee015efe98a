use wildmatch::WildMatch;

use super::ProfileError;
use super::tree::Node;
use crate::{RestWeight, Severity};

/// The `[rest]` of a profile.
#[derive(Clone, Debug)]
pub(crate) struct Rest {
    changes: Severity,
    furniture: Severity,
    pub(crate) header: Severity,
    harmless_fields: Vec<WildMatch>,
}

impl Default for Rest {
    fn default() -> Self {
        let (changes, header) = (Severity::Review, Severity::Review);
        Self { changes, furniture: Severity::Note, header, harmless_fields: Vec::new() }
    }
}

impl Rest {
    pub(super) fn parse(table: Option<&Node>) -> Result<Self, ProfileError> {
        table.map_or(Ok(()), |table| table.only_keys("key", &["changes", "furniture", "header", "harmless_fields"]))?;
        let severity = |key, usual| table.and_then(|table| table.get(key)).map_or(Ok(usual), Node::severity);
        let patterns = table.and_then(|table| table.get("harmless_fields")).map(Node::texts).transpose()?;
        let usual = Self::default();
        Ok(Self {
            changes: severity("changes", usual.changes)?,
            furniture: severity("furniture", usual.furniture)?,
            header: severity("header", usual.header)?,
            harmless_fields: patterns.into_iter().flatten().map(WildMatch::new_case_insensitive).collect(),
        })
    }

    pub(crate) fn is_harmless_field(&self, name: &str) -> bool {
        self.harmless_fields.iter().any(|pattern| pattern.matches(name))
    }

    pub(crate) fn severity(&self, weight: RestWeight) -> Severity {
        match weight {
            RestWeight::Change => self.changes,
            RestWeight::Furniture => self.furniture,
            RestWeight::Incidental | RestWeight::Excused => Severity::Note,
        }
    }
}

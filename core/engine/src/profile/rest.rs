use super::ProfileError;
use super::tree::Node;
use crate::{RestWeight, Severity};

/// The `[rest]` of a profile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rest {
    changes: Severity,
    furniture: Severity,
}

impl Rest {
    pub(super) fn parse(table: Option<&Node>) -> Result<Self, ProfileError> {
        table.map_or(Ok(()), |table| table.only_keys("key", &["changes", "furniture"]))?;
        let severity = |key, usual| table.and_then(|table| table.get(key)).map_or(Ok(usual), Node::severity);
        Ok(Self { changes: severity("changes", Severity::Review)?, furniture: severity("furniture", Severity::Note)? })
    }

    pub(crate) fn severity(self, weight: RestWeight) -> Severity {
        match weight {
            RestWeight::Change => self.changes,
            RestWeight::Furniture => self.furniture,
            RestWeight::Incidental | RestWeight::Excused => Severity::Note,
        }
    }
}

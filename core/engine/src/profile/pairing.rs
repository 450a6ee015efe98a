use super::ProfileError;
use super::tree::Node;
use crate::Severity;

/// The `[pairing]` of a profile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairing {
    /// If not, only totals are compared.
    pub(crate) is_enabled: bool,
    pub(crate) added: Severity,
    pub(crate) removed: Severity,
}

impl Pairing {
    pub(super) fn parse(table: Option<&Node>) -> Result<Self, ProfileError> {
        table.map_or(Ok(()), |table| table.only_keys("key", &["enabled", "added", "removed"]))?;
        let key = |key| table?.get(key);
        let severity = |of| key(of).map_or(Ok(Severity::Review), Node::severity);
        let is_enabled = key("enabled").map_or(Ok(true), Node::flag)?;
        Ok(Self { is_enabled, added: severity("added")?, removed: severity("removed")? })
    }
}

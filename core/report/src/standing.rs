//! What people have decided on a suite's cases, as the pages show it.

use imvar_engine::Action;
use serde::Serialize;

/// Where a flagged case stands with the people who decide.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Standing {
    /// Changes whenever the case's result does. A decision comes back with the one that was shown.
    ///
    /// A `~` ends the part that names the result. What follows may tell one decision on that result from another.
    pub version: String,
    /// The decision that stands on it, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    /// Who decided, and why.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub remark: String,
    /// What has changed since its candidate was drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale: Option<String>,
}

impl Standing {
    /// A short [`version`](Self::version) from any text that pins a result down.
    pub fn version_of(result: &str) -> String {
        blake3::hash(result.as_bytes()).to_hex()[..16].to_owned()
    }
}

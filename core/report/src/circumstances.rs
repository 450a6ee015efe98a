//! What the pages say of a report besides its results.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub(crate) struct Circumstances {
    pub(crate) standings: HashMap<String, Standing>,
    pub(crate) unfinished: usize,
    pub(crate) is_hunt: bool,
}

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
}

impl Standing {
    /// A short [`version`](Self::version) from any text that pins a result down.
    pub fn version_of(result: &str) -> String {
        blake3::hash(result.as_bytes()).to_hex()[..16].to_owned()
    }
}

/// What a person does with some cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Their candidates become the baselines.
    Accept,
    /// Their candidates are wrong.
    Reject,
    /// The last decision on them is taken back.
    Undo,
}

//! The files of a folder that no verdict speaks for.

use schemars::JsonSchema;
use serde::Serialize;

/// A file that was not read. They sort with those first that a person is most likely to miss.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PassedOver {
    /// Why it was not read.
    pub reason: Reason,
    /// As a case or a measured file would be named.
    pub path: String,
    /// The name of its format, if it is an image that cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<&'static str>,
}

/// Why a file was passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// It is an image that cannot be read, and there is no other version to hold it against.
    Unreadable,
    /// It matches a pattern of `--skip`.
    Skipped,
    /// It cannot be read, and both versions have the same bytes.
    Identical,
    /// It is of no type that is known to hold an image, and there is no other version to hold it against.
    OtherType,
    /// Its name is that of a lock file, an index or the like. A folder stands for all that is in it.
    Harmless,
}

impl PassedOver {
    /// A file of no known format.
    pub fn new(path: impl Into<String>, reason: Reason) -> Self {
        Self { reason, path: path.into(), format: None }
    }

    /// Names its format, if that is known.
    pub fn in_format(self, format: Option<&'static str>) -> Self {
        Self { format, ..self }
    }

    /// The reason, in words.
    pub(crate) fn why(&self) -> String {
        let format = self.format.unwrap_or("its type");
        match self.reason {
            Reason::Unreadable => format!("{format} is not read"),
            Reason::Skipped => "skipped on request".to_owned(),
            Reason::Identical => format!("{format} is not read, but the bytes are the same"),
            Reason::OtherType => "not a known type of image".to_owned(),
            Reason::Harmless => "holds nothing of an image".to_owned(),
        }
    }
}

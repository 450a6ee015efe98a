//! How images are named.

use std::fmt::{self, Display};
use std::fs::File;
use std::io;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The end of an image's name, which tells readers its format: `svg`, `nii.gz`. It is safe in a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(crate) struct Extension(String);

impl Extension {
    pub(crate) fn on(&self, stem: &str) -> String {
        format!("{stem}.{}", self.0)
    }
}

impl Default for Extension {
    fn default() -> Self {
        Self("svg".to_owned())
    }
}

impl TryFrom<String> for Extension {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bare = text.trim_start_matches('.');
        let is_word = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if bare.split('.').all(is_word) {
            Ok(Self(bare.to_ascii_lowercase()))
        } else {
            Err(format!("`{text}` is not an extension, such as `svg`"))
        }
    }
}

/// Names an image's exact bytes: their BLAKE3 hash, then the extension.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct ImageId {
    pub(crate) hash: blake3::Hash,
    pub(crate) extension: Extension,
}

impl ImageId {
    pub(crate) fn of(file: &Path, extension: Extension) -> io::Result<Self> {
        Ok(Self { hash: blake3::Hasher::new().update_reader(File::open(file)?)?.finalize(), extension })
    }

    /// Its extension, without the dot.
    pub fn extension(&self) -> &str {
        &self.extension.0
    }
}

impl Display for ImageId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.hash, self.extension())
    }
}

impl From<ImageId> for String {
    fn from(image: ImageId) -> Self {
        image.to_string()
    }
}

impl TryFrom<String> for ImageId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parts = text.split_once('.').and_then(|(hash, extension)| Some((hash.parse().ok()?, extension)));
        let (hash, extension) = parts.ok_or_else(|| format!("`{text}` does not name an image"))?;
        Ok(Self { hash, extension: extension.to_owned().try_into()? })
    }
}

/// What is said of an image that is past a profile's [`largest_file`](imvar_engine::Profile::largest_file).
pub(crate) fn too_large(limit: u64) -> String {
    format!("larger than the limit of {} MiB", limit >> 20)
}

//! Why there is no pattern.

use std::path::PathBuf;
use std::{fmt, io};

/// Why there is no pattern.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DraftError {
    /// The model's file cannot be read.
    #[error("cannot read {}: {cause}", model.display())]
    Unreadable {
        /// As it was given.
        model: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The model is not made for this body, and says so.
    #[error("{} refuses this body: {reason}", model.display())]
    Refused {
        /// As it was given.
        model: PathBuf,
        /// In the script's words.
        reason: String,
    },
    /// A script is wrong, or lacks an input.
    #[error("{at}: {message}{}", trail(callers))]
    Script {
        /// Where it went wrong.
        at: Place,
        /// What went wrong.
        message: String,
        /// The calls and imports that led there, innermost first.
        callers: Vec<Place>,
    },
}

/// A place in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Relative to the suite's folder.
    pub file: String,
    /// Counted from 1; `None` for the file as a whole.
    pub line: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ", line {line}"))
    }
}

fn trail(callers: &[Place]) -> String {
    let places: Vec<_> = callers.iter().map(Place::to_string).collect();
    if places.is_empty() { String::new() } else { format!(" (reached from {})", places.join("; ")) }
}

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// The result of anything that is done to a suite.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. Each reads as a sentence for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system would not read or write a file.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file holds something that it should not.
    #[error("{place}: {problem}")]
    Invalid {
        /// The file and, where they are known, the line and column.
        place: String,
        /// What is wrong, and what to do.
        problem: String,
    },
    /// A later imvar has written to the suite. Nothing was changed.
    #[error("{}: it has format {format}, and this imvar reads up to {newest_known}. Update imvar.", path.display())]
    NewerFormat {
        /// A file that shows it.
        path: PathBuf,
        /// That file's format.
        format: u32,
        /// The newest format that this imvar reads.
        newest_known: u32,
    },
    /// Git could not merge some records. Nothing but [`Suite::resolve`](crate::Suite::resolve) works until it has.
    #[error("git left a merge conflict in {cases} of the suite's cases. Next: imvar resolve")]
    Conflict {
        /// How many.
        cases: usize,
    },
    /// A decision was made on a result that is no longer the case's.
    #[error("{0}: the result is not the one that was shown. Look at it again.")]
    Outdated(String),
    /// The request makes no sense for the suite as it is. Nothing was changed.
    #[error("{0}")]
    Refused(String),
    /// The suite's profile has a fault.
    #[error(transparent)]
    Profile(#[from] imvar_engine::ProfileError),
}

impl Error {
    pub(crate) fn is_newer_format(&self) -> bool {
        matches!(self, Self::NewerFormat { .. })
    }

    /// Says which case was running when the system refused.
    pub(crate) fn during(self, case: &str) -> Self {
        let Self::Io { path, cause } = self else { return self };
        Self::Io { path, cause: io::Error::new(cause.kind(), format!("{cause}, while {case} ran")) }
    }

    pub(crate) fn invalid(place: impl Display, problem: impl Display) -> Self {
        Self::Invalid { place: place.to_string(), problem: problem.to_string() }
    }
}

/// Puts a file's name to the system's error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}

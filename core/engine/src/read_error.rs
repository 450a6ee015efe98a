use std::path::Path;

/// Why an image could not be read. The engine adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ReadError {
    /// The line of the file, counted from 1, if the fault has one.
    pub line: Option<usize>,
    /// What is wrong and, where that is not obvious, what to do.
    pub cause: String,
}

impl ReadError {
    /// A fault of the file as a whole.
    pub fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    /// A fault at a line.
    pub fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    /// The cause may be in a converter's words.
    pub(crate) fn in_file(&self, path: &Path) -> String {
        let cause = crate::passwords::masked(&self.cause);
        match self.line {
            Some(line) => format!("{}, line {line}: {cause}", path.display()),
            None => format!("{}: {cause}", path.display()),
        }
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::new(format!("cannot be read: {error}"))
    }
}

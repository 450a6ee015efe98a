//! Has another program turn a file into one that a domain reads.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::Ordering;
use std::time::Duration;

use tempfile::TempDir;

use crate::ReadError;
use crate::process::{End, STOP, last_words, run_tied};

pub(crate) const INPUT: &str = "{input}";
pub(crate) const OUTPUT: &str = "{output}";

/// A country's buildings are converted well within this.
const TIMEOUT: Duration = Duration::from_hours(1);
/// Of what a program says, no more is looked at.
const MOST_LOG_BYTES: u64 = 16 << 20;

/// A command that reads `{input}` and writes `{output}`. It is started without a shell.
#[derive(Clone, Debug)]
pub struct Converter {
    command: Vec<String>,
    extension: String,
    folder: Option<PathBuf>,
    fault: Option<&'static str>,
    takes_a_name: bool,
}

/// The file to read for an image. A converted one is deleted with this.
#[derive(Debug)]
pub struct Readable {
    /// Where it is.
    pub path: PathBuf,
    /// What its converter wrote to standard error.
    pub log: String,
    /// Where the image counts as lying, for the files that are named beside it.
    pub(crate) place: PathBuf,
    _folder: Option<TempDir>,
}

impl Readable {
    pub(crate) fn as_it_is(image: &Path) -> Self {
        Self { path: image.to_owned(), log: String::new(), place: image.to_owned(), _folder: None }
    }
}

impl Converter {
    /// A command whose output has this extension.
    pub fn new(command: impl IntoIterator<Item = impl Into<String>>, extension: &str) -> Self {
        let command = command.into_iter().map(Into::into).collect();
        Self { command, extension: extension.to_owned(), folder: None, fault: None, takes_a_name: false }
    }

    /// For a program that goes on after a fault, and leaves out what it could not read: how such a message starts.
    pub fn failing_on(self, opening: &'static str) -> Self {
        Self { fault: Some(opening), ..self }
    }

    /// For an input that is no file, but a name that the program knows how to open. It is passed on as it is.
    pub fn taking_a_name(self) -> Self {
        Self { takes_a_name: true, ..self }
    }

    pub(crate) fn in_folder(self, folder: Option<PathBuf>) -> Self {
        Self { folder, ..self }
    }

    /// The files that its command names from its folder, such as its script.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.folder.iter().flat_map(|folder| self.command.iter().map(|word| folder.join(word)));
        named.filter(|path| path.is_file())
    }

    /// Runs it, and waits for its end.
    pub fn convert(&self, image: &Path) -> Result<Readable, ReadError> {
        let folder = tempfile::tempdir()?;
        let output = folder.path().join(format!("converted.{}", self.extension));
        // No whole path looks like an option.
        let input = if self.takes_a_name { image.to_owned() } else { whole(image)? };
        let (program, words) = self.command.split_first().ok_or_else(|| ReadError::new("its converter is empty."))?;
        let log = folder.path().join("log");
        // A program with a path is found from the profile's folder, on every system.
        let beside = self.folder.as_ref().filter(|_| program.contains(['/', '\\'])).map(|it| it.join(program));
        let mut command = Command::new(beside.unwrap_or_else(|| program.into()));
        command.args(words.iter().map(|word| filled(word, input.as_os_str(), output.as_os_str())));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        let status = finish(command).map_err(|error| match error.kind() {
            ErrorKind::NotFound => ReadError::new(format!("it is read through `{program}`, which is not installed.")),
            _ => ReadError::new(format!("`{program}` could not convert it: {error}.")),
        })?;

        let mut said = Vec::new();
        File::open(&log)?.take(MOST_LOG_BYTES).read_to_end(&mut said)?;
        let said = String::from_utf8_lossy(&said);
        let fault = self.fault.and_then(|opening| said.lines().find(|line| line.starts_with(opening)));
        if status.success() && fault.is_none() && output.exists() {
            return Ok(Readable {
                path: output,
                log: said.into_owned(),
                place: image.to_owned(),
                _folder: Some(folder),
            });
        }
        let ending = if status.success() { "it wrote nothing".to_owned() } else { status.to_string() };
        let last_words = last_words(File::open(&log)?)?;
        let why = fault.unwrap_or(if last_words.is_empty() { &ending } else { &last_words });
        Err(ReadError::new(format!("`{program}` could not convert it: {why}")))
    }
}

fn whole(image: &Path) -> std::io::Result<PathBuf> {
    image.metadata().and_then(|_| std::path::absolute(image))
}

/// In one pass, so that a file may have a placeholder in its name.
fn filled(word: &str, input: &OsStr, output: &OsStr) -> OsString {
    let with_output = |part: &str| part.split(OUTPUT).map(OsStr::new).collect::<Vec<_>>().join(output);
    word.split(INPUT).map(with_output).collect::<Vec<_>>().join(input)
}

fn finish(command: Command) -> std::io::Result<ExitStatus> {
    match run_tied(command, TIMEOUT, || STOP.load(Ordering::Relaxed).then_some(()))? {
        End::Exited(status) => Ok(status),
        End::TimedOut => {
            Err(std::io::Error::other(format!("it took longer than the limit of {} s", TIMEOUT.as_secs())))
        }
        End::Interrupted(()) => Err(std::io::Error::other("it was stopped")),
    }
}

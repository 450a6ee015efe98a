//! One worker, as imvar sees it.

use std::io::{self, BufReader, ErrorKind, PipeReader, PipeWriter};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use imvar_api::abi::PANICKED;
use imvar_api::abi::wire::Wire;

use super::watchdog::{TIMED_OUT, TIMEOUT_VARIABLE};
use super::{Launcher, protocol};

/// How much of what a plugin printed is quoted.
const QUOTED_BYTES: usize = 300;
const ADVICE: &str = "Try its library with `imvar plugin check`.";

/// It is ended when dropped.
pub(super) struct Worker {
    child: Child,
    requests: PipeWriter,
    /// Its standard output and standard error.
    answers: BufReader<PipeReader>,
    timeout: Duration,
    buffer: Vec<u8>,
    printed: Vec<u8>,
}

impl Worker {
    pub(super) fn start(launcher: Launcher, library: &Path, timeout: Duration) -> io::Result<Self> {
        let ((input, requests), (answers, output)) = (io::pipe()?, io::pipe()?);
        let mut command = launcher()?;
        command.arg(library).env("RUST_BACKTRACE", "0").env(TIMEOUT_VARIABLE, timeout.as_secs_f64().to_string());
        command.stdin(input).stdout(output.try_clone()?).stderr(output);
        shield_from_ctrl_c(&mut command);
        let (child, answers) = (command.spawn()?, BufReader::new(answers));
        Ok(Self { child, requests, answers, timeout, buffer: Vec::new(), printed: Vec::new() })
    }

    /// Sends a request. After an error, here or in [`receive`](Self::receive), the worker is of no more use.
    pub(super) fn send(&mut self, put: impl FnOnce(&mut Vec<u8>)) -> Result<(), String> {
        protocol::send(&self.requests, &mut self.buffer, put).map_err(|_| self.loss())
    }

    /// Waits for an answer, which may be the plugin's own error.
    pub(super) fn receive<T: Wire>(&mut self) -> Result<Result<T, String>, String> {
        let answer = match protocol::receive(&mut self.answers, &mut self.buffer, &mut self.printed) {
            Ok(()) => Result::<T, String>::take(&mut &self.buffer[..]),
            Err(error) if error.kind() == ErrorKind::InvalidData => None,
            Err(_) => return Err(self.loss()),
        };
        let Some(printed) = self.printed() else { return answer.ok_or(format!("its answer is garbled. {ADVICE}")) };
        Err(match answer {
            Some(Err(why)) if why.starts_with(PANICKED) => {
                // Only the message that Rust prints has the place in the source.
                let place = printed.split_once("panicked at ").and_then(|(_, rest)| rest.split_once(": "));
                format!("{why}{}. {ADVICE}", place.map(|(place, _)| format!(" ({place})")).unwrap_or_default())
            }
            _ => format!("it printed \"{printed}\". Remove the print: a plugin speaks through its metrics and errors."),
        })
    }

    /// Says why the worker has hung up.
    fn loss(&mut self) -> String {
        let ending = self.end();
        if ending.as_ref().is_ok_and(|status| status.code() == Some(TIMED_OUT)) {
            let seconds = self.timeout.as_secs_f64();
            return format!("it gave no answer in {seconds} s. Look for an endless loop, or raise its `timeout_s`.");
        }
        let ending = ending.map_or_else(|error| error.to_string(), |status| status.to_string());
        let last_words = self.printed().map(|printed| format!(" after printing \"{printed}\"")).unwrap_or_default();
        format!("it crashed with {ending}{last_words}. {ADVICE}")
    }

    fn printed(&self) -> Option<String> {
        let start = self.printed.chunks(QUOTED_BYTES).next()?;
        Some(String::from_utf8_lossy(start).split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// One that is ending already keeps its own status.
    fn end(&mut self) -> io::Result<ExitStatus> {
        self.child.kill()?;
        self.child.wait()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // It fails only if the process is gone.
        let _ = self.end();
    }
}

/// Ctrl-C lets the cases under way finish, which takes their workers.
fn shield_from_ctrl_c(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

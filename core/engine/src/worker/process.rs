//! One worker, as imvar sees it.

use std::io::{self, BufReader, ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Child;
use std::time::Duration;

use imvar_api::abi::PANICKED;
use imvar_api::abi::wire::Wire;

use super::{Launcher, protocol};

/// How much of what a plugin printed is quoted.
const QUOTED_BYTES: usize = 300;

const ADVICE: &str = "Try its library with `imvar plugin check`.";

/// It is ended when dropped.
pub(super) struct Worker {
    child: Child,
    socket: BufReader<UnixStream>,
    /// Its standard output and standard error.
    printed: UnixStream,
    timeout: Duration,
    buffer: Vec<u8>,
}

impl Worker {
    pub(super) fn start(launcher: Launcher, library: &Path, timeout: Duration) -> io::Result<Self> {
        let ((socket, theirs), (printed, output)) = (UnixStream::pair()?, UnixStream::pair()?);
        socket.set_read_timeout(Some(timeout))?;
        socket.set_write_timeout(Some(timeout))?;
        // Neither end may wait for the other, since it is read only after an answer.
        printed.set_nonblocking(true)?;
        output.set_nonblocking(true)?;
        let output = OwnedFd::from(output);
        let child = launcher()?
            .arg(library)
            .env("RUST_BACKTRACE", "0")
            .stdin(OwnedFd::from(theirs))
            .stdout(output.try_clone()?)
            .stderr(output)
            // Ctrl-C lets the cases under way finish, which takes their workers.
            .process_group(0)
            .spawn()?;
        Ok(Self { child, socket: BufReader::new(socket), printed, timeout, buffer: Vec::new() })
    }

    /// Sends a request. After an error, here or in [`receive`](Self::receive), the worker is of no more use.
    pub(super) fn send(&mut self, put: impl FnOnce(&mut Vec<u8>)) -> Result<(), String> {
        protocol::send(self.socket.get_ref(), &mut self.buffer, put).map_err(|error| self.loss(&error))
    }

    /// Waits for an answer, which may be the plugin's own error.
    pub(super) fn receive<T: Wire>(&mut self) -> Result<Result<T, String>, String> {
        protocol::receive(&mut self.socket, &mut self.buffer).map_err(|error| self.loss(&error))?;
        let answer: Result<T, String> =
            Wire::take(&mut &self.buffer[..]).ok_or_else(|| format!("its answer is garbled. {ADVICE}"))?;
        let Some(printed) = self.printed() else { return Ok(answer) };
        Err(match answer {
            // To print more than the socket holds is a panic too, but the print is the cause.
            Err(why) if why.starts_with(PANICKED) && !why.contains("failed printing to") => {
                // Only the message that Rust prints has the place in the source.
                let place = printed.split_once("panicked at ").and_then(|(_, rest)| rest.split_once(": "));
                format!("{why}{}. {ADVICE}", place.map(|(place, _)| format!(" ({place})")).unwrap_or_default())
            }
            _ => format!("it printed \"{printed}\". Remove the print: a plugin speaks through its metrics and errors."),
        })
    }

    /// Says why the worker does not answer.
    fn loss(&mut self, error: &io::Error) -> String {
        if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) {
            let seconds = self.timeout.as_secs_f64();
            return format!("it gave no answer in {seconds} s. Look for an endless loop, or raise its `timeout_s`.");
        }
        let ending = self.end().map_or_else(|error| error.to_string(), |status| status.to_string());
        let last_words = self.printed().map(|printed| format!(" after printing \"{printed}\"")).unwrap_or_default();
        format!("it crashed with {ending}{last_words}. {ADVICE}")
    }

    fn printed(&mut self) -> Option<String> {
        let mut start = [0; QUOTED_BYTES];
        let length = self.printed.read(&mut start).ok().filter(|&length| length > 0)?;
        Some(String::from_utf8_lossy(&start[..length]).split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// One that is ending already keeps its own status.
    fn end(&mut self) -> io::Result<std::process::ExitStatus> {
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

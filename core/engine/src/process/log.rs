//! The end of what a program prints. The rest goes nowhere, however much it is.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::passwords;

/// Room for a stack trace. The cause of a failure is at the end of a log, so the start is what goes.
const MOST_BYTES: usize = 4096;

/// A program may leave a server running, which keeps the pipe open. What the program wrote is read long before this.
const LONGEST_WAIT: Duration = Duration::from_millis(200);

/// What a pipe has brought.
pub struct Log {
    tail: Tail,
    closed: Receiver<()>,
}

/// It keeps one byte more than is shown, which tells that the start was cut off.
#[derive(Clone, Default)]
pub(super) struct Tail(Arc<Mutex<VecDeque<u8>>>);

impl Tail {
    fn take(&self) -> String {
        let mut kept = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let cut = if kept.len() > MOST_BYTES { "…" } else { "" };
        let start = kept.len().saturating_sub(MOST_BYTES);
        format!("{cut}{}", passwords::masked(String::from_utf8_lossy(&kept.make_contiguous()[start..]).trim()))
    }
}

/// The end of what a program has printed.
pub(crate) fn last_words(mut printed: impl Read) -> io::Result<String> {
    let mut tail = Tail::default();
    io::copy(&mut printed, &mut tail).map(|_| tail.take())
}

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend(bytes);
        let excess = kept.len().saturating_sub(MOST_BYTES + 1);
        kept.drain(..excess);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Log {
    /// Reads from a new pipe for as long as anything holds its other end.
    pub fn open() -> io::Result<(Self, PipeWriter)> {
        let ((pipe, writer), (on_close, closed), tail) = (io::pipe()?, mpsc::channel(), Tail::default());
        let idle = idle_readers().pop();
        let reading = Reading { pipe, tail: tail.clone(), on_close };
        idle.map_or_else(start_reader, Ok)?.send(reading).map_err(io::Error::other)?;
        Ok((Self { tail, closed }, writer))
    }

    /// Takes out what was printed, once the program has ended. A `remark` counts as its last line.
    pub fn take_last(&self, remark: &str) -> String {
        let _ = self.closed.recv_timeout(LONGEST_WAIT);
        if !remark.is_empty() {
            let printed = self.take();
            // Writing to memory does not fail.
            let _ = write!(self.tail(), "{printed}\n{remark}");
        }
        self.take()
    }

    /// Takes out what has come so far.
    pub(super) fn take(&self) -> String {
        self.tail.take()
    }

    /// Another way in, besides the pipe.
    pub(super) fn tail(&self) -> Tail {
        self.tail.clone()
    }
}

/// A pipe, to be read to its end.
struct Reading {
    pipe: PipeReader,
    tail: Tail,
    on_close: Sender<()>,
}

/// The threads that wait for another pipe. To start one for each would slow a run of quick cases by a twentieth.
fn idle_readers() -> MutexGuard<'static, Vec<Sender<Reading>>> {
    static IDLE: Mutex<Vec<Sender<Reading>>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start_reader() -> io::Result<Sender<Reading>> {
    let (reader, readings) = mpsc::channel();
    let itself = reader.clone();
    thread::Builder::new().spawn(move || {
        for Reading { mut pipe, mut tail, on_close } in readings {
            // A pipe that fails has no more to tell, and whoever waited for it may have gone.
            let _ = io::copy(&mut pipe, &mut tail);
            idle_readers().push(itself.clone());
            let _ = on_close.send(());
        }
    })?;
    Ok(reader)
}

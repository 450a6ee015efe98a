//! A program that stays, and answers each line of JSON on its standard input with one on its standard output.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::ChildWrapper;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::log::{Log, Tail};
use super::{End, spawn_tree};

/// How soon a timeout, an interruption or the program's end is noticed. An answer is noticed at once.
const GLANCE: Duration = Duration::from_millis(50);
/// How long a program has to end by itself, once its input has ended.
const GRACE: Duration = Duration::from_secs(2);
/// Room for ten million readings. A longer line is cut off, and so is no valid answer.
const MOST_ANSWER_BYTES: u64 = 1 << 30;

/// It is ended when dropped. A pipe has no timeout, so each has a thread to wait for it.
pub struct LineWorker {
    tree: Box<dyn ChildWrapper>,
    /// `None` once its input is closed.
    requests: Option<Sender<Vec<u8>>>,
    answers: Receiver<Line>,
    log: Log,
}

/// What a program printed, from a brace to the end of the line. It has the key `ok`.
pub struct Line {
    /// Its bytes.
    pub json: Vec<u8>,
    /// Whether other text came before it on its line.
    pub follows_text: bool,
}

impl LineWorker {
    /// Starts it, with pipes for all three of its streams.
    pub fn start(command: Command) -> io::Result<Self> {
        Self::spawn(command, false)
    }

    /// Starts it with one pipe for standard output and standard error, so that all that it has printed for a request has
    /// come when the answer has.
    pub(crate) fn start_with_one_output(command: Command) -> io::Result<Self> {
        Self::spawn(command, true)
    }

    fn spawn(mut command: Command, has_one_output: bool) -> io::Result<Self> {
        let ((input, mut to_input), (from_output, output), (log, to_log)) = (io::pipe()?, io::pipe()?, Log::open()?);
        let ((requests, waiting), (answered, answers)) = (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(1));
        let printed = log.tail();
        thread::Builder::new().spawn(move || waiting.iter().try_for_each(|line| to_input.write_all(&line)))?;
        thread::Builder::new().spawn(move || sift(from_output, &answered, printed))?;
        command.stdin(input).stderr(if has_one_output { output.try_clone()? } else { to_log }).stdout(output);
        Ok(Self { tree: spawn_tree(command)?, requests: Some(requests), answers, log })
    }

    /// Sends a request with an `attachment` after its line, and returns the first line that `is_answer`. Meanwhile it
    /// keeps asking for an `interruption`. If there is no answer, the worker has been ended.
    pub fn ask<Reason>(
        &mut self,
        request: &impl Serialize,
        attachment: &[u8],
        timeout: Duration,
        is_answer: impl Fn(&Line) -> bool,
        interruption: impl Fn() -> Option<Reason>,
    ) -> io::Result<Result<Vec<u8>, End<Reason>>> {
        let mut line = serde_json::to_vec(request)?;
        line.push(b'\n');
        line.extend_from_slice(attachment);
        // A worker that takes no more input has ended or hangs, and either shows below.
        let _ = self.requests.as_ref().map(|requests| requests.send(line));
        let (asked, mut exit) = (Instant::now(), None);
        let silence = loop {
            match self.answers.recv_timeout(GLANCE) {
                Ok(line) if is_answer(&line) => return Ok(Ok(line.json)),
                Ok(line) => {
                    self.log.tail().write_all(&line.json)?;
                    // It may have answered after this line, and then ended.
                    exit = None;
                }
                Err(RecvTimeoutError::Disconnected) if exit.is_none() => thread::sleep(GLANCE / 10),
                Err(_) => {}
            }
            match (interruption(), exit) {
                (Some(reason), _) => break End::Interrupted(reason),
                // Only after another look, since it may have answered just before it ended.
                (None, Some(status)) => break End::Exited(status),
                (None, None) if asked.elapsed() >= timeout => break End::TimedOut,
                (None, None) => exit = self.tree.inner_mut().try_wait()?,
            }
        };
        self.kill();
        Ok(Err(silence))
    }

    /// The end of what it has printed since the last call of this. Its very latest words may still be in the pipe.
    pub fn printed(&self) -> String {
        self.log.take()
    }

    /// Ends it, and returns the end of what it has [`printed`](Self::printed), to the last word, and then a `remark`.
    pub fn finish(mut self, remark: &str) -> String {
        self.end();
        // Its output has been read to the end once the thread for that hangs up.
        let _ = self.answers.recv_timeout(GLANCE);
        self.log.take_last(remark)
    }

    fn end(&mut self) {
        let closed = Instant::now();
        self.requests = None;
        while matches!(self.tree.inner_mut().try_wait(), Ok(None)) {
            if closed.elapsed() > GRACE {
                return self.kill();
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn kill(&mut self) {
        // These can only fail if the tree has ended already.
        let _ = self.tree.start_kill();
        let _ = self.tree.inner_mut().wait();
    }
}

impl Drop for LineWorker {
    fn drop(&mut self) {
        self.end();
    }
}

/// Parts the answers from all else that a program prints. An answer goes from a brace to the end of its line.
fn sift(output: PipeReader, answers: &SyncSender<Line>, mut printed: Tail) -> io::Result<()> {
    let mut output = BufReader::new(output);
    let mut follows_text = false;
    while let chunk @ [_, ..] = output.fill_buf()? {
        let prose = chunk.iter().position(|&byte| byte == b'{').unwrap_or(chunk.len());
        if prose > 0 {
            follows_text = chunk[prose - 1] != b'\n';
            printed.write_all(&chunk[..prose])?;
            output.consume(prose);
            continue;
        }
        let mut line = Vec::new();
        (&mut output).take(MOST_ANSWER_BYTES).read_until(b'\n', &mut line)?;
        if has_ok_key(&line) {
            answers.send(Line { json: line, follows_text }).map_err(io::Error::other)?;
        } else {
            printed.write_all(&line)?;
        }
        follows_text = false;
    }
    Ok(())
}

/// Whether an object on a line has that key itself. Garbled JSON has it wherever it stands, so that a garbled answer is
/// an error at once, and not after the timeout.
fn has_ok_key(line: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        ok: Option<IgnoredAny>,
    }
    const KEY: &[u8] = b"\"ok\"";
    let is_key = |at: usize| line[at + KEY.len()..].trim_ascii_start().starts_with(b":");
    let mut objects = serde_json::Deserializer::from_slice(line).into_iter::<Keys>().map_while(Result::ok).peekable();
    memchr::memmem::find_iter(line, KEY).any(is_key)
        && (objects.peek().is_none() || objects.any(|keys| keys.ok.is_some()))
}

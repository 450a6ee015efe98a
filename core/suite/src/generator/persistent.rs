//! A generator that stays: it reads a line for each case, and answers with one.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use imvar_engine::process::{End, Line, LineWorker};
use serde::{Deserialize, Serialize};
use serde_json::Map;

use super::program::{Interruption, Program, write_inputs};
use super::{Call, Ended, Failure, Process, Ran, TRACE_FILE};
use crate::Result;

/// The processes of a generator that wait for a case: one for each job, and each priority that is in use.
#[derive(Default)]
pub(super) struct Pool(Mutex<Vec<Worker>>);

struct Worker {
    lines: LineWorker,
    /// It serves no other, since instruments such as a profiler must be set up before any code is loaded.
    priority: u32,
    started: Instant,
}

#[derive(Serialize)]
struct Request<'a> {
    model: &'a str,
    inputs: &'a Path,
    output: &'a Path,
    priority: u32,
    trace: &'a Path,
    order: String,
}

#[derive(Deserialize)]
struct Answer {
    ok: bool,
    error: Option<String>,
}

impl Pool {
    /// Has a case drawn. A process that fails one draws no other.
    pub(super) fn run(&self, program: &Program, folder: &Path, call: &Call, output: &Path) -> Result<Ran> {
        let Call { model, tracing, .. } = *call;
        let (inputs, trace) = (&write_inputs(call, output)?, &output.with_file_name(TRACE_FILE));
        let (priority, order) = (tracing.priority, tracing.order.to_string());
        // A fresh process takes the place of the one that would have served.
        let used = self.take(priority).filter(|_| call.process == Process::Any);
        let used_since = used.as_ref().map(|worker| worker.started);
        let mut worker = match used.map_or_else(|| Worker::start(program, folder, priority), Ok) {
            Ok(worker) => worker,
            Err(error) => return Ok(Ran { ended: program.not_started(call, &error), log: String::new(), used_since }),
        };

        let request = Request { model, inputs, output, priority, trace, order };
        let mut reason = None;
        let ended = match worker.lines.ask(
            &request,
            &[],
            program.timeout(),
            |line| is_answer(line, output),
            || call.interruption(output),
        ) {
            Ok(Ok(line)) => match serde_json::from_slice(&line) {
                Ok(Answer { ok: true, .. }) if call.is_too_large(output) => {
                    program.ended(&End::Interrupted(Interruption::WroteTooMuch), call, output)
                }
                Ok(Answer { ok: true, .. }) if output.is_file() => Ended::Wrote,
                Ok(Answer { ok: true, .. }) => failed("answered without writing the file `output`"),
                Ok(Answer { error, .. }) => {
                    reason = error;
                    failed("failed")
                }
                Err(error) => failed(&format!("gave an answer that is not valid: {error}")),
            },
            Ok(Err(End::Exited(status))) => failed(&format!("ended without an answer ({status})")),
            Ok(Err(end)) => program.ended(&end, call, output),
            Err(error) => failed(&format!("cannot be asked: {error}")),
        };
        if matches!(ended, Ended::Wrote) {
            let log = worker.lines.printed();
            self.idle().push(worker);
            return Ok(Ran { ended, log, used_since });
        }
        // Its reason comes last, as it would in the output of a generator that exits.
        let log = worker.lines.finish(&reason.unwrap_or_default());
        Ok(Ran { ended, log, used_since })
    }

    pub(super) fn clear(&self) {
        self.idle().clear();
    }

    fn take(&self, priority: u32) -> Option<Worker> {
        let mut idle = self.idle();
        let at = idle.iter().rposition(|worker| worker.priority == priority)?;
        Some(idle.remove(at))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Worker {
    fn start(program: &Program, folder: &Path, priority: u32) -> std::io::Result<Self> {
        let (mut command, started) = (program.command(folder, &[]), Instant::now());
        command.env("IMVAR_PRIORITY", priority.to_string()).env_remove("IMVAR_TRACE").env_remove("IMVAR_ORDER");
        Ok(Self { lines: LineWorker::start(command)?, priority, started })
    }
}

/// A line in just the protocol's form is the answer. Any other may be a log's, so it must bear out what it says: by
/// the image that it has written, or by its `error`.
fn is_answer(line: &Line, output: &Path) -> bool {
    let first = serde_json::Deserializer::from_slice(&line.json).into_iter::<Map<_, _>>().next();
    let Some(Ok(keys)) = first else { return !line.follows_text || output.is_file() };
    let is_in_form = !line.follows_text && keys.keys().all(|key| key == "ok" || key == "error");
    is_in_form || if keys.get("ok") == Some(&false.into()) { keys.contains_key("error") } else { output.is_file() }
}

fn failed(how: &str) -> Ended {
    Ended::Failed(Failure::Crashed(format!("the generator {how}")))
}

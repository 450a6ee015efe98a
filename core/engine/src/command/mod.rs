//! Plugins in any language: a command that answers lines of JSON. `docs/plugins.md` has the protocol.

mod answer;
mod request;

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use answer::{Greeting, Reply};
use imvar_api::Readings;
use request::{Body, Packed, Request};

use crate::Description;
use crate::plugin::DEFAULT_TIMEOUT;
use crate::process::{LineWorker, Silence, command_in};
use crate::worker::{Answer, Call};

/// The version of the protocol. It rises only if a plugin that speaks this one would misread something.
const PROTOCOL: u32 = 1;

/// A program and its arguments, and where they were written.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub(crate) program: String,
    pub(crate) arguments: Vec<String>,
    /// A whole path.
    pub(crate) folder: PathBuf,
}

/// The workers of one command: as many as are needed at once.
pub(crate) struct Workers {
    launch: Launch,
    timeout: Duration,
    greeting: Greeting,
    idle: Mutex<Vec<LineWorker>>,
}

impl Workers {
    /// Starts the first worker, which shows whether the command is a plugin.
    pub(crate) fn open(launch: Launch, timeout: Duration) -> Result<(Self, Description), String> {
        let (worker, greeting) = start(&launch, timeout)?;
        let description = greeting.description()?;
        Ok((Self { launch, timeout, greeting, idle: Mutex::new(vec![worker]) }, description))
    }

    /// The files that the command names, and those that the plugin says it is made of.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let Launch { program, arguments, folder } = &self.launch;
        let named = arguments.iter().chain([program]).map(Path::new).chain(self.greeting.files());
        named.map(|file| folder.join(file)).filter(|file| file.is_file()).collect()
    }

    /// An error says how the plugin broke.
    pub(crate) fn call(&self, description: &Description, settings: &str, call: Call) -> Result<Answer, String> {
        if !self.greeting.takes(call) {
            return Ok(Ok(Readings::default()));
        }
        let idle = self.idle().pop();
        let worker = idle.map_or_else(|| self.start_another(), Ok)?;
        let settings = serde_json::from_str(settings).map_err(|error| error.to_string())?;
        let mut packed = Packed(self.greeting.is_packed().then(Vec::new));
        let body = Body::new(call, &settings, &mut packed);
        let (worker, reply) = ask(worker, body, packed.0.as_deref(), self.timeout)?;
        let answer = reply.answer(description, call);
        self.idle().push(worker);
        answer
    }

    fn start_another(&self) -> Result<LineWorker, String> {
        let (worker, greeting) = start(&self.launch, self.timeout)?;
        (greeting == self.greeting).then_some(worker).ok_or("it has changed meanwhile. Run again.".into())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<LineWorker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn start(launch: &Launch, timeout: Duration) -> Result<(LineWorker, Greeting), String> {
    let mut command = command_in(&launch.folder, launch.program.as_ref());
    command.args(&launch.arguments);
    let worker =
        LineWorker::start(command).map_err(|error| format!("`{}` cannot be started: {error}", launch.program))?;
    // A short limit on calls is not meant for loading an interpreter and its packages.
    let (worker, reply) = ask(worker, Body::Describe { protocol: PROTOCOL }, None, timeout.max(DEFAULT_TIMEOUT))?;
    Ok((worker, reply.greeting()?))
}

/// Hands the worker back unless it has failed.
fn ask(
    mut worker: LineWorker,
    body: Body,
    packed: Option<&[u8]>,
    timeout: Duration,
) -> Result<(LineWorker, Reply), String> {
    static REQUESTS: AtomicU64 = AtomicU64::new(1);
    let id = REQUESTS.fetch_add(1, Ordering::Relaxed);
    // What it printed for earlier cases is no part of this one's failure.
    if !matches!(body, Body::Describe { .. }) {
        worker.printed();
    }
    let request = Request { id, bytes: packed.map(<[u8]>::len), body };
    let why = match worker.ask(&request, packed.unwrap_or_default(), timeout, || None::<Infallible>) {
        Ok(Ok(line)) => match serde_json::from_slice::<Reply>(&line) {
            Ok(reply) if reply.id == id => return Ok((worker, reply)),
            Ok(_) => "it answered another request. Answer each one once, with its `id`.".to_owned(),
            Err(error) => format!("its answer does not keep to the protocol: {error}"),
        },
        Ok(Err(Silence::Exited(status))) => format!("it ended with {status}, and gave no answer."),
        Ok(Err(Silence::TimedOut)) => format!(
            "it gave no answer in {} s. Look for an endless loop or output that is not flushed, or raise its `timeout_s`.",
            timeout.as_secs_f64()
        ),
        Err(error) => error.to_string(),
    };
    Err(format!("{why}\n{}", worker.finish("")).trim_end().to_owned())
}

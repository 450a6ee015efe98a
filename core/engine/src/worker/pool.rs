//! The workers of one plugin: as many as are needed at once. Each lives until it fails or its profile is dropped.

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use imvar_api::Scene;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::process::{End, LineWorker};

/// How long one call may take, unless the profile says otherwise.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// The version of the protocol. It rises only if a plugin that speaks this one would misread something.
pub(super) const PROTOCOL: u32 = 1;

/// A line that answers a request.
pub(super) trait Reply: DeserializeOwned {
    /// What a worker says of its plugin.
    type Greeting: PartialEq;

    fn id(&self) -> u64;

    /// The answer to `describe`. An error says why the worker has no plugin.
    fn greeting(self) -> Result<Self::Greeting, String>;
}

type Start = Box<dyn Fn() -> Result<LineWorker, String> + Send + Sync>;

type Idle = Mutex<Vec<LineWorker>>;

pub(super) struct Pool<R: Reply> {
    start: Start,
    timeout: Duration,
    /// As the first worker sent it.
    pub(super) greeting: R::Greeting,
    idle: Idle,
}

/// The use of one worker for the calls about one case. It returns to its pool unless it has failed.
#[derive(Default)]
pub(crate) struct Lease<'s> {
    held: Option<(LineWorker, &'s Idle)>,
    /// The scenes that the worker has kept. While they are borrowed, an address tells one.
    pub(super) sent: Vec<&'s Scene<'s>>,
    /// Whether its worker must be one that has served no other.
    is_fresh: bool,
}

impl Lease<'_> {
    pub(crate) fn fresh() -> Self {
        Self { held: None, sent: Vec::new(), is_fresh: true }
    }

    /// Takes out what its worker has printed.
    pub(super) fn printed(&self) -> String {
        self.held.as_ref().map(|(worker, _)| worker.printed()).unwrap_or_default()
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some((worker, idle)) = self.held.take() {
            idle.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
        }
    }
}

impl<R: Reply> Pool<R> {
    /// Starts the first worker, which shows whether there is a plugin.
    pub(super) fn open(start: Start, timeout: Duration) -> Result<Self, String> {
        let (worker, greeting) = greet::<R>(start()?, timeout)?;
        Ok(Self { start, timeout, greeting, idle: Mutex::new(vec![worker]) })
    }

    /// Sends a request with the bytes that follow its line. An error says how the worker failed.
    pub(super) fn ask<'s>(
        &'s self,
        lease: &mut Lease<'s>,
        body: impl Serialize,
        bytes: Option<&[u8]>,
    ) -> Result<R, String> {
        // A worker that fails takes its scenes with it.
        let sent = std::mem::take(&mut lease.sent);
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop_if(|_| !lease.is_fresh);
        let worker = lease.held.take().map(|(worker, _)| worker).or_else(idle);
        let worker = worker.map_or_else(|| self.start_another(), Ok)?;
        // What it printed for earlier cases is no part of this one's failure.
        worker.printed();
        let (worker, reply) = exchange(worker, body, bytes, self.timeout)?;
        (lease.held, lease.sent) = (Some((worker, &self.idle)), sent);
        Ok(reply)
    }

    /// Readings name metrics by their place in the description, so another build's could be judged by the wrong limits.
    fn start_another(&self) -> Result<LineWorker, String> {
        let (worker, greeting) = greet::<R>((self.start)()?, self.timeout)?;
        (greeting == self.greeting).then_some(worker).ok_or("it has changed meanwhile. Run again.".into())
    }
}

fn greet<R: Reply>(worker: LineWorker, timeout: Duration) -> Result<(LineWorker, R::Greeting), String> {
    let describe = json!({ "call": "describe", "protocol": PROTOCOL });
    // A short limit on calls is not meant for loading an interpreter and its packages.
    let (worker, reply) = exchange::<R>(worker, describe, None, timeout.max(DEFAULT_TIMEOUT))?;
    Ok((worker, reply.greeting()?))
}

#[derive(Serialize)]
struct Request<Body> {
    id: u64,
    /// How many follow the line.
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<usize>,
    #[serde(flatten)]
    body: Body,
}

/// Hands the worker back unless it has failed.
fn exchange<R: Reply>(
    mut worker: LineWorker,
    body: impl Serialize,
    bytes: Option<&[u8]>,
    timeout: Duration,
) -> Result<(LineWorker, R), String> {
    static REQUESTS: AtomicU64 = AtomicU64::new(1);
    let id = REQUESTS.fetch_add(1, Ordering::Relaxed);
    let request = Request { id, bytes: bytes.map(<[u8]>::len), body };
    let why = match worker.ask(&request, bytes.unwrap_or_default(), timeout, |_| true, || None::<Infallible>) {
        Ok(Ok(line)) => match serde_json::from_slice::<R>(&line) {
            Ok(reply) if reply.id() == id => return Ok((worker, reply)),
            Ok(_) => "it answered another request. Answer each one once, with its `id`.".to_owned(),
            Err(error) => format!("its answer does not keep to the protocol: {error}"),
        },
        Ok(Err(End::Exited(status))) => format!("it ended with {status}, and gave no answer."),
        Ok(Err(End::TimedOut)) => format!(
            "it gave no answer in {} s. Look for an endless loop or output that is not flushed, or raise its `timeout_s`.",
            timeout.as_secs_f64()
        ),
        Err(error) => error.to_string(),
    };
    Err(format!("{why}\n{}", worker.finish("")).trim_end().to_owned())
}

//! The workers of one library: as many as are needed at once.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use imvar_api::Scene;

use super::Launcher;
use super::process::Worker;
use super::protocol::{Answer, Call};
use crate::Description;

pub(crate) struct Pool {
    launcher: Launcher,
    library: PathBuf,
    timeout: Duration,
    /// As the first worker sent it.
    description: String,
    idle: Mutex<Vec<Worker>>,
}

impl Pool {
    /// Starts the first worker, which shows whether the library is a plugin.
    pub(crate) fn open(launcher: Launcher, library: &Path, timeout: Duration) -> Result<(Self, Description), String> {
        let library = library.canonicalize().map_err(|error| match error.kind() {
            ErrorKind::NotFound => "there is no such file. Build the plugin, or correct the path.".to_owned(),
            _ => format!("{error}. Check the path."),
        })?;
        let mut pool = Self { launcher, library, timeout, description: String::new(), idle: Mutex::default() };
        let (worker, description) = pool.start()?;
        let described = serde_json::from_str(&description).map_err(|error| error.to_string())?;
        pool.description = description;
        pool.idle().push(worker);
        Ok((pool, described))
    }

    pub(crate) fn lease(&self) -> Lease<'_> {
        Lease { pool: self, worker: self.idle().pop(), sent: Vec::new() }
    }

    fn start(&self) -> Result<(Worker, String), String> {
        let mut worker = Worker::start(self.launcher, &self.library, self.timeout)
            .map_err(|error| format!("no process could be started for it: {error}"))?;
        let description = worker.receive()??;
        Ok((worker, description))
    }

    /// Readings name metrics by their place in the description, so another build's could be judged by the wrong limits.
    fn start_another(&self) -> Result<Worker, String> {
        let (worker, description) = self.start()?;
        (description == self.description)
            .then_some(worker)
            .ok_or("its library has changed meanwhile. Run again.".into())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The use of one worker, which returns to its pool unless it has failed.
pub(crate) struct Lease<'s> {
    pool: &'s Pool,
    worker: Option<Worker>,
    /// The scenes that the worker has. While they are borrowed, an address tells one.
    sent: Vec<&'s Scene<'s>>,
}

impl<'s> Lease<'s> {
    /// An error says how the worker failed.
    pub(crate) fn call(&mut self, settings: &str, call: Call<'s>) -> Result<Answer, String> {
        if self.worker.is_none() {
            self.sent.clear();
        }
        let mut worker = self.worker.take().map_or_else(|| self.pool.start_another(), Ok)?;
        worker.send(|out| call.put(settings, &mut self.sent, out))?;
        let answer = worker.receive()?;
        self.worker = Some(worker);
        Ok(answer)
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.pool.idle().extend(self.worker.take());
    }
}

//! Ends a worker whose plugin hangs. The worker does that itself, since a pipe cannot be read with a timeout.

#[cfg(unix)]
use std::os::unix::process::parent_id;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, process, thread};

/// Tells a worker how long a call may take, in seconds.
pub(super) const TIMEOUT_VARIABLE: &str = "IMVAR_WORKER_TIMEOUT_S";
/// The exit code of a worker that ran out of time, as that of coreutils' `timeout`.
pub(super) const TIMED_OUT: i32 = 124;
/// How soon a timeout is noticed.
const GLANCE: Duration = Duration::from_millis(100);

pub(super) struct Watchdog {
    busy_since: Arc<Mutex<Option<Instant>>>,
}

impl Watchdog {
    /// `None` unless imvar has started this process.
    pub(super) fn start() -> Option<Self> {
        let timeout = Duration::try_from_secs_f64(env::var(TIMEOUT_VARIABLE).ok()?.parse().ok()?).ok()?;
        let watchdog = Self { busy_since: Arc::default() };
        let (busy_since, first_parent) = (Arc::clone(&watchdog.busy_since), parent_id());
        thread::spawn(move || {
            let is_late = || busy_since.lock().is_ok_and(|since| since.is_some_and(|since| since.elapsed() > timeout));
            // A plugin in an endless loop would never see that imvar was killed.
            while !is_late() && parent_id() == first_parent {
                thread::sleep(GLANCE);
            }
            process::exit(TIMED_OUT)
        });
        Some(watchdog)
    }

    pub(super) fn watch<T>(&self, call: impl FnOnce() -> T) -> T {
        let set = |since| *self.busy_since.lock().unwrap_or_else(PoisonError::into_inner) = since;
        set(Some(Instant::now()));
        let answer = call();
        set(None);
        answer
    }
}

/// Windows does not tell, so there an orphan lasts until its timeout.
#[cfg(not(unix))]
fn parent_id() -> u32 {
    0
}

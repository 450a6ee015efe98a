//! Runs a program so that it can be ended with all that it started.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use imvar_engine::process::spawn_tree;

/// Between two looks at a program lies this share of the time that it has run, so a quick one is not kept waiting.
const PAUSE_SHARE: f64 = 0.01;
/// Hardly a program ends sooner, and each look costs a wake-up.
const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
/// How soon, at the latest, a timeout or a stop is noticed.
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub(super) enum End {
    Exited(ExitStatus),
    TimedOut,
    WroteTooMuch,
    Stopped,
}

pub(super) fn run(
    command: Command,
    timeout: Duration,
    has_written_too_much: impl Fn() -> bool,
    stop: &AtomicBool,
) -> io::Result<End> {
    let (mut tree, started) = (spawn_tree(command)?, Instant::now());
    let end = loop {
        // Only the program's own end counts. It may leave a server running for the next case.
        match tree.inner_mut().try_wait()? {
            _ if has_written_too_much() => break End::WroteTooMuch,
            Some(status) if status.success() => return Ok(End::Exited(status)),
            // A shutdown signals every process at once. A generator that it killed has not failed.
            _ if stop.load(Ordering::Relaxed) => break End::Stopped,
            Some(status) => return Ok(End::Exited(status)),
            None if started.elapsed() >= timeout => break End::TimedOut,
            None => thread::sleep(started.elapsed().mul_f64(PAUSE_SHARE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)),
        }
    };
    // It can only fail if the tree has ended already.
    let _ = tree.start_kill();
    tree.inner_mut().wait().map(|_| end)
}

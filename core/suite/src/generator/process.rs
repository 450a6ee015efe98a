//! Runs a program so that it can be ended with all that it started.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// How soon a timeout or a stop is noticed. A program's own end is noticed at once.
const GLANCE: Duration = Duration::from_millis(50);

pub(super) enum End {
    Exited(ExitStatus),
    TimedOut,
    Stopped,
}

pub(super) fn run(command: &mut Command, timeout: Duration, stop: &AtomicBool) -> io::Result<End> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = command.spawn()?;
    let (leader, started) = (child.id(), Instant::now());
    let (exit, exited) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || exit.send(child.wait()));
        let end = loop {
            let status = exited.recv_timeout(GLANCE).ok().transpose()?;
            match status {
                Some(status) if status.success() => return Ok(End::Exited(status)),
                // A shutdown signals every process at once. A generator that it killed has not failed.
                _ if stop.load(Ordering::Relaxed) => break End::Stopped,
                Some(status) => return Ok(End::Exited(status)),
                None if started.elapsed() >= timeout => break End::TimedOut,
                None => {}
            }
        };
        kill_group(leader);
        Ok(end)
    })
}

/// It can only fail if the group has ended already.
#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = Pid::from_raw(leader.cast_signed()) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

/// It can only fail if the tree has ended already.
#[cfg(windows)]
fn kill_group(leader: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.to_string()]).output();
}

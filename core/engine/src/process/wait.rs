//! Waits for a program, and ends it with all that it started if it must not go on.

use std::io;
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::ChildWrapper;

use super::End;

/// Where the system does not tell of a program's end, between two looks at it lies this share of the time that it has
/// run, so a quick one is not kept waiting.
const PAUSE_SHARE: f64 = 0.01;
/// Hardly a program ends sooner, and each look costs a wake-up.
const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
/// How soon, at the latest, a timeout or an interruption is noticed.
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// Waits for a [tree](super::spawn_tree), and meanwhile keeps asking for an `interruption`.
pub fn wait<Reason>(
    mut tree: Box<dyn ChildWrapper>,
    timeout: Duration,
    interruption: impl Fn() -> Option<Reason>,
) -> io::Result<End<Reason>> {
    let (started, sleep_until_its_end) = (Instant::now(), sleeper_for(tree.id()));
    let end = loop {
        // Only the program's own end counts. It may leave a server running for the next case.
        match (tree.inner_mut().try_wait()?, interruption()) {
            (Some(status), _) if status.success() => return Ok(End::Exited(status)),
            // A shutdown signals every process at once. A program that it killed has not failed.
            (_, Some(reason)) => break End::Interrupted(reason),
            (Some(status), None) => return Ok(End::Exited(status)),
            (None, None) if started.elapsed() >= timeout => break End::TimedOut,
            (None, None) if sleep_until_its_end(LONGEST_PAUSE) => {}
            (None, None) => thread::sleep(started.elapsed().mul_f64(PAUSE_SHARE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)),
        }
    };
    // It can only fail if the tree has ended already.
    let _ = tree.start_kill();
    tree.inner_mut().wait().map(|_| end)
}

/// A function that sleeps until a child process ends, or for the time that it is given. It returns whether it could.
#[cfg(target_os = "linux")]
fn sleeper_for(process: u32) -> impl Fn(Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::process::{Pid, PidfdFlags, pidfd_open};
    let handle = Pid::from_raw(process.cast_signed()).and_then(|id| pidfd_open(id, PidfdFlags::empty()).ok());
    move |longest| {
        let (Some(handle), Ok(longest)) = (&handle, longest.try_into()) else { return false };
        poll(&mut [PollFd::new(handle, PollFlags::IN)], Some(&longest)).is_ok()
    }
}

#[cfg(not(target_os = "linux"))]
fn sleeper_for(_: u32) -> impl Fn(Duration) -> bool {
    |_| false
}

//! Ends a tree of processes when imvar dies, which it may do with no chance to end them itself.

use std::io;
use std::process::{Child, Command};
use std::time::Duration;

use super::{End, spawn_tree, wait};

/// Like [`wait`], for a program that must not outlive this process.
pub(crate) fn run_tied<Reason>(
    mut command: Command,
    timeout: Duration,
    interruption: impl Fn() -> Option<Reason>,
) -> io::Result<End<Reason>> {
    let Some(mut shell) = lifeline_for(&mut command) else { return wait(spawn_tree(command)?, timeout, interruption) };
    let end = command.spawn().and_then(|child| wait(Box::new(child), timeout, interruption));
    // A program that has ended by itself may leave a server running for the next file.
    if matches!(end, Ok(End::Exited(_))) {
        shell.kill()?;
    }
    // This closes the shell's pipe first.
    shell.wait().and(end)
}

/// Starts a shell that kills its process group once its input closes, which the system sees to however this process
/// ends. The command joins that group. `None` where there is no shell.
#[cfg(unix)]
fn lifeline_for(command: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read -r never; kill -s KILL 0"]).process_group(0);
    let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    command.process_group(shell.id().cast_signed());
    Some(shell)
}

#[cfg(not(unix))]
fn lifeline_for(_: &mut Command) -> Option<Child> {
    None
}

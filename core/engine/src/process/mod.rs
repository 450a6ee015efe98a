//! Other people's programs, which may print, hang or crash: generators, converters, and the workers of plugins.

mod lifeline;
mod lines;
mod log;
mod wait;

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::atomic::AtomicBool;

pub(crate) use lifeline::run_tied;
pub use lines::{Line, LineWorker};
pub use log::Log;
pub(crate) use log::last_words;
use process_wrap::std::{ChildWrapper, CommandWrap};
pub use wait::wait;

/// For a program that handles Ctrl-C and the like, and so does not die of them. Once this is set, converters are ended.
pub static STOP: AtomicBool = AtomicBool::new(false);

/// How a program came to its end.
pub enum End<Reason> {
    /// By itself.
    Exited(ExitStatus),
    /// It took too long.
    TimedOut,
    /// Whoever waited for it gave up, for this reason.
    Interrupted(Reason),
}

/// The command for a program that starts in a folder, whose path must be whole.
pub fn command_in(folder: &Path, program: &OsStr) -> Command {
    // Systems differ on which folder a program's relative path starts from. A bare name is looked up in PATH.
    let is_path = Path::new(program).components().count() > 1;
    let mut command = Command::new(if is_path { folder.join(program) } else { program.into() });
    command.current_dir(folder);
    command
}

/// Starts a program so that it can be ended with all that it starts. Ctrl-C does not reach it.
pub fn spawn_tree(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}

//! Other people's programs, which may print, hang or crash: generators, and the workers of plugins.

mod lines;
mod log;

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::Command;

pub use lines::{LineWorker, Silence};
pub use log::Log;
use process_wrap::std::{ChildWrapper, CommandWrap};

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

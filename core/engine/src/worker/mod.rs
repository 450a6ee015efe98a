//! Runs loaded plugins in processes of their own, so that nothing they do can end a run.
//!
//! A worker holds one library and lives until it fails or its profile is dropped. It sends the plugin's
//! description, and then answers one request after another, over its standard streams. Whatever the plugin prints comes
//! out on the same pipe, ahead of the answer.

mod pool;
mod process;
mod protocol;
mod server;
mod watchdog;

pub(crate) use pool::{Lease, Pool};
pub(crate) use protocol::{Answer, Call};
pub use server::serve;

/// Makes the command that starts a worker. The engine appends a library's path, which the worker gives to [`serve`].
pub type Launcher = fn() -> std::io::Result<std::process::Command>;

//! Runs loaded plugins in processes of their own, so that nothing they do can end a run.
//!
//! A worker holds one library and lives until it fails or its profile is dropped. Its standard input is a socket, on
//! which it sends the plugin's description and then answers one request after another.

mod pool;
mod process;
mod protocol;
mod server;

pub(crate) use pool::{Lease, Pool};
pub(crate) use protocol::Call;
pub use server::serve;

/// Makes the command that starts a worker. The engine appends a library's path, which the worker gives to [`serve`].
pub type Launcher = fn() -> std::io::Result<std::process::Command>;

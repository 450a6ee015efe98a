//! Runs plugins in processes of their own, so that nothing they do can end a run.
//!
//! A [`pool`] keeps the processes, and each answers lines of JSON. A [`command`] speaks the public protocol. A
//! [`library`] is held by another imvar, which takes scenes as bytes.

mod call;
pub(crate) mod command;
pub(crate) mod library;
mod loader;
mod pool;
mod state;

pub(crate) use call::Call;
pub use library::{Launcher, serve};
pub(crate) use pool::{DEFAULT_TIMEOUT, Lease};
pub(crate) use state::StateCheck;

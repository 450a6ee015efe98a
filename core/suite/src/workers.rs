//! Threads that call the generator.

use std::panic::resume_unwind;
use std::thread;

use crate::error::At;
use crate::{Result, Suite};

/// What a main thread gets. A built-in generator may be an interpreter, which recurses.
const STACK_BYTES: usize = 8 << 20;

/// Threads of their own, since they spend their time waiting, and a pool would not keep a queue's order.
pub(crate) fn in_parallel<T: Send>(
    suite: &Suite,
    workers: usize,
    work: impl Fn() -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work);
        let workers = (0..workers).map(spawn).collect::<Result<Vec<_>, _>>().at(suite.folder())?;
        let mut all = Vec::new();
        for worker in workers {
            all.extend(worker.join().unwrap_or_else(|panic| resume_unwind(panic))?);
        }
        Ok(all)
    })
}

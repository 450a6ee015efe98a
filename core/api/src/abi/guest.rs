//! The plugin's side of the boundary: C functions around a safe [`Invariant`].

use std::cell::Cell;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use abi_stable::library::{__call_root_module_loader, CheckTypeLayout, LibHeader, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::std_types::{RResult, RSlice, RStr, RString};

use super::buffers::Buffers;
use super::{Description, Failure, Module, ModuleRef, panic_message};
use crate::{Comparison, Invariant, Match, Metrics, Readings, Result};

/// Whether this copy of the crate is in a library, which has a buffer of its own for standard output.
static IS_LOADED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Where in its source a library last panicked, in brackets.
    static PANIC_PLACE: Cell<String> = Cell::default();
}

/// The functions of an invariant, for linking in or for exporting.
pub fn module<I: Invariant>() -> ModuleRef {
    Module {
        raw_describe: describe::<I>,
        raw_configure: configure::<I>,
        raw_measure: measure::<I>,
        raw_compare: compare::<I>,
    }
    .leak_into_prefix()
}

/// What a library exports. `abi_stable` has an attribute for this, but a crate that uses it must depend on `abi_stable`.
pub const fn header<I: Invariant>() -> LibHeader {
    extern "C" fn construct<I: Invariant>() -> RootModuleResult {
        IS_LOADED.store(true, Ordering::Relaxed);
        // A library has a hook of its own, so the host's stays as it is.
        std::panic::set_hook(Box::new(|panic| {
            PANIC_PLACE.set(panic.location().map(|place| format!(" ({place})")).unwrap_or_default());
        }));
        __call_root_module_loader(module::<I>)
    }
    // SAFETY: `construct` returns a `ModuleRef`, with its type erased.
    unsafe { LibHeader::from_constructor::<ModuleRef>(construct::<I>, CheckTypeLayout::Yes) }
}

extern "C" fn describe<I: Invariant>() -> RString {
    let description = Description {
        name: I::NAME,
        metrics: I::METRICS.to_vec(),
        settings: I::SETTINGS.to_vec(),
        spaces: I::SPACES.to_vec(),
        ignores_unchanged: I::IGNORES_UNCHANGED,
        follows_ink: I::FOLLOWS_INK,
        version: I::VERSION,
        about: I::ABOUT,
        unmoved_by: I::UNMOVED_BY.to_vec(),
    };
    serde_json::json!(description).to_string().into()
}

extern "C" fn configure<I: Invariant>(settings: RStr<'_>) -> RResult<(), Failure> {
    with_invariant(settings, |_: I| Ok(()))
}

extern "C" fn measure<I: Invariant>(settings: RStr<'_>, scene: &Buffers<'_>) -> RResult<Readings, Failure> {
    with_invariant(settings, |invariant: I| {
        let mut out = Metrics::new(I::METRICS, false);
        invariant.measure(&scene.scene(), &mut out)?;
        out.finish()
    })
}

extern "C" fn compare<I: Invariant>(
    settings: RStr<'_>,
    baseline: &Buffers<'_>,
    candidate: &Buffers<'_>,
    matches: RSlice<'_, Match>,
) -> RResult<Readings, Failure> {
    with_invariant(settings, |invariant: I| {
        let mut out = Metrics::new(I::METRICS, true);
        invariant.compare(&Comparison::new(&baseline.scene(), &candidate.scene(), &matches), &mut out)?;
        out.finish()
    })
}

/// A panic must not unwind into the host, which would end the whole run.
fn with_invariant<I: Invariant, T>(settings: RStr<'_>, work: impl FnOnce(I) -> Result<T>) -> RResult<T, Failure> {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let mut invariant = I::default();
        invariant.configure(&serde_json::from_str(&settings)?)?;
        work(invariant)
    }));
    if IS_LOADED.load(Ordering::Relaxed) {
        // Or an unfinished line would be blamed on a later case. If it fails, much has been printed already.
        let _ = std::io::stdout().flush();
    }
    let (why, is_crash) = match outcome {
        Ok(Ok(result)) => return RResult::ROk(result),
        Ok(Err(refusal)) => (refusal.to_string(), false),
        Err(panic) => (format!("it panicked: {}{}", panic_message(&*panic), PANIC_PLACE.take()), true),
    };
    RResult::RErr(Failure { why: why.into(), is_crash })
}

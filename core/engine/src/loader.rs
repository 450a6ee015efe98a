//! Opens plugin libraries.
//!
//! `abi_stable` has a loader of its own, but that keeps one library per type, so a second plugin would silently be the
//! first; and its layout check refuses a plugin that is older than the host.
#![allow(unsafe_code, reason = "loading a library runs its code, and trusts its header")]

use std::path::Path;

use abi_stable::StableAbi;
use abi_stable::abi_stability::abi_checking::{CheckingGlobals, check_layout_compatibility_with_globals};
use abi_stable::library::AbiHeaderRef;
use imvar_api::abi::{HEADER_SYMBOL, ModuleRef};
use libloading::Library;

const NOT_A_PLUGIN: &str = "it is no imvar plugin. Does its crate call `imvar_api::export!`?";
const INCOMPATIBLE: &str = "it was built for another plugin interface. Build it again with this version's imvar-api.";

pub(crate) fn load(path: &Path) -> Result<ModuleRef, String> {
    // Given a bare name, the system would search its own folders for it.
    let path = path.canonicalize().map_err(|error| error.to_string())?;
    // SAFETY: a profile names the library, and a plugin is trusted code.
    let library = unsafe { Library::new(&path) }
        .map_err(|error| std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string))?;
    // Never unloaded: what it returns points into it.
    let library = Box::leak(Box::new(library));

    // SAFETY: `export!` exports this symbol as a static that starts with an `AbiHeader`, which `upgrade` checks.
    let header = unsafe { library.get::<AbiHeaderRef>(HEADER_SYMBOL) };
    let header = header.map_err(|_| NOT_A_PLUGIN)?.upgrade().map_err(|_| INCOMPATIBLE)?;

    // The check lets its second argument have more fields than its first, and either side may be the newer one.
    let (ours, theirs) = (ModuleRef::LAYOUT, header.layout().ok_or(INCOMPATIBLE)?);
    let extends = |older, newer| check_layout_compatibility_with_globals(older, newer, &CheckingGlobals::new()).is_ok();
    if !extends(theirs, ours) && !extends(ours, theirs) {
        return Err(INCOMPATIBLE.into());
    }
    // SAFETY: the layout has just been checked.
    unsafe { header.init_root_module_with_unchecked_layout() }.map_err(|_| INCOMPATIBLE.into())
}

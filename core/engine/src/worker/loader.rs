//! Opens plugin libraries.
//!
//! `abi_stable` has a loader of its own, but that keeps one library per type, so a second plugin would silently be the
//! first.
#![allow(unsafe_code, reason = "loading a library runs its code, and trusts its header")]

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use abi_stable::library::AbiHeaderRef;
use imvar_api::abi::{HEADER_SYMBOL, ModuleRef};
use libloading::Library;

const NOT_A_PLUGIN: &str = "it is no imvar plugin. Does its crate call `imvar_api::export!`?";
const INCOMPATIBLE: &str =
    "it was built for another plugin interface, so build it again with this version's imvar-api.";
const CUT_OFF: &str = "the file is cut off. Build or copy it again.";

/// The path must be absolute: given a bare name, the system would search its own folders for it.
pub(super) fn load(path: &Path) -> Result<ModuleRef, String> {
    if is_cut_off(path).map_err(|error| format!("{error}. Check the path."))? {
        return Err(CUT_OFF.into());
    }
    // SAFETY: a profile names the library, and a plugin is trusted code.
    let library = unsafe { Library::new(path) }.map_err(|error| {
        let cause = std::error::Error::source(&error).unwrap_or(&error).to_string();
        let cause = cause.trim_start_matches(&format!("{}: ", path.display()));
        format!("it is no library for this machine ({cause}). Name the file that `cargo build` makes here.")
    })?;
    // Never unloaded: what it returns points into it.
    let library = Box::leak(Box::new(library));

    // SAFETY: `export!` exports this symbol as a static that starts with an `AbiHeader`, which `upgrade` checks.
    let header = unsafe { library.get::<AbiHeaderRef>(HEADER_SYMBOL) };
    let header = header.map_err(|_| NOT_A_PLUGIN)?.upgrade().map_err(|_| INCOMPATIBLE)?;

    header.init_root_module().map_err(|_| INCOMPATIBLE.into())
}

/// The system maps a file without looking at its length, and the missing part reads as zeros or crashes. An ELF file
/// ends with the table of its sections, which its header places.
fn is_cut_off(path: &Path) -> io::Result<bool> {
    const HEADER_BYTES: u64 = 64;
    let mut header = Vec::new();
    File::open(path)?.take(HEADER_BYTES).read_to_end(&mut header)?;
    let field = |at: usize, size: usize| {
        Some(header.get(at..at + size)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let end = || field(0x28, 8)?.checked_add(field(0x3A, 2)? * field(0x3C, 2)?);
    let length = path.metadata()?.len();
    // Of 64 bits, with the low byte first.
    Ok(header.starts_with(b"\x7fELF\x02\x01") && end().is_none_or(|end| end > length))
}

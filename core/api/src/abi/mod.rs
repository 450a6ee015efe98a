//! The boundary between imvar and a plugin, which may have been built by another compiler. Linked plugins cross it
//! too, so the public path is the tested path. Only `export!` and the engine use this module.
//!
//! Descriptions and settings cross as JSON. All else has a layout that is checked when a library is loaded, so a
//! library that was built against another is refused.
#![allow(unsafe_code, reason = "a library exports its functions with their type erased")]
#![allow(missing_docs, clippy::expl_impl_clone_on_copy, reason = "in the code that abi_stable derives")]

mod buffers;
mod guest;
mod host;

pub use abi_stable::library::LibHeader;
use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::{RResult, RSlice, RStr, RString};
use abi_stable::{StableAbi, declare_root_module_statics, package_version_strings};
use serde::{Deserialize, Serialize};

use self::buffers::Buffers;
pub use self::guest::{header, module};
use crate::{Harmless, Match, Metric, Readings, Setting, Space};

/// A plugin's functions. They keep no state: each call brings the settings.
#[repr(C)]
#[derive(StableAbi)]
#[expect(clippy::struct_field_names, reason = "each field gets a getter, and `host` has the plain names")]
#[sabi(kind(Prefix(prefix_ref = ModuleRef)))]
pub struct Module {
    raw_describe: extern "C" fn() -> RString,
    raw_configure: extern "C" fn(RStr<'_>) -> RResult<(), Failure>,
    raw_measure: extern "C" fn(RStr<'_>, &Buffers<'_>) -> RResult<Readings, Failure>,
    #[sabi(last_prefix_field)]
    raw_compare: extern "C" fn(RStr<'_>, &Buffers<'_>, &Buffers<'_>, RSlice<'_, Match>) -> RResult<Readings, Failure>,
}

impl RootModule for ModuleRef {
    declare_root_module_statics! {ModuleRef}
    const BASE_NAME: &'static str = "imvar_plugin";
    const NAME: &'static str = "imvar_plugin";
    const VERSION_STRINGS: VersionStrings = package_version_strings!();
}

/// What a plugin says of itself: the constants of its [`Invariant`](crate::Invariant).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "Text: Deserialize<'de> + Default"))]
pub struct Description<Text = String> {
    pub name: Text,
    pub metrics: Vec<Metric<Text>>,
    pub settings: Vec<Setting<Text>>,
    pub spaces: Vec<Space>,
    pub ignores_unchanged: bool,
    pub follows_ink: bool,
    pub version: Text,
    pub about: Text,
    pub unmoved_by: Vec<Harmless>,
}

/// Why a call gave no result.
#[repr(C)]
#[derive(Debug, StableAbi, Serialize, Deserialize)]
pub struct Failure {
    /// A sentence for the user.
    pub why: RString,
    /// Whether it is an accident, such as a panic, and no refusal of the scene.
    pub is_crash: bool,
}

/// The text that a caught panic was raised with.
pub fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// Makes a `cdylib` crate a plugin library that holds the given [`Invariant`](crate::Invariant).
#[macro_export]
macro_rules! export {
    ($invariant:ty) => {
        #[unsafe(no_mangle)]
        static IMVAR_PLUGIN: $crate::abi::LibHeader = $crate::abi::header::<$invariant>();
    };
}

/// The name under which `export!` exports a library's header.
pub const HEADER_SYMBOL: &[u8] = b"IMVAR_PLUGIN\0";

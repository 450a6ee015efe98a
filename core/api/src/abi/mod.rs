//! The boundary between imvar and a plugin, which may have been built by another compiler. Linked plugins cross it
//! too, so the public path is the tested path. Only `export!` and the engine use this module.
//!
//! [`Module`] and the scene's buffers are prefix types: either may gain fields at its end. Descriptions and settings
//! cross as JSON, which may gain keys, and so may the facts of a reading. Nothing else here can ever change.
#![allow(unsafe_code, reason = "a scene is lent through a pointer that has no lifetime")]
#![allow(missing_docs, clippy::expl_impl_clone_on_copy, reason = "in the code that abi_stable derives")]

mod buffers;
mod guest;
mod host;
pub mod wire;

pub use abi_stable::library::LibHeader;
use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::{RResult, RSlice, RStr, RString};
use abi_stable::{StableAbi, declare_root_module_statics, package_version_strings};
use serde::{Deserialize, Serialize};

use self::buffers::BuffersRef;
pub use self::guest::{header, module};
use crate::{Harmless, Match, Metric, Readings, Setting, Space};

/// A plugin's functions. They keep no state: each call brings the settings.
#[repr(C)]
#[derive(StableAbi)]
#[expect(clippy::struct_field_names, reason = "each field gets a getter, and `host` has the plain names")]
#[sabi(kind(Prefix(prefix_ref = ModuleRef)), missing_field(option))]
pub struct Module {
    raw_describe: extern "C" fn() -> RString,
    raw_configure: extern "C" fn(RStr<'_>) -> RResult<(), RString>,
    raw_measure: extern "C" fn(RStr<'_>, BuffersRef<'_>) -> RResult<Readings, RString>,
    #[sabi(last_prefix_field)]
    raw_compare:
        extern "C" fn(RStr<'_>, BuffersRef<'_>, BuffersRef<'_>, RSlice<'_, Match>) -> RResult<Readings, RString>,
}

impl RootModule for ModuleRef {
    declare_root_module_statics! {ModuleRef}
    const BASE_NAME: &'static str = "imvar_plugin";
    const NAME: &'static str = "imvar_plugin";
    const VERSION_STRINGS: VersionStrings = package_version_strings!();
}

/// What a plugin says of itself: the constants of its [`Invariant`](crate::Invariant).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description<Text = String> {
    pub name: Text,
    pub metrics: Vec<Metric<Text>>,
    pub settings: Vec<Setting<Text>>,
    pub spaces: Vec<Space>,
    pub ignores_unchanged: bool,
    #[serde(default)]
    pub version: Text,
    #[serde(default)]
    pub about: Text,
    #[serde(default)]
    pub unmoved_by: Vec<Harmless>,
}

/// How the error of a plugin that panicked begins.
pub const PANICKED: &str = "it panicked";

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

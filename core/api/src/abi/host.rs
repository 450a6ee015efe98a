//! The engine's side of the boundary: plain Rust types around a module's C functions.

use abi_stable::std_types::{RResult, RString};

use super::buffers::lend;
use super::{Description, ModuleRef};
use crate::{Comparison, Readings, Scene};

/// In each call, `settings` is a [`Settings`](crate::Settings) as JSON, and an error is a sentence for the user.
impl ModuleRef {
    pub fn describe(self) -> Result<Description, String> {
        serde_json::from_str(&self.raw_describe()()).map_err(|error| format!("its description is unreadable: {error}"))
    }

    pub fn configure(self, settings: &str) -> Result<(), String> {
        plain(self.raw_configure()(settings.into()))
    }

    pub fn measure(self, settings: &str, scene: &Scene) -> Result<Readings, String> {
        plain(lend(scene, |scene| self.raw_measure()(settings.into(), scene)))
    }

    pub fn compare(self, settings: &str, comparison: &Comparison) -> Result<Readings, String> {
        plain(lend(comparison.baseline(), |baseline| {
            lend(comparison.candidate(), |candidate| {
                self.raw_compare()(settings.into(), baseline, candidate, comparison.matches().into())
            })
        }))
    }
}

fn plain<T>(result: RResult<T, RString>) -> Result<T, String> {
    result.into_result().map_err(RString::into_string)
}

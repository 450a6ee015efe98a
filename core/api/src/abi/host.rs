//! The engine's side of the boundary: plain Rust types around a module's C functions.

use super::buffers::Buffers;
use super::{Description, Failure, ModuleRef};
use crate::{Comparison, Readings, Scene};

/// In each call, `settings` is a [`Settings`](crate::Settings) as JSON.
impl ModuleRef {
    pub fn describe(self) -> Result<Description, String> {
        serde_json::from_str(&self.raw_describe()()).map_err(|error| format!("its description is unreadable: {error}"))
    }

    pub fn configure(self, settings: &str) -> Result<(), Failure> {
        self.raw_configure()(settings.into()).into()
    }

    pub fn measure(self, settings: &str, scene: &Scene) -> Result<Readings, Failure> {
        self.raw_measure()(settings.into(), &Buffers::of(scene)).into()
    }

    pub fn compare(self, settings: &str, comparison: &Comparison) -> Result<Readings, Failure> {
        let [baseline, candidate] = [comparison.baseline(), comparison.candidate()].map(Buffers::of);
        self.raw_compare()(settings.into(), &baseline, &candidate, comparison.matches().into()).into()
    }
}

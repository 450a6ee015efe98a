use std::path::Path;

use imvar_api::abi::{self, Description, ModuleRef};
use imvar_api::{Comparison, Invariant, Readings, Scene};

use crate::loader;

/// A plugin that is ready to be called, whether it is linked in or was loaded from a library.
#[derive(Clone)]
pub(crate) struct Plugin {
    module: ModuleRef,
    pub(crate) description: Description,
}

impl Plugin {
    pub(crate) fn linked<I: Invariant>() -> Self {
        Self::new(abi::module::<I>()).expect("a linked plugin describes itself with the engine's own types")
    }

    pub(crate) fn load(library: &Path) -> Result<Self, String> {
        Self::new(loader::load(library)?)
    }

    fn new(module: ModuleRef) -> Result<Self, String> {
        Ok(Self { module, description: module.describe()? })
    }

    pub(crate) fn configure(&self, settings: &str) -> Result<(), String> {
        self.module.configure(settings)
    }

    pub(crate) fn measure(&self, settings: &str, scene: &Scene) -> Result<Readings, String> {
        self.vet(self.module.measure(settings, scene)?, scene.objects().len())
    }

    pub(crate) fn compare(&self, settings: &str, comparison: &Comparison) -> Result<Readings, String> {
        let objects = comparison.baseline().objects().len() + comparison.candidate().objects().len();
        self.vet(self.module.compare(settings, comparison)?, comparison.pairs().len() + objects)
    }

    /// NaN is past no limit, so it would pass.
    fn vet(&self, readings: Readings, subjects: usize) -> Result<Readings, String> {
        for reading in readings.iter() {
            let metric = self.description.metrics.get(reading.metric()).ok_or("it recorded an undeclared metric")?;
            if !reading.value().is_finite() || reading.baseline().is_some_and(|baseline| !baseline.is_finite()) {
                return Err(format!("its `{}` is not a finite number", metric.name));
            }
            if reading.subject().is_some_and(|subject| subject >= subjects) {
                return Err(format!("it recorded `{}` on an object of another scene", metric.name));
            }
        }
        Ok(readings)
    }
}

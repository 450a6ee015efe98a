use imvar_api::abi::{Failure, ModuleRef};
use imvar_api::{Comparison, Readings, Scene};

/// What a plugin recorded, or why it did not.
pub(crate) type Answer = Result<Readings, Failure>;

/// What a plugin is asked to do.
#[derive(Clone, Copy)]
pub(crate) enum Call<'s> {
    Configure,
    Measure(&'s Scene<'s>),
    Compare(Comparison<'s>),
}

impl Call<'_> {
    pub(crate) fn make(self, module: ModuleRef, settings: &str) -> Answer {
        match self {
            Self::Configure => module.configure(settings).map(|()| Readings::default()),
            Self::Measure(scene) => module.measure(settings, scene),
            Self::Compare(comparison) => module.compare(settings, &comparison),
        }
    }
}

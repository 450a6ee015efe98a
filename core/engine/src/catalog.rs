use std::path::Path;

use imvar_api::Invariant;

use crate::Domain;
use crate::plugin::Plugin;

/// The domains, plugins and profiles that are built into a program.
#[derive(Default)]
pub struct Catalog {
    pub(crate) domains: Vec<Box<dyn Domain>>,
    pub(crate) plugins: Vec<Plugin>,
    pub(crate) profiles: Vec<(&'static str, &'static str)>,
}

impl Catalog {
    /// Adds a domain.
    pub fn domain(mut self, domain: impl Domain + 'static) -> Self {
        self.domains.push(Box::new(domain));
        self
    }

    /// Links a plugin in.
    pub fn plugin<I: Invariant>(mut self) -> Self {
        self.plugins.push(Plugin::linked::<I>());
        self
    }

    /// Adds a profile by its name and its TOML.
    pub fn profile(mut self, name: &'static str, toml: &'static str) -> Self {
        self.profiles.push((name, toml));
        self
    }

    /// The name of the profile that an image gets by its file type.
    pub fn default_profile(&self, image: &Path) -> Option<&'static str> {
        self.domains.iter().find(|domain| domain.claims(image)).map(|domain| domain.name())
    }
}

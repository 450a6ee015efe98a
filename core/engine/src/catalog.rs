use std::path::{Path, PathBuf};

use imvar_api::abi::ModuleRef;

use crate::plugin::Plugin;
use crate::{Description, Domain, Launcher};

/// The domains, plugins and profiles that are built into a program.
#[derive(Default)]
pub struct Catalog {
    pub(crate) domains: Vec<Box<dyn Domain>>,
    pub(crate) plugins: Vec<Plugin>,
    pub(crate) profiles: Vec<(&'static str, &'static str)>,
    pub(crate) launcher: Option<Launcher>,
}

impl Catalog {
    /// Adds a domain.
    pub fn domain(mut self, domain: impl Domain + 'static) -> Self {
        self.domains.push(Box::new(domain));
        self
    }

    /// Links plugins in.
    pub fn link(mut self, plugins: impl IntoIterator<Item = ModuleRef>) -> Self {
        self.plugins.extend(plugins.into_iter().map(Plugin::linked));
        self
    }

    /// Adds a profile by its name and its TOML.
    pub fn profile(mut self, name: &'static str, toml: &'static str) -> Self {
        self.profiles.push((name, toml));
        self
    }

    /// Says how to start a process that calls [`serve`](crate::serve). Without that, no library can be loaded.
    pub fn workers(self, launcher: Launcher) -> Self {
        Self { launcher: Some(launcher), ..self }
    }

    /// What the linked plugins say of themselves.
    pub fn plugins(&self) -> impl Iterator<Item = &Description> + Clone {
        self.plugins.iter().map(|plugin| &plugin.description)
    }

    /// The name and the TOML of each profile.
    pub fn profiles(&self) -> &[(&'static str, &'static str)] {
        &self.profiles
    }

    pub(crate) fn linked(&self, name: &str) -> Option<&Plugin> {
        self.plugins.iter().find(|plugin| plugin.description.name == name)
    }

    /// Whether a profile is that of some file type.
    pub fn is_default_profile(&self, name: &str) -> bool {
        self.domains.iter().any(|domain| domain.name() == name)
    }

    /// The profiles that a file with this extension may get by default, if its content decides among several.
    pub fn profiles_sharing(&self, extension: &str) -> Vec<&'static str> {
        let shares =
            |domain: &&dyn Domain| domain.shared_extensions().iter().any(|it| it.eq_ignore_ascii_case(extension));
        self.domains.iter().map(AsRef::as_ref).filter(shares).map(Domain::name).collect()
    }

    /// The other files that are read with an image, by any domain.
    pub fn parts(&self, image: &Path) -> Vec<PathBuf> {
        self.domains.iter().flat_map(|domain| domain.parts(image)).collect()
    }

    /// Those that a copy of it cannot do without.
    pub fn essential_parts(&self, image: &Path) -> Vec<PathBuf> {
        self.domains.iter().flat_map(|domain| domain.essential_parts(image)).collect()
    }

    /// The name of the profile that an image gets by its file type.
    pub fn default_profile(&self, image: &Path) -> Option<&'static str> {
        self.domains.iter().find(|domain| domain.claims(image)).map(|domain| domain.name())
    }
}

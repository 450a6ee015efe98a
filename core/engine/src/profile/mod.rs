//! Profiles: which domain reads, which plugins measure, and which limits judge.

mod bands;
mod converters;
pub(crate) mod harm;
mod layers;
pub(crate) mod limit;
mod listing;
pub(crate) mod pairing;
pub(crate) mod rest;
mod schema;
pub(crate) mod settings;
pub(crate) mod step;
mod tree;
mod vetting;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use bands::Bands;
use converters::Converters;
use harm::HarmOrder;
use imvar_api::{Setting, Space};
pub use listing::{Entry, Section};
use pairing::Pairing;
use rest::Rest;
use step::Step;
use tree::Node;
pub use vetting::Vetting;
use wildmatch::WildMatch;

use crate::{Catalog, Description, Domain, Reader, suggestion};

/// A fault in a profile or in a `--set`, with the place where it was written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct ProfileError {
    place: String,
    problem: String,
}

/// A profile with all that it extends laid under it, checked, and with its plugins loaded.
pub struct Profile<'c> {
    pub(crate) domain: &'c dyn Domain,
    pub(crate) reader: Box<dyn Reader>,
    pub(crate) converters: Converters,
    pub(crate) steps: Vec<Step>,
    pub(crate) pairing: Pairing,
    pub(crate) rest: Rest,
    pub(crate) harm: HarmOrder,
    pub(crate) vetting: Vetting,
    /// The folder of the suite whose cases it judges.
    pub(crate) suite: Option<PathBuf>,
    bands: Option<Bands>,
    files: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    sections: Vec<Section>,
    variants: Vec<(WildMatch, Self)>,
    catalog: &'c Catalog,
    alternatives: Vec<Self>,
}

impl<'c> Profile<'c> {
    /// Resolves a built-in profile's name or a file's path, with each `KEY=VALUE` of `sets` laid over it.
    pub fn resolve(catalog: &'c Catalog, name_or_file: &str, sets: &[String]) -> Result<Self, ProfileError> {
        let (root, mut files) = layers::stack(catalog, name_or_file, sets)?;
        root.only_keys(
            "key",
            &[
                "extends",
                "domain",
                "pairing",
                "rest",
                "reader",
                "converters",
                "plugins",
                "objects",
                "harm",
                "bands",
                "vet",
            ],
        )?;

        let domain = find_domain(catalog, &root)?;
        let reader_table = root.get("reader");
        let entries = reader_table.map_or(Ok(&[][..]), Node::entries)?;
        let declared: Vec<_> = domain.settings().iter().map(|setting| (setting.name, setting.kind)).collect();
        let reader = domain
            .reader(&settings::typed(entries.iter(), &declared)?)
            .map_err(|problem| reader_table.unwrap_or(&root).error(problem))?;

        let steps = step::all(catalog, domain, &root)?;
        refuse_shared_metrics(&steps, &root)?;
        let bands = root.get("bands").map(|bands| Bands::parse(bands, &steps)).transpose()?;
        let pairing = Pairing::parse(root.get("pairing"))?;
        let rest = Rest::parse(root.get("rest"))?;
        let converters = Converters::parse(root.get("converters"))?;
        let harm = HarmOrder::parse(root.get("harm"), catalog, &steps)?;
        let vetting = Vetting::parse(root.get("vet"), &steps)?;
        let libraries: Vec<_> = steps.iter().flat_map(Step::files).cloned().chain(converters.files()).collect();
        files.extend_from_slice(&libraries);
        let (sections, variants) = (listing::sections(&root), Vec::new());
        Ok(Self {
            domain,
            reader,
            converters,
            steps,
            pairing,
            rest,
            harm,
            vetting,
            suite: None,
            bands,
            files,
            libraries,
            sections,
            variants,
            catalog,
            alternatives: Vec::new(),
        })
    }

    /// Has a case's images count as lying in a suite's folder, under the case's name without its model. The files that
    /// `[reader]` names beside an image are then found, though a suite keeps its images elsewhere.
    pub fn in_suite(self, folder: &Path) -> Self {
        Self { suite: Some(folder.to_owned()), ..self }
    }

    /// Leaves an image to one of these built-in profiles, if the image gets that one by default. The name of a TIFF does
    /// not say whether it is a mask, a map or a picture.
    pub fn with_alternatives(self, alternatives: Vec<Self>) -> Self {
        Self { alternatives, ..self }
    }

    pub(crate) fn alternative_for(&self, image: &Path) -> Option<&Self> {
        let name = self.alternatives.first().and_then(|_| self.catalog.default_profile(image))?;
        self.alternatives.iter().find(|profile| profile.domain.name() == name)
    }

    /// Gives it a [`variant`](Self::variant) for the names that match a pattern with `*` and `?`, in any letter case.
    pub fn with_variant(mut self, pattern: &str, variant: Self) -> Self {
        self.files.extend(variant.files.iter().cloned());
        self.variants.push((WildMatch::new_case_insensitive(pattern), variant));
        self
    }

    /// The profile for one kind of image, such as a suite's model: the last variant that matches, or else this one.
    pub fn variant(&self, name: &str) -> &Self {
        self.variants.iter().rfind(|(pattern, _)| pattern.matches(name)).map_or(self, |(_, variant)| variant)
    }

    /// The files that it was made from: its own, those that it extends, the files of its plugins, and those
    /// of its variants.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The libraries and scripts of its own plugins and converters.
    pub fn libraries(&self) -> impl Iterator<Item = &Path> {
        self.libraries.iter().map(PathBuf::as_path)
    }

    /// The size in bytes past which it reads no file.
    pub fn largest_file(&self) -> u64 {
        self.domain.largest_file()
    }

    /// Every value that holds, with where it was written.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// Its enabled plugins: the name that it gives each, and what each says of itself.
    pub fn plugins(&self) -> impl Iterator<Item = (&str, &Description)> {
        self.steps.iter().map(|step| (step.name.as_str(), step.description()))
    }

    /// The keys that its `[reader]` may have.
    pub fn reader_settings(&self) -> &'static [Setting] {
        self.domain.settings()
    }

    /// The plugins on whose metrics it sets no limit.
    pub fn unjudged(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter(|step| !step.has_limits()).map(|step| step.name.as_str())
    }

    /// Whether a path is an image of this profile's domain.
    pub fn recognises(&self, path: &Path) -> bool {
        self.converters.of(path).is_some() || self.domain.recognises(path)
    }

    /// The other files that are read with an image.
    pub fn parts(&self, image: &Path) -> Vec<PathBuf> {
        self.domain.parts(image)
    }

    /// Those that a copy of it cannot do without.
    pub fn essential_parts(&self, image: &Path) -> Vec<PathBuf> {
        self.alternative_for(image).unwrap_or(self).domain.essential_parts(image)
    }

    /// The kind of scene that it reads.
    pub fn space(&self) -> Space {
        self.domain.space()
    }

    /// How it vets an order.
    pub fn vetting(&self) -> &Vetting {
        &self.vetting
    }

    /// The bands that cases are to be counted in.
    pub fn bands(&self) -> Option<&Bands> {
        self.bands.as_ref()
    }
}

fn find_domain<'c>(catalog: &'c Catalog, root: &Node) -> Result<&'c dyn Domain, ProfileError> {
    let names = || catalog.domains.iter().map(|domain| domain.name());
    let node = root.get("domain").ok_or_else(|| {
        let names = names().collect::<Vec<_>>().join(", ");
        root.error(format!("it names no domain. Start it with `extends = \"NAME\"`, for one of: {names}."))
    })?;
    let name = node.text()?;
    let domain = catalog.domains.iter().find(|domain| domain.name() == name);
    domain.map(Box::as_ref).ok_or_else(|| node.error(format!("unknown domain `{name}`. {}", suggestion(name, names()))))
}

/// Results hold metrics by name alone, so one plugin's would overwrite another's.
fn refuse_shared_metrics(steps: &[Step], root: &Node) -> Result<(), ProfileError> {
    let mut owners = HashMap::new();
    for step in steps {
        for metric in step.metrics() {
            if let Some(owner) = owners.insert(&metric.name, &step.name) {
                let table = root.get("plugins").and_then(|plugins| plugins.get(&step.name)).unwrap_or(root);
                return Err(table.error(format!(
                    "plugins `{owner}` and `{}` both record `{}`. Rename one metric, or set `enabled = false` on one plugin.",
                    step.name, metric.name
                )));
            }
        }
    }
    Ok(())
}

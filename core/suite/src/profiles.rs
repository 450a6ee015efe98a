//! Which profile judges which of a suite's cases.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use imvar_engine::{Catalog, Profile};
use wildmatch::WildMatch;

use crate::plan::{Overrides, Plan};
use crate::{Error, Result, Suite};

impl Suite {
    /// The profile that judges its cases: the one that it names, else that of its generator's file type. Each of its
    /// `[models]` is a [variant](Profile::variant) of that, by the model's stem.
    pub fn profile<'c>(&self, catalog: &'c Catalog) -> Result<Profile<'c>> {
        let resolve =
            |name: &str| Profile::resolve(catalog, name, &self.overrides.settings).map(|it| it.in_suite(self.folder()));
        if let Some(name) = &self.overrides.profile {
            return Ok(resolve(name)?);
        }
        let sample = PathBuf::from(self.settings.extension().on("image"));
        let extension = sample.extension().filter(|_| self.settings.profile.is_none()).unwrap_or_default();
        // A setting that one of them does not know is meant for another.
        let by_content = catalog.profiles_sharing(&extension.to_string_lossy()).into_iter().flat_map(resolve);
        let mut alternatives: Vec<_> = by_content.collect();
        let general = resolve(&self.general_profile(catalog)?).or_else(|error| alternatives.pop().ok_or(error))?;
        let mut profile = general.with_alternatives(alternatives);
        for (pattern, name) in self.settings.model_profiles() {
            profile = profile.with_variant(pattern, resolve(&located(self.folder(), name))?);
        }
        Ok(profile)
    }

    /// The profiles that its file names, the general one first: a built-in one by its name, and a file by its whole path.
    pub fn profile_names(&self, catalog: &Catalog) -> Result<Vec<String>> {
        let of_models = self.settings.model_profiles().into_iter().map(|(_, name)| located(self.folder(), name));
        Ok([self.general_profile(catalog)?].into_iter().chain(of_models).collect())
    }

    /// The same suite, with one `profile` for every model if that is given, and with each `KEY=VALUE` of `settings` laid
    /// over its profiles. A run remembers both.
    pub fn judged_by(mut self, profile: Option<&str>, settings: &[String]) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        self.overrides = Overrides { profile: profile.map(|name| located(&here, name)), settings: settings.to_vec() };
        self
    }

    /// The same suite, [judged by](Self::judged_by) what its last run was.
    pub fn judged_as_last_run(mut self) -> Result<Self> {
        self.overrides = Plan::read(&self)?.map(|plan| plan.overrides).unwrap_or_default();
        Ok(self)
    }

    /// Whether it is [judged by](Self::judged_by) anything but what its file says.
    pub fn is_judged_otherwise(&self) -> bool {
        !self.overrides.is_empty()
    }

    /// The patterns of `[models]` that match none of these stems.
    pub(crate) fn idle_model_patterns(&self, stems: &BTreeSet<&str>) -> Vec<String> {
        let patterns = self.settings.model_profiles().into_iter().map(|(pattern, _)| pattern);
        let is_idle = |pattern: &&str| !stems.iter().any(|stem| WildMatch::new_case_insensitive(pattern).matches(stem));
        patterns.filter(is_idle).map(str::to_owned).collect()
    }

    fn general_profile(&self, catalog: &Catalog) -> Result<String> {
        let sample = self.settings.extension().on("image");
        let name = self.settings.profile.as_deref().or_else(|| catalog.default_profile(sample.as_ref()));
        let unknown = || Error::invalid(self.file.display(), "the generator's file type is unknown. Set `profile`.");
        Ok(located(self.folder(), name.ok_or_else(unknown)?))
    }
}

/// A profile's name as it is, or its file's path from a folder.
fn located(folder: &Path, name: &str) -> String {
    let file = folder.join(name);
    let is_file = file.is_file() || Path::new(name).extension().is_some();
    if is_file { file.to_string_lossy().into_owned() } else { name.to_owned() }
}

/// A hash of what a profile says, whichever files say it. It is the same on every machine.
pub(crate) fn values_digest(profile: &Profile) -> blake3::Hash {
    let entries =
        profile.sections().iter().flat_map(|it| it.entries.iter().map(|entry| (&it.header, &entry.key, &entry.value)));
    let headers: Vec<_> = profile.sections().iter().map(|section| &section.header).collect();
    blake3::hash(serde_json::json!([headers, entries.collect::<Vec<_>>()]).to_string().as_bytes())
}

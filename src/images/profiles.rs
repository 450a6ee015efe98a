//! Which profile judges which image.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use imvar_engine::{Bands, Catalog, Profile, ProfileError};

use super::Options;
use super::file_types::FileType;

const UNKNOWN_TYPE: &str =
    "its file type is unknown. Say what it is with --profile, or convert it to a type that imvar reads.";

/// The profile that the user named or, without one, each file type's own.
pub struct Profiles<'c> {
    catalog: &'c Catalog,
    settings: Vec<String>,
    named: Option<Profile<'c>>,
    by_file_type: BTreeMap<&'static str, Profile<'c>>,
}

impl<'c> Profiles<'c> {
    /// Resolves the profile that the options name, if they name one.
    pub fn new(catalog: &'c Catalog, options: &Options) -> Result<Self, ProfileError> {
        let settings = options.settings.clone();
        let named = options.profile.as_deref().map(|name| Profile::resolve(catalog, name, &settings)).transpose()?;
        Ok(Self { catalog, settings, named, by_file_type: BTreeMap::new() })
    }

    pub(super) fn recognises(&self, path: &Path) -> bool {
        self.named.as_ref().map_or_else(|| self.catalog.default_profile(path).is_some(), |named| named.recognises(path))
    }

    /// The other files that are read with an image.
    pub(super) fn parts(&self, image: &Path) -> Vec<PathBuf> {
        self.named.as_ref().map_or_else(|| self.catalog.parts(image), |named| named.parts(image))
    }

    /// Resolves the profiles that these images need, so that a fault in one shows before any work is done.
    pub fn prepare(&mut self, images: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), ProfileError> {
        if self.named.is_none() {
            let names = images.into_iter().filter_map(|image| self.catalog.default_profile(image.as_ref()));
            for name in names.collect::<BTreeSet<_>>() {
                self.by_file_type.insert(name, Profile::resolve(self.catalog, name, &self.settings)?);
            }
        }
        Ok(())
    }

    /// The profile of an image that was [prepared](Self::prepare) for, or the reason why it has none.
    pub fn of(&self, image: &Path) -> Result<&Profile<'c>, String> {
        let by_file_type = || self.by_file_type.get(self.catalog.default_profile(image)?);
        self.named.as_ref().or_else(by_file_type).ok_or_else(|| {
            let cause = match image.metadata() {
                Ok(metadata) if metadata.is_dir() => "the folder cannot be read".to_owned(),
                Ok(_) => FileType::of(image).map_or_else(|| UNKNOWN_TYPE.to_owned(), FileType::refusal),
                Err(error) => format!("cannot be read: {error}"),
            };
            format!("{}: {cause}", image.display())
        })
    }

    /// Names the flag that has a case read as a picture, if it did not pass as something else and looks like one.
    #[cfg(feature = "picture")]
    pub(super) fn advise_on(&self, case: &mut imvar_engine::Case, images: [&Path; 2]) {
        use imvar_engine::{Finding, Verdict};
        const ADVICE: &str = "it looks like a picture, and was not read as one. For that, use --profile picture";
        let is_other = |profile: &Profile| profile.space() != imvar_api::Space::PIXELS;
        let is_in_doubt =
            case.verdict != Verdict::Pass && self.named.is_none() && self.of(images[0]).is_ok_and(is_other);
        if is_in_doubt && images.into_iter().any(imvar_picture::Pictures::resemble) {
            match &mut case.error {
                Some(error) => *error = format!("{error}\n{}: {ADVICE}.", images[1].display()),
                None => case.findings.push(Finding::advice("looks_like_a_picture", ADVICE)),
            }
        }
    }

    pub(super) fn bands(&self) -> Option<&Bands> {
        self.named.iter().chain(self.by_file_type.values()).find_map(Profile::bands)
    }
}

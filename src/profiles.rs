//! Which profile judges which image.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use clap::Args;
use imvar_engine::{Bands, Catalog, Profile, ProfileError};

#[derive(Debug, Args)]
pub(crate) struct ProfileArgs {
    /// A built-in profile's name, or a TOML file [default: by file type]
    #[arg(long, value_name = "NAME-OR-FILE")]
    profile: Option<String>,

    /// Set a dotted key of the profile; the value is TOML, else a string
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
}

/// The profile that the user named or, without one, each file type's own.
pub(crate) struct Profiles<'c> {
    catalog: &'c Catalog,
    sets: &'c [String],
    named: Option<Profile<'c>>,
    by_file_type: BTreeMap<&'static str, Profile<'c>>,
}

impl<'c> Profiles<'c> {
    pub(crate) fn new(catalog: &'c Catalog, args: &'c ProfileArgs) -> Result<Self, ProfileError> {
        let named = args.profile.as_deref().map(|name| Profile::resolve(catalog, name, &args.sets)).transpose()?;
        Ok(Self { catalog, sets: &args.sets, named, by_file_type: BTreeMap::new() })
    }

    pub(crate) fn recognises(&self, path: &Path) -> bool {
        self.named.as_ref().map_or_else(|| self.catalog.default_profile(path).is_some(), |named| named.recognises(path))
    }

    /// Resolves the profiles that these images need, so that a fault in one shows before any work is done.
    pub(crate) fn prepare(&mut self, images: impl Iterator<Item = impl AsRef<Path>>) -> Result<(), ProfileError> {
        if self.named.is_none() {
            for name in images.filter_map(|image| self.catalog.default_profile(image.as_ref())).collect::<BTreeSet<_>>()
            {
                self.by_file_type.insert(name, Profile::resolve(self.catalog, name, self.sets)?);
            }
        }
        Ok(())
    }

    /// The profile of an image that was [prepared](Self::prepare) for, or the reason why it has none.
    pub(crate) fn of(&self, image: &Path) -> Result<&Profile<'c>, String> {
        let by_file_type = || self.by_file_type.get(self.catalog.default_profile(image)?);
        self.named.as_ref().or_else(by_file_type).ok_or_else(|| {
            let cause = match image.metadata() {
                Ok(metadata) if metadata.is_dir() => "the folder cannot be read".to_owned(),
                Ok(_) => {
                    "its file type is unknown. Say what it is with --profile, or convert it to a type that imvar reads."
                        .to_owned()
                }
                Err(error) => format!("cannot be read: {error}"),
            };
            format!("{}: {cause}", image.display())
        })
    }

    pub(crate) fn bands(&self) -> Option<&Bands> {
        self.named.iter().chain(self.by_file_type.values()).find_map(Profile::bands)
    }
}

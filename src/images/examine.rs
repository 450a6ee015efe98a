//! Looks at each image on its own.

use std::path::Path;

use anyhow::ensure;
use imvar_engine::{Catalog, Clause, Measured, Profile, Verdict};
use imvar_report::{PassedOver, Reading};

use super::folder::{Contents, Skip, is_collection};
use super::{Options, Profiles, idle_patterns};

/// What [`check`] or [`measure`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Examined {
    /// One for each image, and an error for each folder that has none.
    pub files: Vec<Measured>,
    /// The files in the folders that were not read.
    pub passed_over: Vec<PassedOver>,
}

impl Examined {
    /// The patterns of the profile's `[objects]` that match in no image.
    pub fn idle(&self) -> Vec<Clause> {
        idle_patterns(&self.files.iter().map(|file| &file.usage).collect())
    }

    /// The worst of any file.
    pub fn verdict(&self) -> Verdict {
        self.files.iter().map(Measured::verdict).max().unwrap_or_default()
    }
}

/// Finds the defects that need no baseline, in images and in folders of them.
pub fn check(catalog: &Catalog, paths: &[impl AsRef<Path>], options: &Options) -> anyhow::Result<Examined> {
    examine(catalog, paths, options, Profile::check)
}

/// Measures images, and folders of them. A defect is only a note.
pub fn measure(catalog: &Catalog, paths: &[impl AsRef<Path>], options: &Options) -> anyhow::Result<Examined> {
    examine(catalog, paths, options, Profile::measure)
}

/// Reads an image to show how it is read.
pub fn show(catalog: &Catalog, image: impl AsRef<Path>, options: &Options) -> anyhow::Result<Reading> {
    let (mut profiles, image) = (Profiles::new(catalog, options)?, image.as_ref());
    super::refuse_password(image)?;
    profiles.prepare([image])?;
    let (scene, handles) = profiles.of(image).and_then(|it| it.survey(image)).map_err(anyhow::Error::msg)?;
    Ok(Reading::new(scene, handles))
}

/// As [`show`], with the ink that differs in another version of the image.
pub fn show_against(
    catalog: &Catalog,
    image: impl AsRef<Path>,
    other: impl AsRef<Path>,
    options: &Options,
) -> anyhow::Result<Reading> {
    let (mut profiles, image, other) = (Profiles::new(catalog, options)?, image.as_ref(), other.as_ref());
    let reading = show(catalog, image, options)?;
    super::refuse_password(other)?;
    profiles.prepare([image])?;
    let versions = profiles.of(image).and_then(|profile| profile.versions("", Some(image), Some(other)));
    let versions = versions.map_err(anyhow::Error::msg)?;
    ensure!(versions.is_ink(), "{}: only patterns have ink to draw. Use `imvar compare --html`.", image.display());
    Ok(reading.against(versions.rest()))
}

fn examine<'c>(
    catalog: &'c Catalog,
    paths: &[impl AsRef<Path>],
    options: &Options,
    examine_one: fn(&Profile<'c>, &Path) -> Measured,
) -> anyhow::Result<Examined> {
    let (mut profiles, skip) = (Profiles::new(catalog, options)?, Skip::new(&options.skip)?);
    let (mut images, mut empty, mut passed_over) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths.iter().map(AsRef::as_ref) {
        super::refuse_password(path)?;
        if is_collection(path, &profiles) {
            let (contents, name) = (Contents::of(path, &profiles, &skip), path.display().to_string());
            if contents.images.is_empty() {
                empty.push(Measured::failed(&name, format!("{name}: the folder has no images that can be read")));
            }
            images.extend(contents.images.iter().map(|image| path.join(image)));
            passed_over.extend(contents.passed_over(path));
        } else {
            images.push(path.to_owned());
        }
    }
    profiles.prepare(&images)?;

    let mut files = options.in_parallel(&images, |image| match profiles.of(image) {
        Ok(profile) => examine_one(profile, image),
        Err(error) => Measured::failed(image.display().to_string(), error),
    });
    files.extend(empty);
    passed_over.sort();
    Ok(Examined { files, passed_over })
}

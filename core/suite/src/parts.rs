//! A suite stores an image as one file, whose bytes then stand for all of it. So it refuses an image that has more.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::generator::{Attempt, INPUTS_FILE, TRACE_FILE};
use crate::record::Record;
use crate::{Error, Examiner, Result};

/// What a program leaves beside its output as it works.
const HARMLESS_EXTENSIONS: [&str; 4] = ["log", "tmp", "bak", "lock"];

const ONE_FILE: &str = "A suite needs an image in one file, such as a GeoPackage, a zipped shapefile or a .nii.gz.";

/// Fails if an image has any of these [parts](imvar_engine::Profile::essential_parts).
pub fn ensure_one_file(image: &Path, parts: Vec<PathBuf>) -> Result<()> {
    first(parts).map_or(Ok(()), |part| {
        Err(Error::invalid(image.display(), format!("`{}` is read with it. {ONE_FILE}", name(&part))))
    })
}

fn first(parts: Vec<PathBuf>) -> Option<PathBuf> {
    parts.into_iter().find(|part| part.exists())
}

fn name(file: &Path) -> std::borrow::Cow<'_, str> {
    file.file_name().unwrap_or_default().to_string_lossy()
}

impl Examiner<'_> {
    /// The error if a generator wrote another file that may bear on its image: one that is read with it, is named after
    /// it, or is named in it.
    pub(crate) fn lost_file(&self, record: &Record, Attempt { output, .. }: &Attempt) -> Option<String> {
        let program = self.suite.settings.generator.as_ref()?;
        if let Some(part) = first(self.profile.variant(record.stem()).essential_parts(output)) {
            return Some(format!(
                "the generator wrote `{}`, which is read with the candidate. {ONE_FILE}",
                name(&part)
            ));
        }
        let folder = output.parent()?;
        let files =
            WalkDir::new(folder).sort_by_file_name().into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let is_harmless = |file: &Path| {
            [&*name(output), INPUTS_FILE, TRACE_FILE].map(Path::new).contains(&file)
                || file.extension().is_some_and(|own| HARMLESS_EXTENSIONS.iter().any(|&known| own == known))
                || program.calls_harmless(file)
        };
        let inside = files.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned()));
        let others: Vec<_> = inside.filter(|file| !is_harmless(file)).collect();
        let image = fs::read(others.first().and(Some(output))?).ok()?;
        let lost = others.iter().find(|file| {
            let is_named = || memchr::memmem::find(&image, name(file).as_bytes()).is_some();
            file.to_string_lossy().starts_with(Attempt::STEM) || (file.extension().is_some() && is_named())
        })?;
        Some(format!(
            "the generator wrote `{}` beside the candidate, and it would be lost. {ONE_FILE} If it has no bearing on \
             the image, list it as `harmless` under [generator].",
            lost.display()
        ))
    }
}

//! Storing cases.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use imvar_engine::Profile;
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::At;
use crate::image::{Extension, too_large};
use crate::record::Record;
use crate::scratch::Purpose;
use crate::{Action, Error, ImageId, Result, Row, Signature, Suite, ensure_one_file};

/// What to do with a case that is stored already, under the same name, with other inputs or another model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnChange {
    /// Add nothing at all.
    Refuse,
    /// Store the new ones. The baseline stays, so the next run shows what they changed.
    Update,
}

/// How many cases an `add` did what with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Added {
    /// Stored for the first time.
    pub added: usize,
    /// Given other inputs, or another baseline.
    pub updated: usize,
    /// Stored already, just so.
    pub unchanged: usize,
}

impl Suite {
    /// Stores a case for each model and row or, if any is refused, none.
    ///
    /// A model is a path from the current folder or from the suite's, or any name that the generator knows.
    pub fn add(&self, models: &[String], rows: &[Row], on_change: OnChange) -> Result<Added> {
        let mut wanted = BTreeMap::new();
        for model in models {
            let model = self.model(model)?;
            for record in rows.iter().map(|row| record(&model, row)) {
                if let Some(other) = wanted.insert(record.name.clone(), record).filter(|other| other.model != model) {
                    let other = other.model;
                    return Err(Error::Refused(format!("{other} and {model} would give cases of the same names.")));
                }
            }
        }
        let adding = self.lock_for_adding()?;
        let (mut counts, mut changed) = (Added::default(), Vec::new());
        for record in wanted.into_values() {
            let (stored, record) = self.over_stored(record, on_change)?;
            changed.extend(counts.count(stored.as_ref(), record));
        }
        adding.write(&changed)?;
        Ok(counts)
    }

    /// Stores one case with the image that was delivered for it as its baseline. The profile must be able to read it.
    pub fn add_delivered(
        &self,
        (model, row): (&str, &Row),
        image: &Path,
        profile: &Profile,
        signature: &Signature,
        on_change: OnChange,
    ) -> Result<Added> {
        let record = record(&self.model(model)?, row);
        let adding = self.lock_for_adding()?;
        let (stored, mut record) = self.over_stored(record, on_change)?;

        let profile = profile.variant(record.stem());
        ensure_one_file(image, profile.essential_parts(image))?;
        if image.metadata().at(image)?.len() > profile.largest_file() {
            return Err(Error::invalid(image.display(), format!("it is {}", too_large(profile.largest_file()))));
        }
        // A copy, so that the bytes that are checked are the bytes that are stored.
        let (scratch, extension) = (self.scratch(Purpose::Other)?, self.extension_of(image));
        let copy = scratch.path().join(extension.on("image"));
        fs::copy(image, &copy).at(image)?;
        if let Some(error) = profile.check(&copy).error {
            return Err(Error::Refused(error.replace(&*copy.to_string_lossy(), &image.to_string_lossy())));
        }
        let id = ImageId::of(&copy, extension).at(image)?;

        // A hook that fires again for an old order must not undo what an expert has accepted since.
        let is_known = record.history.iter().any(|decision| decision.action == Action::Accept && decision.image == id);
        if !is_known {
            record.enter(Action::Accept, id.clone(), signature, None);
        }
        if record.baseline() == Some(&id) {
            self.baselines().put(&id, &copy)?;
        }
        let mut counts = Added::default();
        adding.write(counts.count(stored.as_ref(), record).as_slice())?;
        Ok(counts)
    }

    /// The stored record of this name, and the record as it is to be, with the history of that one.
    fn over_stored(&self, record: Record, on_change: OnChange) -> Result<(Option<Record>, Record)> {
        let Some(stored) = self.read_record(&self.record_path(&record.id()))? else { return Ok((None, record)) };
        match difference(&stored, &record) {
            Some(difference) if on_change == OnChange::Refuse => Err(Error::Refused(format!(
                "{} is stored already, with {difference}. Give this one another name, or use --update.",
                record.name
            ))),
            _ => {
                let Record { rivals, history, .. } = stored.clone();
                Ok((Some(stored), Record { rivals, history, ..record }))
            }
        }
    }

    /// A file of the suite goes by its path from the suite's folder, which is where generators start.
    pub(crate) fn model(&self, typed: &str) -> Result<String> {
        imvar_engine::passwords::refuse(typed).map_err(|why| Error::Refused(why.to_owned()))?;
        let file = [Path::new(typed), &self.folder().join(typed)].into_iter().find(|path| path.is_file()).map(|path| {
            // Only the folder is resolved: a link to a model keeps the link's name.
            let path = std::path::absolute(path).ok()?;
            Some(dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
        });
        match file.flatten().as_deref().map(|file| file.strip_prefix(self.folder())) {
            Some(Ok(inside)) => Ok(inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")),
            _ if self.settings.generator.is_some() && self.could_name_model(typed) => Ok(typed.to_owned()),
            _ => {
                let advice = match self.settings.generator {
                    Some(_) => "Check its path.",
                    None => "Check its path or, if it is for a program of your own, name that under [generator].",
                };
                Err(Error::Refused(format!("there is no model `{typed}` in {}. {advice}", self.folder().display())))
            }
        }
    }

    /// A generator may know any name, but a path into one of the suite's folders that leads to nothing is a slip.
    fn could_name_model(&self, typed: &str) -> bool {
        let (typed, whole) = (Path::new(typed), self.folder().join(typed));
        let is_file_path = typed.components().count() > 1 && typed.extension().is_some();
        typed.file_stem().is_some() && (whole.exists() || !is_file_path || !whole.parent().is_some_and(Path::is_dir))
    }

    /// The generator's extension, unless the image's name ends in another.
    fn extension_of(&self, image: &Path) -> Extension {
        let usual = self.settings.extension();
        let is_usual = image.to_string_lossy().to_lowercase().ends_with(&usual.on(""));
        let own = image.extension().and_then(|own| Extension::try_from(own.to_str()?.to_owned()).ok());
        own.filter(|_| !is_usual).unwrap_or(usual)
    }
}

impl Added {
    /// Counts a record, and hands it back if it has to be written.
    fn count(&mut self, stored: Option<&Record>, record: Record) -> Option<Record> {
        let is_unchanged = stored == Some(&record);
        match stored {
            None => self.added += 1,
            Some(_) if is_unchanged => self.unchanged += 1,
            Some(_) => self.updated += 1,
        }
        (!is_unchanged).then_some(record)
    }
}

pub(crate) fn record(model: &str, row: &Row) -> Record {
    let stem = Path::new(model).file_stem().unwrap_or_default().to_string_lossy();
    let name = format!("{stem}/{}", row.name());
    Record { name, model: model.to_owned(), inputs: row.inputs().clone(), rivals: Vec::new(), history: Vec::new() }
}

/// The first thing that the stored record has otherwise, in words.
fn difference(stored: &Record, new: &Record) -> Option<String> {
    if stored.model != new.model {
        return Some(format!("the model {}", stored.model));
    }
    let key =
        stored.inputs.keys().chain(new.inputs.keys()).find(|key| stored.inputs.get(*key) != new.inputs.get(*key))?;
    Some(stored.inputs.get(key).map_or_else(|| format!("no `{key}`"), |value| format!("`{key}` = {value}")))
}

//! The suite file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use imvar_hunt::{Coupling, Declared, Tuning};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use crate::conflict_markers;
use crate::error::{At, Error, Result};
use crate::generator::Program;
use crate::image::Extension;
use crate::inputs::{Columns, DecimalMark, Inputs};
use crate::passwords::refuse_in_inputs;
use crate::run::Cluster;
use crate::stamp::Stamp;

/// The suite file, `imvar.toml`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "imvar suite")]
pub(crate) struct Settings {
    /// The format of the suite; 1 unless set.
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// What judges the cases: a built-in profile's name, or a file. Unless set, it is that of the generator's file type.
    pub(crate) profile: Option<String>,
    /// Other profiles for the models whose stems match a pattern with `*` and `?`. The last match wins.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, ForModels>")]
    models: BTreeMap<Spanned<String>, ForModels>,
    /// Where baselines are kept.
    #[serde(default = "default_store")]
    pub(crate) store: PathBuf,
    /// The program that draws a case. Without one, models are scripts for the built-in drafter.
    pub(crate) generator: Option<Program>,
    /// How the columns of a file of inputs are read.
    #[serde(default)]
    pub(crate) columns: Columns,
    /// That of files of inputs, where their numbers leave it open.
    pub(crate) decimal_mark: Option<DecimalMark>,
    /// What a hunt tries. Inputs that are left out are learned from the stored cases.
    #[serde(default)]
    pub(crate) inputs: BTreeMap<String, Declared>,
    /// Inputs that a hunt changes together.
    #[serde(default)]
    #[schemars(with = "Vec<Coupling>")]
    coupling: Vec<Spanned<Coupling>>,
    /// The settings of the genetic search.
    #[serde(default)]
    pub(crate) hunt: Tuning,
    /// The settings of `run --slurm`.
    #[serde(default)]
    pub(crate) slurm: Cluster,
    /// The file as it was read.
    #[serde(skip)]
    pub(crate) text: String,
}

/// What holds for some of a suite's models.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ForModels {
    /// A built-in profile's name, or a file.
    profile: String,
}

pub(crate) fn default_store() -> PathBuf {
    "baselines".into()
}

impl Settings {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).at(path)?;
        // Ahead of the keys, which a later format may have more of.
        toml::from_str::<Stamp>(&text).map_or(Ok(()), |stamp| stamp.check(path))?;
        // A hunt's report repeats the values that it was told to try.
        let tried = toml::from_str::<Inputs>(&text).ok().and_then(|mut file| file.remove("inputs"));
        tried.as_ref().and_then(Value::as_object).map_or(Ok(()), |inputs| refuse_in_inputs(inputs, path.display()))?;
        match toml::from_str::<Self>(&text) {
            Ok(settings) => match settings.generator.as_ref().and_then(Program::fault) {
                Some((offset, problem)) => Err(Error::invalid(place(path, &text, offset), problem)),
                None => Ok(Self { text, ..settings }),
            },
            Err(_) if conflict_markers::sides(text.as_bytes()).is_some() => Err(Error::invalid(
                path.display(),
                "git left a merge conflict in it. Mend that by hand, then: imvar resolve",
            )),
            Err(error) => Err(Error::invalid(
                place(path, &text, error.span().map_or(0, |span| span.start)),
                error.message().replace("unknown field", "unknown key"),
            )),
        }
    }

    /// Each pattern of `[models]` with its profile, in the order in which they were written.
    pub(crate) fn model_profiles(&self) -> Vec<(&str, &str)> {
        let mut models: Vec<_> = self.models.iter().collect();
        models.sort_by_key(|(pattern, _)| pattern.span().start);
        models.into_iter().map(|(pattern, it)| (pattern.get_ref().as_str(), it.profile.as_str())).collect()
    }

    /// Each coupling with its place. Whether its inputs exist shows only once they are learned.
    pub(crate) fn couplings(&self, path: &Path) -> impl Iterator<Item = (&Coupling, String)> {
        self.coupling.iter().map(move |coupling| (coupling.get_ref(), place(path, &self.text, coupling.span().start)))
    }

    /// Of the images that the suite's generator writes.
    pub(crate) fn extension(&self) -> Extension {
        self.generator.as_ref().map(|program| program.extension.clone()).unwrap_or_default()
    }
}

fn place(path: &Path, text: &str, offset: usize) -> String {
    let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    format!("{}, line {line}", path.display())
}

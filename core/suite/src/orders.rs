//! What vetting needs of a suite: a model's accepted cases, a place for what is learned from them, and orders drawn.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use imvar_engine::Profile;
use imvar_trace::Tracing;

use crate::add::record;
use crate::disk::{Staged, Survives};
use crate::error::At;
use crate::generator::Ended;
use crate::provenance::CurrentSources;
use crate::scratch::{Purpose, Scratch};
use crate::{Examiner, Result, Row, StoredCase, Suite};

/// The cases of one model that have a baseline.
#[derive(Debug)]
pub struct Accepted {
    /// The model's stem.
    pub stem: String,
    /// In the order of their names.
    pub cases: Vec<StoredCase>,
    /// Changes with the cases, the profile and imvar itself.
    key: blake3::Hash,
    cache: PathBuf,
}

impl Accepted {
    /// What was [remembered](Self::remember) of these very cases.
    pub fn recall(&self) -> Option<Vec<u8>> {
        let stored = fs::read(&self.cache).ok()?;
        let (checksum, learned) = stored.split_first_chunk()?;
        (self.checksum(learned) == *checksum).then(|| learned.to_vec())
    }

    /// Keeps what was learned from them. That only saves time, so a suite that cannot be written to does without.
    pub fn remember(&self, learned: &[u8]) {
        let write = |file: &mut fs::File| file.write_all(&[self.checksum(learned).as_bytes(), learned].concat());
        let _ = Staged::new(self.cache.clone(), Survives::Kill, write).and_then(Staged::commit);
    }

    fn checksum(&self, learned: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.key.as_bytes(), learned)
    }
}

/// A temporary folder for the images of orders, which goes when this is dropped.
#[derive(Debug)]
pub struct OrderFolder(Scratch);

impl Suite {
    /// Those of each model that has cases or, if any are named, of each of those. A name is a model's path or its stem.
    pub fn accepted(&self, models: &[String], profile: &Profile) -> Result<Vec<Accepted>> {
        let all = self.cases()?.stored;
        let stem = |model: &String| {
            let stem = Path::new(model).file_stem().unwrap_or_default().to_string_lossy();
            let stored = all.iter().find(|case| case.stem() == model || case.stem() == stem);
            stored.map_or_else(|| self.model(model).map(|_| stem.to_string()), |case| Ok(case.stem().to_owned()))
        };
        let mut stems = models.iter().map(stem).collect::<Result<Vec<_>>>()?;
        stems.extend(all.iter().filter(|_| models.is_empty()).map(|case| case.stem().to_owned()));
        stems.dedup();
        let current = CurrentSources::new(self, profile, None);
        let of_stem = |stem: String| {
            let cases: Vec<_> =
                all.iter().filter(|case| case.stem() == stem && case.baseline().is_some()).cloned().collect();
            let mut key = blake3::Hasher::new_keyed(current.judge(&stem).as_bytes());
            for case in &cases {
                key.update(
                    serde_json::json!([case.name(), case.inputs(), case.record.baseline()]).to_string().as_bytes(),
                );
            }
            let cache = self.norms_folder().join(blake3::hash(stem.as_bytes()).to_hex().as_str());
            Accepted { stem, cases, key: key.finalize(), cache }
        };
        Ok(stems.into_iter().map(of_stem).collect())
    }

    /// Makes one.
    pub fn order_folder(&self) -> Result<OrderFolder> {
        self.scratch(Purpose::Other).map(OrderFolder)
    }

    pub(crate) fn norms_folder(&self) -> PathBuf {
        self.local.join("norms")
    }
}

impl Examiner<'_> {
    /// Has the generator draw an order, and returns its image or why there is none.
    pub fn draw_order(&self, model: &str, row: &Row, folder: &OrderFolder) -> Result<Result<PathBuf, String>> {
        let record = record(&self.suite.model(model)?, row);
        let attempt = self.generate(&record, Tracing::default())?;
        Ok(match &attempt.ended {
            Ended::Wrote => {
                if let Some(lost) = self.lost_file(&record, &attempt) {
                    return Ok(Err(lost));
                }
                let image = folder.0.path().join(self.suite.settings.extension().on(record.id().as_str()));
                fs::rename(&attempt.output, &image).at(&image)?;
                Ok(image)
            }
            Ended::Failed(why) => Err(attempt.telling(&why.to_string())),
            Ended::Stopped => return Err(crate::examiner::stopped()),
        })
    }
}

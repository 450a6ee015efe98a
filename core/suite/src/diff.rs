//! What a branch has accepted: the baselines where it left another, against those in the working tree.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use imvar_engine::{Case, Listing, Profile, Verdict, Versions};
use rayon::prelude::*;
use serde::Deserialize;

use crate::git::Git;
use crate::history::{Revision, Step};
use crate::record::Record;
use crate::settings::default_store;
use crate::{Cases, ImageId, Result, StoredCase, Suite, disk};

/// What [`Suite::diff`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Diff {
    /// One for each case that has a baseline on either side, and an error for each record that cannot be read.
    pub cases: Vec<Case>,
    /// The cases of the working tree, in the order of their names.
    pub stored: Vec<StoredCase>,
    revision: Revision,
    /// By the case's name, of those that do not pass.
    steps: HashMap<String, Step>,
}

impl Diff {
    /// The commit that was compared with.
    pub fn commit(&self) -> &str {
        &self.revision.commit
    }

    /// Reads one of its cases again, for drawing.
    pub fn versions(&self, suite: &Suite, profile: &Profile, case: &Case) -> Result<Versions, String> {
        let step = self.steps.get(&case.name).ok_or("Its images were not read, or it has been forgotten.")?;
        suite.versions_of_step(&case.name, step, Some(&self.revision), profile)
    }
}

impl Suite {
    /// Compares the baselines at the commit where the working tree's branch left a git revision with those that are
    /// here now. `on_progress` is told how many cases are done, and how many there are.
    pub fn diff(
        &self,
        revision: &str,
        profile: &Profile,
        listing: Listing,
        on_progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Diff> {
        let Cases { stored, unreadable: mut cases } = self.cases()?;
        let revision = self.revision(revision)?;
        let mut accepted = BTreeMap::<_, [Vec<ImageId>; 2]>::new();
        for (path, json) in Git::at(self.folder()).files_in(&revision.commit, &self.records_folder())? {
            match disk::parse_json::<Record>(&json, &path) {
                Ok(record) => {
                    accepted.entry(shown_name(&record, &stored)).or_default()[0].extend(record.accepted().cloned());
                }
                Err(_) if path.extension().is_none_or(|extension| extension != "json") => {}
                Err(error) if error.is_newer_format() => return Err(error),
                Err(_) => {
                    let problem = format!("{}: it is damaged in commit {}.", path.display(), revision.commit);
                    cases.push(Case::failed(path.to_string_lossy(), problem));
                }
            }
        }
        for case in &stored {
            accepted.entry(case.name().to_owned()).or_default()[1].extend(case.record.accepted().cloned());
        }
        accepted.retain(|_, sides| sides.iter().any(|images| !images.is_empty()));

        let done = AtomicUsize::new(0);
        let judge = |(name, [then, now]): (&String, &[Vec<ImageId>; 2])| {
            on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, accepted.len());
            // Nor is a forgotten person's image drawn.
            if !is_among(name, &stored) {
                return (Case::missing(name), None);
            }
            // After a merge there may be several, and any of them would let a candidate pass.
            let new = now.iter().filter(|image| !then.contains(image)).cloned().map(Some);
            let steps =
                new.chain(now.is_empty().then_some(None)).map(|after| Step { before: then.first().cloned(), after });
            let judged =
                steps.map(|step| (self.judge_step(name, &step, Some(&revision), profile, listing), Some(step)));
            let worst = judged.min_by(|a, b| a.0.worst_first(&b.0));
            worst.unwrap_or_else(|| (Case::identical(name), None))
        };
        let mut steps = HashMap::new();
        for (case, step) in accepted.par_iter().map(judge).collect::<Vec<_>>() {
            steps.extend(step.filter(|_| case.verdict != Verdict::Pass).map(|step| (case.name.clone(), step)));
            cases.push(case);
        }
        Ok(Diff { cases, stored, revision, steps })
    }

    fn revision(&self, name: &str) -> Result<Revision> {
        #[derive(Deserialize)]
        struct Earlier {
            #[serde(default = "default_store")]
            store: PathBuf,
        }
        let git = Git::at(self.folder());
        let commit = git.fork_point(name)?;
        let settings = git.file(&commit, &self.file).ok().and_then(|text| toml::from_slice::<Earlier>(&text).ok());
        Ok(Revision { commit, store: settings.map_or_else(default_store, |it| it.store) })
    }
}

/// A case that the working tree lacks was forgotten, and goes by its id.
fn shown_name(earlier: &Record, stored: &[StoredCase]) -> String {
    if is_among(&earlier.name, stored) {
        earlier.name.clone()
    } else {
        // A model may be named for its customer too.
        format!("forgotten/{}", earlier.id().as_str())
    }
}

fn is_among(name: &str, sorted: &[StoredCase]) -> bool {
    sorted.binary_search_by(|case| case.name().cmp(name)).is_ok()
}

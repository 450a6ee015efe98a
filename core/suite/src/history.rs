//! A case's earlier baselines: what each changed, and how to get one back.

use std::io::Write;
use std::path::PathBuf;

use imvar_engine::{Case, Listing, Profile, Versions};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::examiner::calling;
use crate::git::Git;
use crate::record::stem_of;
use crate::scratch::Purpose;
use crate::store::Store;
use crate::{Action, Decision, Error, ImageFile, ImageId, Result, Signature, StoredCase, Suite};

/// One decision of a case's history.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HistoryEntry {
    /// Its place in the history, from 1.
    pub number: usize,
    /// Who did what, when and why.
    #[serde(flatten)]
    pub decision: Decision,
    /// Whether it gave the case its present baseline.
    pub is_baseline: bool,
    /// How an accepted image differs from the one that it replaced, by the profile as it is now.
    pub change: Option<Case>,
}

/// A commit, and where the suite had its store in it.
#[derive(Debug)]
pub(crate) struct Revision {
    pub(crate) commit: String,
    pub(crate) store: PathBuf,
}

/// From one accepted image of a case to another. Either may be none.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) before: Option<ImageId>,
    pub(crate) after: Option<ImageId>,
}

impl StoredCase {
    /// The image that the decision with this number in its [history](Suite::history) accepted.
    pub fn accepted_in(&self, number: usize) -> Result<&ImageId> {
        let decision = number.checked_sub(1).and_then(|index| self.history().get(index));
        decision.filter(|it| it.action == Action::Accept).map(|it| &it.image).ok_or_else(|| {
            Error::Refused(format!(
                "{}: its history has no accept with the number {number}. `imvar history` lists it.",
                self.name()
            ))
        })
    }
}

impl Suite {
    /// Every decision on a case, oldest first, with what each accept changed.
    pub fn history(&self, case: &StoredCase, profile: &Profile) -> Vec<HistoryEntry> {
        let entry = |(index, decision): (usize, &Decision)| {
            let step = Step { before: decision.replaced.clone(), after: Some(decision.image.clone()) };
            HistoryEntry {
                number: index + 1,
                decision: decision.clone(),
                is_baseline: case.baseline().is_some_and(|baseline| std::ptr::eq(baseline, decision)),
                change: step
                    .before
                    .is_some()
                    .then(|| self.judge_step(case.name(), &step, None, profile, Listing::Differing)),
            }
        };
        case.history().par_iter().enumerate().map(entry).collect()
    }

    /// Makes the image that the decision with this number accepted the case's baseline again, as a new decision.
    /// Returns whether that changed anything.
    pub fn restore(&self, name: &str, number: usize, signature: &Signature) -> Result<bool> {
        let _lock = self.lock_records()?;
        let case = self.case(name)?;
        let image = case.accepted_in(number)?.clone();
        self.baselines().put(&image, self.earlier_image(&image)?.path())?;
        if case.record.accepted().eq([&image]) {
            return Ok(false);
        }
        let (mut record, mut signature) = (case.record, signature.clone());
        signature.why.get_or_insert_with(|| "Put back an earlier baseline".to_owned());
        record.enter(Action::Accept, image, &signature, None);
        self.write_records(&[record]).map(|()| true)
    }

    /// Like [`image`](Self::image), but one that was pruned is taken from git's history.
    pub fn earlier_image(&self, image: &ImageId) -> Result<ImageFile> {
        self.image_as_of(image, None)
    }

    fn image_as_of(&self, image: &ImageId, revision: Option<&Revision>) -> Result<ImageFile> {
        if self.baselines().contains(image) || self.candidates().contains(image) {
            return self.image(image);
        }
        let (git, path) = (Git::at(self.folder()), self.baselines().path(image));
        let at_revision = revision.and_then(|it| git.file(&it.commit, &Store::path_in(&it.store, image)).ok());
        let packed = at_revision.or_else(|| git.file(&git.commit_with(&path).ok()?, &path).ok()).ok_or_else(|| {
            Error::invalid(path.display(), "the image is neither in the store nor in git's history. Was it pruned?")
        })?;
        let scratch = self.scratch(Purpose::Other)?;
        let store = Store::passing(scratch.path().to_owned());
        store.write(image, |file| file.write_all(&packed))?;
        store.unpack(image, scratch)
    }

    pub(crate) fn judge_step(
        &self,
        name: &str,
        step: &Step,
        revision: Option<&Revision>,
        profile: &Profile,
        listing: Listing,
    ) -> Case {
        let profile = profile.variant(stem_of(name));
        let judge = |files: &[Option<ImageFile>; 2]| match files {
            [Some(before), Some(after)] => profile.compare(name, before.path(), after.path(), listing),
            [None, Some(after)] => profile.introduce(name, after.path()),
            [_, None] => Case::missing(name),
        };
        match self.unpack_step(step, revision) {
            Ok(files) => {
                let mut case = judge(&files);
                for (file, role) in files.iter().zip(["the earlier baseline", "the later baseline"]) {
                    case.error =
                        case.error.map(|error| file.iter().fold(error, |it, file| calling(&it, file.path(), role)));
                }
                case
            }
            Err(error) => Case::failed(name, error.to_string()),
        }
    }

    pub(crate) fn versions_of_step(
        &self,
        name: &str,
        step: &Step,
        revision: Option<&Revision>,
        profile: &Profile,
    ) -> Result<Versions, String> {
        let [before, after] = self.unpack_step(step, revision).map_err(|error| error.to_string())?;
        profile.variant(stem_of(name)).versions(
            name,
            before.as_ref().map(ImageFile::path),
            after.as_ref().map(ImageFile::path),
        )
    }

    fn unpack_step(
        &self,
        Step { before, after }: &Step,
        revision: Option<&Revision>,
    ) -> Result<[Option<ImageFile>; 2]> {
        let unpack = |image: &Option<ImageId>| image.as_ref().map(|it| self.image_as_of(it, revision)).transpose();
        Ok([unpack(before)?, unpack(after)?])
    }
}

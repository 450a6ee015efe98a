//! Each test, written down as it ends. A search repeats itself given the same outcomes, so this is all it needs to resume.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use imvar_hunt::Outcome;
use serde::{Deserialize, Serialize};

use crate::error::At;
use crate::{ImageId, Inputs, Result};

/// One line of a journal.
#[derive(Serialize, Deserialize)]
pub(super) struct Tested {
    pub(super) inputs: Inputs,
    pub(super) outcome: Outcome,
    /// What the generator drew if that has a fault, and what the other version drew if that differs.
    pub(super) images: [Option<ImageId>; 2],
    /// The inputs that the generators read, in lower case, if their traces say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) read: Option<BTreeSet<String>>,
}

pub(super) struct Journal {
    path: PathBuf,
    pages: Mutex<Pages>,
}

struct Pages {
    file: File,
    /// What an earlier process tested. A search asks for each case once.
    earlier: HashMap<blake3::Hash, Outcome>,
    images: HashMap<blake3::Hash, [Option<ImageId>; 2]>,
    /// The inputs that any test read, if any says.
    read: Option<BTreeSet<String>>,
}

impl Pages {
    fn enter(&mut self, Tested { inputs, outcome, images, read }: Tested) -> Outcome {
        self.images.insert(key(&inputs), images);
        read.into_iter().for_each(|read| self.read.get_or_insert_default().extend(read));
        outcome
    }
}

impl Journal {
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let mut file = File::options().create(true).truncate(false).read(true).write(true).open(&path).at(&path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).at(&path)?;
        // A line that a kill cut short is tested again.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        file.set_len(whole as u64).and_then(|()| file.seek(SeekFrom::End(0))).at(&path)?;
        let mut pages = Pages { file, earlier: HashMap::new(), images: HashMap::new(), read: None };
        let lines = bytes[..whole].split(|&byte| byte == b'\n');
        for tested in lines.filter_map(|line| serde_json::from_slice::<Tested>(line).ok()) {
            let (key, outcome) = (key(&tested.inputs), pages.enter(tested));
            pages.earlier.insert(key, outcome);
        }
        Ok(Self { path, pages: Mutex::new(pages) })
    }

    pub(super) fn recall_or(&self, inputs: &Inputs, test: impl FnOnce() -> Result<Tested>) -> Result<Outcome> {
        if let Some(outcome) = self.pages().earlier.remove(&key(inputs)) {
            return Ok(outcome);
        }
        let tested = test()?;
        let mut line = serde_json::to_vec(&tested).map_err(Into::into).at(&self.path)?;
        line.push(b'\n');
        let mut pages = self.pages();
        pages.file.write_all(&line).at(&self.path)?;
        Ok(pages.enter(tested))
    }

    /// Whether some test read an input, or might have.
    pub(super) fn may_have_read(&self, input: &str) -> bool {
        self.pages().read.as_ref().is_none_or(|read| read.contains(&input.to_lowercase()))
    }

    pub(super) fn images(&self, inputs: &Inputs) -> [Option<ImageId>; 2] {
        self.pages().images.get(&key(inputs)).cloned().unwrap_or_default()
    }

    fn pages(&self) -> MutexGuard<'_, Pages> {
        self.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn key(inputs: &Inputs) -> blake3::Hash {
    blake3::hash(serde_json::json!(inputs).to_string().as_bytes())
}

//! The files under a suite that imvar's own output went to, as in `imvar run > results.txt`. No generator reads those.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::files::{Identity, identity};
use super::inventory::Listing;
use crate::Suite;
use crate::disk::{self, Staged, Survives};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Printed {
    /// By the keys of their paths.
    files: BTreeMap<String, Identity>,
}

impl Printed {
    /// The keys of the files that this command prints to, or an earlier one did.
    pub(super) fn among(suite: &Suite, listing: &Listing) -> HashSet<String> {
        let path = suite.local.join("printed.json");
        let mut printed: Self = disk::read_json(&path).ok().flatten().unwrap_or_default();
        let (streams, mut has_news) = (streams(), false);
        for (key, (_, metadata)) in listing {
            if let Some(file) = identity(metadata).filter(|file| streams.contains(file)) {
                has_news |= printed.files.insert(key.clone(), file) != Some(file);
            }
        }
        if has_news {
            // Without it, such a file only counts as a change.
            let _ = Staged::json(path, Survives::Kill, &printed).and_then(Staged::commit);
        }
        printed.files.retain(|key, file| listing.get(key).is_none_or(|(_, now)| identity(now) == Some(*file)));
        printed.files.into_keys().collect()
    }
}

fn streams() -> Vec<Identity> {
    ["/dev/stdout", "/dev/stderr"].iter().filter_map(|stream| identity(&std::fs::metadata(stream).ok()?)).collect()
}

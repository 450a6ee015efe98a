use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::Suite;

impl Suite {
    /// The files that may have a part in drawing these models, as far as that can be told without running them.
    pub(crate) fn sources<'m>(&self, models: impl IntoIterator<Item = &'m str>) -> BTreeSet<PathBuf> {
        let folder = self.folder();
        let typed: BTreeSet<_> = models.into_iter().collect();
        let models: BTreeSet<_> = typed.iter().map(|model| folder.join(model)).collect();
        let mut named: Vec<_> = models.iter().cloned().chain([self.file.clone()]).collect();
        if let Some(program) = &self.settings.generator {
            named.extend(program.own_files(folder).into_iter().chain(program.installed()));
            let for_models = typed.iter().flat_map(|model| program.paths_for(model));
            named.extend(for_models.map(|path| folder.join(path)).filter(|path| path.is_file()));
        } else {
            // A script may import any other.
            let kinds: BTreeSet<_> = models.iter().filter_map(|model| model.extension()).collect();
            named.extend(files_under(folder).filter(|file| file.extension().is_some_and(|it| kinds.contains(it))));
        }
        named.iter().flat_map(|path| files_under(path)).collect()
    }
}

/// Hidden files and Python's caches come and go with use.
fn files_under(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |name: &[u8]| !name.starts_with(b".") && name != b"__pycache__";
    let entries = WalkDir::new(path).into_iter();
    let entries = entries.filter_entry(move |it| it.depth() == 0 || is_own(it.file_name().as_encoded_bytes()));
    entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

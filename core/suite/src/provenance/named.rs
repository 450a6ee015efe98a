//! The files that a case names itself, and that count for it whether or not a trace shows them.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use crate::Suite;
use crate::generator::possible_paths;
use crate::passwords::texts;
use crate::record::Record;

impl Suite {
    /// Its model, the paths that the generator's command makes of that, and any path in its inputs.
    pub(crate) fn named_by(&self, record: &Record) -> BTreeSet<String> {
        let Some(program) = &self.settings.generator else { return BTreeSet::new() };
        let in_inputs = record.inputs.values().flat_map(texts).flat_map(possible_paths).map(str::to_owned);
        let names: BTreeSet<_> = program.paths_for(&record.model).into_iter().chain(in_inputs).collect();
        // An input such as `/` or `.` is a folder by chance.
        let is_inside = |name: &str| {
            Path::new(name).components().any(|it| matches!(it, Component::Normal(_)))
                && Path::new(name).components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
        };
        let is_source = |name: &String| {
            let found = self.folder().join(name).metadata();
            found.is_ok_and(|it| it.is_file() || (it.is_dir() && (*name == record.model || is_inside(name))))
        };
        names.into_iter().filter(is_source).collect()
    }
}

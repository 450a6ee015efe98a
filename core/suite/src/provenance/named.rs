//! The files that a case names itself, and that count for it whether or not a trace shows them.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use serde_json::Value;

use crate::Suite;
use crate::generator::possible_paths;
use crate::record::Record;

impl Suite {
    /// Its model, the paths that the generator's command makes of that, and any path in its inputs.
    pub(super) fn named_by(&self, record: &Record) -> BTreeSet<String> {
        let Some(program) = &self.settings.generator else { return BTreeSet::new() };
        let mut texts = Vec::new();
        record.inputs.values().for_each(|value| gather_texts(value, &mut texts));
        let in_inputs = texts.into_iter().flat_map(possible_paths).map(str::to_owned);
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

fn gather_texts<'v>(value: &'v Value, texts: &mut Vec<&'v str>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.iter().for_each(|item| gather_texts(item, texts)),
        Value::Object(fields) => fields.values().for_each(|field| gather_texts(field, texts)),
        _ => {}
    }
}

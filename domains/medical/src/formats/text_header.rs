//! A header of keys and values in text, as NRRD and MetaImage have.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{BufRead, Read};

use super::raw::{MOST_HEADER_BYTES, Opened};
use super::unreadable;

/// The fields of a header in text. No message quotes a value, which may be a name.
pub(super) struct Fields(BTreeMap<String, Field>);

struct Field {
    /// As it is written.
    key: String,
    value: String,
    is_used: Cell<bool>,
}

impl Fields {
    /// Reads lines of a key, a separator and a value, up to the one that `is_last`. Keys lose their case and spaces.
    pub(super) fn read(file: &mut Opened, separator: char, is_last: fn(&str) -> bool) -> Result<Self, String> {
        let (mut fields, mut header) = (BTreeMap::new(), file.take(MOST_HEADER_BYTES));
        for line in header.by_ref().split(b'\n') {
            let line = line.map_err(unreadable)?;
            let line = imvar_engine::text::decode(&line);
            let line = line.trim();
            if let Some((key, value)) = line.split_once(separator).filter(|_| !line.starts_with('#')) {
                fields.insert(
                    plain(key),
                    Field { key: key.trim().into(), value: value.trim().into(), is_used: false.into() },
                );
            }
            if is_last(&plain(line)) {
                return Ok(Self(fields));
            }
        }
        if header.limit() == 0 { Err("its header has no end.".to_owned()) } else { Ok(Self(fields)) }
    }

    /// Of the first of these keys that it has, which are one field's names with `|` between them.
    pub(super) fn text(&self, keys: &str) -> Option<&str> {
        let field = keys.split('|').find_map(|key| self.0.get(&plain(key)))?;
        field.is_used.set(true);
        Some(&field.value)
    }

    /// The keys and values that nothing has asked for, but for those whose key starts as one of the `harmless` does.
    pub(super) fn unused(&self, harmless: &str) -> impl Iterator<Item = (&str, &str)> {
        let is_harmless = |key: &str| harmless.split('|').any(|start| key.starts_with(&plain(start)));
        let unused = self.0.iter().filter(move |(key, field)| !field.is_used.get() && !is_harmless(key));
        unused.map(|(_, field)| (field.key.as_str(), field.value.trim_start_matches('=').trim()))
    }

    /// A value that is a keyword, without case and spaces. It is empty if the field is absent.
    pub(super) fn word(&self, keys: &str) -> String {
        plain(self.text(keys).unwrap_or_default())
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// So many numbers, with spaces, commas or brackets around them.
    pub(super) fn numbers(&self, keys: &str, count: usize) -> Result<Option<Vec<f64>>, String> {
        let parse = |text: &str| {
            let words = text.split([' ', '\t', ',', '(', ')']).filter(|it| !it.is_empty() && *it != "none");
            let numbers: Option<Vec<f64>> = words.map(|word| word.parse().ok()).collect();
            numbers.filter(|all| all.len() == count).ok_or_else(|| unusable(keys))
        };
        self.text(keys).map(parse).transpose()
    }

    pub(super) fn whole(&self, keys: &str) -> Result<Option<i64>, String> {
        self.text(keys).map(|text| text.parse().map_err(|_| unusable(keys))).transpose()
    }

    /// The length of each axis, from the fields that give their number and their lengths.
    pub(super) fn sizes(&self, axes: &str, sizes: &str) -> Result<Vec<u64>, String> {
        let count = self.whole(axes)?.filter(|count| (1..=16).contains(count)).ok_or_else(|| unusable(axes))?;
        let lengths = self.numbers(sizes, count as usize)?.filter(|all| all.iter().all(|it| it.fract() == 0.0));
        Ok(lengths.ok_or_else(|| unusable(sizes))?.into_iter().map(|length| length as u64).collect())
    }
}

fn plain(text: &str) -> String {
    text.replace([' ', '\t'], "").to_ascii_lowercase()
}

pub(super) fn unusable(keys: &str) -> String {
    format!("its `{}` is missing or unusable.", keys.split('|').next().unwrap_or_default())
}

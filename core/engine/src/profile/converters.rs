//! The `[converters]` of a profile.

use std::path::{Path, PathBuf};

use super::ProfileError;
use super::tree::Node;
use crate::Converter;
use crate::converter::{INPUT, OUTPUT};

/// Each with the end of the names that it takes, in lower case.
#[derive(Debug)]
pub(crate) struct Converters(Vec<(String, Converter)>);

impl Converters {
    pub(super) fn parse(table: Option<&Node>) -> Result<Self, ProfileError> {
        let entries = table.map_or(Ok(&[][..]), Node::entries)?;
        let named = |entry: &Node| Ok((format!(".{}", entry.key.to_lowercase()), converter(entry)?));
        entries.iter().map(named).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().flat_map(|(_, converter)| converter.files())
    }

    pub(crate) fn of(&self, image: &Path) -> Option<&Converter> {
        let name = image.file_name()?.to_string_lossy().to_lowercase();
        self.0.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, converter)| converter)
    }
}

fn converter(entry: &Node) -> Result<Converter, ProfileError> {
    entry.only_keys("key", &["command", "to"])?;
    let needed = |key| entry.get(key).ok_or_else(|| entry.error(format!("a converter needs `{key}`.")));
    let (command, to) = (needed("command")?, needed("to")?);
    let words: Vec<String> = command
        .leaf()
        .and_then(|it| serde_json::from_value(it.clone()).ok())
        .ok_or_else(|| command.must_be("a list of words"))?;
    if ![INPUT, OUTPUT].iter().all(|place| words.iter().skip(1).any(|word| word.contains(place))) {
        return Err(command.error(format!("the command needs {INPUT} and {OUTPUT}.")));
    }
    let extension = to.text()?;
    if extension.is_empty() || !extension.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '.') {
        return Err(to.must_be("an extension, such as \"svg\""));
    }
    let folder = command.origin.file().and_then(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
    Ok(Converter::new(words, extension).in_folder(folder))
}

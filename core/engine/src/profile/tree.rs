//! TOML in which every value remembers where it was written, through any number of merges.

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::ProfileError;
use crate::{Severity, suggestion};

/// Where a profile, or one layer of it, comes from.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Source {
    BuiltIn(&'static str),
    File(PathBuf),
    /// An option of the command line, as typed.
    Flag(String),
}

#[derive(Clone, Debug)]
pub(super) struct Origin {
    source: Rc<Source>,
    line: Option<usize>,
}

impl Origin {
    pub(super) fn new(source: Source) -> Self {
        Self { source: Rc::new(source), line: None }
    }

    /// Resolves a path that was written here: in a file, it is relative to that file.
    pub(super) fn path(&self, written: &str) -> PathBuf {
        match &*self.source {
            Source::File(file) => file.parent().unwrap_or(Path::new("")).join(written),
            _ => written.into(),
        }
    }

    pub(super) fn file(&self) -> Option<PathBuf> {
        if let Source::File(file) = &*self.source { Some(file.clone()) } else { None }
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> ProfileError {
        ProfileError { place: self.to_string(), problem: problem.into() }
    }

    fn at(&self, toml: &str, offset: usize) -> Self {
        let line = toml.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        Self { source: Rc::clone(&self.source), line: Some(line) }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &*self.source {
            Source::Flag(flag) => return f.write_str(flag),
            Source::BuiltIn(name) => write!(f, "built-in profile {name}")?,
            Source::File(path) => write!(f, "{}", path.display())?,
        }
        self.line.map_or(Ok(()), |line| write!(f, ", line {line}"))
    }
}

/// A key with its value.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) key: String,
    pub(super) origin: Origin,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Table(Vec<Node>),
    Leaf(Value),
}

impl Node {
    pub(super) fn parse(toml: &str, origin: &Origin) -> Result<Self, ProfileError> {
        let table = DeTable::parse(toml).map_err(|error| {
            origin.at(toml, error.span().map_or(0, |span| span.start)).error(format!("{}.", error.message()))
        })?;
        let content = Content::Table(children(table.get_ref(), toml, origin));
        Ok(Self { key: String::new(), origin: origin.clone(), content })
    }

    /// Lays another node over this one. Tables merge key by key; anything else is replaced.
    pub(super) fn overlay(&mut self, upper: Self) {
        self.origin = upper.origin;
        match (&mut self.content, upper.content) {
            (Content::Table(entries), Content::Table(upper)) => {
                for upper in upper {
                    match entries.iter_mut().find(|entry| entry.key == upper.key) {
                        Some(entry) => entry.overlay(upper),
                        None => entries.push(upper),
                    }
                }
            }
            (content, upper) => *content = upper,
        }
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> ProfileError {
        self.origin.error(problem)
    }

    /// The error for a value that is not `what`.
    pub(super) fn must_be(&self, what: &str) -> ProfileError {
        match &self.content {
            Content::Table(_) => self.error(format!("`{}` must be {what}, not a table.", self.key)),
            Content::Leaf(Value::Null) => self.error(format!("`{}` must be {what}, not nan or inf.", self.key)),
            Content::Leaf(value) => self.error(format!("`{}` must be {what}, not {value}.", self.key)),
        }
    }

    /// The error for a key that is none of the `known` ones.
    pub(super) fn unknown<'a>(&self, what: &str, known: impl IntoIterator<Item = &'a str>) -> ProfileError {
        self.error(format!("unknown {what} `{}`. {}", self.key, suggestion(&self.key, known)))
    }

    pub(super) fn only_keys(&self, what: &str, known: &[&str]) -> Result<(), ProfileError> {
        let stranger = self.entries()?.iter().find(|entry| !known.contains(&entry.key.as_str()));
        stranger.map_or(Ok(()), |stranger| Err(stranger.unknown(what, known.iter().copied())))
    }

    pub(super) fn entries(&self) -> Result<&[Self], ProfileError> {
        match &self.content {
            Content::Table(entries) => Ok(entries),
            Content::Leaf(_) => Err(self.must_be("a table")),
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.entries().ok()?.iter().find(|entry| entry.key == key)
    }

    /// Whether it is `false`, which takes back what a lower layer set.
    pub(super) fn is_off(&self) -> bool {
        self.leaf() == Some(&Value::Bool(false))
    }

    pub(super) fn leaf(&self) -> Option<&Value> {
        match &self.content {
            Content::Table(_) => None,
            Content::Leaf(value) => Some(value),
        }
    }

    pub(super) fn flag(&self) -> Result<bool, ProfileError> {
        self.leaf().and_then(Value::as_bool).ok_or_else(|| self.must_be("true or false"))
    }

    pub(super) fn number(&self) -> Result<f64, ProfileError> {
        self.leaf().and_then(Value::as_f64).ok_or_else(|| self.must_be("a number"))
    }

    pub(super) fn text(&self) -> Result<&str, ProfileError> {
        self.leaf().and_then(Value::as_str).ok_or_else(|| self.must_be("a string, in quotes"))
    }

    pub(super) fn texts(&self) -> Result<Vec<&str>, ProfileError> {
        let texts = self.leaf().and_then(Value::as_array).and_then(|all| all.iter().map(Value::as_str).collect());
        texts.ok_or_else(|| self.must_be("a list of texts in quotes"))
    }

    pub(super) fn severity(&self) -> Result<Severity, ProfileError> {
        self.choice(&[("review", Severity::Review), ("note", Severity::Note)])
    }

    /// Which of some words it is.
    pub(super) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, ProfileError> {
        let word = self.text()?;
        choices.iter().find(|(name, _)| *name == word).map(|&(_, choice)| choice).ok_or_else(|| {
            let names = choices.iter().map(|(name, _)| *name);
            self.error(format!("`{}` cannot be \"{word}\". {}", self.key, suggestion(word, names)))
        })
    }
}

fn children(table: &DeTable, toml: &str, origin: &Origin) -> Vec<Node> {
    let nodes = table.iter().map(|(key, value)| Node {
        key: key.get_ref().to_string(),
        origin: origin.at(toml, key.span().start),
        content: match value.get_ref() {
            DeValue::Table(table) => Content::Table(children(table, toml, origin)),
            leaf => Content::Leaf(json(leaf)),
        },
    });
    nodes.collect()
}

/// A number that JSON cannot hold becomes null, which no key accepts.
fn json(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(integer) => i64::from_str_radix(integer.as_str(), integer.radix()).ok().into(),
        DeValue::Float(float) => float.as_str().parse::<f64>().ok().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| json(item.get_ref())).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, item)| (key.get_ref().as_ref(), json(item.get_ref()))).collect()
        }
    }
}

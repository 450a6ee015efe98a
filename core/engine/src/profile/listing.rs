//! A resolved profile, value by value.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::tree::Node;

/// A table of a resolved profile.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Section {
    /// Its dotted name in TOML. Empty for the keys at the top.
    pub header: String,
    /// The plugin that it sets up, if it is a plugin's own table.
    pub plugin: Option<String>,
    /// Its values.
    pub entries: Vec<Entry>,
}

/// A value of a resolved profile.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Entry {
    /// Its dotted key in TOML.
    pub key: String,
    /// The value, which prints as TOML.
    pub value: Value,
    /// Where it was written.
    pub origin: String,
}

pub(super) fn sections(root: &Node) -> Vec<Section> {
    let (values, tables): (Vec<_>, Vec<_>) = children(root).iter().partition(|node| node.leaf().is_some());
    let values = values.into_iter().filter(|node| node.key != "extends").flat_map(entries).collect();
    let mut sections = vec![Section { header: String::new(), plugin: None, entries: values }];
    let section =
        |header, plugin, table| Section { header, plugin, entries: children(table).iter().flat_map(entries).collect() };
    for table in tables {
        if ["plugins", "objects"].contains(&table.key.as_str()) {
            sections.extend(children(table).iter().map(|inner| {
                let plugin = (table.key == "plugins").then(|| inner.key.clone());
                section(format!("{}.{}", table.key, key(inner)), plugin, inner)
            }));
        } else {
            sections.push(section(key(table), None, table));
        }
    }
    sections
}

fn entries(node: &Node) -> Vec<Entry> {
    if let Some(value) = node.leaf() {
        return vec![Entry { key: key(node), value: value.clone(), origin: node.origin.to_string() }];
    }
    let below = children(node).iter().flat_map(entries);
    below.map(|entry| Entry { key: format!("{}.{}", key(node), entry.key), ..entry }).collect()
}

fn children(node: &Node) -> &[Node] {
    if node.leaf().is_some() { &[] } else { node.entries().unwrap_or_default() }
}

fn key(node: &Node) -> String {
    let is_bare = !node.key.is_empty() && node.key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    if is_bare { node.key.clone() } else { Value::from(node.key.as_str()).to_string() }
}

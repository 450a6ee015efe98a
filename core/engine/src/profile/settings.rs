//! Checks the settings of a plugin or a reader against the types that it declares.

use imvar_api::{SettingKind, Settings};
use serde_json::Value;

use super::tree::Node;
use super::{ProfileError, layers};
use crate::Description;

/// A plugin's settings as JSON, from each `KEY=VALUE` of `sets`.
pub(crate) fn from_sets(description: &Description, sets: &[String]) -> Result<String, ProfileError> {
    let mut layers = sets.iter().map(|set| layers::parse_set(set));
    let Some(mut table) = layers.next().transpose()? else { return Ok("{}".to_owned()) };
    for layer in layers {
        table.overlay(layer?);
    }
    Ok(serde_json::json!(typed(table.entries()?.iter(), &declared(description))?).to_string())
}

pub(super) fn declared(description: &Description) -> Vec<(&str, SettingKind)> {
    description.settings.iter().map(|setting| (setting.name.as_str(), setting.kind)).collect()
}

pub(super) fn typed<'n>(
    entries: impl Iterator<Item = &'n Node>,
    declared: &[(&str, SettingKind)],
) -> Result<Settings, ProfileError> {
    let mut settings = Settings::default();
    for entry in entries {
        let Some(&(name, kind)) = declared.iter().find(|(name, _)| *name == entry.key) else {
            return Err(entry.unknown("setting", declared.iter().map(|(name, _)| *name)));
        };
        settings = settings.with(name, value(entry, kind)?);
    }
    Ok(settings)
}

fn value(node: &Node, kind: SettingKind) -> Result<Value, ProfileError> {
    match kind {
        SettingKind::Flag => node.flag().map(Value::from),
        SettingKind::Number => node.number().map(Value::from),
        SettingKind::Text => node.text().map(Value::from),
        SettingKind::List => list(node),
        SettingKind::Lists => node.entries()?.iter().map(|entry| Ok((&entry.key, list(entry)?))).collect(),
        SettingKind::Numbers => node.entries()?.iter().map(|entry| Ok((&entry.key, entry.number()?))).collect(),
        SettingKind::Boxes => boxes(node),
        _ => Err(node.error(format!("`{}` has a type that this version of imvar does not know.", node.key))),
    }
}

fn list(node: &Node) -> Result<Value, ProfileError> {
    let is_list =
        |value: &&Value| value.as_array().map_or(value.is_string(), |items| items.iter().all(Value::is_string));
    node.leaf().filter(is_list).cloned().ok_or_else(|| node.must_be("a list of strings"))
}

fn boxes(node: &Node) -> Result<Value, ProfileError> {
    let are_boxes = |value: &&Value| {
        let boxes = serde_json::from_value::<Vec<[f64; 4]>>((*value).clone());
        boxes.is_ok_and(|boxes| boxes.iter().all(|[x0, y0, x1, y1]| x0 < x1 && y0 < y1))
    };
    let form = "a list of boxes, each with its least x and y first, such as [[0, 0, 200, 40]]";
    node.leaf().filter(are_boxes).cloned().ok_or_else(|| node.must_be(form))
}

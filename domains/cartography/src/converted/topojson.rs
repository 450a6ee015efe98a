//! TopoJSON: every member goes into a [`Ledger`], but for those that make up the geometry.

use std::path::Path;

use imvar_engine::Header;
use serde_json::Value;

use super::Result;
use super::ledger::{Arrived, Ledger};
use crate::formats::read_file;

pub(super) fn account(source: &Path, converted: &Path, header: &mut Header) -> Result<()> {
    let topology: Value = serde_json::from_str(&imvar_engine::text::decode(&read_file(source)?))?;
    let (mut ledger, arrived) = (Ledger::default(), Arrived::of(converted)?);
    let mut geometries = 0;
    for (name, value) in members(&topology) {
        match name.as_str() {
            "type" | "bbox" | "arcs" | "transform" => {}
            "objects" => members(value).for_each(|(layer, object)| geometries += enter(object, layer, &mut ledger)),
            _ => ledger.value(&format!("member {name}"), &text(value)),
        }
    }
    if geometries > arrived.geometries {
        header.state_bytes("the file, of which GDAL leaves out a geometry,", topology.to_string().as_bytes());
    }
    ledger.state_losses(arrived, header);
    Ok(())
}

/// Returns the number of geometries in an object. The parser has limited its depth.
fn enter(object: &Value, layer: &str, ledger: &mut Ledger) -> usize {
    let (is_feature, mut geometries) = (object.get("geometries").is_none(), 0);
    if is_feature {
        ledger.begin_feature();
    }
    for (name, value) in members(object) {
        match name.as_str() {
            "type" | "bbox" => {}
            "arcs" | "coordinates" => {
                geometries += usize::from(value.as_array().is_some_and(|parts| !parts.is_empty()));
                ledger.geometry(value.to_string().as_bytes());
            }
            "geometries" => {
                value.as_array().into_iter().flatten().for_each(|part| geometries += enter(part, layer, ledger));
            }
            "properties" => {
                members(value).for_each(|(field, value)| ledger.value(&format!("{layer}/{field}"), &text(value)));
            }
            _ => ledger.value(&format!("{layer}/@{name}"), &text(value)),
        }
    }
    if is_feature {
        ledger.end_feature();
    }
    geometries
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

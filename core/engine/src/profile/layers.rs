//! Stacks a profile on those that it extends, and `--set` on top.

use std::io::ErrorKind;
use std::path::PathBuf;

use super::ProfileError;
use super::tree::{Node, Origin, Source};
use crate::{Catalog, suggestion};

/// Far more than anyone stacks, so a longer chain is a circle.
const MOST_LAYERS: usize = 32;

/// Returns the files that it read, too.
pub(super) fn stack(
    catalog: &Catalog,
    name_or_file: &str,
    sets: &[String],
) -> Result<(Node, Vec<PathBuf>), ProfileError> {
    let asked_at = Origin::new(Source::Flag(format!("profile {name_or_file}")));
    let (mut root, files) = load(catalog, name_or_file, &asked_at, MOST_LAYERS)?;
    let origin = root.origin.clone();
    for set in sets {
        root.overlay(parse_set(set)?);
    }
    root.origin = origin;
    Ok((root, files))
}

fn load(
    catalog: &Catalog,
    name: &str,
    asked_at: &Origin,
    layers_left: usize,
) -> Result<(Node, Vec<PathBuf>), ProfileError> {
    let layer = parse(catalog, name, asked_at)?;
    let own = Vec::from_iter(layer.origin.file());
    let Some(extends) = layer.get("extends") else { return Ok((layer, own)) };
    let layers_left =
        layers_left.checked_sub(1).ok_or_else(|| extends.error("the profiles extend each other in a circle."))?;
    let (mut base, files) = load(catalog, extends.text()?, &extends.origin, layers_left)?;
    base.overlay(layer);
    Ok((base, [files, own].concat()))
}

fn parse(catalog: &Catalog, name: &str, asked_at: &Origin) -> Result<Node, ProfileError> {
    if let Some(&(name, toml)) = catalog.profiles.iter().find(|(built_in, _)| *built_in == name) {
        return Node::parse(toml, &Origin::new(Source::BuiltIn(name)));
    }
    let path = asked_at.path(name);
    let toml = std::fs::read_to_string(&path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            let advice = suggestion(name, catalog.profiles.iter().map(|(name, _)| *name));
            asked_at.error(format!("there is no built-in profile `{name}` and no file {}. {advice}", path.display()))
        }
        _ => asked_at.error(format!("{} cannot be read: {error}", path.display())),
    })?;
    Node::parse(&toml, &Origin::new(Source::File(path)))
}

pub(super) fn parse_set(set: &str) -> Result<Node, ProfileError> {
    let origin = Origin::new(Source::Flag(format!("--set {set}")));
    let (key, value) = set.split_once('=').ok_or_else(|| origin.error("write it as KEY=VALUE."))?;
    let layer = Node::parse(&format!("{key} = {value}"), &origin)
        .or_else(|_| Node::parse(&format!("{key} = {}", toml::Value::from(value)), &origin))?;
    match layer.get("extends") {
        Some(extends) => Err(extends.error("`extends` belongs in a file. Use --profile.")),
        None => Ok(layer),
    }
}

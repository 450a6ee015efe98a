//! Makes findings of the differences between two versions' [headers](crate::Header).

use std::collections::BTreeMap;

use imvar_api::{HeaderField, Scene};
use serde_json::Value;

use super::rest::MOST_LISTED;
use crate::outcome::own::{HEADER_CHANGED, REST};
use crate::profile::rest::Rest;
use crate::{Finding, Phrase, Severity};

/// A message quotes this many characters of a value. The finding's `old` and `new` have all of it.
const MOST_QUOTED: usize = 60;

pub(super) fn findings(rest: &Rest, scenes: [&Scene; 2]) -> Vec<Finding> {
    let mut by_name = BTreeMap::<&str, [Vec<&HeaderField>; 2]>::new();
    for (side, scene) in scenes.into_iter().enumerate() {
        scene.header().iter().for_each(|field| by_name.entry(&field.name).or_default()[side].push(field));
    }
    by_name.retain(|name, [old, new]| old != new && !rest.is_harmless_field(name));
    let is_incidental = |versions: &[Vec<&HeaderField>; 2]| versions.iter().flatten().all(|field| field.is_incidental);
    let mut differing = Vec::from_iter(by_name);
    // Notes must not take the places in the list.
    differing.sort_by_key(|(_, versions)| is_incidental(versions));
    let count = differing.len();
    let listed = differing.into_iter().zip(1..=MOST_LISTED).map(|((name, versions), place)| {
        let severity = if is_incidental(&versions) { Severity::Note } else { rest.header };
        let (finding, mut phrase) = difference(name, versions.map(|fields| fields.last().copied()));
        if place == MOST_LISTED && count > place {
            phrase.aside = format!(", and {} more fields differ", count - place);
        }
        Finding { severity, ..finding }.saying(phrase)
    });
    listed.collect()
}

fn difference(name: &str, versions: [Option<&HeaderField>; 2]) -> (Finding, Phrase) {
    let is_shown = !versions.iter().flatten().any(|field| field.is_hashed);
    let [old, new] = versions.map(|field| field.and_then(|field| serde_json::from_str::<Value>(&field.content).ok()));
    let (kind, phrase) = match (&old, &new) {
        (Some(old), Some(new)) if is_shown => {
            ("changed", Phrase::new("{} was {}, and is {}", &[&name, &quoted(old), &quoted(new)]))
        }
        (Some(_), Some(_)) => ("changed", Phrase::new("{} differs", &[&name])),
        (Some(old), None) if is_shown => ("gone", Phrase::new("{} was {}, and is gone", &[&name, &quoted(old)])),
        (Some(_), None) => ("gone", Phrase::new("{} is gone", &[&name])),
        (None, Some(new)) if is_shown => ("new", Phrase::new("{} is new, and is {}", &[&name, &quoted(new)])),
        (None, _) => ("new", Phrase::new("{} is new", &[&name])),
    };
    let finding = Finding {
        plugin: REST.to_owned(),
        metric: HEADER_CHANGED.to_owned(),
        part: Some(name.to_owned()),
        value: 1.0,
        kind: Some(kind.to_owned()),
        field: Some(name.to_owned()),
        old: is_shown.then(|| old.unwrap_or_default()),
        new: is_shown.then(|| new.unwrap_or_default()),
        ..Finding::default()
    };
    (finding, phrase)
}

fn quoted(value: &Value) -> String {
    let mut text = value.to_string();
    if let Some((end, _)) = text.char_indices().nth(MOST_QUOTED) {
        text.replace_range(end.., "…");
    }
    text
}

#[cfg(test)]
mod tests {
    use imvar_api::{SceneBuilder, Space};
    use serde_json::json;

    use super::*;
    use crate::Header;

    fn differences(state: impl Fn(&mut Header, bool)) -> Vec<Finding> {
        let [old, new] = [false, true].map(|is_new| {
            let (mut header, mut scene) = (Header::default(), SceneBuilder::new(Space::PLANE, ""));
            state(&mut header, is_new);
            header.write_to(&mut scene);
            scene.finish()
        });
        findings(&Rest::default(), [&old, &new])
    }

    #[test]
    fn a_field_that_differs_has_both_values() {
        let found = differences(|header, is_new| {
            header.state("unit", if is_new { 9002.0 } else { 9001.0 });
            header.state("same", if is_new { 1.0.into() } else { imvar_api::Value::Integer(1) });
            header.state(if is_new { "added" } else { "removed" }, f64::NAN);
        });
        let found: Vec<_> = found.iter().map(|found| json!([found.field, found.kind, found.old, found.new])).collect();
        let expected =
            json!([["added", "new", null, "NaN"], ["removed", "gone", "NaN", null], ["unit", "changed", 9001, 9002]]);
        assert_eq!(json!(found), expected);
    }

    #[test]
    fn no_finding_holds_a_hashed_field_or_its_hash() {
        let found = differences(|header, is_new| header.state_bytes("name", if is_new { b"Doe" } else { b"Roe" }));
        let whole = json!(found).to_string();
        assert_eq!((found.len(), &found[0].old, &found[0].new), (1, &None, &None));
        assert!(!whole.contains("Doe") && !whole.contains(&blake3::hash(b"Doe").to_hex()[..8]));
    }
}

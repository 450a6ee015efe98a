//! Holds the values of a source against those of its conversion, to find the ones that GDAL left out or altered.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::Path;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use imvar_api::Value;
use imvar_engine::Header;
use rusqlite::Connection;

use super::Result;
use crate::cell::{Cell, plain_number};
use crate::digest::Unordered;
use crate::formats::geopackage;
use crate::key::Key;

/// Every value of a source, by its path, such as `Parcel/landUse`.
#[derive(Default)]
pub(super) struct Ledger {
    paths: BTreeMap<String, Values>,
    features: Vec<Feature>,
    /// The features that have begun and not ended, the innermost last.
    open: Vec<usize>,
}

/// Fingerprints of what a feature has in the source.
#[derive(Default)]
struct Feature {
    values: Unordered,
    geometry: Unordered,
}

#[derive(Default)]
struct Values {
    /// The [`print`] of each.
    prints: Vec<u64>,
    /// The feature of each that is in one.
    features: Vec<usize>,
    /// Each that is in none.
    loose: Vec<String>,
    first: String,
    do_differ: bool,
}

/// What a conversion holds.
#[derive(Default)]
pub(super) struct Arrived {
    /// By the [`letters`] of a column's name, how often it has each [`print`].
    columns: BTreeMap<String, HashMap<u64, usize>>,
    pub(super) layers: Vec<String>,
    pub(super) geometries: usize,
}

impl Ledger {
    pub(super) fn begin_feature(&mut self) {
        self.open.push(self.features.len());
        self.features.push(Feature::default());
    }

    pub(super) fn end_feature(&mut self) {
        self.open.pop();
    }

    pub(super) fn value(&mut self, path: &str, text: &str) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        let values =
            self.paths.entry(path.to_owned()).or_insert_with(|| Values { first: text.to_owned(), ..Values::default() });
        values.do_differ |= values.first != text;
        values.prints.push(print(text.into()));
        match self.open.last() {
            Some(&feature) => {
                // The order of one path's values in a feature counts, and that of the paths does not.
                let place = values.features.len() - values.features.partition_point(|&other| other < feature);
                values.features.push(feature);
                self.features[feature].values.add(format!("{path}\0{place}\0{text}").as_bytes());
            }
            None => values.loose.push(text.to_owned()),
        }
    }

    /// Something that is known to have arrived, and helps to tell the current feature from others.
    pub(super) fn converted_value(&mut self, text: &[u8]) {
        self.open.last().into_iter().for_each(|&feature| self.features[feature].values.add(text));
    }

    /// The next part of the current feature's geometry, as it is written.
    pub(super) fn geometry(&mut self, text: &[u8]) {
        if let Some(&feature) = self.open.last() {
            let geometry = &mut self.features[feature].geometry;
            geometry.add(&[geometry.hash().as_bytes(), text].concat());
        }
    }

    /// Whether any path ends in this name.
    pub(super) fn has(&self, name: &str) -> bool {
        self.paths.keys().any(|path| last_name(path) == letters(name))
    }

    /// States the geometries as they are written, for a source of which some did not arrive.
    pub(super) fn state_geometries(&self, header: &mut Header) {
        let all = self.features.iter().map(Feature::whole);
        header.state_hash("a feature with a geometry that GDAL leaves out", all.collect::<Unordered>().hash());
    }

    /// States each path unless a column of its name has all its values.
    pub(super) fn state_losses(&self, mut arrived: Arrived, header: &mut Header) {
        let mut alike = HashMap::<_, usize>::default();
        self.features.iter().for_each(|feature| *alike.entry(feature.values.hash()).or_default() += 1);
        // A value must stay with its feature. That is told by its values where they suffice, so that it may be rounded.
        let identity = |&feature: &usize| {
            let feature = &self.features[feature];
            if alike[&feature.values.hash()] == 1 { feature.values.hash() } else { feature.whole() }
        };
        for (path, values) in self.paths.iter().filter(|(path, values)| !arrived.take(path, &values.prints)) {
            values.loose.iter().for_each(|text| header.state(path, text.as_str()));
            if !values.do_differ && values.features.iter().copied().eq(0..self.features.len().max(1)) {
                header.state(format!("{path} of every feature"), values.first.as_str());
            } else if !values.features.is_empty() {
                let features = values.features.iter().map(identity).collect::<Unordered>();
                header.state_hash(format!("a feature whose {path} GDAL leaves out or alters"), features.hash());
            }
        }
    }
}

impl Feature {
    fn whole(&self) -> blake3::Hash {
        blake3::hash(&[*self.values.hash().as_bytes(), *self.geometry.hash().as_bytes()].concat())
    }
}

impl Arrived {
    pub(super) fn of(converted: &Path) -> Result<Self> {
        let (file, mut arrived) = (Connection::open(converted)?, Self::default());
        arrived.layers = geopackage::tables(&file)?;
        for layer in &arrived.layers {
            arrived.geometries += geopackage::each_value(&file, layer, |column, value| {
                let counts = arrived.columns.entry(letters(column)).or_default();
                // GDAL makes a list of an element that is repeated.
                let list = value.as_text().and_then(|text| serde_json::from_str::<Vec<serde_json::Value>>(text).ok());
                let items = list
                    .into_iter()
                    .flatten()
                    .map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned));
                for print in items.map(|item| print(item.as_str().into())).chain([print(value)]) {
                    *counts.entry(print).or_default() += 1;
                }
            })?;
        }
        Ok(arrived)
    }

    /// Takes a path's values out of a column that has them all, so that no other path counts on them too. GDAL may put
    /// the names of an element's parents before its own.
    fn take(&mut self, path: &str, prints: &[u64]) -> bool {
        let (name, mut wanted) = (last_name(path), HashMap::<u64, usize>::default());
        prints.iter().for_each(|&print| *wanted.entry(print).or_default() += 1);
        let has_all =
            |counts: &HashMap<u64, usize>| wanted.iter().all(|(print, count)| counts.get(print) >= Some(count));
        let fitting = self.columns.iter_mut().filter(|(column, counts)| column.ends_with(&name) && has_all(counts));
        let Some((_, counts)) = fitting.min_by_key(|(column, _)| column.len()) else { return false };
        wanted.iter().for_each(|(print, count)| _ = counts.entry(*print).and_modify(|left| *left -= count));
        true
    }
}

/// The same for a value as a source spells it, and as a GeoPackage holds it.
fn print(value: Value) -> u64 {
    let cell = match value.as_text().map(str::trim) {
        Some(flag @ ("true" | "false")) => Cell::of(flag == "true"),
        Some(text) => plain_number(text).map_or_else(|| Cell::text(text.into()), Cell::Plain),
        None => Cell::Plain(value),
    };
    FixedState::default().hash_one(Key::of([cell.value()].into_iter()))
}

fn last_name(path: &str) -> String {
    letters(path.rsplit('/').next().unwrap_or(path))
}

/// A name without the case and the marks that GDAL may change.
fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is stated of parcels with these names and postcodes, where the conversion holds the postcodes as numbers.
    fn lost(parcels: &[[&str; 2]]) -> Header {
        let (mut ledger, mut arrived, mut header) = <(Ledger, Arrived, Header)>::default();
        for &[name, postcode] in parcels {
            ledger.begin_feature();
            ledger.value("Parcel/name", name);
            ledger.value("Parcel/post-code", postcode);
            ledger.end_feature();
            for (column, value) in [("name", name.into()), ("postcode", Value::Integer(postcode.parse().unwrap()))] {
                *arrived.columns.entry(column.to_owned()).or_default().entry(print(value)).or_default() += 1;
            }
        }
        ledger.state_losses(arrived, &mut header);
        header
    }

    #[test]
    fn a_value_that_was_altered_is_stated_with_its_feature_in_any_order() {
        assert_eq!(lost(&[["a", "1067"], ["b", "1067"]]), Header::default());
        let zeros = lost(&[["a", "01067"], ["b", "1067"]]);
        assert_eq!(zeros, lost(&[["b", "1067"], ["a", "01067"]]));
        assert_ne!(zeros, lost(&[["b", "01067"], ["a", "1067"]]));
    }
}

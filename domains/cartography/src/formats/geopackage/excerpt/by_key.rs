//! A file that was exported again: its other rows come in any order, with the same values and the same vertices but for
//! rounding.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use imvar_api::feature::ROUNDING_M;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};

use super::{Result, Same, Sifted, Table, around, key_hash};
use crate::formats::wkb;
use crate::map::Features;
use crate::shape::Shape;

/// What is kept of a row of the baseline.
struct Kept {
    id: i64,
    values: u64,
    geometry: Range<usize>,
    /// Whether the candidate's row of this key is the same; `None` until there is one.
    is_same: Option<bool>,
}

pub(super) fn sieve(table: &Table, files: &[Connection; 2], features: &mut Features) -> Result<Sifted> {
    let id = table.id().ok_or("its rows have no ids")?;
    let (mut kept, mut geometries, mut places) = (Vec::new(), Vec::new(), HashMap::default());
    let mut query = table.query(&files[0])?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        if places.insert(key_hash(table, row, features.key())?, kept.len()).is_some() {
            return Err("a key is repeated".into());
        }
        let start = geometries.len();
        geometries.extend(table.geometry(row).unwrap_or_default());
        let (values, geometry) = (values_hash(table, row, id), start..geometries.len());
        kept.push(Kept { id: row.get(id)?, values, geometry, is_same: None });
    }
    let draw = |row: &Kept, shape: &mut Shape| {
        shape.clear();
        if row.geometry.is_empty() { Ok(()) } else { wkb::read_geopackage(&geometries[row.geometry.clone()], shape) }
    };

    // Half of what a plugin takes for rounding, which leaves room for the scale of any projection.
    let rounding = ROUNDING_M / 2.0 / features.unit_m();
    let (mut old, mut new, mut sifted) = (Shape::default(), Shape::default(), Sifted::default());
    let mut query = table.query(&files[1])?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        table.draw(row, &mut new)?;
        if let Some(&place) = places.get(&key_hash(table, row, features.key())?) {
            let partner = &mut kept[place];
            draw(partner, &mut old)?;
            let is_same = partner.values == values_hash(table, row, id) && old.is_rounding_of(&new, rounding);
            if partner.is_same.replace(is_same).is_some() {
                return Err("a key is repeated".into());
            } else if is_same {
                features.vet(&new)?;
                sifted.same.push(Same { place, ids: [partner.id, row.get(id)?], bounds: around(&new) });
                continue;
            }
        }
        sifted.new.push(row.get(id)?);
        sifted.edit(&new)?;
        sifted.ensure_few_differ(false)?;
    }
    for (place, row) in kept.iter().enumerate().filter(|(_, row)| row.is_same != Some(true)) {
        sifted.old.push((place, row.id));
        draw(row, &mut old)?;
        sifted.edit(&old)?;
    }
    sifted.ensure_few_differ(true).map(|()| sifted)
}

fn values_hash(table: &Table, row: &Row, id: usize) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for column in (0..table.columns.len()).filter(|&column| column != id) {
        match row.get_ref_unwrap(column) {
            ValueRef::Null => 0_u8.hash(&mut hasher),
            ValueRef::Integer(integer) => (1_u8, integer).hash(&mut hasher),
            ValueRef::Real(real) => (2_u8, real.to_bits()).hash(&mut hasher),
            ValueRef::Text(bytes) => (3_u8, bytes).hash(&mut hasher),
            ValueRef::Blob(bytes) => (4_u8, bytes).hash(&mut hasher),
        }
    }
    hasher.finish()
}

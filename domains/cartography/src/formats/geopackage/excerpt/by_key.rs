//! A file that was exported again: its other rows come in any order, with the same values and the same vertices but for
//! rounding.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use imvar_api::feature::ROUNDING_M;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};

use super::{Result, Table, Tally, ensure_few_differ, key_hash};
use crate::formats::wkb;
use crate::map::Features;
use crate::shape::Shape;

/// What is kept of a row of the baseline.
struct Kept {
    values: u64,
    geometry: Range<usize>,
    /// Whether the candidate's row of this key is the same; `None` until there is one.
    is_same: Option<bool>,
}

pub(super) fn sieve(
    table: &Table,
    files: &[Connection; 2],
    [mut before, mut after]: [Features; 2],
    tally: &mut Tally,
) -> Result<()> {
    let id = table.id().ok_or("its rows have no ids")?;
    let (mut kept, mut ids, mut geometries, mut places) = (Vec::new(), Vec::new(), Vec::new(), HashMap::default());
    let mut query = table.query(&files[0])?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        if places.insert(key_hash(table, row, before.key())?, kept.len()).is_some() {
            return Err("a key is repeated".into());
        }
        let start = geometries.len();
        geometries.extend(table.geometry(row).unwrap_or_default());
        kept.push(Kept { values: values_hash(table, row, id), geometry: start..geometries.len(), is_same: None });
        ids.push(row.get::<_, i64>(id)?);
    }

    // Half of what a plugin takes for rounding, which leaves room for the scale of any projection.
    let rounding = ROUNDING_M / 2.0 / before.unit_m();
    let (mut old, mut new, mut same, mut differing) = (Shape::default(), Shape::default(), 0, 0);
    let mut query = table.query(&files[1])?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let partner = places.get(&key_hash(table, row, after.key())?).map(|&place| &mut kept[place]);
        if let Some(partner) = partner {
            table.draw(row, &mut new)?;
            old.clear();
            if !partner.geometry.is_empty() {
                wkb::read_geopackage(&geometries[partner.geometry.clone()], &mut old)?;
            }
            let is_same = partner.values == values_hash(table, row, id) && old.is_rounding_of(&new, rounding);
            if partner.is_same.replace(is_same).is_some() {
                return Err("a key is repeated".into());
            } else if is_same {
                after.vet(&new)?;
                same += 1;
                continue;
            }
        }
        table.add(row, 0, &mut after, &mut new)?;
        differing += 1;
        ensure_few_differ(differing, same, false)?;
    }
    ensure_few_differ(differing + kept.len() - same, same, true)?;

    let (first, mut query) = (tally.places.len() + tally.same, table.query_by_id(&files[0], id)?);
    for (place, id) in ids.into_iter().enumerate().filter(|&(place, _)| kept[place].is_same != Some(true)) {
        table.add(query.query([id])?.next()?.ok_or("a row is gone")?, 0, &mut before, &mut old)?;
        tally.places.push(first + place);
    }
    tally.same += same;
    Ok(())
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

//! A file that was exported again: its other rows come in any order, with the same values and the same vertices but for
//! rounding.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use imvar_api::feature::ROUNDING_M;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row, Rows};

use super::{Result, Same, Sifted, Table, around, key_hash};
use crate::formats::wkb;
use crate::map::Features;
use crate::shape::Shape;

/// The candidate's rows are taken in batches. Their partners lie all over memory, and are fetched side by side.
const BATCH: usize = 64;

/// What is kept of some rows.
#[derive(Default)]
struct Kept {
    rows: Vec<Entry>,
    geometries: Vec<u8>,
}

struct Entry {
    id: i64,
    key: u64,
    values: u64,
    geometry: Range<usize>,
}

pub(super) fn sieve(table: &Table, files: &[Connection; 2], features: &mut Features) -> Result<Sifted> {
    let (mut baseline, mut batch) = (Kept::default(), Kept::default());
    baseline.refill(table, &mut table.query(&files[0])?.query([])?, features.key(), usize::MAX)?;
    let places: HashMap<_, _> = baseline.rows.iter().map(|row| row.key).zip(0..).collect();
    if places.len() < baseline.rows.len() {
        return Err("a key is repeated".into());
    }
    // Whether the candidate's row of each key is the same; `None` until there is one.
    let mut are_same = vec![None; places.len()];

    // Half of what a plugin takes for rounding, which leaves room for the scale of any projection.
    let rounding = ROUNDING_M / 2.0 / features.unit_m();
    let (mut old, mut new, mut sifted) = (Shape::default(), Shape::default(), Sifted::default());
    let mut query = table.query(&files[1])?;
    let mut rows = query.query([])?;
    while batch.refill(table, &mut rows, features.key(), BATCH)? > 0 {
        let partners: Vec<Option<usize>> = batch.rows.iter().map(|row| places.get(&row.key).copied()).collect();
        baseline.fetch(partners.iter().flatten().copied());
        for (row, partner) in batch.rows.iter().zip(partners) {
            batch.draw(row, &mut new)?;
            if let Some(place) = partner {
                let partner = &baseline.rows[place];
                baseline.draw(partner, &mut old)?;
                let is_same = partner.values == row.values && old.is_rounding_of(&new, rounding);
                if are_same[place].replace(is_same).is_some() {
                    return Err("a key is repeated".into());
                } else if is_same {
                    features.vet(&new)?;
                    sifted.same.push(Same { place, ids: [partner.id, row.id], bounds: around(&new) });
                    continue;
                }
            }
            sifted.new.push(row.id);
            sifted.edit(&new)?;
            sifted.ensure_few_differ(false)?;
        }
    }
    for (place, row) in baseline.rows.iter().enumerate().filter(|&(place, _)| are_same[place] != Some(true)) {
        sifted.old.push((place, row.id));
        baseline.draw(row, &mut old)?;
        sifted.edit(&old)?;
    }
    sifted.ensure_few_differ(true).map(|()| sifted)
}

impl Kept {
    /// Keeps the next rows instead, up to so many, and returns their number.
    fn refill(&mut self, table: &Table, rows: &mut Rows, key: &[usize], most: usize) -> Result<usize> {
        let id = table.id().ok_or("its rows have no ids")?;
        self.rows.clear();
        self.geometries.clear();
        while self.rows.len() < most
            && let Some(row) = rows.next()?
        {
            let start = self.geometries.len();
            self.geometries.extend(table.geometry(row).unwrap_or_default());
            let (values, geometry) = (values_hash(table, row, id), start..self.geometries.len());
            self.rows.push(Entry { id: row.get(id)?, key: key_hash(table, row, key)?, values, geometry });
        }
        Ok(self.rows.len())
    }

    /// Brings the start of some rows' geometries into the processor's cache, by reading a byte of each line of it.
    fn fetch(&self, places: impl Iterator<Item = usize>) {
        const LINE_BYTES: usize = 64;
        const LINES: usize = 5;
        let starts: Vec<_> = places.map(|place| self.rows[place].geometry.start).collect();
        let bytes = starts
            .iter()
            .flat_map(|start| (0..LINES).filter_map(move |line| self.geometries.get(start + line * LINE_BYTES)));
        std::hint::black_box(bytes.fold(0, |all, byte| all | byte));
    }

    fn draw(&self, row: &Entry, shape: &mut Shape) -> std::result::Result<(), String> {
        shape.clear();
        if row.geometry.is_empty() {
            Ok(())
        } else {
            wkb::read_geopackage(&self.geometries[row.geometry.clone()], shape)
        }
    }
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

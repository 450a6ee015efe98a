//! A file that was exported again: its other rows come in any order, with the same values and the same vertices but for
//! rounding.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use imvar_api::feature::ROUNDING_M;
use rusqlite::types::ValueRef;
use rusqlite::{Row, Rows};

use super::{Files, Result, Same, Sifted, Table, key_rank};
use crate::formats::cursor::Cursor;
use crate::formats::geopackage;
use crate::map::Features;
use crate::shape::Shape;

/// The candidate's rows are taken in batches. Their partners lie all over memory, and are fetched side by side.
const BATCH: usize = 64;

/// What is kept of some rows.
#[derive(Default)]
struct Kept {
    /// Each row's key, and where its entry starts.
    rows: Vec<(u64, usize)>,
    /// Each [`Entry`] in one piece, so that it costs one miss of the processor's cache.
    entries: Vec<u8>,
}

struct Entry<'k> {
    /// Among the rows that are kept.
    place: usize,
    id: i64,
    /// A hash of them.
    values: u64,
    geometry: &'k [u8],
}

pub(super) fn sieve(table: &Table, Files { apart: files, .. }: &Files, features: &mut Features) -> Result<Sifted> {
    let (mut baseline, mut batch) = (Kept::default(), Kept::default());
    baseline.refill(table, &mut table.query(&files[0])?.query([])?, features.key(), usize::MAX)?;
    let starts: HashMap<_, _> = baseline.rows.iter().copied().collect();
    if starts.len() < baseline.rows.len() {
        return Err("a key is repeated".into());
    }

    // Half of what a plugin takes for rounding, which leaves room for the scale of any projection.
    let rounding = ROUNDING_M / 2.0 / features.unit_m();
    let (mut old, mut new, mut sifted) = (Shape::default(), Shape::default(), Sifted::default());
    let (mut query, mut edited) = (table.query(&files[1])?, Vec::new());
    let mut rows = query.query([])?;
    while batch.refill(table, &mut rows, features.key(), BATCH)? > 0 {
        let partners: Vec<_> = batch.rows.iter().map(|(key, _)| starts.get(key).copied()).collect();
        baseline.fetch(partners.iter().flatten().copied());
        for (&(_, start), partner) in batch.rows.iter().zip(partners) {
            let row = batch.entry(start)?;
            row.draw(&mut new)?;
            if let Some(partner) = partner.map(|start| baseline.entry(start)).transpose()? {
                partner.draw(&mut old)?;
                if partner.values == row.values && old.is_rounding_of(&new, rounding) {
                    features.vet(&new)?;
                    sifted.same.push(Same::new(partner.place, [partner.id, row.id], &new)?);
                    continue;
                }
                edited.push(partner.place);
            }
            sifted.new.push(row.id);
            sifted.edit(&new)?;
            sifted.ensure_few_differ(false)?;
        }
    }

    // Whether the candidate's row of each key is the same; `None` if it has none.
    let mut are_same = vec![None; baseline.rows.len()];
    let same = sifted.same.iter().map(|row| (row.place as usize, true));
    let mut found = same.chain(edited.into_iter().map(|place| (place, false)));
    if found.any(|(place, is_same)| are_same[place].replace(is_same).is_some()) {
        return Err("a key is repeated".into());
    }
    for (&(_, start), _) in baseline.rows.iter().zip(are_same).filter(|&(_, is_same)| is_same != Some(true)) {
        let row = baseline.entry(start)?;
        sifted.old.push((row.place, row.id));
        row.draw(&mut old)?;
        sifted.edit(&old)?;
    }
    sifted.ensure_few_differ(true).map(|()| sifted)
}

impl Kept {
    /// Keeps the next rows instead, up to so many, and returns their number.
    fn refill(&mut self, table: &Table, rows: &mut Rows, key: &[usize], most: usize) -> Result<usize> {
        let id = table.id().ok_or("its rows have no ids")?;
        self.rows.clear();
        self.entries.clear();
        while self.rows.len() < most
            && let Some(row) = rows.next()?
        {
            let (place, geometry) = (u32::try_from(self.rows.len())?, table.geometry(row).unwrap_or_default());
            self.rows.push((key_rank(key.iter().map(|&field| table.cell(row, field)))?, self.entries.len()));
            self.entries.extend_from_slice(&place.to_le_bytes());
            self.entries.extend_from_slice(&row.get::<_, i64>(id)?.to_le_bytes());
            self.entries.extend_from_slice(&values_hash(table, row, id).to_le_bytes());
            self.entries.extend_from_slice(&u32::try_from(geometry.len())?.to_le_bytes());
            self.entries.extend_from_slice(geometry);
        }
        Ok(self.rows.len())
    }

    fn entry(&self, start: usize) -> Result<Entry<'_>> {
        let mut bytes = Cursor(&self.entries[start..]);
        Ok(Entry {
            place: u32::from_le_bytes(bytes.array()?) as usize,
            id: i64::from_le_bytes(bytes.array()?),
            values: u64::from_le_bytes(bytes.array()?),
            geometry: bytes.counted()?,
        })
    }

    /// Brings the start of some entries into the processor's cache, by reading a byte of each line of it.
    fn fetch(&self, starts: impl Iterator<Item = usize>) {
        const LINE_BYTES: usize = 64;
        const LINES: usize = 6;
        let bytes =
            starts.flat_map(|start| (0..LINES).filter_map(move |line| self.entries.get(start + line * LINE_BYTES)));
        std::hint::black_box(bytes.fold(0, |all, byte| all | byte));
    }
}

impl Entry<'_> {
    fn draw(&self, shape: &mut Shape) -> std::result::Result<(), String> {
        geopackage::draw(Some(self.geometry).filter(|bytes| !bytes.is_empty()), shape)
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

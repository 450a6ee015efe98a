//! A file that was edited in place: its other rows have the same ids, and the same values. SQLite compares those, since
//! to fetch a value from it takes longer.

use rusqlite::{Row, Statement};

use super::{Files, Result, Same, Sifted, Table, key_rank};
use crate::formats::geopackage::{as_geometry, draw, quoted};
use crate::map::Features;
use crate::shape::Shape;

/// The columns of both queries. The fields of the key follow them.
const ID: usize = 0;
/// The same id if the candidate has the row as it is, and else null.
const ID_IF_SAME: usize = 1;
const GEOMETRY: usize = 2;

/// The candidate is searched once for so many rows that are the same, and only if their ids leave room for another.
const BATCH: usize = 12;

/// What is known of the rows so far.
struct Sorter<'t> {
    table: &'t Table<'t>,
    key: Vec<usize>,
    /// That of the latest row.
    shape: Shape,
    sifted: Sifted,
    /// The ranks of the keys of the rows that differ.
    other_keys: Vec<u64>,
}

/// Goes through the baseline's rows in the order of their ids. The candidate's others lie between those that are the same.
pub(super) fn sieve(table: &Table, files: &Files, features: &mut Features) -> Result<Sifted> {
    let [of_baseline, of_candidate] = queries(table, features.key())?;
    let (mut baseline, mut candidate) = (files.joined.prepare(&of_baseline)?, files.joined.prepare(&of_candidate)?);
    let (shape, sifted, other_keys) = Default::default();
    let (mut sorter, mut same_keys) =
        (Sorter { table, key: features.key().to_vec(), shape, sifted, other_keys }, Vec::new());
    // The candidate's rows from the id `first` on are still to be sorted, but for those in the batch.
    let (mut rows, mut first, mut batch) = (baseline.query([])?, i64::MIN, Vec::new());
    while let Some(row) = rows.next()? {
        let place = sorter.sifted.same.len() + sorter.sifted.old.len();
        let Some(id) = row.get(ID_IF_SAME)? else {
            sorter.note_edit(row)?;
            sorter.sifted.old.push((place, row.get(ID)?));
            sorter.sifted.ensure_few_differ(false)?;
            continue;
        };
        same_keys.push(sorter.read(row)?);
        features.vet(&sorter.shape)?;
        sorter.sifted.same.push(Same::new(place, [id; 2], &sorter.shape)?);
        batch.push(id);
        if batch.len() == BATCH {
            if id.abs_diff(first) >= BATCH as u64 {
                sorter.take_new(&mut candidate, [first, id], &batch)?;
            }
            first = id.checked_add(1).ok_or("no id is left")?;
            batch.clear();
        }
    }
    sorter.take_new(&mut candidate, [first, i64::MAX], &batch)?;

    let Sorter { sifted, other_keys, .. } = sorter;
    same_keys.sort_unstable();
    let is_repeated = same_keys.windows(2).any(|it| it[0] == it[1])
        || other_keys.iter().any(|it| same_keys.binary_search(it).is_ok());
    if is_repeated { Err("a key is repeated".into()) } else { sifted.ensure_few_differ(true).map(|()| sifted) }
}

impl Sorter<'_> {
    /// Draws a row of either query, and returns the rank of its key.
    fn read(&mut self, row: &Row) -> Result<u64> {
        draw(as_geometry(row.get_ref(GEOMETRY)?), &mut self.shape)?;
        let cell =
            |(at, &field): (usize, &usize)| self.table.columns[field].cell(row.get_ref_unwrap(GEOMETRY + 1 + at));
        key_rank(self.key.iter().enumerate().map(cell))
    }

    /// Notes the key and the place of a row that differs.
    fn note_edit(&mut self, row: &Row) -> Result<()> {
        let rank = self.read(row)?;
        self.other_keys.push(rank);
        self.sifted.edit(&self.shape)
    }

    /// Takes the candidate's rows between two ids, but for those that are the same.
    fn take_new(&mut self, candidate: &mut Statement, ids: [i64; 2], same: &[i64]) -> Result<()> {
        let mut rows = candidate.query(ids)?;
        while let Some(row) = rows.next()? {
            let id = row.get(ID)?;
            if !same.contains(&id) {
                self.note_edit(row)?;
                self.sifted.new.push(id);
            }
        }
        Ok(())
    }
}

/// The query for all rows of the baseline, and that for the candidate's rows between two ids.
fn queries(table: &Table, key: &[usize]) -> Result<[String; 2]> {
    let (name, columns) = (quoted(table.name), table.quoted_names().collect::<Vec<_>>());
    let id = &columns[table.id().ok_or("its rows have no ids")?];
    let geometry = columns.get(table.columns.len()).map_or_else(|| "NULL".to_owned(), |column| format!("own.{column}"));
    let key = key.iter().map(|&field| format!("own.{}", columns[field])).collect::<Vec<_>>().join(", ");
    // The plus keeps a column's type from making "007" equal to 7. Nor may its collation make "a" equal to "A".
    let is_same = |column| format!(" AND +own.{column} IS +other.{column} COLLATE BINARY");
    let and_the_rest: String = columns.iter().filter(|&column| column != id).map(is_same).collect();
    Ok([
        format!(
            "SELECT own.{id}, other.{id}, {geometry}, {key} FROM main.{name} own
            LEFT JOIN candidate.{name} other ON other.{id} = own.{id}{and_the_rest} ORDER BY 1"
        ),
        format!("SELECT own.{id}, NULL, {geometry}, {key} FROM candidate.{name} own WHERE own.{id} BETWEEN ?1 AND ?2"),
    ])
}

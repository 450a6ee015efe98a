//! Two files of which one is the other, edited in place. Nearly all of their rows are the same byte for byte, and
//! telling that is several times quicker than reading them.

use std::hash::BuildHasher;
use std::path::Path;

use foldhash::quality::FixedState;
use imvar_engine::Excerpt;
use rusqlite::Row;

use super::{Result, Table, open, tables};
use crate::key::Key;
use crate::map::{EXCERPT, Features, Map};
use crate::options::Options;
use crate::shape::Shape;

/// If most of the first rows differ, the file was written anew.
const ROWS_TO_TELL: usize = 200;

/// `None` wherever a full reading might come to anything else, an error included.
pub(crate) fn excerpt(paths: [&Path; 2], options: &Options) -> Option<Excerpt> {
    let files = [open(paths[0]).ok()?, open(paths[1]).ok()?];
    let names = tables(&files[0]).ok().filter(|names| tables(&files[1]).is_ok_and(|others| others == *names))?;
    let map = || Map::new(super::FORMAT, &names.iter().map(String::as_str).collect::<Vec<_>>(), options).ok();
    let (mut before, mut after, mut tally) = (map()?, map()?, Tally::default());
    for name in names.iter().filter(|name| names.len() == 1 || options.wants(name)) {
        let table = Table::new(&files[0], name)
            .ok()
            .filter(|it| Table::new(&files[1], name).is_ok_and(|other| other == *it))?;
        let mut queries = [table.query(&files[0]).ok()?, table.query(&files[1]).ok()?];
        let features = [table.begin(&mut before).ok()?, table.begin(&mut after).ok()?];
        walk(&table, &mut queries, features, &mut tally).ok()?;
    }
    let finish = |mut map: Map| {
        map.mark(EXCERPT);
        map.finish().ok()
    };
    Some(Excerpt { scenes: [finish(before)?, finish(after)?], places: tally.places, left_out: tally.same })
}

#[derive(Default)]
struct Tally {
    /// Of each row that was read from the baseline, among all of its rows.
    places: Vec<usize>,
    same: usize,
}

/// Goes through both versions of a table in the order of their row ids, and reads the rows that differ.
fn walk(
    table: &Table,
    [before, after]: &mut [rusqlite::Statement; 2],
    mut features: [Features; 2],
    tally: &mut Tally,
) -> Result<()> {
    let id = table.id().filter(|_| !features[0].key().is_empty()).ok_or("its rows cannot be told apart")?;
    let key = |row: &Row, fields: &[usize]| -> Result<u64> {
        let cells: Vec<_> = fields.iter().map(|&field| table.cell(row, field)).collect();
        Ok(FixedState::default()
            .hash_one(Key::of(cells.iter().map(crate::cell::Cell::value)).ok_or("a key is missing")?))
    };
    let (mut before, mut after) = (before.query([])?, after.query([])?);
    let (mut same_keys, mut other_keys, mut shape) = (Vec::new(), Vec::new(), Shape::default());
    let (mut old, mut new) = (before.next()?, after.next()?);
    while old.is_some() || new.is_some() {
        let number = |row: Option<&Row>| row.map_or(Ok(i64::MAX), |row| row.get(id));
        let numbers = [number(old)?, number(new)?];
        let rows = [old.filter(|_| numbers[0] <= numbers[1]), new.filter(|_| numbers[1] <= numbers[0])];
        match rows {
            [Some(a), Some(b)]
                if (0..table.width()).all(|it| it == id || a.get_ref_unwrap(it) == b.get_ref_unwrap(it)) =>
            {
                table.draw(a, &mut shape)?;
                features[0].vet(&shape)?;
                same_keys.push(key(a, features[0].key())?);
                tally.same += 1;
            }
            _ => {
                tally.places.extend(rows[0].map(|_| tally.places.len() + tally.same));
                for (row, features) in rows.into_iter().zip(&mut features).filter_map(|(row, it)| Some((row?, it))) {
                    other_keys.push(key(row, features.key())?);
                    table.add(row, 0, features, &mut shape)?;
                }
                if other_keys.len() > ROWS_TO_TELL + same_keys.len() {
                    return Err("too many rows differ".into());
                }
            }
        }
        let was_read = rows.map(|row| row.is_some());
        if was_read[0] {
            old = before.next()?;
        }
        if was_read[1] {
            new = after.next()?;
        }
    }
    same_keys.sort_unstable();
    let is_repeated = same_keys.windows(2).any(|it| it[0] == it[1])
        || other_keys.iter().any(|it| same_keys.binary_search(it).is_ok());
    // With most of a layer in doubt, it may have shifted as a whole.
    if is_repeated || other_keys.len() > same_keys.len() { Err("the layer must be seen whole".into()) } else { Ok(()) }
}

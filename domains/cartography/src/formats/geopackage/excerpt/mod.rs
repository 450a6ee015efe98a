//! Two files of which one is the other with a few edits. Telling that a row is the same is several times quicker than
//! reading it, so only the others are read.

mod by_key;
mod in_place;

use std::hash::BuildHasher;
use std::path::Path;

use foldhash::quality::FixedState;
use imvar_engine::Excerpt;
use rusqlite::{Connection, Row};

use super::{Result, Table, open, tables};
use crate::cell::Cell;
use crate::key::Key;
use crate::map::{EXCERPT, Features, Map};
use crate::options::Options;

/// Reads the rows that differ in two versions of a table, or fails if the layer must be seen whole.
type Sieve = fn(&Table, &[Connection; 2], [Features; 2], &mut Tally) -> Result<()>;

#[derive(Default)]
struct Tally {
    /// Of each row that was read from the baseline, among all of its rows.
    places: Vec<usize>,
    same: usize,
}

/// `None` wherever a full reading might come to anything else, an error included.
pub(crate) fn excerpt(paths: [&Path; 2], options: &Options) -> Option<Excerpt> {
    let files = [open(paths[0]).ok()?, open(paths[1]).ok()?];
    let names = tables(&files[0]).ok().filter(|names| tables(&files[1]).is_ok_and(|others| others == *names))?;
    let sieves: [Sieve; 2] = [in_place::sieve, by_key::sieve];
    sieves.into_iter().find_map(|sieve| sift(&files, &names, options, sieve))
}

fn sift(files: &[Connection; 2], names: &[String], options: &Options, sieve: Sieve) -> Option<Excerpt> {
    let map = || Map::new(super::FORMAT, &names.iter().map(String::as_str).collect::<Vec<_>>(), options).ok();
    let (mut before, mut after, mut tally) = (map()?, map()?, Tally::default());
    for name in names.iter().filter(|name| names.len() == 1 || options.wants(name)) {
        let table = Table::new(&files[0], name)
            .ok()
            .filter(|it| Table::new(&files[1], name).is_ok_and(|other| other == *it))?;
        let features = [table.begin(&mut before).ok()?, table.begin(&mut after).ok()?];
        if features[0].key().is_empty() {
            return None;
        }
        sieve(&table, files, features, &mut tally).ok()?;
    }
    let finish = |mut map: Map| {
        map.mark(EXCERPT);
        map.finish().ok()
    };
    Some(Excerpt { scenes: [finish(before)?, finish(after)?], places: tally.places, left_out: tally.same })
}

fn key_hash(table: &Table, row: &Row, fields: &[usize]) -> Result<u64> {
    let cells: Vec<_> = fields.iter().map(|&field| table.cell(row, field)).collect();
    Ok(FixedState::default().hash_one(Key::of(cells.iter().map(Cell::value)).ok_or("a key is missing")?))
}

/// With much of a layer in doubt, it may have shifted as a whole, and there is little time to save. While rows are
/// still being gone through, a few more may differ.
fn ensure_few_differ(differing: usize, same: usize, is_done: bool) -> Result<()> {
    const ROWS_TO_TELL: usize = 200;
    if differing > same + if is_done { 0 } else { ROWS_TO_TELL } { Err("too many rows differ".into()) } else { Ok(()) }
}

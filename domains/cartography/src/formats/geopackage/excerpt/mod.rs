//! Two files of which one is the other with a few edits. Telling that a row is the same is several times quicker than
//! reading it, so only the others are read, with their neighbours.

mod by_key;
mod in_place;

use std::path::Path;

use imvar_api::{Point, Role};
use imvar_engine::Excerpt;
use imvar_geometry::{Rect, bounds};
use rusqlite::Connection;

use super::{CACHED_PAGES, Result, Table, open, tables, unread, uri};
use crate::areas::{Areas, NEIGHBOURLY_M, SmallBox};
use crate::cell::Cell;
use crate::key::Key;
use crate::map::{Features, Map};
use crate::options::Options;
use crate::shape::Shape;

/// Sorts the rows of two versions of a table, or fails if the layer must be seen whole.
type Sieve = fn(&Table, &Files, &mut Features) -> Result<Sifted>;

struct Files {
    /// The baseline and the candidate.
    apart: [Connection; 2],
    /// The baseline, with the candidate attached as `candidate`.
    joined: Connection,
}

#[derive(Default)]
struct Sifted {
    same: Vec<Same>,
    /// The place among the baseline's rows, and the id, of each that the candidate does not have as it is.
    old: Vec<(usize, i64)>,
    /// The ids of the candidate's other rows.
    new: Vec<i64>,
    /// Around each of the rows that differ.
    edited: Vec<Rect>,
}

/// There is one for nearly every row, so it is kept small.
struct Same {
    ids: [i64; 2],
    place: u32,
    bounds: SmallBox,
}

impl Same {
    fn new(place: usize, ids: [i64; 2], shape: &Shape) -> Result<Self> {
        Ok(Self { ids, place: place.try_into()?, bounds: SmallBox::around(around(shape).unwrap_or(bounds([]))) })
    }
}

/// `None` wherever a full reading might come to anything else, an error included.
pub(crate) fn excerpt(paths: [&Path; 2], options: &Options) -> Option<Excerpt> {
    let files = Files::open(paths).ok()?;
    let [names, others] = files.apart.each_ref().map(|file| tables(file).ok());
    let names = names.filter(|names| others.as_ref() == Some(names))?;
    let sieves: [Sieve; 2] = [in_place::sieve, by_key::sieve];
    sieves.into_iter().find_map(|sieve| sift(&files, &names, options, sieve).ok())
}

fn sift(files: &Files, names: &[String], options: &Options, sieve: Sieve) -> Result<Excerpt> {
    let map = || Map::new(super::FORMAT, &names.iter().map(String::as_str).collect::<Vec<_>>(), options);
    let (mut maps, mut places, mut left_out) = ([map()?, map()?], Vec::new(), 0);
    for name in names.iter().filter(|name| names.len() == 1 || options.wants(name)) {
        let table = Table::new(&files.apart[0], name)?;
        let [before, after] = &mut maps;
        let mut features = [table.begin(before)?, table.begin(after)?];
        if Table::new(&files.apart[1], name)? != table || features[0].key().is_empty() || !features[0].is_placed() {
            return Err("it takes a full reading".into());
        }
        let mut sifted = sieve(&table, files, &mut features[0])?;
        sifted.take_in_neighbours(NEIGHBOURLY_M / features[0].unit_m());

        let first = places.len() + left_out;
        places.extend(sifted.old.iter().map(|(place, _)| first + place));
        left_out += sifted.same.len();
        let ids = [sifted.old.iter().map(|&(_, id)| id).collect(), sifted.new];
        for ((file, ids), features) in files.apart.iter().zip(ids).zip(&mut features) {
            let mut query = table.query_by_id(file, table.id().ok_or("its rows have no ids")?)?;
            let mut shape = Shape::default();
            for id in ids {
                table.add(query.query([id])?.next()?.ok_or("a row is gone")?, 0, features, &mut shape)?;
            }
        }
    }
    let finish = |mut map: Map, file| -> Result<_> {
        unread::add(file, names, &mut map)?;
        map.scene().map().is_excerpt = true;
        Ok(map.finish()?.scene)
    };
    let [before, after] = maps;
    Ok(Excerpt { scenes: [finish(before, &files.apart[0])?, finish(after, &files.apart[1])?], places, left_out })
}

impl Files {
    fn open([baseline, candidate]: [&Path; 2]) -> Result<Self> {
        let (apart, joined) = ([open(baseline)?, open(candidate)?], open(baseline)?);
        joined.execute("ATTACH ?1 AS candidate", [uri(candidate)])?;
        joined.pragma_update(Some("candidate"), "cache_size", CACHED_PAGES)?;
        Ok(Self { apart, joined })
    }
}

impl Sifted {
    /// Notes where a row that differs lies. Whether a network has come apart can only be told from all of it.
    fn edit(&mut self, shape: &Shape) -> Result<()> {
        self.edited.extend(around(shape));
        if shape.paths().any(|(role, _)| role == Role::LINE) { Err("a line is edited".into()) } else { Ok(()) }
    }

    /// A gap opens between a feature that is edited and one that is not.
    fn take_in_neighbours(&mut self, reach: f64) {
        let edited = Areas::new(self.edited.iter().map(|area| area.inflate(reach, reach)).collect());
        for Same { place, ids, .. } in self.same.extract_if(.., |row| edited.touch(row.bounds)) {
            self.old.push((place as usize, ids[0]));
            self.new.push(ids[1]);
        }
        self.old.sort_unstable();
        self.new.sort_unstable();
    }

    /// With much of a layer in doubt, it may have shifted as a whole, and there is little time to save. While rows are
    /// still being gone through, a few more may differ.
    fn ensure_few_differ(&self, is_done: bool) -> Result<()> {
        const ROWS_TO_TELL: usize = 200;
        let most = self.same.len() + if is_done { 0 } else { ROWS_TO_TELL };
        if self.old.len() + self.new.len() > most { Err("too many rows differ".into()) } else { Ok(()) }
    }
}

fn around(shape: &Shape) -> Option<Rect> {
    let area = bounds(shape.positions().iter().map(|&[x, y, ..]| Point::new(x, y)));
    // The index cannot order boxes whose size is past all numbers.
    Some(area).filter(|area| area.area() < 1e30)
}

/// See [`Key::rank`].
fn key_rank<'r>(mut key: impl ExactSizeIterator<Item = Cell<'r>>) -> Result<u64> {
    let rank = |cells: &[Cell]| Key::of(cells.iter().map(Cell::value)).map(|key| key.rank());
    let rank = if key.len() == 1 { rank(key.next().as_slice()) } else { rank(&key.collect::<Vec<_>>()) };
    Ok(rank.ok_or("a key is missing")?)
}

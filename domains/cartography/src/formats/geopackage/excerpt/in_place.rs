//! A file that was edited in place: its other rows have the same ids, and the same bytes.

use rusqlite::{Connection, Row};

use super::{Result, Same, Sifted, Table, key_rank};
use crate::map::Features;
use crate::shape::Shape;

/// Goes through both versions of a table in the order of their row ids.
pub(super) fn sieve(table: &Table, files: &[Connection; 2], features: &mut Features) -> Result<Sifted> {
    let id = table.id().ok_or("its rows have no ids")?;
    let (mut before, mut after) = (table.query(&files[0])?, table.query(&files[1])?);
    let (mut before, mut after) = (before.query([])?, after.query([])?);
    let (mut same_keys, mut other_keys, mut shape) = (Vec::new(), Vec::new(), Shape::default());
    let (mut old, mut new, mut sifted) = (before.next()?, after.next()?, Sifted::default());
    while old.is_some() || new.is_some() {
        let number = |row: Option<&Row>| row.map_or(Ok(i64::MAX), |row| row.get(id));
        let (ids, place) = ([number(old)?, number(new)?], sifted.same.len() + sifted.old.len());
        let rows = [old.filter(|_| ids[0] <= ids[1]), new.filter(|_| ids[1] <= ids[0])];
        match rows {
            [Some(a), Some(b)]
                if (0..table.width()).all(|it| it == id || a.get_ref_unwrap(it) == b.get_ref_unwrap(it)) =>
            {
                table.draw(a, &mut shape)?;
                features.vet(&shape)?;
                same_keys.push(key_rank(table, a, features.key())?);
                sifted.same.push(Same::new(place, ids, &shape)?);
            }
            _ => {
                sifted.old.extend(rows[0].map(|_| (place, ids[0])));
                sifted.new.extend(rows[1].map(|_| ids[1]));
                for row in rows.into_iter().flatten() {
                    other_keys.push(key_rank(table, row, features.key())?);
                    table.draw(row, &mut shape)?;
                    sifted.edit(&shape)?;
                }
                sifted.ensure_few_differ(false)?;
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
    if is_repeated { Err("a key is repeated".into()) } else { sifted.ensure_few_differ(true).map(|()| sifted) }
}

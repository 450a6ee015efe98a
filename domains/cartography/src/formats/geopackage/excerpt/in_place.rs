//! A file that was edited in place: its other rows have the same ids, and the same bytes.

use rusqlite::{Connection, Row};

use super::{Result, Table, Tally, ensure_few_differ, key_hash};
use crate::map::Features;
use crate::shape::Shape;

/// Goes through both versions of a table in the order of their row ids, and reads the rows that differ.
pub(super) fn sieve(
    table: &Table,
    files: &[Connection; 2],
    mut features: [Features; 2],
    tally: &mut Tally,
) -> Result<()> {
    let id = table.id().ok_or("its rows have no ids")?;
    let (mut before, mut after) = (table.query(&files[0])?, table.query(&files[1])?);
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
                same_keys.push(key_hash(table, a, features[0].key())?);
                tally.same += 1;
            }
            _ => {
                tally.places.extend(rows[0].map(|_| tally.places.len() + tally.same));
                for (row, features) in rows.into_iter().zip(&mut features).filter_map(|(row, it)| Some((row?, it))) {
                    other_keys.push(key_hash(table, row, features.key())?);
                    table.add(row, 0, features, &mut shape)?;
                }
                ensure_few_differ(other_keys.len(), same_keys.len(), false)?;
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
    if is_repeated {
        Err("a key is repeated".into())
    } else {
        ensure_few_differ(other_keys.len(), same_keys.len(), true)
    }
}

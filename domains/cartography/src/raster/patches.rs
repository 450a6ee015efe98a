//! Gathers the cells that changed alike into patches, as the rows go by.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;
use geo::{MultiPolygon, Rect, unary_union};
use imvar_geometry::Sets;

/// The runs that are kept for the outlines of the patches that still grow.
const MOST_RUNS: usize = 2_000_000;
/// Nobody looks at more, and the others are added up.
const MOST_PATCHES: usize = 1000;
/// The runs that are outlined, in all. A patch past this is drawn as the box around it.
const MOST_OUTLINED: usize = 100_000;

/// What happened to some cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    /// Of heights, those of the cell that changed most. NaN is no data.
    pub(super) values: [f64; 2],
    /// How far apart those are. It is 0 between classes, and where there is no data.
    pub(super) step: f64,
    pub(super) area_m2: f64,
    pub(super) volume_m3: f64,
}

pub(super) struct Run {
    pub(super) row: u32,
    pub(super) columns: Range<u32>,
    /// Neighbours of the same kind are one patch.
    pub(super) kind: [u64; 2],
    pub(super) change: Change,
}

pub(super) struct Patch {
    pub(super) change: Change,
    /// By column and row.
    pub(super) outline: MultiPolygon,
}

/// The cells of a patch, as far as the rows have gone by.
struct Gathered {
    change: Change,
    count: u64,
    /// The row and the column of its first cell.
    first: (u32, u32),
    columns: Range<u32>,
    last_row: u32,
    /// Each with its row. `None` once they are too many to outline.
    runs: Option<Vec<(u32, Range<u32>)>>,
}

/// Only the patches that reach the latest row, and the largest of the others, are in memory.
#[derive(Default)]
pub(super) struct Patches {
    growing: Vec<Gathered>,
    /// The runs of the latest row, each with its patch's place among those that grow.
    latest: Vec<(Run, usize)>,
    ended: Vec<Gathered>,
    unlisted_m2: f64,
}

impl Patches {
    /// Every row comes in turn, with its runs from left to right.
    pub(super) fn add_row(&mut self, runs: Vec<Run>) {
        // The patches that grow come first in these, and then the runs.
        let count = self.growing.len();
        let mut sets = Sets::new(count + runs.len());
        let mut above = &self.latest[..];
        for (run, member) in runs.iter().zip(count..) {
            above = &above[above.iter().take_while(|(other, _)| other.columns.end <= run.columns.start).count()..];
            let touching = above.iter().take_while(|(other, _)| other.columns.start < run.columns.end);
            touching.filter(|(other, _)| other.kind == run.kind).for_each(|&(_, patch)| _ = sets.join(member, patch));
        }

        let (earlier, mut places) = (std::mem::take(&mut self.growing), vec![None; count + runs.len()]);
        self.latest.clear();
        for (run, member) in runs.into_iter().zip(count..) {
            let place = *places[sets.root(member)].get_or_insert(self.growing.len());
            match self.growing.get_mut(place) {
                Some(patch) => patch.absorb(Gathered::of(&run)),
                None => self.growing.push(Gathered::of(&run)),
            }
            self.latest.push((run, place));
        }
        for (member, patch) in earlier.into_iter().enumerate() {
            match places[sets.root(member)] {
                Some(place) => self.growing[place].absorb(patch),
                None => self.ended.push(patch),
            }
        }

        let most = MOST_OUTLINED.min(MOST_RUNS / self.growing.len().max(1));
        self.growing.iter_mut().for_each(|patch| _ = patch.runs.take_if(|runs| runs.len() > most));
        if self.ended.len() > 2 * MOST_PATCHES {
            self.keep_largest();
        }
    }

    /// The largest patches, largest first, and the area of all others.
    pub(super) fn finish(mut self) -> (Vec<Patch>, f64) {
        self.ended.append(&mut self.growing);
        self.keep_largest();
        self.ended.sort_by(|a, b| a.largest_first(b).then(a.first.cmp(&b.first)));
        (
            self.ended.iter().map(|patch| Patch { change: patch.change, outline: patch.outline() }).collect(),
            self.unlisted_m2,
        )
    }

    fn keep_largest(&mut self) {
        // Of patches that are alike, those that stay are from all over the raster.
        let lot = |patch: &Gathered| FixedState::default().hash_one(patch.first);
        self.ended.sort_by(|a, b| a.largest_first(b).then_with(|| lot(a).cmp(&lot(b))));
        let unlisted = self.ended.split_off(self.ended.len().min(MOST_PATCHES));
        self.unlisted_m2 += unlisted.iter().map(|patch| patch.change.area_m2).sum::<f64>();
        let mut left = MOST_OUTLINED;
        for patch in &mut self.ended {
            patch.runs.take_if(|runs| runs.len() > left);
            left -= patch.runs.as_ref().map_or(0, Vec::len);
        }
    }
}

impl Gathered {
    fn of(&Run { row, ref columns, change, .. }: &Run) -> Self {
        let (count, runs) = (columns.len() as u64, Some(vec![(row, columns.clone())]));
        Self { change, count, first: (row, columns.start), columns: columns.clone(), last_row: row, runs }
    }

    fn absorb(&mut self, other: Self) {
        let is_earlier = other.first < self.first;
        self.change = if is_earlier { other.change.and(self.change) } else { self.change.and(other.change) };
        self.count += other.count;
        self.first = self.first.min(other.first);
        self.columns = self.columns.start.min(other.columns.start)..self.columns.end.max(other.columns.end);
        self.last_row = self.last_row.max(other.last_row);
        // The shorter list is copied, so that a tall patch does not cost its height for every row.
        self.runs = self.runs.take().zip(other.runs).map(|(own, others)| {
            let (mut longer, shorter) = if own.len() < others.len() { (others, own) } else { (own, others) };
            longer.extend(shorter);
            longer
        });
    }

    /// By its cells, whose area may vary a little with the latitude, and then by how much its values changed.
    fn largest_first(&self, other: &Self) -> Ordering {
        other.count.cmp(&self.count).then(other.change.step.total_cmp(&self.change.step))
    }

    fn outline(&self) -> MultiPolygon {
        let Some(runs) = &self.runs else { return cells(self.columns.clone(), self.first.0..self.last_row + 1).into() };
        unary_union(&runs.iter().map(|(row, columns)| cells(columns.clone(), *row..row + 1)).collect::<Vec<_>>())
    }
}

impl Change {
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            values: if other.step > self.step { other.values } else { self.values },
            step: self.step.max(other.step),
            area_m2: self.area_m2 + other.area_m2,
            volume_m3: self.volume_m3 + other.volume_m3,
        }
    }
}

fn cells(columns: Range<u32>, rows: Range<u32>) -> geo::Polygon {
    let corner = |column: u32, row: u32| (f64::from(column), f64::from(row));
    Rect::new(corner(columns.start, rows.start), corner(columns.end, rows.end)).to_polygon()
}

#[cfg(test)]
mod tests {
    use geo::Area;

    use super::*;

    /// The area of each listed patch's cells and of its outline, and that of the others. A `#` is a changed cell.
    fn gathered(rows: &[&str]) -> (Vec<[f64; 2]>, f64) {
        let mut patches = Patches::default();
        for (cells, row) in rows.iter().zip(0..) {
            let (mut runs, mut start) = (Vec::new(), 0);
            for width in cells.split(' ').map(|run| run.len() as u32) {
                let change = Change { values: [1.0, 2.0], step: 0.0, area_m2: width.into(), volume_m3: 0.0 };
                runs.extend((width > 0).then_some(Run { row, columns: start..start + width, kind: [0; 2], change }));
                start += width + 1;
            }
            patches.add_row(runs);
        }
        let (listed, unlisted_m2) = patches.finish();
        (listed.iter().map(|patch| [patch.change.area_m2, patch.outline.unsigned_area()]).collect(), unlisted_m2)
    }

    #[test]
    fn arms_that_meet_are_one_patch_and_corners_that_touch_are_not() {
        let rows = ["# # #", "# # #", "#####", "#   #", " #   ", "", "##"];
        assert_eq!(gathered(&rows), (vec![[13.0; 2], [2.0; 2], [1.0; 2]], 0.0));
    }

    #[test]
    fn the_largest_patch_is_listed_however_many_come_before_it() {
        let specks = "# ".repeat(500);
        let rows = [[&specks, ""].repeat(20), vec!["###", "###"]].concat();
        let (listed, unlisted_m2) = gathered(&rows);
        assert_eq!((listed.len(), listed[0], unlisted_m2), (MOST_PATCHES, [6.0; 2], 10_000.0 - 999.0));
    }
}

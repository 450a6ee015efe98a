//! Gathers the cells that changed alike into patches, as the rows go by.

use std::ops::Range;

use geo::{MultiPolygon, Rect, unary_union};
use imvar_geometry::Sets;

/// Runs of changed cells take some 60 bytes each. Those past this are only added up.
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

#[derive(Default)]
pub(super) struct Patches {
    runs: Vec<Run>,
    sets: Sets,
    /// The first run that may still touch one to come.
    above: usize,
    unlisted_m2: f64,
}

impl Patches {
    /// Runs come by row, and from left to right.
    pub(super) fn add(&mut self, run: Run) {
        if self.runs.len() == MOST_RUNS {
            self.unlisted_m2 += run.change.area_m2;
            return;
        }
        let is_past = |it: &Run| (it.row + 1, it.columns.end) <= (run.row, run.columns.start);
        self.above += self.runs[self.above..].iter().take_while(|it| is_past(it)).count();
        let own = self.sets.add();
        let touching =
            self.runs[self.above..].iter().take_while(|it| it.row < run.row && it.columns.start < run.columns.end);
        for (other, _) in (self.above..).zip(touching).filter(|(_, it)| it.kind == run.kind) {
            self.sets.join(own, other);
        }
        self.runs.push(run);
    }

    /// The largest patches, largest first, and the area of all others.
    pub(super) fn finish(mut self) -> (Vec<Patch>, f64) {
        let mut order: Vec<_> = (0..self.runs.len()).map(|run| (self.sets.root(run) as u32, run as u32)).collect();
        order.sort_unstable();
        let runs =
            |members: &[(u32, u32)]| members.iter().map(|&(_, run)| &self.runs[run as usize]).collect::<Vec<_>>();
        let area =
            |members: &[(u32, u32)]| members.iter().map(|it| self.runs[it.1 as usize].change.area_m2).sum::<f64>();
        let mut patches: Vec<_> = order.chunk_by(|a, b| a.0 == b.0).map(|members| (area(members), members)).collect();
        patches.sort_by(|a, b| b.0.total_cmp(&a.0));
        let unlisted_m2 = self.unlisted_m2 + patches.iter().skip(MOST_PATCHES).map(|(area, _)| area).sum::<f64>();

        let mut left = MOST_OUTLINED;
        let patch = |&(_, members): &(f64, &[(u32, u32)])| {
            let runs = runs(members);
            let is_outlined = left.checked_sub(runs.len()).inspect(|&rest| left = rest).is_some();
            let change = runs[1..].iter().fold(runs[0].change, |sum, run| sum.and(run.change));
            Patch { change, outline: if is_outlined { outline(&runs) } else { around(&runs) } }
        };
        (patches.iter().take(MOST_PATCHES).map(patch).collect(), unlisted_m2)
    }
}

impl Change {
    pub(super) fn and(self, other: Self) -> Self {
        let size = |it: Self| (it.values[1] - it.values[0]).abs();
        Self {
            values: if size(other) > size(self) { other.values } else { self.values },
            area_m2: self.area_m2 + other.area_m2,
            volume_m3: self.volume_m3 + other.volume_m3,
        }
    }
}

fn cells(columns: Range<u32>, rows: Range<u32>) -> geo::Polygon {
    let corner = |column: u32, row: u32| (f64::from(column), f64::from(row));
    Rect::new(corner(columns.start, rows.start), corner(columns.end, rows.end)).to_polygon()
}

fn outline(runs: &[&Run]) -> MultiPolygon {
    unary_union(&runs.iter().map(|run| cells(run.columns.clone(), run.row..run.row + 1)).collect::<Vec<_>>())
}

fn around(runs: &[&Run]) -> MultiPolygon {
    let wider = |all: Range<u32>, run: &&Run| all.start.min(run.columns.start)..all.end.max(run.columns.end);
    cells(runs.iter().fold(runs[0].columns.clone(), wider), runs[0].row..runs[runs.len() - 1].row + 1).into()
}

//! Drill holes, buttons and buttonholes, each matched with the nearest of its kind.

use imvar_api::{Affine, Figure, Metric, Metrics, Object, Pair, Point, Role};
use imvar_geometry::match_nearest;

use crate::ACCURACY_MM;

pub(crate) const SHIFT: Metric = Metric::new("mark_shift_mm", "shift of a mark", "mm")
    .means("The largest move of a drill hole, a button, or an end of a buttonhole");
pub(crate) const LOST: Metric =
    Metric::new("marks_lost", "number of lost marks", "").means("Marks with no partner of their kind in the candidate");
pub(crate) const ADDED: Metric =
    Metric::new("marks_added", "number of new marks", "").means("Marks with no partner of their kind in the baseline");

pub(crate) fn compare(pair: Pair, out: &mut Metrics) {
    let (before, after) = (symbols(pair.baseline, Affine::IDENTITY), symbols(pair.candidate, pair.fit()));
    let matching = match_nearest(&before, &after, Symbol::distance);

    let moves = matching.pairs.iter().map(|&(i, j)| (before[i].distance(&after[j]), &before[i], &after[j]));
    if let Some((shift, was, is)) = moves.max_by(|a, b| a.0.total_cmp(&b.0)) {
        let mut annotation = out.record(pair, SHIFT, shift);
        if shift > ACCURACY_MM {
            annotation.part(was.kind).at((was.middle(), is.middle())).words(format!(
                "{} moved {} mm",
                was.kind,
                Figure(shift)
            ));
        }
    }
    for (metric, state, all, which) in
        [(LOST, "gone", &before, &matching.only_first), (ADDED, "new", &after, &matching.only_second)]
    {
        let Some(first) = which.first().map(|&index| &all[index]) else { continue };
        let kind = if which.iter().all(|&index| all[index].kind == first.kind) { first.kind } else { "mark" };
        let words = if which.len() == 1 {
            format!("{kind} is {state}")
        } else {
            format!("{} {kind}s are {state}", which.len())
        };
        out.record(pair, metric, which.len() as f64).part(kind).at(first.middle()).words(words);
    }
}

struct Symbol<'s> {
    kind: &'s str,
    /// The same point twice, unless it has a length.
    ends: [Point; 2],
}

fn symbols(piece: Object<'_>, motion: Affine) -> Vec<Symbol<'_>> {
    let marks = piece.paths_of(Role::MARK).map(|mark| (mark.label(), mark.moved(motion)));
    marks
        .filter_map(|(kind, mut points)| Some(Symbol { kind, ends: [points.clone().next()?, points.next_back()?] }))
        .collect()
}

impl Symbol<'_> {
    fn middle(&self) -> Point {
        self.ends[0].midpoint(self.ends[1])
    }

    fn distance(&self, other: &Self) -> f64 {
        let ([a, b], [c, d]) = (self.ends, other.ends);
        let either_way_round = a.distance(c).max(b.distance(d)).min(a.distance(d).max(b.distance(c)));
        if self.kind == other.kind { either_way_round } else { f64::INFINITY }
    }
}

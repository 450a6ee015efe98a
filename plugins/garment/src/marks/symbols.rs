//! Drill holes, buttons and buttonholes, each matched with one of its kind.

use std::cell::LazyCell;

use imvar_api::{Affine, Aspect, Comparison, Cover, Figure, Metric, Metrics, Object, Pair, Point, Role};
use imvar_geometry::{assign, is_carried};

use super::ACCURACY_MM;
use crate::stretches::{SLACK_MM, stretches};

pub(super) const SHIFT: Metric = Metric::new("mark_shift_mm", "shift of a mark", "mm")
    .means("The largest move of a drill hole, a button, or an end of a buttonhole")
    .covering(Cover::Lines(Role::MARK));
pub(super) const LOST: Metric = Metric::new("marks_lost", "number of lost marks", "")
    .means("Marks with no partner of their kind in the candidate")
    .covering(Cover::Lines(Role::MARK));
pub(super) const ADDED: Metric = Metric::new("marks_added", "number of new marks", "")
    .means("Marks with no partner of their kind in the baseline")
    .covering(Cover::Lines(Role::MARK));

pub(super) const SIZE: Metric = Metric::new("mark_size_change_mm", "change in the size of a hole", "mm")
    .means("The largest change in the diameter of a drill hole")
    .covering(Cover::Lines(Role::MARK));

pub(super) fn compare(comparison: &Comparison, pair: Pair, out: &mut Metrics) {
    let (before, after) = (symbols(pair.baseline, Affine::IDENTITY), symbols(pair.candidate, pair.fit()));
    let matching = assign(&before, &after, SLACK_MM / 2.0, Symbol::distance);

    let stretches = LazyCell::new(|| stretches(pair));
    let moves = matching.pairs.iter().map(|&(i, j)| (before[i].distance(&after[j]), &before[i], &after[j]));
    let (carried, others): (Vec<_>, Vec<_>) = moves.partition(|(shift, was, is)| {
        *shift > ACCURACY_MM && is_carried(&stretches, was.middle(), is.middle(), SLACK_MM)
    });
    // Marks that a moved seam takes along must not hide one that moved by itself.
    for (moves, is_carried) in [(others, false), (carried, true)] {
        let Some((shift, was, is)) = moves.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        let mut annotation = out.record(pair, SHIFT, shift);
        if shift > ACCURACY_MM {
            annotation.phrase("{} moved {} mm", &[&was.kind, &Figure(shift)]);
            annotation.part(was.kind).at((was.middle(), is.middle()));
        }
        if is_carried {
            annotation.explained_by("deviation_mm");
        }
    }
    let sizes = matching.pairs.iter().map(|&(i, j)| (&before[i], after[j].diameter - before[i].diameter));
    let sizes = sizes.filter(|_| comparison.both_state(Aspect::HoleSizes));
    if let Some((was, change)) = sizes.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) {
        let mut annotation = out.record(pair, SIZE, change);
        if change.abs() > ACCURACY_MM {
            let [old, new] = [was.diameter, was.diameter + change].map(Figure);
            annotation.phrase("{} {} → {} mm across", &[&was.kind, &old, &new]);
            annotation.field("diameter_mm").change_from(was.diameter).part(was.kind).at(was.middle());
        }
    }
    for (metric, state, all, which) in
        [(LOST, "gone", &before, &matching.only_first), (ADDED, "new", &after, &matching.only_second)]
    {
        let Some(first) = which.first().map(|&index| &all[index]) else { continue };
        let kind = if which.iter().all(|&index| all[index].kind == first.kind) { first.kind } else { "mark" };
        let mut annotation = out.record(pair, metric, which.len() as f64);
        match which.len() {
            1 => annotation.phrase("{} is {}", &[&kind, &state]),
            count => annotation.phrase("{} {}s are {}", &[&count, &kind, &state]),
        };
        annotation.part(kind).kind(state).at(first.middle());
    }
}

struct Symbol<'s> {
    kind: &'s str,
    /// The same point twice, unless it has a length.
    ends: [Point; 2],
    /// 0 if it is only a place.
    diameter: f64,
}

fn symbols(piece: Object<'_>, motion: Affine) -> Vec<Symbol<'_>> {
    let marks = piece.details_of(Role::MARK).filter_map(|(mark, strokes)| {
        let ends = [mark.moved(motion).next()?, mark.moved(motion).next_back()?];
        let radii = strokes.iter().flat_map(|stroke| stroke.moved(motion)).map(|point| point.distance(ends[0]));
        Some(Symbol { kind: mark.label(), ends, diameter: 2.0 * radii.fold(0.0, f64::max) })
    });
    marks.collect()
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

//! Lines that lie on others. They add no ink, and show only in how much is drawn.

use imvar_engine::{RestChange, RestEvent, RestWeight};
use imvar_geometry::length;

use super::LIMIT_MM;
use super::marks::{Duty, Ink, Mark};
use super::terms::Terms;
use crate::sheet::Purpose;

/// A line that is named a fold lies on an edge, so its loss shows only in how much is drawn.
pub(super) fn has_lost_a_fold(inks: &[Ink; 2]) -> bool {
    let folds = inks.each_ref().map(|ink| {
        let is_a_fold = |group: usize| ink.source.meanings[group].said() == Some(Purpose::Fold);
        drawn_length(ink, is_a_fold)
    });
    let lost = folds[0] - folds[1];
    // The other version may have it without its name, and as dashes that are fills. Those make up over half of a line.
    let with_fills = |ink: &Ink| {
        let fills = ink.marks.iter().filter(|mark| mark.is_fill && !mark.stroke.pen.is_rebuilt);
        drawn_length(ink, |_| true) + fills.map(|fill| length(&fill.points) / 2.0).sum::<f64>()
    };
    lost.abs() > 2.0 * LIMIT_MM && (with_fills(&inks[0]) - with_fills(&inks[1])) / lost > 0.5
}

fn drawn_length(ink: &Ink, counts: impl Fn(usize) -> bool) -> f64 {
    // Of dashes that are drawn as fills, the line that they make counts.
    let is_a_line = |mark: &Mark| !mark.is_fill && (mark.duty == Duty::Required || mark.stroke.pen.is_rebuilt);
    let lines = ink.marks.iter().filter(|mark| is_a_line(mark) && counts(mark.stroke.pen.group));
    lines.map(|mark| length(&mark.points)).sum()
}

/// How much longer all the lines of the candidate are, if that is more than flattening their curves anew can do.
fn surplus(inks: &[Ink; 2]) -> Option<f64> {
    const RESAMPLING: f64 = 5e-4;
    let [before, after] = inks.each_ref().map(|ink| drawn_length(ink, |_| true));
    Some(after - before).filter(|more| more.abs() > RESAMPLING * before + 4.0 * LIMIT_MM)
}

/// A line that lay on another, in a colour or a dash of its own, is only style.
pub(super) fn redrawn(inks: &[Ink; 2], terms: &Terms) -> Option<RestChange> {
    let surplus = surplus(inks).filter(|_| terms.is_one_format && !terms.have_other_symbols)?;
    let mut change = RestChange::of_ink(RestEvent::Redrawn, "line");
    (change.weight, change.amount) = (RestWeight::Incidental, Some((surplus.abs(), "mm")));
    Some(change)
}

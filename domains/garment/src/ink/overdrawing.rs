//! Lines that lie on others. They add no ink, and show only in how much is drawn.

use std::cell::LazyCell;

use imvar_engine::{RestChange, RestEvent, RestWeight};
use imvar_geometry::{Boxes, bounds, length};
use kurbo::Rect;

use super::coverage::Way;
use super::layout::Layout;
use super::marks::{Duty, Ink, Mark};
use super::terms::Terms;
use super::{LIMIT_MM, SIDES};
use crate::sheet::Purpose;

/// The boxes of each version's lines that are named folds, and that the other lacks. Such a line lies on an edge, so its
/// loss shows only in how much is drawn there.
pub(super) fn lost_folds(layout: &Layout) -> [Vec<Rect>; 2] {
    let inks = layout.inks;
    let folds = inks.each_ref().map(|ink| {
        let is_a_fold = |mark: &&Mark| ink.source.meanings[mark.stroke.pen.group].said() == Some(Purpose::Fold);
        Drawn::new(ink.marks.iter().filter(|mark| is_a_fold(mark) && is_a_line(mark)))
    });
    // The other version may have a fold without its name.
    let all = LazyCell::new(|| inks.each_ref().map(|ink| Drawn::new(ink.marks.iter())));
    SIDES.map(|side| {
        let is_lost = |fold: &&&Mark| {
            let (place, reach) =
                (layout.outlines[side].place(&fold.points, fold.block), fold.stroke.pen.width_mm + LIMIT_MM);
            let is_lost_by = |way: &Way| {
                let areas = [fold.bounds, bounds(fold.points.iter().map(|&point| way.motion * point))];
                let [here, there] = areas.map(|area| area.inflate(reach, reach));
                // Dashes that are fills make up over half of their line.
                let lacks_it = |drawn: &[Drawn; 2]| {
                    2.0 * (drawn[side].length_in(here) - drawn[1 - side].length_in(there)) > length(&fold.points)
                };
                lacks_it(&folds) && lacks_it(&all)
            };
            layout.ways(side, &place, fold.bounds, fold.duty).iter().all(is_lost_by)
        };
        folds[side].marks.iter().filter(is_lost).map(|fold| fold.bounds).collect()
    })
}

/// Some marks, to be found by place.
struct Drawn<'m> {
    marks: Vec<&'m Mark<'m>>,
    boxes: Boxes,
}

impl<'m> Drawn<'m> {
    fn new(marks: impl Iterator<Item = &'m Mark<'m>>) -> Self {
        let marks: Vec<_> =
            marks.filter(|mark| is_a_line(mark) || (mark.is_fill && !mark.stroke.pen.is_rebuilt)).collect();
        Self { boxes: Boxes::new(marks.iter().map(|mark| mark.bounds)), marks }
    }

    /// Of those that lie wholly in an area. A fill may be a dash, which is half as long as its edge.
    fn length_in(&self, area: Rect) -> f64 {
        let near = self.boxes.overlapping(area).map(|number| self.marks[number]);
        let within = near.filter(|mark| mark.stroke.ink().iter().flatten().all(|&point| area.contains(point)));
        within.map(|mark| length(&mark.points) / if mark.is_fill { 2.0 } else { 1.0 }).sum()
    }
}

/// Of dashes that are drawn as fills, the line that they make counts.
fn is_a_line(mark: &Mark) -> bool {
    !mark.is_fill && (mark.duty == Duty::Required || mark.stroke.pen.is_rebuilt)
}

/// How much longer all the lines of the candidate are, if that is more than flattening their curves anew can do.
fn surplus(inks: &[Ink; 2]) -> Option<f64> {
    const RESAMPLING: f64 = 5e-4;
    let drawn =
        |ink: &Ink| ink.marks.iter().filter(|mark| is_a_line(mark)).map(|mark| length(&mark.points)).sum::<f64>();
    let [before, after] = inks.each_ref().map(drawn);
    Some(after - before).filter(|more| more.abs() > RESAMPLING * before + 4.0 * LIMIT_MM)
}

/// A line that lay on another, in a colour or a dash of its own, is only style.
pub(super) fn redrawn(inks: &[Ink; 2], terms: &Terms) -> Option<RestChange> {
    let surplus = surplus(inks).filter(|_| terms.is_one_format && !terms.have_other_symbols)?;
    let mut change = RestChange::of_ink(RestEvent::Redrawn, "line");
    (change.weight, change.amount) = (RestWeight::Incidental, Some((surplus.abs(), "mm")));
    Some(change)
}

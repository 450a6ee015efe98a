//! What white means. On a colour it is ink. On the bare paper it can only hide what was drawn before.

use imvar_geometry::{Boxes, Segments};
use kurbo::{Line, Rect};

use crate::{Drawing, Ink, Label, Stroke, Unread, digest};

/// Bounds the work for each white shape. Past it, the shape counts as hiding something.
const MOST_BENEATH: usize = 64;

/// What is painted in white, by its place in the drawing.
#[derive(Default)]
pub(crate) struct Whites {
    pub(crate) strokes: Vec<usize>,
    pub(crate) labels: Vec<Label>,
}

impl Whites {
    pub(crate) fn settle(self, drawing: &mut Drawing) {
        if self.strokes.is_empty() && self.labels.is_empty() {
            return;
        }
        // A sheet with nothing but white on it is meant for a dark screen.
        let is_dark = self.strokes.len() == drawing.strokes.len();
        let strokes = &drawing.strokes;
        let boxes = Boxes::new(strokes.iter().map(|stroke| stroke.bounds));
        let is_on_colour = |area: Rect, before: usize| {
            let holds = |fill: &Stroke| fill.pen.is_filled && fill.bounds.contains_rect(area);
            is_dark || boxes.overlapping(area).any(|other| other < before && holds(&strokes[other]))
        };
        for label in self.labels {
            if is_on_colour(Rect::from_points(label.at, label.at), strokes.len()) {
                drawing.labels.push(label);
            } else {
                drawing.unread.push(Unread::new("white text", digest(label.text), label.group));
            }
        }

        // What becomes of each: `None` if it does nothing at all.
        let mut inks: Vec<_> = strokes.iter().map(|stroke| Some(stroke.pen.ink)).collect();
        for &index in self.strokes.iter().filter(|&&index| !is_on_colour(strokes[index].bounds, index)) {
            let white = &strokes[index];
            let is_coloured = |other: &usize| *other < index && self.strokes.binary_search(other).is_err();
            let beneath: Vec<_> = boxes.overlapping(white.bounds).filter(is_coloured).take(MOST_BENEATH + 1).collect();
            let area = Segments::new(white.points.iter().copied());
            let hides = beneath.len() > MOST_BENEATH || beneath.iter().any(|&other| enters(&strokes[other], &area));
            inks[index] = (hides || white.pen.ink != Ink::FillOnly).then_some(Ink::Paper);
        }
        let mut inks = inks.into_iter();
        drawing.strokes.retain_mut(|stroke| inks.next().flatten().map(|ink| stroke.pen.ink = ink).is_some());
    }
}

fn enters(line: &Stroke, area: &Segments) -> bool {
    let mut crosses = false;
    line.points.windows(2).for_each(|ends| area.crossings(Line::new(ends[0], ends[1]), |_| crosses = true));
    crosses || area.encloses(line.start())
}

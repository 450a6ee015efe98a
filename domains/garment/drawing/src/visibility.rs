//! Decides what shows, by paint order and by contrast with what lies under it.
//!
//! A reader numbers all that it paints, and hands over each area that it fills. A place on a line shows if the paper
//! would look different there without the line. A place on the edge of a fill shows if its two sides differ.

use std::cell::{Cell, LazyCell};
use std::rc::Rc;

use imvar_engine::ReadError;
use imvar_geometry::{Boxes, bounds};
use kurbo::{Line, PathEl, Point, Rect, Vec2};

use crate::area::{Area, FillRule, Rings, split_runs};
use crate::clip::Clip;
use crate::paint::{Paint, Tone};
use crate::{Drawing, Letter, Stroke, StrokeStyle, Unread};

/// How far beside an edge the paper is looked at.
const BESIDE_MM: f64 = 0.01;
/// How many times a file may ask whether a place is in a fill. A page of text as outlines on a tint takes a million.
const MOST_TESTS: usize = 200_000_000;

/// How a stroke, a letter or a picture was painted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Painting {
    /// What has a higher number lies over it.
    pub(crate) order: u32,
    /// The paint along it.
    pub(crate) line: Option<Paint>,
    /// The fill that it is an edge of.
    pub(crate) fill: Option<u32>,
    /// Whether it is on a layer that is off or does not print.
    pub(crate) is_off: bool,
}

impl Default for Painting {
    fn default() -> Self {
        Self { order: 0, line: Some(Paint::BLACK), fill: None, is_off: false }
    }
}

/// The fills of one page, in the order in which they are painted.
#[derive(Default)]
pub(crate) struct Canvas {
    fills: Vec<Fill>,
    /// By order, the clip of each thing that was painted.
    clips: Vec<Option<Rc<Clip>>>,
}

struct Fill {
    order: u32,
    paint: Paint,
    bounds: Rect,
    largest_ring_mm: f64,
    /// Most fills lie over and under nothing, and are never asked what is in them.
    area: LazyCell<Area, Box<dyn FnOnce() -> Area>>,
}

impl Fill {
    /// A dot or an arrowhead. A line that runs into one is still there, whichever of them is on top, and in whatever colour.
    fn is_a_symbol(&self) -> bool {
        /// The diagonal of a coat button.
        const LARGEST_MM: f64 = 25.0;
        self.largest_ring_mm <= LARGEST_MM && self.paint.shows_on_paper()
    }
}

impl Canvas {
    /// The order of the next thing that is painted.
    pub(crate) fn next(&mut self, clip: Option<&Rc<Clip>>) -> u32 {
        self.clips.push(clip.cloned());
        self.clips.len() as u32 - 1
    }

    /// Fills some rings, and returns the number of the fill.
    pub(crate) fn fill(&mut self, order: u32, paint: Paint, rings: Rings, rule: FillRule) -> u32 {
        let (bounds, largest_ring_mm) = (rings.bounds, rings.largest_mm);
        let area: Box<dyn FnOnce() -> Area> = Box::new(move || rings.area(rule));
        self.fills.push(Fill { order, paint, bounds, largest_ring_mm, area: LazyCell::new(area) });
        self.fills.len() as u32 - 1
    }

    /// How many fills it has.
    pub(crate) fn len(&self) -> usize {
        self.fills.len()
    }

    /// Lets the fills from some number on show what is under them.
    pub(crate) fn fade_from(&mut self, first: usize) {
        self.fills[first..].iter_mut().for_each(|fill| fill.paint = fill.paint.faded(Paint::SEE_THROUGH));
    }

    /// Lets a line hide what it is painted over, if it is white or as wide as a marker pen.
    pub(crate) fn cover_with(&mut self, line: &Stroke) {
        const MARKER_PEN_MM: f64 = 5.0;
        const ACCURACY_MM: f64 = 0.02;
        let Painting { order, line: Some(paint), is_off: false, .. } = line.pen.painting else { return };
        if line.pen.style != StrokeStyle::Solid || (paint.shows_on_paper() && line.pen.width_mm < MARKER_PEN_MM) {
            return;
        }
        let path = [PathEl::MoveTo(line.start())].into_iter().chain(line.points.iter().map(|&to| PathEl::LineTo(to)));
        let pen = kurbo::Stroke::new(line.pen.width_mm).with_caps(kurbo::Cap::Butt);
        let outline = kurbo::stroke(path, &pen, &kurbo::StrokeOpts::default(), ACCURACY_MM);
        let mut rings: Vec<Vec<Point>> = Vec::new();
        kurbo::flatten(outline, ACCURACY_MM, |element| match (element, rings.last_mut()) {
            (PathEl::LineTo(to), Some(ring)) => ring.push(to),
            (PathEl::ClosePath, Some(ring)) => ring.push(ring[0]),
            _ => rings.extend(element.end_point().map(|start| vec![start])),
        });
        if !rings.is_empty() {
            self.fill(order, paint, rings.into(), FillRule::NonZero);
        }
    }

    /// Gives each stroke the ink that shows of it, and takes out the letters and the pictures that do not show.
    ///
    /// What is painted under the same clip as a fill is judged as if there were no clip, since its reader cuts it.
    pub(crate) fn develop(&self, drawing: &mut Drawing, page: Option<Rect>) -> Result<(), ReadError> {
        let is_dark = is_for_a_dark_screen(drawing);
        let paper = Paper {
            canvas: self,
            tone: if is_dark { Tone::BLACK } else { Tone::WHITE },
            boxes: Boxes::new(self.fills.iter().map(|fill| fill.bounds)),
            tests: Cell::new(0),
        };
        let background = page.filter(|&page| self.starts_with_a_background(page, drawing)).map(|_| 0);
        for stroke in &mut drawing.strokes {
            let Painting { line, fill, is_off, .. } = stroke.pen.painting;
            if is_off || (line.is_none() && fill == background) {
                stroke.partial_ink = Some(Vec::new());
            } else {
                paper.develop(stroke);
            }
            if paper.tests.get() > MOST_TESTS {
                return Err(ReadError::new("it has too many fills on top of each other to tell what shows"));
            }
        }
        drawing.labels.retain_mut(|label| {
            let reach = Letter::RISE * label.size_mm;
            let area = bounds(label.letters.iter().map(|letter| letter.centre)).inflate(reach, reach);
            let near = paper.fills_near(area, |_| true);
            let shows = |letter: &Letter| paper.letter_shows(&near, letter, reach);
            // On bare paper, letters of one paint all show or none does.
            let is_of_one_paint = label.letters.windows(2).all(|pair| pair[0].painting.line == pair[1].painting.line);
            let is_on_a_fill = |letter: &Letter| near.iter().any(|fill| fill.bounds.contains(letter.centre));
            let is_bare = !label.letters.iter().any(is_on_a_fill);
            (is_bare
                && is_of_one_paint
                && label.letters.first().is_some_and(|it| paper.line_shows(&[], it.painting, it.centre)))
                || label.retain_letters(shows)
        });
        drawing.unread.retain(|unread| unread.painting.is_none_or(|painting| paper.picture_shows(unread, painting)));
        drawing.unread.extend(is_dark.then(|| Unread::new("white ink for a dark screen", 0, 0)));
        Ok(())
    }

    /// Whether the first fill only gives the page its colour: it covers the page, and closed lines are drawn on it.
    fn starts_with_a_background(&self, page: Rect, drawing: &Drawing) -> bool {
        let page = page.inflate(-Clip::SLACK_MM, -Clip::SLACK_MM);
        let covers_page = |fill: &Fill| {
            fill.bounds.contains_rect(page) && !fill.area.rings.iter().flatten().any(|&corner| page.contains(corner))
        };
        self.fills.first().is_some_and(|fill| fill.paint.colour.is_some() && covers_page(fill))
            && drawing.strokes.iter().any(|stroke| stroke.is_ring() && stroke.pen.painting.line.is_some())
    }
}

/// Whether there are lines, and all on the sheet is white.
fn is_for_a_dark_screen(drawing: &Drawing) -> bool {
    drawing.strokes.iter().all(|stroke| stroke.pen.is_white)
        && drawing.strokes.iter().any(|stroke| stroke.pen.painting.line.is_some())
        && drawing.unread.iter().all(|unread| unread.painting.is_none())
}

struct Paper<'c> {
    canvas: &'c Canvas,
    tone: Tone,
    boxes: Boxes,
    tests: Cell<usize>,
}

impl<'c> Paper<'c> {
    /// The fills that count and may reach into an area, from the bottom up.
    fn fills_near(&self, area: Rect, counts: impl Fn(&Fill) -> bool) -> Vec<&'c Fill> {
        let near = self.boxes.overlapping(area).inspect(|_| self.tests.update(|tests| tests + 1));
        let mut near: Vec<_> = near.filter(|&index| counts(&self.canvas.fills[index])).collect();
        near.sort_unstable();
        near.into_iter().map(|index| &self.canvas.fills[index]).collect()
    }

    fn develop(&self, stroke: &mut Stroke) {
        /// With more fills near a stroke, each of its segments looks up its own.
        const FEW_FILLS: usize = 8;
        let (painting, reach) = (stroke.pen.painting, stroke.pen.width_mm / 2.0 + BESIDE_MM);
        let own = painting.fill.map(|fill| &self.canvas.fills[fill as usize]);
        let is_a_plain_line = painting.line.is_some_and(Paint::shows_on_paper);
        let bears_on_it = |fill: &Fill| {
            fill.order != painting.order
                && own.is_none_or(|own| own.order != fill.order)
                && !(is_a_plain_line && fill.is_a_symbol())
        };
        let others_near = |area: Rect| self.fills_near(area.inflate(reach, reach), bears_on_it);
        // A fill closes its shape, whether or not the line around it does.
        let closing = own.filter(|_| !stroke.is_ring() && painting.line.is_some() && stroke.pen.is_filled);
        let closing = closing.filter(|own| own.area.edge.is_within(stroke.end().midpoint(stroke.start()), BESIDE_MM));
        let near = others_near(stroke.bounds);
        if near.is_empty() && closing.is_none() {
            let shows = |paint: Paint| self.tone.painted(paint, 0).contrasts(self.tone);
            if !painting.line.is_some_and(shows) && !own.is_some_and(|own| shows(own.paint)) {
                stroke.partial_ink = Some(Vec::new());
            }
            return;
        }

        let visible_runs = |points: &[Point], painting: Painting| {
            let near_span = |span: Line| match near.len() {
                ..=FEW_FILLS => std::borrow::Cow::Borrowed(&near[..]),
                _ => others_near(Rect::from_points(span.p0, span.p1)).into(),
            };
            let crossings = |segment: Line, shares: &mut Vec<f64>| {
                // An edge that is flush with the segment does not cross it, but what leaves that edge crosses beside it.
                let aside = (segment.p1 - segment.p0).normalize().turn_90() * BESIDE_MM;
                let area = Rect::from_points(segment.p0, segment.p1).inflate(BESIDE_MM, BESIDE_MM);
                for fill in near_span(segment).iter().filter(|fill| fill.bounds.overlaps(area)) {
                    for shape in [&*fill.area].into_iter().chain(self.clips_of(fill, painting).flatten()) {
                        for probe in [segment + aside, segment - aside] {
                            shape.edge.crossings(probe, |hit| shares.push(hit.along));
                        }
                    }
                }
            };
            let shows = |span: Line| {
                let (near, middle) = (near_span(span), span.midpoint());
                let left = Some((span.p1 - span.p0).normalize().turn_90()).filter(|left| left.is_finite());
                let left = left.unwrap_or(Vec2::new(0.0, 1.0));
                // Just inside its two edges, so that a line of the same width hides it.
                let half_width = left * (0.45 * stroke.pen.width_mm).max(BESIDE_MM);
                [middle + half_width, middle - half_width].iter().any(|&side| self.line_shows(&near, painting, side))
                    || own.is_some_and(|own| self.edge_shows(&near, own, painting, middle, left * BESIDE_MM))
            };
            split_runs(points, crossings, shows)
        };
        let (mut ink, mut is_as_it_was) = (Vec::new(), closing.is_none());
        for line in stroke.ink() {
            let runs = visible_runs(line, painting).inspect(|_| is_as_it_was = false);
            ink.extend(runs.unwrap_or_else(|| vec![line.clone()]));
        }
        if closing.is_some() {
            let edge = vec![stroke.end(), stroke.start()];
            ink.extend(visible_runs(&edge, Painting { line: None, ..painting }).unwrap_or_else(|| vec![edge]));
        }
        if !is_as_it_was {
            stroke.partial_ink = Some(ink);
        }
    }

    fn line_shows(&self, near: &[&Fill], painting: Painting, place: Point) -> bool {
        let Some(paint) = painting.line else { return false };
        let (under, over) = near.split_at(near.partition_point(|fill| fill.order <= painting.order));
        let below = self.tone_at(self.tone, under, painting, place);
        let [with, without] = [below.painted(paint, painting.order), below];
        self.tone_at(with, over, painting, place).contrasts(self.tone_at(without, over, painting, place))
    }

    /// A letter is hidden by what is white if its middle is. Other ink must hide all of it, and be more than a symbol.
    fn letter_shows(&self, near: &[&Fill], letter: &Letter, reach: f64) -> bool {
        let Letter { painting, centre, .. } = *letter;
        if self.line_shows(near, painting, centre) {
            return true;
        }
        let without =
            |is_left_out: fn(&Fill) -> bool| near.iter().copied().filter(|fill| !is_left_out(fill)).collect::<Vec<_>>();
        let (white, large) = (without(|fill| fill.paint.shows_on_paper()), without(Fill::is_a_symbol));
        let around = [(0.0, 0.0), (reach, 0.0), (-reach, 0.0), (0.0, reach), (0.0, -reach)];
        self.line_shows(&white, painting, centre)
            && around.iter().any(|&step| self.line_shows(&large, painting, centre + Vec2::from(step)))
    }

    fn edge_shows(&self, near: &[&Fill], own: &Fill, painting: Painting, place: Point, aside: Vec2) -> bool {
        let (under, over) = near.split_at(near.partition_point(|fill| fill.order < own.order));
        let inward = if own.area.contains(place + aside) { aside } else { -aside };
        let inside = self.tone_at(self.tone, under, painting, place + inward).painted(own.paint, own.order);
        let inside = self.tone_at(inside, over, painting, place + inward);
        inside.contrasts(self.tone_at(self.tone, near, painting, place - inward))
    }

    fn picture_shows(&self, picture: &Unread, painting: Painting) -> bool {
        let area = bounds(picture.frame.iter().copied());
        let (near, centre) = (self.fills_near(area, |fill| fill.order != painting.order), area.center());
        let mut places = picture.frame.iter().map(|corner| corner.lerp(centre, 0.01)).chain([centre]);
        !painting.is_off && places.any(|place| self.line_shows(&near, painting, place))
    }

    /// A tone, once those of some fills that reach a place are painted over it.
    fn tone_at(&self, tone: Tone, fills: &[&Fill], subject: Painting, place: Point) -> Tone {
        self.tests.set(self.tests.get() + fills.len());
        let reaches = |fill: &&&Fill| {
            fill.bounds.contains(place)
                && fill.area.contains(place)
                && self.clips_of(fill, subject).all(|shapes| shapes.iter().any(|shape| shape.contains(place)))
        };
        fills.iter().filter(reaches).fold(tone, |tone, fill| tone.painted(fill.paint, fill.order))
    }

    /// The levels of a fill's clip that do not clip the subject too.
    fn clips_of(&self, fill: &Fill, subject: Painting) -> impl Iterator<Item = &'c [Area]> + use<'c> {
        let canvas = self.canvas;
        let [own, subjects] = [fill.order, subject.order].map(|order| canvas.clips[order as usize].as_deref());
        own.into_iter().flat_map(move |clip| clip.levels_beyond(subjects))
    }
}

#[cfg(test)]
mod tests {
    use imvar_geometry::length;

    use crate::{Options, svg};

    /// The length of all the ink that shows in an SVG of 200 by 200 mm, and its letters.
    fn shown(content: &str) -> (u32, String) {
        let file = format!(r#"<svg width="200mm" height="200mm" viewBox="0 0 200 200">{content}</svg>"#);
        let drawing = svg::read(file.as_bytes(), &Options::default()).unwrap();
        let ink = drawing.strokes.iter().flat_map(crate::Stroke::ink).map(|line| length(line)).sum::<f64>();
        (ink.round() as u32, drawing.labels.iter().map(|label| label.text.as_str()).collect())
    }

    const LINE: &str = r#"<path d="M0 50H100" stroke="black"/>"#;

    #[test]
    fn a_later_fill_hides_a_line_and_an_earlier_one_does_not() {
        let patch = r#"<rect x="30" y="30" width="40" height="40" fill="white"/>"#;
        assert_eq!(shown(&format!("{LINE}{patch}")).0, 60);
        assert_eq!(shown(&format!("{patch}{LINE}")).0, 100);
        assert_eq!(shown(&format!("{LINE}{}", patch.replace("/>", r#" opacity="0.5"/>"#))).0, 100);
    }

    #[test]
    fn a_line_needs_contrast_with_what_is_under_it() {
        let on_black = |colour| format!(r#"<rect y="30" width="40" height="40"/>{}"#, LINE.replace("black", colour));
        assert_eq!(shown(&on_black("black")).0, 160 + 60);
        assert_eq!(shown(&on_black("white")).0, 160 - 2 + 40, "the line is 1 mm wide where it leaves the square");
        assert_eq!(shown(&on_black("red")).0, 160 + 100);
    }

    #[test]
    fn a_white_line_erases_and_fills_of_one_colour_merge() {
        assert_eq!(shown(&format!(r#"{LINE}<path d="M60 50H120" stroke="white" stroke-width="2"/>"#)).0, 60);
        assert_eq!(shown(r#"<rect width="40" height="40"/><rect x="40" width="40" height="40"/>"#).0, 240);
    }

    #[test]
    fn letters_are_hidden_one_by_one() {
        let text = r#"<text x="10" y="50" font-size="10">on no fold</text>"#;
        let patch = r#"<rect x="23" y="30" width="13" height="40" fill="white"/>"#;
        assert_eq!(shown(&format!("{text}{patch}")).1, "on fold");
    }
}

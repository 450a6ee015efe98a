//! Cuts lines, text and pictures down to the part that a clip path or a viewport lets through.

use std::rc::Rc;

use imvar_geometry::bounds;
use kurbo::{Line, Point, Rect};

use crate::area::{Area, FillRule, ring_around, split_runs};
use crate::{Label, Stroke, StrokeStyle, Unread};

/// The part of the sheet that shows.
pub(crate) struct Clip {
    /// What is inside any of these shows.
    shapes: Vec<Area>,
    /// It must be inside this one too.
    outer: Option<Rc<Self>>,
}

impl Clip {
    /// A line this far outside still shows by its width, and one on the very edge does not fall apart by rounding.
    pub(crate) const SLACK_MM: f64 = 0.5;
    /// The edge of a fill has no width, so it has room only for rounding.
    const FILL_SLACK_MM: f64 = 0.02;

    pub(crate) fn new(shapes: Vec<Area>, outer: Option<Rc<Self>>) -> Rc<Self> {
        Rc::new(Self { shapes, outer })
    }

    pub(crate) fn of_ring(ring: Vec<Point>, outer: Option<Rc<Self>>) -> Rc<Self> {
        Self::new(vec![Area::new(vec![ring], FillRule::NonZero)], outer)
    }

    /// Whether all of an area shows.
    pub(crate) fn holds(&self, area: Rect) -> bool {
        self.areas().all(|shape| shape.rings.iter().flatten().all(|&corner| !area.contains(corner)))
            && ring_around(area).into_iter().all(|corner| self.shows(corner))
    }

    pub(crate) fn shows(&self, point: Point) -> bool {
        self.is_within(point, Self::SLACK_MM)
    }

    fn is_within(&self, point: Point, slack: f64) -> bool {
        let reaches = |shape: &Area| shape.contains(point) || shape.edge.is_within(point, slack);
        self.levels().all(|level| level.shapes.iter().any(reaches))
    }

    /// The runs of a line that show, or `None` if all of it does. A fill also shows the edge that cuts it.
    fn runs(&self, points: &[Point], is_fill: bool) -> Option<Vec<Vec<Point>>> {
        let slack = if is_fill { Self::FILL_SLACK_MM } else { Self::SLACK_MM };
        let shows = |span: Line| [span.midpoint(), span.p0, span.p1].iter().all(|&at| self.is_within(at, slack));
        let crossings = |segment, shares: &mut Vec<f64>| {
            self.areas().for_each(|shape| shape.edge.crossings(segment, |hit| shares.push(hit.along)));
        };
        let mut runs = split_runs(points, crossings, shows)?;
        if is_fill {
            let fill = Area::new(vec![points.to_vec()], FillRule::NonZero);
            for ring in self.areas().flat_map(|shape| &shape.rings) {
                let crossings = |segment, shares: &mut Vec<f64>| {
                    fill.edge.crossings(segment, |hit| shares.push(hit.along));
                    crossings(segment, shares);
                };
                let inside = split_runs(ring, crossings, |span| fill.contains(span.midpoint()) && shows(span));
                runs.extend(inside.unwrap_or_else(|| vec![ring.clone()]));
            }
        }
        Some(runs)
    }

    /// What shows of some lines.
    pub(crate) fn cut_lines(&self, lines: &[Vec<Point>]) -> Vec<Vec<Point>> {
        lines.iter().flat_map(|line| self.runs(line, false).unwrap_or_else(|| vec![line.clone()])).collect()
    }

    /// What shows of a stroke.
    pub(crate) fn cut(&self, stroke: Stroke) -> Vec<Stroke> {
        let Some(runs) = self.runs(&stroke.points, stroke.pen.style == StrokeStyle::FillOnly) else {
            return vec![stroke];
        };
        let mut parts: Vec<_> = runs.into_iter().map(|run| Stroke::new(run, 1, stroke.pen.clone())).collect();
        if let Some(ink) = &stroke.partial_ink {
            let mut ink = self.cut_lines(ink);
            parts.iter_mut().for_each(|part| part.partial_ink = Some(std::mem::take(&mut ink)));
        }
        parts
    }

    /// What shows of a line of text.
    pub(crate) fn cut_label(&self, mut label: Label) -> Option<Label> {
        label.retain_letters(|letter| self.shows(letter.centre)).then_some(label)
    }

    /// Blanks the pixels of a picture that do not show.
    pub(crate) fn cut_picture(&self, picture: &mut Unread) {
        if let Some(pixels) = &mut picture.pixels
            && !self.holds(bounds(picture.frame.iter().copied()))
        {
            pixels.retain(&picture.frame, |place| self.shows(place));
        }
    }

    /// About the work of cutting one segment.
    pub(crate) fn cost(&self) -> usize {
        self.areas().count()
    }

    /// The shapes of each level, from the inside out, up to the first level that another clip has too.
    pub(crate) fn levels_beyond<'c>(&'c self, other: Option<&'c Self>) -> impl Iterator<Item = &'c [Area]> {
        let is_shared = move |level| other.is_some_and(|other| other.levels().any(|own| std::ptr::eq(own, level)));
        self.levels().take_while(move |&level| !is_shared(level)).map(|level| &level.shapes[..])
    }

    fn levels(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |clip| clip.outer.as_deref())
    }

    fn areas(&self) -> impl Iterator<Item = &Area> {
        self.levels().flat_map(|clip| &clip.shapes)
    }
}

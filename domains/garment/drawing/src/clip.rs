//! Cuts lines down to the part that a clip path or a viewport lets through.

use std::rc::Rc;

use imvar_geometry::Segments;
use kurbo::{Line, Point, Rect};

use crate::{Ink, Label, Stroke, Unread, digest};

/// The part of the sheet that shows.
pub(crate) struct Clip {
    /// What is inside any of these shapes. Each is its rings, and their segments.
    shapes: Vec<(Vec<Vec<Point>>, Segments)>,
    /// It must be inside this one too.
    outer: Option<Rc<Self>>,
}

impl Clip {
    /// A line this far outside still shows by its width, and one on the very edge does not fall apart by rounding.
    pub(crate) const SLACK_MM: f64 = 0.5;

    pub(crate) fn new(shapes: Vec<Vec<Vec<Point>>>, outer: Option<Rc<Self>>) -> Rc<Self> {
        let index = |rings: Vec<Vec<Point>>| {
            let segments = Segments::of_all(rings.iter().map(|ring| ring.iter().copied()));
            (rings, segments)
        };
        Rc::new(Self { shapes: shapes.into_iter().map(index).collect(), outer })
    }

    pub(crate) fn rectangle(Rect { x0, y0, x1, y1 }: Rect) -> Rc<Self> {
        Self::new(vec![vec![[(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)].map(Point::from).into()]], None)
    }

    /// Whether all of an area shows.
    pub(crate) fn holds(&self, area: Rect) -> bool {
        let is_clear = |(rings, _): &(Vec<Vec<Point>>, _)| rings.iter().flatten().all(|&corner| !area.contains(corner));
        let Rect { x0, y0, x1, y1 } = area;
        self.edges().all(is_clear)
            && [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].into_iter().all(|it| self.shows(it.into()))
    }

    pub(crate) fn shows(&self, point: Point) -> bool {
        self.distance(point) <= Self::SLACK_MM
    }

    /// How far a point is outside; 0 if it shows.
    pub(crate) fn distance(&self, point: Point) -> f64 {
        let outside = |(_, edge): &(_, Segments)| if edge.encloses(point) { 0.0 } else { edge.distance(point) };
        let own = |clip: &Self| clip.shapes.iter().map(outside).fold(f64::INFINITY, f64::min);
        self.levels().map(own).fold(0.0, f64::max)
    }

    /// The stretches of a line that show, or `None` if all of it does. A fill also shows the edge that cuts it.
    fn parts(&self, points: &[Point], is_fill: bool) -> Option<Vec<Vec<Point>>> {
        let edges: Vec<_> = self.edges().map(|(_, edge)| edge).collect();
        let mut parts = stretches(points, &edges, |point| self.shows(point))?;
        if is_fill {
            let fill = Segments::new(points.iter().copied());
            let shows = |point| fill.encloses(point) && self.shows(point);
            for ring in self.edges().flat_map(|(rings, _)| rings) {
                parts.extend(stretches(ring, &[&fill], shows).unwrap_or_else(|| vec![ring.clone()]));
            }
        }
        Some(parts)
    }

    /// What shows of a stroke.
    pub(crate) fn cut(&self, stroke: Stroke) -> Vec<Stroke> {
        match self.parts(&stroke.points, stroke.pen.ink == Ink::FillOnly) {
            Some(parts) => parts.into_iter().map(|part| Stroke::new(part, 1, stroke.pen.clone())).collect(),
            None => vec![stroke],
        }
    }

    /// Puts a line of text where it belongs: nowhere if it is clipped away, and among the unread if part of it may be.
    pub(crate) fn sort(clip: Option<&Self>, label: Label, shown: &mut Vec<Label>, unread: &mut Vec<Unread>) {
        // Without the font, all that is known is that no letter is further from the anchor than this.
        let reach = label.up.length() * label.text.len() as f64;
        match clip.map_or(0.0, |clip| clip.distance(label.at)) {
            0.0 => shown.push(label),
            far if far > reach && reach > 0.0 => {}
            _ => unread.push(Unread::new("clipped text", digest(label.text), label.group)),
        }
    }

    /// About the work of cutting one segment.
    pub(crate) fn cost(&self) -> usize {
        self.edges().count()
    }

    fn levels(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |clip| clip.outer.as_deref())
    }

    fn edges(&self) -> impl Iterator<Item = &(Vec<Vec<Point>>, Segments)> {
        self.levels().flat_map(|clip| &clip.shapes)
    }
}

/// Splits a line where it crosses the edges, and keeps what shows. `None` if all of it does.
fn stretches(points: &[Point], edges: &[&Segments], shows: impl Fn(Point) -> bool) -> Option<Vec<Vec<Point>>> {
    if let [dot] = *points {
        return (!shows(dot)).then(Vec::new);
    }
    let (mut parts, mut is_whole, mut shares) = (Vec::<Vec<Point>>::new(), true, Vec::new());
    for ends in points.windows(2) {
        shares.clear();
        shares.extend([0.0, 1.0]);
        edges.iter().for_each(|edge| edge.crossings(Line::new(ends[0], ends[1]), |hit| shares.push(hit.along)));
        shares.sort_by(f64::total_cmp);
        for span in shares.windows(2) {
            let [from, to] =
                [span[0], span[1]].map(|share| if share < 1.0 { ends[0].lerp(ends[1], share) } else { ends[1] });
            match parts.last_mut() {
                _ if !shows(from.midpoint(to)) => is_whole = false,
                Some(part) if part.last() == Some(&from) => part.push(to),
                _ => parts.push(vec![from, to]),
            }
        }
    }
    // A ring that is cut once is one line, wherever it started.
    if !is_whole && parts.len() > 1 && parts[0].first() == parts[parts.len() - 1].last() {
        let first = parts.remove(0);
        parts.last_mut().into_iter().for_each(|last| last.extend(&first[1..]));
    }
    (!is_whole).then_some(parts)
}

//! One unbroken line, and what it is drawn with.

use imvar_geometry::{Segments, bounds, centre};
use kurbo::{Point, Rect, Vec2};

use crate::Dashes;
use crate::visibility::Painting;

/// Ends this near each other are one point: exporters round to 0.01 mm, and relative coordinates add that up.
pub const TOUCHING_MM: f64 = 0.1;

/// One unbroken line. Whoever knows more of it than the file says may give it another type of pen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stroke<P = Pen> {
    /// At least one, with no two in a row the same. A ring repeats its first.
    pub points: Vec<Point>,
    /// The box around its points.
    pub bounds: Rect,
    /// The centre of mass of its line.
    pub centre: Point,
    size: f64,
    /// How many lines and curves the file draws it with.
    pub segments: usize,
    /// All else that is known of it.
    pub pen: P,
    /// What shows of it, unless that is just its points.
    pub(crate) partial_ink: Option<Vec<Vec<Point>>>,
}

/// All that the file says of a stroke besides its points.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct Pen {
    /// How it shows.
    pub style: StrokeStyle,
    /// The width of its line. Of a fill, the mean width of its whole shape, which tells a line that was turned into one.
    pub width_mm: f64,
    /// The lengths of its dashes, if the file says.
    pub dashes: Option<Dashes>,
    /// The number of a plotter's pen or knife.
    pub tool: Option<u32>,
    /// A number that is the same for the same colour or pen, within one file.
    pub colour: u64,
    /// Whether its inside is painted, in any colour but the paper's.
    pub is_filled: bool,
    /// Whether the file has only its dashes, so that its end is known no better than to a gap.
    pub is_rebuilt: bool,
    /// Whether it is filled with a pattern, as squared paper is.
    pub is_tiled: bool,
    /// Its place in [`Drawing::groups`](crate::Drawing::groups). Only the strokes of one element share a group.
    pub group: usize,
    /// The group of the placed symbol that it is part of.
    pub symbol: Option<usize>,
    /// Where it is, if a marker draws it at an end of another line.
    pub tip: Option<Tip>,
    /// Its `data-seam` attribute. A path that has one is read even if nothing paints it.
    pub seam: Option<String>,
    /// What a DXF's point has besides its place.
    pub pointer: Option<Pointer>,
    /// Whether it would not show on bare paper.
    pub(crate) is_white: bool,
    pub(crate) painting: Painting,
}

/// An end of a line that has a marker.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tip {
    /// The line's group.
    pub line: usize,
    /// Whether it is the line's start.
    pub is_start: bool,
    /// Its place.
    pub at: Point,
    /// The line's width, if the marker's size follows that.
    pub width: Option<f64>,
}

/// How a stroke shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum StrokeStyle {
    /// An unbroken line.
    #[default]
    Solid,
    /// With a number that is the same for the same pattern of dashes.
    Dashed(u64),
    /// A filled shape with no line around it.
    FillOnly,
}

/// The angle, the z and the thickness of a point, by which a DXF for cutting gives the shape of a cut there.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pointer {
    /// A unit vector.
    pub heading: Vec2,
    /// Its z.
    pub depth: f64,
    /// Its thickness.
    pub width: f64,
}

impl<P> Stroke<P> {
    /// A stroke through at least one point, closed if it comes back to its start.
    pub fn new(mut points: Vec<Point>, segments: usize, pen: P) -> Self {
        /// Any nearer, and the direction from one point to the next is rounding error.
        const SAME_MM: f64 = 1e-6;
        /// A gap that is a larger share of a tiny stroke is meant.
        const GAP_SHARE: f64 = 0.1;
        points.dedup_by(|a, b| a.distance_squared(*b) < SAME_MM * SAME_MM);
        let centre = centre([&points[..]]);
        let size = 2.0 * points.iter().map(|point| point.distance_squared(centre)).fold(0.0, f64::max).sqrt();
        if let [first, _, _, .., last] = &mut points[..]
            && first.distance(*last) <= TOUCHING_MM.min(GAP_SHARE * size)
        {
            *last = *first;
        }
        Self { bounds: bounds(points.iter().copied()), points, centre, size, segments, pen, partial_ink: None }
    }

    /// The lines that show of it: itself, the parts that nothing hides, or the dashes that it was rebuilt from.
    pub fn ink(&self) -> &[Vec<Point>] {
        self.partial_ink.as_deref().unwrap_or(std::slice::from_ref(&self.points))
    }

    /// Whether some of it shows, and some does not.
    pub fn is_partly_hidden(&self) -> bool {
        self.partial_ink.as_ref().is_some_and(|ink| !ink.is_empty())
    }

    /// The same line elsewhere.
    pub(crate) fn shifted(mut self, by: Vec2) -> Self {
        self.points.iter_mut().chain(self.partial_ink.iter_mut().flatten().flatten()).for_each(|point| *point += by);
        Self { bounds: self.bounds + by, centre: self.centre + by, ..self }
    }

    /// The same line with another pen.
    pub fn map_pen<Q>(self, change: impl FnOnce(P) -> Q) -> Stroke<Q> {
        let Self { points, bounds, centre, size, segments, pen, partial_ink } = self;
        Stroke { points, bounds, centre, size, segments, pen: change(pen), partial_ink }
    }

    /// Its segments, indexed to say what lies near it or in it.
    pub fn edge(&self) -> Segments {
        Segments::new(self.points.iter().copied())
    }

    /// Whether it ends where it starts.
    pub fn is_ring(&self) -> bool {
        self.points.len() > 3 && self.start() == self.end()
    }

    /// Its first point.
    pub fn start(&self) -> Point {
        self.points[0]
    }

    /// Its last point.
    pub fn end(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    /// The diameter of the circle about its centre that holds it: a rectangle's diagonal, however that is turned.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// Whether these are its points, but perhaps for the one that closes it.
    pub(crate) fn is_drawn_by(&self, points: &[Point]) -> bool {
        (points.len()..=points.len() + 1).contains(&self.points.len())
            && self.points.iter().zip(points).all(|(own, other)| own.distance(*other) <= TOUCHING_MM)
    }

    /// Joins its end to its start, and returns the width of the gap.
    pub fn close(&mut self) -> f64 {
        let gap = self.start().distance(self.end());
        if gap > 0.0 {
            self.points.push(self.start());
        }
        gap
    }
}

/// The length of a box's diagonal.
pub fn diagonal(bounds: Rect) -> f64 {
    bounds.size().to_vec2().length()
}

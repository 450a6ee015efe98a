//! A sheet of lines and text in millimetres, with y upward, before anything is known to be a piece.

use crate::plotter::Subpath;
use imvar_geometry::bounds;
use kurbo::{Affine, PathEl, Point, Rect, Shape, Vec2};

/// Ends this near each other are one point: exporters round to 0.01 mm, and relative coordinates add that up.
pub(crate) const TOUCHING_MM: f64 = 0.1;
/// A kilometre. Past this a coordinate is a generator's accident, and its curves would take millions of points.
const FARTHEST_MM: f64 = 1e6;
/// A graded nest of 150 pieces has some 30,000.
const MOST_POINTS: usize = 4_000_000;

#[derive(Debug, Default)]
pub(crate) struct Drawing {
    pub(crate) strokes: Vec<Stroke>,
    pub(crate) labels: Vec<Label>,
    /// The file's own nesting. A parent comes before its children.
    pub(crate) groups: Vec<Group>,
    pub(crate) page: Option<Rect>,
    points: usize,
}

#[derive(Debug)]
pub(crate) struct Group {
    pub(crate) parent: Option<usize>,
    /// Its id, if a person seems to have chosen it.
    pub(crate) name: Option<String>,
}

/// What a line is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    SeamLine,
    CutLine,
    Notch,
    Grain,
    Fold,
    InnerLine,
    DrillHole,
    /// A logo, a scale box, a dimension.
    Nothing,
}

/// One unbroken line.
#[derive(Clone, Debug)]
pub(crate) struct Stroke {
    /// At least one, with no two in a row the same. A ring repeats its first.
    pub(crate) points: Vec<Point>,
    pub(crate) bounds: Rect,
    /// How many lines and curves the file draws it with.
    pub(crate) segments: usize,
    pub(crate) pen: Pen,
}

/// All that the file says of a stroke besides its points.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pen {
    pub(crate) ink: Ink,
    /// Whether it has an arrowhead or another marker at each end.
    pub(crate) has_arrows: bool,
    /// What the shop's settings say that it is. This is final.
    pub(crate) claim: Option<Purpose>,
    /// What its names suggest. This counts only where the geometry agrees.
    pub(crate) hint: Option<Purpose>,
    /// The name of the seam that it traces.
    pub(crate) seam: Option<String>,
    pub(crate) group: Option<usize>,
    /// The group of the placed symbol that it is part of.
    pub(crate) symbol: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ink {
    #[default]
    Solid,
    /// With a number that is the same for the same pattern of dashes.
    Dashed(u64),
    /// A filled shape with no line around it.
    FillOnly,
}

/// One line of text.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) text: String,
    pub(crate) at: Point,
    /// From the foot of its letters to their top. Zero for a caption that follows a line.
    pub(crate) up: Vec2,
    pub(crate) group: Option<usize>,
    /// Whether it stands where the format keeps a piece's name.
    pub(crate) is_title: bool,
}

impl Label {
    /// A label with single spaces between its words; `None` if it has no words.
    pub(crate) fn new(text: &str, at: Point, up: Vec2, group: Option<usize>) -> Option<Self> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        (!text.is_empty()).then_some(Self { text, at, up, group, is_title: false })
    }
}

impl Purpose {
    /// The purpose that a class, id or layer is named for. Only the whole name counts: a "logo patch" is a piece.
    pub(crate) fn suggested_by(name: &str) -> Option<Self> {
        const LONGEST: usize = 16;
        let letters = name.bytes().filter(u8::is_ascii_alphabetic).take(LONGEST);
        let (mut word, mut length) = ([0; LONGEST], 0);
        for letter in letters {
            word[length] = letter.to_ascii_lowercase();
            length += 1;
        }
        Some(match &word[..length] {
            b"seam" | b"seamline" | b"seamlines" | b"sew" | b"sewline" | b"stitchline" | b"stitchingline" => {
                Self::SeamLine
            }
            b"sa" | b"allowance" | b"seamallowance" | b"cut" | b"cutline" | b"cutlines" | b"cuttingline" => {
                Self::CutLine
            }
            b"notch" | b"notches" | b"bnotch" | b"passmark" | b"passmarks" => Self::Notch,
            b"grain" | b"grainline" | b"grainlines" => Self::Grain,
            b"fold" | b"foldline" | b"cutonfold" | b"onfold" | b"mirrorline" => Self::Fold,
            b"logo" | b"watermark" | b"scalebox" | b"miniscale" | b"testsquare" | b"calibration" | b"pageframe"
            | b"titleblock" | b"dimension" | b"dimensions" | b"dimensionfrom" | b"dimensionto" => Self::Nothing,
            _ => return None,
        })
    }
}

impl Stroke {
    /// A stroke through the points, closed if it comes back to its start.
    pub(crate) fn new(mut points: Vec<Point>, segments: usize, pen: Pen) -> Self {
        /// Any nearer, and the direction from one point to the next is rounding error.
        const SAME_MM: f64 = 1e-6;
        points.dedup_by(|a, b| a.distance_squared(*b) < SAME_MM * SAME_MM);
        let bounds = bounds(points.iter().copied());
        if let [first, _, _, .., last] = &mut points[..]
            && first.distance(*last) <= TOUCHING_MM.min(diagonal(bounds) / 10.0)
        {
            *last = *first;
        }
        Self { points, bounds, segments, pen }
    }

    pub(crate) fn is_ring(&self) -> bool {
        self.points.len() > 3 && self.start() == self.end()
    }

    pub(crate) fn start(&self) -> Point {
        self.points[0]
    }

    pub(crate) fn end(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    /// The diagonal of its box.
    pub(crate) fn size(&self) -> f64 {
        diagonal(self.bounds)
    }

    /// Joins its end to its start, and returns the width of the gap.
    pub(crate) fn close(&mut self) -> f64 {
        let gap = self.start().distance(self.end());
        if gap > 0.0 {
            self.points.push(self.start());
        }
        gap
    }
}

pub(crate) fn diagonal(bounds: Rect) -> f64 {
    bounds.size().to_vec2().length()
}

impl Drawing {
    pub(crate) fn group(&mut self, parent: Option<usize>, name: Option<String>) -> usize {
        self.groups.push(Group { parent, name });
        self.groups.len() - 1
    }

    /// Hands over what has been drawn. Its points still count against the limit.
    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self { points: self.points, ..Self::default() })
    }

    /// Adds one subpath, with its curves turned into points. An error is the rest of a sentence about the path.
    pub(crate) fn add(&mut self, subpath: &Subpath, to_sheet: Affine, pen: Pen) -> Result<(), String> {
        let segments = subpath.segments;
        // A fill closes its shape, whether or not the path does.
        let closing = (pen.ink == Ink::FillOnly).then_some(PathEl::ClosePath);
        let subpath =
            &subpath.elements.iter().map(|&element| to_sheet * element).chain(closing).collect::<Vec<_>>()[..];
        let extent = control_bounds(subpath);
        if !subpath.iter().all(PathEl::is_finite) {
            return Err("has a coordinate that is not a finite number. Was a measurement missing?".into());
        }
        if [extent.x0, extent.y0, extent.x1, extent.y1].iter().any(|edge| edge.abs() > FARTHEST_MM) {
            return Err("reaches more than a kilometre from the origin. Was something divided by zero?".into());
        }

        let mut tolerance = None;
        let mut points: Vec<Point> = Vec::with_capacity(subpath.len());
        for &element in subpath {
            match (element, points.last()) {
                (PathEl::MoveTo(point) | PathEl::LineTo(point), _) => points.push(point),
                (PathEl::ClosePath, _) => points.extend(points.first().copied()),
                (curve, Some(&from)) => {
                    let tolerance = *tolerance.get_or_insert_with(|| flatness(subpath, diagonal(extent)));
                    kurbo::flatten([PathEl::MoveTo(from), curve], tolerance, |line| points.extend(line.end_point()));
                }
                (_, None) => {}
            }
            if self.points + points.len() > MOST_POINTS {
                return Err(format!("takes the sheet past the limit of {} million points", MOST_POINTS / 1_000_000));
            }
        }
        if !points.is_empty() {
            self.points += points.len();
            self.strokes.push(Stroke::new(points, segments, pen));
        }
        Ok(())
    }
}

/// The box around a path's points and handles.
pub(crate) fn control_bounds(path: &[PathEl]) -> Rect {
    path.iter().fold(bounds([]), |extent, element| match *element {
        PathEl::MoveTo(end) | PathEl::LineTo(end) => extent.union_pt(end),
        PathEl::QuadTo(handle, end) => extent.union_pt(handle).union_pt(end),
        PathEl::CurveTo(first, second, end) => extent.union_pt(first).union_pt(second).union_pt(end),
        PathEl::ClosePath => extent,
    })
}

/// How far the points may stray from a curve.
///
/// Chords cut off two thirds of this times their length. So a share of the area over the perimeter keeps the area,
/// and with it the length, within that share of the truth, however small or slim the shape.
fn flatness(subpath: &[PathEl], size: f64) -> f64 {
    const SHARE: f64 = 1e-4;
    const COARSEST_MM: f64 = 0.01;
    const FINEST_MM: f64 = 1e-4;
    /// Nothing smaller is a piece; of a symbol, only the place and the rough shape matter.
    const SYMBOL_MM: f64 = 12.0;
    if size < SYMBOL_MM {
        return size / 200.0 + FINEST_MM;
    }
    let perimeter = subpath.perimeter(size / 100.0);
    let is_closed = subpath.last() == Some(&PathEl::ClosePath)
        || subpath
            .last()
            .and_then(PathEl::end_point)
            .zip(subpath[0].end_point())
            .is_some_and(|(a, b)| a.distance(b) < 1.0);
    let breadth = if is_closed { subpath.area().abs() / perimeter } else { perimeter / 4.0 };
    (SHARE * breadth).clamp(FINEST_MM, COARSEST_MM)
}

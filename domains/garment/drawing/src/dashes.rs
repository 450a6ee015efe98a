//! A dashed line that a program has drawn as one filled shape for each dash, as Chromium does in a PDF.

use imvar_geometry::{length, signed_area};
use kurbo::Point;

use crate::sharpen::redrawn;
use crate::{Pen, Stroke, StrokeStyle, digest};

/// Fewer are as likely to be an ellipsis, or the holes of a button.
const FEWEST: usize = 6;
/// No line of a pattern is wider.
const WIDEST_MM: f64 = 2.1;
const LONGEST_GAP_MM: f64 = 12.0;
/// Dashes of one line are as wide as each other, and as far apart, to within this share.
const UNEVEN: f64 = 0.3;

/// The longest stretches of a pattern of dashes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Dashes {
    /// The longest dash or gap.
    pub longest_mm: f64,
    /// The longest gap.
    pub gap_mm: f64,
}

impl Dashes {
    /// `None` if the pattern is empty. One of an odd count is repeated, so that each of its lengths is a gap once.
    pub(crate) fn of(pattern_mm: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let twice = pattern_mm.clone().chain(pattern_mm);
        Some(Self { longest_mm: twice.clone().reduce(f64::max)?, gap_mm: twice.skip(1).step_by(2).reduce(f64::max)? })
    }
}

/// The lines that the rings of one filled path are the dashes of, or else the rings themselves.
pub(crate) fn joined(rings: Vec<Stroke>) -> Vec<Stroke> {
    lines(&rings).unwrap_or(rings)
}

fn lines(rings: &[Stroke]) -> Option<Vec<Stroke>> {
    if rings.len() < FEWEST {
        return None;
    }
    let dashes: Vec<_> = rings.iter().map(Dash::of).collect::<Option<_>>()?;
    let width = median(dashes.iter().map(|dash| dash.width));
    let gap = median(dashes.windows(2).map(|pair| pair[0].gap_to(&pair[1])));
    let is_even = |value: f64, usual: f64| (value - usual).abs() <= UNEVEN * usual;
    let even = dashes.windows(2).filter(|it| is_even(it[0].width, width) && is_even(it[0].gap_to(&it[1]), gap));
    // The others are cut short by an end, or lie round a corner.
    if width > WIDEST_MM || gap > LONGEST_GAP_MM || 4 * even.count() < 3 * dashes.len() {
        return None;
    }
    let (size, longest_gap) = (median(rings.iter().map(Stroke::size)), 2.0 * gap + width);
    let style = StrokeStyle::Dashed(digest([size, gap].map(|length| (5.0 * length).round() as u64)));
    let mut fills = rings.iter().map(|ring| ring.points.clone());
    let line = |dashes: &[Dash]| {
        let mut points: Vec<Point> = Vec::new();
        for (index, dash) in dashes.iter().enumerate() {
            let [a, b] = dash.ends;
            let is_reversed = match (points.last(), dashes.get(index + 1)) {
                (Some(last), _) => last.distance(b) < last.distance(a),
                (None, next) => next.is_some_and(|next| next.distance(a) < next.distance(b)),
            };
            points.extend(if is_reversed { [b, a] } else { [a, b] });
        }
        let is_closed = dashes.len() >= FEWEST && points[0].distance(points[points.len() - 1]) <= longest_gap;
        let (earlier, last) = dashes.split_at(dashes.len() - 1);
        let ends_in_a_gap = earlier.iter().any(|whole| is_even(last[0].length(), whole.length()));
        match points[..] {
            [first, ..] if is_closed => points.push(first),
            // A line whose last dash is whole ends somewhere in the gap after it.
            [.., before, end] if ends_in_a_gap && before != end => {
                points.push(end + (end - before).normalize() * gap / 2.0);
            }
            _ => {}
        }
        let points = redrawn(&points, width / 10.0, size + gap + width);
        let (width_mm, pattern) = (width, Dashes::of([size, longest_gap].into_iter()));
        let pen = Pen { style, width_mm, dashes: pattern, is_filled: false, is_rebuilt: true, ..rings[0].pen.clone() };
        let mut line = Stroke::new(points, 1, pen);
        line.partial_ink = Some(fills.by_ref().take(dashes.len()).collect());
        line
    };
    Some(dashes.chunk_by(|a, b| a.gap_to(b) <= longest_gap).map(line).collect())
}

struct Dash {
    /// The middle of its line, half a width in from each end.
    ends: [Point; 2],
    width: f64,
}

impl Dash {
    fn of(ring: &Stroke) -> Option<Self> {
        // Those of a rectangle with this area and this perimeter.
        let (area, half) = (signed_area(&ring.points).abs(), length(&ring.points) / 2.0);
        let width = (half - (half * half - 4.0 * area).max(0.0).sqrt()) / 2.0;
        let farthest =
            |from: Point| ring.points.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
        let first = farthest(ring.centre)?;
        let end = |tip: Point| {
            let near = ring.points[1..].iter().filter(|point| point.distance(tip) <= 1.1 * width);
            let bounds = imvar_geometry::bounds(near.copied().chain([tip]));
            bounds.center()
        };
        (ring.is_ring() && width > 0.0).then_some(Self { ends: [end(first), end(farthest(first)?)], width })
    }

    fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    fn distance(&self, point: Point) -> f64 {
        self.ends[0].distance(point).min(self.ends[1].distance(point))
    }

    fn gap_to(&self, other: &Self) -> f64 {
        self.distance(other.ends[0]).min(self.distance(other.ends[1]))
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

//! The ink of one version, whether it is pixels or lines.

use imvar_drawing::{Label, Letter, Scan, Stroke, StrokeStyle, diagonal};
use imvar_geometry::{Boxes, Segments, bounds, length, stations};
use kurbo::{Circle, Point, Rect, Shape};

use crate::aama;
use crate::rest::Kind;
use crate::source::Source;

/// About how far apart the places are.
pub(super) const SPACING_MM: f64 = 0.4;

pub(super) struct Cloud<'s> {
    /// Those at which the other version must have ink too.
    pub(super) places: Vec<Place>,
    /// The text of a vector file, of which a raster must have some ink at each letter.
    pub(super) labels: Vec<&'s Label>,
    ink: Ink<'s>,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) at: Point,
    /// How much further off than the tolerance that ink may be, as it is from the gap of a dashed line.
    pub(super) slack_mm: f64,
}

enum Ink<'s> {
    Pixels(&'s Scan),
    Lines(Box<Lines>),
}

/// The ink of a vector file.
struct Lines {
    segments: Segments,
    /// By segment.
    half_widths: Vec<f64>,
    widest: f64,
    /// Where a raster may have any ink: in a fill or a picture, and around a letter whose shape the file leaves to a font.
    areas: Vec<Area>,
    area_boxes: Boxes,
}

enum Area {
    /// With a margin, in millimetres.
    Ring(Segments, f64),
    Disc(Circle),
}

impl<'s> Cloud<'s> {
    pub(super) fn of(source: &'s Source) -> Self {
        if let Some(scan) = &source.drawing.scan {
            let places = scan.places(SPACING_MM).into_iter().map(|at| Place { at, slack_mm: 0.0 }).collect();
            return Self { places, labels: Vec::new(), ink: Ink::Pixels(scan) };
        }
        let labels = source.drawing.labels.iter().filter(|label| is_required(source, label.group, label.at)).collect();
        Self { places: places_of_lines(source), labels, ink: Ink::Lines(Box::new(Lines::of(source))) }
    }

    pub(super) fn is_raster(&self) -> bool {
        matches!(self.ink, Ink::Pixels(_))
    }

    /// The nearest of its lines or pixels, if that is within reach.
    pub(super) fn nearest(&self, place: Point, reach_mm: f64) -> Option<Point> {
        match &self.ink {
            Ink::Pixels(scan) => scan.nearest(place, reach_mm),
            Ink::Lines(lines) => {
                lines.segments.nearest(place).filter(|own| own.distance <= reach_mm).map(|own| own.point)
            }
        }
    }

    /// As [`Self::nearest`], but in the middle of a raster's line. Places that are content anywhere within its width would
    /// hold a fit back.
    pub(super) fn nearest_line(&self, place: Point, reach_mm: f64) -> Option<Point> {
        let nearest = self.nearest(place, reach_mm)?;
        Some(if let Ink::Pixels(scan) = &self.ink { scan.middle_of_line(nearest) } else { nearest })
    }

    pub(super) fn has_ink_near(&self, place: Point, reach_mm: f64) -> bool {
        let Ink::Lines(lines) = &self.ink else { return self.nearest(place, reach_mm).is_some() };
        let is_on_a_wide_line = || {
            let mut is_on_one = false;
            lines.segments.within(place, reach_mm + lines.widest, |segment, share| {
                let line = lines.segments.lines()[segment];
                is_on_one |= line.p0.lerp(line.p1, share).distance(place) <= reach_mm + lines.half_widths[segment];
            });
            is_on_one
        };
        let is_in = |area: usize| match &lines.areas[area] {
            Area::Ring(ring, margin) => ring.encloses(place) || ring.is_within(place, margin + reach_mm),
            Area::Disc(disc) => disc.center.distance(place) <= disc.radius + reach_mm,
        };
        lines.segments.is_within(place, reach_mm)
            || is_on_a_wide_line()
            || lines.area_boxes.near(place, reach_mm).any(is_in)
    }
}

/// Whether a raster must have some ink of a vector file.
fn is_required(source: &Source, group: usize, place: Point) -> bool {
    let mut covers = source.drawing.tiling.iter().flat_map(|tiling| &tiling.covers);
    !(matches!(source.meanings[group].aside, Some((Kind::Ignored | Kind::Tiling, _)))
        || (source.has_aama_layers && aama::is_a_reference(&source.drawing.groups[group]))
        || covers.any(|cover| cover.contains(place)))
}

/// Where each letter is, with the slack that its shape needs.
pub(super) fn places_of_letters(label: &Label) -> impl Iterator<Item = Place> {
    label.letters.iter().filter(|letter| letter.is_sure).map(|letter| place_of_letter(label, letter))
}

fn place_of_letter(label: &Label, letter: &Letter) -> Place {
    /// In sizes of the font: from the middle of a letter to the corner of a capital.
    const RADIUS: f64 = 0.7;
    /// Common fonts differ in width by up to this share, which adds up along a line.
    const DRIFT: f64 = 0.2;
    let drift = if label.is_estimated { DRIFT * letter.centre.distance(label.at) } else { 0.0 };
    Place { at: letter.centre, slack_mm: RADIUS * label.size_mm + drift }
}

fn places_of_lines(source: &Source) -> Vec<Place> {
    let (drawing, mut places) = (&source.drawing, Vec::new());
    for stroke in drawing.strokes.iter().filter(|stroke| is_required(source, stroke.pen.group, stroke.centre)) {
        // A line may end in a gap.
        let slack_mm = stroke.pen.dashes.filter(|_| !stroke.pen.is_rebuilt).map_or(0.0, |dashes| dashes.longest_mm);
        for line in stroke.ink() {
            let along = stations(line, (length(line) / SPACING_MM) as usize).map(|station| station.point);
            places.extend(along.chain([line[0], line[line.len() - 1]]).map(|at| Place { at, slack_mm }));
        }
    }
    // A picture must have left some ink.
    for picture in drawing.unread.iter().filter(|unread| unread.pixels.is_some() && !unread.frame.is_empty()) {
        let frame = bounds(picture.frame.iter().copied());
        let place = Place { at: frame.center(), slack_mm: diagonal(frame) / 2.0 };
        places.extend(is_required(source, picture.group, place.at).then_some(place));
    }
    places
}

impl Lines {
    fn of(source: &Source) -> Self {
        /// In sizes of the font: how far a letter may be from its outline, since a printer may set it in a font of its own.
        const OTHER_FONT: f64 = 0.1;
        let drawing = &source.drawing;
        let (mut lines, mut areas) = (Vec::<(Vec<Point>, f64)>::new(), Vec::new());
        for stroke in &drawing.strokes {
            let half_width = if stroke.pen.style == StrokeStyle::FillOnly { 0.0 } else { stroke.pen.width_mm / 2.0 };
            lines.extend(stroke.ink().iter().map(|line| (line.clone(), half_width)));
            areas.extend(is_a_blot(stroke).then(|| Area::Ring(Segments::new(stroke.points.iter().copied()), 0.0)));
        }
        for label in &drawing.labels {
            for letter in &label.letters {
                let Place { at, slack_mm } = place_of_letter(label, letter);
                let margin = if label.is_estimated { 0.0 } else { OTHER_FONT * label.size_mm };
                match letter.outline().or_else(|| label.room_for(letter).map(|ring| vec![ring])) {
                    Some(rings) => areas.extend(rings.into_iter().map(|ring| Area::Ring(Segments::new(ring), margin))),
                    None => areas.push(Area::Disc(Circle::new(at, slack_mm))),
                }
            }
        }
        let frames = drawing.unread.iter().filter(|unread| unread.pixels.is_some());
        areas.extend(frames.map(|picture| Area::Ring(Segments::new(picture.frame.iter().copied()), 0.0)));

        let numbered: Vec<_> = lines.iter().zip(0..).map(|((line, _), number)| (&line[..], number)).collect();
        let (segments, numbers) = Segments::of_numbered_lines(&numbered);
        let half_widths: Vec<_> = numbers.into_iter().map(|number| lines[number].1).collect();
        let area_boxes = Boxes::new(areas.iter().map(Area::bounds));
        Self { segments, widest: half_widths.iter().copied().fold(0.0, f64::max), half_widths, areas, area_boxes }
    }
}

/// Whether a stroke is filled, and too small to be a piece. The tint of a piece is no excuse for what is drawn on it.
fn is_a_blot(stroke: &Stroke) -> bool {
    const LARGEST_MM: f64 = 60.0;
    stroke.pen.is_filled && !stroke.ink().is_empty() && stroke.size() <= LARGEST_MM
}

impl Area {
    fn bounds(&self) -> Rect {
        match self {
            Self::Ring(ring, margin) => ring.bounds().inflate(*margin, *margin),
            Self::Disc(disc) => disc.bounding_box(),
        }
    }
}

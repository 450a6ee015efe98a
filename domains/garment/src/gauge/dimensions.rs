//! What is measured on a piece that lies on its template.

use imvar_api::Role;
use imvar_api::piece::{SLACK_MM, WIDEST_ALLOWANCE_MM};
use imvar_engine::{Dimension, Fact, Measure, Number};
use imvar_geometry::{Border, Segments, length, stations};
use kurbo::{Point, Vec2};

use super::template::Placed;

const SEAM: Measure = Measure::seam("seam_length_mm");
const STRETCH: Measure = Measure::new("edge_length_mm", "mm", ["shorter", "longer"]);
const BOW: Measure = Measure::new("bow_mm", "mm", ["further in", "further out"]);
const ALLOWANCE: Measure = Measure::new("allowance_mm", "mm", ["narrower", "wider"]);
const GRAIN: Measure = Measure::new("grain_deg", "°", ["further clockwise", "further anticlockwise"]);
const PERIMETER: Measure = Measure::new("perimeter_mm", "mm", ["shorter", "longer"]);
const INNER_LINES: Measure = Measure::new("inner_lines_mm", "mm", ["shorter", "longer"]);
const EXTENTS: [Measure; 2] =
    [Measure::new("width_mm", "mm", ["narrower", "wider"]), Measure::new("height_mm", "mm", ["shorter", "taller"])];
const POSITIONS: [Measure; 2] = [
    Measure::position("across_mm", ["further left", "further right"]),
    Measure::position("up_mm", ["lower", "higher"]),
];

/// A seam's distance from its chord is taken at so many places, evenly along it.
pub(super) const BOWS: [&str; 5] =
    ["near its start", "before its middle", "at its middle", "after its middle", "near its end"];

/// What a number is, as far as the drawing of the expected piece needs to know.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Bearing {
    /// Of a landmark, along an axis.
    Position(usize, usize),
    /// Of the seam between two landmarks, at one of [`BOWS`].
    Bow([usize; 2], usize),
    Other,
}

impl Placed<'_> {
    pub(super) fn numbers(&self) -> Vec<(Bearing, Number)> {
        let (figure, back) = (self.figure, self.turn.inverse());
        let axes = [Point::new(1.0, 0.0), Point::new(0.0, 1.0)].map(|axis| (back * axis).to_vec2());
        let mut numbers = Vec::new();
        let mut add = |role, measure: &Measure, part: &str, subject: String, value, place| {
            let dimension = Dimension {
                object: Some(self.template.name.clone()),
                part: part.to_owned(),
                subject,
                measure: measure.clone(),
            };
            numbers.push((role, Number { dimension, value, place }));
        };

        let extent = figure.extent(self.turn);
        for (measure, value) in EXTENTS.iter().zip([extent.width(), extent.height()]) {
            add(Bearing::Other, measure, "", "the piece".to_owned(), value, None);
        }
        add(Bearing::Other, &PERIMETER, "", "the seam line".to_owned(), length(&figure.ring), None);
        let inner = figure.object.paths_of(Role::INNER_LINE).map(|line| line.length()).reduce(|sum, line| sum + line);
        inner.into_iter().for_each(|inner| {
            add(Bearing::Other, &INNER_LINES, "", "the sum of the inner lines".to_owned(), inner, None);
        });
        if let Some((own, usual)) = figure.grain.zip(self.template.grain) {
            let turned = ((self.turn * own.to_point()).to_vec2().atan2() - usual).tan().atan();
            add(Bearing::Other, &GRAIN, "", "the grain".to_owned(), turned.to_degrees(), None);
        }

        for (landmark, station) in self.known() {
            let (name, at) = (&self.template.stations[station].name, figure.landmarks[landmark].at);
            for (axis, direction) in axes.into_iter().enumerate() {
                let value = at.to_vec2().dot(direction);
                add(
                    Bearing::Position(landmark, axis),
                    &POSITIONS[axis],
                    name,
                    format!("the {name}"),
                    value,
                    Some((at, direction)),
                );
            }
        }

        let cut_line = Segments::of_all(figure.object.paths_of(Role::CUT_LINE).map(|line| line.points()));
        let border = Border {
            inner: Segments::new(figure.ring.iter().copied()),
            outer: cut_line,
            slack: SLACK_MM,
            widest: WIDEST_ALLOWANCE_MM,
        };
        for (ends, name) in self.spans() {
            let seam = ends.map_or_else(|| figure.ring.clone(), |[from, to]| figure.between(from, to));
            // Of seams with different allowances, the widest is the same for every body, and their median is not.
            let seams = ends.map_or_else(|| vec![&figure.ring], |[from, to]| figure.seams_between(from, to).collect());
            let widths = seams.into_iter().filter_map(|seam| border.width(seam, 1.0));
            if let Some((width, station)) = widths.max_by(|a, b| a.0.total_cmp(&b.0)) {
                let place = (station.point + station.left() * width, station.left());
                add(Bearing::Other, &ALLOWANCE, &name, format!("the allowance at the {name}"), width, Some(place));
            }
            let Some((ends, chord)) =
                ends.zip(Some(seam[seam.len() - 1] - seam[0]).filter(|chord| chord.length() > 0.0))
            else {
                continue;
            };
            let middle = stations(&seam, 1).next().map(|middle| (middle.point, Vec2::ZERO));
            let is_one_seam =
                self.template.stations.iter().any(|station| station.seam.as_ref().is_some_and(|seam| seam.0 == name));
            add(
                Bearing::Other,
                &if is_one_seam { SEAM } else { STRETCH },
                &name,
                format!("the {name}"),
                length(&seam),
                middle,
            );
            // The seam line runs clockwise, so the outside is on its left.
            let outward = chord.normalize().turn_90();
            for (index, (station, words)) in stations(&seam, BOWS.len()).zip(BOWS).enumerate() {
                let (part, bow) = (format!("{name}, {words}"), (station.point - seam[0]).dot(outward));
                add(
                    Bearing::Bow(ends, index),
                    &BOW,
                    &part,
                    format!("the {part},"),
                    bow,
                    Some((station.point, outward)),
                );
            }
        }
        numbers
    }

    /// The two landmarks at the ends of each stretch between known corners. None if it has not two of those.
    pub(super) fn stretches(&self, is_end: impl Fn(usize) -> bool) -> Vec<[usize; 2]> {
        let corners = self.known().filter(|&(landmark, station)| landmark < self.figure.corners() && is_end(station));
        let corners: Vec<_> = corners.map(|(landmark, _)| landmark).collect();
        let next = corners.iter().cycle().skip(1);
        corners.iter().zip(next).map(|(&from, &to)| [from, to]).filter(|[from, to]| from != to).collect()
    }

    /// The stretches of the seam line that are measured, each with its name; or the whole of it.
    ///
    /// Those between steady corners are in every pattern, so they vouch for a piece whose other corners are rare.
    fn spans(&self) -> Vec<(Option<[usize; 2]>, String)> {
        let stations = &self.template.stations;
        let mut spans = [self.stretches(|_| true), self.stretches(|station| stations[station].is_steady)].concat();
        spans.sort_unstable();
        spans.dedup();
        let name = |ends: [usize; 2]| {
            let [from, to] = ends.map(|landmark| self.stations[landmark].unwrap_or_default());
            let seam = stations[from].seam.as_ref().filter(|(_, end)| *end == to).map(|(name, _)| name.clone());
            seam.unwrap_or_else(|| format!("edge from the {} to the {}", stations[from].name, stations[to].name))
        };
        let whole = spans.is_empty().then(|| (None, "edge".to_owned()));
        spans.into_iter().map(|ends| (Some(ends), name(ends))).chain(whole).collect()
    }

    pub(super) fn facts(&self) -> impl Iterator<Item = Fact> {
        let (object, piece) = (self.figure.object, self.figure.object.piece());
        let counted = |count: usize, [one, many]: [&str; 2]| match count {
            0 => format!("no {one}"),
            1 => format!("1 {one}"),
            _ => format!("{count} {many}"),
        };
        let count = |role, nouns| counted(object.paths_of(role).count(), nouns);
        let cutting = piece.quantity().map(|quantity| {
            let words = [Some(format!("cut {quantity}")), piece.material(), piece.cut_as()];
            format!("the instruction \"{}\"", words.into_iter().flatten().collect::<Vec<_>>().join(", "))
        });
        let facts = [
            ("notch_count", count(Role::NOTCH, ["notch", "notches"])),
            ("mark_count", count(Role::MARK, ["mark", "marks"])),
            ("grain_count", count(Role::GRAIN, ["grainline", "grainlines"])),
            ("fold_count", count(Role::FOLD, ["fold", "folds"])),
            ("inner_line_count", count(Role::INNER_LINE, ["inner line", "inner lines"])),
            ("cutting", cutting.unwrap_or_else(|| "no cutting instruction".to_owned())),
        ];
        facts.into_iter().map(|(metric, value)| Fact { object: self.template.name.clone(), metric, value })
    }
}

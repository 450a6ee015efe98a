//! Text as rows of letters.

use std::cell::OnceCell;

use imvar_drawing::{Label, Letter};
use imvar_geometry::{Boxes, bounds};
use kurbo::{Affine, Point, Rect};
use smallvec::{SmallVec, smallvec};
use unicode_normalization::char::decompose_compatible;

use super::marks::{Duty, Ink};
use super::terms::Terms;
use crate::conventions::Conventions;
use crate::{aama, words};

/// Text that is no further from where it was has not moved.
pub(super) const IN_PLACE_MM: f64 = 1.0;
/// Unicode's dashes, quotes and primes.
const FINE_PUNCTUATION: std::ops::RangeInclusive<char> = '\u{2010}'..='\u{2037}';

/// A line of text, or several that go on from each other.
#[derive(Clone)]
pub(super) struct Row<'s> {
    /// Its place in [`Ink::rows`], until it is joined to another or loses characters.
    pub(super) index: Option<usize>,
    /// The first of its labels, and the places of them all in the drawing.
    pub(super) label: &'s Label,
    pub(super) numbers: SmallVec<[usize; 2]>,
    /// The labels of the other version that have some of its words.
    pub(super) sharers: Vec<usize>,
    pub(super) cells: Vec<Cell<'s>>,
    pub(super) duty: Duty,
    pub(super) block: Option<usize>,
    /// Whether the other version places its text in the same way.
    is_one_format: bool,
    undated: OnceCell<Vec<Cell<'s>>>,
}

/// One character. A ligature or an accented letter is several, however the file spells it.
#[derive(Clone, Copy)]
pub(super) struct Cell<'s> {
    pub(super) character: char,
    pub(super) follows_space: bool,
    pub(super) letter: &'s Letter,
}

impl<'s> Row<'s> {
    pub(super) fn all(ink: &Ink<'s>, terms: &Terms, conventions: &Conventions) -> Vec<Self> {
        let source = ink.source;
        let row = |(number, label): (usize, &'s Label)| {
            let group = &source.drawing.groups[label.group];
            let duty = match ink.duty(label.group, label.letters.first()?.centre) {
                _ if source.is_dxf() && aama::is_header(&label.text) => return None,
                _ if source.has_aama_layers && aama::is_for_grading(group, &label.text) => return None,
                _ if conventions.ignores_text(&label.text) => Duty::Ignored,
                duty => duty,
            };
            let (mut cells, block) = (cells_of(label), ink.block_of(label.group));
            if terms.lacks_fine_punctuation {
                cells.retain(|cell| !FINE_PUNCTUATION.contains(&cell.character));
            }
            let (is_one_format, undated) = (terms.is_one_format, OnceCell::new());
            (!cells.is_empty()).then(|| Self {
                index: None,
                label,
                numbers: smallvec![number],
                sharers: Vec::new(),
                cells,
                duty,
                block,
                is_one_format,
                undated,
            })
        };
        let rows = source.drawing.labels.iter().enumerate().filter_map(row);
        rows.enumerate().map(|(index, row)| Self { index: Some(index), ..row }).collect()
    }

    /// Joins the rows that go on from each other, in whatever order the file has them.
    pub(super) fn joined(rows: Vec<Self>) -> Vec<Self> {
        let starts = Boxes::new(rows.iter().map(|row| Rect::from_origin_size(row.places()[0], (0.0, 0.0))));
        let (mut next, mut is_taken) = (vec![None; rows.len()], vec![false; rows.len()]);
        for (number, row) in rows.iter().enumerate() {
            let near = starts.near(row.places()[2], 2.0 * row.label.size_mm).filter(|&other| !is_taken[other]);
            let steps = near.filter_map(|other| Some((row.step_to(&rows[other])?, other)));
            if let Some((_, other)) = steps.min_by(|a, b| a.0.total_cmp(&b.0)) {
                (next[number], is_taken[other]) = (Some(other), true);
            }
        }
        let mut rows: Vec<_> = rows.into_iter().map(Some).collect();
        // Letters around a circle have no first, so those that follow another are tried as one too, last of all.
        let firsts = (0..rows.len()).filter(|&number| !is_taken[number]).chain(0..rows.len()).collect::<Vec<_>>();
        let mut joined = Vec::new();
        for first in firsts {
            let Some(mut row) = rows[first].take() else { continue };
            let mut last = first;
            while let Some((number, more)) = next[last].and_then(|number| Some((number, rows[number].take()?))) {
                row.append(more);
                last = number;
            }
            joined.push(row);
        }
        joined
    }

    /// How far it is to another row that goes on from this one, in sizes of the font, from middle to middle of a letter.
    fn step_to(&self, next: &Self) -> Option<f64> {
        /// From two narrow letters to two wide ones with a space between them.
        const AHEAD: std::ops::Range<f64> = 0.1..1.5;
        const OFF_LINE: f64 = 0.3;
        let (up, size) = (self.label.up, self.label.size_mm);
        let step = (next.places()[0] - self.places()[2]) / size;
        let (ahead, aside) = (step.cross(up / size), step.dot(up / size));
        let is_alike =
            (next.label.up - up).length() <= OFF_LINE * size && (next.duty, next.block) == (self.duty, self.block);
        // Text that follows a line turns its corners.
        let turns = self.numbers.last().map(|last| last + 1) == next.numbers.first().copied()
            && (next.label.up - up).length() > OFF_LINE * size
            && (next.duty, next.block) == (self.duty, self.block);
        if turns && step.length() < AHEAD.end {
            return Some(step.length());
        }
        (is_alike && AHEAD.contains(&ahead) && aside.abs() <= OFF_LINE).then_some(ahead)
    }

    fn append(&mut self, mut more: Self) {
        /// In sizes of the font, from middle to middle: the step between two digits, and half a space.
        const SPACED: f64 = 0.8;
        more.cells[0].follows_space = self.places()[2].distance(more.places()[0]) > SPACED * self.label.size_mm;
        self.cells.extend(more.cells);
        self.numbers.extend(more.numbers);
        self.undated.take();
        self.index = None;
    }

    /// The same row with only some of its characters.
    pub(super) fn with_cells(&self, cells: Vec<Cell<'s>>) -> Self {
        Self {
            index: None,
            cells,
            undated: OnceCell::new(),
            numbers: self.numbers.clone(),
            sharers: self.sharers.clone(),
            ..*self
        }
    }

    /// Its start, its middle and its end.
    pub(super) fn places(&self) -> [Point; 3] {
        [0, self.cells.len() / 2, self.cells.len() - 1].map(|cell| self.cells[cell].letter.centre)
    }

    pub(super) fn bounds(&self) -> Rect {
        bounds(self.places())
    }

    /// Its characters without those of dates, times and versions.
    pub(super) fn undated(&self) -> &[Cell<'s>] {
        self.undated.get_or_init(|| {
            let (mut text, mut starts) = (String::new(), Vec::new());
            for cell in &self.cells {
                text.extend(cell.follows_space.then_some(' '));
                starts.push(text.len());
                text.push(cell.character);
            }
            let stamps = words::stamps_in(&text);
            let is_kept = |start: &usize| !stamps.iter().any(|stamp| stamp.contains(start));
            self.cells.iter().zip(starts).filter(|(_, start)| is_kept(start)).map(|(&cell, _)| cell).collect()
        })
    }

    /// Whether a motion lays it on another row that says the same, but for its dates.
    pub(super) fn is_like(&self, other: &Self, motion: Affine) -> bool {
        self.lies_on(other, motion)
            && (spell_alike(&self.cells, &other.cells) || spell_alike(self.undated(), other.undated()))
    }

    /// Whether a motion takes it to where another row stands. Another font keeps only its start, its middle or its end.
    pub(super) fn lies_on(&self, other: &Self, motion: Affine) -> bool {
        let marks = |row: &Self| {
            let [start, _, end] = row.places();
            [row.label.at, start, start.midpoint(end), end]
        };
        let is_near = |(own, others): (Point, Point)| (motion * own).distance(others) <= self.tolerance(other);
        marks(self).into_iter().zip(marks(other)).any(is_near)
    }

    fn tolerance(&self, other: &Self) -> f64 {
        let are_placed_alike = match (self.label.is_estimated, other.label.is_estimated) {
            (false, false) => true,
            (true, true) => self.is_one_format,
            _ => false,
        };
        IN_PLACE_MM
            + if are_placed_alike { 0.0 } else { self.slack().max(other.slack()) / 2.0 + self.label.size_mm / 2.0 }
    }

    /// How far one of its letters may be from where it is taken to be.
    pub(super) fn slack(&self) -> f64 {
        /// Of its length, what another font may add or take.
        const WIDTH_ERROR: f64 = 0.35;
        let [start, middle, end] = self.places();
        let length = start.distance(middle) + middle.distance(end);
        if self.label.is_estimated { self.label.size_mm + WIDTH_ERROR * length } else { IN_PLACE_MM / 2.0 }
    }
}

impl Cell<'_> {
    /// Whether it is the same as another, each after the character before it. Formats differ in their spaces, so one
    /// counts only between two digits.
    pub(super) fn reads_as(&self, other: &Self, before: Option<char>) -> bool {
        let parts_a_number = self.character.is_numeric() && before.is_some_and(char::is_numeric);
        self.character == other.character && (!parts_a_number || self.follows_space == other.follows_space)
    }
}

pub(super) fn spell_alike(own: &[Cell], others: &[Cell]) -> bool {
    let before = [None].into_iter().chain(own.iter().map(|cell| Some(cell.character)));
    own.len() == others.len()
        && own.iter().zip(others).zip(before).all(|((own, other), before)| own.reads_as(other, before))
}

fn cells_of(label: &Label) -> Vec<Cell<'_>> {
    /// A soft hyphen, spaces and joiners of no width, and a byte order mark.
    const INVISIBLE: [char; 6] = ['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}', '\u{feff}'];
    let mut cells = Vec::with_capacity(label.letters.len());
    for letter in label.letters.iter().filter(|letter| !INVISIBLE.contains(&letter.character)) {
        let mut follows_space = letter.follows_space;
        decompose_compatible(letter.character, |character| {
            if !character.is_whitespace() {
                cells.push(Cell { character, follows_space: std::mem::take(&mut follows_space), letter });
            }
        });
    }
    cells
}

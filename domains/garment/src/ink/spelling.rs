//! Finds the same letters in the same place and order, where two versions split them into rows differently.

use imvar_geometry::{Boxes, bounds};
use kurbo::{Affine, Point};

use super::coverage::Way;
use super::rows::{Row, spell_alike};

/// The row of a character, and its place in that.
type Position = (usize, usize);

/// So many characters in a row share one box of the index. Few are ever looked up, so it must be quick to build.
const BATCH: usize = 16;

/// The rows of one version, and which of their characters the other version has been found to have.
pub(super) struct Letters<'r, 's> {
    rows: &'r [Row<'s>],
    pub(super) are_found: Vec<Vec<bool>>,
    /// By row, the labels of the other version that were found in it.
    pub(super) sharers: Vec<Vec<usize>>,
    /// The first character of each batch.
    batches: Vec<Position>,
    boxes: Boxes,
}

impl<'r, 's> Letters<'r, 's> {
    pub(super) fn new(rows: &'r [Row<'s>]) -> Self {
        let of_row = |(number, row): (usize, &Row)| (0..row.cells.len()).step_by(BATCH).map(move |cell| (number, cell));
        let batches: Vec<_> = rows.iter().enumerate().flat_map(of_row).collect();
        let area = |&(row, first): &Position| {
            let (cells, slack) = (rows[row].cells[first..].iter().take(BATCH), rows[row].slack());
            bounds(cells.map(|cell| cell.letter.centre)).inflate(slack, slack)
        };
        let boxes = Boxes::new(batches.iter().map(area));
        Self {
            rows,
            are_found: rows.iter().map(|row| vec![false; row.cells.len()]).collect(),
            sharers: vec![Vec::new(); rows.len()],
            batches,
            boxes,
        }
    }

    /// Finds one of its rows, whole, among the other version's letters.
    pub(super) fn find_row(&mut self, number: usize, ways: &[Way], others: &mut Letters) {
        /// Of the places where its first letter could be.
        const MOST_STARTS: usize = 8;
        let row = &self.rows[number];
        if self.are_found[number].contains(&true) {
            return;
        }
        let mut attempts = ways.iter().flat_map(|&way| {
            let starts = others.near(row, 0, way.motion * row.places()[0], way).into_iter().take(MOST_STARTS);
            starts.map(move |start| (start, way))
        });
        if let Some(found) = attempts.find_map(|(start, way)| others.follow(row, start, way)) {
            others.sharers[found[0].0].extend(&row.numbers);
            found.into_iter().for_each(|(row, cell)| others.are_found[row][cell] = true);
            self.are_found[number].fill(true);
        }
    }

    /// The free characters near a place that are the same as one of a row's, the nearest first.
    fn near(&self, row: &Row, cell: usize, place: Point, way: Way) -> Vec<Position> {
        /// Bounds the work in a crowd of letters.
        const MOST: usize = 4096;
        let batches = self.boxes.near(place, row.slack()).take(MOST).map(|number| self.batches[number]);
        let near = batches.flat_map(|(other, first)| {
            (first..self.rows[other].cells.len()).take(BATCH).map(move |index| (other, index))
        });
        let is_alike = |&(other, index): &Position| {
            let (is_found, other) = (self.are_found[other][index], &self.rows[other]);
            let is_in_reach = || {
                let step = other.cells[index].letter.centre - place;
                step.x.abs().max(step.y.abs()) <= row.slack() + other.slack()
            };
            // The very same row has been looked for in its place already, and more exactly.
            !is_found
                && other.cells[index].character == row.cells[cell].character
                && is_in_reach()
                && way.admits(other.block)
                && !spell_alike(&row.cells, &other.cells)
        };
        let mut near: Vec<_> = near.filter(is_alike).collect();
        near.sort_by(|&a, &b| self.centre(a).distance(place).total_cmp(&self.centre(b).distance(place)));
        near
    }

    fn centre(&self, (row, cell): Position) -> Point {
        self.rows[row].cells[cell].letter.centre
    }

    /// The characters that spell a row from a start. They may pass to the start of another row only where theirs ends.
    fn follow(&self, row: &Row, start: Position, way: Way) -> Option<Vec<Position>> {
        let mut found = vec![start];
        for (cell, pair) in (1..).zip(row.cells.windows(2)) {
            let (other, index) = found[cell - 1];
            let next = self.rows[other].cells.get(index + 1);
            let goes_on = next.is_some_and(|next| pair[1].reads_as(next, Some(pair[0].character)));
            if goes_on && !self.are_found[other][index + 1] {
                found.push((other, index + 1));
            } else if next.is_none_or(|next| !next.letter.is_sure) {
                let step = turned(way.motion, pair[1].letter.centre - pair[0].letter.centre);
                let near = self.near(row, cell, self.centre((other, index)) + step, way);
                let starts_a_row =
                    |&(other, index): &Position| index == 0 || !self.rows[other].cells[index - 1].letter.is_sure;
                found.push(near.into_iter().find(|position| starts_a_row(position) && !found.contains(position))?);
            } else {
                return None;
            }
        }
        Some(found)
    }
}

fn turned(motion: Affine, vector: kurbo::Vec2) -> kurbo::Vec2 {
    motion * vector.to_point() - motion * Point::ZERO
}

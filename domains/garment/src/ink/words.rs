//! Which words of one version the other has too.
//!
//! Rows are counted off in turn: those in their place, those that are only split differently, those that differ only in
//! a date, those that moved, and those that the other version has as outlines. Any that is left has changed.

use foldhash::{HashMap, HashSet};
use imvar_api::piece::TextChange;
use imvar_geometry::Boxes;
use kurbo::{Affine, Point, Rect};

use super::SIDES;
use super::coverage::{Way, Ways};
use super::edges::Edges;
use super::layout::Layout;
use super::marks::{Duty, Ink, SAME_LETTER_MM};
use super::outlines::{ON_EDGE_MM, Place};
use super::rows::{Cell, IN_PLACE_MM, Row, spell_alike};
use super::spelling::Letters;
use super::terms::Terms;
use crate::aama;
use crate::piece::cutting;

/// Bounds the work where many rows share one place.
const MOST_IN_A_PLACE: usize = 256;

pub(super) struct Words {
    /// What became of each label of each version.
    pub(super) by_label: [Vec<TextChange>; 2],
    /// The labels that differ, by version.
    pub(super) differences: [Vec<Difference>; 2],
}

pub(super) struct Difference {
    /// Its place in the drawing.
    pub(super) label: usize,
    pub(super) how: How,
    /// To the other version.
    pub(super) motion: Affine,
    /// See [`Layout::identity`].
    pub(super) outline: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum How {
    Changed,
    /// It changed, and the profile ignores it.
    Ignored,
    /// Only its date, time or version did.
    Restamped,
    /// It says in the terms of one format what the other states in its own.
    Restated,
}

/// The rows of both versions that have not been counted off.
struct Waiting<'l, 'i> {
    layout: &'l Layout<'i>,
    rows: [Vec<Row<'i>>; 2],
}

impl Words {
    pub(super) fn compare(layout: &Layout, terms: &Terms) -> Self {
        let mut waiting = Waiting::out_of_place(layout, terms);
        waiting.rows =
            SIDES.map(|side| Row::joined(without_copies(std::mem::take(&mut waiting.rows[side]), &layout.inks[side])));
        waiting.count_off_in_place();
        waiting.count_off_moved();
        waiting.count_off_split();
        waiting.count_off_outlined();
        let dated = waiting.take_out_dates();
        if dated.iter().any(|rows| !rows.is_empty()) {
            waiting.count_off_in_place();
            waiting.count_off_moved();
            waiting.count_off_split();
        }

        let mut words = Self {
            by_label: layout.inks.each_ref().map(|ink| vec![TextChange::Same; ink.source.drawing.labels.len()]),
            differences: Default::default(),
        };
        let changed = SIDES.iter().flat_map(|&side| waiting.rows[side].iter().map(move |row| (side, row, None)));
        let dated = SIDES.iter().flat_map(|&side| dated[side].iter().map(move |row| (side, row, Some(How::Restamped))));
        let mut listed = HashSet::default();
        for (side, row, how) in changed.chain(dated).filter(|(_, row, _)| row.duty != Duty::Optional) {
            let how = how.unwrap_or_else(|| waiting.how(side, row, terms));
            let (motion, outline) = (waiting.ways(side, row)[0].motion, waiting.outline_of(side, row));
            // A line that only gained words is shown with what it was.
            let sharers = row.sharers.iter().map(|&label| (1 - side, label, motion.inverse()));
            for (side, label, motion) in row.numbers.iter().map(|&label| (side, label, motion)).chain(sharers) {
                if listed.insert((side, label)) {
                    words.differences[side].push(Difference { label, how, motion, outline });
                    words.by_label[side][label] = match how {
                        How::Changed => TextChange::Changed,
                        How::Restamped => TextChange::Restamped,
                        How::Ignored | How::Restated => TextChange::Same,
                    };
                }
            }
        }
        words
    }

    /// Whether they are the same, but for dates and for what the profile ignores.
    pub(super) fn are_the_same(&self) -> bool {
        self.differences.iter().flatten().all(|it| matches!(it.how, How::Restamped | How::Ignored))
    }
}

impl<'l, 'i> Waiting<'l, 'i> {
    /// The rows that the other version does not have in their place.
    fn out_of_place(layout: &'l Layout<'i>, terms: &Terms) -> Self {
        let (all, none) = (layout.inks.each_ref().map(|ink| &ink.rows[..]), Self { layout, rows: Default::default() });
        let (are_found, headers) = (none.are_in_place(all), differing_headers(layout.inks, terms));
        let rows = SIDES.map(|side| {
            let rows = all[side].iter().enumerate().filter(|&(number, _)| !are_found[side][number]);
            let row = |(number, row): (usize, &Row<'i>)| {
                let mut row = row.clone();
                row.duty = if headers[side].contains(&number) { Duty::OfPages } else { row.duty };
                row
            };
            rows.map(row).collect()
        });
        Self { layout, rows }
    }

    fn place(&self, side: usize, row: &Row) -> Place {
        let outlines = &self.layout.outlines[side];
        let known = row.index.and_then(|index| outlines.row_places.get(index));
        known.cloned().unwrap_or_else(|| outlines.place(&row.places(), row.block))
    }

    fn outline_of(&self, side: usize, row: &Row) -> Option<(usize, usize)> {
        self.place(side, row).holder().map(|outline| self.layout.identity(side, outline))
    }

    /// A caption may be wider than its piece, and so reach onto others or onto none.
    fn ways(&self, side: usize, row: &Row) -> Ways {
        let place = self.place(side, row);
        let place = if place.is_in_one { place } else { Place { holders: 0, ..place } };
        self.layout.ways(side, &place, row.bounds(), row.duty)
    }

    fn count_off(&mut self, are_found: &[Vec<bool>; 2]) {
        for (rows, are_found) in self.rows.iter_mut().zip(are_found) {
            crate::finder::extract(rows, are_found);
        }
    }

    fn count_off_in_place(&mut self) {
        self.count_off(&self.are_in_place(self.rows.each_ref().map(Vec::as_slice)));
    }

    /// A row that is written twice in one place is there once.
    fn are_in_place(&self, all: [&[Row]; 2]) -> [Vec<bool>; 2] {
        let mut are_found = all.map(|rows| vec![false; rows.len()]);
        for side in SIDES {
            let (rows, others) = (all[side], all[1 - side]);
            let boxes =
                std::cell::LazyCell::new(|| Boxes::new(others.iter().map(|row| row.bounds().union_pt(row.label.at))));
            for (number, row) in rows.iter().enumerate() {
                if are_found[side][number] || others.is_empty() {
                    continue;
                }
                let partner = self.ways(side, row).into_iter().find_map(|way| {
                    let is_same = |&other: &usize| {
                        let other = &others[other];
                        way.admits(other.block)
                            && spell_alike(&row.cells, &other.cells)
                            && row.lies_on(other, way.motion)
                    };
                    let reach = 2.0 * row.label.size_mm + 1.0;
                    let area =
                        way.motion.transform_rect_bbox(row.bounds().union_pt(row.label.at)).inflate(reach, reach);
                    // Most files keep their order.
                    let in_turn = Some(number).filter(|&other| other < others.len()).filter(is_same);
                    in_turn.or_else(|| boxes.overlapping(area).take(MOST_IN_A_PLACE).find(is_same))
                });
                if let Some(partner) = partner {
                    (are_found[side][number], are_found[1 - side][partner]) = (true, true);
                }
            }
        }
        are_found
    }

    /// A caption may move within its outline, unless it labels an edge. One on no outline may move in a new layout.
    fn count_off_moved(&mut self) {
        let mut moves = Vec::new();
        // Blocks have no layout, so the text outside them has no place.
        let is_new_layout = self.layout.is_new() || self.layout.inks.iter().all(Ink::has_blocks);
        let key = |side: usize, row: &Row| {
            let outline = self.outline_of(side, row);
            (outline.is_some() || is_new_layout).then(|| (outline, spelling(&row.cells)))
        };
        let mut waiting = HashMap::<_, Vec<usize>>::default();
        for (number, row) in self.rows[1].iter().enumerate().filter(|(_, row)| row.duty == Duty::Required) {
            key(1, row).into_iter().for_each(|key| waiting.entry(key).or_default().push(number));
        }
        let edges = std::cell::LazyCell::new(|| self.layout.inks.each_ref().map(Edges::of));
        for (number, row) in self.rows[0].iter().enumerate().filter(|(_, row)| row.duty == Duty::Required) {
            let Some(others) = key(0, row).and_then(|key| waiting.get_mut(&key)) else { continue };
            let keeps_its_edge = |&other: &usize| {
                let other = &self.rows[1][other];
                self.place(0, row).holder().is_none_or(|outline| {
                    let area = self.layout.outlines[0].all[outline].rings.first().map(|ring| ring.edge.bounds());
                    let area = area.unwrap_or_default().inflate(ON_EDGE_MM, ON_EDGE_MM);
                    !Edges::has_changed(&edges, [row, other], area, self.ways(1, other)[0].motion)
                })
            };
            if let Some(index) = others.iter().take(MOST_IN_A_PLACE).position(keeps_its_edge) {
                moves.push([number, others.swap_remove(index)]);
            }
        }
        let mut are_found = self.rows.each_ref().map(|rows| vec![false; rows.len()]);
        for [was, is] in self.without_swaps(&moves) {
            (are_found[0][was], are_found[1][is]) = (true, true);
        }
        self.count_off(&are_found);
    }

    /// Two captions that traded places have not only moved: each place now says something else.
    fn without_swaps(&self, moves: &[[usize; 2]]) -> Vec<[usize; 2]> {
        let places = |&[was, is]: &[usize; 2]| {
            let (was, is) = (&self.rows[0][was], &self.rows[1][is]);
            [was.label.at, self.ways(1, is)[0].motion * is.label.at]
        };
        let places: Vec<_> = moves.iter().map(places).collect();
        let starts = Boxes::new(places.iter().map(|&[from, _]| Rect::from_points(from, from)));
        let has_swapped = |own: usize| {
            let [from, to] = places[own];
            let mut displaced = starts.near(to, IN_PLACE_MM).take(MOST_IN_A_PLACE);
            from.distance(to) > IN_PLACE_MM && displaced.any(|other| places[other][1].distance(from) <= IN_PLACE_MM)
        };
        (0..moves.len()).filter(|&own| !has_swapped(own)).map(|own| moves[own]).collect()
    }

    fn count_off_split(&mut self) {
        if self.rows.iter().any(Vec::is_empty) {
            return;
        }
        let [mut before, mut after] = self.rows.each_ref().map(|rows| Letters::new(rows));
        // Rows whose places are known come first, since they say which letters of an estimated row show.
        for (is_estimated, side) in [(false, 0), (false, 1), (true, 0), (true, 1)] {
            let (own, others) = if side == 0 { (&mut before, &mut after) } else { (&mut after, &mut before) };
            for (number, row) in
                self.rows[side].iter().enumerate().filter(|(_, row)| row.label.is_estimated == is_estimated)
            {
                own.find_row(number, &self.ways(side, row), others);
            }
        }
        let (are_found, sharers) = ([before.are_found, after.are_found], [before.sharers, after.sharers]);
        let rows = self.rows.iter_mut().flatten();
        rows.zip(sharers.into_iter().flatten()).for_each(|(row, sharers)| row.sharers.extend(sharers));
        let is_exact = self.rows.each_ref().map(|rows| rows.iter().any(|row| !row.label.is_estimated));
        for side in SIDES {
            let remains = |(row, are_found): (&Row<'i>, &Vec<bool>)| {
                let forgives = is_exact[1 - side] && are_found.contains(&true);
                let cells = row
                    .cells
                    .iter()
                    .zip(are_found)
                    .filter(|&(cell, is_found)| !is_found && (cell.letter.is_sure || !forgives));
                Some(row.with_cells(cells.map(|(&cell, _)| cell).collect())).filter(|row| !row.cells.is_empty())
            };
            self.rows[side] = self.rows[side].iter().zip(&are_found[side]).filter_map(remains).collect();
        }
    }

    /// Text is the same as the outlines of its letters, where its file has them.
    fn count_off_outlined(&mut self) {
        let are_found = SIDES.map(|side| {
            let other = &self.layout.inks[1 - side];
            let is_outlined = |row: &Row, way: Way| {
                let is_covered = |rings: Vec<Vec<Point>>| rings.iter().all(|ring| other.covers_ring(ring, way));
                row.cells.iter().all(|cell| cell.letter.outline().is_some_and(is_covered))
            };
            let is_found = |row: &Row| {
                !row.label.is_estimated && self.ways(side, row).into_iter().any(|way| is_outlined(row, way))
            };
            self.rows[side].iter().map(is_found).collect()
        });
        self.count_off(&are_found);
    }

    /// Leaves the rows without their dates, times and versions. Returns those that had any.
    fn take_out_dates(&mut self) -> [Vec<Row<'i>>; 2] {
        self.rows.each_mut().map(|rows| {
            let dated: Vec<_> = rows.extract_if(.., |row| row.undated().len() < row.cells.len()).collect();
            rows.extend(
                dated.iter().map(|row| row.with_cells(row.undated().to_vec())).filter(|row| !row.cells.is_empty()),
            );
            dated
        })
    }

    fn how(&self, side: usize, row: &Row, terms: &Terms) -> How {
        let [own, other] = [side, 1 - side].map(|side| &self.layout.inks[side]);
        let text = &row.label.text;
        let is_a_field =
            own.source.has_aama_layers && aama::is_a_field(&own.source.drawing.groups[row.label.group], text);
        let is_restated = || {
            let block = self.ways(side, row)[0].block.filter(|_| other.has_blocks());
            let fields = other.rows.iter().filter(|field| block.is_none_or(|block| field.block == Some(block)));
            let mut fields = fields.filter(|_| other.source.has_aama_layers).map(|field| field.label.text.as_str());
            let name = block.and_then(|block| other.source.drawing.groups[block].name.as_deref());
            let says_it = |field: &str| {
                let value = field.split_once(':').map_or(field, |(_, value)| value);
                imvar_api::folded(value) == imvar_api::folded(text)
                    || (aama::value_of("quantity", field).is_some() && cutting::is_instruction(text))
            };
            // AAMA has a quantity as one number, and ASTM as two.
            let has_such_fields =
                other.source.has_aama_layers && aama::value_of("quantity", text).is_none() && text.contains(':');
            if is_a_field { !has_such_fields } else { name.is_some_and(says_it) || fields.any(says_it) }
        };
        match row.duty {
            Duty::Ignored => How::Ignored,
            _ if terms.have_other_symbols && is_restated() => How::Restated,
            _ => How::Changed,
        }
    }
}

/// Words that every tile repeats are a header, which two tilings share however their pages lie. This gives one row of each
/// header that only its own version has.
fn differing_headers(inks: &[Ink; 2], terms: &Terms) -> [HashSet<usize>; 2] {
    let optional = |side: usize| inks[side].rows.iter().enumerate().filter(|(_, row)| row.duty == Duty::Optional);
    let headers = SIDES.map(|side| {
        let tiles = inks[side].source.drawing.tiling.as_ref().map_or(0, |tiling| tiling.tiles.len());
        let mut counts = HashMap::<_, usize>::default();
        let rows = optional(side).filter(|(_, row)| row.label.text.contains(' '));
        rows.for_each(|(_, row)| *counts.entry(spelling(row.undated())).or_default() += 1);
        counts.into_iter().filter(|&(_, count)| count >= tiles.max(2)).map(|(words, _)| words).collect::<HashSet<_>>()
    });
    if terms.are_tiled_alike || headers.iter().any(HashSet::is_empty) {
        return Default::default();
    }
    SIDES.map(|side| {
        let mut differing: HashSet<_> = headers[side].difference(&headers[1 - side]).collect();
        optional(side).filter(|(_, row)| differing.remove(&spelling(row.undated()))).map(|(number, _)| number).collect()
    })
}

/// Its characters, with a space only between two digits.
fn spelling(cells: &[Cell]) -> String {
    let mut spelling = String::new();
    for cell in cells {
        let parts_a_number = cell.follows_space && cell.character.is_numeric() && spelling.ends_with(char::is_numeric);
        spelling.extend(parts_a_number.then_some(' ').into_iter().chain([cell.character]));
    }
    spelling
}

/// Leaves out the letters that another row has in the very same place, as where two tiles each have a part of one word.
fn without_copies<'i>(rows: Vec<Row<'i>>, ink: &Ink<'i>) -> Vec<Row<'i>> {
    if rows.iter().all(|row| row.label.is_estimated) {
        return rows;
    }
    let waiting: HashSet<_> = rows.iter().map(|row| row.numbers[0]).collect();
    let mut known: Vec<&Cell> =
        ink.rows.iter().filter(|row| !waiting.contains(&row.numbers[0])).flat_map(|row| &row.cells).collect();
    let spot = |cell: &Cell| Rect::from_origin_size(cell.letter.centre, (0.0, 0.0));
    let mut boxes = Boxes::new(known.iter().map(|cell| spot(cell)));
    let mut longest_first: Vec<_> = rows.iter().collect();
    longest_first.sort_by_key(|row| std::cmp::Reverse(row.cells.len()));
    let mut kept = Vec::new();
    for row in longest_first {
        let is_a_copy = |cell: &Cell| {
            boxes.near(cell.letter.centre, SAME_LETTER_MM).any(|it| known[it].character == cell.character)
        };
        let copies: Vec<_> = row.cells.iter().map(is_a_copy).collect();
        for (cell, _) in row.cells.iter().zip(&copies).filter(|(_, is_a_copy)| !**is_a_copy) {
            boxes.insert(known.len(), spot(cell));
            known.push(cell);
        }
        let cells: Vec<_> = row.cells.iter().copied().zip(copies).collect();
        let own = cells.split(|&(_, is_a_copy)| is_a_copy).filter(|cells| !cells.is_empty());
        kept.extend(own.map(|cells| row.with_cells(cells.iter().map(|&(cell, _)| cell).collect())));
    }
    kept
}

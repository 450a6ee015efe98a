//! The ink of one version.

use std::borrow::Cow;
use std::hash::BuildHasher;

use imvar_drawing::{Stroke, StrokeStyle, diagonal};
use imvar_geometry::{agree_point_for_point, bounds};
use kurbo::{Affine, Point, Rect};

use super::coverage::Targets;
use super::rows::Row;
use super::terms::{Statement, Terms};
use super::{SAME_MM, outlines};
use crate::conventions::Conventions;
use crate::finder::recognise;
use crate::piece::cutting;
use crate::rest::Kind;
use crate::sheet::{Purpose, as_head};
use crate::source::Source;
use crate::{aama, ink};

pub(super) struct Ink<'s> {
    pub(super) source: &'s Source,
    pub(super) marks: Vec<Mark<'s>>,
    pub(super) rows: Vec<Row<'s>>,
    /// By group, the block of an AAMA or ASTM file that it is in.
    blocks: Vec<Option<usize>>,
    pub(super) targets: Targets,
    /// Where a tiling's covers lie, and the pieces on them.
    covers: &'s [Rect],
    pieces_on_covers: Vec<Rect>,
    are_tiled_alike: bool,
}

/// An unbroken run of ink: a line, or an edge of a fill.
pub(super) struct Mark<'s> {
    pub(super) points: Cow<'s, [Point]>,
    pub(super) bounds: Rect,
    /// The stroke that it is, or is a part of.
    pub(super) stroke: &'s Stroke,
    pub(super) is_fill: bool,
    /// Whether it is a small fill, or the file calls it a logo. Its parts then mean nothing by themselves.
    pub(super) is_an_emblem: bool,
    /// A fingerprint of what the file states about it. `None` if it is the same as any ink in its place.
    pub(super) statement: Option<u64>,
    pub(super) duty: Duty,
    pub(super) block: Option<usize>,
    /// How far it may be from the same ink.
    pub(super) tolerance_mm: f64,
}

/// What it means if the other version lacks some ink.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Duty {
    /// It is a change.
    Required,
    /// Likewise, but it goes with the pages, and not with the piece that it lies on.
    OfPages,
    /// The profile ignores it, so it is a note.
    Ignored,
    /// Nothing. It is there to account for the other version's ink.
    Optional,
}

impl<'s> Ink<'s> {
    pub(super) fn new(source: &'s Source, terms: &Terms, conventions: &Conventions, side: usize) -> Self {
        let drawing = &source.drawing;
        let mut ink = Self {
            source,
            marks: Vec::with_capacity(drawing.strokes.len()),
            rows: Vec::new(),
            blocks: aama::blocks_by_group(drawing),
            targets: Targets::default(),
            covers: drawing.tiling.as_ref().map_or(&[], |tiling| &tiling.covers),
            pieces_on_covers: Vec::new(),
            are_tiled_alike: terms.are_tiled_alike,
        };
        ink.pieces_on_covers = ink.find_pieces_on_covers();
        let statements = terms.statements(source, conventions);
        for stroke in drawing.strokes.iter().filter(|stroke| !stroke.ink().is_empty()) {
            ink.add(stroke, &statements[stroke.pen.group], terms, side);
        }
        if !terms.lacks_words {
            ink.rows = Row::all(&ink, terms, conventions);
        }
        ink
    }

    pub(super) fn is_blank(&self) -> bool {
        let drawing = &self.source.drawing;
        self.marks.is_empty() && drawing.labels.is_empty() && drawing.unread.is_empty()
    }

    pub(super) fn has_blocks(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub(super) fn block_of(&self, group: usize) -> Option<usize> {
        self.blocks.get(group).copied().flatten()
    }

    /// The duty of what is drawn by a group at a place.
    pub(super) fn duty(&self, group: usize, place: Point) -> Duty {
        let aside = self.source.meanings[group].aside.map(|(kind, _)| kind);
        let is_in = |areas: &[Rect]| areas.iter().any(|area| area.contains(place));
        match aside {
            Some(Kind::Ignored) => Duty::Ignored,
            _ if is_in(&self.pieces_on_covers) => Duty::Required,
            _ if aside != Some(Kind::Tiling) && !is_in(self.covers) => Duty::Required,
            _ if self.are_tiled_alike => Duty::OfPages,
            _ => Duty::Optional,
        }
    }

    fn add(&mut self, stroke: &'s Stroke, statement: &Statement, terms: &Terms, side: usize) {
        let (pen, source) = (&stroke.pen, self.source);
        let group = &source.drawing.groups[pen.group];
        if source.has_aama_layers && aama::is_a_reference(group) {
            return;
        }
        let duty = self.duty(pen.group, stroke.centre);
        let is_stated = duty == Duty::Required && source.meanings[pen.group].claim != Some(Purpose::Detail);
        let tool = pen.tool.filter(|_| terms.is_one_format);
        let statement = is_stated.then(|| foldhash::fast::FixedState::default().hash_one((statement, tool)));
        let block = self.block_of(pen.group);
        let is_a_logo = matches!(source.meanings[pen.group].aside, Some((Kind::Logo, _)));
        let is_an_emblem = !pen.is_rebuilt
            && (is_a_logo || (pen.style == StrokeStyle::FillOnly && stroke.size() < outlines::SMALLEST_MM));
        let mark = |points: Cow<'s, [Point]>, is_fill: bool, duty: Duty| {
            let bounds =
                if points.as_ptr() == stroke.points.as_ptr() { stroke.bounds } else { bounds(points.iter().copied()) };
            let tolerance_mm = if is_fill { tolerance_of_a_fill(bounds) } else { SAME_MM };
            Mark { points, bounds, stroke, is_fill, is_an_emblem, statement, duty, block, tolerance_mm }
        };

        if let Some(cut) = as_cut(stroke).filter(|_| source.has_aama_layers && is_stated) {
            return self.marks.push(mark(cut.into(), false, duty));
        }
        let is_fill = pen.style == StrokeStyle::FillOnly || pen.is_rebuilt;
        self.marks.extend(stroke.ink().iter().map(|line| mark(line[..].into(), is_fill, duty)));
        let is_whole = stroke.ink().first().is_some_and(|line| line.as_ptr() == stroke.points.as_ptr());
        if !is_whole && (is_a_dashed_line(stroke) || terms.shows_hidden_lines[side]) {
            self.marks.push(mark(stroke.points[..].into(), is_fill && !pen.is_rebuilt, Duty::Optional));
        }
    }

    /// The boxes around the closed lines on covers that are no logo and no test square.
    fn find_pieces_on_covers(&self) -> Vec<Rect> {
        /// As wide as an allowance.
        const AROUND_MM: f64 = 20.0;
        let drawing = &self.source.drawing;
        let is_a_piece = |ring: &&Stroke| {
            let mut words = drawing.labels.iter().filter(|label| ring.bounds.contains(label.at));
            let is_drawn_as_one = ring.pen.style != StrokeStyle::FillOnly && recognise::rectangle(ring).is_none();
            is_drawn_as_one || words.any(|label| cutting::is_instruction(&label.text))
        };
        let rings = drawing.strokes.iter().filter(|stroke| self.covers.iter().any(|it| it.contains(stroke.centre)));
        let pieces = rings.filter(|stroke| outlines::is_large_ring(stroke)).filter(is_a_piece);
        pieces.map(|piece| piece.bounds.inflate(AROUND_MM, AROUND_MM)).collect()
    }
}

impl Mark<'_> {
    /// The place that it belongs to, if that is not where its ink is: the end of an arrow, or a DXF's point.
    pub(super) fn anchor(&self) -> Option<Point> {
        as_head(self.stroke).map(|tip| tip.at).or(self.stroke.pen.pointer.map(|_| self.stroke.start()))
    }

    /// Whether a motion takes each of its points to within a reach of the same point of another mark.
    pub(super) fn lies_point_for_point_on(&self, other: &Self, motion: Affine, reach: f64) -> bool {
        agree_point_for_point(self.points.iter().map(|&own| motion * own), other.points.iter().copied(), reach)
    }

    /// Whether it is so small that only its edge tells it from another: a dot, or a letter as an outline.
    pub(super) fn is_fine(&self) -> bool {
        self.is_fill && diagonal(self.bounds) < FINE_MM
    }

    /// How far it may move if no plugin measures it.
    pub(super) fn limit_mm(&self) -> f64 {
        self.tolerance_mm + if self.is_fine() { 0.0 } else { ink::LIMIT_MM - SAME_MM }
    }
}

/// The diagonal of a letter of 30 points.
const FINE_MM: f64 = 12.0;
/// A small 6 is little further than this from an 8.
pub(super) const SAME_LETTER_MM: f64 = 0.15;

fn tolerance_of_a_fill(bounds: Rect) -> f64 {
    if diagonal(bounds) < FINE_MM { SAME_LETTER_MM } else { SAME_MM }
}

/// Whether a stroke was rebuilt from fills that are surely dashes. Round ones that lie far apart may be a row of holes.
fn is_a_dashed_line(stroke: &Stroke) -> bool {
    /// In widths of the line: the least diagonal of a dash, and the longest step between two dots.
    const SHAPE: (f64, f64) = (2.0, 10.0);
    let (pen, width) = (&stroke.pen, stroke.pen.width_mm);
    let is_a_dash = |fill: &Vec<Point>| diagonal(bounds(fill.iter().copied())) >= SHAPE.0 * width;
    pen.is_rebuilt
        && (stroke.ink().iter().any(is_a_dash) || pen.dashes.is_some_and(|dashes| dashes.longest_mm <= SHAPE.1 * width))
}

/// A line with the depth and the width of the cut that a DXF's point stands for.
fn as_cut(stroke: &Stroke) -> Option<Vec<Point>> {
    let pointer = stroke.pen.pointer.filter(|pointer| pointer.depth != 0.0 || pointer.width != 0.0)?;
    let (at, aside) = (stroke.start(), pointer.heading.turn_90() * pointer.width / 2.0);
    let mut line = vec![at - aside, at + pointer.heading * pointer.depth, at + aside];
    line.dedup();
    Some(line)
}

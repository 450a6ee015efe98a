//! What the finder took some ink for: which line of which piece, or which kind of the rest.

use std::cell::OnceCell;

use foldhash::HashMap;
use imvar_api::Role;
use imvar_geometry::{Boxes, Segments};
use kurbo::{Point, Rect};

use super::outlines::ON_EDGE_MM;
use crate::pattern::Pattern;
use crate::piece::{Piece, Sign};
use crate::rest::Kind;
use crate::sheet::{Purpose, Stroke};

/// The finder closes rings and joins lines whose ends are this far apart.
const ON_STROKE_MM: f64 = 0.15;

/// The strokes of one version, by what they were taken for.
pub(super) struct Sites<'p> {
    pub(super) pattern: &'p Pattern<'p>,
    /// How many each piece has.
    pub(super) grainlines: Vec<usize>,
    areas: Boxes,
    /// By piece, its outer ring and all its lines.
    rings: Vec<OnceCell<Segments>>,
    on_pieces: Vec<OnceCell<Index<Part<'p>>>>,
    in_rest: OnceCell<Index<Kind>>,
    /// The groups that are said to be part of no piece, such as those of a logo.
    asides: OnceCell<HashMap<usize, Kind>>,
}

/// One kind of line on a piece.
#[derive(Clone, Copy)]
pub(super) struct Part<'p> {
    pub(super) role: Role,
    /// The notch, mark, grainline or fold that it draws.
    pub(super) sign: Option<&'p Sign>,
}

/// Segments, each with its owner.
struct Index<T> {
    segments: Segments,
    owners: Vec<usize>,
    all: Vec<T>,
}

impl<T: Copy> Index<T> {
    fn new<'s>(all: impl Iterator<Item = (T, &'s [Stroke])>) -> Self {
        let (all, strokes): (Vec<_>, Vec<_>) = all.unzip();
        let lines = strokes.iter().enumerate().flat_map(|(owner, strokes)| {
            let lines = strokes.iter().flat_map(|stroke| [&stroke.points[..]].into_iter().chain(ink_beyond(stroke)));
            lines.map(move |line| (line, owner))
        });
        let (segments, owners) = Segments::of_numbered_lines(&lines.collect::<Vec<_>>());
        Self { segments, owners, all }
    }

    /// The owners that have all of some places.
    fn having(&self, places: &[Point], reach: f64) -> Vec<T> {
        let at = |place: Point| {
            let mut owners = Vec::new();
            self.segments.within(place, reach, |segment, _| owners.push(self.owners[segment]));
            owners.sort_unstable();
            owners.dedup();
            owners
        };
        let mut owners = at(places[0]);
        for &place in &places[1..] {
            let here = if owners.is_empty() { Vec::new() } else { at(place) };
            owners.retain(|owner| here.contains(owner));
        }
        owners.into_iter().map(|owner| self.all[owner]).collect()
    }
}

/// The dashes that a stroke was rebuilt from.
fn ink_beyond(stroke: &Stroke) -> impl Iterator<Item = &[Point]> {
    stroke.ink().iter().filter(|_| stroke.pen.is_rebuilt).map(Vec::as_slice)
}

impl<'p> Sites<'p> {
    pub(super) fn new(pattern: &'p Pattern) -> Self {
        let areas = Boxes::new(pattern.pieces.iter().map(|piece| piece.extent().inflate(ON_EDGE_MM, ON_EDGE_MM)));
        Self {
            pattern,
            areas,
            grainlines: pattern.pieces.iter().map(Piece::grainlines).collect(),
            rings: vec![OnceCell::new(); pattern.pieces.len()],
            on_pieces: pattern.pieces.iter().map(|_| OnceCell::new()).collect(),
            in_rest: OnceCell::new(),
            asides: OnceCell::new(),
        }
    }

    /// The pieces whose boxes reach into an area.
    pub(super) fn pieces_near(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.areas.overlapping(area)
    }

    /// The smallest piece that a place is on.
    pub(super) fn piece_at(&self, place: Point) -> Option<usize> {
        let ring = |piece: usize| self.pattern.pieces[piece].outer_ring();
        let holds = |&piece: &usize| {
            self.rings[piece].get_or_init(|| Segments::new(ring(piece).points.iter().copied())).encloses(place)
        };
        self.areas.near(place, 0.0).filter(holds).min_by(|&a, &b| ring(a).size().total_cmp(&ring(b).size()))
    }

    /// The lines of pieces that some places all lie on.
    pub(super) fn parts_having(&self, places: &[Point]) -> Vec<(usize, Part<'p>)> {
        let mut pieces: Vec<_> = self.areas.near(places[0], 0.0).collect();
        pieces.sort_unstable();
        let parts = |piece: usize| {
            let index = self.on_pieces[piece].get_or_init(|| Index::new(parts_of(&self.pattern.pieces[piece])));
            index.having(places, ON_STROKE_MM).into_iter().map(move |part| (piece, part))
        };
        pieces.into_iter().flat_map(parts).collect()
    }

    /// As [`Self::figure_having`], for a group whose name says what it is. That needs no search.
    pub(super) fn figure_named(&self, group: usize) -> Option<Kind> {
        let asides = self.asides.get_or_init(|| {
            let figures =
                self.pattern.rest.strokes().filter(|(kind, ..)| matches!(kind, Kind::Logo | Kind::TestSquare));
            let groups = figures.flat_map(|(kind, _, strokes)| {
                let named = strokes.iter().filter(|stroke| matches!(stroke.pen.said(), Some(Purpose::Aside(_))));
                named.map(move |stroke| (stroke.pen.group, kind))
            });
            groups.collect()
        });
        asides.get(&group).copied()
    }

    /// The kind of the figure of no piece that some places all lie on.
    pub(super) fn figure_having(&self, places: &[Point]) -> Option<Kind> {
        let index = self
            .in_rest
            .get_or_init(|| Index::new(self.pattern.rest.strokes().map(|(kind, _, strokes)| (kind, strokes))));
        index.having(places, ON_STROKE_MM).first().copied()
    }
}

fn parts_of(piece: &Piece) -> impl Iterator<Item = (Part<'_>, &[Stroke])> {
    let lines = [
        (Role::OUTLINE, std::slice::from_ref(&piece.outline)),
        (Role::CUT_LINE, &piece.cut_lines[..]),
        (Role::INNER_LINE, &piece.inner_lines[..]),
        (Role::DETAIL, &piece.details[..]),
    ];
    let signs = piece.signs.iter().map(|sign| (Part { role: sign.role, sign: Some(sign) }, &sign.strokes[..]));
    lines.into_iter().map(|(role, strokes)| (Part { role, sign: None }, strokes)).chain(signs)
}

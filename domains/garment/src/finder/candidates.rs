//! Finds the closed lines that could bound a piece.
//!
//! A ring is one as it is drawn. Open lines are closed with others of their pen, else along a line that they end on,
//! else with whatever is left. No stroke is used up here, so one edge can serve several candidates.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use imvar_drawing::{StrokeStyle, TOUCHING_MM};
use imvar_geometry::{Segments, clusters, length, signed_area, stations};
use kurbo::{Line, Point};

use super::chains::{self, Chain, Run};
use super::graph::Graph;
use super::index::{Index, spot};
use super::nest::Grade;
use super::parallel::{self, Offsets};
use super::scale::{CROWD, MOST, MUCH, NEARLY_ALL, ON_LINE_MM, OVERSHOOT_MM, SAMPLES, Scale};
use super::{figures, recognise, sharing, take_out};
use crate::sheet::{Purpose, Stroke};

/// How many rings in each other are sought among lines that fork: a frame, a cut line and a seam line.
const DEEPEST: usize = 3;

pub(super) struct Candidate {
    pub(super) ring: Stroke,
    pub(super) area: f64,
    /// The strokes of the sheet that draw it, and little else.
    pub(super) sources: Vec<usize>,
    pub(super) closure: Closure,
    /// The widest gap that was bridged.
    pub(super) gap: f64,
    /// The dashed line along which it is open.
    pub(super) fold: Option<Line>,
    pub(super) grade: Option<Grade>,
    edge: OnceCell<Segments>,
}

/// How a candidate is closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Closure {
    OnePen,
    SeveralPens,
    /// Along the edge of another candidate.
    Borrowed,
    /// Across a gap that is too wide to be a slip of the hand.
    Open,
}

/// Returns the candidates, and the lines that their own pens leave open.
pub(super) fn find(
    strokes: &[Stroke],
    layers: &[Option<&str>],
    titles: &Index<Point>,
    scale: Scale,
) -> (Vec<Candidate>, Vec<Run>) {
    let is_line_drawing = strokes.iter().any(|stroke| stroke.pen.style != StrokeStyle::FillOnly);
    let are_claimed = strokes.iter().any(|stroke| stroke.pen.claim == Some(Purpose::SeamLine));
    let could_bound = |stroke: &Stroke| match (stroke.pen.claim, stroke.pen.style) {
        _ if stroke.points.len() < 2 || (stroke.pen.seam.is_some() && !stroke.is_ring()) => false,
        _ if stroke.is_ring() && stroke.size() < scale.piece => false,
        (Some(Purpose::SeamLine), _) => true,
        _ if are_claimed || stroke.pen.has_arrows || stroke.pen.tip.is_some() => false,
        (Some(claim), _) => claim == Purpose::CutLine,
        (None, StrokeStyle::FillOnly) => !is_line_drawing || stroke.size() > figures::LETTERING_MM,
        (None, _) => true,
    };
    let (mut found, mut pens) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (index, stroke) in strokes.iter().enumerate().filter(|(_, it)| could_bound(it)) {
        let (pen, chain) = (&stroke.pen, Chain { line: stroke.clone(), sources: vec![index] });
        if stroke.is_ring() {
            found.push(Candidate::new(chain, Closure::OnePen));
        } else {
            let width = (pen.width_mm / TOUCHING_MM).round() as u64;
            pens.entry((pen.style, pen.colour, width, layers[pen.group])).or_default().push(Rc::new(chain));
        }
    }
    let (mut forking, mut open) = (Vec::new(), Vec::new());
    for lines in pens.values() {
        let lines = follow(lines, Closure::OnePen, scale, &mut found);
        open.extend(chains::link(&peel(&lines, Closure::OnePen, scale, &mut found), scale.gap));
        forking.extend(lines);
    }
    let mut left = sharing::close_along_others(&open, strokes, scale, &mut found);

    // The lines on a piece need no more work. A box may be a frame, and have pieces in it.
    let shapes = found.iter().filter(|it| !recognise::is_box(&it.ring));
    let shapes = Index::new(shapes.map(|it| it.ring.bounds.inflate(scale.gap, scale.gap)), |shape| shape);
    left.retain(|it| !shapes.near(it.line.centre, 0.0).take(CROWD).any(|shape| shape.contains_rect(it.line.bounds)));
    let left = follow(&left, Closure::SeveralPens, scale, &mut found);
    let mut left = peel(&left, Closure::SeveralPens, scale, &mut found);

    // An outline with a gap must be read as one. Half a circle, whose gap is 0.64 of its length, is too open.
    left.retain(|it| !it.line.pen.is_dashed() || it.line.pen.said() == Some(Purpose::SeamLine));
    let lines = chains::link(&left, scale.gap).into_iter().map(|run| Candidate::new(run.whole, Closure::Open));
    found.extend(lines.filter(|it| it.gap > 0.0 && it.gap <= MUCH * (length(&it.ring.points) - it.gap)));
    // A line that is drawn there and back encloses nothing.
    found.retain(|it| {
        it.ring.size() >= scale.piece && (it.sources.len() == 1 || it.area > TOUCHING_MM * it.ring.size())
    });
    merge_tints(&mut found, scale);
    sort(&mut found);
    (sharing::divide(found, &forking, strokes, titles, scale), open)
}

/// Makes one candidate of a fill and the line all along its edge, which are not two sizes or an allowance.
fn merge_tints(candidates: &mut Vec<Candidate>, scale: Scale) {
    let is_a_fill = |index: usize| candidates[index].ring.pen.style == StrokeStyle::FillOnly;
    let (mut fills, lines): (Vec<_>, Vec<_>) = (0..candidates.len()).partition(|&index| is_a_fill(index));
    fills.retain(|&fill| candidates[fill].ring.pen.said().is_none());
    if fills.is_empty() {
        return;
    }
    let (lines, mut tints) = (Index::new(lines, |line| spot(candidates[line].ring.centre)), Vec::new());
    for fill in fills {
        let tint = &candidates[fill];
        let goes_round_it = |&line: &usize| {
            let places = stations(&tint.ring.points, SAMPLES);
            let on_it = places.filter(|it| candidates[line].edge().is_within(it.point, ON_LINE_MM)).count();
            on_it as f64 > NEARLY_ALL * SAMPLES as f64
        };
        if let Some(line) = lines.near(tint.ring.centre, scale.gap).take(CROWD).find(goes_round_it) {
            let Candidate { ring, sources, closure, gap, .. } = &candidates[line];
            // A line that is rebuilt from its dashes has lost its corners, and the fill has not.
            let shape = if ring.pen.is_rebuilt { &tint.ring } else { ring };
            let sources = [&sources[..], &tint.sources].concat();
            let merged = Chain { line: shape.clone().map_pen(|_| ring.pen.clone()), sources };
            candidates[line] = Candidate { gap: *gap, ..Candidate::new(merged, *closure) };
            tints.push(fill);
        }
    }
    take_out(candidates, &tints);
}

/// Puts the largest first.
pub(super) fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by_key(|it| std::cmp::Reverse(it.area.round() as u64));
}

/// Adds the rings of lines that follow each other all round, whatever crosses them. Returns the other edges.
fn follow(lines: &[Rc<Chain>], closure: Closure, scale: Scale, found: &mut Vec<Candidate>) -> Vec<Rc<Chain>> {
    let (rings, mut lines): (Vec<_>, Vec<_>) =
        chains::link(lines, TOUCHING_MM).into_iter().map(|run| run.whole).partition(|it| it.line.is_ring());
    found.extend(rings.into_iter().map(|ring| Candidate::new(ring, closure)));
    // A short edge is about straight, or a round corner. A V or a U is a notch.
    lines.retain(|chain| {
        let (line, least) = (&chain.line, if chain.line.points.len() == 3 { NEARLY_ALL } else { MOST });
        line.size() > scale.notch || line.start().distance(line.end()) >= least * length(&line.points)
    });
    let (closed, open): (Vec<_>, Vec<_>) = chains::link(&lines, scale.gap).into_iter().partition(|run| run.is_closed);
    for Run { mut parts, whole, .. } in closed {
        found.push(enclose(&mut parts, closure, scale).pop().unwrap_or_else(|| Candidate::new(whole, closure)));
    }
    open.into_iter().flat_map(|run| run.parts).collect()
}

/// Adds the outermost rings of lines that fork, then those in them. Returns the lines that draw none.
fn peel(lines: &[Rc<Chain>], closure: Closure, scale: Scale, found: &mut Vec<Candidate>) -> Vec<Rc<Chain>> {
    let mut left = Vec::new();
    for cluster in clusters(&lines.iter().map(|it| it.line.bounds).collect::<Vec<_>>(), scale.gap, |_, _| true) {
        let mut lines: Vec<_> = cluster.into_iter().map(|index| lines[index].clone()).collect();
        let layers = std::iter::repeat_with(|| enclose(&mut lines, closure, scale));
        found.extend(layers.take(DEEPEST).take_while(|rings| !rings.is_empty()).flatten());
        left.extend(lines);
    }
    left
}

/// The rings around some lines. Those lines that draw them are taken out.
pub(super) fn enclose(lines: &mut Vec<Rc<Chain>>, closure: Closure, scale: Scale) -> Vec<Candidate> {
    let Graph { envelopes, gaps, .. } = Graph::new(lines.iter().map(|it| &it.line), scale.gap);
    let (all, mut used) = (Index::new(0..lines.len(), |it| lines[it].line.bounds), Vec::new());
    let candidate = |points: Vec<Point>| {
        let edge = Segments::new(points.iter().copied());
        let is_on = |place: Point| edge.is_within(place, TOUCHING_MM);
        let draws_it = |&index: &usize| {
            let line = &lines[index].line.points;
            let off = stations(line, SAMPLES).filter(|it| !is_on(it.point)).count() as f64 / SAMPLES as f64;
            off <= 1.0 - MUCH && off * length(line) <= 2.0 * OVERSHOOT_MM
        };
        let own: Vec<_> = all.within(edge.bounds().inflate(TOUCHING_MM, TOUCHING_MM)).filter(draws_it).collect();
        let parts: Vec<_> = own.iter().map(|&index| lines[index].clone()).collect();
        // Lines that only cross each other on their way enclose no piece.
        let is_drawn = 2.0 * parts.iter().map(|it| length(&it.line.points)).sum::<f64>() >= length(&points);
        let ring = Chain::of(&parts, points);
        (is_drawn && ring.line.is_ring() && ring.line.size() >= scale.piece).then(|| {
            used.extend(own);
            let gap = gaps.iter().filter(|gap| is_on(gap.0)).map(|gap| gap.1).fold(0.0, f64::max);
            Candidate { gap, ..Candidate::new(ring, closure) }
        })
    };
    let rings = envelopes.into_iter().filter_map(candidate).collect();
    take_out(lines, &used);
    rings
}

impl Candidate {
    pub(super) fn new(chain: impl Into<Rc<Chain>>, closure: Closure) -> Self {
        let Chain { line: mut ring, sources } = Rc::unwrap_or_clone(chain.into());
        let (gap, area) = (ring.close(), signed_area(&ring.points).abs());
        Self { ring, area, sources, closure, gap, fold: None, grade: None, edge: OnceCell::new() }
    }

    pub(super) fn size(&self) -> Option<usize> {
        self.grade.map(|grade| grade.size)
    }

    pub(super) fn edge(&self) -> &Segments {
        self.edge.get_or_init(|| self.ring.edge())
    }

    pub(super) fn share_within(&self, other: &Self) -> f64 {
        parallel::share_within(&self.ring, other.edge())
    }

    pub(super) fn offsets_from(&self, other: &Self) -> Offsets {
        Offsets::of([&self.ring.points[..]], other.edge())
    }
}

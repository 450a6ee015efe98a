//! Finds the closed lines that could bound a piece.
//!
//! A ring is one as it is drawn. Open lines are closed with others of their pen, else along a line that they end on,
//! else with whatever is left. No stroke is used up here, so one edge can serve several candidates.

use std::collections::BTreeMap;

use imvar_drawing::{StrokeStyle, TOUCHING_MM};
use imvar_geometry::{Boxes, Segments, clusters, length, signed_area, stations};
use kurbo::{Line, Point};

use super::chains::{self, Chain, Run};
use super::graph::Graph;
use super::places::Places;
use super::scale::{CROWD, MOST, MUCH, NEARLY_ALL, OVERSHOOT_MM, SAMPLES, Scale};
use super::{extract, figures, recognise, sharing};
use crate::sheet::{Purpose, Stroke};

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
    /// Which nest it is in, and which size it is.
    pub(super) grade: Option<(usize, usize)>,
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

/// Returns the candidates, the largest first, and the lines that their own pens leave open.
pub(super) fn find(
    strokes: &[Stroke],
    layers: &[Option<&str>],
    titles: &Places,
    scale: Scale,
) -> (Vec<Candidate>, Vec<Run>) {
    let is_line_drawing = strokes.iter().any(|stroke| stroke.pen.style != StrokeStyle::FillOnly);
    let are_claimed = strokes.iter().any(|stroke| stroke.pen.claim == Some(Purpose::SeamLine));
    let could_bound = |stroke: &Stroke| match (stroke.pen.claim, stroke.pen.style) {
        _ if stroke.points.len() < 2 || (stroke.pen.seam.is_some() && !stroke.is_ring()) => false,
        (Some(Purpose::SeamLine), _) => true,
        _ if are_claimed || stroke.pen.has_arrows || stroke.pen.tip.is_some() => false,
        (Some(claim), _) => claim == Purpose::CutLine,
        (None, StrokeStyle::FillOnly) => !is_line_drawing || stroke.size() > figures::LETTERING_MM,
        (None, _) => true,
    };
    let (mut found, mut pens) = (Vec::new(), BTreeMap::<_, Vec<Chain>>::new());
    for (index, stroke) in strokes.iter().enumerate().filter(|(_, it)| could_bound(it)) {
        let (pen, chain) = (&stroke.pen, || Chain { line: stroke.clone(), sources: vec![index] });
        if !stroke.is_ring() {
            let width = (pen.width_mm / TOUCHING_MM).round() as u64;
            pens.entry((pen.style, pen.colour, width, layers[pen.group])).or_default().push(chain());
        } else if stroke.size() >= scale.piece {
            found.push(Candidate::new(chain(), Closure::OnePen));
        }
    }
    let left: Vec<_> = pens.into_values().map(|lines| close(lines, Closure::OnePen, scale, &mut found)).collect();
    let open: Vec<_> = left.into_iter().flat_map(|lines| chains::link(lines, scale.gap)).collect();

    let left = sharing::close_along_others(&open, strokes, scale, &mut found);
    // The lines on a piece need no more work. A box may be a frame, and have pieces in it.
    let shapes: Vec<_> = found.iter().filter(|it| !recognise::is_box(&it.ring)).map(|it| it.ring.bounds).collect();
    let boxes = Boxes::new(shapes.iter().map(|shape| shape.inflate(scale.gap, scale.gap)));
    let (inner, free) = left.into_iter().partition(|Chain { line, .. }| {
        let mut around = boxes.near(line.centre, 0.0).take(CROWD);
        around.any(|shape| shapes[shape].inflate(scale.gap, scale.gap).contains_rect(line.bounds))
    });
    let mut left = close(free, Closure::SeveralPens, scale, &mut found);
    sharing::divide(&mut found, &left.iter().chain::<&Vec<_>>(&inner).collect::<Vec<_>>(), strokes, titles, scale);

    // An outline with a gap must be read as one. Half a circle, whose gap is 0.64 of its length, is too open.
    left.retain(|it| !it.line.pen.is_dashed() || it.line.pen.said() == Some(Purpose::SeamLine));
    let lines = chains::link(left, scale.gap).into_iter().map(|run| Candidate::new(run.joined(), Closure::Open));
    found.extend(lines.filter(|it| it.gap > 0.0 && it.gap <= MUCH * (length(&it.ring.points) - it.gap)));
    // A line that is drawn there and back encloses nothing.
    found.retain(|it| {
        it.ring.size() >= scale.piece && (it.sources.len() == 1 || it.area > TOUCHING_MM * it.ring.size())
    });
    found.sort_by_key(|it| std::cmp::Reverse(it.area.round() as u64));
    (found, open)
}

/// Adds the rings that some lines make. Returns the other lines that could be edges.
fn close(lines: Vec<Chain>, closure: Closure, scale: Scale, found: &mut Vec<Candidate>) -> Vec<Chain> {
    let (rings, mut lines): (Vec<_>, Vec<_>) =
        chains::link(lines, TOUCHING_MM).iter().map(Run::joined).partition(|it| it.line.is_ring());
    found.extend(rings.into_iter().map(|ring| Candidate::new(ring, closure)));
    // A short edge is about straight, or a round corner. A V or a U is a notch.
    lines.retain(|Chain { line, .. }| {
        let least = if line.points.len() == 3 { NEARLY_ALL } else { MOST };
        line.size() > scale.notch || line.start().distance(line.end()) >= least * length(&line.points)
    });

    // Lines that follow each other all round are one ring, whatever crosses them.
    let mut open = Vec::new();
    for run in chains::link(lines, scale.gap) {
        if run.is_closed {
            let ring = enclose(&mut run.parts.clone(), closure, scale).pop();
            found.push(ring.unwrap_or_else(|| Candidate::new(run.joined(), closure)));
        } else {
            open.extend(run.parts);
        }
    }
    // Of the others, the outermost ring is taken off, until there is none.
    let boxes: Vec<_> = open.iter().map(|it| it.line.bounds).collect();
    let mut left = Vec::new();
    for cluster in clusters(&boxes, scale.gap, |_, _| true) {
        let mut lines: Vec<_> = cluster.into_iter().map(|index| open[index].clone()).collect();
        let layers = std::iter::repeat_with(|| enclose(&mut lines, closure, scale));
        found.extend(layers.take(CROWD).take_while(|rings| !rings.is_empty()).flatten());
        left.extend(lines);
    }
    left
}

/// The rings around some lines. Those lines that draw them are taken out.
pub(super) fn enclose(lines: &mut Vec<Chain>, closure: Closure, scale: Scale) -> Vec<Candidate> {
    if lines.iter().map(|it| it.line.points.len() - 1).sum::<usize>() < 3 {
        return Vec::new();
    }
    let graph = Graph::new(&lines.iter().map(|it| &it.line).collect::<Vec<_>>(), scale.gap);
    let boxes = Boxes::new(lines.iter().map(|it| it.line.bounds));
    let mut is_used = vec![false; lines.len()];
    let candidate = |points: Vec<Point>| {
        let edge = Segments::new(points.iter().copied());
        let is_on = |place: Point| edge.is_within(place, TOUCHING_MM);
        let draws_it = |&index: &usize| {
            let line = &lines[index].line.points;
            let off = stations(line, SAMPLES).filter(|it| !is_on(it.point)).count() as f64 / SAMPLES as f64;
            off <= 1.0 - MUCH && off * length(line) <= 2.0 * OVERSHOOT_MM
        };
        let own: Vec<_> = boxes.overlapping(edge.bounds()).filter(draws_it).collect();
        let Chain { line, sources } = (!own.is_empty())
            .then(|| Run { parts: own.iter().map(|&it| lines[it].clone()).collect(), is_closed: true }.joined())?;
        // Lines that only cross each other on their way enclose no piece.
        let drawn: f64 = own.iter().map(|&it| length(&lines[it].line.points)).sum();
        let ring = Some(Stroke::new(points, line.segments, line.pen)).filter(Stroke::is_ring)?;
        (ring.size() >= scale.piece && 2.0 * drawn >= length(&ring.points)).then(|| {
            own.iter().for_each(|&index| is_used[index] = true);
            let gap = graph.gaps.iter().filter(|gap| is_on(gap.0)).map(|gap| gap.1).fold(0.0, f64::max);
            Candidate { gap, ..Candidate::new(Chain { line: ring, sources }, closure) }
        })
    };
    let rings = graph.envelopes.iter().cloned().filter_map(candidate).collect();
    extract(lines, &is_used);
    rings
}

impl Candidate {
    pub(super) fn new(Chain { line: mut ring, sources }: Chain, closure: Closure) -> Self {
        let gap = ring.close();
        Self { area: signed_area(&ring.points).abs(), ring, sources, closure, gap, fold: None, grade: None }
    }

    pub(super) fn size(&self) -> Option<usize> {
        self.grade.map(|(_, size)| size)
    }
}

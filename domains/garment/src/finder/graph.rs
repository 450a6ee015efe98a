//! The planar graph of some lines, with the gaps at their loose ends bridged.

use foldhash::HashMap;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::slice::FloatSlice;
use imvar_drawing::{TOUCHING_MM, diagonal};
use imvar_geometry::{Segments, Sets, length};
use kurbo::{Line, ParamCurve, Point};

use super::chains;
use super::scale::{MUCH, OVERSHOOT_MM};
use crate::sheet::Stroke;

/// Lines are hatching if they are this many times as long as their box, or if each crosses this many others. Twenty
/// sizes with their allowances stay below it.
const HATCHING: usize = 200;
/// The integer steps to a millimetre. `i_overlay` hashes points by their low bits, which are all the same for whole
/// millimetres at any round scale.
const STEPS_PER_MM: f64 = std::f64::consts::PI * 1e9;

/// Each ring repeats its first point.
#[derive(Default)]
pub(super) struct Graph {
    /// The rings around all that hangs together.
    pub(super) envelopes: Vec<Vec<Point>>,
    pub(super) faces: Vec<Vec<Point>>,
    /// The middle of each gap that was bridged, and its width.
    pub(super) gaps: Vec<(Point, f64)>,
}

/// Where two lines meet, by their indices in rising order.
type Contacts = HashMap<[usize; 2], Vec<Point>>;

impl Graph {
    /// Hatching gives an empty graph.
    pub(super) fn new<'s>(lines: impl IntoIterator<Item = &'s Stroke>, widest_gap: f64) -> Self {
        let lines = Vec::from_iter(lines);
        let area = lines.iter().map(|line| line.bounds).reduce(|a, b| a.union(b)).unwrap_or_default();
        let is_hatching = lines.iter().map(|line| length(&line.points)).sum::<f64>() > HATCHING as f64 * diagonal(area);
        // Most lines on a piece enclose nothing, which is quicker to tell than to slice the paper along them.
        let has_a_loop =
            lines.iter().any(|it| it.start().distance(it.end()) < (2.0 * OVERSHOOT_MM).min(it.size() / 2.0));
        if is_hatching || (lines.len() < 2 && !has_a_loop) {
            return Self::default();
        }
        let numbered: Vec<_> = lines.iter().map(|line| &line.points[..]).zip(0..).collect();
        let (segments, owners) = Segments::of_numbered_lines(&numbered);
        let Some(mut contacts) = crossings(&segments, &owners, HATCHING * lines.len()) else { return Self::default() };

        let (mut graph, mut bridges) = (Self::default(), Vec::new());
        for Foot { own, tip, segment, at: foot, gap } in loose_ends(&lines, &segments, &owners, widest_gap) {
            let other = owners[segment];
            let known = contacts.entry([own.min(other), own.max(other)]).or_default();
            let reach = OVERSHOOT_MM.min(MUCH * lines[own].size()).max(gap + TOUCHING_MM);
            if gap > TOUCHING_MM && known.iter().any(|place| place.distance(tip.p1) <= reach) {
                continue;
            }
            known.push(foot);
            // Two edges that both stop short of their corner are drawn on to it.
            let edge = segments.lines()[segment];
            let is_near = |corner: &Point| corner.distance(tip.p1).max(corner.distance(foot)) <= widest_gap;
            let is_ahead = |corner: &Point| (*corner - tip.p1).dot(tip.p1 - tip.p0) > 0.0;
            let is_an_end = [lines[other].start(), lines[other].end()].contains(&foot);
            let corner = tip.crossing_point(edge).filter(|it| is_an_end && is_near(it) && is_ahead(it));
            // A tick across the edge makes a node there, however the foot is rounded.
            let across = (edge.p1 - edge.p0).normalize().turn_90() * TOUCHING_MM * TOUCHING_MM;
            bridges.extend([vec![tip.p1, corner.unwrap_or(foot), foot], vec![foot - across, foot, foot + across]]);
            graph.gaps.push((corner.unwrap_or(tip.p1.midpoint(foot)), gap));
        }
        let mut connected = Sets::new(lines.len());
        if !has_a_loop && contacts.iter().all(|(&[a, b], places)| places.len() == 1 && connected.join(a, b)) {
            return graph;
        }

        let paper = area.inflate(2.0 * widest_gap + 1.0, 2.0 * widest_gap + 1.0);
        let sheet = vec![[paper.x0, paper.y0], [paper.x1, paper.y0], [paper.x1, paper.y1], [paper.x0, paper.y1]];
        let cut = |path: &Vec<Point>| path.iter().filter(|it| it.is_finite()).map(|it| [it.x, it.y]).collect();
        let cuts: Vec<Vec<_>> = lines.iter().map(|line| &line.points).chain(&bridges).map(cut).collect();
        // Rounding to nanometres gives back the coordinates as they were drawn.
        let point = |&[x, y]: &[f64; 2]| Point::new((x * 1e6).round() / 1e6, (y * 1e6).round() / 1e6);
        let ring = |it: &Vec<[f64; 2]>| it.iter().chain(it.first()).map(point).collect();
        for shape in sheet.slice_by_fixed_scale_as::<i64>(&cuts, FillRule::NonZero, STEPS_PER_MM).unwrap_or_default() {
            if shape[0].iter().any(|&[x, _]| x < paper.x0 + TOUCHING_MM) {
                graph.envelopes.extend(shape[1..].iter().map(ring));
            } else {
                graph.faces.push(ring(&shape[0]));
            }
        }
        graph
    }
}

/// `None` if there are more than `most`.
fn crossings(segments: &Segments, owners: &[usize], most: usize) -> Option<Contacts> {
    let (mut contacts, mut count) = (Contacts::default(), 0);
    for (&probe, &own) in segments.lines().iter().zip(owners) {
        segments.crossings(probe, |hit| {
            let (place, other) = (probe.eval(hit.along), owners[hit.segment]);
            count += usize::from(place.distance(probe.p0).min(place.distance(probe.p1)) > TOUCHING_MM);
            if own < other {
                contacts.entry([own, other]).or_default().push(place);
            }
        });
        if count > most {
            return None;
        }
    }
    Some(contacts)
}

/// The place on a segment that is nearest to the end of another line.
struct Foot {
    /// That other line, and its last segment.
    own: usize,
    tip: Line,
    segment: usize,
    at: Point,
    gap: f64,
}

/// Where each end could be meant to meet another line, the nearest first.
fn loose_ends(lines: &[&Stroke], segments: &Segments, owners: &[usize], reach: f64) -> Vec<Foot> {
    let (mut ends, tails) = (Vec::<Foot>::new(), lines.iter().map(|line| chains::tails(line)).collect::<Vec<_>>());
    for (own, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_ring() && line.points.len() > 1) {
        let tips = [Line::new(line.points[1], line.start()), Line::new(line.points[line.points.len() - 2], line.end())];
        for (tip, tail) in tips.into_iter().zip(tails[own]) {
            let is_a_peer = |it: &Line| it.p0.distance(tail.p0) <= 2.0 * reach && chains::run_together(*it, tail);
            let mut near = Vec::new();
            segments.within(tip.p1, reach, |segment, share| {
                let (edge, other) = (segments.lines()[segment], owners[segment]);
                if other != own && !tails[other].iter().any(is_a_peer) {
                    let at = if share < 1.0 { edge.eval(share) } else { edge.p1 };
                    near.push(Foot { own, tip, segment, at, gap: at.distance(tip.p1) });
                }
            });
            near.sort_by(|a, b| a.gap.total_cmp(&b.gap));
            // Where four lines stop short of one point, the nearest alone would leave two faces open to each other.
            let is_an_end = |it: &&Foot| tails[owners[it.segment]].iter().any(|other| other.p0 == it.at);
            let is_a_crossroads = near.iter().filter(is_an_end).count() == 3 && near[0].gap > TOUCHING_MM;
            ends.extend(near.into_iter().take(if is_a_crossroads { 3 } else { 1 }));
        }
    }
    ends.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    ends
}

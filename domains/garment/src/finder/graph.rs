//! The planar graph of some lines, with the gaps at their loose ends bridged.

use foldhash::HashMap;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::slice::FloatSlice;
use imvar_drawing::{TOUCHING_MM, diagonal};
use imvar_geometry::{Segments, length};
use kurbo::{Line, ParamCurve, Point};

use super::chains;
use super::scale::{MUCH, OVERSHOOT_MM};
use crate::sheet::Stroke;

/// Lines are hatching if they are this many times as long as their box, or if each crosses this many others. Twenty
/// sizes with their allowances stay below it.
const HATCHING: usize = 200;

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
    pub(super) fn new(lines: &[&Stroke], widest_gap: f64) -> Self {
        let area = lines.iter().fold(lines[0].bounds, |all, line| all.union(line.bounds));
        if lines.iter().map(|line| length(&line.points)).sum::<f64>() > HATCHING as f64 * diagonal(area) {
            return Self::default();
        }
        let numbered: Vec<_> = lines.iter().map(|line| &line.points[..]).zip(0..).collect();
        let (segments, owners) = Segments::of_numbered_lines(&numbered);
        let Some(mut contacts) = crossings(&segments, &owners, HATCHING * lines.len()) else { return Self::default() };

        let mut graph = Self::default();
        let mut paths: Vec<Vec<Point>> = lines.iter().map(|line| line.points.clone()).collect();
        for (own, tip, segment, foot) in loose_ends(lines, &segments, &owners, widest_gap) {
            let (other, gap) = (owners[segment], tip.p1.distance(foot));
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
            paths.push([tip.p1].into_iter().chain(corner).chain([foot]).collect());
            // A tick across the edge makes a node there, however the foot is rounded.
            let across = (edge.p1 - edge.p0).normalize().turn_90() * TOUCHING_MM * TOUCHING_MM;
            paths.push(vec![foot - across, foot, foot + across]);
            graph.gaps.push((corner.unwrap_or(tip.p1.midpoint(foot)), gap));
        }

        let paper = area.inflate(2.0 * widest_gap + 1.0, 2.0 * widest_gap + 1.0);
        let sheet = vec![[paper.x0, paper.y0], [paper.x1, paper.y0], [paper.x1, paper.y1], [paper.x0, paper.y1]];
        let cuts: Vec<Vec<_>> =
            paths.iter().map(|it| it.iter().filter(|it| it.is_finite()).map(|it| [it.x, it.y]).collect()).collect();
        for shape in sheet.slice_by_as::<i64>(&cuts, FillRule::NonZero) {
            let ring = |it: &Vec<[f64; 2]>| it.iter().chain(it.first()).map(|&[x, y]| Point::new(x, y)).collect();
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

/// For each end that is near another line, the nearest first: its own line, its last segment, the other line's segment,
/// and the nearest place on that.
fn loose_ends(
    lines: &[&Stroke],
    segments: &Segments,
    owners: &[usize],
    reach: f64,
) -> Vec<(usize, Line, usize, Point)> {
    let (mut ends, tails) = (Vec::new(), lines.iter().map(|line| chains::tails(line)).collect::<Vec<_>>());
    for (own, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_ring() && line.points.len() > 1) {
        let tips = [Line::new(line.points[1], line.start()), Line::new(line.points[line.points.len() - 2], line.end())];
        for (tip, tail) in tips.into_iter().zip(tails[own]) {
            let is_a_peer = |other: usize| {
                tails[other].iter().any(|&it| it.p0.distance(tail.p0) <= 2.0 * reach && chains::run_together(it, tail))
            };
            let mut nearest: Option<(usize, Point)> = None;
            segments.within(tip.p1, reach, |segment, share| {
                let edge = segments.lines()[segment];
                let foot = if share < 1.0 { edge.eval(share) } else { edge.p1 };
                let is_nearer = nearest.is_none_or(|(_, known)| foot.distance(tip.p1) < known.distance(tip.p1));
                nearest = if owners[segment] != own && is_nearer && !is_a_peer(owners[segment]) {
                    Some((segment, foot))
                } else {
                    nearest
                };
            });
            ends.extend(nearest.map(|(segment, foot)| (own, tip, segment, foot)));
        }
    }
    ends.sort_by(|a, b| a.1.p1.distance(a.3).total_cmp(&b.1.p1.distance(b.3)));
    ends
}

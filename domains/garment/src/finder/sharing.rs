//! Edges that are drawn once, and belong to several outlines.

use std::rc::Rc;

use foldhash::HashSet;
use imvar_drawing::TOUCHING_MM;
use imvar_geometry::{Segments, Sets, Station, length, signed_area, stations};
use kurbo::Point;

use super::candidates::{self, Candidate, Closure};
use super::chains::{self, Chain, Run};
use super::graph::Graph;
use super::index::Index;
use super::recognise;
use super::scale::{CROWD, MOST, OVERSHOOT_MM, ROUNDING, SAMPLES, Scale};
use crate::sheet::{Purpose, Stroke};

/// Closes each run whose ends lie on one other line, such as a fold or a neighbour's edge. Returns what stays open.
pub(super) fn close_along_others(
    open: &[Run],
    strokes: &[Stroke],
    scale: Scale,
    found: &mut Vec<Candidate>,
) -> Vec<Rc<Chain>> {
    // A stroke may run on past the ring that it is in, as the fold of a nest does.
    let edges = found.iter().filter(|it| it.sources.len() > 1).flat_map(|it| &it.sources).map(|&it| &strokes[it]);
    let others = open.iter().map(|run| &run.whole.line).chain(found.iter().map(|it| &it.ring)).chain(edges);
    let others = Index::new(others.enumerate(), |(_, line)| line.bounds);
    let (mut is_used, mut closed) = (vec![false; open.len()], Vec::new());
    for (index, run) in open.iter().enumerate() {
        let (line, longest) = (&run.whole.line, length(&run.whole.line.points) - scale.piece);
        if is_a_dashed_cut_line(line) || line.start().distance(line.end()) >= longest {
            continue;
        }
        let near = others.near(line.start(), OVERSHOOT_MM).take(CROWD).filter(|&(other, _)| other != index);
        let ways = near
            .flat_map(|(other, it)| ways_along(it, &it.edge(), line, scale).into_iter().map(move |way| (other, way)));
        let cost = |(_, (way, misses)): &(usize, (Stroke, f64))| length(&way.points) + 2.0 * misses;
        let best =
            ways.filter(|(_, (way, _))| length(&way.points) < longest).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let Some((other, (way, _))) = best else { continue };

        let free = open.get(other).map(|run| &run.whole);
        let fold = recognise::straight(&way).filter(|_| free.is_some() && way.pen.is_dashed() && !line.pen.is_dashed());
        let used_up = free.filter(|it| length(&it.line.points) - length(&way.points) <= 2.0 * OVERSHOOT_MM);
        let Some(mut ring) = completed(run, way, scale) else { continue };
        is_used[index] = true;
        if let Some(chain) = used_up {
            is_used[other] = true;
            ring.sources.extend(chain.sources.iter().filter(|&&it| strokes[it].pen.said().is_none()));
        }
        (ring.fold, ring.closure) = (fold, if free.is_some() { Closure::OnePen } else { Closure::Borrowed });
        closed.push(ring);
    }
    found.extend(closed);
    open.iter().zip(is_used).filter(|(_, is_used)| !is_used).flat_map(|(run, _)| run.parts.clone()).collect()
}

/// Such a line is known for what it is, and needs no closing.
pub(super) fn is_a_dashed_cut_line(line: &Stroke) -> bool {
    line.pen.hint == Some(Purpose::CutLine) && line.pen.is_dashed()
}

/// A ring with one stretch replaced by a run that is about as long and ends on it, as a size does that draws only what
/// differs.
pub(super) fn spliced(base: &Candidate, run: &Run, scale: Scale) -> Option<Candidate> {
    let likeness = |kept: &Stroke| {
        let ratio = (length(&base.ring.points) - length(&kept.points)) / length(&run.whole.line.points);
        ratio.min(ratio.recip())
    };
    let ways = ways_along(&base.ring, base.edge(), &run.whole.line, scale).into_iter().map(|(way, _)| way);
    completed(run, ways.filter(|it| likeness(it) >= MOST).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?, scale)
}

fn completed(run: &Run, way: Stroke, scale: Scale) -> Option<Candidate> {
    let mut lines = [&run.parts[..], &[Rc::new(Chain { line: way, sources: Vec::new() })]].concat();
    let mut ring = match &chains::link(&lines, TOUCHING_MM)[..] {
        [only] if only.is_closed => Candidate::new(only.whole.clone(), Closure::OnePen),
        _ => candidates::enclose(&mut lines, Closure::OnePen, scale).into_iter().max_by_key(|it| it.area as u64)?,
    };
    ring.ring.pen = run.parts[0].line.pen.clone();
    Some(ring)
}

/// The stretches of a line between the ends of another, if both meet it, and by how much they miss it. A ring has two.
fn ways_along(other: &Stroke, edge: &Segments, line: &Stroke, scale: Scale) -> Vec<(Stroke, f64)> {
    let feet = chains::tails(line).map(|tail| {
        let mut first = f64::INFINITY;
        edge.crossings(tail, |hit| first = first.min(hit.along));
        let end =
            if first <= 1.0 && !edge.is_within(tail.p0, TOUCHING_MM) { tail.p0.lerp(tail.p1, first) } else { tail.p0 };
        edge.nearest(end).filter(|it| it.distance <= scale.gap)
    });
    let [Some(mut from), Some(mut to)] = feet else { return Vec::new() };
    let along = |segment: usize, point: Point| (segment, other.points[segment].distance(point));
    if along(from.segment, from.point) > along(to.segment, to.point) {
        (from, to) = (to, from);
    }
    let between = [&[from.point], &other.points[from.segment + 1..=to.segment], &[to.point]].concat();
    let around = [&[to.point], &other.points[to.segment + 1..], &other.points[..=from.segment], &[from.point]];
    let ways = [between].into_iter().chain(other.is_ring().then(|| around.concat()));
    let ways = ways.map(|points| Stroke::new(points, 1, other.pen.clone())).filter(|way| way.points.len() > 1);
    ways.map(|way| (way, from.distance + to.distance)).collect()
}

/// Divides each candidate along those `lines` that keep two titles apart. The smaller ones that such lines drew go.
pub(super) fn divide(
    candidates: Vec<Candidate>,
    lines: &[Rc<Chain>],
    strokes: &[Stroke],
    titles: &Index<Point>,
    scale: Scale,
) -> Vec<Candidate> {
    let lines = Index::new(lines.iter().map(Rc::as_ref).filter(|it| it.line.size() > scale.notch), |it| it.line.bounds);
    let (mut found, mut dividing) = (Vec::new(), HashSet::default());
    for whole in candidates {
        if whole.sources.iter().any(|source| dividing.contains(source)) {
            continue;
        }
        let Some((faces, across)) = titled_faces(&whole, &lines, titles, scale) else {
            found.push(whole);
            continue;
        };
        let sources = across.iter().flat_map(|it| &it.sources).copied();
        dividing.extend(sources.clone());
        let sources = Index::new(sources.chain(whole.sources.iter().copied()), |source| strokes[source].bounds);
        let segments = whole.ring.segments.div_ceil(faces.len()) + 1;
        for mut face in faces {
            (face.ring.segments, face.gap) = (segments, whole.gap);
            face.sources = sources.within(face.ring.bounds.inflate(scale.gap, scale.gap)).collect();
            found.push(face);
        }
    }
    candidates::sort(&mut found);
    found
}

/// The faces with a title each that a ring consists of, and the lines between them.
fn titled_faces<'c>(
    whole: &Candidate,
    lines: &Index<&'c Chain>,
    titles: &Index<Point>,
    scale: Scale,
) -> Option<(Vec<Candidate>, Vec<&'c Chain>)> {
    // One stroke is meant as one piece, unless it is a box with more titles than a piece has with its fold.
    let fewest = if whole.sources.len() > 1 { 2 } else { recognise::is_box(&whole.ring).then_some(3)? };
    let titles = || titles.within(whole.ring.bounds).filter(|&title| whole.edge().encloses(title));
    titles().nth(fewest - 1)?;
    let own: HashSet<_> = whole.sources.iter().collect();
    // A line in other dashes is a waist or a fold, and no edge.
    let could_be = |it: &&Chain| it.line.pen.style == whole.ring.pen.style && !own.contains(&it.sources[0]);
    let mut across: Vec<_> = lines.within(whole.ring.bounds).filter(could_be).collect();

    let (mut faces, count) = (Faces::new(whole, &across, scale)?, across.len());
    faces.keep_dividing(&mut across, titles(), scale);
    if across.len() < count {
        faces = Faces::new(whole, &across, scale)?;
    }
    let with_a_title: Vec<_> = titles().filter_map(|title| faces.at(title)).collect();
    let faces = super::take_out(&mut faces.rings, &with_a_title);
    // A face that lies in another is a piece in a frame, or a pocket.
    let lie_apart = faces.iter().map(|face| face.area).sum::<f64>() <= (1.0 + ROUNDING) * whole.area;
    (faces.len() >= fewest && lie_apart).then_some((faces, across))
}

/// What some lines cut a ring into, the smallest first.
struct Faces {
    rings: Vec<Candidate>,
    index: Index<usize>,
}

impl Faces {
    /// `None` if there are no lines.
    fn new(whole: &Candidate, across: &[&Chain], scale: Scale) -> Option<Self> {
        across.first()?;
        let mut faces = Graph::new(across.iter().map(|it| &it.line).chain([&whole.ring]), scale.gap).faces;
        faces.sort_by_cached_key(|face| signed_area(face).abs() as u64);
        let chain = |face| Chain { line: Stroke::new(face, 1, whole.ring.pen.clone()), sources: Vec::new() };
        let rings: Vec<_> = faces.into_iter().map(|face| Candidate::new(chain(face), whole.closure)).collect();
        Some(Self { index: Index::new(0..rings.len(), |face| rings[face].ring.bounds), rings })
    }

    /// A face may lie in another, so a place is in the smallest that is around it.
    fn at(&self, place: Point) -> Option<usize> {
        self.index.near(place, 0.0).filter(|&face| self.rings[face].edge().encloses(place)).min()
    }

    /// Keeps the lines that are needed to keep titles apart. The others are inner lines, and the shortest are the
    /// likeliest. Taking a line away merges the faces on its two sides.
    fn keep_dividing(&self, across: &mut Vec<&Chain>, titles: impl Iterator<Item = Point>, scale: Scale) {
        let mut with_a_title: HashSet<_> = titles.filter_map(|title| self.at(title)).collect();
        let mut merged = Sets::new(self.rings.len());
        across.sort_by(|a, b| a.line.size().total_cmp(&b.line.size()));
        across.retain(|it| {
            let side = |at: Station, side: f64| self.at(at.point + at.left() * side * TOUCHING_MM);
            let count = SAMPLES.min((it.line.size() / scale.piece).ceil() as usize);
            let sides = stations(&it.line.points, count).filter_map(|at| side(at, -1.0).zip(side(at, 1.0)));
            let sides: Vec<_> = sides.map(|(a, b)| (merged.root(a), merged.root(b))).collect();
            let divides = sides.iter().any(|(a, b)| a != b && with_a_title.contains(a) && with_a_title.contains(b));
            for (a, b) in sides.into_iter().filter(|_| !divides) {
                let has_a_title = [a, b].iter().any(|&face| with_a_title.contains(&merged.root(face)));
                merged.join(a, b);
                with_a_title.extend(has_a_title.then(|| merged.root(a)));
            }
            divides
        });
    }
}

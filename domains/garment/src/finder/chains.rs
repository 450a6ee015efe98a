//! Joins strokes end to end, for outlines that are drawn a seam at a time.

use foldhash::HashMap;
use imvar_drawing::TOUCHING_MM;
use imvar_geometry::signed_area;
use kurbo::Point;

use crate::sheet::Stroke;

/// Joins open strokes into the rings around them, then the rest into lines as far as those do not branch.
///
/// A line that is not `worth_joining` stays in its parts. The result does not depend on the strokes' order or direction.
pub(crate) fn join(strokes: Vec<Stroke>, worth_joining: impl Fn(&Stroke) -> bool) -> Vec<Stroke> {
    let (open, mut joined): (Vec<_>, Vec<_>) = strokes.into_iter().partition(|it| !it.is_ring() && it.points.len() > 1);
    let graph = Graph::new(&open);
    let mut used = vec![false; open.len()];
    let mut take = |walk: &[Way], stroke: Stroke, used: &mut [bool]| {
        walk.iter().for_each(|way| used[way / 2] = true);
        joined.push(stroke);
    };
    graph.rings().into_iter().for_each(|(walk, ring)| take(&walk, ring, &mut used));
    for walk in graph.lines(&used.clone()) {
        let line = graph.stroke(&walk);
        if worth_joining(&line) {
            take(&walk, line, &mut used);
        }
    }
    joined.extend(open.into_iter().zip(used).filter_map(|(stroke, used)| (!used).then_some(stroke)));
    joined
}

/// The rings around some open strokes, each with the indices of those that it is made of.
pub(super) fn rings(open: &[Stroke]) -> Vec<(Vec<usize>, Stroke)> {
    Graph::new(open).rings().into_iter().map(with_indices).collect()
}

/// Likewise the lines, as far as they do not branch. A stroke that joins no other is one too.
pub(super) fn lines(open: &[Stroke]) -> Vec<(Vec<usize>, Stroke)> {
    let (graph, mut is_alone) = (Graph::new(open), vec![true; open.len()]);
    let mut walks = graph.lines(&vec![false; open.len()]);
    walks.iter().flatten().for_each(|way| is_alone[way / 2] = false);
    walks.extend((0..open.len()).filter(|&index| is_alone[index]).map(|index| vec![2 * index]));
    walks.into_iter().map(|walk| (graph.stroke(&walk), walk)).map(|(line, walk)| with_indices((walk, line))).collect()
}

fn with_indices((walk, stroke): (Vec<Way>, Stroke)) -> (Vec<usize>, Stroke) {
    (walk.into_iter().map(|way| way / 2).collect(), stroke)
}

/// A stroke in one direction: twice its index going forward, one more going back.
type Way = usize;

struct Graph<'s> {
    strokes: &'s [Stroke],
    /// The junction at which each way starts.
    origins: Vec<usize>,
    /// The ways out of each junction, anticlockwise.
    exits: Vec<Vec<Way>>,
}

impl<'s> Graph<'s> {
    fn new(strokes: &'s [Stroke]) -> Self {
        let mut graph = Self { strokes, origins: Vec::new(), exits: Vec::new() };
        let mut cells: HashMap<(i64, i64), (Point, usize)> = HashMap::default();
        for way in 0..2 * strokes.len() {
            let start = graph.point(way, 0);
            let (x, y) = ((start.x / TOUCHING_MM).floor() as i64, (start.y / TOUCHING_MM).floor() as i64);
            let mut around =
                (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (x + dx, y + dy))).filter_map(|it| cells.get(&it));
            let known = around.find(|(point, _)| point.distance(start) <= TOUCHING_MM).copied();
            let (_, junction) = known.unwrap_or_else(|| *cells.entry((x, y)).or_insert((start, graph.exits.len())));
            graph.exits.resize_with(graph.exits.len().max(junction + 1), Vec::new);
            graph.exits[junction].push(way);
            graph.origins.push(junction);
        }
        let headings: Vec<_> =
            (0..graph.origins.len()).map(|way| (graph.point(way, 1) - graph.point(way, 0)).atan2()).collect();
        for exits in &mut graph.exits {
            exits.sort_by(|&a, &b| headings[a].total_cmp(&headings[b]));
        }
        graph
    }

    fn point(&self, way: Way, step: usize) -> Point {
        let points = &self.strokes[way / 2].points;
        points[if way.is_multiple_of(2) { step } else { points.len() - 1 - step }]
    }

    /// The loops around the outside of each shape. No stroke is in two.
    fn rings(&self) -> Vec<(Vec<Way>, Stroke)> {
        let mut used = vec![false; self.strokes.len()];
        let ring = |walk: Vec<Way>| {
            let mut ring = self.stroke(&walk);
            // The walk around the outside is the one that runs anticlockwise.
            let is_outside = signed_area(&ring.points) > TOUCHING_MM * TOUCHING_MM;
            (is_outside && walk.iter().all(|way| !used[way / 2])).then(|| {
                walk.iter().for_each(|way| used[way / 2] = true);
                ring.close();
                (walk, ring)
            })
        };
        self.loops().into_iter().filter_map(ring).collect()
    }

    /// The loops of the walks that always turn right: one around each face, and one around the outside.
    fn loops(&self) -> Vec<Vec<Way>> {
        let mut next = vec![None; self.origins.len()];
        for exits in &self.exits {
            for (index, &back) in exits.iter().enumerate() {
                next[back ^ 1] = Some(exits[(index + 1) % exits.len()]);
            }
        }
        let mut loops = Vec::new();
        let mut left_at = vec![None; self.exits.len()];
        for mut way in 0..next.len() {
            let mut walk = Vec::new();
            while let Some(following) = next[way].take() {
                left_at[self.origins[way]] = Some(walk.len());
                walk.push(way);
                if let Some(start) = left_at[self.origins[way ^ 1]] {
                    let closed = walk.split_off(start);
                    for &way in &closed {
                        left_at[self.origins[way]] = None;
                    }
                    // There and back along a dead end is no loop.
                    loops.extend((!matches!(closed[..], [there, back] if there == back ^ 1)).then_some(closed));
                }
                way = following;
            }
        }
        loops
    }

    /// The runs of two or more strokes from a loose end or a fork to the next.
    fn lines(&self, used: &[bool]) -> Vec<Vec<Way>> {
        let free = |exits: &Vec<Way>| exits.iter().copied().filter(|way| !used[way / 2]).collect::<Vec<_>>();
        let exits: Vec<_> = self.exits.iter().map(free).collect();
        let onward = |&way: &Way| match exits[self.origins[way ^ 1]][..] {
            [a, b] => Some(if a == way ^ 1 { b } else { a }),
            _ => None,
        };
        let starts = exits.iter().filter(|exits| exits.len() != 2).flatten();
        let walks = starts.map(|&start| std::iter::successors(Some(start), onward).collect::<Vec<_>>());
        // Each run is walked from both ends.
        walks.filter(|walk| matches!(walk[..], [first, .., last] if first < last ^ 1)).collect()
    }

    fn stroke(&self, walk: &[Way]) -> Stroke {
        let parts = || walk.iter().map(|&way| (way, &self.strokes[way / 2]));
        let points = parts().flat_map(|(way, stroke)| (0..stroke.points.len()).map(move |step| self.point(way, step)));
        Stroke::new(
            points.collect(),
            parts().map(|(_, stroke)| stroke.segments).sum(),
            self.strokes[walk[0] / 2].pen.clone(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sheet::Pen;

    fn joined(lines: &[[(f64, f64); 2]]) -> Vec<(bool, usize)> {
        let strokes = lines.iter().map(|ends| Stroke::new(ends.map(Point::from).into(), 1, Pen::default()));
        let mut joined: Vec<_> =
            join(strokes.collect(), |_| true).iter().map(|it| (it.is_ring(), it.segments)).collect();
        joined.sort_unstable();
        joined
    }

    const SQUARE: [[(f64, f64); 2]; 4] =
        [[(0., 0.), (9., 0.)], [(9., 9.), (0., 9.)], [(9., 9.), (9., 0.04)], [(0., 0.), (0., 9.)]];

    #[test]
    fn the_ring_goes_around_a_diagonal_and_past_a_spur() {
        let extras = [[(0., 0.), (9., 9.)], [(9., 0.), (15., -3.)]];
        assert_eq!(joined(&[&extras[..], &SQUARE].concat()), [(false, 1), (false, 1), (true, 4)]);
    }

    #[test]
    fn three_sides_make_an_open_line() {
        assert_eq!(joined(&SQUARE[1..]), [(false, 3)]);
    }
}

//! A bounding volume hierarchy over segments, whose nodes each test four boxes at once.

use std::array::from_fn;
use std::ops::{ControlFlow, Range};

use kurbo::{Line, Point, Rect};

use crate::bundle::{Bundle, Capsule};
use crate::polyline::{bounds, union};

/// The branches of a node. Their boxes are held by coordinate, which compiles to vector instructions.
const FAN: usize = 4;
/// The segments of a leaf. Testing a few is cheaper than descending to each.
pub(crate) const LEAF: usize = 4;

/// It keeps the order of its segments, so it is built in one pass with no sorting.
#[derive(Clone, Debug)]
pub(crate) struct Hierarchy {
    /// Each comes after those below it.
    nodes: Vec<Node>,
    /// By node, if any of them is long.
    capsules: Vec<Option<Box<[Capsule; FAN]>>>,
    root: Subtree,
}

#[derive(Clone, Debug)]
struct Node {
    x0: [f64; FAN],
    y0: [f64; FAN],
    x1: [f64; FAN],
    y1: [f64; FAN],
    branches: [Branch; FAN],
}

#[derive(Clone, Copy, Debug)]
enum Branch {
    Node(u32),
    Leaf { first: u32, count: u8 },
}

type Subtree = (Branch, Rect);

impl Hierarchy {
    /// Over one run of segments.
    pub(crate) fn new(lines: &[Line]) -> Self {
        Self::of_runs(lines, std::slice::from_ref(&(0..lines.len())))
    }

    /// No box holds a part of one run with anything else, since the two may lie far apart.
    pub(crate) fn of_runs(lines: &[Line], runs: &[Range<usize>]) -> Self {
        let mut nodes = Vec::with_capacity(lines.len() / (2 * LEAF) + runs.len() / 2);
        let root = grow(&mut nodes, 0..runs.len(), 1, &|nodes, own| {
            let run = runs.get(own.start).cloned().unwrap_or_default();
            grow(nodes, run, LEAF, &|_, leaf| {
                let area = bounds(lines[leaf.clone()].iter().flat_map(|line| [line.p0, line.p1]));
                (Branch::Leaf { first: leaf.start as u32, count: leaf.len() as u8 }, area)
            })
        });
        Self { nodes, capsules: Vec::new(), root }
    }

    /// Rules out by [`Bundle`]s too.
    pub(crate) fn with_bundles(mut self, lines: &[Line]) -> Self {
        let mut of_nodes = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let bundles = node.branches.map(|branch| match branch {
                Branch::Node(below) => of_nodes[below as usize],
                Branch::Leaf { first, count } => Bundle::of(&lines[segments(first, count)].iter().copied()),
            });
            of_nodes.push(bundles.into_iter().fold(bundles[0], Bundle::union));
            let capsules = bundles.map(Bundle::capsule);
            self.capsules.push(capsules.iter().any(Capsule::is_long).then(|| capsules.into()));
        }
        self
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.root.1
    }

    /// Goes through the leaves that may be nearer to a point than the root of `squared`, which `try_leaf` lowers. It
    /// starts with the nearest branch of each node.
    pub(crate) fn search(&self, point: Point, squared: &mut f64, try_leaf: &mut impl FnMut(Range<usize>, &mut f64)) {
        match self.root.0 {
            Branch::Node(root) => self.search_below(root as usize, point, squared, try_leaf),
            Branch::Leaf { first, count } => try_leaf(segments(first, count), squared),
        }
    }

    fn search_below(
        &self,
        node: usize,
        point: Point,
        squared: &mut f64,
        try_leaf: &mut impl FnMut(Range<usize>, &mut f64),
    ) {
        let least = self.least_squared(node, point, *squared);
        let nearer = |a: usize, b: usize| if least[b] < least[a] { b } else { a };
        // Mostly there is no choice, and the processor can then go on before it knows which branch is nearest.
        let has_a_choice = least.iter().filter(|&least| least < squared).count() > 1;
        let first = if has_a_choice { nearer(nearer(0, 1), nearer(2, 3)) } else { 0 };
        for slot in (0..FAN).map(|step| first ^ step) {
            if least[slot] < *squared {
                match self.nodes[node].branches[slot] {
                    Branch::Node(below) => self.search_below(below as usize, point, squared, try_leaf),
                    Branch::Leaf { first, count } => try_leaf(segments(first, count), squared),
                }
            }
        }
    }

    /// No segment under each branch of a node is nearer to a point than the root of this. A bound that is past `enough` is
    /// not improved.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "most of a search is spent here, and the compiler would call it")]
    fn least_squared(&self, node: usize, point: Point, enough: f64) -> [f64; FAN] {
        // `f64::max` would spend as long again on NaN, which this takes for 0.
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let outside = |low: f64, at: f64, high: f64| larger(larger(low - at, at - high), 0.0);
        let Node { x0, y0, x1, y1, .. } = &self.nodes[node];
        let by_box =
            from_fn(|slot| outside(x0[slot], point.x, x1[slot]).powi(2) + outside(y0[slot], point.y, y1[slot]).powi(2));
        self.capsules
            .get(node)
            .and_then(Option::as_deref)
            .map_or(by_box, |capsules| tightened(by_box, capsules, point, enough))
    }

    /// Goes through the leaves that may come within a reach of a point.
    pub(crate) fn visit_near(
        &self,
        point: Point,
        reach: f64,
        visit: &mut impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let most = reach * reach;
        self.descend(self.root.0, &|node| self.least_squared(node, point, most).map(|least| least <= most), visit)
    }

    /// Goes through the leaves whose boxes pass a test, with all the boxes around them.
    pub(crate) fn visit(&self, admits: impl Fn(Rect) -> bool, mut visit: impl FnMut(Range<usize>)) {
        let admitted = |node: usize| from_fn(|slot| admits(self.nodes[node].subtree(slot).1));
        let _ = self.descend(self.root.0, &admitted, &mut |leaf| {
            visit(leaf);
            ControlFlow::Continue(())
        });
    }

    fn descend(
        &self,
        branch: Branch,
        admitted: &impl Fn(usize) -> [bool; FAN],
        visit: &mut impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let node = match branch {
            Branch::Node(node) => node as usize,
            Branch::Leaf { first, count } => return visit(segments(first, count)),
        };
        let mut slots = (0..FAN).zip(admitted(node)).fold(0_u32, |bits, (slot, is_in)| bits | u32::from(is_in) << slot);
        while slots != 0 {
            match self.nodes[node].branches[slots.trailing_zeros() as usize % FAN] {
                Branch::Leaf { first, count } => visit(segments(first, count))?,
                below @ Branch::Node(_) => self.descend(below, admitted, visit)?,
            }
            slots &= slots - 1;
        }
        ControlFlow::Continue(())
    }

    /// Whether any two leaves whose boxes meet pass a test. The earlier comes first, and each meets itself.
    pub(crate) fn any_meeting(&self, test: &impl Fn([Range<usize>; 2]) -> bool) -> bool {
        self.meet_within(self.root, test)
    }

    fn meet_within(&self, subtree: Subtree, test: &impl Fn([Range<usize>; 2]) -> bool) -> bool {
        let Branch::Node(node) = subtree.0 else { return self.meet(subtree, subtree, test) };
        let below = |slot| self.nodes[node as usize].subtree(slot);
        (0..FAN).any(|slot| {
            self.meet_within(below(slot), test)
                || (slot + 1..FAN).any(|later| self.meet(below(slot), below(later), test))
        })
    }

    fn meet(&self, earlier: Subtree, later: Subtree, test: &impl Fn([Range<usize>; 2]) -> bool) -> bool {
        let below = |node: u32| (0..FAN).map(move |slot| self.nodes[node as usize].subtree(slot));
        earlier.1.overlaps(later.1)
            && match (earlier.0, later.0) {
                (Branch::Node(node), _) => below(node).any(|part| self.meet(part, later, test)),
                (_, Branch::Node(node)) => below(node).any(|part| self.meet(earlier, part, test)),
                (Branch::Leaf { first, count }, Branch::Leaf { first: other, count: others }) => {
                    test([segments(first, count), segments(other, others)])
                }
            }
    }
}

impl Node {
    #[inline]
    fn new(below: &[Subtree; FAN]) -> Self {
        Self {
            x0: from_fn(|slot| below[slot].1.x0),
            y0: from_fn(|slot| below[slot].1.y0),
            x1: from_fn(|slot| below[slot].1.x1),
            y1: from_fn(|slot| below[slot].1.y1),
            branches: from_fn(|slot| below[slot].0),
        }
    }

    #[inline]
    fn subtree(&self, slot: usize) -> Subtree {
        (self.branches[slot], Rect::new(self.x0[slot], self.y0[slot], self.x1[slot], self.y1[slot]))
    }
}

/// Kept out of line, so that a search without capsules stays small.
#[inline(never)]
fn tightened(mut least: [f64; FAN], capsules: &[Capsule; FAN], point: Point, enough: f64) -> [f64; FAN] {
    for (least, capsule) in least.iter_mut().zip(capsules).filter(|(least, _)| **least <= enough) {
        *least = least.max(capsule.squared_distance(point));
    }
    least
}

#[inline]
fn segments(first: u32, count: u8) -> Range<usize> {
    first as usize..first as usize + usize::from(count)
}

/// Adds the nodes over some items. `lowest` makes the subtree of up to `most` of them. Each branch but the last has a
/// power of two of the items, as [`sort`](crate::bundle::sort) expects.
fn grow(
    nodes: &mut Vec<Node>,
    items: Range<usize>,
    most: usize,
    lowest: &impl Fn(&mut Vec<Node>, Range<usize>) -> Subtree,
) -> Subtree {
    if items.len() <= most {
        return lowest(nodes, items);
    }
    let mut share = most;
    while FAN * share < items.len() {
        share *= FAN;
    }
    let mut below = [(Branch::Leaf { first: 0, count: 0 }, bounds([])); FAN];
    for (subtree, start) in below.iter_mut().zip(items.clone().step_by(share)) {
        let part = start..items.end.min(start + share);
        *subtree = if share == most { lowest(nodes, part) } else { grow(nodes, part, most, lowest) };
    }
    nodes.push(Node::new(&below));
    (Branch::Node(nodes.len() as u32 - 1), below.iter().fold(bounds([]), |whole, &(_, area)| union(whole, area)))
}

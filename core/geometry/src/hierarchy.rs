//! A bounding volume hierarchy over segments, whose nodes each test four boxes at once.

use std::array::from_fn;
use std::ops::{ControlFlow, Range};

use kurbo::{Line, Point, Rect};
use wide::{CmpLe, CmpLt, f64x4};

use crate::bundle::{Bundle, Capsule};
use crate::polyline::{bounds, union};

/// The branches of a node. Their boxes are held by coordinate, so that one vector instruction tests them all.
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

/// The boxes of a node's branches, one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    pub(crate) x0: f64x4,
    pub(crate) y0: f64x4,
    pub(crate) x1: f64x4,
    pub(crate) y1: f64x4,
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
        let (slots, least) = (least.cmp_lt(f64x4::splat(*squared)).move_mask(), least.to_array());
        let mut try_slot = |slot: usize, squared: &mut f64| match self.nodes[node].branches[slot] {
            Branch::Node(below) => self.search_below(below as usize, point, squared, try_leaf),
            Branch::Leaf { first, count } => try_leaf(segments(first, count), squared),
        };
        // Mostly there is no choice. With an arm for each slot, the processor can guess it and go on before it is known.
        match slots {
            0b0000 => {}
            0b0001 => try_slot(0, squared),
            0b0010 => try_slot(1, squared),
            0b0100 => try_slot(2, squared),
            0b1000 => try_slot(3, squared),
            _ => {
                let nearer = |a: usize, b: usize| if least[b] < least[a] { b } else { a };
                let first = nearer(nearer(0, 1), nearer(2, 3));
                for slot in (0..FAN).map(|step| first ^ step) {
                    if least[slot] < *squared {
                        try_slot(slot, squared);
                    }
                }
            }
        }
    }

    /// No segment under each branch of a node is nearer to a point than the root of this. A bound that is past `enough` is
    /// not improved.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "most of a search is spent here, and the compiler would call it")]
    fn least_squared(&self, node: usize, point: Point, enough: f64) -> f64x4 {
        let outside = |low: f64x4, at: f64, high: f64x4| (low - at).fast_max(at - high).fast_max(f64x4::ZERO);
        let Lanes { x0, y0, x1, y1 } = self.nodes[node].lanes();
        let (across, up) = (outside(x0, point.x, x1), outside(y0, point.y, y1));
        let by_box = across * across + up * up;
        match self.capsules.get(node) {
            Some(Some(capsules)) => tightened(by_box.to_array(), capsules, point, enough).into(),
            _ => by_box,
        }
    }

    /// Goes through the leaves that may come within a reach of a point.
    pub(crate) fn visit_near(
        &self,
        point: Point,
        reach: f64,
        visit: &mut impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let most = reach * reach;
        self.descend(self.root.0, &|node| self.least_squared(node, point, most).cmp_le(f64x4::splat(most)), visit)
    }

    /// Goes through the leaves whose boxes pass a test, with all the boxes around them. The test returns a mask.
    pub(crate) fn visit(&self, admits: impl Fn(Lanes) -> f64x4, mut visit: impl FnMut(Range<usize>)) {
        let admitted = |node: usize| admits(self.nodes[node].lanes());
        let _ = self.descend(self.root.0, &admitted, &mut |leaf| {
            visit(leaf);
            ControlFlow::Continue(())
        });
    }

    fn descend(
        &self,
        branch: Branch,
        admitted: &impl Fn(usize) -> f64x4,
        visit: &mut impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let node = match branch {
            Branch::Node(node) => node as usize,
            Branch::Leaf { first, count } => return visit(segments(first, count)),
        };
        let mut slots = admitted(node).move_mask();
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
    fn lanes(&self) -> Lanes {
        Lanes { x0: self.x0.into(), y0: self.y0.into(), x1: self.x1.into(), y1: self.y1.into() }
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

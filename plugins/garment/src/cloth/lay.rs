//! Lays pieces on one layer of cloth: each is slid down the roll until it rests on those before it. The order in which
//! they come decides the length, so many are tried.

use std::cmp::Reverse;

use super::shape::{COLUMN_MM, Footprint, Shape};

/// How many columns are looked at, over all orders together. It is about a tenth of a second.
const EFFORT: usize = 400_000_000;
const MOST_ORDERS: usize = 400;

/// One copy of a piece, head up and head down.
type Turns = [Footprint; 2];

/// The shortest lay that is found of so many copies of each shape, of which every second is mirrored.
pub(super) fn length_mm(pieces: &[(Shape, usize)], width_mm: f64) -> f64 {
    let columns = (width_mm / COLUMN_MM) as usize;
    let mut copies: Vec<Turns> = Vec::new();
    for (shape, count) in pieces {
        let hands = [false, true].map(|is_mirrored| panels(&shape.footprints(is_mirrored), columns));
        copies.extend(hands.iter().cycle().take(*count).flatten().cloned());
    }
    // The large ones first, and nothing left to the order of the file.
    copies.sort_by_cached_key(|turns| (Reverse(area(&turns[0])), turns.clone()));
    let work: usize = copies.iter().map(|[it, _]| 2 * it.starts.len() * (columns + 1 - it.starts.len())).sum();

    let mut order: Vec<_> = copies.iter().collect();
    let (mut best, mut random) = (lay(&order, columns), fastrand::Rng::with_seed(1));
    for _ in 0..(EFFORT / work.max(1)).min(MOST_ORDERS).min(4 * order.len().pow(2)) {
        let mut other = order.clone();
        let moved = other.remove(random.usize(..order.len()));
        other.insert(random.usize(..order.len()), moved);
        let found = lay(&other, columns);
        if found <= best {
            (best, order) = (found, other);
        }
    }
    f64::from(best.0)
}

/// A piece that is wider than the cloth is cut in strips that are not.
fn panels([footprint, turned]: &Turns, columns: usize) -> Vec<Turns> {
    if footprint.starts.len() <= columns {
        return vec![[footprint.clone(), turned.clone()]];
    }
    let panel = |(starts, ends): (&[i32], &[i32])| {
        let (least, most) = (starts.iter().min().copied().unwrap_or(0), ends.iter().max().copied().unwrap_or(0));
        let upright = |ys: &[i32]| ys.iter().map(|y| y - least).collect();
        let turned = |ys: &[i32]| ys.iter().rev().map(|y| most - y).collect();
        [
            Footprint { starts: upright(starts), ends: upright(ends) },
            Footprint { starts: turned(ends), ends: turned(starts) },
        ]
    };
    footprint.starts.chunks(columns).zip(footprint.ends.chunks(columns)).map(panel).collect()
}

fn area(footprint: &Footprint) -> i64 {
    footprint.starts.iter().zip(&footprint.ends).map(|(start, end)| i64::from(end - start)).sum()
}

/// The length of the lay and, to tell like lengths apart, how much cloth lies behind its front.
fn lay(order: &[&Turns], columns: usize) -> (i32, i64) {
    let mut front = vec![0_i32; columns];
    for turns in order {
        let places = turns.iter().flat_map(|footprint| {
            let (middle, front) = (middle(footprint), &front);
            front.windows(footprint.starts.len()).enumerate().map(move |(left, below)| {
                let rest = below.iter().zip(&footprint.starts).fold(0, |rest, (below, start)| rest.max(below - start));
                (rest + middle, left, rest, footprint)
            })
        });
        let Some((_, left, rest, footprint)) = places.min_by_key(|&(height, left, ..)| (height, left)) else {
            continue;
        };
        front[left..]
            .iter_mut()
            .zip(&footprint.ends)
            .for_each(|(front, end)| *front = (*front).max(rest.saturating_add(*end)));
    }
    (front.iter().copied().max().unwrap_or_default(), front.iter().copied().map(i64::from).sum())
}

/// How far along the roll a piece's far edge is, on average.
fn middle(footprint: &Footprint) -> i32 {
    (footprint.ends.iter().map(|&end| f64::from(end)).sum::<f64>() / footprint.ends.len() as f64) as i32
}

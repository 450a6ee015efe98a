//! Links features to their nearest in the other version, through a spatial index.
//!
//! The index holds sites, each with all the features of one place and shape. Otherwise a thousand addresses at one
//! point would all have the same few neighbours.

use imvar_api::{Object, Point};
use imvar_geometry::globe;
use rayon::prelude::*;
use rstar::primitives::GeomWithData;
use rstar::{PointDistance, RTree};

use super::footprint::Footprint;
use super::{Couple, WORTH_A_THREAD};

/// The sites that are tried for each.
const NEIGHBOURS: usize = 4;
/// The features of a site that are tried for each.
const MOST_TRIED: usize = 32;
/// Features are at one site if they agree to this.
const SITE_M: f64 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Item<'s> {
    pub(super) feature: Object<'s>,
    /// A hash of its attributes.
    pub(super) print: u64,
    pub(super) footprint: Option<Footprint>,
    /// From the centre of the earth, which knows no antimeridian. Features without geometry meet at that centre.
    place: [f64; 3],
}

/// How two features differ, in metres.
#[derive(Clone, Copy)]
pub(super) struct Apart {
    pub(super) place: f64,
    pub(super) shape: f64,
    /// Of the larger.
    pub(super) size: f64,
}

impl<'s> Item<'s> {
    pub(super) fn new(feature: Object<'s>, print: u64, footprint: Option<Footprint>) -> Self {
        Self { feature, print, footprint, place: footprint.map_or([0.0; 3], |it| globe::in_space(it.centre)) }
    }

    pub(super) fn moved(&self, motion: impl Fn(Point) -> Point) -> Self {
        Self::new(self.feature, self.print, self.footprint.map(|it| Footprint { centre: motion(it.centre), ..it }))
    }

    fn apart(&self, other: &Self) -> Apart {
        let place = self.place.distance_2(&other.place).sqrt();
        let both = self.footprint.zip(other.footprint);
        let (shape, size) = both.map_or((0.0, 0.0), |(a, b)| (a.unlikeness_m(&b), a.size_m().max(b.size_m())));
        Apart { place, shape, size }
    }

    fn site(&self) -> ([i64; 3], [i64; 4]) {
        let steps = |metres: f64| (metres / SITE_M) as i64;
        (self.place.map(steps), self.footprint.map_or([0; 4], |it| it.spread.map(steps)))
    }
}

/// Adds to `couples` the features that are one, nearest first, and the others to `free`. Among several at one site, the
/// partner is the one that is least `differing`.
pub(super) fn link<'s>(
    sides: [&[Item<'s>]; 2],
    is_one: impl Fn([&Item; 2], Apart) -> bool + Sync,
    differing: impl Fn([&Item; 2]) -> usize,
    couples: &mut Vec<Couple<'s>>,
    free: &mut [Vec<Item<'s>>; 2],
) {
    match sides {
        [[before], [after]] if is_one([before, after], before.apart(after)) => {
            return couples.push([before.feature, after.feature]);
        }
        [[], _] | [_, []] | [[_], [_]] => return free.iter_mut().zip(sides).for_each(|(free, side)| free.extend(side)),
        _ => {}
    }
    let [mut baseline, mut candidate] = sides.map(sites);
    let tree =
        RTree::bulk_load(candidate.iter().enumerate().map(|(it, site)| GeomWithData::new(site[0].place, it)).collect());
    let near = |(from, site): (usize, &Vec<&Item>)| {
        let item = site[0];
        let links = tree.nearest_neighbor_iter(item.place).take(NEIGHBOURS).filter_map(|near| {
            let (to, other) = (near.data, candidate[near.data][0]);
            let apart = item.apart(other);
            is_one([item, other], apart).then_some((apart.place + apart.shape, from, to))
        });
        links.collect::<Vec<_>>()
    };
    let mut links: Vec<_> = baseline.par_iter().enumerate().with_min_len(WORTH_A_THREAD).flat_map_iter(near).collect();
    links.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, from, to) in links {
        while let Some(&before) = baseline[from].last()
            && let Some((best, _)) = candidate[to]
                .iter()
                .enumerate()
                .rev()
                .take(MOST_TRIED)
                .min_by_key(|(_, after)| differing([before, after]))
        {
            couples.push([before.feature, candidate[to].remove(best).feature]);
            baseline[from].pop();
        }
    }
    for (free, sites) in free.iter_mut().zip([baseline, candidate]) {
        free.extend(sites.into_iter().flatten());
    }
}

/// Within a site, the first feature of the file comes last, and so is taken first.
fn sites<'i, 's>(items: &'i [Item<'s>]) -> Vec<Vec<&'i Item<'s>>> {
    let mut sorted: Vec<_> = items.iter().rev().map(|item| (item.site(), item)).collect();
    sorted.sort_by_key(|&(site, _)| site);
    sorted.chunk_by(|a, b| a.0 == b.0).map(|site| site.iter().map(|&(_, item)| item).collect()).collect()
}

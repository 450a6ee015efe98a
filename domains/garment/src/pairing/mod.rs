//! Which piece is which in two versions of a pattern, and how one lies on the other.
//!
//! Most pieces are unchanged, and a cheap look at length and area finds their twin. Only the rest are compared with
//! each other, and then shared out so that the whole fits best.

mod fit;
mod landmarks;
mod scale;
mod shortlist;
mod silhouette;

use std::cmp::Reverse;

use foldhash::HashSet;
use imvar_api::{Affine, Match, Scene};
use imvar_geometry::placements;
use pathfinding::prelude::{Matrix, kuhn_munkres};

use crate::finder::extract;
use fit::Fit;
use silhouette::Silhouette;

/// How many of the likeliest partners of a piece are tried. This keeps a sheet of many like pieces linear.
const MOST_TRIES: usize = 16;
/// A piece that is no further from where it was has not been laid elsewhere.
const IN_PLACE_MM: f64 = 10.0;
/// Sizes that differ by less are one size, rounded in two ways.
const ROUNDING_MM: f64 = 0.05;
/// The time that it takes to share out pieces in the best way grows with the cube of their number.
const MOST_SHARED_OUT: usize = 100;

pub(crate) fn pair(baseline: &Scene, candidate: &Scene) -> Vec<Match> {
    let [before, after] =
        [baseline, candidate].map(|scene| scene.objects().filter_map(Silhouette::new).collect::<Vec<_>>());
    let mut pairing = Pairing {
        unscale: scale::undoing(&before, &after),
        sizes: after.iter().map(|piece| piece.object.layer()).collect(),
        before: before.iter().collect(),
        after: after.iter().collect(),
        matches: Vec::new(),
    };
    pairing.settle_unchanged();
    pairing.settle_crowd();
    pairing.share_out_changed();
    pairing.matches.sort_by_key(Match::baseline);
    pairing.matches
}

struct Pairing<'p> {
    /// The factor that brings the candidate to the baseline's scale.
    unscale: f64,
    sizes: HashSet<&'p str>,
    /// The pieces that have no partner yet.
    before: Vec<&'p Silhouette<'p>>,
    after: Vec<&'p Silhouette<'p>>,
    matches: Vec<Match>,
}

impl<'p> Pairing<'p> {
    fn settle_unchanged(&mut self) {
        let mut tries = self.likeliest();
        tries.retain(|&(i, j)| self.before[i].could_equal(self.after[j], self.unscale));
        tries.sort_by_cached_key(|&pair| self.unlikeness(pair));
        self.settle(tries, Fit::same);
    }

    /// Where too many have changed to be shared out, the best pair is taken first, and so on down.
    fn settle_crowd(&mut self) {
        /// Gains that differ by less are equal, and the likelier partner is taken.
        const ROUNDING: f64 = 1e-4;
        while self.before.len().min(self.after.len()) > MOST_SHARED_OUT {
            let (mut tries, count) = (self.gains(), self.matches.len());
            tries.sort_by_cached_key(|&(pair, gain)| {
                (Reverse((gain / ROUNDING) as u64), self.unlikeness(pair).3 > IN_PLACE_MM as u64)
            });
            let tries = tries.into_iter().map(|(pair, _)| pair).collect();
            self.settle(tries, |before, after, scale| Some(Fit::either_way(before, after, scale)));
            if self.matches.len() == count {
                return;
            }
        }
    }

    /// Joins each of these pairs in turn, if both pieces are still free and they have a fit.
    fn settle(&mut self, tries: Vec<(usize, usize)>, fit: impl Fn(&Silhouette, &Silhouette, f64) -> Option<Fit>) {
        let (mut settled, mut taken) = (vec![false; self.before.len()], vec![false; self.after.len()]);
        for (i, j) in tries {
            if !settled[i]
                && !taken[j]
                && let Some(fit) = fit(self.before[i], self.after[j], self.unscale)
            {
                (settled[i], taken[j]) = (true, true);
                self.join(i, j, fit.motion);
            }
        }
        extract(&mut self.before, &settled);
        extract(&mut self.after, &taken);
    }

    fn share_out_changed(&mut self) {
        /// The solver wants whole numbers.
        const PRECISION: f64 = 1e9;
        let (tries, is_turned) = (self.gains(), self.before.len() > self.after.len());
        if tries.is_empty() {
            return;
        }
        // It also wants no more rows than columns.
        let turned = |(i, j)| if is_turned { (j, i) } else { (i, j) };
        let (rows, columns) = turned((self.before.len(), self.after.len()));
        let mut gains = Matrix::new(rows, columns, 0_i64);
        tries.into_iter().for_each(|(pair, gain)| gains[turned(pair)] = (gain * PRECISION) as i64);
        for (i, j) in kuhn_munkres(&gains).1.into_iter().enumerate().filter(|&pair| gains[pair] > 0).map(turned) {
            self.join(i, j, Fit::either_way(self.before[i], self.after[j], self.unscale).motion);
        }
    }

    /// The likeliest pairs by which anything is gained.
    fn gains(&self) -> Vec<((usize, usize), f64)> {
        let gains = self.likeliest().into_iter().map(|(i, j)| ((i, j), self.gain(self.before[i], self.after[j])));
        gains.filter(|&(_, gain)| gain > 0.0).collect()
    }

    /// How much better it is to pair two pieces than to call one gone and the other new.
    fn gain(&self, before: &Silhouette, after: &Silhouette) -> f64 {
        /// A misfit, as a share of the piece's size, past which two nameless pieces have nothing to do with each other.
        const STRANGERS: f64 = 0.2;
        /// What a common name is worth, in the same measure; and what two different labels cost.
        const NAME: f64 = 0.1;
        /// A piece that is there both ways round pairs with the one that is not mirrored.
        const MIRRORING: f64 = 1e-3;

        let misfit =
            |first: Affine| placements(&before.contour, &after.contour, first.then_scale(self.unscale))[0].misfit;
        let size = before.contour.radius();
        let misfit = (misfit(Affine::IDENTITY) / size).min(misfit(Affine::FLIP_X) / size + MIRRORING);
        match before.has_name_of(after) {
            // However much it changed.
            Some(true) => (STRANGERS + NAME - misfit).max(NAME / (1.0 + misfit)),
            Some(false) => (STRANGERS - NAME - misfit).max(0.0),
            None => (STRANGERS - misfit).max(0.0),
        }
    }

    /// The pairs worth trying: for each piece of the baseline, the likeliest first.
    fn likeliest(&self) -> Vec<(usize, usize)> {
        // One size of a graded piece can equal the next size of another version. That is a change, not a match.
        let size_of = |piece: &'p Silhouette| Some(piece.object.layer()).filter(|size| self.sizes.contains(size));
        let mut pairs = Vec::new();
        for (i, mut partners) in
            shortlist::all(&self.before, &self.after, self.unscale, size_of).into_iter().enumerate()
        {
            partners.sort_by_cached_key(|&j| {
                let (names, _, shape, distance) = self.unlikeness((i, j));
                (names > 0, shape, distance > IN_PLACE_MM as u64)
            });
            let mut seen = HashSet::default();
            pairs.extend(partners.into_iter().filter(|&j| seen.insert(j)).take(MOST_TRIES).map(|j| (i, j)));
        }
        pairs
    }

    /// For choosing among twins: by name, then by cutting instructions, by size, and by where they lie on the sheet.
    fn unlikeness(&self, (i, j): (usize, usize)) -> (u8, bool, u64, u64) {
        let (before, after) = (self.before[i], self.after[j]);
        let names = before.has_name_of(after).map_or(1, |is_same| if is_same { 0 } else { 2 });
        (
            names,
            before.cutting != after.cutting,
            (before.size_difference(after, self.unscale) / ROUNDING_MM) as u64,
            before.contour.centre().distance(after.contour.centre()) as u64,
        )
    }

    fn join(&mut self, i: usize, j: usize, fit: Affine) {
        let (before, after) = (self.before[i], self.after[j]);
        let is_rigid = (fit.determinant() - 1.0).abs() < 1e-9;
        let motion = if is_rigid {
            fit
        } else if fit.determinant() > 0.0 {
            // A piece that is only scaled lies as it fits, with its centre in the same place.
            fit.then_scale_about(self.unscale.recip(), fit * after.contour.centre())
        } else {
            Fit::direct(before, after, 1.0).motion
        };
        self.matches.push(Match::new(before.object.index(), after.object.index()).aligned(motion, fit));
    }
}

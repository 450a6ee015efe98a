//! Which piece is which in two versions of a pattern, and how one lies on the other.
//!
//! Most pieces are unchanged, and a cheap look at length and area finds their twin. Only the rest are compared with
//! each other, and then shared out so that the whole fits best.

mod fit;
mod landmarks;
mod scale;
mod silhouette;

use std::collections::HashSet;

use imvar_api::{Affine, Match, Scene};
use imvar_geometry::placements;
use pathfinding::prelude::{Matrix, kuhn_munkres};

use fit::Fit;
use silhouette::Silhouette;

/// How many of the likeliest partners of a piece are tried. This keeps a sheet of many like pieces linear.
const MOST_TRIES: usize = 16;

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

impl Pairing<'_> {
    fn settle_unchanged(&mut self) {
        let mut tries: Vec<_> = (0..self.before.len()).flat_map(|index| self.likeliest(index)).collect();
        tries.retain(|&(i, j)| self.before[i].could_equal(self.after[j], self.unscale));
        tries.sort_by_cached_key(|&pair| self.unlikeness(pair));

        let (mut settled, mut taken) = (vec![false; self.before.len()], vec![false; self.after.len()]);
        for (i, j) in tries {
            if !settled[i] && !taken[j] {
                let fit = Fit::direct(self.before[i], self.after[j], self.unscale);
                if fit.is_same() {
                    (settled[i], taken[j]) = (true, true);
                    self.join(i, j, fit.motion);
                }
            }
        }
        for (pieces, done) in [(&mut self.before, settled), (&mut self.after, taken)] {
            let mut done = done.into_iter();
            pieces.retain(|_| done.next() == Some(false));
        }
    }

    fn share_out_changed(&mut self) {
        /// The solver wants whole numbers.
        const PRECISION: f64 = 1e9;
        let side = self.before.len().max(self.after.len());
        let mut gains = Matrix::new_square(side, 0_i64);
        for (i, j) in (0..self.before.len()).flat_map(|index| self.likeliest(index)) {
            gains[(i, j)] = (self.gain(self.before[i], self.after[j]) * PRECISION) as i64;
        }
        for (i, j) in kuhn_munkres(&gains).1.into_iter().enumerate().filter(|&pair| gains[pair] > 0) {
            self.join(i, j, Fit::either_way(self.before[i], self.after[j], self.unscale).motion);
        }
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

    /// The pairs worth trying for a piece of the baseline.
    fn likeliest(&self, i: usize) -> Vec<(usize, usize)> {
        /// A piece that is no further from where it was has not been laid elsewhere.
        const IN_PLACE_MM: u64 = 10;
        // One size of a graded piece can equal the next size of another version. That is a change, not a match.
        let size = Some(self.before[i].object.layer()).filter(|size| self.sizes.contains(size));
        let is_of_size = |j: &usize| size.is_none_or(|size| size == self.after[*j].object.layer());
        let rank = |j: usize| {
            let (names, _, shape, distance) = self.unlikeness((i, j));
            // Among equals that have moved, each starts with another, or more twins than tries would be left over.
            (names > 0, shape, distance > IN_PLACE_MM, (j + self.after.len() - i % self.after.len()) % self.after.len())
        };
        let mut partners: Vec<_> = (0..self.after.len()).filter(is_of_size).collect();
        partners.sort_by_cached_key(|&j| rank(j));
        partners.into_iter().take(MOST_TRIES).map(|j| (i, j)).collect()
    }

    /// For choosing among twins: by name, then by cutting instructions, by size, and by where they lie on the sheet.
    fn unlikeness(&self, (i, j): (usize, usize)) -> (u8, bool, u64, u64) {
        /// Sizes that differ by less are one size, rounded in two ways.
        const ROUNDING_MM: f64 = 0.05;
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

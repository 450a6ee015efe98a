use abi_stable::StableAbi;
use kurbo::Affine;
use serde::{Deserialize, Serialize};

use crate::{Aspect, Grid, Object, Scene};

/// A domain's statement that two objects are one and the same, and how to lay one on the other.
// The names of its fields are keys of the protocol.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Match {
    baseline: u32,
    candidate: u32,
    motion: [f64; 6],
    fit: [f64; 6],
}

impl Match {
    /// Matches the objects with these indices where they lie.
    pub fn new(baseline: usize, candidate: usize) -> Self {
        let in_place = Affine::IDENTITY.as_coeffs();
        Self { baseline: baseline as u32, candidate: candidate as u32, motion: in_place, fit: in_place }
    }

    /// Sets [`Pair::motion`] and [`Pair::fit`].
    pub fn aligned(self, motion: Affine, fit: Affine) -> Self {
        Self { motion: motion.as_coeffs(), fit: fit.as_coeffs(), ..self }
    }

    /// The index of the object in the baseline.
    pub fn baseline(&self) -> usize {
        self.baseline as usize
    }

    /// The index of the object in the candidate.
    pub fn candidate(&self) -> usize {
        self.candidate as usize
    }

    /// See [`Pair::motion`].
    pub fn motion(&self) -> Affine {
        Affine::new(self.motion)
    }

    /// See [`Pair::fit`].
    pub fn fit(&self) -> Affine {
        Affine::new(self.fit)
    }
}

/// Two versions of a scene, and which object is which.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'s> {
    baseline: &'s Scene<'s>,
    candidate: &'s Scene<'s>,
    matches: &'s [Match],
}

impl<'s> Comparison<'s> {
    /// Joins two scenes by the given matches.
    pub fn new(baseline: &'s Scene<'s>, candidate: &'s Scene<'s>, matches: &'s [Match]) -> Self {
        Self { baseline, candidate, matches }
    }

    /// The accepted version.
    pub fn baseline(&self) -> &'s Scene<'s> {
        self.baseline
    }

    /// The version under test.
    pub fn candidate(&self) -> &'s Scene<'s> {
        self.candidate
    }

    /// Which object is which, by index.
    pub fn matches(&self) -> &'s [Match] {
        self.matches
    }

    /// Whether the two versions can be held against each other in an aspect. Two files of one format always can. Of two
    /// formats, each must [state](Scene::states) it, or what one leaves out may be what it has no place for.
    pub fn both_state(&self, aspect: Aspect) -> bool {
        self.baseline.format() == self.candidate.format()
            || (self.baseline.states(aspect) && self.candidate.states(aspect))
    }

    /// The grid of two scans, if they have the same one, so that their voxels can be compared.
    pub fn shared_grid(&self) -> Option<&'s Grid> {
        self.baseline.grid().filter(|&grid| Some(grid) == self.candidate.grid())
    }

    /// The objects that are in both versions.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = Pair<'s>> + Clone + use<'s> {
        let comparison = *self;
        (0..self.matches.len()).map(move |index| comparison.pair(index))
    }

    /// The pair at a place in [`pairs`](Self::pairs).
    ///
    /// # Panics
    ///
    /// If there are not that many pairs.
    #[inline]
    pub fn pair(&self, index: usize) -> Pair<'s> {
        let matched = &self.matches[index];
        Pair {
            baseline: self.baseline.object(matched.baseline()),
            candidate: self.candidate.object(matched.candidate()),
            index,
            matched,
        }
    }

    /// The objects that are in the baseline only.
    pub fn removed(&self) -> impl Iterator<Item = Unpaired<'s>> + use<'s> {
        unpaired(self.baseline, self.matches.iter().map(Match::baseline), self.matches.len())
    }

    /// The objects that are in the candidate only.
    pub fn added(&self) -> impl Iterator<Item = Unpaired<'s>> + use<'s> {
        let first = self.matches.len() + self.baseline.objects().len();
        unpaired(self.candidate, self.matches.iter().map(Match::candidate), first)
    }
}

fn unpaired<'s, P: Iterator<Item = usize>>(
    scene: &'s Scene<'s>,
    paired: P,
    first: usize,
) -> impl Iterator<Item = Unpaired<'s>> + use<'s, P> {
    let mut is_paired = vec![false; scene.objects().len()];
    paired.for_each(|index| is_paired[index] = true);
    let alone = scene.objects().filter(move |object| !is_paired[object.index()]);
    alone.map(move |object| Unpaired { object, index: first + object.index() })
}

/// An object that is in one version only. A finding on it is shown in place of "is gone" or "is new".
#[derive(Clone, Copy, Debug)]
pub struct Unpaired<'s> {
    /// The object.
    pub object: Object<'s>,
    pub(crate) index: usize,
}

/// One object in both versions.
#[derive(Clone, Copy, Debug)]
pub struct Pair<'s> {
    /// The object as it was accepted.
    pub baseline: Object<'s>,
    /// The object as it is now, in its own scene's coordinates.
    pub candidate: Object<'s>,
    pub(crate) index: usize,
    matched: &'s Match,
}

impl Pair<'_> {
    /// The harmless motion that lays the candidate on the baseline: for a pattern piece, a rotation and a shift.
    pub fn motion(&self) -> Affine {
        self.matched.motion()
    }

    /// Like [`motion`](Self::motion), but also undoing a wholesale change that is reported on its own, such as a
    /// mirrored piece or a scaled sheet. Measure through this to report only what changed besides.
    pub fn fit(&self) -> Affine {
        self.matched.fit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{SceneBuilder, Space};

    #[test]
    fn an_aspect_counts_within_a_format_or_where_both_formats_state_it() {
        let scene = |format, aspects: &[Aspect]| {
            let mut scene = SceneBuilder::new(Space::PLANE, format);
            scene.stating(aspects);
            scene.finish()
        };
        let (rich, poor) = (scene("rich", &[Aspect::Fold, Aspect::Words]), scene("poor", &[Aspect::Words]));
        let counts = |other, aspect| Comparison::new(&poor, other, &[]).both_state(aspect);
        assert_eq!(
            [counts(&poor, Aspect::Fold), counts(&rich, Aspect::Fold), counts(&rich, Aspect::Words)],
            [true, false, true]
        );
    }
}

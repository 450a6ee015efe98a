//! Masks of one patient at different times: which regions are lesions, and where the earlier ones lie now.

use imvar_api::parts::Parts;
use imvar_api::scan::RegionKind;
use wildmatch::WildMatch;

use crate::mask::{Mask, Region};
use crate::pose::{self, Motion, Pyramid};

/// A region that no name settles is an organ if its largest part has this volume, which is that of a ball of 27 mm.
const SMALLEST_ORGAN_MM3: f64 = 10_000.0;
/// Its two largest parts, as of the kidneys, must also hold this share of it.
const SHARE_OF_TWO_PARTS: f64 = 0.95;

/// The names of the regions that a profile calls lesions, and of those that it calls organs.
#[derive(Clone, Debug)]
pub(crate) struct Kinds {
    pub(crate) lesions: Vec<WildMatch>,
    pub(crate) organs: Vec<WildMatch>,
}

impl Kinds {
    /// Gives each region of a visit the kind that it had at the one before, or else one of its own.
    pub(crate) fn tell(&self, mask: &mut Mask, earlier: Option<&Mask>) {
        let known = |region: &Region| earlier?.region(&region.name).filter(|it| !it.runs.is_empty()).map(|it| it.kind);
        let kinds: Vec<_> =
            mask.regions.iter().map(|region| known(region).unwrap_or_else(|| self.of(region, mask))).collect();
        mask.regions.iter_mut().zip(kinds).for_each(|(region, kind)| region.kind = kind);
        mask.scan.is_visit = true;
    }

    fn of(&self, region: &Region, mask: &Mask) -> RegionKind {
        let is_named = |names: &[WildMatch]| names.iter().any(|name| name.matches(&region.name));
        let is_like_an_organ = || {
            let mut sizes: Vec<_> = Parts::of(&region.runs, &mask.grid).all.iter().map(|part| part.size).collect();
            sizes.sort_by(|a, b| b.total_cmp(a));
            let is_large = sizes.first().is_some_and(|&largest| largest >= SMALLEST_ORGAN_MM3);
            let is_whole = sizes.iter().take(2).sum::<f64>() >= SHARE_OF_TWO_PARTS * sizes.iter().sum::<f64>();
            mask.grid.is_physical && !mask.grid.is_flat() && is_large && is_whole
        };
        let is_organ = is_named(&self.organs) || (!is_named(&self.lesions) && is_like_an_organ());
        if is_organ { RegionKind::Organ } else { RegionKind::Lesions }
    }
}

/// A mask, with the picture of its scan if it has one.
pub(crate) struct Visit {
    pub(crate) mask: Mask,
    pub(crate) picture: Option<Pyramid>,
}

impl Visit {
    /// Moves its grid to where the patient lay at a later visit, which is told of the pose. No voxel is resampled, so
    /// each visit keeps its sizes.
    pub(crate) fn lay_on(&mut self, later: &mut Self) -> Motion {
        let scans = self.picture.as_ref().zip(later.picture.as_ref()).map(<[_; 2]>::from);
        let motion = pose::find([&self.mask, &later.mask], scans);
        self.mask.grid = motion.moved(&self.mask.grid);
        later.mask.scan.pose = motion.pose.into();
        motion
    }
}

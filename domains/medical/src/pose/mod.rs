//! Finds the rigid motion that lays an earlier visit on a later one.
//!
//! | Module | Does |
//! |---|---|
//! | `pyramid` | Makes coarse pictures of a scan, or of a mask's organs |
//! | `alignment` | Lays one such picture on another |
//! | `landmarks` | Lays the centroids of lesions on each other, and tests any motion by those |

mod alignment;
mod landmarks;
mod pyramid;

use glam::{DAffine3, DQuat, DVec3};
use imvar_api::scan::{Pose, PoseBasis, RegionKind};
use imvar_api::{Grid, Run, voxels};
use landmarks::Landmarks;
pub(crate) use landmarks::REACH_MM;
pub(crate) use pyramid::Pyramid;

use crate::mask::Mask;

/// An organ whose volume changed by a larger share has another shape too, and would mislead.
const MOST_CHANGE: f64 = 0.2;

/// From the patient's place at the earlier visit to that at the later one.
pub(crate) struct Motion {
    pub(crate) affine: DAffine3,
    /// `None` if there is nothing to lay on each other.
    pub(crate) pose: Option<Pose>,
}

impl Motion {
    pub(crate) fn moved(&self, grid: &Grid) -> Grid {
        let steps = grid.steps.map(|step| self.affine.transform_vector3(step.into()).into());
        Grid { origin: self.affine.transform_point3(grid.origin.into()).into(), steps, ..*grid }
    }
}

/// Takes the first evidence that gives a motion under which most lesions land: the scans, the organs, the lesions
/// themselves, or the scanner's own coordinates. Scans and organs are believed without that too, as lesions come and go.
pub(crate) fn find(masks: [&Mask; 2], scans: Option<[&Pyramid; 2]>) -> Motion {
    let are_volumes = masks.iter().all(|mask| mask.grid.is_physical && !mask.grid.is_flat());
    let Some(landmarks) = are_volumes.then(|| Landmarks::of(masks)).flatten() else {
        return Motion { affine: DAffine3::IDENTITY, pose: None };
    };
    let by_lesions = landmarks.motion();
    let starts: Vec<_> = by_lesions.into_iter().chain([DAffine3::IDENTITY]).collect();
    let by_pictures = [PoseBasis::Image, PoseBasis::Organs].into_iter().filter_map(|basis| {
        let motion = match basis {
            PoseBasis::Image => alignment::find(scans?, &starts),
            _ => alignment::find(organs(masks)?.each_ref(), &starts),
        };
        Some((basis, motion?))
    });
    let mut believed = None;
    let by_pictures = by_pictures.inspect(|&found| _ = believed.get_or_insert(found));
    let others = by_lesions
        .map(|motion| (PoseBasis::Lesions, motion))
        .into_iter()
        .chain([(PoseBasis::Scanner, DAffine3::IDENTITY)]);
    let landing = by_pictures.chain(others).find(|&(_, motion)| landmarks.do_most_land(motion));
    let (basis, affine) = landing.or(believed).unwrap_or((PoseBasis::None, DAffine3::IDENTITY));

    let shift_mm = affine.transform_point3(landmarks.middle()).distance(landmarks.middle());
    let pose = Pose { basis, shift_mm, turn_deg: turn_deg(affine) };
    // A motion that no voxel shows would make two grids of one, and so let sampling excuse a small lesion.
    let corners = [[0; 3], masks[0].grid.size].map(|voxel| DVec3::from(masks[0].grid.centre(voxel)));
    let finest = masks[0].grid.spacing().into_iter().fold(f64::INFINITY, f64::min);
    let is_still = corners.iter().all(|&corner| affine.transform_point3(corner).distance(corner) < finest / 2.0);
    Motion { affine: if is_still { DAffine3::IDENTITY } else { affine }, pose: Some(pose) }
}

fn turn_deg(motion: DAffine3) -> f64 {
    DQuat::from_mat3(&motion.matrix3).normalize().angle_between(DQuat::IDENTITY).to_degrees()
}

/// Pictures of the organs that both visits have at about the same volume.
fn organs(masks: [&Mask; 2]) -> Option<[Pyramid; 2]> {
    let volume = |side: usize, runs: &[Run]| voxels::count(runs) as f64 * masks[side].grid.voxel_size();
    let organs = masks[0].regions.iter().filter(|region| region.kind == RegionKind::Organ);
    let pairs = organs.filter_map(|organ| Some([&organ.runs[..], &masks[1].region(&organ.name)?.runs[..]]));
    let kept: Vec<_> =
        pairs.filter(|[old, new]| (volume(1, new) / volume(0, old) - 1.0).abs() <= MOST_CHANGE).collect();
    let picture = |side: usize| Pyramid::of_runs(kept.iter().flat_map(|pair| pair[side]), &masks[side].grid);
    (!kept.is_empty()).then(|| rayon::join(|| picture(0), || picture(1)).into())
}

//! The verdict on two versions of which one or both are a raster rests on the distance between their inks.
//!
//! Each version's ink is a cloud of places. The candidate's is laid on the baseline's, as a whole or piece by piece, and a
//! place that has none of the other's ink near it is changed ink. What was traced only suggests how to lay a piece and what
//! to call a change, so a line that is traced wrongly changes no verdict.
//!
//! | Module | Does |
//! |---|---|
//! | `cloud` | Holds the places of one version, and finds its ink that is nearest to any other |
//! | `fit` | Refines a motion that lays some places on the other version's ink |
//! | `laying` | Chooses the motions, and finds the places that are left over |
//! | `changes` | Gathers those, and names each change by the piece that it lies on |

mod changes;
mod cloud;
mod fit;
mod laying;

use cloud::Cloud;
use imvar_api::piece::TextChange;
use imvar_api::{Comparison, Match, Scene};
use imvar_engine::{Overlay, ReadError, RestChange};
use laying::{Laying, Sheets};

use crate::conventions::Conventions;
use crate::pairing;
use crate::pattern::Pattern;
use crate::source::Source;

/// Ink may be so far from the other version's: as far as a seam line may move by default, and so many pixels more.
const TOLERANCE: (f64, f64) = (0.5, 2.0);

/// A printer and a scanner may be off by this share of the scale. A sheet at 99% is a fault.
const MOST_SCALE_ERROR: f64 = 0.007;

/// An index for the baseline, then one for the candidate.
const SIDES: [usize; 2] = [0, 1];

/// Lays two versions on each other. An error comes with the index of its version.
pub(crate) fn overlay(mut sources: [Source; 2], conventions: &Conventions) -> Result<Overlay, (usize, ReadError)> {
    let as_stated = Trial::new(&sources, conventions, !conventions.gives_the_scale())?;
    let Some(scale) = as_stated.scale.filter(|scale| (scale.recip() - 1.0).abs() <= MOST_SCALE_ERROR) else {
        return Ok(as_stated.into_overlay());
    };
    // The pieces are measured at the calibrated scale too, or each of their edges would seem to have moved.
    match &mut sources {
        [_, candidate] if candidate.drawing.scan.is_some() => candidate.drawing.scale_raster(scale),
        [baseline, _] => baseline.drawing.scale_raster(scale.recip()),
    }
    let mut calibrated = Trial::new(&sources, conventions, false)?;
    calibrated.changes.push(changes::of_scale(scale.recip() - 1.0));
    // A scale must account for most of what is left, or it is only a way to spread out a real change.
    Ok(if calibrated.changed_mm < as_stated.changed_mm / 4.0 { calibrated } else { as_stated }.into_overlay())
}

/// Two versions, compared at one scale.
struct Trial {
    scenes: Box<[Scene<'static>; 2]>,
    matches: Vec<Match>,
    changes: Vec<RestChange>,
    changed_mm: f64,
    /// The factor by which the candidate would fit best, if that was asked for and some ink changed.
    scale: Option<f64>,
}

impl Trial {
    fn new(sources: &[Source; 2], conventions: &Conventions, fits_a_scale: bool) -> Result<Self, (usize, ReadError)> {
        let clouds = sources.each_ref().map(Cloud::of);
        if let Some(side) = SIDES.into_iter().find(|&side| clouds[side].places.is_empty()) {
            return Err((side, ReadError::new(crate::NO_PIECES)));
        }
        let scene = |side: usize| scene_of(&sources[side], conventions).map_err(|error| (side, error));
        let scenes = Box::new([scene(0)?, scene(1)?]);
        let matches = pairing::pair(&scenes[0], &scenes[1]);
        let pixel_mm = scenes.iter().filter_map(Scene::pixel_mm).fold(0.0, f64::max);
        let comparison = Comparison::new(&scenes[0], &scenes[1], &matches);
        let sheets = Sheets::new(&clouds, comparison, TOLERANCE.0 + TOLERANCE.1 * pixel_mm);

        let laying = Laying::new(&sheets);
        let mut changes = changes::of_ink(&sheets, &laying);
        changes.extend(changes::of_lost_text(&sheets, &laying));
        changes.extend(changes::of_unread(sources));
        let changed_mm = laying.changed_mm();
        let scale = (fits_a_scale && changed_mm > 0.0).then(|| sheets.best_scale());
        Ok(Self { scenes, matches, changes, changed_mm, scale })
    }

    fn into_overlay(self) -> Overlay {
        Overlay::Laid { scenes: self.scenes, matches: self.matches, changes: self.changes }
    }
}

/// A raster has no words to compare, so no plugin is to miss those of a vector file. Its letters are compared as ink.
fn scene_of(source: &Source, conventions: &Conventions) -> Result<Scene<'static>, ReadError> {
    let pattern = Pattern::find(source, conventions)?;
    let mut scene = pattern.scene(conventions)?;
    pattern.note_changed_words(&mut scene, &vec![TextChange::Same; source.drawing.labels.len()]);
    Ok(scene)
}

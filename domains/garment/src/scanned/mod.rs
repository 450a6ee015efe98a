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
use imvar_api::{Comparison, Scene};
use imvar_engine::{Overlay, ReadError};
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
pub(crate) fn overlay(sources: &[Source; 2], conventions: &Conventions) -> Result<Overlay, (usize, ReadError)> {
    let clouds = sources.each_ref().map(Cloud::of);
    if let Some(side) = SIDES.into_iter().find(|&side| clouds[side].places.is_empty()) {
        return Err((side, ReadError::new(crate::NO_PIECES)));
    }
    let scene = |side: usize| {
        Pattern::find(&sources[side], conventions)
            .and_then(|found| found.scene(conventions))
            .map_err(|error| (side, error))
    };
    let scenes: [Scene; 2] = [scene(0)?, scene(1)?];
    let matches = pairing::pair(&scenes[0], &scenes[1]);
    let pixel_mm = sources
        .iter()
        .filter_map(|source| source.drawing.scan.as_ref())
        .map(imvar_drawing::Scan::pixel_mm)
        .fold(0.0, f64::max);
    let sheets =
        Sheets::new(&clouds, Comparison::new(&scenes[0], &scenes[1], &matches), TOLERANCE.0 + TOLERANCE.1 * pixel_mm);

    let mut laying = Laying::new(&sheets, false);
    if laying.changed_mm() > 0.0 && !conventions.gives_the_scale() {
        // A scale must account for most of what is left, or it is only a way to spread out a real change.
        let explains = |scaled: &Laying| {
            scaled.scale_error() <= MOST_SCALE_ERROR && scaled.changed_mm() < laying.changed_mm() / 4.0
        };
        laying = Some(Laying::new(&sheets, true)).filter(explains).unwrap_or(laying);
    }
    let mut changes = changes::of_ink(&sheets, &laying);
    changes.extend(changes::of_lost_text(&sheets, &laying));
    changes.extend(changes::of_unread(sources));
    Ok(Overlay::Laid { scenes: Box::new(scenes), matches, changes })
}

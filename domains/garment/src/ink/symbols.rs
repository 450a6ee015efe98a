//! Changes in the ink of a notch, a mark or a grainline that are no change of what it stands for.

use imvar_api::Role;
use imvar_engine::RestWeight;
use imvar_geometry::{Segments, hausdorff};
use kurbo::Affine;

use super::coverage::Run;
use super::sites::Part;
use super::terms::Terms;
use crate::piece::{Piece, Sign};
use crate::sheet::{Label, Purpose, Stroke};
use crate::words;

/// How much a change in the strokes of a symbol weighs, and how far it is from one that a plugin only has to find.
/// Its piece and the other version's each come with their number of grainlines.
pub(super) fn excuse(
    terms: &Terms,
    part: Part,
    [(piece, arrows), (other, other_arrows)]: [(&Piece, usize); 2],
    run: &Run,
) -> Option<(RestWeight, f64)> {
    let has_such = other.signs.iter().any(|sign| sign.role == part.role && shows(sign));
    match (part.role, part.sign) {
        (Role::DETAIL, _) | (_, Some(_)) if terms.have_other_symbols && (has_such || part.sign.is_none()) => {
            Some((RestWeight::Excused, 0.0))
        }
        (Role::GRAIN, Some(sign))
            if has_such && other_arrows <= arrows && is_surely_the_grainline(sign, piece, arrows) =>
        {
            Some((RestWeight::Excused, 0.0))
        }
        (Role::NOTCH | Role::MARK, Some(sign)) => Some((RestWeight::Change, reshaping(sign, run.motion, other)?)),
        _ => None,
    }
}

/// Whether the file says so, or it is the piece's only arrow and no words along it say that it is something else.
fn is_surely_the_grainline(arrow: &Sign, piece: &Piece, arrows: usize) -> bool {
    /// In sizes of the font, from an arrow to the foot of its caption.
    const BESIDE: f64 = 1.5;
    let shaft = Segments::new(arrow.points.iter().copied());
    let is_another_caption = |label: &Label| {
        let runs_along = label.up.dot((arrow.points[1] - arrow.points[0]).normalize()).abs() <= label.up.length() / 2.0;
        runs_along
            && shaft.is_within(label.at, BESIDE * label.up.length().max(1.0))
            && !words::names_the_grain(&label.text)
    };
    arrow.strokes.iter().any(|stroke| stroke.pen.said() == Some(Purpose::Grain))
        || (arrows == 1 && !piece.labels.iter().any(is_another_caption))
}

/// Whether a sign has any ink. One on a layer that is off has none.
fn shows(sign: &Sign) -> bool {
    sign.strokes.is_empty() || sign.strokes.iter().any(|stroke| !stroke.ink().is_empty())
}

/// How far the ink of a notch or a mark differs from that of the nearest of its role on another piece, besides having
/// moved. `None` if that has none.
fn reshaping(sign: &Sign, motion: Affine, other: &Piece) -> Option<f64> {
    const ACCURACY_MM: f64 = 0.02;
    let shift_to = |other: &Sign| other.points[0] - motion * sign.points[0];
    let alike = other.signs.iter().filter(|other| other.role == sign.role);
    let nearest = alike.min_by(|a, b| shift_to(a).length().total_cmp(&shift_to(b).length()))?;
    let ink = |sign: &Sign, motion: Affine| {
        let lines = sign.strokes.iter().flat_map(Stroke::ink);
        Segments::of_all(lines.map(|line| line.iter().map(move |&point| motion * point)))
    };
    let shift = shift_to(nearest);
    let gap = hausdorff(&ink(sign, motion.then_translate(shift)), &ink(nearest, Affine::IDENTITY), ACCURACY_MM)?;
    let radius = |sign: &Sign| sign.strokes.iter().map(|stroke| stroke.size() / 2.0).fold(0.0, f64::max);
    // A symbol turns as it goes along a curve, and its tip swings by less than the way that it went.
    Some((gap.distance - shift.length()).max((radius(sign) - radius(nearest)).abs()))
}

//! Lays a piece that has changed on its baseline, so that what did not change stays in place.

use imvar_api::{Affine, Point, Role, Vec2};
use imvar_geometry::Line;

use super::silhouette::{Seam, Silhouette};

/// Exports of one shape stay this near each other.
const IN_PLACE_MM: f64 = 0.2;
/// A seam, its name or a mark that stays in place says as much as this length of outline, which may coincide by chance.
const LANDMARK_MM: f64 = 50.0;
/// A piece is drafted from its fold, so that counts as this many landmarks.
const FOLD: f64 = 4.0;
/// A grainline that is further off has been turned, and says nothing of how the piece lies.
const NEAR_GRAIN_RADIANS: f64 = 0.17;

/// Of some first guesses and the ways to lay a seam on its like, the one that keeps most in place. `first` may mirror
/// and scale, and is part of every answer.
pub(super) fn best(before: &Silhouette, after: &Silhouette, first: Affine, guesses: &[Affine]) -> Option<Affine> {
    /// Of the outline. Less may be one short seam that is as long as another by chance.
    const GOOD_PART: f64 = 0.15;
    /// Of two ways that keep as much to within this, the one that moves less is taken, so that rounding does not choose.
    const AS_GOOD_MM: f64 = 1.0;
    let rests = distinct(after, guesses.iter().copied().chain(on_like_seams(before, after, first))).into_iter();
    let rests =
        rests.map(|motion| (motion, coinciding(before, after, motion))).filter(|&(_, share)| share >= GOOD_PART);
    let on_fold = guesses.iter().take(1).flat_map(|&guess| on_fold(before, after, guess));
    let rests = rests.chain(on_fold.map(|motion| (motion, coinciding(before, after, motion))));
    // Where nothing stayed, the nearest fit is a little askew, which would show as a turn of the grain.
    let floating =
        guesses.iter().copied().chain(by_names(before, after, first)).map(|it| squared_up(before, after, it));
    let floating = distinct(after, floating).into_iter().map(|motion| (motion, 0.0));
    // A wider rectangle rests as well on either side. The side that stayed on the sheet is the same for every body.
    let mut fits: Vec<_> = rests.chain(floating).collect();
    let travel =
        |motion: Affine| after.probes().iter().map(|it| it.point.distance(motion * it.point)).fold(0.0, f64::max);
    fits.sort_by_cached_key(|&(motion, _)| travel(motion).round() as u64);
    let mut best: Option<(f64, Affine)> = None;
    for (motion, share) in fits {
        let to_beat = best.map_or(f64::NEG_INFINITY, |(score, _)| score + AS_GOOD_MM);
        let kept = share * before.contour.length() + LANDMARK_MM * landmarks(before, after, motion);
        let score = (kept > to_beat).then(|| kept - misfit(before, after, motion));
        best = score.filter(|&score| score > to_beat).map(|score| (score, motion)).or(best);
    }
    best.map(|(_, motion)| motion)
}

/// Without those that lay a piece as an earlier one does. Each seam that stayed gives the same motion.
fn distinct(piece: &Silhouette, motions: impl Iterator<Item = Affine>) -> Vec<Affine> {
    const SAME_MM: f64 = IN_PLACE_MM / 20.0;
    let area = piece.contour.segments().bounds();
    let corners = [Point::new(area.x0, area.y0), Point::new(area.x1, area.y1)];
    let mut distinct: Vec<Affine> = Vec::new();
    for motion in motions {
        if !distinct.iter().any(|&other| corners.iter().all(|&it| (motion * it).distance(other * it) <= SAME_MM)) {
            distinct.push(motion);
        }
    }
    distinct
}

fn on_like_seams(before: &Silhouette, after: &Silhouette, first: Affine) -> Vec<Affine> {
    /// The longest seams are tried, as a pinked edge has hundreds that are alike.
    const MOST_TRIES: usize = 32;
    let scale = first.determinant().abs().sqrt();
    let mut alike: Vec<_> =
        before.seams().iter().flat_map(|was| after.seams().iter().map(move |is| (was, is))).collect();
    alike.retain(|(was, is)| {
        let misfit = (was.length - scale * is.length).abs().max((was.chord.length() - scale * is.chord.length()).abs());
        misfit <= IN_PLACE_MM && was.chord.length() > LANDMARK_MM / 5.0
    });
    alike.sort_by(|a, b| b.0.length.total_cmp(&a.0.length));
    let motion = |(was, is): (&Seam, &Seam)| laying(&[ends(is, first)], &[was.chord]) * first;
    alike.into_iter().take(MOST_TRIES).map(motion).collect()
}

/// The two ways near a guess in which the fold lies on the fold, from one of its ends.
fn on_fold(before: &Silhouette, after: &Silhouette, guess: Affine) -> Vec<Affine> {
    let fold = |piece: &Silhouette| {
        let fold = piece.object.paths_of(Role::FOLD).next()?;
        Some(Line::new(fold.points().next()?, fold.points().next_back()?)).filter(|fold| fold.length() > IN_PLACE_MM)
    };
    let Some((was, is)) = fold(before).zip(fold(after).map(|fold| guess * fold)) else { return Vec::new() };
    let is = if (is.p1 - is.p0).dot(was.p1 - was.p0) < 0.0 { is.reversed() } else { is };
    let (from, onto) = (is.p1 - is.p0, was.p1 - was.p0);
    let turn = from.cross(onto).atan2(from.dot(onto));
    let ends = [(is.p0, was.p0), (is.p1, was.p1)].into_iter().filter(|_| turn.abs() <= NEAR_GRAIN_RADIANS);
    ends.map(|(is, was)| guess.then_rotate_about(turn, is).then_translate(was - is)).collect()
}

/// The nearest fit of the corners, if both have the same seams by name.
fn by_names(before: &Silhouette, after: &Silhouette, first: Affine) -> Option<Affine> {
    let namesake = |was: &Seam| after.seams().iter().find(|is| is.name == was.name).map(|is| ends(is, first));
    let namesakes: Vec<_> = before.seams().iter().map(namesake).collect::<Option<_>>()?;
    let chords: Vec<_> = before.seams().iter().map(|seam| seam.chord).collect();
    (chords.len() > 2 && chords.len() == after.seams().len()).then(|| laying(&namesakes, &chords) * first)
}

/// A seam's chord after a motion, clockwise as before.
fn ends(seam: &Seam, motion: Affine) -> Line {
    let chord = motion * seam.chord;
    if motion.determinant() < 0.0 { chord.reversed() } else { chord }
}

/// The turn and shift that bring the ends of some lines nearest to those of others.
fn laying(moving: &[Line], fixed: &[Line]) -> Affine {
    let points = |lines: &[Line]| lines.iter().flat_map(|line| [line.p0, line.p1]).collect::<Vec<Point>>();
    let (moving, fixed) = (points(moving), points(fixed));
    let [from, to] = [&moving, &fixed].map(|points| imvar_geometry::centre(points.chunks(1)));
    let arms = moving.iter().zip(&fixed).map(|(&a, &b)| (a - from, b - to));
    let turn: Vec2 = arms.map(|(a, b)| Vec2::new(a.dot(b), a.cross(b))).sum();
    Affine::translate(-from.to_vec2()).then_rotate(turn.atan2()).then_translate(to.to_vec2())
}

fn squared_up(before: &Silhouette, after: &Silhouette, motion: Affine) -> Affine {
    let turn = grain_turn(before, after, motion).unwrap_or_else(|| {
        // Without a grain, a piece lies on its sheet as it did, or across that.
        let [across, up, ..] = motion.as_coeffs();
        let quarters = up.atan2(across) / std::f64::consts::FRAC_PI_2;
        (quarters.round() - quarters) * std::f64::consts::FRAC_PI_2
    });
    if turn.abs() <= NEAR_GRAIN_RADIANS {
        motion.then_rotate_about(turn, motion * after.contour.centre())
    } else {
        motion
    }
}

/// The least turn that brings a grainline of the candidate onto one of the baseline.
fn grain_turn(before: &Silhouette, after: &Silhouette, motion: Affine) -> Option<f64> {
    let turn = |was: Vec2, is: Vec2| {
        let is = motion * is.to_point() - motion * Point::ZERO;
        (is.cross(was) / is.dot(was)).atan()
    };
    let turns = before.grains.iter().flat_map(|&was| after.grains.iter().map(move |&is| (was, is)));
    turns.map(|(was, is)| turn(was, is)).min_by(|a, b| a.abs().total_cmp(&b.abs()))
}

/// The share of the shorter outline that lies on the other. A curve counts twice, since a straight line can slide along
/// another and a curve cannot.
fn coinciding(before: &Silhouette, after: &Silhouette, motion: Affine) -> f64 {
    /// What rounding turns a straight line by.
    const STRAIGHT: f64 = 1e-3;
    let probes = after.probes();
    let bends = |index: usize| {
        probes[index % probes.len()].heading.cross(probes[(index + 1) % probes.len()].heading).abs() > STRAIGHT
    };
    let in_place =
        (0..probes.len()).filter(|&it| before.contour.segments().is_within(motion * probes[it].point, IN_PLACE_MM));
    let weights = in_place.map(|index| if bends(index) && bends(index + probes.len() - 1) { 2.0 } else { 1.0 });
    let share = weights.sum::<f64>() / probes.len() as f64;
    let length = after.contour.length() * motion.determinant().abs().sqrt();
    share * length / length.min(before.contour.length())
}

/// The mean distance between the outlines, which decides where nothing else does.
fn misfit(before: &Silhouette, after: &Silhouette, motion: Affine) -> f64 {
    let distances = after.probes().iter().scan(0, |guess, probe| {
        let nearest = before.contour.segments().nearest_from(motion * probe.point, *guess)?;
        *guess = nearest.segment;
        Some(nearest.distance)
    });
    distances.sum::<f64>() / after.probes().len() as f64
}

/// How many seams, names and marks stay in place, less what is against it.
fn landmarks(before: &Silhouette, after: &Silhouette, motion: Affine) -> f64 {
    /// A row of buttons moves as one.
    const MOST_OF_A_KIND: usize = 3;
    /// A turn of this many radians costs a landmark: one degree.
    const GRAIN_RADIANS: f64 = 0.0175;
    /// What coordinates in hundredths of a millimetre do to a length.
    const EXACT_MM: f64 = 0.02;
    let seams = after.seams().iter().map(|is| {
        let (chord, middle) = (ends(is, motion), motion * is.middle);
        let apart = |was: &Seam| {
            was.chord.p0.distance(chord.p0).max(was.chord.p1.distance(chord.p1)).max(was.middle.distance(middle))
        };
        let Some(nearest) = before.seams().iter().min_by(|a, b| apart(a).total_cmp(&apart(b))) else { return 0.0 };
        let is_whole = apart(nearest) <= 2.0 * IN_PLACE_MM;
        let has_namesake = before.seams().iter().any(|was| was.name == is.name);
        let name = if nearest.name == is.name { 1.0 } else { -f64::from(has_namesake) };
        // A curved band that got higher nearly keeps its upper edge too. The edge that it was drafted from is exact.
        let is_exact = (nearest.length - is.length * motion.determinant().abs().sqrt()).abs() <= EXACT_MM;
        let weight = f64::from(is_whole) * if is_exact { 1.0 } else { 0.5 };
        name + weight * (1.0 + nearest.length / LANDMARK_MM / 2.0)
    });
    let marks = after.marks.iter().filter(|marks| marks.role != Role::CUT_LINE).map(|marks| {
        let alike = || before.marks.iter().filter(|it| it.role == marks.role);
        let stays = |probe: &&Point| alike().any(|it| it.segments.is_within(motion * **probe, 2.0 * IN_PLACE_MM));
        let count = marks.probes.iter().filter(stays).take(MOST_OF_A_KIND).count() as f64;
        if marks.role == Role::FOLD { FOLD * count.min(1.0) } else { count }
    });
    let askew = grain_turn(before, after, motion).unwrap_or_default().abs().min(NEAR_GRAIN_RADIANS) / GRAIN_RADIANS;
    seams.chain(marks).sum::<f64>() - askew
}

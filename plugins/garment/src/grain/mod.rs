//! How a piece is laid on the cloth: its grainline and its fold.

mod lines;

use imvar_api::{
    Affine, Aspect, Comparison, Cover, Figure, Harmless, Invariant, Metric, Metrics, Pair, Path, Point, Result, Role,
    Vec2,
};
use lines::{Ends, Lines};

const TURN: Metric = Metric::new("grain_turn_deg", "turn of the grainline", "°")
    .means("The angle between the grainlines, from 0 to 90, or to 180 if they point one way")
    .covering(Cover::Lines(Role::GRAIN));
const GRAIN_LOST_OR_ADDED: Metric = Metric::new("grain_lost_or_added", "grainline on one side only", "")
    .means("1 if the versions have unequal numbers of grainlines, or of those that point one way")
    .covering(Cover::Lines(Role::GRAIN));
const FOLD_SHIFT: Metric = Metric::new("fold_shift_mm", "shift of the fold", "mm")
    .means("How far the ends of the fold line are from the old one")
    .covering(Cover::Lines(Role::FOLD));
const FOLD_LOST_OR_ADDED: Metric = Metric::new("fold_lost_or_added", "fold on one side only", "")
    .means("1 if only one version has a fold")
    .covering(Cover::Lines(Role::FOLD));

/// The angle of the grainline, wherever on the piece it is drawn, and the place of the fold.
#[derive(Debug, Default)]
pub(crate) struct Grain;

impl Invariant for Grain {
    const NAME: &str = "grain";
    const ABOUT: &str = "The grainline and the fold of each piece";
    const METRICS: &[Metric] = &[TURN, GRAIN_LOST_OR_ADDED, FOLD_SHIFT, FOLD_LOST_OR_ADDED];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        for pair in comparison.pairs() {
            let naps = comparison.both_state(Aspect::Nap).then(|| lines_of(pair, Role::GRAIN, Path::is_one_way));
            let [old_naps, new_naps] = naps.unwrap_or_default();
            match worst(&lines_of(pair, Role::GRAIN, |_| true), degrees_between) {
                Worst::Apart(turn, was, is) => {
                    let (turn, was, way) = reversal(&old_naps, &new_naps).unwrap_or((turn, was, along(is, was)));
                    let spot = (was[1], was[0] + way * was[0].distance(was[1]));
                    out.record(pair, TURN, turn).at(spot).phrase("grainline turned by {}°", &[&Figure(turn)]);
                }
                Worst::Alone(state, line) if !is_drawn_in_both(pair, line) => {
                    out.record(pair, GRAIN_LOST_OR_ADDED, 1.0)
                        .at(middle(line))
                        .kind(state)
                        .phrase("the grainline is {}", &[&state]);
                }
                _ => {}
            }
            let [before, after] = [pair.baseline, pair.candidate].map(|piece| piece.paths_of(Role::GRAIN).count());
            if before != after && before.min(after) > 0 && comparison.both_state(Aspect::SeveralGrainlines) {
                out.record(pair, GRAIN_LOST_OR_ADDED, 1.0).phrase("grainlines: {} → {}", &[&before, &after]);
            } else if before == after && old_naps.len() != new_naps.len() {
                let (kind, line) =
                    if old_naps.len() < new_naps.len() { ("one-way", new_naps[0]) } else { ("two-way", old_naps[0]) };
                out.record(pair, GRAIN_LOST_OR_ADDED, 1.0)
                    .at(middle(line))
                    .kind(kind)
                    .phrase("the grainline is now {}", &[&kind]);
            }
            match worst(&lines_of(pair, Role::FOLD, |_| true), distance_between) {
                Worst::Apart(shift, was, is) => {
                    let mut annotation = out.record(pair, FOLD_SHIFT, shift);
                    annotation.at((middle(was), middle(is))).phrase("fold moved by up to {} mm", &[&Figure(shift)]);
                    if shift > 0.1 && pair.baseline.seam_near(middle(was)) == pair.baseline.seam_near(middle(is)) {
                        annotation.explained_by("deviation_mm");
                    }
                }
                Worst::Alone(state, line) if comparison.both_state(Aspect::Fold) && !is_drawn_in_both(pair, line) => {
                    out.record(pair, FOLD_LOST_OR_ADDED, 1.0)
                        .at(middle(line))
                        .kind(state)
                        .phrase("the fold mark is {}", &[&state]);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

enum Worst {
    Neither,
    /// "gone" or "new".
    Alone(&'static str, Ends),
    /// The line of either version that is least like any of the other, as the baseline and the candidate have it.
    Apart(f64, Ends, Ends),
}

/// Those of the baseline and of the candidate, laid on each other.
fn lines_of<'s>(pair: Pair<'s>, role: Role, counts: fn(&Path<'s>) -> bool) -> [Vec<Ends>; 2] {
    [(pair.baseline, Affine::IDENTITY), (pair.candidate, pair.fit())].map(|(piece, motion)| {
        let lines = piece.paths_of(role).filter(counts);
        let ends = lines.filter_map(|line| Some([line.moved(motion).next()?, line.moved(motion).next_back()?]));
        ends.filter(|[from, to]| from != to).collect()
    })
}

fn worst([before, after]: &[Vec<Ends>; 2], difference: fn(Ends, Ends) -> f64) -> Worst {
    let apart = |was: Ends, is: Ends| (difference(was, is), was, is);
    let by_difference = |a: &(f64, Ends, Ends), b: &(f64, Ends, Ends)| a.0.total_cmp(&b.0);
    let [old, new] = [before, after].map(|lines| Lines::new(lines));
    let lost = before.iter().filter_map(|&was| new.like(was).map(|is| apart(was, is)).min_by(by_difference));
    let added = after.iter().filter_map(|&is| old.like(is).map(|was| apart(was, is)).min_by(by_difference));
    match (lost.chain(added).max_by(by_difference), before.first(), after.first()) {
        (Some((difference, was, is)), ..) => Worst::Apart(difference, was, is),
        (None, Some(&was), _) => Worst::Alone("gone", was),
        (None, _, Some(&is)) => Worst::Alone("new", is),
        (None, None, None) => Worst::Neither,
    }
}

/// A one-way grainline of the baseline that all like it in the candidate point against: the least angle to one of those,
/// the line, and the way that the other points.
fn reversal(before: &[Ends], after: &[Ends]) -> Option<(f64, Ends, Vec2)> {
    let after = Lines::new(after);
    let turns = before.iter().filter_map(|&was| {
        let turn =
            |way: Vec2| (along(was, was).cross(way).abs().atan2(along(was, was).dot(way)).to_degrees(), was, way);
        after.like(was).map(|is| turn(along(is, is))).min_by(|a, b| a.0.total_cmp(&b.0))
    });
    turns.filter(|(turn, ..)| *turn > 90.0).max_by(|a, b| a.0.total_cmp(&b.0))
}

/// Whether both versions have a line along most of it. One of them has then only lost the name that gave the line its role.
/// Its ends may differ, since a dashed line may end in a gap.
fn is_drawn_in_both(pair: Pair, line: Ends) -> bool {
    const SAME_MM: f64 = 0.5;
    let length = line[0].distance(line[1]);
    let runs_along = |other: Ends| {
        let [start, end] = other.map(|end| (end - line[0]).dot(along(line, line)).clamp(0.0, length));
        distance_between(line, other) <= SAME_MM && 2.0 * (end - start).abs() > length
    };
    [(pair.baseline, Affine::IDENTITY), (pair.candidate, pair.fit())].into_iter().all(|(piece, motion)| {
        let lines = piece.paths().filter(|it| [Role::DETAIL, Role::INNER_LINE].contains(&it.role()));
        lines.filter_map(|it| Some([it.moved(motion).next()?, it.moved(motion).next_back()?])).any(runs_along)
    })
}

fn middle([from, to]: Ends) -> Point {
    from.midpoint(to)
}

/// The unit vector along a line, pointing the same way as another.
fn along([from, to]: Ends, like: Ends) -> Vec2 {
    (to - from).normalize() * (to - from).dot(like[1] - like[0]).signum()
}

/// From 0 to 90, whichever way the lines run.
fn degrees_between(was: Ends, is: Ends) -> f64 {
    let (was, is) = (along(was, was), along(is, was));
    was.cross(is).abs().atan2(was.dot(is)).to_degrees()
}

/// How far the ends of one line are from the other, however long that is drawn.
fn distance_between(was: Ends, is: Ends) -> f64 {
    is.map(|end| along(was, was).cross(end - was[0]).abs()).into_iter().fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{compare, scene};
    use imvar_api::{Scene, SceneBuilder, Space};

    use super::*;

    fn with(role: Role, ends: [(f64, f64); 2]) -> Scene<'static> {
        scene(|piece| _ = piece.path(role, ends))
    }

    #[test]
    fn a_two_way_grainline_may_move_and_reverse_but_not_turn() {
        let upright = with(Role::GRAIN, [(0., 0.), (0., 100.)]);
        assert_eq!(
            compare(&Grain, &upright, &with(Role::GRAIN, [(40., 70.), (40., 20.)])).unwrap().values(TURN),
            [0.0]
        );
        assert_eq!(compare(&Grain, &upright, &with(Role::GRAIN, [(50., 50.), (0., 0.)])).unwrap().values(TURN), [45.0]);
    }

    #[test]
    fn among_many_grainlines_the_one_that_turned_is_found() {
        let fan = |last: f64| {
            let ends =
                (0..100).map(f64::from).chain([last]).map(|it| (Vec2::from_angle(it.to_radians()) * 99.0).into());
            scene(|piece| ends.clone().for_each(|end| _ = piece.path(Role::GRAIN, [(0., 0.), end])))
        };
        assert!((compare(&Grain, &fan(50.5), &fan(170.0)).unwrap().values(TURN)[0] - 10.0).abs() < 1e-9);
    }

    #[test]
    fn a_fold_may_be_drawn_shorter_but_not_elsewhere() {
        let fold = with(Role::FOLD, [(0., 0.), (0., 100.)]);
        assert_eq!(
            compare(&Grain, &fold, &with(Role::FOLD, [(0., 20.), (0., 80.)])).unwrap().values(FOLD_SHIFT),
            [0.0]
        );
        assert_eq!(
            compare(&Grain, &fold, &with(Role::FOLD, [(9., 20.), (9., 80.)])).unwrap().values(FOLD_SHIFT),
            [9.0]
        );
    }

    #[test]
    fn a_fold_that_lost_only_its_name_is_not_gone() {
        let named = scene(|piece| _ = piece.path(Role::FOLD, [(0., 0.), (0., 100.)]).detail([(0., 0.), (0., 100.)]));
        let lost = |line| compare(&Grain, &named, &with(Role::DETAIL, line)).unwrap().values(FOLD_LOST_OR_ADDED).len();
        assert_eq!([[(0., 96.), (0., 0.)], [(0., 0.), (0., 40.)], [(2., 0.), (2., 100.)]].map(lost), [0, 1, 1]);
    }

    #[test]
    fn a_fold_is_missed_only_in_a_format_that_had_it() {
        let fold = with(Role::FOLD, [(0., 0.), (0., 100.)]);
        let recorded = compare(&Grain, &fold, &scene(|_| {})).unwrap();
        assert_eq!(recorded.each(FOLD_LOST_OR_ADDED, |reading| reading.kind()), [Some("gone")]);
        let mut other = SceneBuilder::new(Space::PLANE, "other");
        other.object("piece");
        assert!(compare(&Grain, &fold, &other.finish()).unwrap().values(FOLD_LOST_OR_ADDED).is_empty());
    }
}

//! Compares the figures of the rest by their shape.
//!
//! Whole figures are counted off first: those that stayed or went along with a piece, then those that moved by
//! themselves. What is left is counted off line by line, since lines may gather into other figures in a new layout.

use foldhash::HashMap;
use imvar_api::{Affine, Aspect, Comparison, Pair, Point};
use imvar_drawing::diagonal;
use imvar_engine::{RestChange, RestEvent, RestWeight};
use imvar_geometry::{Boxes, Line, Rect, Segments, bounds, farthest, length, stations};

use super::Kind;
use super::figure::{ACCURACY_MM, Figure, SAME_MM};
use super::motions::{self, Motions};

/// How many of the likeliest partners of a figure are tried. This keeps a sheet of many like figures linear.
const MOST_TRIES: usize = 16;
/// Flattening a curve shortens it by less than this share.
const SAME_LENGTH: f64 = 0.01;

pub(super) fn compare(comparison: &Comparison, motions: &Motions) -> Vec<RestChange> {
    let scenes = [comparison.baseline(), comparison.candidate()];
    let uncertainty = scenes.map(crate::uncertainty_mm).into_iter().fold(0.0, f64::max);
    let all = scenes.map(|scene| Figure::all_in(scene, uncertainty));
    let mut left = all.each_ref().map(|figures| figures.iter().collect::<Vec<_>>());
    let mut changes = count_off_anchored(&mut left, motions);
    changes.extend(count_off_moved(&mut left, motions));
    let mut remains = left.map(|figures| figures.into_iter().map(Remains::new).collect::<Vec<_>>());
    count_off_lines(&mut remains, motions);
    changes.extend(describe(remains, motions));
    if changes.iter().all(|change| change.event == RestEvent::Moved) {
        changes.extend(redrawn(&all, motions.scale));
    }
    if !comparison.both_state(Aspect::Furniture) {
        excuse_traced(&mut changes, &all);
    }
    changes
}

/// The other format has as text, or as a picture, what a raster has only as ink.
fn excuse_traced(changes: &mut [RestChange], all: &[Vec<Figure>; 2]) {
    let of_kinds = |kinds: &[Kind]| {
        all.each_ref().map(|figures| {
            let chosen = figures.iter().filter(|it| kinds.iter().any(|kind| kind.noun() == it.leftover.name()));
            chosen.map(|it| (it.leftover.index(), it.bounds)).collect::<HashMap<_, _>>()
        })
    };
    let (traced, artwork) = (of_kinds(&[Kind::Clutter]), of_kinds(&[Kind::Picture, Kind::Lettering]));
    let ink = traced.each_ref().map(|side| Boxes::new(side.values().copied()));
    for change in changes {
        let is_excused = |(side, index, onto_other): (usize, Option<usize>, Affine)| {
            let is_inked = |area: &Rect| ink[1 - side].near(onto_other * area.center(), 0.0).next().is_some();
            index.is_some_and(|it| traced[side].contains_key(&it) || artwork[side].get(&it).is_some_and(is_inked))
        };
        if [(0, change.baseline, change.motion.inverse()), (1, change.candidate, change.motion)]
            .into_iter()
            .any(is_excused)
        {
            change.weight = change.weight.max(RestWeight::Incidental);
        }
    }
}

/// Removes each figure of the baseline for which a search finds a partner, and that partner.
fn count_off<'f>(
    [before, after]: &mut [Vec<&'f Figure<'f>>; 2],
    mut find: impl FnMut(&'f Figure<'f>, &[Option<&'f Figure<'f>>]) -> Option<usize>,
) {
    let mut free: Vec<_> = after.drain(..).map(Some).collect();
    before.retain(|figure| find(figure, &free).map(|partner| free[partner] = None).is_none());
    after.extend(free.into_iter().flatten());
}

fn count_off_anchored<'f>(left: &mut [Vec<&'f Figure<'f>>; 2], motions: &Motions) -> Vec<RestChange> {
    // What has no place is all at the origin, so its digest gives it one.
    let place = |figure: &Figure, motion: Affine| match figure.digest {
        Some(digest) if figure.lines.is_empty() => Point::new(digest as f64 % 1e9, 0.0),
        _ => motion * figure.centre,
    };
    let mut centres =
        Boxes::new(left[1].iter().map(|it| Rect::from_origin_size(place(it, Affine::IDENTITY), (0.0, 0.0))));
    let mut changes = Vec::new();
    count_off(left, |figure, free| {
        motions.near(figure.centre).into_iter().find_map(|motion| {
            let near = centres.near(place(figure, motion.inverse()), 2.0 * SAME_MM / motions.scale);
            let partner =
                near.take(MOST_TRIES).find(|&it| free[it].is_some_and(|other| figure.is_same(other, motion)))?;
            centres.remove(partner, Rect::from_origin_size(place(free[partner]?, Affine::IDENTITY), (0.0, 0.0)));
            changes.extend(slipped(figure, free[partner]?, motion, motions));
            Some(partner)
        })
    });
    changes
}

/// A small piece within a figure may be the dart of an outline that was not recognised, so it must keep its place there.
fn slipped(before: &Figure, after: &Figure, motion: Affine, motions: &Motions) -> Option<RestChange> {
    let has_slipped = |(pair, area): &(Pair, Rect)| {
        !motions::agree(motion, pair.fit(), *area) && !motions::carries(motion, pair.baseline, pair.candidate)
    };
    let (pair, place) = motions.within(before.bounds).find(has_slipped).filter(|_| before.could_be_an_outline())?;
    let fit = pair.fit();
    let (from, to) = (place.center(), motion * fit.inverse() * place.center());
    let mut change = RestChange::new(Some(before.leftover), Some(after.leftover));
    (change.event, change.motion) = (RestEvent::Moved, fit);
    (change.amount, change.spot) = (Some((from.distance(to), "mm")), Some((from, to).into()));
    Some(change)
}

fn count_off_moved<'f>(left: &mut [Vec<&'f Figure<'f>>; 2], motions: &Motions) -> Vec<RestChange> {
    left[1].sort_by(|a, b| a.length.total_cmp(&b.length));
    let mut waiting: Vec<_> = left[1].iter().map(|figure| figure.length * motions.scale).zip(0..).collect();
    let mut changes = Vec::new();
    count_off(left, |figure, free| {
        let slack = SAME_LENGTH * figure.length + 2.0 * SAME_MM;
        let first = waiting.partition_point(|&(length, _)| length < figure.length - slack);
        let alike = (first..waiting.len()).take_while(|&it| waiting[it].0 <= figure.length + slack).take(MOST_TRIES);
        let (place, other, motion) = alike.into_iter().find_map(|place| {
            let other = free[waiting[place].1]?;
            Some((place, other, figure.motion_from(other, motions.scale)?))
        })?;
        changes.extend(slipped(figure, other, motion, motions).or_else(|| moved(figure, other, motion, motions)));
        Some(waiting.remove(place).1)
    });
    changes
}

/// A figure that lies elsewhere is a new layout, unless its place may mean something.
fn moved(before: &Figure, after: &Figure, motion: Affine, motions: &Motions) -> Option<RestChange> {
    /// A hem's depth: a mark that is no further from its piece may be meant for it.
    const BESIDE_MM: f64 = 60.0;
    /// The diagonal of a notch or a button.
    const MARK_MM: f64 = 25.0;
    let places = |figure: &Figure| {
        let mut places = vec![figure.centre];
        places.extend(figure.lines.iter().take(MOST_TRIES).flat_map(|line| [line[0], line[line.len() / 2]]));
        places
    };
    let hosts =
        motions.host(&places(before), |pair| pair.baseline).zip(motions.host(&places(after), |pair| pair.candidate));
    if hosts.is_some_and(|((was, _), (is, _))| motions::carries(motion, was.baseline, is.candidate)) {
        return None;
    }
    let is_open_line = matches!(&before.lines[..], [line] if line.first() != line.last());
    let is_mark = is_open_line || diagonal(before.bounds) <= MARK_MM;
    let matters = hosts.is_some_and(|((was, outside), (is, now_outside))| {
        let is_backdrop = diagonal(before.bounds) > diagonal(motions::extent(was.baseline));
        let stays_beside = was.baseline.index() == is.baseline.index() && outside.max(now_outside) <= BESIDE_MM;
        (outside.min(now_outside) == 0.0 && !is_backdrop) || (is_mark && stays_beside)
    });

    let mut change = RestChange::new(Some(before.leftover), Some(after.leftover));
    if before.leftover.is_furniture() || after.leftover.is_furniture() {
        change.weight = RestWeight::Furniture;
    } else if before.is_lettering() || !(matters || (is_mark && motions.is_layout_kept)) {
        change.weight = RestWeight::Incidental;
    }
    (change.event, change.motion) = (RestEvent::Moved, motions.near(before.centre)[0]);
    // One that turned about its centre has moved as far as its lines have.
    let by_centre = (before.centre, change.motion * after.centre);
    let by_lines = before.gap(after, change.motion).map_or(by_centre, |gap| (gap.from, gap.to));
    let (from, to) = if by_lines.0.distance(by_lines.1) > by_centre.0.distance(by_centre.1) + SAME_MM {
        by_lines
    } else {
        by_centre
    };
    (change.amount, change.spot) = (Some((from.distance(to), "mm")), Some((from, to).into()));
    Some(change)
}

/// The lines of a figure that the other version has not been found to have.
struct Remains<'f> {
    figure: &'f Figure<'f>,
    lines: Vec<&'f [Point]>,
    /// What accounted for some of the others.
    motion: Option<Affine>,
}

impl<'f> Remains<'f> {
    fn new(figure: &'f Figure<'f>) -> Self {
        Self { figure, lines: figure.lines.iter().map(Vec::as_slice).collect(), motion: None }
    }

    fn is_read(&self) -> bool {
        self.figure.digest.is_none()
    }
}

fn count_off_lines(remains: &mut [Vec<Remains>; 2], motions: &Motions) {
    /// Each motion takes a pass over the lines that are left. Past this many lines in all, what is left is reported.
    const MOST_PASSED: usize = 5_000_000;
    /// A row of lines that overlap like tiles could lose one in every round.
    const MOST_ROUNDS: usize = 6;
    let mut passed = 0;
    for motion in motions.all() {
        let counts = remains.each_ref().map(|side| side.iter().map(|it| it.lines.len()).sum::<usize>());
        passed += counts[0] + counts[1];
        if counts.contains(&0) || passed > MOST_PASSED {
            return;
        }
        let moves = [Affine::IDENTITY, motion];
        // Each line with its figure. A short line that lies on a long one by chance must not be counted off, so both
        // sides keep only what the other's kept lines cover, until neither loses any.
        let mut shared = remains.each_ref().map(|side| {
            let figures = side.iter().enumerate().filter(|(_, it)| it.is_read());
            figures.flat_map(|(index, it)| it.lines.iter().map(move |&line| (index, line))).collect::<Vec<_>>()
        });
        for (round, side) in (0..MOST_ROUNDS).zip([0, 1].into_iter().cycle()) {
            let other = shared[1 - side].iter().map(|(_, line)| line.iter().map(|&point| moves[1 - side] * point));
            let (other, count) = (Segments::of_all(other), shared[side].len());
            shared[side].retain(|&(index, line)| {
                is_covered(line, moves[side], &other, remains[side][index].figure.tolerance())
            });
            if round > 0 && shared[side].len() == count {
                break;
            }
        }
        for (side, shared) in remains.iter_mut().zip(shared) {
            for lines in shared.chunk_by(|a, b| a.0 == b.0) {
                let (figure, mut done) =
                    (&mut side[lines[0].0], lines.iter().map(|(_, line)| line.as_ptr()).peekable());
                figure.lines.retain(|line| done.next_if_eq(&line.as_ptr()).is_none());
                figure.motion.get_or_insert(motion);
            }
        }
    }
}

fn is_covered(line: &[Point], motion: Affine, other: &Segments, tolerance: f64) -> bool {
    let segments = || line.windows(2).map(|ends| motion * Line::new(ends[0], ends[1])).collect::<Vec<_>>();
    other.distance(motion * line[0]) <= tolerance
        && farthest(&segments(), other, ACCURACY_MM).is_none_or(|gap| gap.distance <= tolerance)
}

/// One change for each figure that has lines left, or for two that seem to be versions of each other.
fn describe(remains: [Vec<Remains>; 2], motions: &Motions) -> Vec<RestChange> {
    let [before, after] = remains.map(|mut all| {
        all.retain(|it| !it.lines.is_empty() || !it.is_read());
        all
    });
    let mut after: Vec<_> = after.into_iter().map(Some).collect();
    let boxes = Boxes::new(
        after.iter().flatten().map(|it| if it.figure.lines.is_empty() { Rect::ZERO } else { it.figure.bounds }),
    );
    let mut changes = Vec::new();
    for was in before {
        let (figure, name) = (was.figure, was.figure.leftover.name());
        let motion = was.motion.unwrap_or_else(|| motions.near(figure.centre)[0]);
        let is_test_square = name == Kind::TestSquare.noun();
        let area = match figure.lines[..] {
            [] => Rect::ZERO,
            _ if is_test_square => Rect::new(f64::MIN, f64::MIN, f64::MAX, f64::MAX),
            _ => motion.inverse().transform_rect_bbox(figure.bounds.inflate(SAME_MM, SAME_MM)),
        };
        let is_alike = |other: &Figure| other.leftover.name() == name || (other.is_plain() && figure.is_plain());
        let free = boxes.overlapping(area).filter_map(|index| Some((index, after[index].as_ref()?.figure)));
        let alike = free.filter(|(_, other)| is_alike(other)).take(MOST_TRIES);
        let misfit = |other: &Figure| (other.length * motions.scale - figure.length).abs();
        let partner =
            alike.min_by(|a, b| misfit(a.1).total_cmp(&misfit(b.1))).and_then(|(index, _)| after[index].take());
        changes.push(match partner {
            Some(is) => changed(figure, is.figure, motion, is_test_square),
            None => one_sided(&was, true, motion),
        });
    }
    let new = after.into_iter().flatten();
    changes.extend(
        new.map(|is| one_sided(&is, false, is.motion.unwrap_or_else(|| motions.near_candidate(is.figure.centre)[0]))),
    );
    changes
}

fn changed(before: &Figure, after: &Figure, mut motion: Affine, is_test_square: bool) -> RestChange {
    let mut change = RestChange::new(Some(before.leftover), Some(after.leftover));
    if is_test_square {
        motion = motion.then_translate(before.centre - motion * after.centre);
        let scale = motion.determinant().abs().sqrt();
        let perimeter = |figure: &Figure| figure.lines.iter().map(|line| length(line)).fold(0.0, f64::max);
        // Whoever prints to match it scales the pieces wrongly.
        if (perimeter(before) - scale * perimeter(after)).abs() > 4.0 * SAME_MM {
            change.weight = RestWeight::Change;
        }
    }
    let gap = before.gap(after, motion);
    change.motion = motion;
    change.amount = gap.filter(|gap| gap.distance > SAME_MM).map(|gap| (gap.distance, "mm"));
    change.spot = gap.map(|gap| (gap.from, gap.to).into());
    change
}

fn one_sided(Remains { figure, lines, .. }: &Remains, is_gone: bool, motion: Affine) -> RestChange {
    let own = Some(figure.leftover);
    let mut change = if is_gone { RestChange::new(own, None) } else { RestChange::new(None, own) };
    if lines.len() < figure.lines.len() {
        change.event = if is_gone { RestEvent::Shrunk } else { RestEvent::Grown };
    }
    let longest = lines.iter().max_by(|a, b| length(a).total_cmp(&length(b)));
    let middle =
        longest.map(|line| stations(line, 1).next().map_or(bounds(line.iter().copied()).center(), |it| it.point));
    change.motion = motion;
    change.spot = middle.map(|middle| if is_gone { middle } else { motion * middle }.into());
    change.amount = Some((lines.iter().map(|line| length(line)).sum(), "mm"))
        .filter(|&(length, _)| length > 0.0 && figure.digest.is_none());
    change
}

/// A line that lay on another, in a colour or a dash of its own, shows only in the length of them all.
fn redrawn(all: &[Vec<Figure>; 2], scale: f64) -> Option<RestChange> {
    /// Of the whole, what another flattening of its curves may add or take.
    const RESAMPLING: f64 = 5e-4;
    let [before, after] = all.each_ref().map(|figures| figures.iter().map(|figure| figure.length).sum::<f64>());
    let difference = (before - scale * after).abs();
    let [was, is] =
        all.each_ref().map(|all| all.iter().max_by(|a, b| a.length.total_cmp(&b.length)).map(|it| it.leftover));
    (difference > RESAMPLING * before + 4.0 * SAME_MM).then(|| {
        let mut change = RestChange::new(was, is);
        (change.event, change.weight, change.amount) =
            (RestEvent::Redrawn, RestWeight::Incidental, Some((difference, "mm")));
        change
    })
}

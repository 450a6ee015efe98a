//! Makes a change of each thing that is left over: where it lies, what it is, and whether it is excused.
//!
//! The pieces only name things here. A plugin may account for a change, and the engine judges whether it does.

use std::collections::{BTreeMap, HashMap, HashSet};

use imvar_api::{Comparison, Cover, Role};
use imvar_drawing::diagonal;
use imvar_engine::{ObjectId, RestChange, RestEvent, RestWeight, Site};
use imvar_geometry::{Gap, bounds};
use kurbo::{Affine, Point, Rect};

use super::coverage::Run;
use super::layout::{BESIDE_MM, Layout, Slip};
use super::marks::Duty;
use super::outlines::SMALLEST_MM;
use super::overdrawing::redrawn;
use super::overlaps::Overlap;
use super::rewordings::of_words;
use super::sites::{Part, Sites};
use super::stretches::{Pair, Stretch};
use super::terms::Terms;
use super::words::Words;
use super::{LIMIT_MM, Leftovers, SAME_MM, SIDES, symbols, unread};
use crate::pattern::Pattern;
use crate::piece::Piece;
use crate::rest::Kind;

/// What follows a seam that moved is shown behind that finding.
const MOVED_SEAM: &str = "deviation_mm";

pub(super) fn all<'n>(
    layout: &'n Layout<'n>,
    leftovers: &'n Leftovers,
    overlaps: &[Overlap],
    terms: &'n Terms,
    patterns: &'n [Pattern<'n>; 2],
    comparison: &Comparison,
) -> Vec<RestChange> {
    let mut partners = patterns.each_ref().map(|pattern| vec![None; pattern.pieces.len()]);
    for pair in comparison.matches() {
        (partners[0][pair.baseline()], partners[1][pair.candidate()]) = (Some(pair.candidate()), Some(pair.baseline()));
    }
    let namer = Namer { layout, terms, sites: patterns.each_ref().map(Sites::new), partners };

    let mut changes = namer.of_lines(&leftovers.runs);
    changes.extend(leftovers.slipped.iter().map(|slip| namer.of_slip(slip)));
    changes.extend(
        of_words(layout, &leftovers.words).into_iter().map(|(change, labels)| namer.locate_words(change, labels)),
    );
    changes.extend(leftovers.unread.iter().map(|difference| namer.of_unread(difference)));
    let altered: HashSet<_> = changes.iter().flat_map(|change| &change.sites).map(|site| site.object).collect();
    changes.extend(overlaps.iter().map(|overlap| of_overlap(overlap, &altered, comparison)));
    if leftovers.are_harmless(layout) {
        changes.extend(redrawn(layout.inks, terms));
    }
    changes.extend(namer.for_plugins_to_judge(leftovers, comparison));
    changes
}

/// It is laid to the piece whose ink has changed, or else to the one that moved further.
fn of_overlap(overlap: &Overlap, altered: &HashSet<ObjectId>, comparison: &Comparison) -> RestChange {
    let id = |pair: &imvar_api::Pair| ObjectId::Baseline(pair.baseline.index());
    let mut pairs = overlap.pairs.map(|pair| comparison.pair(pair));
    pairs
        .sort_by_key(|pair| (altered.contains(&id(pair)), (pair.fit() * overlap.place).distance(overlap.place) as u64));
    let [other, own] = pairs;
    let mut change = RestChange::of_ink(RestEvent::Overlapping, other.baseline.name());
    change.cover = Cover::Layout;
    change.sites.push(Site { object: id(&own), cover: Cover::Layout });
    (change.motion, change.spot) = (own.fit(), Some((own.fit() * overlap.place).into()));
    change
}

/// The notes on two versions that have the same ink.
pub(super) fn notes(layout: &Layout, words: &Words, terms: &Terms) -> Vec<RestChange> {
    of_words(layout, words).into_iter().map(|(change, _)| change).chain(redrawn(layout.inks, terms)).collect()
}

/// Names changes by the pieces that they lie on.
struct Namer<'n> {
    layout: &'n Layout<'n>,
    terms: &'n Terms,
    sites: [Sites<'n>; 2],
    /// By version and piece, the other version's piece.
    partners: [Vec<Option<usize>>; 2],
}

/// What a run of changed ink is taken for. Runs with the same reading make stretches together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Reading {
    sites: Vec<Site>,
    weight: RestWeight,
    /// See [`Layout::identity`]. `None` if it is loose.
    outline: Option<(usize, usize)>,
}

/// A run, with what a finding would call it.
struct Named<'r> {
    run: &'r Run,
    noun: &'static str,
    /// How far a plugin must have measured to account for it.
    distance: f64,
    follows_seams: bool,
}

impl<'n> Namer<'n> {
    fn id(&self, side: usize, piece: usize) -> ObjectId {
        match (side, self.partners[side][piece]) {
            (0, _) => ObjectId::Baseline(piece),
            (_, Some(partner)) => ObjectId::Baseline(partner),
            (_, None) => ObjectId::Candidate(piece),
        }
    }

    fn piece(&self, side: usize, piece: usize) -> &'n Piece {
        &self.sites[side].pattern.pieces[piece]
    }

    fn touched(&self, side: usize, area: Rect) -> impl Iterator<Item = ObjectId> {
        self.sites[side].pieces_near(area).map(move |piece| self.id(side, piece))
    }

    fn of_lines(&self, runs: &'n [Vec<Run>; 2]) -> Vec<RestChange> {
        /// Runs this near to each other are one stretch on a piece; and loose marks one figure, as wide as an allowance.
        const REACH_MM: (f64, f64) = (3.0, 20.0);
        let mut by_reading = BTreeMap::<Reading, [Vec<&Run>; 2]>::new();
        let mut by_run = HashMap::<*const Run, Named>::new();
        for side in SIDES {
            for run in &runs[side] {
                let (reading, named) = self.read(side, run);
                by_reading.entry(reading).or_default()[side].push(run);
                by_run.insert(run, named);
            }
        }
        let (mut changes, mut moved_freely) = (Vec::new(), Vec::new());
        for (reading, runs) in by_reading {
            let is_a_figure = reading.sites.iter().all(|site| site.cover == Cover::Other);
            let reach = if reading.outline.is_some() { REACH_MM.0 } else { REACH_MM.1 };
            let stretches =
                SIDES.map(|side| Stretch::all(&runs[side], &self.layout.inks[side], side, reach, is_a_figure));
            for pair in Pair::all(stretches, is_a_figure) {
                let mut change = self.of_stretches(&pair, &reading, &by_run);
                if let Some((motion, was)) =
                    pair.motion.zip(pair.stretches[0].as_ref()).filter(|_| self.may_move(&pair, &reading))
                {
                    change.weight = change.weight.max(RestWeight::Incidental);
                    moved_freely.extend(was.marks.iter().map(|&mark| (mark, motion.inverse())));
                }
                changes.push(change);
            }
        }
        changes.extend(self.layout.slips(0, &moved_freely).iter().map(|slip| self.of_slip(slip)));
        changes
    }

    fn read(&self, side: usize, run: &'n Run) -> (Reading, Named<'n>) {
        let (mark, sites) = (&self.layout.inks[side].marks[run.mark], &self.sites[side]);
        let places = [run.gap.from, run.points[0], run.points[run.points.len() / 2], run.points[run.points.len() - 1]];
        let anchor = mark.anchor();
        let places = anchor.as_ref().map_or(&places[..], std::slice::from_ref);
        let figure = sites.figure_named(mark.stroke.pen.group);
        let mut parts = if figure.is_some() { Vec::new() } else { sites.parts_having(places) };
        let ink = &self.layout.inks[side];
        let is_in_its_block = |piece: usize| ink.block_of(self.piece(side, piece).outline.pen.group) == mark.block;
        parts.retain(|&(piece, _)| mark.block.is_none() || is_in_its_block(piece));
        let holder = self.layout.outlines[side].places.get(run.mark).and_then(super::outlines::Place::holder);
        let outline = holder.map(|outline| self.layout.identity(side, outline));
        let mut reading = Reading { sites: Vec::new(), weight: RestWeight::Change, outline };
        let mut named = Named { run, noun: "line", distance: run.gap.distance, follows_seams: false };

        let measured = parts.iter().find(|(_, part)| part.role != Role::DETAIL).or(parts.first());
        if let Some(&(piece, part)) = measured {
            let cover = |role: Role| if role == Role::DETAIL { Cover::Other } else { Cover::Lines(role) };
            let sites = parts.iter().filter(|(_, other)| (other.role == Role::DETAIL) == (part.role == Role::DETAIL));
            reading.sites =
                sites.map(|&(piece, part)| Site { object: self.id(side, piece), cover: cover(part.role) }).collect();
            reading.sites.dedup();
            (named.noun, named.follows_seams) = (noun(part), part.sign.is_some() || part.role == Role::DETAIL);
            let with_arrows = |side: usize, piece: usize| (self.piece(side, piece), self.sites[side].grainlines[piece]);
            let pieces =
                self.partners[side][piece].map(|other| [with_arrows(side, piece), with_arrows(1 - side, other)]);
            if let Some((weight, distance)) = pieces.and_then(|pieces| symbols::excuse(self.terms, part, pieces, run)) {
                (reading.weight, named.distance) = (weight, distance.min(named.distance));
            }
        } else {
            let kind = figure.or_else(|| sites.figure_having(places)).unwrap_or(Kind::Line);
            let piece = sites.piece_at(run.gap.from).filter(|_| outline.is_some());
            reading.sites.extend(piece.map(|piece| Site { object: self.id(side, piece), cover: Cover::Other }));
            named.noun = if kind == Kind::Line && mark.is_fill { "fill" } else { kind.noun() };
            named.follows_seams =
                matches!(kind, Kind::Logo | Kind::Picture | Kind::TestSquare | Kind::Annotation | Kind::Lettering);
        }
        if mark.duty == Duty::Ignored {
            (reading.weight, named.noun) = (RestWeight::Furniture, Kind::Ignored.noun());
        }
        (reading, named)
    }

    /// In a new layout, a loose figure may lie elsewhere, unless it is a mark or a line that stays beside one outline.
    fn may_move(&self, pair: &Pair, reading: &Reading) -> bool {
        let [Some(was), Some(is)] = &pair.stretches else { return false };
        let beside = |side: usize, stretch: &Stretch| {
            let near = self.layout.outlines[side].near(stretch.extent(), BESIDE_MM);
            near.first()
                .filter(|(distance, _)| *distance <= BESIDE_MM)
                .map(|&(_, outline)| self.layout.identity(side, outline))
        };
        let is_a_mark = was.marks.len() == 1 || diagonal(was.extent()) < SMALLEST_MM;
        let stays_beside = beside(0, was).is_some_and(|outline| Some(outline) == beside(1, is));
        reading.outline.is_none() && self.layout.is_new() && !(is_a_mark && stays_beside)
    }

    fn of_stretches(&self, pair: &Pair, reading: &Reading, by_run: &HashMap<*const Run, Named>) -> RestChange {
        let stretches = || SIDES.into_iter().filter_map(|side| Some((side, pair.stretches[side].as_ref()?)));
        let named = || stretches().flat_map(|(_, stretch)| &stretch.runs).map(|&run| &by_run[&std::ptr::from_ref(run)]);
        let worst = named().reduce(|a, b| if b.run.gap.distance > a.run.gap.distance { b } else { a });
        let event = if pair.motion.is_some() { RestEvent::Moved } else { RestEvent::between(&pair.stretches) };
        let mut change = RestChange::of_ink(event, worst.map_or("line", |worst| worst.noun));
        (change.weight, change.sites) = (reading.weight, reading.sites.clone());
        change.distance_mm = named().map(|named| named.distance).fold(0.0, f64::max);
        change.cause = named().all(|named| named.follows_seams).then_some(MOVED_SEAM);
        for (side, stretch) in stretches() {
            change.lines[side] = stretch.lines();
            change
                .touched
                .extend(self.touched(side, bounds(stretch.runs.iter().flat_map(|run| run.points.iter().copied()))));
            change.motion = if side == 0 { stretch.runs[0].motion.inverse() } else { stretch.to_baseline };
            (change.amount, change.spot) =
                (Some((stretch.length(), "mm")), Some((stretch.to_baseline * stretch.worst().gap.from).into()));
        }
        let is_past_its_limit = |(side, stretch): (usize, &Stretch)| {
            stretch.runs.iter().any(|run| run.gap.distance > self.layout.inks[side].marks[run.mark].limit_mm())
        };
        let gap = pair.gap();
        if let Some(Gap { distance, from, to }) = gap {
            (change.amount, change.spot) = (Some((distance, "mm")), Some((from, to).into()));
        }
        // Ink that is in its place differs only in what the file states of it.
        if gap.is_some_and(|gap| gap.distance <= SAME_MM) && stretches().any(is_past_its_limit) {
            (change.event, change.amount) = (RestEvent::Reassigned, None);
            return change;
        }
        let has_hardly_moved = pair.motion.is_some() && gap.is_some_and(|gap| gap.distance <= LIMIT_MM);
        if has_hardly_moved || !stretches().any(is_past_its_limit) {
            change.weight = RestWeight::Excused;
        }
        change
    }

    fn of_slip(&self, &Slip { side, outline, motions }: &Slip) -> RestChange {
        let outline = &self.layout.outlines[side].all[outline];
        let middle = outline.bounds.center();
        // Where it is in its own version, and where it is in the other as the lines around it see that.
        let moved = motions[0].inverse() * motions[1];
        let to_baseline = if side == 0 { Affine::IDENTITY } else { motions[0] };
        let [own, other] = [to_baseline, to_baseline * moved];
        let mut change = RestChange::of_ink(RestEvent::Moved, "closed line");
        let ring = |motion: Affine| {
            outline.rings.iter().map(|ring| ring.points.iter().map(|&it| motion * it).collect()).collect()
        };
        (change.lines[side], change.lines[1 - side]) = (ring(own), ring(other));
        let (from, to) = if side == 0 { (own * middle, other * middle) } else { (other * middle, own * middle) };
        (change.amount, change.spot) = (Some((from.distance(to), "mm")), Some((from, to).into()));
        change
    }

    fn locate_words(&self, mut change: RestChange, labels: [Option<usize>; 2]) -> RestChange {
        for (side, label) in SIDES.into_iter().filter_map(|side| Some((side, labels[side]?))) {
            let at = self.layout.inks[side].source.drawing.labels[label].at;
            let owners = self.sites[side].pattern.owners_of(label).iter().map(|&piece| self.id(side, piece));
            change.sites.extend(owners.clone().map(|object| Site { object, cover: change.cover }));
            change.touched.extend(owners.chain(self.touched(side, Rect::from_points(at, at))));
        }
        change.sites.dedup();
        change
    }

    fn of_unread(&self, difference: &unread::Difference) -> RestChange {
        let unread =
            SIDES.map(|side| difference.numbers[side].map(|it| &self.layout.inks[side].source.drawing.unread[it]));
        let mut change =
            RestChange::of_ink(RestEvent::between(&unread), unread[0].or(unread[1]).map_or("", |it| &it.what));
        (change.motion, change.spot) = (difference.motion, difference.spot.map(Into::into));
        change.weight = if difference.is_ignored { RestWeight::Furniture } else { RestWeight::Change };
        for (side, motion) in [(0, Affine::IDENTITY), (1, difference.motion)] {
            let frame = unread[side].map(|it| it.frame.iter().map(|&corner| motion * corner).collect::<Vec<Point>>());
            change.lines[side].extend(frame.filter(|frame| !frame.is_empty()));
        }
        change
    }

    /// Where the ink is the same and something else is not, the plugins' findings on those pieces stand.
    fn for_plugins_to_judge(&self, leftovers: &Leftovers, comparison: &Comparison) -> Option<RestChange> {
        let layout = self.layout;
        let holds_for_all = layout.has_renamed_blocks();
        let is_further_off_page =
            |pair: &imvar_api::Pair| pair.candidate.piece().off_page_mm > pair.baseline.piece().off_page_mm + LIMIT_MM;
        let pairs = comparison.pairs().filter(|pair| holds_for_all || is_further_off_page(pair));
        let mut touched: Vec<_> = pairs.map(|pair| ObjectId::Baseline(pair.baseline.index())).collect();
        for side in SIDES {
            let near = leftovers.left_behind[side].iter().map(|area| area.inflate(BESIDE_MM, BESIDE_MM));
            touched.extend(
                near.chain(leftovers.lost_folds[side].iter().copied()).flat_map(|area| self.touched(side, area)),
            );
            let unpaired =
                (0..self.partners[side].len()).filter(|&piece| holds_for_all && self.partners[side][piece].is_none());
            touched.extend(unpaired.map(|piece| self.id(side, piece)));
        }
        let mut change = RestChange::of_ink(RestEvent::Changed, "");
        (change.weight, change.touched) = (RestWeight::Excused, touched);
        (!change.touched.is_empty()).then_some(change)
    }
}

fn noun(part: Part) -> &'static str {
    match part.role {
        Role::OUTLINE => "seam line",
        Role::CUT_LINE => "cut line",
        Role::INNER_LINE => "inner line",
        Role::NOTCH => "notch",
        Role::GRAIN => "arrow",
        Role::FOLD => "fold mark",
        Role::MARK => "mark",
        _ => "line",
    }
}

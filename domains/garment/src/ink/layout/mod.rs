//! Which outline is which in two versions, and so the ways in which each mark may have moved.
//!
//! Ink moves with the outline that it lies in or on. Loose ink moves with the sheet, or with an outline near it.

mod comparison;

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;

pub(super) use comparison::Slip;
use imvar_api::Match;
use imvar_drawing::diagonal;
use imvar_geometry::{Boxes, bounds, placements, refine};
use kurbo::{Affine, Point, Rect};
use smallvec::smallvec;

use super::coverage::{Way, Ways};
use super::marks::{Duty, Ink};
use super::outlines::{Hints, ON_EDGE_MM, Outlines, Place, SMALLEST_MM};
use super::overlaps::Overlap;
use super::{LIMIT_MM, SAME_MM, SIDES};
use crate::pattern::Pattern;
use crate::piece::Piece;

/// A hem's depth: loose ink that is no further from an outline may be meant for it.
pub(super) const BESIDE_MM: f64 = 60.0;
/// How many partners of an outline are tried. This keeps a sheet of many like pieces linear.
const MOST_TRIES: usize = 16;

pub(super) struct Layout<'i> {
    pub(super) inks: &'i [Ink<'i>; 2],
    /// The motions from the candidate that may hold for the whole sheet, the best first.
    sheet: Vec<Affine>,
    /// Empty while the sheet is laid as a whole.
    pub(super) outlines: [Outlines; 2],
    partners: [Vec<Option<Partner>>; 2],
    /// Whether every line is known to be the same under the first motion of the sheet.
    is_one_sheet: bool,
}

#[derive(Clone, Copy, Debug)]
struct Partner {
    outline: usize,
    /// To the other version.
    motion: Affine,
    /// Whether the marks that lie in both are known to be the same.
    is_same: bool,
}

impl<'i> Layout<'i> {
    /// Lays the candidate on the baseline as one sheet.
    pub(super) fn of_the_sheet(inks: &'i [Ink<'i>; 2]) -> Self {
        /// The largest marks tell best which motion is right.
        const PROBES: usize = 8;
        let mut probes: Vec<_> = inks[1].marks.iter().filter(|mark| mark.duty == Duty::Required).collect();
        if probes.len() > PROBES {
            probes.select_nth_unstable_by(PROBES, |a, b| diagonal(b.bounds).total_cmp(&diagonal(a.bounds)));
            probes.truncate(PROBES);
        }
        let by_page = pages(&inks[0]).first().zip(pages(&inks[1]).first()).map(|(&was, &is)| onto_top_left(is, was));
        let mut sheet = vec![by_page.unwrap_or(Affine::IDENTITY)];
        let misses = |motion| probes.iter().filter(|mark| !inks[0].covers(mark, Way::of(motion))).count();
        let mut fewest = misses(sheet[0]);
        for motion in motions_by_extent(inks) {
            if fewest > 0 && !agree(motion, sheet[0], extent(&inks[1])) && misses(motion) < fewest {
                fewest = misses(motion);
                sheet = vec![motion, sheet[sheet.len() - 1]];
            }
        }
        Self { inks, sheet, outlines: Default::default(), partners: Default::default(), is_one_sheet: false }
    }

    /// Whether every line is the same under one motion. If so, no outline is needed, however they are drawn.
    pub(super) fn fits_as_a_whole(&mut self) -> bool {
        let fits = |side: usize| {
            let way = Way::of(towards_other(self.sheet[0], side));
            let mut marks = self.inks[side].marks.iter().filter(|mark| mark.duty != Duty::Optional);
            marks.all(|mark| self.inks[1 - side].covers(mark, way))
        };
        self.is_one_sheet = !self.inks.iter().all(Ink::has_blocks) && fits(1) && fits(0);
        self.is_one_sheet
    }

    /// Pairs the outlines that hold the same ink in both versions.
    pub(super) fn pair_outlines(&mut self) {
        self.find_outlines(self.inks.each_ref().map(|ink| Outlines::new(ink, &Hints::default())));
    }

    /// Pairs the other outlines as the pieces in them are paired.
    pub(super) fn follow_pieces(&mut self, patterns: &[Pattern; 2], matches: &[Match], overlaps: &[Overlap]) {
        if self.is_one_sheet {
            self.pair_outlines();
        }
        let overlapping: BTreeSet<_> = overlaps.iter().flat_map(|overlap| overlap.pairs).collect();
        let mut holders = self.outlines_of(patterns);
        let hints = SIDES.map(|side| {
            let (pieces, frames) = (&patterns[side].pieces, patterns[side].sure_frames());
            let new = pieces.iter().zip(&holders[side]).filter(|(_, holder)| !frames.is_empty() || holder.is_none());
            let may_move = |piece: &&Piece| piece.is_more_than_a_mark(SMALLEST_MM) && !piece.is_open;
            let further = new.map(|(piece, _)| piece).filter(may_move);
            let apart = overlapping.iter().filter(|_| side == 1).map(|&pair| &pieces[matches[pair].candidate()]);
            let further = further.map(|piece| &piece.outer_ring().points[..]).collect();
            Hints { further, apart: apart.map(|piece| &piece.outer_ring().points[..]).collect(), frames }
        });
        if hints.iter().any(|hints| !hints.further.is_empty() || !hints.apart.is_empty()) {
            self.find_outlines(SIDES.map(|side| Outlines::new(&self.inks[side], &hints[side])));
            holders = self.outlines_of(patterns);
        }

        let mut matches: Vec<_> = matches.iter().collect();
        let size = |pair: &Match| patterns[0].pieces[pair.baseline()].outline.size();
        matches.sort_by(|a, b| size(b).total_cmp(&size(a)));
        for pair in matches {
            if let Some((before, after)) = holders[0][pair.baseline()].zip(holders[1][pair.candidate()])
                && self.partners[0][before].is_none()
                && self.partners[1][after].is_none()
            {
                let exact = self.best_fit(before, after, &[pair.motion()]);
                self.join([before, after], exact.map_or(pair.motion(), |(_, motion)| motion), exact.is_some());
            }
        }
        self.pair_same(usize::MAX);
    }

    /// By version and piece, the outline that holds it.
    fn outlines_of(&self, patterns: &[Pattern; 2]) -> [Vec<Option<usize>>; 2] {
        SIDES.map(|side| {
            let (outlines, ink) = (&self.outlines[side], &self.inks[side]);
            let place = |piece: &Piece| outlines.place(&piece.outline.points, ink.block_of(piece.outline.pen.group));
            patterns[side].pieces.iter().map(|piece| place(piece).holder()).collect()
        })
    }

    fn find_outlines(&mut self, outlines: [Outlines; 2]) {
        self.partners = outlines.each_ref().map(|outlines| vec![None; outlines.all.len()]);
        (self.outlines, self.is_one_sheet) = (outlines, false);
        self.pair_same(0);
    }

    /// Pairs the free outlines that have the same lines, and differ in no more than so many rows of text.
    fn pair_same(&mut self, most_rows: usize) {
        let free = |layout: &Self, side: usize| {
            (0..layout.partners[side].len())
                .filter(|&outline| layout.partners[side][outline].is_none())
                .collect::<Vec<_>>()
        };
        let middle = |side: usize, outline: usize| self.outlines[side].all[outline].bounds.center();
        let (waiting, back) = (free(self, 1), self.sheet[0].inverse());
        let places = Boxes::new(waiting.iter().map(|&after| Rect::from_origin_size(middle(1, after), (0.0, 0.0))));
        let in_place: Vec<_> = free(self, 0).into_iter().map(|before| (before, back * middle(0, before))).collect();
        for (before, place) in in_place {
            let near = places.near(place, LIMIT_MM).map(|index| waiting[index]);
            let near: Vec<_> = near.filter(|&after| self.partners[1][after].is_none()).take(MOST_TRIES).collect();
            let fits =
                |after: &usize| self.misfit([before, *after], self.sheet[0]).is_some_and(|rows| rows <= most_rows);
            if let Some(after) = near.into_iter().find(fits) {
                self.join([before, after], self.sheet[0], true);
            }
        }

        let girth = |layout: &Self, side: usize, outline: usize| {
            layout.outlines[side].all[outline].rings.first().map(|ring| imvar_geometry::length(&ring.points))
        };
        let mut waiting: Vec<_> = free(self, 1).into_iter().filter_map(|it| Some((girth(self, 1, it)?, it))).collect();
        waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut latest = self.sheet[0];
        for (own, before) in
            free(self, 0).into_iter().filter_map(|it| Some((girth(self, 0, it)?, it))).collect::<Vec<_>>()
        {
            let first = waiting.partition_point(|&(girth, _)| girth < own - LIMIT_MM);
            let alike = (first..waiting.len()).take_while(|&index| waiting[index].0 <= own + LIMIT_MM).take(MOST_TRIES);
            let mut fits = alike.filter_map(|index| Some((self.best_fit(before, waiting[index].1, &[latest])?, index)));
            if let Some(((_, motion), index)) = fits.find(|&((rows, _), _)| rows <= most_rows) {
                self.join([before, waiting.remove(index).1], motion, true);
                latest = motion;
            }
        }
    }

    /// Of the motions under which two outlines hold the same lines, that with the least misfit.
    fn best_fit(&self, before: usize, after: usize, guesses: &[Affine]) -> Option<(usize, Affine)> {
        let contours = self.outlines[0].all[before].contour().zip(self.outlines[1].all[after].contour());
        let contours = contours.filter(|(fixed, moving)| {
            (fixed.length() - moving.length()).abs() <= LIMIT_MM
                && (fixed.area() - moving.area()).abs() <= SAME_MM * fixed.length()
        });
        let found = contours.into_iter().flat_map(|(fixed, moving)| {
            let mut rough: Vec<_> = placements(fixed, moving, Affine::IDENTITY);
            rough.retain(|rough| rough.may_come_within(SAME_MM, fixed));
            // Of two ways that are as good, the one that turns less is likelier.
            rough.sort_by(|a, b| b.motion.as_coeffs()[0].total_cmp(&a.motion.as_coeffs()[0]));
            rough.into_iter().map(move |rough| refine(fixed, moving, rough.motion, SAME_MM)[0])
        });
        let mut best = None;
        for motion in guesses.iter().copied().chain(found) {
            if let Some(misfit) =
                self.misfit([before, after], motion).filter(|&it| best.is_none_or(|(least, _)| it < least))
            {
                best = Some((misfit, motion));
            }
            if best.is_some_and(|(misfit, _)| misfit == 0) {
                break;
            }
        }
        best
    }

    /// If two outlines hold the same lines under a motion: how many of their rows, and of the marks around them, differ.
    fn misfit(&self, pair: [usize; 2], motion: Affine) -> Option<usize> {
        let outlines = SIDES.map(|side| &self.outlines[side].all[pair[side]]);
        let ways = SIDES.map(|side| Way { motion: towards_other(motion, side), block: outlines[1 - side].block });
        let is_covered =
            |side: usize, mark: usize| self.inks[1 - side].covers(&self.inks[side].marks[mark], ways[side]);
        let differing = |side: usize| {
            let [own, others] =
                [side, 1 - side].map(|side| outlines[side].rows.iter().map(move |&it| &self.inks[side].rows[it]));
            let rows =
                own.filter(|row| !others.clone().take(MOST_ROWS).any(|other| row.is_like(other, ways[side].motion)));
            rows.take(MOST_ROWS).count() + outlines[side].fringe.iter().filter(|&&mark| !is_covered(side, mark)).count()
        };
        let is_same = SIDES.iter().all(|&side| outlines[side].marks.iter().all(|&mark| is_covered(side, mark)));
        is_same.then(|| differing(0) + differing(1))
    }

    fn join(&mut self, pair: [usize; 2], motion: Affine, is_same: bool) {
        for side in SIDES {
            let partner = Partner { outline: pair[1 - side], motion: towards_other(motion, side), is_same };
            self.partners[side][pair[side]] = Some(partner);
        }
    }

    pub(super) fn has_paired_all(&self) -> bool {
        let is_laid_out = self.is_one_sheet || !self.partners[0].is_empty();
        is_laid_out && self.partners.iter().flatten().all(Option::is_some)
    }

    /// A number for an outline that its partner has too.
    pub(super) fn identity(&self, side: usize, outline: usize) -> (usize, usize) {
        match self.partners[side][outline] {
            Some(partner) if side == 1 => (0, partner.outline),
            _ => (side, outline),
        }
    }

    /// Whether the outlines no longer lie to each other as they did.
    pub(super) fn is_new(&self) -> bool {
        let paired = self.partners[0].iter().zip(&self.outlines[0].all);
        let mut paired = paired.filter_map(|(partner, outline)| Some((partner.as_ref()?.motion, outline.bounds)));
        paired.next().is_some_and(|(first, _)| paired.any(|(motion, area)| !agree(first, motion, area)))
    }

    fn sheet_motions(&self, side: usize) -> impl Iterator<Item = Affine> {
        self.sheet.iter().map(move |&motion| towards_other(motion, side))
    }

    fn way_of(&self, side: usize, outline: usize) -> Option<Way> {
        let Partner { outline, motion, .. } = self.partners[side][outline]?;
        Some(Way { motion, block: self.outlines[1 - side].all[outline].block })
    }

    /// The ways in which ink at some place may have moved, the likeliest first.
    pub(super) fn ways(&self, side: usize, place: &Place, area: Rect, duty: Duty) -> Ways {
        let with_the_sheet = || towards_other(self.sheet[0], side);
        if self.is_one_sheet {
            return smallvec![Way::of(with_the_sheet())];
        }
        let mut ways = Ways::new();
        let mut add = |way: Way| {
            if !ways.iter().any(|known| known.block == way.block && agree(known.motion, way.motion, area)) {
                ways.push(way);
            }
        };
        // No block has this number, so a block that is gone is covered by none that lay on it.
        let unpaired = |outline: usize| Way {
            motion: with_the_sheet(),
            block: self.outlines[side].all[outline].block.and(Some(0)),
        };
        let holders = place.outlines[..place.holders].iter();
        holders.map(|&it| self.way_of(side, it).unwrap_or_else(|| unpaired(it))).for_each(&mut add);
        if place.holders == 0 || duty != Duty::Required {
            let near = self.outlines[side].near(area, BESIDE_MM).into_iter().map(|(_, outline)| outline);
            let near = place.outlines.iter().copied().chain(near).filter_map(|outline| self.way_of(side, outline));
            let own_page = pages(&self.inks[side]).iter().zip(pages(&self.inks[1 - side]));
            let own_page =
                own_page.filter(|(own, _)| own.overlaps(area)).map(|(&own, &other)| onto_top_left(own, other));
            let largest = self.partners[side].iter().flatten().next().map(|partner| partner.motion);
            near.chain(self.sheet_motions(side).chain(own_page).chain(largest).map(Way::of)).for_each(add);
        }
        ways
    }

    /// Whether two outlines are so near in a new layout that their pieces must be looked at.
    pub(super) fn may_overlap_anew(&self) -> bool {
        let (ink, outlines) = (&self.inks[1], &self.outlines[1].all);
        let with_fringe = |it: &super::outlines::Outline| {
            it.fringe.iter().fold(it.bounds, |all, &it| all.union(ink.marks[it].bounds))
        };
        let areas: Vec<_> =
            outlines.iter().map(|outline| with_fringe(outline).inflate(-ON_EDGE_MM / 2.0, -ON_EDGE_MM / 2.0)).collect();
        let boxes = Boxes::new(areas.iter().copied());
        self.is_new() && areas.iter().any(|&area| boxes.overlapping(area).nth(1).is_some())
    }

    /// Whether the candidate has ink beyond its page, and the page is not where it was.
    pub(super) fn reaches_off_the_page_anew(&self) -> bool {
        let [before, after] = self.inks.each_ref().map(|ink| ink.source.drawing.page);
        let Some(page) =
            after.filter(|page| !page.inflate(ON_EDGE_MM, ON_EDGE_MM).contains_rect(extent(&self.inks[1])))
        else {
            return false;
        };
        let laid = self.sheet[0].transform_rect_bbox(page).inflate(LIMIT_MM, LIMIT_MM);
        !self.is_one_sheet || before.is_none_or(|before| !laid.contains_rect(before))
    }

    /// Whether a block has another name than its partner. The name is no ink, but it may be the only one that a piece has.
    pub(super) fn has_renamed_blocks(&self) -> bool {
        let name = |side: usize, outline: usize| {
            let block = self.outlines[side].all[outline].block?;
            self.inks[side].source.drawing.groups[block].name.as_deref().map(imvar_api::folded)
        };
        let mut pairs =
            self.partners[0].iter().enumerate().filter_map(|(own, partner)| Some((own, partner.as_ref()?.outline)));
        pairs.any(|(own, other)| name(0, own).zip(name(1, other)).is_some_and(|(was, is)| was != is))
    }
}

/// Of the rows in two outlines, more tell no better which way they lie.
const MOST_ROWS: usize = 64;

/// From a motion that lays the candidate on the baseline, that which lays one version on the other.
fn towards_other(motion: Affine, side: usize) -> Affine {
    if side == 0 { motion.inverse() } else { motion }
}

/// Whether two motions take an area to the same place.
pub(super) fn agree(a: Affine, b: Affine, Rect { x0, y0, x1, y1 }: Rect) -> bool {
    [(x0, y0), (x1, y0), (x0, y1), (x1, y1)]
        .map(Point::from)
        .iter()
        .all(|&it| (a * it).distance(b * it) <= SAME_MM / 2.0)
}

fn pages<'i>(ink: &'i Ink) -> &'i [Rect] {
    let drawing = &ink.source.drawing;
    if drawing.sheets.is_empty() { drawing.page.as_slice() } else { &drawing.sheets }
}

fn onto_top_left(page: Rect, onto: Rect) -> Affine {
    Affine::translate((onto.x0 - page.x0, onto.y1 - page.y1))
}

/// The box around the marks that both versions must have.
fn extent(ink: &Ink) -> Rect {
    let marks = ink.marks.iter().filter(|mark| mark.duty == Duty::Required);
    marks.fold(bounds([]), |whole, mark| whole.union(mark.bounds))
}

/// No motion; the quarter turns that make the boxes around both versions coincide; and the shifts that join a corner.
fn motions_by_extent(inks: &[Ink; 2]) -> Vec<Affine> {
    let [before, after] = inks.each_ref().map(extent);
    let centred = Affine::translate(-after.center().to_vec2());
    let turned =
        [0.0, 1.0, 2.0, 3.0].map(|it| centred.then_rotate(it * FRAC_PI_2).then_translate(before.center().to_vec2()));
    let coincides = |motion: &Affine| motion.transform_rect_bbox(after).origin().distance(before.origin()) <= LIMIT_MM;
    let by_corner = [onto_top_left(after, before), Affine::translate((before.x1 - after.x1, before.y0 - after.y0))];
    let motions = [Affine::IDENTITY].into_iter().chain(turned.into_iter().filter(coincides)).chain(by_corner);
    motions.filter(Affine::is_finite).collect()
}

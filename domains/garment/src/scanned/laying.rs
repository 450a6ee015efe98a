//! Lays one version's ink on the other's: the whole sheet, and then each piece that does not fit with it.

use foldhash::HashMap;
use imvar_api::{Comparison, Object, Pair};
use imvar_geometry::{Boxes, Contour, Segments, Sets, bounds, placements};
use kurbo::{Affine, Point, Rect};

use super::SIDES;
use super::cloud::{Cloud, Place, SPACING_MM};
use super::fit::{Fit, procrustes, scale_of};

/// Ink that is no further from a seam line goes with that piece, as its allowance does.
const AROUND_A_PIECE_MM: f64 = 45.0;
/// Ink of no piece is one figure, such as a test square or a title, if its parts are no further apart.
const WITHIN_A_FIGURE_MM: f64 = 15.0;
/// Changed ink that is no further apart is one change.
pub(super) const WITHIN_A_CHANGE_MM: f64 = 3.0;
/// Changed ink that reaches no further is dust, or the tip of a corner.
const SPECK_MM: f64 = 0.8;

/// Two versions, as ink and as the pieces that were found in it.
pub(super) struct Sheets<'s> {
    pub(super) clouds: &'s [Cloud<'s>; 2],
    pub(super) comparison: Comparison<'s>,
    pub(super) tolerance_mm: f64,
    /// By version and piece: its seam line, and its place among the pairs.
    outlines: [Vec<Segments>; 2],
    pub(super) pairs: [Vec<Option<usize>>; 2],
    boxes: [Boxes; 2],
}

/// A place that has none of the other version's ink near it.
#[derive(Clone, Copy)]
pub(super) struct Leftover {
    pub(super) place: Place,
    /// What takes it to the other version.
    pub(super) motion: Affine,
    pub(super) piece: Option<usize>,
}

pub(super) struct Laying {
    /// By version, without the specks.
    pub(super) leftovers: [Vec<Leftover>; 2],
    /// Whether any piece lies elsewhere among the others.
    pub(super) is_new_layout: bool,
    /// From the candidate to the baseline: that of the sheet, and that of each pair.
    sheet: Affine,
    motions: Vec<Affine>,
}

impl<'s> Sheets<'s> {
    pub(super) fn new(clouds: &'s [Cloud<'s>; 2], comparison: Comparison<'s>, tolerance_mm: f64) -> Self {
        let outline = |piece: Object| Segments::new(piece.outline().into_iter().flat_map(|outline| outline.points()));
        let outlines = [comparison.baseline(), comparison.candidate()]
            .map(|scene| scene.objects().map(outline).collect::<Vec<_>>());
        let mut pairs = outlines.each_ref().map(|outlines| vec![None; outlines.len()]);
        for (index, own) in comparison.matches().iter().enumerate() {
            (pairs[0][own.baseline()], pairs[1][own.candidate()]) = (Some(index), Some(index));
        }
        let boxes = outlines.each_ref().map(|outlines| Boxes::new(outlines.iter().map(Segments::bounds)));
        Self { clouds, comparison, tolerance_mm, outlines, pairs, boxes }
    }

    /// The pieces that a place lies in or else near, the nearest first, and whether it lies in them.
    fn pieces_at(&self, side: usize, place: Point) -> (Vec<usize>, bool) {
        let near = self.boxes[side].near(place, AROUND_A_PIECE_MM).map(|piece| (&self.outlines[side][piece], piece));
        let mut near: Vec<_> =
            near.map(|(outline, piece)| (outline.encloses(place), outline.distance(place), piece)).collect();
        let is_in_any = near.iter().any(|&(is_inside, ..)| is_inside);
        near.retain(|&(is_inside, distance, _)| if is_in_any { is_inside } else { distance <= AROUND_A_PIECE_MM });
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        (near.into_iter().map(|(.., piece)| piece).collect(), is_in_any)
    }

    fn fits(&self, side: usize, place: Place, motion: Affine) -> bool {
        self.clouds[1 - side].has_ink_near(motion * place.at, self.tolerance_mm + place.slack_mm)
    }

    /// The version whose places a fit rests on. A vector file's are the same wherever the other has lettering.
    fn lead(&self) -> usize {
        usize::from(self.clouds[0].is_raster())
    }

    /// The best of some motions, each from the candidate to the baseline.
    fn best(&self, places: &[Place], guesses: impl IntoIterator<Item = Affine>, may_scale: bool) -> Option<Affine> {
        let lead = self.lead();
        let fit = Fit::new(places.iter().copied(), &self.clouds[1 - lead], self.tolerance_mm);
        fit.best(guesses.into_iter().map(|guess| from_side(lead, guess)), may_scale).map(|best| from_side(lead, best))
    }

    /// The factor by which the candidate as a whole fits the baseline best.
    pub(super) fn best_scale(&self) -> f64 {
        scale_of(self.motion_of_the_sheet(true))
    }

    fn motion_of_the_sheet(&self, may_scale: bool) -> Affine {
        /// Twins may be paired the wrong way round, and so may a piece that was traced badly.
        const MOST_TRIED: usize = 16;
        let [old, new] = self.clouds.each_ref().map(|cloud| bounds(cloud.places.iter().map(|place| place.at)));
        let corners = self.comparison.pairs().flat_map(|pair| {
            pair.candidate
                .outline()
                .into_iter()
                .flat_map(|outline| outline.points())
                .map(move |at| (at, pair.fit() * at))
        });
        let of_all = procrustes(&corners.collect::<Vec<_>>(), may_scale);
        let of_pieces = self.comparison.pairs().take(MOST_TRIED).map(|pair| pair.motion());
        let guesses = of_pieces.chain(of_all).chain([Affine::translate(old.center() - new.center())]);
        self.best(&self.clouds[self.lead()].places, guesses, may_scale).unwrap_or_default()
    }

    /// A symmetric piece fits in several ways, of which its marks choose one.
    fn motion_of_a_piece(&self, pair: Pair, places: &[Place], sheet: Affine) -> Affine {
        let contour = |piece: Object| Contour::new(&piece.outline()?.points().collect::<Vec<_>>());
        let ways = contour(pair.baseline)
            .zip(contour(pair.candidate))
            .map(|(old, new)| placements(&old, &new, Affine::IDENTITY));
        let guesses = [pair.motion(), sheet].into_iter().chain(ways.into_iter().flatten().map(|way| way.motion));
        self.best(places, guesses, false).unwrap_or(sheet)
    }
}

/// Turns a motion from the candidate to the baseline into one from a version to the other, and back.
fn from_side(side: usize, motion: Affine) -> Affine {
    if side == 0 { motion.inverse() } else { motion }
}

impl Laying {
    pub(super) fn new(sheets: &Sheets) -> Self {
        let sheet = sheets.motion_of_the_sheet(false);
        let motions = vec![sheet; sheets.comparison.pairs().len()];
        let mut laying = Self { leftovers: Default::default(), is_new_layout: false, sheet, motions };
        let left = |laying: &Self| {
            SIDES.map(|side| {
                sheets.clouds[side].places.iter().filter_map(|&place| laying.leftover(sheets, side, place)).collect()
            })
        };
        laying.leftovers = left(&laying).map(without_specks);
        laying.is_new_layout = laying.changed_mm() > 0.0 && lay_pieces(sheets, &laying.leftovers, &mut laying.motions);
        if laying.is_new_layout {
            let mut all = left(&laying);
            lay_figures(sheets, &mut all, sheet);
            laying.leftovers = all.map(without_specks);
        }
        laying
    }

    /// `None` if the other version has ink at a place. In a new layout, a place of no piece is left over in any case.
    pub(super) fn leftover(&self, sheets: &Sheets, side: usize, place: Place) -> Option<Leftover> {
        if !self.is_new_layout && sheets.fits(side, place, from_side(side, self.sheet)) {
            return None;
        }
        let (pieces, is_inside) = sheets.pieces_at(side, place.at);
        let left = |piece: Option<usize>| {
            let motion =
                piece.and_then(|piece| sheets.pairs[side][piece]).map_or(self.sheet, |pair| self.motions[pair]);
            Leftover { place, motion: from_side(side, motion), piece }
        };
        let mut tried = pieces.iter().map(|&piece| left(Some(piece)));
        // Ink goes with every piece that it lies in, so that none moves onto another, or within one, unseen.
        if is_inside {
            return tried.find(|left| !sheets.fits(side, place, left.motion));
        }
        (!tried.any(|left| sheets.fits(side, place, left.motion))).then(|| left(pieces.first().copied()))
    }

    /// About how long the changed ink is.
    pub(super) fn changed_mm(&self) -> f64 {
        self.leftovers.iter().map(Vec::len).sum::<usize>() as f64 * SPACING_MM
    }
}

/// Gives each pair that has leftovers a motion of its own, if that leaves fewer. Returns whether any has got one.
fn lay_pieces(sheets: &Sheets, leftovers: &[Vec<Leftover>; 2], motions: &mut [Affine]) -> bool {
    let (lead, mut is_off) = (sheets.lead(), vec![false; motions.len()]);
    for side in SIDES {
        leftovers[side].iter().filter_map(|left| sheets.pairs[side][left.piece?]).for_each(|pair| is_off[pair] = true);
    }
    let mut places = vec![Vec::new(); motions.len()];
    for &place in &sheets.clouds[lead].places {
        let pair = sheets.pieces_at(lead, place.at).0.first().and_then(|&piece| sheets.pairs[lead][piece]);
        pair.filter(|&pair| is_off[pair]).into_iter().for_each(|pair| places[pair].push(place));
    }
    let mut has_moved = false;
    for ((pair, motion), places) in
        sheets.comparison.pairs().zip(motions).zip(places).filter(|(_, places)| !places.is_empty())
    {
        let own = sheets.motion_of_a_piece(pair, &places, *motion);
        let misses =
            |motion: Affine| places.iter().filter(|&&place| !sheets.fits(lead, place, from_side(lead, motion))).count();
        if misses(own) < misses(*motion) {
            (*motion, has_moved) = (own, true);
        }
    }
    has_moved
}

/// In a new layout, a figure of no piece may lie elsewhere too. `leftovers` has all the places of such figures.
fn lay_figures(sheets: &Sheets, leftovers: &mut [Vec<Leftover>; 2], sheet: Affine) {
    /// A figure is tried on so many of those that are most like it in size.
    const MOST_TRIED: usize = 8;
    let figures = leftovers.each_mut().map(|leftovers| {
        let loose: Vec<_> = leftovers.extract_if(.., |left| left.piece.is_none()).collect();
        gathered(loose, |left| left.place.at, WITHIN_A_FIGURE_MM)
    });
    let extent = |figure: &Vec<Leftover>| bounds(figure.iter().map(|left| left.place.at));
    for side in SIDES {
        let mut others: Vec<Rect> = figures[1 - side].iter().map(extent).collect();
        for figure in &figures[side] {
            let own = extent(figure);
            others.sort_by_key(|other| (other.size() - own.size()).to_vec2().length() as u64);
            let shifts = others.iter().take(MOST_TRIED).map(|other| Affine::translate(other.center() - own.center()));
            let fit = Fit::new(figure.iter().map(|left| left.place), &sheets.clouds[1 - side], sheets.tolerance_mm);
            let motions = [Some(from_side(side, sheet)), fit.best(shifts, false)].into_iter().flatten();
            let left = |motion| {
                figure
                    .iter()
                    .filter(move |left| !sheets.fits(side, left.place, motion))
                    .map(move |&left| Leftover { motion, ..left })
            };
            leftovers[side].extend(motions.min_by_key(|&motion| left(motion).count()).into_iter().flat_map(left));
        }
    }
}

fn without_specks(leftovers: Vec<Leftover>) -> Vec<Leftover> {
    let is_more = |own: &Vec<Leftover>| {
        let reach = bounds(own.iter().map(|left| left.place.at)).size().to_vec2().length();
        reach >= SPECK_MM || own.iter().any(|left| left.place.slack_mm > WITHIN_A_CHANGE_MM)
    };
    gathered(leftovers, |left| left.place.at, SPECK_MM).into_iter().filter(is_more).flatten().collect()
}

/// Sorts items into the sets that hang together, by squares of a side that touch.
pub(super) fn gathered<T>(items: Vec<T>, place: impl Fn(&T) -> Point, side_mm: f64) -> Vec<Vec<T>> {
    let square = |item: &T| [place(item).x, place(item).y].map(|along| (along / side_mm).floor() as i64);
    let (mut sets, mut squares) = (Sets::new(0), HashMap::default());
    let members: Vec<_> = items.iter().map(|item| *squares.entry(square(item)).or_insert_with(|| sets.add())).collect();
    for (&[x, y], &member) in &squares {
        let around = [[x + 1, y - 1], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        around.iter().filter_map(|other| squares.get(other)).for_each(|&other| _ = sets.join(member, other));
    }
    let (mut all, mut places) = (Vec::<Vec<T>>::new(), HashMap::default());
    for (item, member) in items.into_iter().zip(members) {
        let place = *places.entry(sets.root(member)).or_insert(all.len());
        all.resize_with(all.len().max(place + 1), Vec::new);
        all[place].push(item);
    }
    all
}

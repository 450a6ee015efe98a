//! The verdict on a pattern rests on its ink, and not on what the finder makes of it.
//!
//! One version is laid on the other: as a whole if that fits, else outline by outline. What is then left over on either
//! side is changed ink. The same ink passes, and no piece is looked for. Only changed ink is explained by the pieces.
//!
//! | Module | Does |
//! |---|---|
//! | `terms` | Says what both formats are able to state |
//! | `marks`, `rows` | Hold the lines and the text of one version |
//! | `outlines` | Finds the outermost closed lines, and what lies in or on each |
//! | `layout` | Says which outline is which, and so how each mark may have moved |
//! | `coverage`, `walk` | Find the runs of a line that the other version lacks |
//! | `words`, `spelling`, `edges`, `unread` | Do the same for text, and for pictures |
//! | `stretches`, `rewordings` | Say which runs, and which labels, are versions of each other |
//! | `overlaps`, `overdrawing` | Find pieces that now lie on each other, and lines that do |
//! | `sites`, `symbols`, `changes` | Say on which piece each change lies, and whether it is excused |

mod changes;
mod coverage;
mod edges;
mod layout;
mod marks;
mod outlines;
mod overdrawing;
mod overlaps;
mod rewordings;
mod rows;
mod sites;
mod spelling;
mod stretches;
mod symbols;
mod terms;
mod unread;
mod walk;
mod words;

use imvar_api::{Comparison, Scene};
use imvar_engine::{Overlay, ReadError, Sameness};
use kurbo::Rect;

use crate::conventions::Conventions;
use crate::pairing;
use crate::pattern::Pattern;
use crate::source::Source;
use coverage::Run;
use layout::Layout;
use marks::Ink;
use terms::Terms;
use words::Words;

/// Lines that are no further apart are the same ink. Rewriting a file moves them by up to 0.08 mm.
const SAME_MM: f64 = imvar_engine::SAME_INK_MM;
/// How far a line may move where no plugin measures it: as far as a seam line may by default.
const LIMIT_MM: f64 = 0.5;

/// An index for the baseline, then one for the candidate.
const SIDES: [usize; 2] = [0, 1];

/// Lays two versions on each other. An error comes with the index of its version.
pub(crate) fn overlay(
    sources: &[Source; 2],
    conventions: &Conventions,
    enough: Sameness,
) -> Result<Overlay, (usize, ReadError)> {
    let terms = Terms::between(sources, conventions);
    let inks = SIDES.map(|side| Ink::new(&sources[side], &terms, conventions, side));
    if let Some(side) = SIDES.into_iter().find(|&side| inks[side].is_blank()) {
        return Err((side, ReadError::new(crate::NO_PIECES)));
    }
    let mut layout = Layout::of_the_sheet(&inks);
    let is_one_sheet = layout.fits_as_a_whole();
    if !is_one_sheet {
        layout.pair_outlines();
    }
    let leftovers = layout.has_paired_all().then(|| Leftovers::of(&layout, &terms));
    let is_same = leftovers.as_ref().is_some_and(|leftovers| leftovers.are_harmless(&layout));
    if let Some(leftovers) = leftovers.as_ref().filter(|_| is_same) {
        let notes = changes::notes(&layout, &leftovers.words, &terms);
        if enough >= if notes.is_empty() { Sameness::Exactly } else { Sameness::ButForNotes } {
            return Ok(Overlay::Same(notes));
        }
    }

    let find = |side: usize| Pattern::find(&sources[side], conventions).map_err(|error| (side, error));
    let patterns = [find(0)?, find(1)?];
    let scene = |side: usize| patterns[side].scene(conventions).map_err(|error| (side, error));
    let mut scenes: [Scene; 2] = [scene(0)?, scene(1)?];
    let matches = pairing::pair(&scenes[0], &scenes[1]);
    // Words that changed places between two twins can only be seen once the sheet is taken apart.
    let (leftovers, overlaps) = match leftovers {
        Some(leftovers) if is_same || (is_one_sheet && leftovers.words.are_the_same()) => (leftovers, Vec::new()),
        _ => {
            let overlaps = if is_one_sheet { Vec::new() } else { overlaps::new(&inks, &patterns, &matches) };
            layout.follow_pieces(&patterns, &matches, &overlaps);
            (Leftovers::of(&layout, &terms), overlaps)
        }
    };
    let comparison = Comparison::new(&scenes[0], &scenes[1], &matches);
    let changes = changes::all(&layout, &leftovers, &overlaps, &terms, &patterns, &comparison);
    for side in SIDES {
        patterns[side].note_changed_words(&mut scenes[side], &leftovers.words.by_label[side]);
    }
    Ok(Overlay::Laid { scenes: Box::new(scenes), matches, changes })
}

/// What is left over once one version is laid on the other.
struct Leftovers {
    runs: [Vec<Run>; 2],
    /// The boxes of the marks that are the same, but did not go along with the outline beside them.
    left_behind: [Vec<Rect>; 2],
    lost_folds: [Vec<Rect>; 2],
    /// Outlines that moved within open lines, which may be an outline too.
    slipped: Vec<layout::Slip>,
    words: Words,
    unread: Vec<unread::Difference>,
}

impl Leftovers {
    fn of(layout: &Layout, terms: &Terms) -> Self {
        let [before, after] = SIDES.map(|side| layout.compare_marks(side));
        let mut slipped: Vec<_> = before.slipped.into_iter().chain(after.slipped).collect();
        slipped.sort_by_key(|slip| layout.identity(slip.side, slip.outline));
        slipped.dedup_by_key(|slip| layout.identity(slip.side, slip.outline));
        Self {
            slipped,
            runs: [before.runs, after.runs],
            left_behind: [before.left_behind, after.left_behind],
            lost_folds: overdrawing::lost_folds(layout),
            words: Words::compare(layout, terms),
            unread: unread::differences(layout),
        }
    }

    /// Whether the case passes by its ink alone. If not, the pieces must be found.
    fn are_harmless(&self, layout: &Layout) -> bool {
        SIDES.iter().all(|&side| self.runs[side].is_empty() && self.left_behind[side].is_empty())
            && self.lost_folds.iter().all(Vec::is_empty)
            && self.slipped.is_empty()
            && self.unread.is_empty()
            && self.words.are_the_same()
            && !layout.may_overlap_anew()
            && !layout.reaches_off_the_page_anew()
            && !layout.has_renamed_blocks()
    }
}

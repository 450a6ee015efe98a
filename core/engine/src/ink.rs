//! Two versions that a domain has laid on each other, so that the verdict can rest on their ink.

use imvar_api::{Cover, Match, Scene};

use crate::RestChange;

/// Lines that are no further apart are the same ink. Rewriting a file moves them by up to 0.08 mm, and turning a piece by
/// as much again.
pub const SAME_INK_MM: f64 = 0.2;

/// What is left once one version is laid on the other.
#[derive(Debug)]
pub enum Overlay {
    /// They have the same ink, so no object was looked for. These changes are only notes, or the profile ignores them.
    Same(Vec<RestChange>),
    /// Their objects, and all the ink that changed.
    Laid {
        /// The baseline and the candidate.
        scenes: Box<[Scene<'static>; 2]>,
        /// Which object is which.
        matches: Vec<Match>,
        /// Each needs review, unless its weight excuses it or a plugin has measured it.
        changes: Vec<RestChange>,
    },
}

/// How alike two versions must be for a profile to have nothing to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sameness {
    /// Its objects are wanted in any case.
    None,
    /// The same ink, dates included.
    Exactly,
    /// The same ink, but for what is only a note.
    ButForNotes,
}

/// An object by its index. One that is in both versions goes by the baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectId {
    /// It is in the baseline.
    Baseline(usize),
    /// It is in the candidate only.
    Candidate(usize),
}

/// What some changed ink is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// The object.
    pub object: ObjectId,
    /// What it is on that object, and so which metrics can account for it.
    pub cover: Cover,
}

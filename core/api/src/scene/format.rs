use abi_stable::StableAbi;
use serde::{Deserialize, Serialize};

use super::rows::Span;

/// Something that one format is able to state, and another may not be, or not in the same terms.
///
/// Its loss is a change only if both versions could have it: ask [`Comparison::both_state`](crate::Comparison::both_state).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aspect {
    /// The words on a sheet, letter for letter.
    Words,
    /// How many of a piece to cut, from what, and laid which way.
    Cutting,
    /// The line that is laid on the fold.
    Fold,
    /// More than one grainline on a piece.
    SeveralGrainlines,
    /// Whether an inner line is cut or only drawn.
    CutOuts,
    /// The shape that a notch is cut in.
    NotchShapes,
    /// The diameter of a drill hole.
    HoleSizes,
    /// The strokes that a grainline or another symbol is drawn with.
    Symbols,
    /// What tells lettering, a logo or a test square from the lines of a piece.
    Furniture,
    /// How a map's field is stored, beyond whether it holds text or numbers.
    FieldTypes,
    /// Where in the patient a flat image lies.
    Placement,
    /// Where each piece lies on the sheet that is cut. The blocks of a DXF need not be laid out.
    Layout,
    /// Whether a grainline points one way, and which.
    Nap,
}

/// The kind of file that a scene was read from.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct Format {
    pub(super) name: Span,
    /// A bit for each [`Aspect`] that it states in terms that hold in other formats too.
    aspects: u64,
}

impl Format {
    pub(super) fn new(name: Span) -> Self {
        Self { name, aspects: 0 }
    }

    pub(super) fn add(&mut self, aspect: Aspect) {
        self.aspects |= 1 << aspect as u32;
    }

    pub(super) fn has(self, aspect: Aspect) -> bool {
        self.aspects & 1 << aspect as u32 != 0
    }
}

//! The keys of a pattern piece's attributes. Each is there only if the file states it.

/// Text: the name that is written on the piece, as opposed to one made from an id.
pub const LABEL: &str = "label";
/// Number: how many to cut, in all materials together.
pub const QUANTITY: &str = "quantity";
/// Text: what to cut it from, with the share of each material if there are several.
pub const MATERIAL: &str = "material";
/// Text: how to lay it on the cloth, such as "mirrored, on fold".
pub const CUT_AS: &str = "cut_as";
/// Text, once for each line written on the piece.
pub const TEXT: &str = "text";
/// Number: the width of a gap in the drawn outline, which the reader has bridged.
pub const GAP_MM: &str = "gap_mm";

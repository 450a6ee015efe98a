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
/// Text, right after a [`TEXT`] that bears on the cutting: its numbers, sizes and cutting words, without dates and
/// versions. Two lines that differ only in spelling or order have the same gist.
pub const GIST: &str = "gist";
/// Number: how far it reaches past the edge of the page.
pub const OFF_PAGE_MM: &str = "off_page_mm";

/// The label of an inner line that is cut, and not only drawn.
pub const CUT_OUT: &str = "cut-out";
/// Flag: its format says of every inner line whether it is a [`CUT_OUT`].
pub const STATES_CUT_OUTS: &str = "states_cut_outs";
/// Text, once for each seam and in their order: another name that it answers to, or nothing.
pub const SEAM_ALIAS: &str = "seam_alias";
/// Flag, of a leftover: it is a fault of the file, such as a missing page.
pub const FAULT: &str = "fault";
/// Number, of a scene: the size of a pixel of the raster that it was traced from.
pub const PIXEL_MM: &str = "pixel_mm";

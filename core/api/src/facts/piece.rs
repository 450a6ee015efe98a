//! What a pattern says of a piece. [`Object::piece`](crate::Object::piece) gives it as a [`Piece`].
//!
//! The same is listed among the piece's attributes, for plugins in any language, under the keys here.

use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RString, RVec};
use serde::{Deserialize, Serialize};

use crate::Value;

/// The key of [`Piece::label`].
pub const LABEL: &str = "label";
/// The key of [`Piece::quantity`].
pub const QUANTITY: &str = "quantity";
/// The key of [`Piece::material`].
pub const MATERIAL: &str = "material";
/// The key of [`Piece::cut_as`].
pub const CUT_AS: &str = "cut_as";
/// The key of each of [`Piece::texts`].
pub const TEXT: &str = "text";
/// The key of [`Piece::gap_mm`].
pub const GAP_MM: &str = "gap_mm";
/// The key of [`Piece::off_page_mm`].
pub const OFF_PAGE_MM: &str = "off_page_mm";
/// The key of a scene's [`pixel_mm`](crate::Scene::pixel_mm).
pub const PIXEL_MM: &str = "pixel_mm";
/// The label of an inner line that [is cut out](crate::Path::is_cut_out).
pub const CUT_OUT: &str = "cut-out";
/// The label of a grainline that [points one way](crate::Path::is_one_way).
pub const ONE_WAY: &str = "one-way";

/// How far apart two exports of one shape may put a corner, or a cut line that lies on its seam line.
pub const SLACK_MM: f64 = 0.5;
/// Deeper than any hem.
pub const WIDEST_ALLOWANCE_MM: f64 = 200.0;

/// What a message about changed words ends with.
#[doc(hidden)]
pub const ADVICE_ON_TEXT: &str = "; if it varies by design, name it in `reader.ignore_text`";

/// What a file states of a pattern piece.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Piece {
    /// The name that is written on it, as opposed to one made from an id.
    pub label: ROption<RString>,
    /// How it is to be cut.
    pub cutting: Cutting,
    /// Each line that is written on it.
    pub texts: RVec<Text>,
    /// The width of a gap in the drawn outline, which the reader has bridged. 0 if it is closed.
    pub gap_mm: f64,
    /// How far it reaches past the edge of the page. 0 if it is on the page.
    pub off_page_mm: f64,
}

/// The cutting instructions of a [`Piece`].
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Cutting {
    /// How many to cut, in all materials together.
    pub quantity: ROption<i64>,
    /// What to cut them from.
    pub materials: RVec<Material>,
    /// Whether some are cut as mirror images.
    pub is_mirrored: bool,
    /// Whether it is laid at 45° to the grain.
    pub is_on_bias: bool,
    /// Whether it is laid on the fold of the cloth.
    pub is_on_fold: bool,
}

/// A cloth that a piece is cut from.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Material {
    /// In lower case.
    pub name: RString,
    /// How many of the copies are cut from it, if they are shared out among materials.
    pub share: ROption<i64>,
}

/// A line of text.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Text {
    /// As they are written.
    pub words: RString,
    /// If it bears on the cutting: its numbers, sizes and cutting words, without dates and versions. Two lines that
    /// differ only in spelling or order have the same gist.
    pub gist: ROption<RString>,
    /// What became of it in the other version of a comparison.
    pub change: TextChange,
}

/// What became of a line of text, however either version splits it and whichever piece it is taken to be on.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, StableAbi, Serialize, Deserialize)]
pub enum TextChange {
    /// The other version lacks it, or there is no other version.
    #[default]
    Changed,
    /// The other version has it with another date, time or version.
    Restamped,
    /// The other version has it too, or the profile ignores it.
    Same,
}

impl Piece {
    /// The name that is written on it.
    pub fn label(&self) -> Option<&str> {
        self.label.as_ref().into_option().map(RString::as_str)
    }

    /// How many to cut, in all materials together.
    pub fn quantity(&self) -> Option<i64> {
        self.cutting.quantity.into_option()
    }

    /// Its materials in words: "fabric", or "4 fabric + 2 lining".
    pub fn material(&self) -> Option<String> {
        let term = |Material { name, share }: &Material| {
            share.map_or_else(|| name.to_string(), |share| format!("{share} {name}"))
        };
        joined(self.cutting.materials.iter().map(term), " + ")
    }

    /// How it is laid on the cloth, in words: "mirrored, on fold".
    pub fn cut_as(&self) -> Option<String> {
        let Cutting { is_mirrored, is_on_bias, is_on_fold, .. } = self.cutting;
        let ways = [(is_mirrored, "mirrored"), (is_on_bias, "on bias"), (is_on_fold, "on fold")];
        joined(ways.into_iter().filter(|(holds, _)| *holds).map(|(_, way)| way.to_owned()), ", ")
    }

    pub(crate) fn list(&self, mut attribute: impl FnMut(&str, Value)) {
        let [material, cut_as] = [self.material(), self.cut_as()];
        let stated: [(_, Value); _] = [
            (OFF_PAGE_MM, (self.off_page_mm > 0.0).then_some(self.off_page_mm).into()),
            (LABEL, self.label().into()),
            (GAP_MM, (self.gap_mm > 0.0).then_some(self.gap_mm).into()),
            (QUANTITY, self.quantity().into()),
            (CUT_AS, self.quantity().map(|_| cut_as.as_deref().unwrap_or_default()).into()),
            (MATERIAL, material.as_deref().into()),
        ];
        stated.into_iter().filter(|(_, value)| *value != Value::Null).for_each(|(key, value)| attribute(key, value));
        self.texts.iter().for_each(|text| attribute(TEXT, text.words.as_str().into()));
    }
}

impl Text {
    /// A line with its gist.
    pub fn new(words: &str, gist: Option<&str>) -> Self {
        Self { words: words.into(), gist: gist.map(RString::from).into(), change: TextChange::default() }
    }

    /// Its gist, if it bears on the cutting.
    pub fn gist(&self) -> Option<&str> {
        self.gist.as_ref().into_option().map(RString::as_str)
    }
}

fn joined(terms: impl Iterator<Item = String>, joint: &str) -> Option<String> {
    terms.reduce(|all, term| all + joint + &term)
}

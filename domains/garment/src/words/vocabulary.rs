//! The words of the cutting table, in the languages that patterns are most often sold in.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

/// What every word for "cut" becomes.
pub(crate) const CUT: &str = "cut";
const CUTS: [&str; 15] = [
    "zuschneiden",
    "schneiden",
    "ausschneiden",
    "couper",
    "coupez",
    "cortar",
    "corte",
    "tagliare",
    "knippen",
    "knip",
    "klipp",
    "klip",
    "leikkaa",
    "wytnij",
    "выкроить",
];
pub(crate) const MATERIALS: [&str; 12] = [
    "fabric",
    "self",
    "main",
    "shell",
    "lining",
    "interfacing",
    "interlining",
    "fusible",
    "canvas",
    "contrast",
    "rib",
    "ribbing",
];
/// Parts of the words for a grainline.
pub(super) const GRAIN: [&str; 10] =
    ["grain", "fadenlauf", "droit fil", "droit-fil", "hilo", "drittofilo", "draad", "trådrikt", "долев", "布纹"];
/// A line with one of these is a cutting instruction, and all of it counts.
const INSTRUCTIONS: &str = "quantity qty material pair pairs mirrored mirror reversed fold onfold onfoldandbias bias \
    onbias crosswise lengthwise wadding batting leather cotton wool silk linen denim jersey mesh fleece \
    stoff oberstoff futter futterstoff einlage vlieseline bruch stoffbruch gegengleich gespiegelt paar wolle seide \
    tissu doublure entoilage pli pliure biais paire tela tejido forro entretela doblez lomo bies tessuto fodera piega \
    sbieco stof voering vouw stofvouw dobra tyg foder ткань подкладка сгиб сгибом size sizes größe grösse gr taille \
    talla taglia maat tamanho storlek размер";
/// Likewise, in scripts that have no spaces: cut, fold, cloth, lining and interfacing.
const INSTRUCTING_CHARACTERS: [char; 9] = ['裁', '折', '布', '里', '裏', '衬', '芯', '枚', '片'];
const SIDES: &str = "left right wrong rsu wsu links rechts linke rechte linkes rechtes linker rechter gauche droite \
    droit izquierda izquierdo derecha derecho sinistra destra левая правая";
const SIZES: [&str; 10] = ["xxs", "xs", "xl", "xxl", "xxxl", "small", "medium", "large", "petite", "tall"];
const COUNTS: [(&str, &str); 6] =
    [("one", "1"), ("once", "1"), ("two", "2"), ("twice", "2"), ("three", "3"), ("four", "4")];

/// One word for all that mean the same. A slip of the keyboard that is put right is no change of material.
pub(super) fn canonical(word: &str) -> &str {
    /// Shorter words have neighbours that mean something else.
    const SHORTEST_RESPELT: usize = 6;
    static SYNONYMS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let (cuts, materials) = (CUTS.map(|word| (word, CUT)), MATERIALS.map(|word| (word, word)));
        cuts.into_iter().chain(materials).chain(COUNTS).chain([("inch", "in"), ("inches", "in")]).collect()
    });
    let is_slip = |known: &&&str| {
        known.bytes().next() == word.bytes().next()
            && known.len() >= SHORTEST_RESPELT
            && known.len().abs_diff(word.len()) <= 1
            && known.bytes().filter(|letter| !word.as_bytes().contains(letter)).count() <= 1
            && strsim::osa_distance(known, word) <= 1
    };
    SYNONYMS.get(word).or_else(|| MATERIALS.iter().find(is_slip)).map_or(word, |known| known)
}

/// The word for a sign that is a unit, or stands for "times".
pub(super) fn sign(character: char) -> Option<&'static str> {
    match character {
        '"' | '″' | '“' | '”' => Some("in"),
        '×' => Some("x"),
        '%' => Some("%"),
        '°' => Some("°"),
        _ => None,
    }
}

pub(super) fn instructs(word: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> =
        LazyLock::new(|| INSTRUCTIONS.split(' ').chain(MATERIALS).chain([CUT]).collect());
    KNOWN.contains(word) || (!word.is_ascii() && word.contains(INSTRUCTING_CHARACTERS))
}

/// Whether a word before a colon says what follows, as in `Size:M`.
pub(super) fn is_a_key(word: &str) -> bool {
    instructs(canonical(word))
}

pub(super) fn is_a_unit(word: &str) -> bool {
    ["mm", "cm", "m", "in", "yd", "%", "°"].contains(&word)
}

pub(super) fn is_filler(word: &str) -> bool {
    ["x", "from", "the", "on", "of", "times"].contains(&word)
}

/// Whether a word of a line says which side or size a piece is. A single letter does only as a capital.
pub(super) fn tells_apart(word: &str, line: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| SIDES.split(' ').collect());
    let is_capital = || line.split(|it: char| !it.is_alphabetic() && it != '\'').any(|it| it == word.to_uppercase());
    KNOWN.contains(word)
        || word.contains(['左', '右'])
        || SIZES.contains(&word)
        || (["s", "m", "l", "r"].contains(&word) && is_capital())
}

//! What a shop says of its files in a profile's `[reader]` table.

use std::path::Path;

use imvar_api::SettingKind::{Flag, List, Lists, Number, Numbers, Text};
use imvar_api::{Setting, Settings};
use imvar_drawing::{Drawing, MM_PER_INCH, Options, Tiles};
use imvar_engine::{ReadError, suggestion};
use wildmatch::WildMatch;

use crate::glossary::Glossary;
use crate::rest::Kind;
use crate::sheet::Purpose;

const SEAM_LINE: Setting =
    Setting::new("seam_line", List).means("The classes, ids or layers of seam lines; * and ? match");
const CUT_LINE: Setting =
    Setting::new("cut_line", List).means("The classes, ids or layers of cut lines; * and ? match");
const NOTCH: Setting = Setting::new("notch", List).means("The classes, ids or layers of notches; * and ? match");
const GRAIN: Setting = Setting::new("grain", List).means("The classes, ids or layers of grainlines; * and ? match");
const FOLD: Setting = Setting::new("fold", List).means("The classes, ids or layers of fold lines; * and ? match");
const INNER_LINE: Setting =
    Setting::new("inner_line", List).means("The classes, ids or layers of inner lines; * and ? match");
const CUT_OUT: Setting =
    Setting::new("cut_out", List).means("The classes, ids or layers of inner lines that are cut; * and ? match");
const DRILL_HOLE: Setting =
    Setting::new("drill_hole", List).means("The classes, ids or layers of drill holes; * and ? match");
const PIECE: Setting = Setting::new("piece", List)
    .means("Closed lines that are pieces, by class, id, layer, text, or size as in \"190 x 110\"; * and ? match");
const NO_PIECE: Setting =
    Setting::new("no_piece", List).means("Closed lines that are no pieces, named as for `piece`; * and ? match");
const IGNORE: Setting =
    Setting::new("ignore", List).means("The classes, ids or layers of what is no part of a pattern; * and ? match");
const IGNORE_TEXT: Setting =
    Setting::new("ignore_text", List).means("Lines of text that are no part of a pattern; * and ? match");
const WORDLESS_PLOTS: Setting = Setting::new("wordless_plots", Flag)
    .means("Whether a plot with no text at all is meant so, and has not lost its words");
const DPI: Setting = Setting::new("dpi", Number)
    .means("The pixels to an inch of a raster, or of an SVG that has no physical size; by the file unless set");
const TEST_SQUARE: Setting =
    Setting::new("test_square_mm", Number).means("The side of the one square on a raster, which then gives its scale");
const TILES: Setting = Setting::new("tiles", Numbers)
    .means("How a PDF's pages are laid, if they do not tell: columns, overlap_mm, and the covers before them");
const UNITS: Setting = Setting::new("units", Text).means("The unit of a DXF, whatever it declares: mm, cm, m or in");
const SEAMS: Setting =
    Setting::new("seams", Lists).means("By piece, names for its seams, clockwise from its bottom edge");

pub(crate) const SETTINGS: &[Setting] = &[
    SEAM_LINE,
    CUT_LINE,
    NOTCH,
    GRAIN,
    FOLD,
    INNER_LINE,
    CUT_OUT,
    DRILL_HOLE,
    PIECE,
    NO_PIECE,
    IGNORE,
    IGNORE_TEXT,
    WORDLESS_PLOTS,
    DPI,
    TEST_SQUARE,
    UNITS,
    TILES,
    SEAMS,
];

#[derive(Debug)]
pub(crate) struct Conventions {
    pub(crate) glossary: Glossary,
    claims: Vec<(WildMatch, Purpose)>,
    /// Names of closed lines, each with whether it is a piece.
    pieces: Vec<(WildMatch, bool)>,
    ignored_text: Vec<WildMatch>,
    has_wordless_plots: bool,
    dpi: Option<f64>,
    test_square_mm: Option<f64>,
    mm_per_unit: Option<f64>,
    tiles: Option<Tiles>,
    seam_names: Vec<(WildMatch, Vec<String>)>,
}

impl Conventions {
    pub(crate) fn new(settings: &Settings, glossary: Glossary) -> Result<Self, String> {
        let purposes = [
            (IGNORE, Purpose::Aside(Kind::Ignored)),
            (CUT_LINE, Purpose::CutLine),
            (NOTCH, Purpose::Notch),
            (GRAIN, Purpose::Grain),
            (FOLD, Purpose::Fold),
            (DRILL_HOLE, Purpose::DrillHole),
            (CUT_OUT, Purpose::CutOut),
            (INNER_LINE, Purpose::InnerLine),
            (SEAM_LINE, Purpose::SeamLine),
        ];
        let claims = purposes.into_iter().flat_map(|(setting, purpose)| {
            settings.list(setting).into_iter().map(move |name| (WildMatch::new_case_insensitive(name), purpose))
        });

        let pieces = [(NO_PIECE, false), (PIECE, true)].into_iter().flat_map(|(setting, is_piece)| {
            settings.list(setting).into_iter().map(move |name| (WildMatch::new_case_insensitive(name), is_piece))
        });

        let dpi = settings.number(DPI);
        if let Some(dpi @ ..=0.0) = dpi {
            return Err(format!("`dpi` must be above 0, not {dpi}."));
        }
        let seam_names = settings.lists(SEAMS).into_iter().map(|(piece, names)| {
            (WildMatch::new_case_insensitive(piece), names.into_iter().map(str::to_owned).collect())
        });
        Ok(Self {
            glossary,
            claims: claims.collect(),
            pieces: pieces.collect(),
            ignored_text: settings.list(IGNORE_TEXT).into_iter().map(WildMatch::new_case_insensitive).collect(),
            has_wordless_plots: settings.flag(WORDLESS_PLOTS),
            dpi,
            test_square_mm: settings.number(TEST_SQUARE),
            mm_per_unit: settings.text(UNITS).map(unit_size).transpose()?,
            tiles: tiles(&settings.numbers(TILES))?,
            seam_names: seam_names.collect(),
        })
    }

    pub(crate) fn read_drawing(&self, path: &Path) -> Result<Drawing, ReadError> {
        let is_aside = |tag: &str| {
            matches!(self.claim(&[tag].into_iter()).or_else(|| self.glossary.purpose_of(tag)), Some(Purpose::Aside(_)))
        };
        let mut options = Options::default();
        (options.dpi, options.mm_per_unit, options.tiles) = (self.dpi, self.mm_per_unit, self.tiles);
        options.test_square_mm = self.test_square_mm;
        options.excuses = Some(&is_aside);
        imvar_drawing::read(path, &options)
    }

    /// Whether the shop has said how large a raster's pixels are.
    pub(crate) fn gives_the_scale(&self) -> bool {
        self.dpi.is_some() || self.test_square_mm.is_some()
    }

    pub(crate) fn has_wordless_plots(&self) -> bool {
        self.has_wordless_plots
    }

    pub(crate) fn ignores_text(&self, line: &str) -> bool {
        self.ignored_text.iter().any(|pattern| pattern.matches(line))
    }

    /// What the shop says that a line with these classes, ids or layers is for. The more special purpose wins, so that
    /// `class="fabric sa"` is a cut line where `fabric` is a seam line.
    pub(crate) fn claim<'n>(&self, names: &(impl Iterator<Item = &'n str> + Clone)) -> Option<Purpose> {
        let claim = self.claims.iter().find(|(pattern, _)| names.clone().any(|name| pattern.matches(name)));
        claim.map(|&(_, purpose)| purpose)
    }

    /// Whether the shop says that a closed line with some names is a piece, if it says either.
    pub(crate) fn is_piece(&self, names: impl FnOnce() -> Vec<String>) -> Option<bool> {
        let names = std::cell::LazyCell::new(names);
        self.pieces.iter().find(|(pattern, _)| names.iter().any(|name| pattern.matches(name))).map(|it| it.1)
    }

    /// The shop's names for a piece's seams, if it has a list of the right length.
    pub(crate) fn seam_names(&self, piece: &str, count: usize) -> Option<&[String]> {
        let fits = |(pattern, names): &&(WildMatch, Vec<String>)| names.len() == count && pattern.matches(piece);
        self.seam_names.iter().find(fits).map(|(_, names)| names.as_slice())
    }
}

fn unit_size(name: &str) -> Result<f64, String> {
    const UNITS: [(&str, f64); 5] =
        [("mm", 1.0), ("cm", 10.0), ("m", 1000.0), ("in", MM_PER_INCH), ("inch", MM_PER_INCH)];
    let unit = UNITS.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(name));
    unit.map(|&(_, size)| size)
        .ok_or_else(|| format!("`units` cannot be \"{name}\". {}", suggestion(name, UNITS.map(|(unit, _)| unit))))
}

fn tiles(numbers: &[(&str, f64)]) -> Result<Option<Tiles>, String> {
    const KEYS: [&str; 3] = ["columns", "overlap_mm", "covers"];
    let mut tiles = Tiles::default();
    for &(key, value) in numbers {
        match key {
            _ if value < 0.0 => return Err(format!("`tiles.{key}` cannot be below 0.")),
            "columns" => tiles.columns = value as usize,
            "overlap_mm" => tiles.overlap_mm = value,
            "covers" => tiles.covers = value as usize,
            _ => return Err(format!("`tiles` has no key `{key}`. {}", suggestion(key, KEYS))),
        }
    }
    match numbers.iter().any(|(key, _)| *key == "columns") {
        false if !numbers.is_empty() => Err("`tiles` needs `columns`.".to_owned()),
        is_given => Ok(is_given.then_some(tiles)),
    }
}

//! What a shop says of its files in a profile's `[reader]` table.

use imvar_api::SettingKind::{List, Lists, Number, Text};
use imvar_api::{Setting, Settings};
use imvar_engine::suggestion;
use wildmatch::WildMatch;

use crate::drawing::Purpose;

const SEAM_LINE: Setting =
    Setting::new("seam_line", List).means("The classes, ids or layers of seam lines; * and ? match");
const CUT_LINE: Setting =
    Setting::new("cut_line", List).means("The classes, ids or layers of cut lines; * and ? match");
const NOTCH: Setting = Setting::new("notch", List).means("The classes, ids or layers of notches; * and ? match");
const GRAIN: Setting = Setting::new("grain", List).means("The classes, ids or layers of grainlines; * and ? match");
const FOLD: Setting = Setting::new("fold", List).means("The classes, ids or layers of fold lines; * and ? match");
const INNER_LINE: Setting =
    Setting::new("inner_line", List).means("The classes, ids or layers of inner lines; * and ? match");
const DRILL_HOLE: Setting =
    Setting::new("drill_hole", List).means("The classes, ids or layers of drill holes; * and ? match");
const IGNORE: Setting =
    Setting::new("ignore", List).means("The classes, ids or layers of what is no part of a pattern; * and ? match");
const DPI: Setting =
    Setting::new("dpi", Number).means("The size of a pixel in an SVG that has no physical size; 96 unless set");
const UNITS: Setting = Setting::new("units", Text).means("The unit of a DXF, whatever it declares: mm, cm, m or in");
const SEAMS: Setting =
    Setting::new("seams", Lists).means("By piece, names for its seams, clockwise from its bottom edge");

pub(crate) const SETTINGS: &[Setting] =
    &[SEAM_LINE, CUT_LINE, NOTCH, GRAIN, FOLD, INNER_LINE, DRILL_HOLE, IGNORE, DPI, UNITS, SEAMS];

pub(crate) const MM_PER_INCH: f64 = 25.4;
/// The size of a pixel in CSS, and so in SVG.
pub(crate) const CSS_DPI: f64 = 96.0;

#[derive(Debug)]
pub(crate) struct Conventions {
    claims: Vec<(WildMatch, Purpose)>,
    /// The size of a pixel in an SVG that gives no physical size.
    pub(crate) mm_per_pixel: f64,
    /// The size of a DXF's unit, whatever the file declares.
    pub(crate) mm_per_unit: Option<f64>,
    seam_names: Vec<(WildMatch, Vec<String>)>,
}

impl Conventions {
    pub(crate) fn new(settings: &Settings) -> Result<Self, String> {
        let purposes = [
            (IGNORE, Purpose::Nothing),
            (CUT_LINE, Purpose::CutLine),
            (NOTCH, Purpose::Notch),
            (GRAIN, Purpose::Grain),
            (FOLD, Purpose::Fold),
            (DRILL_HOLE, Purpose::DrillHole),
            (INNER_LINE, Purpose::InnerLine),
            (SEAM_LINE, Purpose::SeamLine),
        ];
        let claims = purposes.into_iter().flat_map(|(setting, purpose)| {
            settings.list(setting).into_iter().map(move |name| (WildMatch::new_case_insensitive(name), purpose))
        });

        let dpi = settings.number(DPI).unwrap_or(CSS_DPI);
        if dpi <= 0.0 {
            return Err(format!("`dpi` must be above 0, not {dpi}."));
        }
        let seam_names = settings.lists(SEAMS).into_iter().map(|(piece, names)| {
            (WildMatch::new_case_insensitive(piece), names.into_iter().map(str::to_owned).collect())
        });
        Ok(Self {
            claims: claims.collect(),
            mm_per_pixel: MM_PER_INCH / dpi,
            mm_per_unit: settings.text(UNITS).map(unit_size).transpose()?,
            seam_names: seam_names.collect(),
        })
    }

    /// What the shop says that a line with these classes, ids or layers is for. The more special purpose wins, so that
    /// `class="fabric sa"` is a cut line where `fabric` is a seam line.
    pub(crate) fn claim<'n>(&self, names: &(impl Iterator<Item = &'n str> + Clone)) -> Option<Purpose> {
        let claim = self.claims.iter().find(|(pattern, _)| names.clone().any(|name| pattern.matches(name)));
        claim.map(|&(_, purpose)| purpose)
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

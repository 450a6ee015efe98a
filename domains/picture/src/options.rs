//! The keys of a profile's `[reader]`.

use imvar_api::{Setting, SettingKind, Settings};
use imvar_cartography::Georeference;
use imvar_pixels::compare::{EXACT_TOLERANCE, LOSSY_TOLERANCE};

const SHIFT: Setting =
    Setting::new("shift_px", SettingKind::Number).means("How far the whole picture may have moved; 8 unless set");
const TOLERANCE: Setting = Setting::new("colour_tolerance", SettingKind::Number)
    .means("How far a colour may be from its own, of 255; unless set, 2, or 10 if a file is lossy or has a palette");
const NOISE: Setting = Setting::new("noise", SettingKind::Number)
    .means("A patch is noise if the levels by which its pixels are past the tolerance add up to less; 400 unless set");
const IGNORE: Setting =
    Setting::new("ignore", SettingKind::Boxes).means("Boxes that are not compared, in the baseline's pixels");
const IGNORE_GROUND: Setting = Setting::new("ignore_ground", SettingKind::Boxes)
    .means("Boxes of longitude and latitude. A patch that lies wholly in one is left out");
const CRS: Setting = Setting::new("crs", SettingKind::Text).means("The CRS of a picture whose world file has none");
const SCHEME: Setting = Setting::new("scheme", SettingKind::Text).means(
    "Whether a folder's rows of tiles count from the north (\"xyz\") or the south (\"tms\"); by its files unless set",
);

pub(crate) const SETTINGS: &[Setting] = &[SHIFT, TOLERANCE, NOISE, IGNORE, IGNORE_GROUND, CRS, SCHEME];

/// The time of the search grows with the square of the shift.
const MOST_SHIFT_PX: f64 = 64.0;
/// Two renderers leave up to about 350 on a label, and one wrong letter in it makes 800 or more.
const USUAL_NOISE: f64 = 400.0;

pub(crate) struct Options {
    pub(crate) shift_px: u32,
    tolerance: Option<u8>,
    pub(crate) noise: u64,
    pub(crate) ignored: Vec<[f64; 4]>,
    pub(crate) ignored_ground: Vec<[f64; 4]>,
    pub(crate) crs: Option<String>,
    pub(crate) counts_from_south: Option<bool>,
}

impl Options {
    pub(crate) fn new(settings: &Settings) -> Result<Self, String> {
        let up_to = |setting: Setting, most: f64| match settings.number(setting) {
            Some(number) if !(0.0..=most).contains(&number) => {
                Err(format!("`{}` must be from 0 to {most}.", setting.name))
            }
            number => Ok(number),
        };
        let counts_from_south = |scheme| match scheme {
            "xyz" | "tms" => Ok(scheme == "tms"),
            _ => Err("`scheme` must be \"xyz\" or \"tms\"."),
        };
        settings.text(CRS).map(Georeference::check_crs).transpose()?;
        Ok(Self {
            shift_px: up_to(SHIFT, MOST_SHIFT_PX)?.unwrap_or(8.0) as u32,
            tolerance: up_to(TOLERANCE, 100.0)?.map(|levels| levels as u8),
            noise: up_to(NOISE, 1e9)?.unwrap_or(USUAL_NOISE) as u64,
            ignored: settings.boxes(IGNORE),
            ignored_ground: settings.boxes(IGNORE_GROUND),
            crs: settings.text(CRS).map(str::to_owned),
            counts_from_south: settings.text(SCHEME).map(counts_from_south).transpose()?,
        })
    }

    pub(crate) fn tolerance(&self, is_lossy: bool) -> u8 {
        self.tolerance.unwrap_or(if is_lossy { LOSSY_TOLERANCE } else { EXACT_TOLERANCE })
    }
}

//! The `[reader]` table of a profile.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use imvar_api::{Setting, SettingKind, Settings};
use wildmatch::WildMatch;

use crate::formats::{self, Hints};
use crate::visits::Kinds;

const LABELS: Setting = Setting::new("labels", SettingKind::Flag).means("Each value but 0 is a region");
const MIN: Setting = Setting::new("min", SettingKind::Number).means("The least value of the one region");
const MAX: Setting = Setting::new("max", SettingKind::Number).means("The greatest value of the one region");
const MIN_SIZE: Setting =
    Setting::new("min_size", SettingKind::Number).means("Smaller parts are no part of a region; in mm³, mm² or pixels");
const NAMES: Setting = Setting::new("names", SettingKind::Lists).means("By label, its name");
const SEGMENT_NAMES: Setting = Setting::new("segment_names", SettingKind::Flag)
    .means("Regions are named as a segmentation or a structure set names them");
const SPACING: Setting =
    Setting::new("spacing", SettingKind::Numbers).means("For a file that gives none: x, y and z in millimetres");
const IMAGE: Setting = Setting::new("image", SettingKind::Text)
    .means("The scan that a mask is of, from the mask's folder; {name} is the mask's name");
const KIND: Setting = Setting::new("kind", SettingKind::Text)
    .means("\"mask\", or \"image\" to compare values voxel by voxel; without it, the values decide");
const TOLERANCE: Setting = Setting::new("tolerance", SettingKind::Number)
    .means("In an image that is no mask, a value that differs by no more than this is unchanged");
const ALLOW_FOR_GRIDS: Setting = Setting::new("allow_for_grids", SettingKind::Flag)
    .means("Where two grids differ, limits widen by what resampling can do");
const VISITS: Setting = Setting::new("visits", SettingKind::Flag)
    .means("The masks are visits of one patient, and the earlier is moved to lie on the later");
const LESIONS: Setting =
    Setting::new("lesions", SettingKind::List).means("Of visits: the regions whose parts are lesions; * and ? match");
const ORGANS: Setting = Setting::new("organs", SettingKind::List).means("Of visits: the regions that are organs");

pub(crate) const SETTINGS: &[Setting] = &[
    LABELS,
    MIN,
    MAX,
    MIN_SIZE,
    NAMES,
    SEGMENT_NAMES,
    SPACING,
    IMAGE,
    KIND,
    TOLERANCE,
    ALLOW_FOR_GRIDS,
    VISITS,
    LESIONS,
    ORGANS,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Mask,
    Image,
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    /// The values of the one region. Without it, each value but 0 is a region.
    pub(crate) range: Option<RangeInclusive<f64>>,
    /// Smaller parts are no part of a region. It is in mm³, mm² or pixels, as the image has them.
    pub(crate) min_size: f64,
    pub(crate) names: BTreeMap<i64, String>,
    pub(crate) uses_segment_names: bool,
    /// Between columns, rows and slices, for a file that gives none.
    spacing: [Option<f64>; 3],
    /// The scan that a mask is of, from the mask's folder.
    image: Option<String>,
    /// Where the baseline and the candidate count as lying, if not where they are read from.
    places: Option<[PathBuf; 2]>,
    pub(crate) kind: Kind,
    pub(crate) tolerance: f64,
    pub(crate) allows_for_grids: bool,
    /// `None` unless the masks are visits of one patient.
    pub(crate) visits: Option<Kinds>,
}

impl Options {
    pub(crate) fn new(settings: &Settings) -> Result<Self, String> {
        let kind = match settings.text(KIND) {
            None => Kind::Unknown,
            Some("mask") => Kind::Mask,
            Some("image") => Kind::Image,
            Some(_) => return Err("`kind` must be \"mask\" or \"image\".".to_owned()),
        };
        let tolerance = settings.number(TOLERANCE).unwrap_or_default();
        if tolerance < 0.0 {
            return Err("`tolerance` must not be below 0.".to_owned());
        }
        let range = match (settings.number(MIN), settings.number(MAX)) {
            (None, None) if settings.flag(LABELS) || kind == Kind::Image => None,
            (None, None) => return Err("say what a region is: `labels = true`, or a `min` and a `max`.".to_owned()),
            (Some(min), Some(max)) if min > max => return Err(format!("`min` {min} is above `max` {max}.")),
            (min, max) => Some(min.unwrap_or(f64::NEG_INFINITY)..=max.unwrap_or(f64::INFINITY)),
        };
        let name = |(label, names): (&str, Vec<&str>)| match (label.parse(), &names[..]) {
            (Ok(label), [name]) if label != 0 => Ok((label, (*name).to_owned())),
            _ => Err(format!("`names.{label}` must give one name to a label, as in `names.1 = \"liver\"`.")),
        };
        let mut spacing = [None; 3];
        for (axis, millimetres) in settings.numbers(SPACING) {
            let axis = ["x", "y", "z"].iter().position(|name| *name == axis).filter(|_| millimetres > 0.0);
            spacing[axis.ok_or("`spacing` must be like { x = 0.5, y = 0.5, z = 2 }, in millimetres.")?] =
                Some(millimetres);
        }
        let names = |setting| settings.list(setting).into_iter().map(WildMatch::new_case_insensitive).collect();
        Ok(Self {
            range,
            min_size: settings.number(MIN_SIZE).unwrap_or_default(),
            names: settings.lists(NAMES).into_iter().map(name).collect::<Result<_, _>>()?,
            uses_segment_names: settings.flag(SEGMENT_NAMES),
            spacing,
            image: settings.text(IMAGE).map(str::to_owned),
            places: None,
            kind,
            tolerance,
            allows_for_grids: settings.flag(ALLOW_FOR_GRIDS),
            visits: settings.flag(VISITS).then(|| Kinds { lesions: names(LESIONS), organs: names(ORGANS) }),
        })
    }

    /// `None` if it makes no difference where an image lies.
    pub(crate) fn placed(&self, places: [&Path; 2]) -> Option<Self> {
        self.image.is_some().then(|| Self { places: Some(places.map(Path::to_owned)), ..self.clone() })
    }

    /// The scan of the baseline, which is side 0, or of the candidate: as the profile names it, and its path.
    pub(crate) fn scan(&self, mask: &Path, side: usize) -> Option<(String, PathBuf)> {
        let place = self.places.as_ref().map_or(mask, |places| &places[side]);
        let name = self.image.as_ref()?.replace("{name}", &formats::stem(place));
        let path = place.with_file_name(&name);
        Some((name, path))
    }

    pub(crate) fn hints(&self, mask: &Path, side: usize) -> Hints {
        Hints {
            spacing: self.spacing,
            scan: self.scan(mask, side).map(|(_, path)| path),
            is_scan_beside: false,
            uses_segment_names: self.uses_segment_names,
            wants_shares: self.range.as_ref().is_none_or(|range| *range.start() < 1.0),
        }
    }
}

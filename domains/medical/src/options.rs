//! The `[reader]` table of a profile.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use imvar_api::{Setting, SettingKind, Settings};

const LABELS: Setting = Setting::new("labels", SettingKind::Flag).means("Each value but 0 is a region");
const MIN: Setting = Setting::new("min", SettingKind::Number).means("The least value of the one region");
const MAX: Setting = Setting::new("max", SettingKind::Number).means("The greatest value of the one region");
const MIN_SIZE: Setting =
    Setting::new("min_size", SettingKind::Number).means("Smaller parts are no part of a region; in mm³, mm² or pixels");
const NAMES: Setting = Setting::new("names", SettingKind::Lists).means("By label, its name");
const SEGMENT_NAMES: Setting =
    Setting::new("segment_names", SettingKind::Flag).means("Regions are named as a DICOM segmentation names them");
const SPACING: Setting =
    Setting::new("spacing", SettingKind::Numbers).means("For a file that gives none: x, y and z in millimetres");
const IMAGE: Setting = Setting::new("image", SettingKind::Text)
    .means("The scan to draw a mask on, from the mask's folder; {name} is the mask's name");

pub(crate) const SETTINGS: &[Setting] = &[LABELS, MIN, MAX, MIN_SIZE, NAMES, SEGMENT_NAMES, SPACING, IMAGE];

#[derive(Debug)]
pub(crate) struct Options {
    /// The values of the one region. Without it, each value but 0 is a region.
    pub(crate) range: Option<RangeInclusive<f64>>,
    /// Smaller parts are no part of a region. It is in mm³, mm² or pixels, as the image has them.
    pub(crate) min_size: f64,
    pub(crate) names: BTreeMap<i64, String>,
    pub(crate) uses_segment_names: bool,
    /// Between columns, rows and slices, for a file that gives none.
    pub(crate) spacing: [Option<f64>; 3],
    /// The scan to draw a mask on, from the mask's folder.
    pub(crate) image: Option<String>,
}

impl Options {
    pub(crate) fn new(settings: &Settings) -> Result<Self, String> {
        let range = match (settings.number(MIN), settings.number(MAX)) {
            (None, None) if settings.flag(LABELS) => None,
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
        Ok(Self {
            range,
            min_size: settings.number(MIN_SIZE).unwrap_or_default(),
            names: settings.lists(NAMES).into_iter().map(name).collect::<Result<_, _>>()?,
            uses_segment_names: settings.flag(SEGMENT_NAMES),
            spacing,
            image: settings.text(IMAGE).map(str::to_owned),
        })
    }
}

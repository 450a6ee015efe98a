//! The `[reader]` table of a profile.

use imvar_api::{Setting, SettingKind, Settings};

use crate::crs::{Stated, System};
use crate::encoding::Encoding;

const KEY: Setting =
    Setting::new("key", SettingKind::List).means("The field, or the fields together, that tell a feature");
const KEYS: Setting = Setting::new("keys", SettingKind::Lists).means("By layer, its own key");
const LAYERS: Setting =
    Setting::new("layers", SettingKind::List).means("Of a file with several layers, the only ones to read");
const ROW_IDS: Setting =
    Setting::new("row_ids", SettingKind::List).means("Fields that only number the rows, and are not compared");
const CRS: Setting = Setting::new("crs", SettingKind::Text)
    .means("For a file that states no CRS: a code such as EPSG:3067, WKT or a PROJ string");
const TOWGS84: Setting = Setting::new("towgs84", SettingKind::Text)
    .means("The shift of the older datum to WGS 84, in place of any other: 3 or 7 numbers, with commas");
const ENCODING: Setting =
    Setting::new("encoding", SettingKind::Text).means("For a shapefile that states no encoding, such as CP1252");

const RENAMED: Setting = Setting::new("renamed", SettingKind::Lists).means("By its old name, a field's new name");
const CELLS: Setting = Setting::new("cells", SettingKind::Text)
    .means("What a raster holds: classes or heights. Without this, bytes and palettes are classes");
const TOLERANCE: Setting =
    Setting::new("cell_tolerance", SettingKind::Number).means("How far the height of a raster's cell may differ");

pub(crate) const SETTINGS: &[Setting] =
    &[KEY, KEYS, LAYERS, ROW_IDS, RENAMED, CRS, TOWGS84, ENCODING, CELLS, TOLERANCE];

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// The fields that together tell a feature, in each layer that has them.
    pub(crate) key: Vec<String>,
    /// The same for single layers, by their names.
    pub(crate) keys: Vec<(String, Vec<String>)>,
    /// The layers to read; all of them if there is none.
    pub(crate) layers: Vec<String>,
    /// Fields that only number the rows.
    pub(crate) row_ids: Vec<String>,
    /// For a file that states no CRS, or none that can be identified.
    pub(crate) crs: Option<String>,
    /// The shift of the older datum to WGS 84.
    pub(crate) towgs84: Option<String>,
    /// For a shapefile that states no encoding.
    pub(crate) encoding: Option<Encoding>,
    /// The old and the new name of fields.
    pub(crate) renamed: Vec<[String; 2]>,
    /// Whether the cells of a raster are classes, if the profile says.
    pub(crate) has_classes: Option<bool>,
    pub(crate) cell_tolerance: Option<f64>,
    /// Whether every layer is left in its own coordinates, for now.
    pub(crate) keeps_coordinates: bool,
}

impl Options {
    pub(crate) fn new(settings: &Settings) -> Result<Self, String> {
        let owned = |list: Vec<&str>| list.into_iter().map(str::to_owned).collect();
        let encoding = |label| Encoding::named(label).ok_or_else(|| format!("`{label}` is not a known encoding."));
        let renaming = |(old, new): (&str, Vec<&str>)| match new[..] {
            [new] => Ok([old.to_owned(), new.to_owned()]),
            _ => Err(format!("`renamed.{old}` must be one name.")),
        };
        let has_classes = |cells| match cells {
            "classes" | "heights" => Ok(cells == "classes"),
            _ => Err("`cells` must be \"classes\" or \"heights\"."),
        };
        let options = Self {
            renamed: settings.lists(RENAMED).into_iter().map(renaming).collect::<Result<_, _>>()?,
            has_classes: settings.text(CELLS).map(has_classes).transpose()?,
            cell_tolerance: settings.number(TOLERANCE),
            keeps_coordinates: false,
            key: owned(settings.list(KEY)),
            keys: settings.lists(KEYS).into_iter().map(|(layer, key)| (layer.to_owned(), owned(key))).collect(),
            layers: owned(settings.list(LAYERS)),
            row_ids: owned(settings.list(ROW_IDS)),
            crs: settings.text(CRS).map(str::to_owned),
            towgs84: settings.text(TOWGS84).map(|shift| shift.replace(' ', "")),
            encoding: settings.text(ENCODING).map(encoding).transpose()?,
        };
        let count = |shift: &String| shift.split(',').map(|it| it.parse::<f64>().ok().map(|_| 1)).sum::<Option<u32>>();
        if options.towgs84.as_ref().is_some_and(|shift| !matches!(count(shift), Some(3 | 7))) {
            return Err("`towgs84` must be 3 or 7 numbers with commas between them.".to_owned());
        }
        if options.crs.is_some() {
            System::new(&Stated::Nothing, options.crs.as_deref())?;
        }
        if options.cell_tolerance.is_some_and(|tolerance| tolerance < 0.0) {
            return Err("`cell_tolerance` must not be negative.".to_owned());
        }
        Ok(options)
    }

    pub(crate) fn in_own_coordinates(&self) -> Self {
        Self { keeps_coordinates: true, ..self.clone() }
    }

    /// A misspelt layer would be left out, or matched without its key, and nobody would know. A file may well lack a
    /// layer, so this refuses only a name that is nearly that of one which no setting names.
    pub(crate) fn check_spelling(&self, layers: &[&str]) -> Result<(), String> {
        const MOST_SLIPS: usize = 1;
        let keyed = self.keys.iter().map(|(layer, _)| layer).collect();
        for (setting, named) in [(LAYERS, Vec::from_iter(&self.layers)), (KEYS, keyed)] {
            let unnamed = layers.iter().filter(|layer| !named.iter().any(|name| is_same_name(name, layer)));
            for name in named.iter().filter(|name| !layers.iter().any(|layer| is_same_name(name, layer))) {
                let is_near = |it: &&&str| strsim::osa_distance(&it.to_lowercase(), &name.to_lowercase()) <= MOST_SLIPS;
                if let Some(near) = unnamed.clone().find(is_near) {
                    return Err(format!(
                        "it has no layer `{name}`, which `reader.{}` names. Did you mean `{near}`?",
                        setting.name
                    ));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn wants(&self, layer: &str) -> bool {
        self.layers.is_empty() || self.layers.iter().any(|wanted| is_same_name(wanted, layer))
    }
}

/// Formats and databases change the case of names as they please.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    a == b || a.to_lowercase() == b.to_lowercase()
}

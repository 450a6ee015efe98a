//! What one source, such as the tags or an `.aux.xml`, says of a raster. All sources use the same names.

use std::collections::BTreeMap;

use imvar_api::Affine;
use imvar_engine::Header;

use crate::crs::{FOOT_M, Stated, US_FOOT_M};

/// Units of height: their spellings, of which the first is the one that is kept, and their metres.
const UNITS: [(&[&str], f64); 6] = [
    (&["metre", "m", "meter", "metres", "meters"], 1.0),
    (&["foot", "ft", "feet", "international foot"], FOOT_M),
    (&["US survey foot", "us-ft", "ftUS", "Foot_US", "US survey feet"], US_FOOT_M),
    (&["decimetre", "dm", "decimeter"], 0.1),
    (&["centimetre", "cm", "centimeter"], 0.01),
    (&["millimetre", "millimeter"], 0.001),
];

#[derive(Default)]
pub(super) struct Statements {
    /// From the corners of cells, by column and row, to the CRS.
    pub(super) place: Option<Affine>,
    pub(super) crs: Option<Stated>,
    pub(super) items: Items,
}

/// Values by their band, if they are about one, and their kind.
#[derive(Clone, Default)]
pub(super) struct Items(BTreeMap<(Option<usize>, Item), String>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Item {
    Scale,
    Offset,
    Unit,
    Nodata,
    /// What a viewer takes the band for, such as `Red` or `Alpha`.
    Role,
    /// Of a class, as red, green, blue and alpha from 0 to 255.
    Colour(usize),
    /// By its name in a [`Header`].
    Other(String),
}

impl Items {
    /// One value has one spelling.
    pub(super) fn set(&mut self, band: Option<usize>, item: Item, value: &str) {
        let value = value.trim_matches(|letter: char| letter.is_whitespace() || letter == '\0');
        let value = match item {
            Item::Scale | Item::Offset | Item::Nodata => value.parse::<f64>().ok().map(|number| number.to_string()),
            Item::Unit => unit(value).map(|(spellings, _)| spellings[0].to_owned()),
            _ => None,
        }
        .unwrap_or_else(|| value.to_owned());
        self.0.insert((band, item), value);
    }

    pub(super) fn other(&mut self, band: Option<usize>, name: impl Into<String>, value: &str) {
        let name = name.into();
        // A name may be repeated.
        let earlier = self.0.remove(&(band, Item::Other(name.clone())));
        self.set(band, Item::Other(name), &earlier.map_or_else(|| value.to_owned(), |earlier| earlier + "; " + value));
    }

    pub(super) fn set_colour(&mut self, band: usize, class: usize, [red, green, blue, alpha]: [u8; 4]) {
        let alpha = if alpha == u8::MAX { String::new() } else { format!("{alpha:02x}") };
        self.set(Some(band), Item::Colour(class), &format!("#{red:02x}{green:02x}{blue:02x}{alpha}"));
    }

    /// A picture is shown by its own format's rules, whatever a GIS has noted of its bands.
    pub(super) fn without_roles(mut self) -> Self {
        self.0.retain(|(_, item), _| *item != Item::Role);
        self
    }

    pub(super) fn are_all_defaults(&self) -> bool {
        self.0.iter().all(|((_, item), value)| item.is_default(value))
    }

    pub(super) fn has_colours(&self) -> bool {
        self.0.keys().any(|(_, item)| matches!(item, Item::Colour(_)))
    }

    /// Takes a number out, to be applied.
    pub(super) fn take_number(&mut self, band: usize, item: &Item) -> Result<Option<f64>, String> {
        let parsed = |text: String| text.parse().map_err(|_| format!("{}, `{text}`, is no number.", item.name()));
        self.0.remove(&(Some(band), item.clone())).map(parsed).transpose()
    }

    /// Takes a band's unit out if it is a length, and gives its metres.
    pub(super) fn take_unit_m(&mut self, band: usize) -> Option<f64> {
        let &(_, metres) = unit(self.0.get(&(Some(band), Item::Unit))?)?;
        self.0.remove(&(Some(band), Item::Unit)).map(|_| metres)
    }

    /// Adds those of a source that GDAL gives less weight. What they say otherwise is kept too, since other programs
    /// may go by it.
    pub(super) fn fall_back_on(&mut self, others: Self, source: &str) {
        for ((band, item), value) in others.0 {
            match self.0.get(&(band, item.clone())) {
                None => _ = self.0.insert((band, item), value),
                Some(own) if *own == value || item.is_default(&value) => {}
                Some(_) => self.other(band, format!("{} in {source}", item.name()), &value),
            }
        }
    }

    /// States all but the defaults, and the colours of the classes that no cell has.
    pub(super) fn state(&self, bands: usize, has_class: impl Fn(usize) -> bool, header: &mut Header) {
        const MOST_SHOWN_BYTES: usize = 1024;
        for ((band, item), value) in self.0.iter().filter(|((_, item), value)| !item.is_default(value)) {
            let of_band = band.filter(|&band| bands > 1 || band > 0).map(|band| format!(" of band {}", band + 1));
            let name = item.name() + &of_band.unwrap_or_default();
            match item {
                Item::Colour(class) if !has_class(*class) => {}
                _ if value.len() > MOST_SHOWN_BYTES => header.state_bytes(name, value.as_bytes()),
                _ => header.state(name, value.as_str()),
            }
        }
    }
}

impl Item {
    fn name(&self) -> String {
        match self {
            Self::Scale => "the scale".to_owned(),
            Self::Offset => "the offset".to_owned(),
            Self::Unit => "the unit".to_owned(),
            Self::Nodata => "the nodata".to_owned(),
            Self::Role => "the colour interpretation".to_owned(),
            Self::Colour(class) => format!("the colour of class {class}"),
            Self::Other(name) => name.clone(),
        }
    }

    /// Whether a value says no more than none does.
    fn is_default(&self, value: &str) -> bool {
        match self {
            _ if value.is_empty() => true,
            Self::Scale => value == "1",
            Self::Offset => value == "0",
            Self::Role => ["Gray", "Undefined", "Palette"].contains(&value),
            // Without a palette, a class is shown as the grey of its number.
            Self::Colour(class) => value == format!("#{class:02x}{class:02x}{class:02x}"),
            _ => false,
        }
    }
}

fn unit(name: &str) -> Option<&'static (&'static [&'static str], f64)> {
    UNITS.iter().find(|(spellings, _)| spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(name)))
}

//! All that is known of a layer's CRS.

use proj4rs::Proj;

use super::Stated;
use super::identify::{self, Description};
use super::vertical::Vertical;
use super::wkt::Wkt;

/// The projections on which proj4rs agrees with PROJ. `.ci/systems` holds it to that.
const VETTED: [&str; 10] = ["longlat", "utm", "tmerc", "lcc", "aea", "laea", "merc", "stere", "sterea", "somerc"];

const WGS_84: i64 = 4326;
const NAD_83: i64 = 4269;
/// The geographic systems that PROJ, without grids, takes to WGS 84 by just the shift that the registry here has.
const ONE_SHIFT: [i64; 12] = [NAD_83, 4258, 4171, 4619, 6706, 4283, 7844, 4167, 4674, 6668, 4277, 4121];
/// West of here, in Hawaii and the Aleutians, NAD83 has shifts of its own.
const NAD_83_LONGITUDES: std::ops::Range<f64> = -154.0..0.0;

#[derive(Clone, Debug)]
pub(crate) struct System {
    pub(crate) name: String,
    /// A code, WKT or a PROJ string, and so nothing that GDAL would take for a file or an address.
    pub(crate) text: String,
    /// As a PROJ string, or why there is none.
    definition: Result<String, String>,
    description: Option<Description>,
    /// The shift to WGS 84 that the file itself gives, in place of a code.
    pub(crate) has_own_shift: bool,
    pub(crate) vertical: Option<Vertical>,
}

impl System {
    pub(crate) fn new(stated: &Stated, assumed: Option<&str>) -> Result<Self, String> {
        let own = match stated {
            Stated::Text(text) => Self::of(text),
            Stated::NoPrj => Err("its .prj is missing, so its CRS is unknown".to_owned()),
            Stated::Nothing => Err("it states no CRS".to_owned()),
        };
        match (own, assumed) {
            (Ok(own), given) if given.is_none() || own.definition.is_ok() => Ok(own),
            (_, Some(given)) => Self::of(given).map_err(|why| format!("`crs` cannot be used: {why}.")),
            (own, None) => own.map_err(|why| format!("{why}. Say what it is, as in --set reader.crs=EPSG:3067")),
        }
    }

    pub(crate) fn of(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.starts_with('+') {
            let has_own_shift = text.contains("+towgs84=");
            let (name, definition, vertical) = (text.to_owned(), Ok(text.to_owned()), Vertical::of_proj(text));
            return Ok(Self { name, text: text.to_owned(), definition, description: None, has_own_shift, vertical });
        } else if text.contains('[') {
            return Self::of_wkt(text);
        }
        let codes = codes(text).ok_or_else(|| format!("the CRS `{text}` is unknown"))?;
        let registered = identify::registered(&codes[0]);
        let mut system = match super::definition_of(&codes[0]) {
            Some(wkt) => Self::of_wkt(&wkt)?,
            None => Self::unknown(&codes[0]),
        };
        system.vertical = codes.get(1).map(|code| Vertical::of_code(code)).or(system.vertical);
        if system.definition.is_err() || registered.is_some() {
            system.text.clone_from(&codes[0]);
        }
        Ok(system)
    }

    fn unknown(code: &str) -> Self {
        let (name, definition) = (code.to_owned(), Err(format!("the CRS `{code}` is unknown")));
        Self { text: name.clone(), name, definition, description: None, has_own_shift: false, vertical: None }
    }

    fn of_wkt(text: &str) -> Result<Self, String> {
        let is_wkt =
            |wkt: &Wkt| !wkt.keyword.is_empty() && wkt.keyword.chars().all(|it| it.is_alphanumeric() || it == '_');
        let whole = Wkt::parse(text).filter(is_wkt).ok_or("its CRS is damaged")?;
        let is_compound = whole.is("COMPD_CS") || whole.is("COMPOUNDCRS");
        let flat = if is_compound { whole.children.first().ok_or("its CRS is damaged")? } else { &whole };
        let code = flat.code().or_else(|| Some(format!("EPSG:{}", Description::of(flat)?.as_geographic()?)));
        let identified = identify::from_wkt(flat);
        let registered = identified.as_ref().and_then(|it| Wkt::parse(it.1?.wkt));
        let is_coded = code.as_deref().and_then(identify::registered).is_some();
        Ok(Self {
            name: flat.name().replace('_', " "),
            text: code.filter(|_| is_coded).unwrap_or_else(|| text.to_owned()),
            description: Description::of(registered.as_ref().unwrap_or(flat)).map(Description::with_its_code),
            has_own_shift: !is_coded && flat.find("TOWGS84").is_some(),
            definition: identified.map(|it| it.0).ok_or(format!("its CRS, {}, cannot be identified", flat.name())),
            vertical: Vertical::of_wkt(text),
        })
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let descriptions = self.description.as_ref().zip(other.description.as_ref());
        let is_defined_alike = self.definition.is_ok() && self.definition == other.definition;
        let axes = |it: &Self| it.word("+axis=").map(str::to_owned);
        self.text == other.text
            || (self.has_datum_of(other)
                && axes(self) == axes(other)
                && (is_defined_alike || descriptions.is_some_and(|(own, other)| own.has_coordinates_of(other))))
    }

    pub(crate) fn has_datum_of(&self, other: &Self) -> bool {
        let descriptions = self.description.as_ref().zip(other.description.as_ref());
        let shifts_differ = self.has_own_shift && other.has_own_shift && self.shift() != other.shift();
        (self.is_on_wgs84() && other.is_on_wgs84())
            || (!shifts_differ && descriptions.is_some_and(|(own, other)| own.is_on_datum_of(other)))
    }

    pub(crate) fn is_on_wgs84(&self) -> bool {
        let is_said = self.word("+datum=") == Some("WGS84") || self.word("+nadgrids=") == Some("@null");
        self.description.as_ref().map_or(is_said, |it| it.code == Some(WGS_84) && !self.has_own_shift)
    }

    /// Whether its own way to WGS 84 is the one that PROJ takes, at a longitude.
    pub(crate) fn has_sure_shift(&self, longitude: Option<f64>) -> bool {
        let code = self.description.as_ref().and_then(|it| it.code).unwrap_or_default();
        let is_overseas = code == NAD_83 && longitude.is_some_and(|it| !NAD_83_LONGITUDES.contains(&it));
        self.is_on_wgs84() || self.has_own_shift || (ONE_SHIFT.contains(&code) && !is_overseas)
    }

    /// From 0 for WGS 84 itself, to 3 for a datum with no known shift.
    pub(crate) fn remoteness(&self) -> u8 {
        match self.definition.as_deref().ok().and_then(identify::with_datum) {
            _ if self.is_on_wgs84() => 0,
            Some(definition) => 1 + u8::from(identify::datum_shift(&definition).is_some()),
            None => 3,
        }
    }

    /// The words of a PROJ string that take its datum to WGS 84, if that needs no grids.
    pub(crate) fn shift(&self) -> Option<String> {
        let definition = identify::with_datum(self.definition.as_deref().ok()?)?;
        Some(definition.split_whitespace().filter(|word| identify::is_of_datum(word)).collect::<Vec<_>>().join(" "))
    }

    /// As a PROJ string, if proj4rs can undo it. `shift` is from [`shift`](Self::shift), or a `+towgs84`.
    pub(crate) fn definition(&self, shift: Option<&str>) -> Result<String, String> {
        let own = self.definition.as_deref().map_err(String::clone)?;
        let definition = match shift {
            Some(shift) if Some(shift) != self.shift().as_deref() => identify::with_shift(own, shift),
            _ => identify::with_datum(own).unwrap_or_else(|| identify::with_shift(own, "")),
        };
        let is_undone = Proj::from_proj_string(&definition).is_ok_and(|it| it.has_inverse() && !it.is_geocent());
        // proj4rs takes every angle for degrees.
        let is_in_degrees = !self.is_angular() || (self.unit() - 1.0).abs() < 1e-9;
        if is_undone && is_in_degrees {
            Ok(definition)
        } else {
            Err(format!("its CRS, {}, is not built in", self.name))
        }
    }

    pub(crate) fn is_vetted(&self) -> bool {
        let is_plain = self.word("+pm=").is_none() && self.word("+axis=").is_none();
        // proj4rs has these on an ellipsoid only as PROJ does.
        let is_sphere = self.word("+R=").is_some() || self.word("+a=").is_some_and(|it| Some(it) == self.word("+b="));
        let method = self.word("+proj=").unwrap_or_default();
        is_plain && VETTED.contains(&method) && (!is_sphere || method == "merc") && self.definition(None).is_ok()
    }

    /// The definition by which a layer is placed as it is read, which nearly always is the one that it keeps.
    pub(crate) fn usual(&self) -> Option<String> {
        self.definition(None).ok().filter(|_| self.is_vetted() && self.shift().is_some())
    }

    pub(crate) fn is_angular(&self) -> bool {
        let by_keyword = || ["GEOGCS", "GEOGCRS", "GEODCRS"].iter().any(|it| self.text.starts_with(it));
        self.word("+proj=").map_or_else(by_keyword, |it| it == "longlat" || it == "latlong")
            || self.description.as_ref().is_some_and(Description::is_angular)
    }

    /// Metres, or degrees if it is angular, to a unit of its coordinates.
    pub(crate) fn unit(&self) -> f64 {
        self.stated_unit().unwrap_or(1.0)
    }

    pub(crate) fn stated_unit(&self) -> Option<f64> {
        let by_definition = || Proj::from_proj_string(self.definition.as_deref().ok()?).ok().map(|it| it.to_meter());
        let by_wkt = || Wkt::parse(&self.text).filter(|_| !self.is_angular())?.length_unit();
        let unit = self.description.as_ref().map(Description::unit).or_else(by_definition).or_else(by_wkt);
        unit.filter(|unit| unit.is_finite() && *unit > 0.0)
    }

    fn word(&self, key: &str) -> Option<&str> {
        self.definition.as_deref().ok()?.split_whitespace().find_map(|word| word.strip_prefix(key))
    }
}

/// The code of a CRS, then that of its heights, from `EPSG:3067+3900` or any of OGC's URNs and addresses.
fn codes(text: &str) -> Option<Vec<String>> {
    let mut codes = Vec::new();
    for part in text.split([',', '+', '&']).filter(|part| !part.ends_with(":crs")) {
        let code = part.rsplit([':', '/', '#']).next()?;
        let authority = ["ESRI", "IGNF"].into_iter().find(|it| part.to_uppercase().contains(it)).unwrap_or("EPSG");
        let is_code = |it: char| it.is_ascii_digit() || (authority == "IGNF" && it.is_ascii_alphabetic());
        codes.push(match code {
            _ if code.starts_with("CRS84") => format!("EPSG:{WGS_84}"),
            _ if !code.is_empty() && code.chars().all(is_code) => format!("{authority}:{code}"),
            _ => return None,
        });
    }
    Some(codes).filter(|codes| !codes.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_code_is_read_and_an_address_is_none() {
        for text in ["urn:ogc:def:crs,crs:EPSG::3067,crs:EPSG::3900", "EPSG:3067+3900"] {
            assert_eq!(codes(text).unwrap(), ["EPSG:3067", "EPSG:3900"]);
        }
        assert_eq!(codes("urn:ogc:def:crs:OGC:1.3:CRS84").unwrap(), ["EPSG:4326"]);
        assert_eq!(codes("/some/file.prj"), None);
    }

    #[test]
    fn two_datums_on_one_ellipsoid_are_two() {
        let [old, new, geographic] = ["EPSG:28355", "EPSG:7855", "EPSG:4283"].map(|it| System::of(it).unwrap());
        assert!(!old.is_same_as(&new) && !old.has_datum_of(&new));
        assert!(old.has_datum_of(&geographic) && !old.is_same_as(&geographic));
    }
}

//! What a CRS says of heights.

use super::identify::plain;
use super::wkt::Wkt;

pub(crate) const FOOT_M: f64 = 0.3048;
pub(crate) const US_FOOT_M: f64 = 1200.0 / 3937.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vertical {
    /// What heights are measured from; empty if only their unit is stated.
    pub(crate) datum: String,
    /// Negative for depths.
    pub(crate) unit_m: f64,
}

impl Vertical {
    pub(super) fn of_wkt(text: &str) -> Option<Self> {
        // Esri writes it after the horizontal system, and not within a compound one.
        let wkt = Wkt::parse(&text[["VERT_CS[", "VERTCS[", "VERTCRS["].iter().find_map(|it| text.find(it))?..])
            .or_else(|| Wkt::parse(text))?;
        let wkt = ["VERT_CS", "VERTCS", "VERTCRS"].iter().find_map(|keyword| wkt.find(keyword))?;
        let datum = ["VERT_DATUM", "VDATUM", "DATUM"].iter().find_map(|keyword| wkt.child(keyword));
        let is_down = |it: &Wkt| {
            it.values.iter().any(|word| word.eq_ignore_ascii_case("down"))
                || (it.name() == "Direction" && it.number(1).is_some_and(|sign| sign < 0.0))
        };
        let sign = if wkt.children.iter().any(is_down) { -1.0 } else { 1.0 };
        let unit = wkt.length_unit().filter(|unit| unit.is_finite() && *unit > 0.0).unwrap_or(1.0);
        Some(Self { datum: datum.unwrap_or(wkt).name().replace('_', " "), unit_m: sign * unit })
    }

    /// Without GDAL, a code stands for its own datum, so that two codes are never taken for one.
    pub(super) fn of_code(code: &str) -> Self {
        crate::gdal::wkt(code).and_then(|wkt| Self::of_wkt(&wkt)).unwrap_or_else(|| {
            let unit_m = match code {
                "EPSG:5702" | "EPSG:6360" => US_FOOT_M,
                "EPSG:8228" => FOOT_M,
                _ => 1.0,
            };
            Self { datum: code.to_owned(), unit_m }
        })
    }

    pub(super) fn of_proj(definition: &str) -> Option<Self> {
        let unit_m = match definition.split_whitespace().find_map(|word| word.strip_prefix("+vunits="))? {
            "ft" => FOOT_M,
            "us-ft" => US_FOOT_M,
            _ => 1.0,
        };
        Some(Self { datum: String::new(), unit_m })
    }

    pub(crate) fn has_datum_of(&self, other: &Self) -> bool {
        plain(&self.datum) == plain(&other.datum)
    }
}

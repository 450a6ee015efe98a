//! Chooses how each version of a layer gets to the globe, so that no difference comes of the way itself.

use super::system::System;
use crate::gdal::{self, LON_LAT};

/// A program, with the package that has it.
type Program = (&'static str, &'static str);
const GDAL: Program = ("gdaltransform", "GDAL");
const PROJ: Program = ("projinfo", "PROJ");

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    /// Each pair of systems that PROJ takes the coordinates from and to, first.
    pub(crate) through_gdal: Vec<[String; 2]>,
    pub(crate) end: End,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum End {
    /// By this PROJ string.
    BuiltIn(String),
    /// Nothing says where on the globe it is. Its plane is laid on the equator, with so many metres to a unit.
    Plane(f64),
    /// Its angles are taken as they are, with so many degrees to a unit.
    Angles(f64),
}

/// A version's system, with a longitude in the layer if that is known yet.
pub(crate) type Side<'s> = (&'s System, Option<f64>);

impl Route {
    fn built_in(definition: String) -> Self {
        Self { through_gdal: Vec::new(), end: End::BuiltIn(definition) }
    }

    fn by_gdal(from: &str) -> Self {
        Self { through_gdal: vec![[from.to_owned(), LON_LAT.to_owned()]], end: End::Angles(1.0) }
    }

    /// For a layer that is compared with none, or with one in the same system. An error of its datum is then harmless.
    pub(crate) fn alone(system: &System, towgs84: Option<&str>) -> Self {
        let given = towgs84.filter(|_| !system.is_on_wgs84()).and_then(|shift| Self::shifted(system, shift).ok());
        given.or_else(|| system.usual().map(Self::built_in)).unwrap_or_else(|| match system.definition(None) {
            _ if gdal::can_place(&system.text) => Self::by_gdal(&system.text),
            Ok(definition) => Self::built_in(definition),
            Err(_) if system.is_angular() => Self { through_gdal: Vec::new(), end: End::Angles(system.unit()) },
            Err(_) => Self { through_gdal: Vec::new(), end: End::Plane(system.unit()) },
        })
    }

    /// By the shift that the profile gives.
    fn shifted(system: &System, towgs84: &str) -> Result<Self, String> {
        let shift = format!("+towgs84={towgs84}");
        match system.definition(Some(&shift)) {
            Ok(definition) if system.is_vetted() => Ok(Self::built_in(definition)),
            Ok(definition) if gdal::is_installed() => Ok(Self::by_gdal(&definition)),
            _ => Err(format!("`reader.towgs84` cannot be applied to {}. Export it in another CRS.", system.name)),
        }
    }

    /// For the baseline and the candidate.
    pub(crate) fn of_both(sides: [Side; 2], towgs84: Option<&str>) -> Result<[Self; 2], String> {
        let [before, after] = sides.map(|(system, _)| system);
        let own = Self::alone(before, towgs84);
        if before.is_same_as(after) {
            return Ok([own.clone(), own]);
        }
        let are_vetted = before.is_vetted() && after.is_vetted();
        if before.has_datum_of(after) && are_vetted {
            let given = towgs84.filter(|_| !before.is_on_wgs84()).map(|shift| format!("+towgs84={shift}"));
            // Of two spellings of WGS 84, neither needs the other's.
            let shift = given.or_else(|| before.shift()).unwrap_or_default();
            let shift = Some(&*shift).filter(|_| !before.is_on_wgs84());
            return Ok([Self::built_in(before.definition(shift)?), Self::built_in(after.definition(shift)?)]);
        }

        // The side that is further from WGS 84 is the one that a shift is for.
        let remote = usize::from(after.remoteness() > before.remoteness());
        let [(far, far_longitude), (near, near_longitude)] = [sides[remote], sides[1 - remote]];
        let in_order = |of_far, of_near| if remote == 0 { [of_far, of_near] } else { [of_near, of_far] };
        let sure = |system: &System, longitude| system.usual().filter(|_| system.has_sure_shift(longitude));
        let (of_far, of_near) = (sure(far, far_longitude), sure(near, near_longitude));
        if let Some(shift) = towgs84.filter(|_| !far.has_datum_of(near)) {
            let of_near =
                of_near.map(Self::built_in).or_else(|| gdal::is_installed().then(|| Self::by_gdal(&near.text)));
            return Ok(in_order(Self::shifted(far, shift)?, of_near.ok_or_else(|| needs(GDAL, near, far))?));
        }
        let is_hub = near.is_on_wgs84() || (near.has_own_shift && far.has_own_shift);
        match (of_far, of_near) {
            (Some(of_far), Some(of_near)) if is_hub => Ok(in_order(Self::built_in(of_far), Self::built_in(of_near))),
            _ if !gdal::is_installed() => Err(needs(GDAL, before, after)),
            _ => {
                ensure_a_way(far, near)?;
                let of_near = Self::alone(near, None);
                let mut of_far = of_near.clone();
                of_far.through_gdal.insert(0, [far.text.clone(), near.text.clone()]);
                Ok(in_order(of_far, of_near))
            }
        }
    }
}

/// GDAL takes two datums for one, without a word, if PROJ knows no way between them.
fn ensure_a_way(from: &System, to: &System) -> Result<(), String> {
    if from.has_datum_of(to) || gdal::knows_a_way(&from.text, &to.text).ok_or_else(|| needs(PROJ, from, to))? {
        return Ok(());
    }
    Err(format!(
        "PROJ knows no way from the datum of {} to that of {}. Export both in one CRS, or give the shift as \
         `reader.towgs84`.",
        from.name, to.name
    ))
}

fn needs((program, package): Program, one: &System, other: &System) -> String {
    format!(
        "to compare {} with {} takes {package}'s `{program}`, which is not installed. Install {package}, export both in \
         one CRS, or give the shift of the datum as `reader.towgs84`.",
        one.name, other.name
    )
}

//! Where a picture lies on the ground, for the domain that compares its pixels.

use std::path::{Path, PathBuf};

use imvar_api::feature::{Field, FieldKind};
use imvar_api::{Affine, Point, Role, Settings};
use imvar_engine::Header;

use super::definition::{self, NO_CRS, fall_back_on};
use super::statements::Statements;
use super::{GEOTIFF, NAME, Result, beside, tags};
use crate::cell::Cell;
use crate::crs::{Stated, System};
use crate::draft::Plan;
use crate::map::Map;
use crate::options::Options;
use crate::shape::Shape;

/// What a picture's GeoTIFF tags, `.aux.xml`, world file and `.prj` say of its place.
pub struct Georeference {
    /// From the corners of pixels, by column and row, to the CRS.
    pub place: Affine,
    /// `None` if nothing says what it is.
    system: Option<System>,
}

/// The files beside a picture that are read with it: all, or those that a copy cannot do without.
pub fn picture_parts(path: &Path, only_essential: bool) -> Vec<PathBuf> {
    if only_essential { beside::essential_parts(path) } else { beside::parts(path) }
}

impl Georeference {
    /// `None` if the picture has no place. `assumed` is the CRS of one that states none. What its GeoKeys and sidecars say
    /// besides goes into `header`.
    pub fn of(path: &Path, size: [u32; 2], assumed: Option<&str>, header: &mut Header) -> Result<Option<Self>> {
        let mut all = beside::aux_xml(path)?;
        let own = definition::open(path).ok().map(|mut tiff| tags::placement(&mut tiff, false, path)).transpose()?;
        for (source, statements) in own.map(|own| ("the tags", own)).into_iter().chain(beside::world_files(path)?) {
            fall_back_on(&mut all, statements, source, size);
        }
        let Statements { place, crs, items } = all;
        items.without_roles().state(1, |_| true, header);
        beside::state(path, beside::MASK, header).and_then(|()| beside::state_unread(path, header))?;
        let Some(place) = place.filter(|place| place.is_finite() && place.determinant() != 0.0) else {
            return Ok(None);
        };
        let is_stated = crs.is_some() || assumed.is_some();
        let system = is_stated.then(|| System::new(&crs.unwrap_or(Stated::Nothing), assumed)).transpose()?;
        Ok(Some(Self { place, system }))
    }

    /// Fails if a CRS that a user has given cannot be used.
    pub fn check_crs(crs: &str) -> Result<()> {
        System::new(&Stated::Nothing, Some(crs)).map(drop)
    }

    /// What two pictures' systems are called, if they are not the same. `None` stands for one that is not stated.
    pub fn differing_systems(both: [&Self; 2]) -> Option<[Option<&str>; 2]> {
        match both.map(|own| own.system.as_ref()) {
            [Some(old), Some(new)] if old.is_same_as(new) => None,
            [Some(old), Some(new)] if old.name == new.name => Some([Some(&old.text), Some(&new.text)]),
            [None, None] => None,
            systems => Some(systems.map(|system| Some(system?.name.as_str()))),
        }
    }

    /// The area of a pixel in the plane of the CRS. With none, it is in metres unless its numbers could be degrees.
    pub fn pixel_m2(&self) -> Option<f64> {
        let system =
            self.system.clone().or_else(|| System::of(NO_CRS).ok().filter(|_| !definition::may_be_degrees(self.place)));
        system
            .filter(|system| !system.is_angular())
            .map(|system| self.place.determinant().abs() * system.unit().powi(2))
    }

    /// Takes lines from pixels to longitude and latitude. `None` if the CRS is unknown, or does not cover them.
    pub fn to_globe(&self, lines: &[Vec<Point>]) -> Option<Vec<Vec<Point>>> {
        let options = Options { key: vec![NAME.to_owned()], ..Options::new(&Settings::default()).ok()? };
        let (crs, fields) =
            (Stated::Text(self.system.as_ref()?.text.clone()), vec![Field::new(NAME, FieldKind::Unknown)]);
        let mut map = Map::new(GEOTIFF, &[""], &options).ok()?;
        let (mut features, mut shape) = (map.layer("", Some(crs), fields).ok()?, Shape::default());
        for (line, id) in lines.iter().zip(0..) {
            shape.clear();
            let placed = line.iter().map(|&pixel| self.place * pixel);
            shape.start(Role::LINE).extend(placed.map(|Point { x, y }| [x, y, f64::NAN, f64::NAN]));
            features.add(id, &[(0, Cell::Owned(id.to_string()))], &shape).ok()?;
        }
        let draft = map.finish().ok()?;
        let (plan, anchor) = (Plan::alone(&draft, &options), draft.anchor().unwrap_or_default());
        let scene = draft.place(&plan, anchor).ok().filter(|scene| scene.map().unplaced.is_empty())?;
        Some(scene.objects().map(|line| line.paths().flat_map(|path| path.points()).collect()).collect())
    }
}

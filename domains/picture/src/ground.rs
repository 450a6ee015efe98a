//! From a picture's pixels to the ground.

use std::f64::consts::PI;

use imvar_api::Point;
use imvar_cartography::Georeference;

pub(crate) enum Ground {
    Georeferenced(Box<Georeference>),
    /// Web Mercator, with so many pixels around the equator.
    Tiled(f64),
}

impl Ground {
    /// Longitudes and latitudes, if the picture's place on the globe is known.
    pub(crate) fn to_globe(&self, lines: &[Vec<Point>]) -> Option<Vec<Vec<Point>>> {
        match self {
            Self::Georeferenced(place) => place.to_globe(lines),
            Self::Tiled(width) => {
                let latitude = |y: f64| (PI * (1.0 - 2.0 * y / width)).sinh().atan().to_degrees();
                let placed = |pixel: &Point| Point::new(360.0 * pixel.x / width - 180.0, latitude(pixel.y));
                Some(lines.iter().map(|line| line.iter().map(placed).collect()).collect())
            }
        }
    }

    /// The area of a pixel, for a picture that has a scale and no known place.
    pub(crate) fn pixel_m2(&self) -> Option<f64> {
        if let Self::Georeferenced(place) = self { place.pixel_m2() } else { None }
    }
}

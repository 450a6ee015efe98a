//! What is known of a picture, and of the patches in which two versions of it differ.
//!
//! A picture alone has no objects. Where two are compared, both scenes have an object for each changed [`Patch`], and
//! those are paired. Coordinates are the baseline's pixels, from its top left corner.

use std::fmt;

use kurbo::Point;

use crate::{Object, ObjectBuilder, Scene, SceneBuilder, Value};

/// The `field` of a finding whose `old` and `new` are the two columns of a table of colours.
pub const COLOURS: &str = "colours";

/// What a pixel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Colour {
    /// Red, green and blue.
    Solid([u8; 3]),
    /// Whatever lies under the picture.
    Transparent,
}

impl Colour {
    /// Reads it as it is [displayed](fmt::Display).
    pub fn parse(text: &str) -> Option<Self> {
        if text == "transparent" {
            return Some(Self::Transparent);
        }
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6)?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(Self::Solid([red, green, blue]))
    }
}

/// As in CSS: `#aad3df`, or `transparent`.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Solid([red, green, blue]) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
            Self::Transparent => f.write_str("transparent"),
        }
    }
}

/// Neighbouring pixels that changed, as one version has them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    /// Left, top, right and bottom.
    pub bounds: [f64; 4],
    /// How many pixels changed.
    pub area_px: f64,
    /// The colour that changed most.
    pub colour: Colour,
    /// The mean step between neighbouring pixels, of 255. The version with more of it has more drawn there.
    pub detail: f64,
    /// Its area on the ground, if the picture's scale is known.
    pub area_m2: Option<f64>,
    /// The longitude and latitude of its middle, if the picture's place is known. It then has [`Role::GROUND`] paths.
    ///
    /// [`Role::GROUND`]: crate::Role::GROUND
    pub place: Option<Point>,
}

impl Patch {
    const BOUNDS: [&str; 4] = ["x0", "y0", "x1", "y1"];

    /// The patch that an object is, if it is one.
    pub fn of(object: Object) -> Option<Self> {
        if object.space() != crate::Space::PIXELS {
            return None;
        }
        let number = |key| object.attribute(key)?.as_number();
        let [left, top, right, bottom] = Self::BOUNDS.map(number);
        Some(Self {
            bounds: [left?, top?, right?, bottom?],
            area_px: number("area_px")?,
            colour: Colour::parse(object.attribute("colour")?.as_text()?)?,
            detail: number("detail")?,
            area_m2: number("area_m2"),
            place: number("longitude").zip(number("latitude")).map(Point::from),
        })
    }

    /// Gives an object its attributes.
    pub fn describe(&self, object: &mut ObjectBuilder) {
        Self::BOUNDS.into_iter().zip(self.bounds).for_each(|(key, edge)| _ = object.attribute(key, edge));
        object.attribute("area_px", self.area_px).attribute("colour", self.colour.to_string().as_str());
        object.attribute("detail", self.detail);
        self.area_m2.map(|area| object.attribute("area_m2", area));
        self.place.map(|place| object.attribute("longitude", place.x).attribute("latitude", place.y));
    }
}

/// A colour that became another wherever it was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recolouring {
    /// In the baseline.
    pub old: Colour,
    /// In the candidate.
    pub new: Colour,
}

/// What is known of a picture as a whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// Its width and height in pixels; of a tile set, those of a tile.
    pub size: [f64; 2],
    /// How many tiles it has, if it is a tile set.
    pub tile_count: Option<f64>,
    /// Of a candidate: the edges of its frame, in the baseline's pixels. A tile set has none.
    pub frame: Option<[f64; 4]>,
    /// Of a candidate: how far right and down its content lies from the baseline's.
    pub shift_px: [f64; 2],
    /// Of a candidate: how many of its pixels span one of the baseline's.
    pub scale: f64,
    /// Of a candidate: the table of a restyle, with the colour that covers most first.
    pub restyle: Vec<Recolouring>,
    /// Of a candidate: the share of the picture that has those colours, from 0 to 1.
    pub restyled_share: f64,
    /// Of a candidate: how many changed pixels are in no patch, since there are too many.
    pub unlisted_px: f64,
}

impl Picture {
    const FRAME: [&str; 4] = ["frame_x0", "frame_y0", "frame_x1", "frame_y1"];
    const RECOLOURED: &str = "recoloured";

    /// What a scene says of its picture. All is 0 or empty if it is none.
    pub fn of(scene: &Scene) -> Self {
        let stated = |key: &str| scene.attributes().find(|(own, _)| *own == key)?.1.as_number();
        let number = |key| stated(key).unwrap_or_default();
        let recolouring = |(key, value): (&str, Value)| {
            let (old, new) = value.as_text().filter(|_| key == Self::RECOLOURED)?.split_once(' ')?;
            Some(Recolouring { old: Colour::parse(old)?, new: Colour::parse(new)? })
        };
        Self {
            size: ["width_px", "height_px"].map(number),
            tile_count: stated("tile_count"),
            frame: stated(Self::FRAME[0]).map(|_| Self::FRAME.map(number)),
            shift_px: ["shift_x_px", "shift_y_px"].map(number),
            scale: number("scale"),
            restyle: scene.attributes().filter_map(recolouring).collect(),
            restyled_share: number("restyled_share"),
            unlisted_px: number("unlisted_px"),
        }
    }

    /// Gives a scene its attributes.
    pub fn describe(&self, scene: &mut SceneBuilder) {
        scene.attribute("width_px", self.size[0]).attribute("height_px", self.size[1]);
        self.tile_count.map(|count| scene.attribute("tile_count", count));
        for (key, edge) in self.frame.into_iter().flat_map(|frame| Self::FRAME.into_iter().zip(frame)) {
            scene.attribute(key, edge);
        }
        scene.attribute("shift_x_px", self.shift_px[0]).attribute("shift_y_px", self.shift_px[1]);
        scene.attribute("scale", self.scale);
        for Recolouring { old, new } in &self.restyle {
            scene.attribute(Self::RECOLOURED, format!("{old} {new}").as_str());
        }
        scene.attribute("restyled_share", self.restyled_share).attribute("unlisted_px", self.unlisted_px);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Space;

    #[test]
    fn a_scene_gives_back_what_it_was_told() {
        let restyle = vec![Recolouring { old: Colour::Transparent, new: Colour::Solid([0, 10, 255]) }];
        let frame = Some([0.0, -1.0, 8.0, 9.0]);
        let picture = Picture { size: [8.0, 10.0], frame, shift_px: [0.0, 1.0], restyle, ..Picture::default() };
        let (colour, place) = (Colour::Solid([1, 2, 3]), Some(Point::new(25.0, 60.0)));
        let patch = Patch { bounds: [1.0, 2.0, 3.0, 4.0], area_px: 3.0, colour, detail: 0.5, area_m2: None, place };
        let mut scene = SceneBuilder::new(Space::PIXELS, "png");
        picture.describe(&mut scene);
        patch.describe(&mut scene.object("patch 1"));
        let scene = scene.finish();
        assert_eq!((Picture::of(&scene), Patch::of(scene.object(0))), (picture, Some(patch)));
    }
}

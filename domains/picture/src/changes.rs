//! What differs between two versions, and the scenes that say so.

use geo::{Coord, Rect, unary_union};
use imvar_api::picture::{self, Colour};
use imvar_api::{Point, Role, Scene, SceneBuilder, Space};
use imvar_engine::Header;
use imvar_geometry::globe;
use imvar_pixels::Rgb;
use imvar_pixels::compare::{CELL_PX, Recolouring};
use imvar_pixels::patches::Patch;

use crate::ground::Ground;
use crate::options::Options;

/// Nobody looks at more, and the others are added up.
const MOST_PATCHES: usize = 1000;
/// A patch with more runs of cells is outlined by its box.
const MOST_OUTLINED_RUNS: usize = 2000;
/// Of a restyle. Shaded relief has hundreds, which say nothing more.
const MOST_COLOURS: usize = 64;

/// What is known of one version as a whole.
pub(crate) struct Version {
    format: &'static str,
    pub(crate) picture: picture::Picture,
    pub(crate) header: Header,
}

/// Patches on one grid: those of a picture, or of one zoom level.
pub(crate) struct Layer {
    pub(crate) name: String,
    pub(crate) patches: Vec<Patch>,
    /// How many of the baseline's pixels one of the grid is wide and high.
    pub(crate) pixel_size: [f64; 2],
    pub(crate) ground: Option<Ground>,
}

pub(crate) struct Changes {
    pub(crate) versions: [Version; 2],
    pub(crate) layers: Vec<Layer>,
    pub(crate) restyle: Vec<Recolouring>,
    /// How many pixels were compared, as the restyle counts them.
    pub(crate) pixels: u64,
    /// Changed pixels that are in no patch.
    pub(crate) unlisted_px: f64,
}

/// A patch in the baseline's pixels, and on the ground.
struct Placed<'l> {
    layer: &'l Layer,
    patch: &'l Patch,
    bounds: [f64; 4],
    outlines: Vec<Vec<Point>>,
    on_ground: Vec<Vec<Point>>,
    place: Option<Point>,
    pixel_m2: Option<f64>,
}

impl Version {
    pub(crate) fn new(format: &'static str, size: [u32; 2], header: Header) -> Self {
        Self {
            format,
            picture: picture::Picture { size: size.map(f64::from), scale: 1.0, ..Default::default() },
            header,
        }
    }

    pub(crate) fn scene(&self) -> SceneBuilder {
        let mut scene = SceneBuilder::new(Space::PIXELS, self.format);
        self.picture.describe(&mut scene);
        self.header.write_to(&mut scene);
        scene
    }
}

impl Changes {
    pub(crate) fn into_scenes(mut self, options: &Options) -> [Scene<'static>; 2] {
        let mut placed: Vec<_> = self.layers.iter().flat_map(Layer::placed).collect();
        placed.retain(|patch| !options.ignored_ground.iter().any(|&bounds| patch.lies_within(bounds)));
        placed.sort_by(|a, b| b.area_px().total_cmp(&a.area_px()));
        let unlisted = placed.split_off(placed.len().min(MOST_PATCHES));
        let unplaced =
            self.layers.iter().flat_map(|layer| layer.patches.iter().skip(MOST_PATCHES).map(|it| layer.area_px(it)));

        let candidate = &mut self.versions[1].picture;
        candidate.unlisted_px =
            unlisted.iter().map(Placed::area_px).chain(unplaced).fold(self.unlisted_px, |a, b| a + b);
        candidate.restyled_share =
            self.restyle.iter().map(|it| it.pixels).sum::<u64>() as f64 / self.pixels.max(1) as f64;
        candidate.restyle.extend(self.restyle.iter().take(MOST_COLOURS).map(|recolouring| {
            let [old, new] = recolouring.colours.map(colour);
            picture::Recolouring { old, new }
        }));
        [0, 1].map(|side| {
            let mut scene = self.versions[side].scene();
            placed
                .iter()
                .zip(1..)
                .for_each(|(patch, number)| patch.write(side, &format!("patch {number}"), &mut scene));
            scene.finish()
        })
    }
}

fn colour(shown: Option<Rgb>) -> Colour {
    shown.map_or(Colour::Transparent, Colour::Solid)
}

impl Layer {
    fn area_px(&self, patch: &Patch) -> f64 {
        (patch.pixels as f64 * self.pixel_size[0] * self.pixel_size[1]).round()
    }

    /// Its heaviest patches.
    fn placed(&self) -> Vec<Placed<'_>> {
        let mut placed: Vec<_> = self.patches.iter().take(MOST_PATCHES).map(|patch| Placed::new(self, patch)).collect();
        let Some(ground) = self.ground.as_ref().filter(|_| !placed.is_empty()) else { return placed };
        // Each patch's middle, a pixel across from that and one down, and then its outlines.
        let lines = placed.iter().flat_map(|Placed { bounds: [left, top, right, bottom], outlines, .. }| {
            let middle = Point::new(left.midpoint(*right), top.midpoint(*bottom));
            [vec![middle, middle + (1.0, 0.0)], vec![middle, middle + (0.0, 1.0)]]
                .into_iter()
                .chain(outlines.iter().cloned())
        });
        let mut lines = ground.to_globe(&lines.collect::<Vec<_>>()).unwrap_or_default().into_iter();
        for patch in &mut placed {
            let [across, down] = [(); 2].map(|()| lines.next().and_then(|line| Some((*line.first()?, *line.last()?))));
            let step = |(from, to)| globe::offset(from, to);
            patch.place = across.map(|(middle, _)| Point::new(globe::near(middle.x, 0.0), middle.y));
            patch.pixel_m2 = across
                .zip(down)
                .map(|(across, down)| step(across).cross(step(down)).abs())
                .or_else(|| ground.pixel_m2());
            patch.on_ground = lines.by_ref().take(patch.outlines.len()).collect();
        }
        placed
    }
}

impl<'l> Placed<'l> {
    fn new(layer: &'l Layer, patch: &'l Patch) -> Self {
        let ([left, top, right, bottom], [width, height]) = (patch.bounds, layer.pixel_size);
        let corner =
            |x: u64, y: u64| Coord::from(((x.clamp(left, right) - left) as f64, (y.clamp(top, bottom) - top) as f64));
        let area = if patch.runs.len() > MOST_OUTLINED_RUNS {
            Rect::new(corner(left, top), corner(right, bottom)).into()
        } else {
            let runs =
                patch.runs.iter().map(|(y, run)| Rect::new(corner(run.start, *y), corner(run.end, y + CELL_PX as u64)));
            unary_union(&runs.map(Rect::to_polygon).collect::<Vec<_>>())
        };
        let scaled =
            |own: &Coord| Point::new((own.x.round() + left as f64) * width, (own.y.round() + top as f64) * height);
        let outlines = area.iter().map(|polygon| polygon.exterior().coords().map(scaled).collect()).collect();
        let bounds = [(left, width), (top, height), (right, width), (bottom, height)]
            .map(|(edge, size)| (edge as f64 * size).round());
        Self { layer, patch, bounds, outlines, on_ground: Vec::new(), place: None, pixel_m2: None }
    }

    fn area_px(&self) -> f64 {
        self.layer.area_px(self.patch)
    }

    fn lies_within(&self, [west, south, east, north]: [f64; 4]) -> bool {
        let is_within = |corner: &Point| (west..=east).contains(&corner.x) && (south..=north).contains(&corner.y);
        !self.on_ground.is_empty() && self.on_ground.iter().flatten().all(is_within)
    }

    fn write(&self, side: usize, name: &str, scene: &mut SceneBuilder) {
        let (mut object, area_px) = (scene.object(name), self.area_px());
        let (colour, detail) = (colour(self.patch.colours[side]), self.patch.detail[side]);
        let area_m2 = self.pixel_m2.map(|pixel| pixel * area_px);
        picture::Patch { bounds: self.bounds, area_px, colour, detail, area_m2, place: self.place }
            .describe(object.layer(&self.layer.name));
        for (role, rings) in [(Role::OUTLINE, &self.outlines), (Role::GROUND, &self.on_ground)] {
            rings.iter().for_each(|ring| _ = object.path(role, ring.iter().copied()));
        }
    }
}

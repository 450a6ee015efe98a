//! A picture in one file.

use std::collections::HashSet;
use std::path::Path;

use imvar_api::Point;
use imvar_cartography::Georeference;
use imvar_engine::{Header, WORTH_A_THREAD_BYTES};
use imvar_pixels::decode::{self, Facts, Format, Source};
use imvar_pixels::{Picture, compare, patches};

use crate::Fault;
use crate::changes::{Changes, Layer, Version};
use crate::ground::Ground;
use crate::options::Options;

/// Two such pictures take 600 MB.
const MOST_PIXELS: u64 = 100_000_000;

pub(crate) struct Decoded {
    pub(crate) picture: Picture,
    pub(crate) facts: Facts,
}

impl Decoded {
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        Self::of(Source::open(path)).map_err(|error| match error {
            decode::Error::TooManyPixels(_) => format!(
                "{}. Cut it into tiles. If it is a GeoTIFF, --profile cartography compares it cell by cell.",
                decode::Error::TooManyPixels(MOST_PIXELS)
            ),
            other => other.to_string(),
        })
    }

    pub(crate) fn of(source: Result<Source, decode::Error>) -> Result<Self, decode::Error> {
        let mut source = source?;
        source.facts.ensure_at_most(MOST_PIXELS)?;
        Ok(Self { picture: Picture::decode(&mut source)?, facts: source.facts })
    }

    /// With its place, if it has one.
    fn version(&self, path: &Path, options: &Options) -> Result<(Version, Option<Georeference>), String> {
        let (mut header, size) = (Header::default(), self.picture.size());
        for other in &self.facts.others {
            header.state(&other.name, other.value.as_str());
            if !other.may_show {
                header.make_incidental(&other.name);
            }
        }
        let place = Georeference::of(path, size, options.crs.as_deref(), &mut header)?;
        Ok((Version::new(self.facts.format.name(), size, header), place))
    }
}

pub(crate) fn read(path: &Path, options: &Options) -> Result<Version, String> {
    Ok(Decoded::open(path)?.version(path, options)?.0)
}

pub(crate) fn compare(paths: [&Path; 2], options: &Options) -> Result<Changes, Fault> {
    let open = |side: usize| {
        let read = Decoded::open(paths[side]).and_then(|own| Ok((own.version(paths[side], options)?, own)));
        read.map_err(|why| (side, why))
    };
    let is_large = paths[0].metadata().is_ok_and(|file| file.len() > 4 * WORTH_A_THREAD_BYTES);
    let (before, after) = if is_large { rayon::join(|| open(0), || open(1)) } else { (open(0), open(1)) };
    let (((old, old_place), before), ((new, new_place), after)) = (before?, after?);
    let mut versions = [old, new];
    let frame = frame_on_the_ground([old_place.as_ref(), new_place.as_ref()], after.picture.size(), &mut versions);
    let facts = [before.facts, after.facts];
    let harmless = compare::Options {
        most_shift_px: options.shift_px,
        tolerance: options.tolerance(facts.iter().any(|facts| facts.is_lossy)),
        ignored: &options.ignored,
        frame,
        is_on_white: facts.iter().any(|facts| facts.format == Format::Jpeg),
    };
    let difference = compare::compare([before.picture, after.picture], &harmless);

    let candidate = &mut versions[1].picture;
    (candidate.frame, candidate.shift_px) = (Some(difference.frame), difference.shift);
    candidate.scale = candidate.size[0] / (difference.frame[2] - difference.frame[0]);
    let layer = Layer {
        name: String::new(),
        patches: patches::gather(difference.cells, options.noise),
        pixel_size: difference.pixel_size,
        ground: old_place.map(|place| Ground::Georeferenced(Box::new(place))),
    };
    let (restyle, pixels) = (difference.restyle, difference.pixels);
    Ok(Changes { versions, layers: vec![layer], restyle, pixels, unlisted_px: 0.0 })
}

/// The candidate's edges in the baseline's pixels, if both are placed and their grids run the same way. Any other
/// difference between their places is stated in their headers.
fn frame_on_the_ground(
    places: [Option<&Georeference>; 2],
    size: [u32; 2],
    versions: &mut [Version; 2],
) -> Option<[f64; 4]> {
    /// A corner that is no further from its place, in pixels, is only rounded.
    const ROUNDING_PX: f64 = 0.1;
    let mut state = |name: &str, values: [Option<String>; 2]| {
        for (version, value) in versions.iter_mut().zip(values) {
            value.into_iter().for_each(|value| version.header.state(name, value.as_str()));
        }
    };
    let frame = places[0].zip(places[1]).and_then(|(old, new)| {
        if let Some(systems) = Georeference::differing_systems([old, new]) {
            state("the CRS", systems.map(|name| name.map(str::to_owned)));
            if systems.iter().all(Option::is_some) {
                return None;
            }
        }
        let [width, height] = size.map(f64::from);
        let [first, across, down] = [(0.0, 0.0), (width, 0.0), (0.0, height)]
            .map(|corner| old.place.inverse() * new.place * Point::from(corner));
        let is_upright = (across.y - first.y).abs().max((down.x - first.x).abs()) <= ROUNDING_PX;
        let rounded = |edge: f64| if (edge - edge.round()).abs() <= ROUNDING_PX { edge.round() } else { edge };
        let frame @ [left, top, right, bottom] = [first.x, first.y, across.x, down.y].map(rounded);
        (is_upright && left < right && top < bottom && frame.iter().all(|edge| edge.abs() < 1e9)).then_some(frame)
    });
    if frame.is_none() {
        let coefficients = |own: &Georeference| own.place.as_coeffs().map(|number| number.to_string()).join(", ");
        state("the place on the ground", places.map(|place| place.map(coefficients)));
    }
    frame
}

/// Smoothed edges have dozens of shades, and few masks have that many labels.
pub(crate) fn has_many_shades(path: &Path) -> bool {
    const FEW: usize = 32;
    /// To decode a larger raster for a word of advice would take several times as long as to compare it.
    const MOST_PIXELS: u64 = 16_000_000;
    Source::open(path).is_ok_and(|source| source.facts.ensure_at_most(MOST_PIXELS).is_ok())
        && Decoded::open(path).is_ok_and(|own| own.picture.sampled_colours().collect::<HashSet<_>>().len() > FEW)
}

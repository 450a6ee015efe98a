//! The parts of a version that a page shows: the whole of it, reduced if it is large, and what is around its patches.

use std::collections::BTreeSet;
use std::path::Path;

use imvar_api::Comparison;
use imvar_api::picture::{Patch, Picture as Facts};
use imvar_engine::Plate;
use imvar_pixels::Picture;

use crate::file::Decoded;
use crate::options::Options;
use crate::tiles::{self, Place, TileSet};

/// A larger picture is reduced to this, and has close-ups of its first patches.
const LONGEST_SIDE: f64 = 2048.0;
const CLOSE_UPS: usize = 24;
const CLOSE_UP_PX: u32 = 512;
/// Of each version of a set. Of one patch, it shows the tiles up to so many from its middle.
const MOST_TILES: usize = 200;
const REACH_TILES: u32 = 2;

pub(crate) fn of(path: &Path, side: usize, comparison: &Comparison, options: &Options) -> Result<Vec<Plate>, String> {
    if tiles::is_set(path) {
        of_tiles(&TileSet::open(path, options)?, side, comparison)
    } else {
        of_file(path, side, comparison)
    }
}

fn plate(picture: &Picture, is_lossy: bool, side: usize, layer: String, frame: [f64; 4]) -> Result<Plate, String> {
    let (media_type, bytes) = picture.encoded(is_lossy).map_err(|error| error.to_string())?;
    Ok(Plate { side, layer, frame, media_type, bytes })
}

fn of_file(path: &Path, side: usize, comparison: &Comparison) -> Result<Vec<Plate>, String> {
    let Decoded { picture, facts } = Decoded::open(path)?;
    let (pixels, known) =
        (picture.size().map(f64::from), Facts::of([comparison.baseline(), comparison.candidate()][side]));
    let mut frame = known.frame.unwrap_or([0.0, 0.0, pixels[0], pixels[1]]);
    frame.iter_mut().zip(known.shift_px.iter().cycle()).for_each(|(edge, shift)| *edge -= shift);
    // A palette's few colours pack well without loss.
    let is_lossy = facts.is_lossy && facts.format != imvar_pixels::decode::Format::Png;
    let plate = |picture: &Picture, frame| plate(picture, is_lossy, side, String::new(), frame);
    let reduction = pixels[0].max(pixels[1]) / LONGEST_SIDE;
    if reduction <= 1.0 {
        return Ok(vec![plate(&picture, frame)?]);
    }
    let mut plates = vec![plate(&picture.reduced(pixels.map(|side| (side / reduction).ceil() as u32)), frame)?];
    let step = [0, 1].map(|axis| (frame[axis + 2] - frame[axis]) / pixels[axis]);
    let span = picture.size().map(|side| side.min(CLOSE_UP_PX));
    for Patch { bounds, .. } in comparison.baseline().objects().filter_map(Patch::of).take(CLOSE_UPS) {
        let corner = [0, 1].map(|axis| {
            let (middle, span) =
                ((bounds[axis].midpoint(bounds[axis + 2]) - frame[axis]) / step[axis], f64::from(span[axis]));
            (middle - span / 2.0).clamp(0.0, pixels[axis] - span).round()
        });
        let edge =
            |at: usize| frame[at % 2] + step[at % 2] * (corner[at % 2] + f64::from(span[at % 2]) * (at / 2) as f64);
        plates.push(plate(&picture.cropped(corner.map(|at| at as i64), span), [0, 1, 2, 3].map(edge))?);
    }
    Ok(plates)
}

fn of_tiles(set: &TileSet, side: usize, comparison: &Comparison) -> Result<Vec<Plate>, String> {
    let stated = Facts::of(comparison.baseline()).size[0];
    let tile_px = if stated > 0.0 { stated } else { set.side.into() };
    let mut shown = BTreeSet::new();
    for (object, Patch { bounds, .. }) in comparison.baseline().objects().filter_map(|it| Some((it, Patch::of(it)?))) {
        let Some(zoom) = Place::zoom_of(object.layer()).filter(|_| shown.len() < MOST_TILES) else { break };
        let [columns, rows] = [0, 1].map(|axis| {
            let tile = |pixel: f64| (pixel / tile_px) as u32;
            let (middle, rim) = (tile(bounds[axis].midpoint(bounds[axis + 2])), tile_px / 2.0);
            tile(bounds[axis] - rim).max(middle.saturating_sub(REACH_TILES))
                ..=tile(bounds[axis + 2] + rim).min(middle + REACH_TILES)
        });
        shown.extend(columns.flat_map(|x| rows.clone().map(move |y| Place { zoom, x, y })));
    }
    if shown.is_empty() {
        // The first level that has a few tiles shows a restyle, or a new set, best.
        let ninth = set.places.iter().take(9).next_back().map(|place| place.zoom);
        shown.extend(set.places.iter().filter(|place| Some(place.zoom) == ninth).take(MOST_TILES / 4));
    }
    let of_tile = |&place: &Place| {
        let Decoded { picture, facts } = set.tile(place)?;
        let frame = [place.x, place.y, place.x + 1, place.y + 1].map(|edge| f64::from(edge) * tile_px);
        plate(&picture, facts.format == imvar_pixels::decode::Format::Jpeg, side, place.layer(), frame)
    };
    shown.intersection(&set.places).map(of_tile).collect()
}

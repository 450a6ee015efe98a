//! Compares two sets of tiles, in mosaics of a few dozen tiles. The cells of all mosaics of a level are gathered at once,
//! so a patch is one patch across any edge.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use imvar_pixels::compare::{self, CELL_PX, Cell, Recolouring};
use imvar_pixels::decode::Format;
use imvar_pixels::{Picture, Rgb, patches};
use rayon::prelude::*;

use super::{Place, TileSet};
use crate::Fault;
use crate::changes::{Changes, Layer};
use crate::ground::Ground;
use crate::options::Options;

const MOSAIC_PX: u32 = 2048;
/// What a mosaic shows of the tiles around it, so that nothing at its edge is out of its context.
const RIM_PX: u32 = 16;
/// Of one level: as many as 2,000 tiles have. The others are added up.
const MOST_CELLS: usize = 8_000_000;

struct Pair<'o> {
    sets: [TileSet; 2],
    /// Of the smaller tiles, to which the others are reduced.
    side: u32,
    options: &'o Options,
}

/// What differs in a mosaic.
#[derive(Default)]
struct Found {
    /// On the grid of the whole level.
    cells: Vec<Cell>,
    /// The tiles that only one version has, each as a cell.
    lone: Vec<Cell>,
    restyle: Vec<Recolouring>,
}

pub(crate) fn compare(paths: [&Path; 2], options: &Options) -> Result<Changes, Fault> {
    let open = |side: usize| TileSet::open(paths[side], options).map_err(|why| (side, why));
    let sets = [open(0)?, open(1)?];
    let pair = Pair { side: sets[0].side.min(sets[1].side), sets, options };
    let mut levels = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    let (per_mosaic, mut tiles) = (MOSAIC_PX / pair.side, 0);
    for &place in pair.sets[0].places.union(&pair.sets[1].places) {
        levels
            .entry(place.zoom)
            .or_default()
            .entry([place.x, place.y].map(|at| at / per_mosaic))
            .or_default()
            .push(place);
        tiles += 1;
    }

    let (baseline_side, mut layers) = (f64::from(pair.sets[0].side), Vec::new());
    let (pixel_size, mut restyle, mut unlisted_px) = (baseline_side / f64::from(pair.side), BTreeMap::new(), 0.0);
    for (zoom, mosaics) in levels {
        let (mosaics, mut cells, mut lone) = (mosaics.into_values().collect::<Vec<_>>(), Vec::new(), Vec::new());
        for batch in mosaics.chunks(4 * rayon::current_num_threads()) {
            for found in batch.par_iter().map(|places| pair.compare(places)).collect::<Vec<_>>() {
                let found = found?;
                if cells.len() < MOST_CELLS {
                    cells.extend(found.cells);
                } else {
                    unlisted_px += found.cells.iter().map(Cell::changed_px).sum::<u64>() as f64 * pixel_size.powi(2);
                }
                lone.extend(found.lone);
                found.restyle.iter().for_each(|own| *restyle.entry(own.colours).or_default() += own.pixels);
            }
        }
        for (cells, pixel_size, noise) in
            [(cells, pixel_size, options.noise), (lone, baseline_side / CELL_PX as f64, 0)]
        {
            layers.push(Layer {
                name: Place { zoom, x: 0, y: 0 }.layer(),
                patches: patches::gather(cells, noise),
                pixel_size: [pixel_size; 2],
                ground: Some(Ground::Tiled(baseline_side * f64::from(1_u32 << zoom))),
            });
        }
    }
    let mut restyle: Vec<_> = restyle.into_iter().map(|(colours, pixels)| Recolouring { colours, pixels }).collect();
    restyle.sort_by_key(|recolouring| std::cmp::Reverse(recolouring.pixels));
    let mut versions = pair.sets.each_ref().map(TileSet::version);
    versions[1].picture.scale = f64::from(pair.sets[1].side) / baseline_side;
    Ok(Changes { versions, layers, restyle, pixels: tiles * u64::from(pair.side).pow(2), unlisted_px })
}

/// A tile in both versions, as far as they have it.
struct Tile {
    pictures: [Option<Picture>; 2],
    is_same: bool,
    is_lossy: bool,
    /// Whether just one version is in a format without alpha.
    is_on_white: bool,
}

impl Pair<'_> {
    fn tile(&self, place: Place) -> Result<Tile, Fault> {
        let bytes = |side: usize| {
            let set = &self.sets[side];
            set.places.contains(&place).then(|| set.bytes(place)).transpose().map_err(|why| (side, why))
        };
        let (old, new) = (bytes(0)?, bytes(1)?);
        let has_same_bytes = old == new;
        let decode = |side: usize, bytes: Option<Vec<u8>>| {
            bytes.map(|bytes| self.sets[side].decode(place, bytes)).transpose().map_err(|why| (side, why))
        };
        let decoded = [decode(0, old)?, decode(1, new.filter(|_| !has_same_bytes))?];
        let facts = || decoded.iter().flatten().map(|own| &own.facts);
        let is_lossy = !has_same_bytes && facts().any(|facts| facts.is_lossy);
        let is_on_white = facts().count() == 2 && facts().filter(|facts| facts.format == Format::Jpeg).count() == 1;
        let reduced = |own: Picture| if own.size() == [self.side; 2] { own } else { own.reduced([self.side; 2]) };
        let pictures = decoded.map(|own| own.map(|own| reduced(own.picture)));
        Ok(Tile { is_same: has_same_bytes || pictures[0] == pictures[1], pictures, is_lossy, is_on_white })
    }

    /// `places` are those of a mosaic's tiles.
    fn compare(&self, places: &[Place]) -> Result<Found, Fault> {
        let mut tiles =
            places.iter().map(|&place| Ok((place, self.tile(place)?))).collect::<Result<Vec<_>, Fault>>()?;
        let lone = tiles.iter().filter_map(|(place, tile)| tile.as_lone_cell(*place)).collect();
        if tiles.iter().all(|(_, tile)| tile.is_same || tile.pictures.iter().any(Option::is_none)) {
            return Ok(Found { lone, ..Found::default() });
        }
        let span = |axis: fn(&Place) -> u32| {
            places.iter().map(axis).fold([u32::MAX, 0], |[first, last], at| [first.min(at), last.max(at)])
        };
        let ([left, right], [top, bottom], own) = (span(|it| it.x), span(|it| it.y), BTreeSet::from_iter(places));
        for x in left.saturating_sub(1)..=right + 1 {
            let around = (top.saturating_sub(1)..=bottom + 1).map(|y| Place { x, y, ..places[0] });
            for place in around.filter(|place| !own.contains(place)) {
                tiles.push((place, self.tile(place)?));
            }
        }

        let inner = [right - left, bottom - top].map(|count| (count + 1) * self.side);
        let corner = |x: u32, y: u32| [x, y].map(|at| i64::from(at) * i64::from(self.side));
        let origin = corner(left, top).map(|at| at - i64::from(RIM_PX));
        let mut mosaics = [(); 2].map(|()| Picture::transparent(inner.map(|side| side + 2 * RIM_PX)));
        for (place, Tile { pictures: [old, new], .. }) in &tiles {
            let [x, y] = corner(place.x, place.y);
            // A tile that one version lacks is reported as a whole, so both get it.
            for (mosaic, picture) in
                mosaics.iter_mut().zip([old.as_ref().or(new.as_ref()), new.as_ref().or(old.as_ref())])
            {
                picture.into_iter().for_each(|picture| mosaic.replace(picture, [x - origin[0], y - origin[1]]));
            }
        }
        let harmless = compare::Options {
            // Tiles are tied to the ground, so a shift is a change.
            most_shift_px: 0,
            tolerance: self.options.tolerance(tiles.iter().any(|(_, tile)| tile.is_lossy)),
            is_on_white: tiles.iter().any(|(_, tile)| tile.is_on_white),
            ..compare::Options::default()
        };
        let compare::Difference { mut cells, restyle, .. } = compare::compare(mosaics, &harmless);
        let (rim, per_cell) = (RIM_PX / CELL_PX as u32, CELL_PX as u32);
        cells.retain(|cell| cell.place.iter().zip(inner).all(|(at, side)| (rim..rim + side / per_cell).contains(at)));
        for Cell { place: [x, y], .. } in &mut cells {
            (*x, *y) = (*x - rim + left * (self.side / per_cell), *y - rim + top * (self.side / per_cell));
        }
        Ok(Found { cells, lone, restyle })
    }
}

impl Tile {
    /// `None` if both versions have it, or if it shows nothing: a tiler may leave such tiles out.
    fn as_lone_cell(&self, Place { x, y, .. }: Place) -> Option<Cell> {
        let is_lone = !self.is_same && self.pictures.iter().any(Option::is_none);
        let colour = |picture: &Option<Picture>| -> Option<Rgb> { picture.as_ref()?.first_colour() };
        let colours = is_lone.then(|| self.pictures.each_ref().map(colour))?;
        (colours != [None; 2]).then(|| Cell::whole([x, y], colours))
    }
}

//! Makes one drawing of a PDF's pages.

use std::collections::HashSet;

use imvar_engine::ReadError;
use imvar_geometry::{Boxes, bounds, length, stations};
use kurbo::{Point, Rect, Vec2};

use super::cut_tiles::CutTiles;
use super::furniture;
use super::page::Page;
use super::tiles::{self, ASKEW_MM, Grid, SAME_MM, Tile, Tiles, are_alike};
use crate::area::ring_around;
use crate::clip::Clip;
use crate::{Drawing, Format, Label, Nature, Stroke, Tiling, Unread, digest};

/// So far that nothing on one sheet is taken for part of a piece on the next.
const APART_MM: f64 = 500.0;

const UNJOINED: &str = "its pages seem to be tiles, but nothing on them tells how they join. Say so in the profile, as with \
    `reader.tiles = { columns = 4, overlap_mm = 20, covers = 1 }`; with `columns = 0`, each page is a sheet.";

pub(super) fn lay_out(mut pages: Vec<Page>, told: Option<Tiles>, drawing: &mut Drawing) -> Result<(), ReadError> {
    if let [page] = &mut pages[..] {
        drawing.page = Some(page.bounds);
        add(clipped(page)?, Vec2::ZERO, drawing);
        return Ok(());
    }
    let mut layout = told.map_or_else(|| tiles::sheets(&pages), |told| told.lay(&pages));
    let tiling = drawing.group(Some(0), None, Nature::Tiling, []);
    let mut cut = None;
    if told.is_none() && layout.len() == pages.len() && seem_cut_tiles(&pages) {
        cut = CutTiles::of(&pages);
        layout = cut
            .as_ref()
            .map(CutTiles::sheets)
            .filter(|sheets| sheets.len() < pages.len())
            .ok_or_else(|| ReadError::new(UNJOINED))?;
    }
    cut.iter().for_each(|cut| cut.mark_furniture(&mut pages, tiling));
    let (tiled, alone): (Vec<_>, Vec<_>) = layout.into_iter().partition(|tiles| tiles.len() > 1);
    for tiles in &tiled {
        for tile in tiles {
            let Page { content, canvas, .. } = &mut pages[tile.page];
            canvas.develop(content, None)?;
        }
        cut.iter().for_each(|cut| cut.trim(tiles, &mut pages));
    }
    let mut sheets: Vec<_> = tiled.iter().map(|tiles| assembled(tiles, &pages, tiling, cut.is_some())).collect();
    if let Some(tiles) = tiled.first() {
        drawing.format = Format::TiledPdf;
        drawing.tiling =
            Some(Tiling { paper: pages[tiles[0].page].bounds.size(), tiles: Vec::new(), covers: Vec::new() });
    }
    let mut covers = Vec::new();
    let instructions = drawing.group(Some(0), None, Nature::Annotation, []);
    for page in alone.iter().map(|tiles| tiles[0].page) {
        let mut whole = sheets[..tiled.len()].iter();
        let thumbnail = whole.find_map(|whole| Some((furniture::thumbnail(&pages[page], &whole.strokes)?, whole)));
        let (paper, mut sheet) = (pages[page].bounds, clipped(&mut pages[page])?);
        if let Some((area, whole)) = thumbnail {
            mark_cover(&mut sheet, area, whole, tiling);
            covers.push(sheets.len());
            drawing.format = Format::TiledPdfWithCover;
        } else if is_prose(&sheet, paper) {
            sheet.strokes.iter_mut().for_each(|stroke| stroke.pen.group = instructions);
            sheet.labels.iter_mut().for_each(|label| label.group = instructions);
        } else if tiled.first().is_some_and(|tiles| page < tiles[0].page) && sheet.strokes.iter().all(Stroke::is_ring) {
            // A title or a test square comes before the tiles.
            covers.push(sheets.len());
            drawing.format = Format::TiledPdfWithCover;
        } else {
            let mut places = sheet.strokes.iter().flat_map(|stroke| &stroke.points).copied();
            let lost = places.find(|&place| !pages[page].holds(place));
            sheet
                .unread
                .extend(lost.map(|place| fault("line that runs off its page", Rect::from_points(place, place))));
        }
        sheets.push(sheet);
    }
    let mut left = 0.0;
    for (number, sheet) in sheets.into_iter().enumerate() {
        let paper = sheet.page.unwrap_or_default();
        let extent = sheet.strokes.iter().fold(paper, |whole, stroke| whole.union(stroke.bounds));
        let extent = extent.union(bounds(sheet.labels.iter().map(|label| label.at)));
        let shift = Vec2::new(left - extent.x0, -extent.y0);
        if let Some(tiling) = &mut drawing.tiling {
            tiling.tiles.extend(tiled.get(number).into_iter().flatten().map(|tile| (tile.shift + shift).to_point()));
            tiling.covers.extend(covers.contains(&number).then_some(paper + shift));
        }
        drawing.sheets.push(paper + shift);
        add(sheet, shift, drawing);
        left += extent.width() + APART_MM;
    }
    Ok(())
}

fn add(sheet: Drawing, shift: Vec2, drawing: &mut Drawing) {
    drawing.strokes.extend(sheet.strokes.into_iter().map(|stroke| stroke.shifted(shift)));
    drawing.labels.extend(sheet.labels.into_iter().map(|label| label.shifted(shift)));
    drawing.unread.extend(sheet.unread.into_iter().map(|unread| shifted(unread, shift)));
}

fn shifted(mut unread: Unread, shift: Vec2) -> Unread {
    unread.frame.iter_mut().for_each(|corner| *corner += shift);
    unread
}

/// Takes what shows out of a page. As in an SVG, what lies beyond the paper is kept, and so is what only the paper's
/// own edge clips.
fn clipped(page: &mut Page) -> Result<Drawing, ReadError> {
    let Drawing { strokes, labels, unread, .. } = std::mem::take(&mut page.content);
    let mut sheet = Drawing { unread, page: Some(page.bounds), ..Drawing::default() };
    let paper = page.bounds.inflate(-Clip::SLACK_MM, -Clip::SLACK_MM);
    let clip = |group: usize| page.clip(group).filter(|clip| !clip.holds(paper));
    for stroke in strokes {
        match clip(stroke.pen.group) {
            Some(clip) => sheet.strokes.extend(clip.cut(stroke)),
            None => sheet.strokes.push(stroke),
        }
    }
    let cut = |label: Label| if let Some(clip) = clip(label.group) { clip.cut_label(label) } else { Some(label) };
    sheet.labels.extend(labels.into_iter().filter_map(cut));
    for picture in &mut sheet.unread {
        clip(picture.group).into_iter().for_each(|clip| clip.cut_picture(picture));
    }
    page.canvas.develop(&mut sheet, Some(page.bounds))?;
    sheet.drop_hidden();
    Ok(sheet)
}

/// Each line comes once, however many tiles have it.
fn assembled(tiles: &[Tile], pages: &[Page], tiling: usize, are_cut: bool) -> Drawing {
    let (mut sheet, mut copies) = (Drawing::default(), Vec::<Vec<(Tile, &Stroke)>>::new());
    let mut known = [Boxes::default(), Boxes::default(), Boxes::default()];
    let spot = |place: Point| Rect::from_points(place, place);
    for &tile in tiles {
        let content = &pages[tile.page].content;
        for stroke in &content.strokes {
            let centre = stroke.centre + tile.shift;
            // A line that one page draws twice stays two.
            let is_copy = |&it: &usize| {
                are_alike(&sheet.strokes[it], stroke) && copies[it].last().is_some_and(|last| last.0.page != tile.page)
            };
            let first = known[0].near(centre, SAME_MM).filter(is_copy).min().unwrap_or(copies.len());
            if first == copies.len() {
                known[0].insert(first, spot(centre));
                sheet.strokes.push(stroke.clone().shifted(tile.shift));
                copies.push(Vec::new());
            }
            copies[first].push((tile, stroke));
        }
        for label in content.labels.iter().map(|label| label.clone().shifted(tile.shift)) {
            if !known[1].near(label.at, SAME_MM).any(|it| sheet.labels[it].text == label.text) {
                known[1].insert(sheet.labels.len(), spot(label.at));
                sheet.labels.push(label);
            }
        }
        for unread in content.unread.iter().map(|unread| shifted(unread.clone(), tile.shift)) {
            let corner = unread.frame.first().copied().unwrap_or_default();
            if !known[2].near(corner, SAME_MM).any(|it| sheet.unread[it].digest == unread.digest) {
                known[2].insert(sheet.unread.len(), spot(corner));
                sheet.unread.push(unread);
            }
        }
    }
    let grid = Grid::of(tiles, pages);
    // The edges of a long piece are the same on each tile that cuts them, and would pass for furniture.
    if !are_cut {
        furniture::mark(&mut sheet, tiles, &grid, pages[tiles[0].page].bounds, tiling);
    }

    let (papers, mut lost) = (Boxes::new(tiles.iter().map(|it| pages[it.page].bounds + it.shift)), None);
    for (mut stroke, copies) in std::mem::take(&mut sheet.strokes).into_iter().zip(copies) {
        let is_printed = |&place: &Point| {
            copies.iter().any(|(tile, copy)| pages[tile.page].shows(copy.pen.group, place - tile.shift))
        };
        let unprinted: Vec<_> = if stroke.pen.group == tiling {
            Vec::new()
        } else {
            samples(&stroke).filter(|it| !is_printed(it)).collect()
        };
        let on_no_page = unprinted.iter().copied().find(|&place| papers.near(place, Clip::SLACK_MM).next().is_none());
        lost = lost.or(on_no_page);
        let is_whole = unprinted.is_empty() || on_no_page.is_some();
        if !is_whole || copies.iter().any(|(_, copy)| copy.partial_ink.is_some()) {
            stroke.partial_ink = Some(copies.iter().flat_map(|&(tile, copy)| printed_ink(copy, tile, pages)).collect());
        }
        if is_whole || stroke.ink().is_empty() {
            sheet.strokes.extend((!stroke.ink().is_empty() || stroke.pen.painting.is_off).then_some(stroke));
            continue;
        }
        // It is clipped, or left out of a tile that it crosses.
        for (tile, copy) in copies {
            let page = &pages[tile.page];
            let parts = page.clip(copy.pen.group).map_or_else(|| vec![copy.clone()], |clip| clip.cut(copy.clone()));
            let paper = Clip::of_ring(ring_around(page.bounds), None);
            for mut part in parts.into_iter().flat_map(|part| paper.cut(part)).map(|part| part.shifted(tile.shift)) {
                // The first part has the ink of them all, which lacks the edges that the tiles cut into a fill.
                part.partial_ink = stroke.partial_ink.replace(Vec::new());
                sheet.strokes.push(part);
            }
        }
    }
    sheet.page = tiles.iter().map(|tile| pages[tile.page].bounds + tile.shift).reduce(|a, b| a.union(b));
    sheet.unread.extend(lost.map(|place| fault("missing page", spot(place))));
    sheet.unread.extend(faults_of_order(tiles, &grid, pages));
    sheet
}

/// What one tile prints of a stroke, in its place on the sheet.
fn printed_ink(copy: &Stroke, tile: Tile, pages: &[Page]) -> Vec<Vec<Point>> {
    let page = &pages[tile.page];
    let on_paper = Clip::of_ring(ring_around(page.bounds), None).cut_lines(copy.ink());
    let mut ink = page.clip(copy.pen.group).map(|clip| clip.cut_lines(&on_paper)).unwrap_or(on_paper);
    ink.iter_mut().flatten().for_each(|point| *point += tile.shift);
    ink
}

/// Places along a stroke, too near each other for a tile's margin to lie between two.
pub(super) fn samples(stroke: &Stroke) -> impl Iterator<Item = Point> {
    const STEP_MM: f64 = 5.0;
    const MOST: f64 = 10_000.0;
    let count = (length(&stroke.points) / STEP_MM).min(MOST) as usize;
    stations(&stroke.points, count).map(|station| station.point).chain([stroke.start(), stroke.end()])
}

fn faults_of_order(tiles: &[Tile], grid: &Grid, pages: &[Page]) -> Vec<Unread> {
    let paper = |tile: &Tile| pages[tile.page].bounds + tile.shift;
    let mut faults = Vec::new();
    for (index, (tile, &cell)) in tiles.iter().zip(&grid.cells).enumerate() {
        if (tile.shift - grid.shift(cell)).length() > ASKEW_MM {
            faults.push(fault("misplaced page", paper(tile)));
        } else if grid.cells[..index].contains(&cell) {
            faults.push(fault("doubled page", paper(tile)));
        }
    }
    if faults.is_empty() && grid.orders().next().is_none() {
        faults.push(fault("page that is out of order", paper(&tiles[0])));
    }
    faults
}

fn fault(what: &str, area: Rect) -> Unread {
    Unread { frame: ring_around(area), is_fault: true, ..Unread::new(what, digest(what), 0) }
}

/// Takes a cover's small picture out, and sets its logo apart from what could be a piece or a test square.
fn mark_cover(cover: &mut Drawing, thumbnail: Rect, whole: &Drawing, tiling: usize) {
    /// Those of a box, of which a rounded one has the most.
    const SIDES: std::ops::RangeInclusive<usize> = 4..=8;
    let could_be_a_square = |it: &Stroke| it.is_ring() && SIDES.contains(&it.segments) && it.size() > 20.0;
    // A piece has words on it, and a logo has none.
    let is_labelled = |it: &&Stroke| {
        let mut labels = cover.labels.iter().filter(|label| !thumbnail.contains(label.at));
        !it.pen.is_filled && it.is_ring() && labels.any(|label| it.bounds.contains(label.at))
    };
    let pieces = Boxes::new(cover.strokes.iter().filter(is_labelled).map(|it| it.bounds));
    let is_kept = |it: &Stroke| could_be_a_square(it) || pieces.overlapping(it.bounds).next().is_some();
    let strokes = cover.strokes.iter_mut().filter(|it| thumbnail.contains(it.centre) || !is_kept(it));
    strokes.for_each(|stroke| stroke.pen.group = tiling);
    cover.strokes.retain(|stroke| !thumbnail.contains_rect(stroke.bounds));
    // What the picture only repeats is compared where it stands in full size.
    let repeated: HashSet<_> = whole.labels.iter().map(|label| &label.text).collect();
    cover.labels.retain(|label| !(thumbnail.contains(label.at) && repeated.contains(&label.text)));
    cover.labels.iter_mut().filter(|label| thumbnail.contains(label.at)).for_each(|label| label.group = tiling);
}

/// Whether a page is mostly for reading. The drawings on it are then no pieces.
fn is_prose(sheet: &Drawing, paper: Rect) -> bool {
    /// The diagonal of A3.
    const LARGEST_MM: f64 = 520.0;
    /// A piece's labels, with the small print of a test square, have some fifty.
    const FEWEST_WORDS: usize = 80;
    let words: usize = sheet.labels.iter().map(|label| label.text.split(' ').count()).sum();
    crate::diagonal(paper) <= LARGEST_MM && words >= FEWEST_WORDS
}

/// Tiles whose lines are cut off at their edges have no line in common. Read as sheets, they would have no pieces.
fn seem_cut_tiles(pages: &[Page]) -> bool {
    /// As wide as a printer's margin.
    const MARGIN_MM: f64 = 20.0;
    let is_cut = |page: &&Page| {
        let inner = page.bounds.inflate(-MARGIN_MM, -MARGIN_MM);
        let open = page.lines().filter(|stroke| !stroke.is_ring());
        let reaches_in = |stroke: &&Stroke| {
            stroke.bounds.intersect(inner).size().max_side() > MARGIN_MM && inner.overlaps(stroke.bounds)
        };
        open.filter(reaches_in).flat_map(|it| [it.start(), it.end()]).filter(|&end| !inner.contains(end)).count() >= 2
    };
    let has_a_piece = |page: &&Page| page.lines().any(|it| it.is_ring() && it.segments > 4 && it.size() > 100.0);
    let cut = pages.iter().filter(|page| page.bounds == pages[pages.len() - 1].bounds).filter(is_cut);
    2 * cut.filter(|page| !has_a_piece(page) && !is_prose(&page.content, page.bounds)).count() > pages.len()
}

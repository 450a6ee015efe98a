//! PNG, TIFF and JPEG. Their ink is kept as a [`Scan`], by which two versions are compared.
//!
//! Lines are traced too, but only to name and measure the pieces: the dark pixels are thinned to the middle of their lines,
//! and those are followed from end to end.

mod arrows;
mod bridges;
mod clutter;
mod dashes;
mod gaps;
mod graph;
mod greys;
mod ink;
mod lines;
mod paper;
mod scan;
mod symbols;
mod thinning;
mod walker;

use std::path::Path;

use graph::Graph;
use greys::Greys;
use imvar_engine::ReadError;
use imvar_geometry::signed_area;
use imvar_pixels::decode::Source;
use ink::Bitmap;
use kurbo::{Affine, Point, Vec2};
use lines::Look;
use paper::Paper;
pub use scan::Scan;

use crate::{Drawing, Format, MM_PER_INCH, Nature, Options, Pen, Stroke, StrokeStyle, Unread, digest};

/// A coarser pixel is wider than a notch is deep. A finer one shows only the grain of the paper.
const PIXELS_MM: std::ops::RangeInclusive<f64> = 0.01..=1.0;

pub(crate) fn read(path: &Path, options: &Options) -> Result<Drawing, ReadError> {
    let mut source = Source::open(path).map_err(|error| ReadError::new(error.to_string()))?;
    let greys = Greys::decode(&mut source)?;
    let others = source.facts.others.iter().filter(|other| other.may_show);
    let unread = others.map(|other| Unread::new(&other.name, digest(&other.value), 0)).collect();
    drop(source);
    Ok(Drawing { unread, ..of_greys(greys, options)? })
}

/// A drawing that has nothing but embedded pictures, as a scanner's PDF has, read as one raster. `None` if it has anything
/// else, or if they are no drawing of dark lines on light paper.
pub(crate) fn of_pictures(drawing: &Drawing, options: &Options) -> Option<Drawing> {
    // A scanner may add the words that it has recognised, with no ink.
    let has_ink = !drawing.strokes.is_empty() || drawing.labels.iter().any(|label| !label.letters.is_empty());
    let greys = if has_ink { None } else { Greys::of_pictures(&drawing.unread) }?;
    of_greys(greys, &Options { dpi: None, ..*options }).ok()
}

impl Drawing {
    /// Makes the pixels of a raster larger by a factor, and with them what was traced. Any other drawing stays as it is.
    pub fn scale_raster(&mut self, factor: f64) {
        let Some(scan) = &mut self.scan else { return };
        scan.scale(factor);
        for stroke in &mut self.strokes {
            let points = stroke.points.iter().map(|&point| Affine::scale(factor) * point).collect();
            *stroke = Stroke::new(points, stroke.segments, std::mem::take(&mut stroke.pen));
        }
    }
}

fn of_greys(Greys { pixels: greys, reduction, dpi }: Greys, options: &Options) -> Result<Drawing, ReadError> {
    let paper = Paper::of(&greys);
    let ink = Bitmap::of(&greys, &paper);
    let pixel = match (options.test_square_mm, options.dpi.map(Vec2::splat).or(dpi)) {
        (Some(side), _) => Vec2::splat(side / side_of_the_square(&ink)?),
        (None, Some(dpi)) => Vec2::new(MM_PER_INCH / dpi.x, MM_PER_INCH / dpi.y) * reduction,
        (None, None) => {
            return Err(ReadError::new(
                "it does not say how large its pixels are. Set `reader.dpi`, or `reader.test_square_mm` if it has a test square.",
            ));
        }
    };
    if ![pixel.x, pixel.y].iter().all(|size| PIXELS_MM.contains(size)) {
        return Err(ReadError::new(format!("its pixels would be {:.3} mm wide. Set `reader.dpi`.", pixel.x)));
    }
    // A bitmap has a margin of one pixel.
    let scan = Scan::of(&greys, &paper, to_sheet(&ink, pixel) * Affine::translate((1.0, 1.0)));
    drop(greys);
    Ok(Drawing { scan: Some(scan), ..trace(ink, pixel)? })
}

fn to_sheet(ink: &Bitmap, pixel: Vec2) -> Affine {
    Affine::new([pixel.x, 0.0, 0.0, -pixel.y, 0.0, pixel.y * ink.height() as f64])
}

fn trace(mut ink: Bitmap, pixel: Vec2) -> Result<Drawing, ReadError> {
    let pixel_mm = pixel.x.max(pixel.y);
    let to_sheet = to_sheet(&ink, pixel);
    let mut drawing = Drawing { format: Format::Raster, ..Drawing::default() };
    drawing.group(None, None, Nature::Plain, []);

    let drawn = ink.clone();
    ink.prepare(pixel_mm)?;
    let skeleton = thinning::skeleton(&ink);
    let symbols = symbols::find(&Graph::new(&skeleton, &ink, &[], pixel_mm), &drawn, pixel_mm);
    let discs: Vec<_> = symbols.iter().map(|symbol| symbol.disc(pixel_mm)).collect();
    let mut lines = lines::follow(&Graph::new(&skeleton, &ink, &discs, pixel_mm), &drawn, pixel_mm);
    dashes::join(&mut lines, &ink, pixel_mm);
    gaps::close(&mut lines, pixel_mm);
    clutter::mark(&mut lines, pixel_mm);

    let mut add = |points: Vec<Point>, style: StrokeStyle| {
        let group = drawing.group(Some(0), None, Nature::Plain, []);
        let (segments, points) = (points.len() - 1, points.into_iter().map(|point| to_sheet * point).collect());
        drawing.strokes.push(Stroke::new(points, segments, Pen { style, group, ..Pen::default() }));
    };
    for line in lines.into_iter().filter(|line| !line.is_clutter) {
        let heads = (line.look == Look::Arrow).then(|| arrows::heads(&line.points, pixel_mm));
        add(line.points, if line.look == Look::Dashed { StrokeStyle::Dashed(0) } else { StrokeStyle::Solid });
        heads.into_iter().flatten().for_each(|head| add(head, StrokeStyle::Solid));
    }
    symbols.iter().flat_map(symbols::Symbol::lines).for_each(|points| add(points, StrokeStyle::Solid));
    Ok(drawing)
}

/// In pixels. The sheet must have just one square.
fn side_of_the_square(ink: &Bitmap) -> Result<f64, ReadError> {
    /// What is small and what is near must be judged before the scale is known. This is 150 dpi.
    const LIKELY_PIXEL_MM: f64 = 0.17;
    const SHORTEST_PIXELS: f64 = 50.0;
    /// A square has the largest area of all rectangles with its diagonal, and this is out of square by a fiftieth.
    const FULLNESS: f64 = 0.01;
    let sheet = trace(ink.clone(), Vec2::splat(LIKELY_PIXEL_MM))?;
    let side = |ring: &Stroke| {
        let (side, perimeter) = (signed_area(&ring.points).abs().sqrt(), imvar_geometry::length(&ring.points));
        let agrees = |length: f64| (length / side - 1.0).abs() <= FULLNESS;
        (ring.is_ring() && agrees(perimeter / 4.0) && agrees(ring.size() / 2.0_f64.sqrt()))
            .then_some(side / LIKELY_PIXEL_MM)
    };
    match sheet.strokes.iter().filter_map(side).filter(|&side| side >= SHORTEST_PIXELS).collect::<Vec<_>>()[..] {
        [side] => Ok(side),
        ref sides => Err(ReadError::new(format!(
            "it has {} squares, and `test_square_mm` needs just one. Set `reader.dpi` instead.",
            sides.len()
        ))),
    }
}

//! PNG, TIFF and JPEG. The ink is thinned to the middle of its lines, and those are followed from end to end.

mod arrows;
mod bridges;
mod clutter;
mod dashes;
mod decode;
mod gaps;
mod graph;
mod ink;
mod lines;
mod rims;
mod symbols;
mod thinning;
mod walker;

use graph::Graph;
use imvar_engine::ReadError;
use imvar_geometry::signed_area;
use ink::Bitmap;
use kurbo::{Affine, Point, Vec2};
use lines::Look;

use crate::{Drawing, Format, MM_PER_INCH, Nature, Options, Pen, Stroke, StrokeStyle, Unread, digest};

/// A coarser pixel is wider than a notch is deep. A finer one shows only the grain of the paper.
const PIXELS_MM: std::ops::RangeInclusive<f64> = 0.01..=1.0;

pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Drawing, ReadError> {
    let decode::Raster { greys, dpi, has_further_pages } = decode::raster(bytes)?;
    let ink = Bitmap::of(&greys);
    drop(greys);
    let pixel = match (options.test_square_mm, options.dpi.map(Vec2::splat).or(dpi)) {
        (Some(side), _) => Vec2::splat(side / side_of_the_square(&ink)?),
        (None, Some(dpi)) => Vec2::new(MM_PER_INCH / dpi.x, MM_PER_INCH / dpi.y),
        (None, None) => {
            return Err(ReadError::new(
                "it does not say how large its pixels are. Set `reader.dpi`, or `reader.test_square_mm` if it has a test square.",
            ));
        }
    };
    if ![pixel.x, pixel.y].iter().all(|size| PIXELS_MM.contains(size)) {
        return Err(ReadError::new(format!("its pixels would be {:.3} mm wide. Set `reader.dpi`.", pixel.x)));
    }
    let mut drawing = trace(ink, pixel)?;
    drawing.unread.extend(has_further_pages.then(|| Unread::new("further pages", digest(bytes), 0)));
    Ok(drawing)
}

fn trace(mut ink: Bitmap, pixel: Vec2) -> Result<Drawing, ReadError> {
    let pixel_mm = pixel.x.max(pixel.y);
    let to_sheet = Affine::new([pixel.x, 0.0, 0.0, -pixel.y, 0.0, pixel.y * ink.height() as f64]);
    let mut drawing = Drawing { format: Format::Raster, pixel_mm: Some(pixel_mm), ..Drawing::default() };
    drawing.group(None, None, Nature::Plain, []);
    let clutter = drawing.group(Some(0), None, Nature::Clutter, []);

    let drawn = ink.clone();
    ink.prepare(pixel_mm)?;
    let skeleton = thinning::skeleton(&ink);
    let symbols = symbols::find(&Graph::new(&skeleton, &ink, &[], pixel_mm), &drawn, pixel_mm);
    let discs: Vec<_> = symbols.iter().map(|symbol| symbol.disc(pixel_mm)).collect();
    let mut lines = lines::follow(&Graph::new(&skeleton, &ink, &discs, pixel_mm), &drawn, pixel_mm);
    dashes::join(&mut lines, &ink, pixel_mm);
    gaps::close(&mut lines, pixel_mm);
    lines::unwind_spirals(&mut lines, pixel_mm);
    clutter::mark(&mut lines, pixel_mm);

    let mut add = |points: Vec<Point>, style: StrokeStyle, group: Option<usize>| {
        let group = group.unwrap_or_else(|| drawing.group(Some(0), None, Nature::Plain, []));
        let (segments, points) = (points.len() - 1, points.into_iter().map(|point| to_sheet * point).collect());
        drawing.strokes.push(Stroke::new(points, segments, Pen { style, group, ..Pen::default() }));
    };
    let crowded = lines.iter().filter(|line| line.is_clutter).map(|line| &line.points[..]);
    rims::around(crowded, &ink, &drawn).into_iter().for_each(|rim| add(rim, StrokeStyle::Solid, Some(clutter)));
    for line in lines.into_iter().filter(|line| !line.is_clutter) {
        let heads = (line.look == Look::Arrow).then(|| arrows::heads(&line.points, pixel_mm));
        add(line.points, if line.look == Look::Dashed { StrokeStyle::Dashed(0) } else { StrokeStyle::Solid }, None);
        heads.into_iter().flatten().for_each(|head| add(head, StrokeStyle::Solid, None));
    }
    symbols.iter().flat_map(symbols::Symbol::lines).for_each(|points| add(points, StrokeStyle::Solid, None));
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

//! What is written on a piece, and where there is room for it.

use imvar_geometry::{Segments, bounds};
use kurbo::{Affine, Point, Size};

use crate::pattern::{Cut, FinishedPiece, Mark};

/// The name is the largest text, which is how a reader of the file knows it.
const NAME_MM: f64 = 14.0;
const DETAIL_MM: f64 = 7.0;
/// Of a line's height, and of an average letter's width in a sans-serif face, to the size of the type.
const LEADING: f64 = 1.3;
const LETTER_WIDTH: f64 = 0.58;
/// Smaller type could not be read, so it overruns a tiny piece instead.
const LEAST_SCALE: f64 = 0.25;
/// Places are tried on a grid of this many each way. It is odd, so that the middle of the piece is one.
const GRID: usize = 15;

/// A line of text, centred on a point of its baseline.
pub(super) struct Writing {
    pub(super) text: String,
    pub(super) at: Point,
    pub(super) size: f64,
}

/// The name, the cutting instructions and the labels, in that order.
pub(super) fn caption(finished: &FinishedPiece) -> Vec<Writing> {
    let piece = &finished.piece;
    let cuts = piece.cuts.iter().map(|cut| instruction(cut, piece.outline.has_fold()));
    let details = cuts.chain(piece.labels.iter().cloned()).map(|text| (text, DETAIL_MM));
    let lines: Vec<_> = [(piece.name.clone(), NAME_MM)].into_iter().chain(details).collect();

    let width = lines.iter().map(|(text, size)| text.chars().count() as f64 * size * LETTER_WIDTH).fold(0.0, f64::max);
    let height = lines.iter().map(|(_, size)| size * LEADING).sum();
    let (middle, scale) = room(finished, Size::new(width, height));
    let mut top = middle.y - scale * height / 2.0;
    let write = |(text, size): (String, f64)| {
        let at = Point::new(middle.x, top + scale * size);
        top += scale * size * LEADING;
        Writing { text, at, size: scale * size }
    };
    lines.into_iter().map(write).collect()
}

fn instruction(cut: &Cut, is_on_fold: bool) -> String {
    let (mirrored, on_fold) =
        (if cut.is_mirrored { " mirrored" } else { "" }, if is_on_fold { " on fold" } else { "" });
    format!("Cut {}{mirrored}{on_fold} from {}", cut.count, cut.material)
}

/// The middle of the best place for a block of text, and the scale at which it fits there clear of every line.
fn room(finished: &FinishedPiece, block: Size) -> (Point, f64) {
    // Squeezed like this, the block fits in a circle of radius 1, so the distance to the nearest line is its scale.
    let squeeze = Affine::scale_non_uniform(2_f64.sqrt() / block.width, 2_f64.sqrt() / block.height);
    let squeezed = |points: Vec<Point>| points.into_iter().map(move |point| squeeze * point);
    let outline = Segments::new(squeezed(finished.seam_line.clone()));
    let grain = finished.piece.grain.map(|line| vec![line.p0, line.p1]);
    let marks = finished.piece.marks.iter().map(Mark::points).chain(grain);
    let obstacles = Segments::of_all(marks.chain([finished.seam_line.clone()]).map(squeezed));

    let area = bounds(finished.seam_line.iter().copied());
    let share = |step: usize| (step as f64 + 0.5) / GRID as f64;
    let grid = (0..GRID * GRID).map(|cell| {
        Point::new(area.x0 + area.width() * share(cell % GRID), area.y0 + area.height() * share(cell / GRID))
    });
    let places =
        grid.filter(|&at| outline.encloses(squeeze * at)).map(|at| (at, obstacles.distance(squeeze * at).min(1.0)));
    let off_centre = |at: Point| at.distance(area.center());
    let best = places.max_by(|a, b| a.1.total_cmp(&b.1).then(off_centre(b.0).total_cmp(&off_centre(a.0))));
    best.map_or((area.center(), LEAST_SCALE), |(at, scale)| (at, scale.max(LEAST_SCALE)))
}

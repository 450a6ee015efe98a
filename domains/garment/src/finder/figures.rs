//! Many strokes that are one thing: the dashes of a line, a picture, or text that was turned into outlines.

use imvar_drawing::{StrokeStyle, TOUCHING_MM, diagonal};
use imvar_geometry::{clusters, length};
use kurbo::Rect;

use super::extract;
use super::scale::{MOST, NEARLY_ALL, ROUNDING, Scale};
use crate::rest::{Kind, Rest};
use crate::sheet::Stroke;

/// The largest letter, as in a title.
pub(super) const LETTERING_MM: f64 = 40.3;
/// Fewer dashes, or shapes in one element, are as likely to be marks.
const MANY: usize = 6;

/// Makes a dashed line of short strokes that follow each other in the file and on the sheet, as a plotter draws them.
pub(super) fn join_dashes(strokes: &mut Vec<Stroke>, scale: Scale) {
    let is_a_dash =
        |it: &Stroke| it.size() <= scale.notch && it.points.len() > 1 && !it.is_ring() && !it.pen.is_dashed();
    let follows = |a: &Stroke, b: &Stroke| {
        let gap = b.start() - a.end();
        let is_in_line = || {
            let headings = [a.end() - a.points[a.points.len() - 2], b.points[1] - b.start()];
            let [before, after] = headings.map(|heading| heading.normalize().dot(gap.normalize()));
            // At a corner, the gap runs on from only one of them.
            before.max(after) > MOST && before.min(after) > -NEARLY_ALL
        };
        is_a_dash(a)
            && is_a_dash(b)
            && a.pen.colour == b.pen.colour
            && (TOUCHING_MM..=scale.gap).contains(&gap.length())
            && is_in_line()
    };
    let mut drawn = std::mem::take(strokes).into_iter().peekable();
    let is_closed =
        |line: &[Stroke]| line.len() >= MANY && line[line.len() - 1].end().distance(line[0].start()) <= scale.gap;
    while let Some(stroke) = drawn.next() {
        let first = strokes.len();
        strokes.push(stroke);
        while let Some(dash) =
            drawn.next_if(|it| follows(&strokes[strokes.len() - 1], it) && !is_closed(&strokes[first..]))
        {
            strokes.push(dash);
        }
        if strokes.len() - first >= MANY {
            let dashes = strokes.split_off(first);
            let mut line =
                Stroke::new(dashes.iter().flat_map(|it| it.points.clone()).collect(), 1, dashes[0].pen.clone());
            line.pen.drawn.style = StrokeStyle::Dashed(length(&dashes[1].points).round() as u64);
            line.pen.drawn.is_rebuilt = true;
            if is_closed(&dashes) {
                line.close();
            }
            strokes.push(line);
        }
    }
}

/// Takes out each element that is many closed, curved shapes crowded into the largest of them, as a logo is.
pub(super) fn set_pictures_aside(strokes: &mut Vec<Stroke>, rest: &mut Rest) {
    /// A piece that is one element with its cut line and buttonholes has under five times its diagonal in lines.
    const LEAST_LINE_PER_DIAGONAL: f64 = 7.0;
    /// A larger line drawing is more likely a piece with many holes.
    const LARGEST_UNFILLED_MM: f64 = 200.0;
    let is_a_picture = |element: &[Stroke]| {
        let is_curved = |it: &&Stroke| it.is_ring() && (it.points.len() > it.segments + 2 || it.segments > 2 * MANY);
        let whole = diagonal(element.iter().fold(element[0].bounds, |whole, it| whole.union(it.bounds)));
        element[0].pen.claim.is_none()
            && element.iter().filter(is_curved).count() >= MANY
            && (element[0].pen.is_filled || element.iter().all(|it| it.size() <= LARGEST_UNFILLED_MM))
            && element.iter().any(|it| it.size() > MOST * whole)
            && element.iter().map(|it| length(&it.points)).sum::<f64>() > LEAST_LINE_PER_DIAGONAL * whole
    };
    let is_one_element = |a: &Stroke, b: &Stroke| a.pen.group == b.pen.group;
    let flags = strokes.chunk_by(is_one_element).flat_map(|it| std::iter::repeat_n(is_a_picture(it), it.len()));
    let flags: Vec<_> = flags.collect();
    extract(strokes, &flags).chunk_by(is_one_element).for_each(|it| rest.add_figure(Kind::Picture, false, it.to_vec()));
}

/// Takes out the rows of small, filled shapes that are letters. They cannot be read, and are neither holes nor notches.
pub(super) fn set_lettering_aside(strokes: &mut Vec<Stroke>, rest: &mut Rest) {
    /// In sizes of the larger letter: from its middle to the next one's, across a space.
    const SPACING: f64 = 1.6;
    let is_small_fill =
        |it: &Stroke| it.pen.style == StrokeStyle::FillOnly && it.pen.said().is_none() && it.size() <= LETTERING_MM;
    // With nothing larger on the sheet, they are the pieces.
    if strokes.iter().all(is_small_fill) {
        return;
    }
    let fills: Vec<_> =
        strokes.iter().enumerate().filter(|(_, it)| is_small_fill(it) && it.pen.tip.is_none()).collect();
    let reach = |fill: usize| SPACING * fills[fill].1.size();
    let around = |fill: usize| Rect::from_center_size(fills[fill].1.centre, (2.0 * reach(fill), 2.0 * reach(fill)));
    let are_near = |a: usize, b: usize| fills[a].1.centre.distance(fills[b].1.centre) <= reach(a).max(reach(b));
    let mut is_letter = vec![false; strokes.len()];
    for row in clusters(&(0..fills.len()).map(around).collect::<Vec<_>>(), 0.0, are_near) {
        // A row of holes or of notches repeats one or two shapes.
        let mut shapes: Vec<_> = row.iter().map(|&fill| length(&fills[fill].1.points)).collect();
        shapes.sort_by(f64::total_cmp);
        shapes.dedup_by(|a, b| *a - *b <= ROUNDING * *b);
        if shapes.len() > 2 {
            row.iter().for_each(|&fill| is_letter[fills[fill].0] = true);
            rest.add_figure(Kind::Lettering, false, row.iter().map(|&fill| fills[fill].1.clone()).collect());
        }
    }
    extract(strokes, &is_letter);
}

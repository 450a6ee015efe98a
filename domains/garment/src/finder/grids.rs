//! Squared paper, tables and the frames of tiles: evenly spaced lines that cross at right angles, or rows of cells.

use imvar_drawing::Group;
use imvar_geometry::{Boxes, bounds, clusters};
use kurbo::{Line, Rect, Vec2};

use super::places::Places;
use super::scale::{ASKEW, CROWD, ON_LINE_MM};
use super::{evidence, recognise};
use crate::rest::{Kind, Rest};
use crate::sheet::{Sheet, Stroke};

/// Fewer parallel lines are as likely to be pleats.
const FEWEST_LINES: usize = 5;
/// Shorter lines are the ticks of a ruler, or hatching.
const SHORTEST_MM: f64 = 99.7;

pub(super) fn set_aside(strokes: &mut Vec<Stroke>, groups: &[Group], rest: &mut Rest) {
    let long = strokes.iter().enumerate().filter(|(_, it)| it.pen.claim.is_none() && it.size() >= SHORTEST_MM);
    let mut lines: Vec<_> = long.filter_map(|(index, stroke)| Some((index, recognise::straight(stroke)?))).collect();
    lines.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    let equally_long = lines.chunk_by(|a, b| b.1.length() - a.1.length() <= ON_LINE_MM);
    let rulings: Vec<_> = equally_long.flat_map(|lines| rulings(lines.to_vec())).collect();

    let area = |ruling: &[(usize, Line)]| bounds(ruling.iter().flat_map(|(_, line)| [line.p0, line.p1]));
    let boxes = Boxes::new(rulings.iter().map(|(_, ruling)| area(ruling)));
    let mut is_in_grid = vec![false; strokes.len()];
    for (direction, ruling) in &rulings {
        if boxes.near(area(ruling).center(), 0.0).any(|other| rulings[other].0.dot(*direction).abs() <= ASKEW) {
            ruling.iter().for_each(|&(index, _)| is_in_grid[index] = true);
        }
    }
    let grid = super::extract(strokes, &is_in_grid);
    let is_named =
        |it: &Stroke| Sheet::lineage(groups, it.pen.group).flat_map(|it| groups[it].tags()).any(Kind::names_a_grid);
    rest.add_figure(Kind::Grid, grid.iter().all(is_named), grid);
}

/// Takes out the boxes that lie side by side in both rows and columns, unless most have titles, as patches do.
pub(super) fn set_cells_aside(sheet: &mut Sheet, titles: &Places, rest: &mut Rest) {
    let could_be = |it: &Stroke| it.is_ring() && it.pen.said().is_none() && recognise::is_box(it);
    let cells: Vec<_> = sheet.strokes.iter().enumerate().filter(|(_, it)| could_be(it)).collect();
    let areas: Vec<_> = cells.iter().map(|(_, it)| it.bounds).collect();
    let share_a_side = |a: Rect, b: Rect| {
        let is = |x: f64, y: f64| (x - y).abs() <= ON_LINE_MM;
        (is(a.y0, b.y0) && is(a.y1, b.y1) && (is(a.x1, b.x0) || is(a.x0, b.x1)))
            || (is(a.x0, b.x0) && is(a.x1, b.x1) && (is(a.y1, b.y0) || is(a.y0, b.y1)))
    };
    let mut is_in_grid = vec![false; sheet.strokes.len()];
    for table in clusters(&areas, ON_LINE_MM, |a, b| share_a_side(areas[a], areas[b])) {
        let whole = table.iter().fold(areas[table[0]], |whole, &cell| whole.union(areas[cell]));
        let is_a_part =
            |it: &Rect| it.width() < whole.width() - ON_LINE_MM && it.height() < whole.height() - ON_LINE_MM;
        let with_titles = table.iter().filter(|&&cell| titles.within(areas[cell]).next().is_some());
        let is_wanted =
            |&cell: &usize| evidence::told(cells[cell].1, &[], sheet.groups, sheet.conventions) == Some(true);
        // With nothing else on the sheet, they are the pieces.
        let has_more = || {
            sheet.strokes.iter().any(|it| !whole.inflate(ON_LINE_MM, ON_LINE_MM).contains(it.centre) || !could_be(it))
        };
        if is_a_part(&areas[table[0]])
            && 2 * with_titles.count() <= table.len()
            && !table.iter().any(is_wanted)
            && has_more()
        {
            table.iter().for_each(|&cell| is_in_grid[cells[cell].0] = true);
            let name = evidence::handle(cells[table[0]].1);
            rest.add_doubt(format!("a grid of boxes \"{name}\" is not taken as pieces"), whole.center());
        }
    }
    rest.add_figure(Kind::Shape, false, super::extract(&mut sheet.strokes, &is_in_grid));
}

/// Of some lines of one length, the sets that lie evenly side by side, each with its direction.
fn rulings(mut lines: Vec<(usize, Line)>) -> Vec<(Vec2, Vec<(usize, Line)>)> {
    let abreast = std::iter::from_fn(|| {
        let &(_, first) = lines.first().filter(|_| lines.len() >= FEWEST_LINES)?;
        let direction = (first.p1 - first.p0).normalize();
        let is_abreast = |(_, line): &mut (usize, Line)| {
            (line.p1 - line.p0).cross(direction).abs().max((line.midpoint() - first.midpoint()).dot(direction).abs())
                <= ON_LINE_MM
        };
        Some((direction, lines.extract_if(.., is_abreast).collect::<Vec<_>>()))
    });
    let is_even = |(direction, lines): &(Vec2, Vec<(usize, Line)>)| {
        let mut offsets: Vec<_> = lines.iter().map(|(_, line)| direction.cross(line.midpoint().to_vec2())).collect();
        offsets.sort_by(f64::total_cmp);
        offsets.dedup_by(|a, b| *a - *b <= ON_LINE_MM);
        let gaps: Vec<_> = offsets.windows(2).map(|pair| pair[1] - pair[0]).collect();
        // The first and the last gap may be narrower, where the edge of the paper cuts a square.
        offsets.len() >= FEWEST_LINES && gaps[1..gaps.len() - 1].iter().all(|gap| (gap - gaps[1]).abs() <= ON_LINE_MM)
    };
    abreast.take(CROWD).filter(is_even).collect()
}

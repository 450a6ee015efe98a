//! Squared paper, tables and the frames of tiles: evenly spaced lines that cross at right angles, or rows of cells.

use imvar_geometry::{bounds, clusters};
use kurbo::{Line, Point, Rect, Vec2};

use super::graph::Graph;
use super::index::Index;
use super::scale::{ASKEW, CROWD, LITTLE, NEARLY_ALL, ON_LINE_MM, Scale};
use super::{evidence, recognise, take_out};
use crate::rest::{Kind, Rest};
use crate::sheet::{Sheet, Stroke};

/// Fewer parallel lines are as likely to be pleats.
const FEWEST_LINES: usize = 5;
/// Shorter lines are the ticks of a ruler, or hatching.
const SHORTEST_MM: f64 = 99.7;

/// Takes out the grids, unless their cells have titles, as patches do.
pub(super) fn set_aside(sheet: &mut Sheet, titles: &Index<Point>, rest: &mut Rest) {
    let cells = tables(sheet, titles, rest);
    rest.add_figure(Kind::Shape, false, take_out(&mut sheet.strokes, &cells));

    let long = sheet.strokes.iter().enumerate().filter(|(_, it)| it.pen.claim.is_none() && it.size() >= SHORTEST_MM);
    let long: Vec<_> = long.filter_map(|(index, stroke)| Some((index, recognise::straight(stroke)?))).collect();
    let ruled = ruled(long.clone());
    let are_edges = || {
        let gap = Scale::of(sheet.strokes.iter()).gap;
        let faces = Graph::new(long.iter().map(|&(index, _)| &sheet.strokes[index]), gap).faces;
        let cells: Vec<_> = faces.into_iter().map(bounds).filter(|cell| cell.size().min_side() > gap).collect();
        share_with_titles(&cells, titles) > NEARLY_ALL
    };
    // A piece has at most four of the lines, so squared paper is spared the search for its squares.
    if !ruled.is_empty() && (4 * titles.len() <= long.len() || !are_edges()) {
        let tags = |it: &Stroke| Sheet::lineage(sheet.groups, it.pen.group).flat_map(|it| sheet.groups[it].tags());
        let is_named = ruled.iter().all(|&line| tags(&sheet.strokes[line]).any(Kind::names_a_grid));
        rest.add_figure(Kind::Grid, is_named, take_out(&mut sheet.strokes, &ruled));
    }
}

fn share_with_titles(cells: &[Rect], titles: &Index<Point>) -> f64 {
    cells.iter().filter(|&&cell| titles.within(cell).next().is_some()).count() as f64 / cells.len().max(1) as f64
}

/// The lines of rulings that cross at right angles.
fn ruled(mut lines: Vec<(usize, Line)>) -> Vec<usize> {
    lines.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    let equally_long = lines.chunk_by(|a, b| b.1.length() - a.1.length() <= ON_LINE_MM);
    let rulings: Vec<_> = equally_long.flat_map(|lines| rulings(lines.to_vec())).collect();

    let area = |ruling: &[(usize, Line)]| bounds(ruling.iter().flat_map(|(_, line)| [line.p0, line.p1]));
    let all = Index::new(&rulings, |(_, ruling)| area(ruling));
    // The edges of a nest lie evenly too, but much closer than the tiles that they are on.
    let match_up =
        |a: Vec2, b: Vec2| a.normalize().dot(b.normalize()).abs() <= ASKEW && 2.0 * a.length() >= LITTLE * b.length();
    let crossed = rulings.iter().filter(|own| all.near(area(&own.1).center(), 0.0).any(|it| match_up(own.0, it.0)));
    crossed.flat_map(|(_, ruling)| ruling).map(|&(index, _)| index).collect()
}

/// The boxes that lie side by side in both rows and columns, unless most have titles.
fn tables(sheet: &Sheet, titles: &Index<Point>, rest: &mut Rest) -> Vec<usize> {
    let could_be = |it: &Stroke| it.is_ring() && it.pen.said().is_none() && recognise::is_box(it);
    let cells: Vec<_> = sheet.strokes.iter().enumerate().filter(|(_, it)| could_be(it)).collect();
    let areas: Vec<_> = cells.iter().map(|(_, it)| it.bounds).collect();
    let share_a_side = |a: Rect, b: Rect| {
        let is = |x: f64, y: f64| (x - y).abs() <= ON_LINE_MM;
        (is(a.y0, b.y0) && is(a.y1, b.y1) && (is(a.x1, b.x0) || is(a.x0, b.x1)))
            || (is(a.x0, b.x0) && is(a.x1, b.x1) && (is(a.y1, b.y0) || is(a.y0, b.y1)))
    };
    let is_wanted = |&it: &usize| evidence::told(cells[it].1, &[], sheet.groups, sheet.conventions) == Some(true);
    let mut found = Vec::new();
    for table in clusters(&areas, ON_LINE_MM, |a, b| share_a_side(areas[a], areas[b])) {
        let areas: Vec<_> = table.iter().map(|&cell| areas[cell]).collect();
        let whole = areas.iter().fold(areas[0], |whole, &cell| whole.union(cell));
        let is_a_grid =
            (whole.size() - areas[0].size()).min_side() > ON_LINE_MM && share_with_titles(&areas, titles) <= 0.5;
        // With nothing else on the sheet, they are the pieces.
        let is_other = |it: &Stroke| !whole.contains(it.centre) || !could_be(it);
        if is_a_grid && !table.iter().any(is_wanted) && sheet.strokes.iter().any(is_other) {
            found.extend(table.iter().map(|&cell| cells[cell].0));
            let name = evidence::handle(cells[table[0]].1);
            rest.add_doubt(format!("a grid of boxes \"{name}\" is not taken as pieces"), whole.center());
        }
    }
    found
}

/// Of some lines of one length, the sets that lie evenly side by side, each with the step from line to line.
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
    let ruling = |(direction, lines): (Vec2, Vec<(usize, Line)>)| {
        let mut offsets: Vec<_> = lines.iter().map(|(_, line)| direction.cross(line.midpoint().to_vec2())).collect();
        offsets.sort_by(f64::total_cmp);
        offsets.dedup_by(|a, b| *a - *b <= ON_LINE_MM);
        let gaps: Vec<_> = offsets.windows(2).map(|pair| pair[1] - pair[0]).collect();
        // The first and the last gap may be narrower, where the edge of the paper cuts a square.
        let [_, inner @ .., _] = &gaps[..] else { return None };
        let is_even = offsets.len() >= FEWEST_LINES && inner.iter().all(|gap| (gap - inner[0]).abs() <= ON_LINE_MM);
        is_even.then(|| (direction.turn_90() * inner[0], lines))
    };
    abreast.take(CROWD).filter_map(ruling).collect()
}

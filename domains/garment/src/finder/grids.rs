//! Squared paper: two sets of evenly spaced lines that cross at right angles.

use imvar_drawing::Group;
use imvar_geometry::{Boxes, bounds};
use kurbo::{Line, Vec2};

use super::recognise;
use super::scale::{ASKEW, ON_LINE_MM};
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
    abreast.take(super::scale::CROWD).filter(is_even).collect()
}

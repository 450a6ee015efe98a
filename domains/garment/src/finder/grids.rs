//! Squared paper: two sets of evenly spaced lines that cross at right angles.

use imvar_drawing::Group;
use imvar_geometry::Boxes;
use kurbo::{Line, Rect, Vec2};

use super::recognise;
use crate::rest::{Kind, Rest};
use crate::sheet::{Sheet, Stroke};

/// Fewer parallel lines are as likely to be pleats.
const FEWEST_LINES: usize = 5;
/// Shorter lines are the ticks of a ruler, or hatching.
const SHORTEST_MM: f64 = 99.7;
/// Lengths and gaps that differ by no more are equal.
const SAME_MM: f64 = 0.5;
/// The sine of a tenth of a degree.
const ASKEW: f64 = 0.002;

/// Parallel lines of one length, side by side.
struct Ruling {
    strokes: Vec<usize>,
    direction: Vec2,
    bounds: Rect,
}

pub(super) fn set_aside(strokes: &mut Vec<Stroke>, groups: &[Group], rest: &mut Rest) {
    let long = strokes.iter().enumerate().filter(|(_, it)| it.pen.claim.is_none() && it.size() >= SHORTEST_MM);
    let mut lines: Vec<_> = long.filter_map(|(index, stroke)| Some((index, recognise::straight(stroke)?))).collect();
    lines.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    let equally_long = lines.chunk_by(|a, b| b.1.length() - a.1.length() <= SAME_MM);
    let rulings: Vec<_> = equally_long.flat_map(|lines| rulings(lines.to_vec())).collect();

    let boxes = Boxes::new(rulings.iter().map(|ruling| ruling.bounds));
    let mut is_in_grid = vec![false; strokes.len()];
    for ruling in &rulings {
        let crosses = |other: usize| rulings[other].direction.dot(ruling.direction).abs() <= ASKEW;
        if boxes.near(ruling.bounds.center(), 0.0).any(crosses) {
            ruling.strokes.iter().for_each(|&index| is_in_grid[index] = true);
        }
    }
    let grid = super::extract(strokes, &is_in_grid);
    let is_named =
        |it: &Stroke| Sheet::lineage(groups, it.pen.group).flat_map(|it| groups[it].tags()).any(Kind::names_a_grid);
    rest.add_figure(Kind::Grid, grid.iter().all(is_named), grid);
}

fn rulings(mut lines: Vec<(usize, Line)>) -> Vec<Ruling> {
    /// Bounds the work where many lines of one length go every way.
    const MOST_TRIES: usize = 8;
    let mut rulings = Vec::new();
    for _ in 0..MOST_TRIES {
        let Some(&(_, first)) = lines.first().filter(|_| lines.len() >= FEWEST_LINES) else { break };
        let direction = (first.p1 - first.p0).normalize();
        let is_abreast = |(_, line): &mut (usize, Line)| {
            (line.p1 - line.p0).normalize().cross(direction).abs() <= ASKEW
                && (line.midpoint() - first.midpoint()).dot(direction).abs() <= SAME_MM
        };
        let abreast: Vec<_> = lines.extract_if(.., is_abreast).collect();
        if are_evenly_spaced(abreast.iter().map(|(_, line)| direction.cross(line.midpoint().to_vec2())).collect()) {
            let bounds = imvar_geometry::bounds(abreast.iter().flat_map(|(_, line)| [line.p0, line.p1]));
            rulings.push(Ruling { strokes: abreast.into_iter().map(|(index, _)| index).collect(), direction, bounds });
        }
    }
    rulings
}

/// The first and the last gap may be narrower, where the edge of the paper cuts a square.
fn are_evenly_spaced(mut offsets: Vec<f64>) -> bool {
    offsets.sort_by(f64::total_cmp);
    offsets.dedup_by(|a, b| (*a - *b).abs() <= SAME_MM);
    let gaps: Vec<_> = offsets.windows(2).map(|pair| pair[1] - pair[0]).collect();
    offsets.len() >= FEWEST_LINES && gaps[1..gaps.len() - 1].iter().all(|gap| (gap - gaps[1]).abs() <= SAME_MM)
}

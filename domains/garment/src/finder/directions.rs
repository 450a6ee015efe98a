//! Grainlines and fold marks, and the dimensions that look like them.

use imvar_api::Role;
use imvar_drawing::StrokeStyle;
use imvar_geometry::Boxes;
use kurbo::{Line, Rect};

use super::classify::Setting;
use super::{ON_EDGE_MM, extract, recognise};
use crate::piece::{Piece, Sign};
use crate::rest::{Kind, Rest};
use crate::sheet::{Label, Purpose, Stroke};
use crate::words;

/// Takes out the arrows that have nothing but a length written along them, with their heads, and the dotted lines that
/// lead to any dimension.
pub(super) fn set_aside_dimensions(strokes: &mut Vec<Stroke>, labels: &[Label], rest: &mut Rest) {
    /// The sine of 3°.
    const ASKEW: f64 = 0.05;
    let lengths = labels.iter().filter(|label| label.up.length() == 0.0 && words::is_a_length(&label.text));
    let captions = Boxes::new(lengths.map(|label| Rect::from_points(label.at, label.at)));
    let is_dimension = |it: &&Stroke| {
        let mut middle = imvar_geometry::stations(&it.points, 1);
        it.pen.has_arrows
            && it.pen.claim.is_none()
            && middle.any(|it| captions.near(it.point, ON_EDGE_MM).next().is_some())
    };
    let lines: std::collections::HashSet<_> = strokes.iter().filter(is_dimension).map(|it| it.pen.group).collect();
    let is_part = |it: &mut Stroke| lines.contains(&it.pen.tip.map_or(it.pen.group, |tip| tip.line));
    rest.add_named(strokes.extract_if(.., is_part).map(|it| (Kind::Annotation, it.pen.group, it)).collect());

    let ends: Vec<_> =
        rest.annotations().iter().filter_map(recognise::straight).flat_map(|it| [it, it.reversed()]).collect();
    let tips = Boxes::new(ends.iter().map(|line| Rect::from_points(line.p0, line.p0)));
    let leads = |it: &mut Stroke| {
        let way = (it.end() - it.start()) / it.size().max(ON_EDGE_MM);
        let is_across = |end: usize| (ends[end].p1 - ends[end].p0).normalize().dot(way).abs() <= ASKEW;
        let is_dotted =
            matches!(it.pen.style, StrokeStyle::Dashed(_)) && it.points.len() <= 2 && it.pen.said().is_none();
        is_dotted && [it.start(), it.end()].into_iter().any(|end| tips.near(end, ON_EDGE_MM).any(is_across))
    };
    rest.add_named(strokes.extract_if(.., leads).map(|it| (Kind::Annotation, it.pen.group, it)).collect());
}

/// Gives a piece the strokes that are its grainlines and fold marks, with their arrowheads.
pub(super) fn take(piece: &mut Piece, strokes: &mut Vec<Stroke>, setting: &Setting) {
    /// A shaft is at least this many times as long as a barb.
    const BARB_TO_SHAFT: f64 = 1.5;
    let is_small = |stroke: &Stroke| stroke.size() <= setting.sizes.figure();
    let could_be_head =
        |it: &Stroke| it.pen.tip.is_some() || (it.points.len() > 2 && is_small(it) && it.pen.claim.is_none());
    let mut heads = Boxes::default();
    strokes
        .iter()
        .enumerate()
        .filter(|(_, it)| could_be_head(it))
        .for_each(|(index, it)| heads.insert(index, it.bounds));

    let named =
        strokes.iter().filter(|it| is_named(it)).flat_map(|it| [(it.start(), it.size()), (it.end(), it.size())]);
    let named: Vec<_> = named.collect();
    let ends = Boxes::new(named.iter().map(|&(end, _)| Rect::from_points(end, end)));
    // The barbs of an arrow may be lines of their own. A short line is the shaft, unless a longer one ends at it.
    let is_a_shaft = |it: &Stroke| {
        let is_a_barb = || ends.near(it.centre, it.size()).any(|end| named[end].1 > BARB_TO_SHAFT * it.size());
        is_named(it) && it.points.len() == 2 && !is_a_barb()
    };

    let (mut found, mut taken) = (Vec::new(), vec![false; strokes.len()]);
    for (index, stroke) in strokes
        .iter()
        .enumerate()
        .filter(|(_, it)| it.points.len() > 1 && it.pen.claim != Some(Purpose::Detail) && it.pen.tip.is_none())
    {
        let last = stroke.points.len() - 1;
        let [at_start, at_end] = [(0, 1), (last, last - 1)].map(|(tip, before)| {
            let (tip, direction) = (stroke.points[tip], (stroke.points[tip] - stroke.points[before]).normalize());
            // On the edge, a triangle at the end of a line is a notch.
            let is_drawn_head =
                |it: &Stroke| recognise::is_head(it, tip, direction) && (last == 3 || !setting.is_on_edge(tip));
            let is_head =
                |it: &Stroke| it.pen.tip.map_or_else(|| is_drawn_head(it), |tip| tip.line == stroke.pen.group);
            let near = heads.near(tip, setting.sizes.symbol).filter(|&head| head != index && !taken[head]);
            near.filter(|&head| is_head(&strokes[head])).collect::<Vec<_>>()
        });
        let is_drawn = |heads: &[usize]| heads.iter().any(|&head| strokes[head].pen.tip.is_none());
        let has_arrows = stroke.pen.has_arrows || (is_drawn(&at_start) && is_drawn(&at_end));
        let is_claimed = stroke.pen.claim.is_some() && stroke.points.len() == 2;
        let is_meant = stroke.size() > setting.sizes.symbol || has_arrows || is_claimed || is_a_shaft(stroke);
        if is_meant
            && !taken[index]
            && let Some((role, line)) = meaning(stroke, has_arrows, setting)
        {
            let parts = [index].into_iter().chain(at_start).chain(at_end);
            let parts = parts.filter(|&part| !std::mem::replace(&mut taken[part], true));
            found.push(Sign::symbol(role, "", [line.p0, line.p1], parts.map(|it| strokes[it].clone()).collect()));
        }
    }
    extract(strokes, &taken);
    // A plot or a PDF may draw an arrow twice: once to fill it, and once for its edge.
    found.dedup_by(|again, first| {
        let is_again = again.role == first.role && again.points == first.points;
        first.strokes.extend(again.strokes.extract_if(.., |_| is_again));
        is_again
    });
    // One along the grain and one across it. More are dimensions or pleats, whose places matter as a grainline's does not.
    let is_guessed = |sign: &Sign| sign.role == Role::GRAIN && sign.strokes[0].pen.said().is_none();
    if found.iter().filter(|sign| is_guessed(sign)).count() > 2 {
        strokes.extend(found.extract_if(.., |sign| is_guessed(sign)).flat_map(|sign| sign.strokes));
    }
    piece.signs.extend(found);
    piece.details.extend(strokes.extract_if(.., |it| is_named(it) && is_small(it)));
}

fn is_named(stroke: &Stroke) -> bool {
    matches!(stroke.pen.said(), Some(Purpose::Grain | Purpose::Fold))
}

fn meaning(stroke: &Stroke, has_arrows: bool, setting: &Setting) -> Option<(Role, Line)> {
    let pen = &stroke.pen;
    let is_on_edge = |line: &Line| setting.is_on_edge(line.p0) && setting.is_on_edge(line.p1);
    let is_on_piece = |line: &Line| setting.outline.encloses(line.midpoint()) || is_on_edge(line);
    let (is_unclaimed_solid, straight) =
        (pen.claim.is_none() && pen.style == StrokeStyle::Solid, recognise::straight(stroke));

    let fold = match pen.said() {
        Some(Purpose::Fold) if pen.claim.is_some() => recognise::bracket(stroke).or(straight),
        Some(Purpose::Fold) => recognise::bracket(stroke).or(straight.filter(is_on_edge)),
        _ => recognise::bracket(stroke).filter(|_| is_unclaimed_solid && has_arrows),
    };
    let grain = || match pen.said() {
        Some(Purpose::Grain) => recognise::arrow(stroke).or(straight),
        _ if is_unclaimed_solid => recognise::arrow(stroke).or(straight.filter(|_| has_arrows)).filter(is_on_piece),
        _ => None,
    };
    fold.map(|line| (Role::FOLD, line)).or_else(|| grain().map(|line| (Role::GRAIN, line)))
}

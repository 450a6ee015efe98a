//! Arrows: grainlines, fold marks, and the dimensions that look like them.

use foldhash::{HashMap, HashSet};
use imvar_api::Role;
use imvar_api::piece::ONE_WAY;
use imvar_drawing::StrokeStyle;
use imvar_geometry::stations;
use kurbo::{Line, Point};

use super::classify::Setting;
use super::index::{Index, spot};
use super::recognise;
use super::scale::{ASKEW, CROWD, MOST, ON_LINE_MM, Scale};
use crate::piece::{Piece, Sign};
use crate::rest::{Kind, Rest};
use crate::sheet::{Label, Purpose, Stroke};
use crate::words;

/// Finds the heads of each arrow, and gives them and its shaft one number.
pub(super) fn assemble(strokes: &mut [Stroke], scale: Scale) {
    let could_be_head = |it: &Stroke| {
        it.pen.tip.is_some() || (it.points.len() > 2 && it.size() <= scale.figure() && it.pen.claim.is_none())
    };
    let heads = Index::new((0..strokes.len()).filter(|&it| could_be_head(&strokes[it])), |it| strokes[it].bounds);
    for index in 0..strokes.len() {
        let Stroke { points, pen, .. } = &strokes[index];
        if points.len() < 2 || strokes[index].is_ring() || pen.claim == Some(Purpose::Detail) || pen.tip.is_some() {
            continue;
        }
        let ends = [(0, 1), (points.len() - 1, points.len() - 2)].map(|(tip, before)| {
            let (tip, direction) = (points[tip], (points[tip] - points[before]).normalize());
            let is_head = |it: &Stroke| {
                it.pen.tip.map_or_else(|| recognise::is_head(it, tip, direction), |it| it.line == pen.group)
            };
            let near = heads.near(tip, scale.symbol).take(CROWD);
            near.filter(|&head| head != index && is_head(&strokes[head])).collect::<Vec<_>>()
        });
        let are_drawn = ends.iter().all(|heads| heads.iter().any(|&head| strokes[head].pen.tip.is_none()));
        let has_arrows = pen.has_arrows || are_drawn || recognise::arrow(&strokes[index]).is_some();
        if has_arrows || is_named(&strokes[index]) {
            (strokes[index].pen.has_arrows, strokes[index].pen.arrow) = (has_arrows, Some(index));
            for head in ends.into_iter().flatten() {
                (strokes[head].pen.claim, strokes[head].pen.arrow) = (Some(Purpose::Detail), Some(index));
            }
        }
    }
}

/// Takes out the arrows that have a length written at their middle, and the dashed lines that lead to them.
pub(super) fn set_dimensions_aside(strokes: &mut Vec<Stroke>, labels: &[Label], rest: &mut Rest) {
    // A bare number that only stands near an arrow is more often a size.
    let is_a_length =
        |it: &Label| words::is_a_length(&it.text) && (it.up.length() == 0.0 || !it.text.ends_with(char::is_numeric));
    let reach = |it: &Label| ON_LINE_MM + it.up.length() * (1.0 + it.text.len() as f64 / 2.0);
    let captions = Index::new(labels, |it| spot(it.at).inflate(reach(it), reach(it)));
    let is_dimension = |it: &&Stroke| {
        let is_captioned = || stations(&it.points, 1).any(|it| captions.near(it.point, 0.0).any(is_a_length));
        it.pen.has_arrows && it.pen.said().is_none() && is_captioned()
    };
    let arrows: HashSet<_> = strokes.iter().filter(is_dimension).filter_map(|it| it.pen.arrow).collect();
    let is_part = |it: &mut Stroke| it.pen.arrow.is_some_and(|arrow| arrows.contains(&arrow));
    rest.add_named(strokes.extract_if(.., is_part).map(|it| (Kind::Annotation, it.pen.group, it)).collect());

    let lines = rest.annotations().iter().filter_map(recognise::straight);
    let ends = Index::new(lines.flat_map(|line| [line, line.reversed()]), |line| spot(line.p0));
    let leads = |it: &mut Stroke| {
        let way = (it.end() - it.start()) / it.size().max(ON_LINE_MM);
        let leads_to = |line: Line| (line.p1 - line.p0).normalize().dot(way).abs() <= ASKEW;
        let is_at = |end: Point| ends.near(end, ON_LINE_MM).any(leads_to);
        it.pen.is_dashed() && it.points.len() <= 2 && it.pen.said().is_none() && (is_at(it.start()) || is_at(it.end()))
    };
    rest.add_named(strokes.extract_if(.., leads).map(|it| (Kind::Annotation, it.pen.group, it)).collect());
}

/// Gives a piece the strokes that are its grainlines and fold marks, with their heads.
pub(super) fn take(piece: &mut Piece, strokes: &mut Vec<Stroke>, setting: &Setting) {
    // The barbs of a named arrow may be lines of their own. A short line is the shaft, unless a longer one ends at it.
    let named = strokes.iter().filter(|it| is_named(it));
    let ends = Index::new(named.flat_map(|it| [(it.start(), it.size()), (it.end(), it.size())]), |end| spot(end.0));
    let is_a_barb = |it: &Stroke| ends.near(it.centre, it.size()).any(|(_, size)| MOST * size > it.size());
    let is_a_shaft = |it: &Stroke| {
        let is_stated = it.points.len() == 2 && (it.pen.claim.is_some() || (is_named(it) && !is_a_barb(it)));
        it.pen.tip.is_none() && (it.size() > setting.scale.symbol || it.pen.has_arrows || is_stated)
    };
    let (mut found, mut numbers) = (Vec::<Sign>::new(), HashMap::default());
    for stroke in std::mem::take(strokes) {
        let Some((role, line)) = is_a_shaft(&stroke).then(|| meaning(&stroke, setting)).flatten() else {
            strokes.push(stroke);
            continue;
        };
        // A plot or a PDF may draw an arrow twice: once to fill it, and once for its edge.
        if found.last().is_none_or(|last| last.role != role || last.points != [line.p0, line.p1]) {
            found.push(Sign::symbol(role, "", [line.p0, line.p1], Vec::new()));
        }
        let sign = found.len() - 1;
        numbers.extend(stroke.pen.arrow.map(|arrow| (arrow, sign)));
        found[sign].strokes.push(stroke);
    }
    for stroke in std::mem::take(strokes) {
        let sign = stroke.pen.arrow.and_then(|arrow| numbers.get(&arrow));
        sign.map_or(&mut *strokes, |&sign| &mut found[sign].strokes).push(stroke);
    }
    // One along the grain and one across it. More are dimensions or pleats, whose places matter as a grainline's does not.
    let is_guessed = |sign: &Sign| sign.role == Role::GRAIN && sign.strokes[0].pen.said().is_none();
    if found.iter().filter(|sign| is_guessed(sign)).count() > 2 {
        strokes.extend(found.extract_if(.., |sign| is_guessed(sign)).flat_map(|sign| sign.strokes));
    }
    found.iter_mut().filter(|sign| sign.role == Role::GRAIN).for_each(note_nap);
    piece.signs.extend(found);
    piece.details.extend(strokes.extract_if(.., |it| is_named(it) && it.size() <= setting.scale.figure()));
}

/// A grainline with a head at one end only is made to run towards that end.
fn note_nap(grainline: &mut Sign) {
    let shaft = Line::new(grainline.points[0], grainline.points[1]);
    let [at_start, at_end] =
        [shaft.reversed(), shaft].map(|shaft| recognise::ends_in_a_head(&grainline.strokes, shaft));
    if at_start != at_end {
        grainline.kind = ONE_WAY;
        if at_start {
            grainline.points.reverse();
        }
    }
}

fn is_named(stroke: &Stroke) -> bool {
    matches!(stroke.pen.said(), Some(Purpose::Grain | Purpose::Fold))
}

fn meaning(stroke: &Stroke, setting: &Setting) -> Option<(Role, Line)> {
    let pen = &stroke.pen;
    let is_on_edge = |line: &Line| setting.is_on_edge(line.p0) && setting.is_on_edge(line.p1);
    let is_on_piece = |line: &Line| setting.outline.encloses(line.midpoint()) || is_on_edge(line);
    let (is_plain, straight) = (pen.claim.is_none() && pen.style == StrokeStyle::Solid, recognise::straight(stroke));
    let fold = match pen.said() {
        Some(Purpose::Fold) => {
            recognise::bracket(stroke).or(straight.filter(|it| pen.claim.is_some() || is_on_edge(it)))
        }
        _ => recognise::bracket(stroke).filter(|_| is_plain && pen.has_arrows),
    };
    let grain = || match pen.said() {
        Some(Purpose::Grain) => recognise::arrow(stroke).or(straight),
        _ if is_plain => recognise::arrow(stroke).or(straight.filter(|_| pen.has_arrows)).filter(is_on_piece),
        _ => None,
    };
    fold.map(|line| (Role::FOLD, line)).or_else(|| grain().map(|line| (Role::GRAIN, line)))
}

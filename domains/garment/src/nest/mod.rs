//! A graded nest: several sizes of each piece on top of each other, told apart by layer, by colour or by dashes.
//!
//! Where that is guessed wrongly, an allowance is read as a size or a size as an inner line. Either is still compared.

mod names;
mod notches;

pub(crate) use names::sizes_of_layers;
use std::collections::BTreeMap;

use imvar_drawing::StrokeStyle;
use imvar_engine::ReadError;
use imvar_geometry::{Boxes, signed_area};
use kurbo::{Rect, Vec2};

use crate::finder::{self, chains, parallel};
use crate::piece::Piece;
use crate::rest::{Kind, Rest};
use crate::sheet::{Label, Sheet, Stroke};

/// The diagonal of a ring that is surely no mark.
const SURE_PIECE_MM: f64 = 100.0;
/// Two rings may well be a cut line and its seam line, unless each is named as a size.
const FEWEST_UNNAMED_SIZES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// With the size that it is named for.
    Layer(String),
    Colour(u64),
    Dashes(StrokeStyle),
}

/// One way to tell sizes apart.
type KeyOf<'k> = &'k dyn Fn(&Stroke) -> Option<Key>;

struct Size {
    key: Key,
    name: Option<String>,
    outlines: Vec<Stroke>,
}

/// Takes the pieces of each size off the sheet, if it has sizes.
pub(crate) fn take_sizes(sheet: &mut Sheet, rest: &mut Rest) -> Result<Vec<Piece>, ReadError> {
    if !has_rings_on_each_other(&sheet.strokes) {
        return Ok(Vec::new());
    }
    let layers = sizes_of_layers(sheet.groups);
    let by_layer = |group: usize| layers[group].clone().map(Key::Layer);
    let ways: [KeyOf; 3] =
        [&|it| by_layer(it.pen.group), &|it| Some(Key::Colour(it.pen.colour)), &|it| Some(Key::Dashes(it.pen.style))];
    let Some((sizes, key_of)) = ways.into_iter().find_map(|key_of| Some((sizes(sheet, key_of)?, key_of))) else {
        return Ok(Vec::new());
    };
    set_legend_aside(sheet, &sizes, key_of, rest);

    let (groups, page) = (sheet.groups, sheet.page);
    let mut sheets: Vec<_> =
        sizes.iter().map(|_| Sheet { strokes: Vec::new(), labels: Vec::new(), groups, page }).collect();
    let places: Vec<_> = sizes.iter().map(|size| Boxes::new(size.outlines.iter().map(|it| it.bounds))).collect();
    let lies_on = |area: Rect| (0..sizes.len()).filter(|&it| places[it].overlapping(area).next().is_some()).collect();
    let own = |key: Option<Key>| sizes.iter().position(|size| Some(&size.key) == key.as_ref());
    let strokes = std::mem::take(&mut sheet.strokes);
    // Where dashes tell the sizes, a solid line may be any size's, or all sizes'.
    let is_told =
        |stroke: &Stroke| key_of(stroke) != Some(Key::Dashes(StrokeStyle::Solid)) || !is_a_mark(stroke, &sizes);
    let told: Vec<_> = strokes.iter().map(|stroke| own(key_of(stroke)).filter(|_| is_told(stroke))).collect();
    let outlines: Vec<_> = sizes.iter().map(|size| &size.outlines[..]).collect();
    let by_edge = notches::sizes_of(&strokes, |index| told[index].is_none(), &outlines);
    for (index, stroke) in strokes.into_iter().enumerate() {
        let owners: Vec<usize> = told[index]
            .map(|it| vec![it])
            .or_else(|| by_edge.get(&index).cloned())
            .unwrap_or_else(|| lies_on(stroke.bounds));
        for &owner in &owners {
            let mut copy = stroke.clone();
            if sizes[owner].key == Key::Dashes(copy.pen.style) {
                copy.pen.drawn.style = StrokeStyle::Solid;
            }
            sheets[owner].strokes.push(copy);
        }
        sheet.strokes.extend(owners.is_empty().then_some(stroke));
    }
    for label in std::mem::take(&mut sheet.labels) {
        let owners: Vec<usize> =
            own(by_layer(label.group)).map_or_else(|| lies_on(Rect::from_points(label.at, label.at)), |it| vec![it]);
        owners.iter().for_each(|&owner| sheets[owner].labels.push(label.clone()));
        sheet.labels.extend(owners.is_empty().then_some(label));
    }

    let mut pieces = Vec::new();
    for (number, (size, sheet)) in (1..).zip(sizes.iter().zip(sheets)) {
        let name = size.name.clone().unwrap_or_else(|| format!("#{number}"));
        for mut piece in finder::find(sheet, Vec::new(), rest)? {
            // As if it were written on the piece, so that two sizes cannot swap their names unseen.
            let text = format!("Size: {name}");
            piece.labels.push(Label {
                text,
                at: piece.outline.centre,
                up: Vec2::ZERO,
                group: piece.outline.pen.group,
                number: None,
            });
            piece.size = Some(name.clone());
            pieces.push(piece);
        }
        crate::piece::limit_count(pieces.len())?;
    }
    Ok(pieces)
}

/// A quick look, which spares most sheets the rest.
fn has_rings_on_each_other(strokes: &[Stroke]) -> bool {
    let is_free = |stroke: &&Stroke| stroke.size() >= SURE_PIECE_MM && stroke.pen.said().is_none();
    strokes.iter().all(|stroke| stroke.pen.claim != Some(crate::sheet::Purpose::SeamLine))
        && strokes.iter().filter(is_free).count() > 1
}

/// The sizes, smallest first, if the outlines that these keys tell apart lie on each other as those of a nest do.
fn sizes(sheet: &Sheet, key_of: KeyOf) -> Option<Vec<Size>> {
    let mut by_key = BTreeMap::<_, Vec<&Stroke>>::new();
    let lines = sheet
        .strokes
        .iter()
        .filter(|it| it.pen.style != StrokeStyle::FillOnly && it.pen.said().is_none() && it.pen.tip.is_none());
    lines.for_each(|stroke| key_of(stroke).into_iter().for_each(|key| by_key.entry(key).or_default().push(stroke)));
    let mut named: Vec<_> =
        by_key.into_iter().map(|(key, strokes)| (name_of(&key, &strokes, &sheet.labels), key, strokes)).collect();
    // Whatever has no name beside those that have is no size.
    if named.iter().filter(|(name, ..)| name.is_some()).count() >= 2 {
        named.retain(|(name, ..)| name.is_some());
    } else if named.len() < FEWEST_UNNAMED_SIZES {
        return None;
    }
    let size = |(name, key, strokes): (_, _, Vec<&Stroke>)| {
        let mut outlines = chains::join(strokes.into_iter().cloned().collect(), |_| false);
        outlines.retain(|stroke| stroke.is_ring() && stroke.size() >= SURE_PIECE_MM);
        (!outlines.is_empty()).then_some(Size { key, name, outlines })
    };
    let mut sizes: Vec<_> = named.into_iter().filter_map(size).collect();
    let is_nested: Vec<_> =
        sizes.iter().map(|own| sizes.iter().any(|other| own.key != other.key && are_nested(own, other))).collect();
    let mut sizes = crate::finder::extract(&mut sizes, &is_nested);
    let are_named = sizes.iter().all(|size| size.name.is_some());
    let are_alike = sizes.iter().all(|size| size.outlines.len() == sizes[0].outlines.len());
    let area = |size: &Size| size.outlines.iter().map(|it| signed_area(&it.points).abs()).sum::<f64>();
    sizes.sort_by(|a, b| area(a).total_cmp(&area(b)));
    (if are_named { sizes.len() >= 2 } else { sizes.len() >= FEWEST_UNNAMED_SIZES && are_alike }).then_some(sizes)
}

fn name_of(key: &Key, strokes: &[&Stroke], labels: &[Label]) -> Option<String> {
    match key {
        Key::Layer(name) => Some(name.clone()),
        _ => strokes.iter().find_map(|stroke| Some(names::in_legend(stroke, labels)?.1)),
    }
}

/// Whether most of one size's outlines lie on one of another's that is about as large.
fn are_nested(own: &Size, other: &Size) -> bool {
    /// Of the larger, in a child's pattern that skips every other size.
    const LEAST_AREA: f64 = 0.5;
    let boxes = Boxes::new(other.outlines.iter().map(|it| it.bounds));
    let is_on = |a: &Stroke, b: &Stroke| {
        let [small, large] = if a.size() < b.size() { [a, b] } else { [b, a] };
        signed_area(&small.points).abs() >= LEAST_AREA * signed_area(&large.points).abs()
            && (small.bounds.intersect(large.bounds).area() >= 0.8 * small.bounds.area()
                || parallel::share_inside(&small.points, &large.points) >= 0.5)
    };
    let nested = own.outlines.iter().filter(|it| boxes.overlapping(it.bounds).any(|at| is_on(it, &other.outlines[at])));
    2 * nested.count() > own.outlines.len()
}

/// Whether a solid line is no part of the solid size's outlines.
fn is_a_mark(stroke: &Stroke, sizes: &[Size]) -> bool {
    let solid = sizes.iter().filter(|size| size.key == Key::Dashes(StrokeStyle::Solid)).flat_map(|size| &size.outlines);
    let mut around = solid.filter(|outline| outline.bounds.inflate(1.0, 1.0).contains_rect(stroke.bounds));
    !around.any(|outline| {
        stroke.points.iter().all(|point| outline.points.contains(point)) || outline.points == stroke.points
    })
}

/// The sizes' names say all that it says.
fn set_legend_aside(sheet: &mut Sheet, sizes: &[Size], key_of: KeyOf, rest: &mut Rest) {
    let mut index = 0;
    while let Some(stroke) = sheet.strokes.get(index) {
        let is_its_sample = |name: &String| {
            sizes.iter().any(|it| key_of(stroke).as_ref() == Some(&it.key) && it.name.as_ref() == Some(name))
        };
        match names::in_legend(stroke, &sheet.labels).filter(|(_, name)| is_its_sample(name)) {
            Some((label, _)) => {
                rest.add_text(sheet.labels.remove(label), true);
                rest.add_figure(Kind::Legend, true, vec![sheet.strokes.remove(index)]);
            }
            None => index += 1,
        }
    }
}

//! AAMA and ASTM D6673: one block for each piece and size, with a numbered layer for each kind of line.

use std::collections::{BTreeMap, BTreeSet};

use imvar_drawing::{Drawing, Format, Group, Nature};
use imvar_engine::ReadError;
use imvar_geometry::{Segments, signed_area};

use crate::finder::{self, chains, parallel};
use crate::piece::{self, Piece};
use crate::sheet::{Label, Purpose, Sheet, Stroke};

const BOUNDARY: u32 = 1;
const GRAIN: u32 = 7;
const ANNOTATION: u32 = 15;

/// An open line that ends this near to the fold or the boundary ends on it.
const ON_LINE_MM: f64 = 0.5;

/// The standard that a DXF's blocks follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flavour {
    Aama,
    Astm,
}

/// The number of an entity's layer.
pub(crate) fn layer(entity: &Group) -> Option<u32> {
    entity.tags().next()?.parse().ok()
}

/// The value in a `Key: value`.
pub(crate) fn value_of<'t>(key: &str, text: &'t str) -> Option<&'t str> {
    let (found, value) = text.split_once(':')?;
    Some(value.trim()).filter(|value| found.trim().eq_ignore_ascii_case(key) && !value.is_empty())
}

pub(crate) fn stated<'l>(labels: &'l [Label], key: &str) -> Option<&'l str> {
    labels.iter().find_map(|label| value_of(key, &label.text))
}

/// Whether a line of text is one of those by which the standard describes the file, and not the garment.
pub(crate) fn is_header(text: &str) -> bool {
    const KEYS: [&str; 10] = [
        "style name",
        "creation date",
        "creation time",
        "author",
        "product",
        "version",
        "grade rule table",
        "units",
        "curve tolerance",
        "tolerance",
    ];
    let key = text.split_once(':').map(|(key, _)| key.trim().to_lowercase());
    key.is_some_and(|key| KEYS.contains(&key.as_str()) || key.starts_with("astm/"))
}

/// The groups of the blocks that have a boundary.
fn piece_blocks<P>(
    groups: &[Group],
    strokes: &[imvar_drawing::Stroke<P>],
    group_of: impl Fn(&P) -> usize,
) -> BTreeSet<usize> {
    let entities = strokes.iter().filter(|stroke| stroke.points.len() > 1).map(|it| &groups[group_of(&it.pen)]);
    let blocks = entities.filter(|entity| layer(entity) == Some(BOUNDARY)).filter_map(|entity| entity.parent);
    blocks.filter(|&block| matches!(groups[block].nature, Nature::Block | Nature::SpareBlock)).collect()
}

fn blocks_of(drawing: &Drawing) -> BTreeSet<usize> {
    let strokes = if drawing.format == Format::Dxf { &drawing.strokes[..] } else { &[] };
    piece_blocks(&drawing.groups, strokes, |pen| pen.group)
}

/// Which of the two standards a drawing follows, if it has blocks for its pieces.
pub(crate) fn flavour(drawing: &Drawing) -> Option<Flavour> {
    let is_astm = || drawing.groups.iter().filter_map(layer).any(|number| (80..=87).contains(&number));
    (!blocks_of(drawing).is_empty()).then(|| if is_astm() { Flavour::Astm } else { Flavour::Aama })
}

/// For each group, the outermost block of a piece that it is in. Empty if the drawing has no such block.
pub(crate) fn blocks_by_group(drawing: &Drawing) -> Vec<Option<usize>> {
    let (blocks, mut by_group) = (blocks_of(drawing), Vec::<Option<usize>>::new());
    for (index, group) in drawing.groups.iter().enumerate().filter(|_| !blocks.is_empty()) {
        by_group.push(group.parent.and_then(|parent| by_group[parent]).or(blocks.get(&index).copied()));
    }
    by_group
}

/// The layer on which AAMA has what ASTM has on this one. It has none for the sew line, and only one for notches.
pub(crate) fn layer_in_aama(number: u32) -> u32 {
    match number {
        14 => 8,
        80..=83 => 4,
        _ => number,
    }
}

/// Whether an entity is on a layer of grade references, or of the copies by which curves are validated.
pub(crate) fn is_a_reference(entity: &Group) -> bool {
    matches!(layer(entity), Some(5 | 84..=87))
}

/// Whether a line of text is the number of a grade rule, or on such a layer.
pub(crate) fn is_for_grading(entity: &Group, text: &str) -> bool {
    is_a_reference(entity) || text.strip_prefix('#').is_some_and(|number| number.trim().parse::<u32>().is_ok())
}

/// Whether a line of text fills a field of the standard, which other formats have no place for.
pub(crate) fn is_a_field(entity: &Group, text: &str) -> bool {
    const KEYS: [&str; 11] = [
        "piece name",
        "size",
        "size name",
        "sample size",
        "quantity",
        "material",
        "fabric",
        "category",
        "annotation",
        "rotation",
        "flip",
    ];
    let has_a_key =
        text.split_once(':').is_some_and(|(key, _)| KEYS.iter().any(|it| it.eq_ignore_ascii_case(key.trim())));
    has_a_key || layer(entity) == Some(ANNOTATION)
}

/// Whether it inserts any piece. If not, its blocks count where they lie.
pub(crate) fn places_pieces(drawing: &Drawing) -> bool {
    blocks_of(drawing).into_iter().any(|block| drawing.groups[block].nature == Nature::Block)
}

/// The layers keep their meaning in a file whose blocks were exploded. There a grainline is a line, as no size is.
pub(crate) fn has_its_layers(drawing: &Drawing) -> bool {
    /// Enough for an arrow in one stroke.
    const MOST_GRAIN_POINTS: usize = 12;
    let on = |number| drawing.strokes.iter().filter(move |it| layer(&drawing.groups[it.pen.group]) == Some(number));
    let is_exploded = || {
        let is_grainline = |it: &imvar_drawing::Stroke| !it.is_ring() && it.points.len() <= MOST_GRAIN_POINTS;
        on(BOUNDARY).next().is_some() && on(GRAIN).next().is_some() && on(GRAIN).all(is_grainline)
    };
    drawing.format == Format::Dxf && (flavour(drawing).is_some() || is_exploded())
}

/// What an entity is for, by its layer.
pub(crate) fn purpose(entity: &Group) -> Option<Purpose> {
    Some(match (layer(entity)?, entity.tags().nth(1)?) {
        (0, _) | (_, "INSERT") => return None,
        // The grade reference, copies for validating the curves, and turn, curve and grade points.
        (5 | 84..=87, _) | (1..=3 | 6..=8 | 11 | 14, "POINT") => Purpose::Detail,
        (4 | 80..=83, _) => Purpose::Notch,
        (13, _) => Purpose::DrillHole,
        (BOUNDARY, _) => Purpose::CutLine,
        (6, _) => Purpose::Fold,
        (GRAIN, _) => Purpose::Grain,
        (11, _) => Purpose::CutOut,
        (14, _) => Purpose::SeamLine,
        _ => Purpose::InnerLine,
    })
}

/// The kind of notch that a layer is for. Layer 4 has both slits and V notches.
pub(crate) fn notch_kind(entity: &Group) -> &'static str {
    match layer(entity) {
        Some(4) => "slit or V",
        Some(80) => "T",
        Some(81) => "castle",
        Some(82) => "check",
        Some(83) => "U",
        _ => "",
    }
}

/// Takes the blocks that are pieces off the sheet.
pub(crate) fn take_pieces(sheet: &mut Sheet) -> Result<Vec<Piece>, ReadError> {
    let groups = sheet.groups;
    let blocks = piece_blocks(groups, &sheet.strokes, |pen| pen.group);
    piece::limit_count(blocks.len())?;
    let block_of = |group| Sheet::lineage(groups, group).filter(|group| blocks.contains(group)).last();
    let mut contents: BTreeMap<usize, (Vec<Stroke>, Vec<Label>)> = BTreeMap::new();
    for stroke in std::mem::take(&mut sheet.strokes) {
        block_of(stroke.pen.group).map_or(&mut sheet.strokes, |it| &mut contents.entry(it).or_default().0).push(stroke);
    }
    for label in std::mem::take(&mut sheet.labels) {
        block_of(label.group).map_or(&mut sheet.labels, |it| &mut contents.entry(it).or_default().1).push(label);
    }
    let pieces = contents.into_iter().map(|(block, (strokes, labels))| assemble(block, strokes, labels, groups));
    pieces.collect()
}

fn assemble(block: usize, mut strokes: Vec<Stroke>, labels: Vec<Label>, groups: &[Group]) -> Result<Piece, ReadError> {
    let name = groups[block].name.as_deref().unwrap_or_default();
    let mut take = |purpose| strokes.extract_if(.., |stroke| stroke.pen.claim == Some(purpose)).collect::<Vec<_>>();
    let (boundary, mut spare) = largest(take(Purpose::CutLine));
    let (mut sew_line, spare_sew_lines) = largest(take(Purpose::SeamLine));
    let mut boundary = boundary.ok_or_else(|| ReadError::new(format!("the block \"{name}\" has no outline")))?;

    // A half piece may be open along its mirror line, and so may its sew line.
    let folds = strokes.iter().filter(|stroke| stroke.pen.claim == Some(Purpose::Fold));
    let folds = Segments::of_all(folds.map(|fold| fold.points.iter().copied()));
    close_along(&mut boundary, &folds);
    let edge = Segments::new(boundary.points.iter().copied());
    if let Some(line) = &mut sew_line {
        close_along(line, &edge);
    }
    spare.extend(sew_line.take_if(|line| !line.is_ring()).into_iter().chain(spare_sew_lines));

    // AAMA has no layer for the sew line, and Valentina puts it among the inner lines.
    let sew_line = sew_line.or_else(|| {
        let is_sew_line = |line: &Stroke| {
            line.is_ring()
                && line.pen.claim != Some(Purpose::Detail)
                && parallel::is_allowance_of(&boundary.points, &line.points)
        };
        strokes.iter().position(is_sew_line).map(|index| strokes.remove(index))
    });
    let mut piece = match sew_line {
        Some(sew_line) => Piece::new(sew_line, vec![boundary]),
        None => Piece::new(boundary, Vec::new()),
    };
    for line in &mut spare {
        line.pen.claim = Some(Purpose::InnerLine);
    }
    strokes.extend(spare);
    finder::furnish(&mut piece, strokes, groups);

    let title = stated(&labels, "piece name").unwrap_or_else(|| title(&labels, name, groups));
    piece.title = Some(title.to_owned()).filter(|title| !title.is_empty());
    piece.size = stated(&labels, "size").or_else(|| stated(&labels, "size name")).map(str::to_owned);
    piece.labels = labels;
    Ok(piece)
}

/// Joins strokes up, and sets apart the line that goes around the most.
fn largest(strokes: Vec<Stroke>) -> (Option<Stroke>, Vec<Stroke>) {
    let mut lines = chains::join(strokes);
    lines.sort_by(|a, b| signed_area(&a.points).abs().total_cmp(&signed_area(&b.points).abs()));
    (lines.pop_if(|line| line.points.len() > 2), lines)
}

/// Closes an open line if the way from its end to its start lies on another.
fn close_along(line: &mut Stroke, other: &Segments) {
    let way_back = [0.0, 0.5, 1.0].map(|share| line.end().lerp(line.start(), share));
    if way_back.iter().all(|&point| other.distance(point) <= ON_LINE_MM) {
        line.close();
    }
}

/// The annotation, else the block's name as a label spells it: R12 has it in capitals, with `_` for a space.
fn title<'l>(labels: &'l [Label], block: &'l str, groups: &[Group]) -> &'l str {
    let spells_block = |label: &&Label| label.text.to_uppercase().replace(' ', "_") == block.to_uppercase();
    let is_annotation = |label: &&Label| layer(&groups[label.group]) == Some(ANNOTATION);
    let label = labels.iter().find(spells_block).or_else(|| labels.iter().find(is_annotation));
    label.map_or(block, |label| &label.text)
}

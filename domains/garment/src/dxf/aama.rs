//! AAMA and ASTM D6673: one block for each piece and size, with a numbered layer for each kind of line.

use imvar_engine::ReadError;
use imvar_geometry::{Segments, signed_area};

use super::document::Document;
use super::draw::Painter;
use super::record::Record;
use super::text;
use crate::drawing::{Drawing, Label, Purpose, Stroke};
use crate::finder::{self, chains, parallel};
use crate::piece::{self, Piece};

const BOUNDARY: &str = "1";
const GRAIN: &str = "7";
pub(super) const ANNOTATION: &str = "15";

/// An open line that ends this near to the fold or the boundary ends on it.
const ON_LINE_MM: f64 = 0.5;

pub(super) fn is_piece(block: &Record) -> bool {
    block
        .parts
        .iter()
        .any(|entity| entity.layer() == BOUNDARY && !["TEXT", "MTEXT", "POINT", "INSERT"].contains(&entity.kind))
}

/// The layers keep their meaning in a file whose blocks were exploded.
pub(super) fn has_its_layers(document: &Document) -> bool {
    document.blocks.iter().any(is_piece)
        || [BOUNDARY, GRAIN].iter().all(|layer| document.layers_in_use().any(|it| it == *layer))
}

pub(super) fn is_astm_layer(layer: &str) -> bool {
    layer.parse::<u32>().is_ok_and(|number| (80..=87).contains(&number))
}

/// What an entity on a layer is for.
pub(super) fn purpose(layer: &str, entity: &Record) -> Option<Purpose> {
    Some(match (layer.parse::<u32>().ok()?, entity.kind) {
        // Turn points, curve points, the grade reference, copies for validating the curves, and grade points.
        (2 | 3 | 5 | 84..=87, _) | (1 | 6 | 7 | 8 | 11 | 14, "POINT") => Purpose::Nothing,
        // The number of a grade rule.
        (_, "TEXT") if entity.text(1).starts_with('#') => Purpose::Nothing,
        (0, _) | (_, "INSERT") => return None,
        (4 | 80..=83, _) => Purpose::Notch,
        (13, _) => Purpose::DrillHole,
        (1, _) => Purpose::CutLine,
        (6, _) => Purpose::Fold,
        (7, _) => Purpose::Grain,
        (14, _) => Purpose::SeamLine,
        _ => Purpose::InnerLine,
    })
}

pub(super) fn pieces<'d>(document: &'d Document<'d>, painter: &mut Painter<'d>) -> Result<Vec<Piece>, ReadError> {
    let blocks: Vec<_> = document.blocks.iter().filter(|block| is_piece(block)).collect();
    let names: std::collections::HashSet<_> = blocks.iter().map(|block| block.name().to_uppercase()).collect();
    let places_a_piece = |entity: &&Record| entity.kind == "INSERT" && names.contains(&entity.name().to_uppercase());
    let (inserts, others): (Vec<_>, Vec<_>) = document.entities.iter().partition(places_a_piece);

    // Some exporters define the blocks and insert none.
    let placed = if inserts.is_empty() { blocks } else { inserts };
    piece::limit_count(placed.len())?;
    let mut pieces = Vec::new();
    for record in placed {
        let drawing = painter.draw([record])?;
        if !drawing.strokes.is_empty() {
            pieces.push(assemble(record, drawing)?);
        }
    }

    // Outside the blocks there is text about the style and, in a marker, the edge of the cloth around the pieces.
    let rest = finder::find(painter.draw(others)?)?;
    let is_cloth = |it: &Piece| pieces.iter().any(|piece| it.outline.bounds.contains(piece.outline.bounds.center()));
    let rest: Vec<_> = rest.into_iter().filter(|piece| !is_cloth(piece)).collect();
    pieces.extend(rest);
    Ok(pieces)
}

fn assemble(record: &Record, Drawing { mut strokes, labels, .. }: Drawing) -> Result<Piece, ReadError> {
    let mut take = |purpose| strokes.extract_if(.., |stroke| stroke.pen.claim == Some(purpose)).collect::<Vec<_>>();
    let (boundary, mut spare) = largest(take(Purpose::CutLine));
    let (mut sew_line, spare_sew_lines) = largest(take(Purpose::SeamLine));
    let mut boundary = boundary.ok_or_else(|| record.fault(format!("of \"{}\" has no outline", record.name())))?;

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
        let is_sew_line = |line: &Stroke| line.is_ring() && parallel::is_allowance_of(&boundary.points, &line.points);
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
    finder::furnish(&mut piece, strokes);

    let value_of = |key| labels.iter().find_map(|label| text::value_of(key, &label.text));
    piece.title = Some(value_of("piece name").unwrap_or_else(|| title(&labels, record.name())).to_owned());
    piece.size = value_of("size").or_else(|| value_of("size name")).map(str::to_owned);
    piece.labels = labels;
    Ok(piece)
}

/// Joins strokes up, and sets apart the line that goes around the most.
fn largest(strokes: Vec<Stroke>) -> (Option<Stroke>, Vec<Stroke>) {
    let mut lines = chains::join(strokes, |_| true);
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
fn title<'l>(labels: &'l [Label], block: &'l str) -> &'l str {
    let spells_block = |label: &&Label| label.text.to_uppercase().replace(' ', "_") == block.to_uppercase();
    let label = labels.iter().find(spells_block).or_else(|| labels.iter().find(|label| label.is_title));
    label.map_or(block, |label| &label.text)
}

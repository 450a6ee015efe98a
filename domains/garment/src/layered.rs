//! A plain DXF with one size on each numbered layer, as Optitex writes it. The sizes lie on top of each other.

use std::collections::BTreeMap;

use imvar_engine::ReadError;

use crate::piece::Piece;
use crate::rest::Rest;
use crate::sheet::Sheet;
use crate::{aama, finder};

/// Two layers with outlines may well be the cut lines and the seam lines, unless each names its size.
const FEWEST_UNNAMED_SIZES: usize = 3;
/// The diagonal of a ring that is surely no mark.
const SURE_PIECE_MM: f64 = 100.0;

/// Takes the pieces of each size off the sheet, if it has sizes.
pub(crate) fn take_sizes(sheet: &mut Sheet, rest: &mut Rest) -> Result<Vec<Piece>, ReadError> {
    let groups = sheet.groups;
    let layer = |group: usize| aama::layer(&groups[group]).filter(|&number| number > 0);
    let outlines = sheet.strokes.iter().filter(|stroke| stroke.is_ring() && stroke.size() >= SURE_PIECE_MM);
    let mut sizes: BTreeMap<u32, Option<String>> =
        outlines.filter_map(|it| Some((layer(it.pen.group)?, None))).collect();
    for label in &sheet.labels {
        if let Some((number, size)) = layer(label.group).zip(aama::value_of("size", &label.text)) {
            sizes.insert(number, Some(size.to_owned()));
        }
    }
    let has_claims = sheet.strokes.iter().any(|stroke| stroke.pen.claim.is_some());
    let fewest = if sizes.values().all(Option::is_some) { 2 } else { FEWEST_UNNAMED_SIZES };
    if has_claims || sizes.len() < fewest {
        return Ok(Vec::new());
    }

    let mut layers: BTreeMap<_, _> =
        sizes.keys().map(|&number| (number, Sheet { strokes: Vec::new(), labels: Vec::new(), ..*sheet })).collect();
    for stroke in std::mem::take(&mut sheet.strokes) {
        layer(stroke.pen.group)
            .and_then(|it| layers.get_mut(&it))
            .map_or(&mut sheet.strokes, |it| &mut it.strokes)
            .push(stroke);
    }
    for label in std::mem::take(&mut sheet.labels) {
        layer(label.group)
            .and_then(|it| layers.get_mut(&it))
            .map_or(&mut sheet.labels, |it| &mut it.labels)
            .push(label);
    }
    let mut pieces = Vec::new();
    for ((number, layer), size) in layers.into_iter().zip(sizes.into_values()) {
        for mut piece in finder::find(layer, Vec::new(), rest)? {
            piece.title = aama::stated(&piece.labels, "piece name").map(str::to_owned);
            piece.size = Some(size.clone().unwrap_or_else(|| number.to_string()));
            pieces.push(piece);
        }
        crate::piece::limit_count(pieces.len())?;
    }
    Ok(pieces)
}

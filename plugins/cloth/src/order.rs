//! How many of a piece are cut from each material.

use imvar_api::{Object, Value, piece};

/// What the cloth is called where a piece names none.
const MAIN: &str = "fabric";

/// One name for each material, however a pattern writes it.
pub(crate) fn material(name: &str) -> String {
    let name = name.trim().to_lowercase();
    if ["self", "main", "shell"].contains(&name.as_str()) { MAIN.to_owned() } else { name }
}

/// A piece is cut once unless it says otherwise. Each material without a share of its own takes the copies that the
/// others leave.
pub(crate) fn quantities(piece: Object) -> Vec<(String, usize)> {
    let total = piece.attribute(piece::QUANTITY).and_then(Value::as_number).map_or(1, |count| count as usize);
    let stated = piece.attribute(piece::MATERIAL).and_then(Value::as_text).unwrap_or_default();
    let (mut shares, mut others) = (Vec::new(), Vec::new());
    for term in stated.split(" + ").filter(|term| !term.is_empty()) {
        // A name may start with a number too, as "12 oz denim" does.
        match term.split_once(' ').and_then(|(count, name)| Some((name, count.parse::<usize>().ok()?))) {
            Some((name, count)) if count < total => shares.push((material(name), count)),
            _ => others.push(material(term)),
        }
    }
    let left = total.saturating_sub(shares.iter().map(|(_, count)| count).sum());
    others.extend(others.is_empty().then(|| MAIN.to_owned()));
    shares.extend(others.into_iter().map(|name| (name, left)));
    shares.retain(|&(_, count)| count > 0);
    shares
}

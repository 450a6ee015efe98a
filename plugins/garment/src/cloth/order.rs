//! How many of a piece are cut from each material.

use imvar_api::piece::{Cutting, Material};

/// What the cloth is called where a piece names none.
const MAIN: &str = "fabric";

/// One name for each material, however a pattern writes it.
pub(super) fn material(name: &str) -> String {
    let name = name.trim().to_lowercase();
    if ["self", "main", "shell"].contains(&name.as_str()) { MAIN.to_owned() } else { name }
}

/// A piece is cut once unless it says otherwise. Each material without a share of its own takes the copies that the
/// others leave.
pub(super) fn quantities(cutting: &Cutting) -> Vec<(String, usize)> {
    let total = cutting.quantity.map_or(1, |count| count as usize);
    let (mut shares, mut others) = (Vec::new(), Vec::new());
    for Material { name, share } in &cutting.materials {
        match share.into_option() {
            Some(count) => shares.push((material(name), count as usize)),
            None => others.push(material(name)),
        }
    }
    let left = total.saturating_sub(shares.iter().map(|(_, count)| count).sum());
    others.extend(others.is_empty().then(|| MAIN.to_owned()));
    shares.extend(others.into_iter().map(|name| (name, left)));
    shares.retain(|&(_, count)| count > 0);
    shares
}

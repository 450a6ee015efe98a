//! What a nest's sizes are called: by their layers, or by a legend.

use imvar_drawing::Group;

use crate::sheet::{Label, Stroke};

/// For each group, the size that it or the nearest group around it is named for.
pub(crate) fn sizes_of_layers(groups: &[Group]) -> Vec<Option<String>> {
    let mut sizes: Vec<Option<String>> = Vec::with_capacity(groups.len());
    for group in groups {
        let own = group.tags().find_map(size_in);
        sizes.push(own.or_else(|| sizes[group.parent?].clone()));
    }
    sizes
}

/// The text that stands in line with a short, straight stroke and names a size: its index, and that size.
pub(super) fn in_legend(stroke: &Stroke, labels: &[Label]) -> Option<(usize, String)> {
    const SAMPLE_MM: std::ops::Range<f64> = 8.0..100.0;
    /// From the end of the sample to the start of the text. Text before the sample starts further off, by its length.
    const BESIDE_MM: f64 = 20.0;
    if stroke.points.len() != 2 || !SAMPLE_MM.contains(&stroke.size()) {
        return None;
    }
    let along = (stroke.end() - stroke.start()) / stroke.size();
    let offset = |label: &Label| {
        let from = label.at + label.up / 3.0 - stroke.centre;
        let reach = stroke.size() / 2.0 + BESIDE_MM + label.up.length() * label.text.len() as f64 / 2.0;
        let off_line = from.cross(along).abs();
        (off_line <= label.up.length() / 2.0 && (stroke.size() / 2.0..reach).contains(&from.dot(along).abs()))
            .then_some(off_line + from.length())
    };
    let beside =
        labels.iter().enumerate().filter_map(|(index, label)| Some((offset(label)?, index, size_in(&label.text)?)));
    beside.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, size)| (index, size))
}

/// `38` of `Size 38`, `size_38` or `38`; `XL` of `XL`.
fn size_in(text: &str) -> Option<String> {
    const WORDS: [&str; 11] =
        ["size", "größe", "grösse", "gr", "taille", "talla", "taglia", "maat", "storlek", "tamanho", "размер"];
    const LONGEST: usize = 30;
    if text.len() > LONGEST {
        return None;
    }
    let (word, name) = text.split_at(text.find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len()));
    let is_it = |known: &&str| known.eq_ignore_ascii_case(word) || (!word.is_ascii() && **known == word.to_lowercase());
    if WORDS.iter().any(is_it) {
        return Some(name.trim_start_matches([' ', '_', '-', '.', ':']).to_owned()).filter(|name| !name.is_empty());
    }
    let is_a_number = (1..=3).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    let letters = text.trim_start_matches(|letter: char| letter.is_ascii_digit()).trim_start_matches('X');
    (is_a_number || ["S", "M", "L"].contains(&letters)).then(|| text.to_owned())
}

//! What a nest's sizes are called: by their layers, by a legend, or by what is written on the sheet.

use std::collections::{BTreeMap, BTreeSet};

use super::{Key, KeyOf};
use crate::finder::candidates::Candidate;
use crate::finder::index::{Index, spot};
use crate::finder::parallel::ALLOWANCE_MM;
use crate::finder::scale::{CROWD, LITTLE, Scale};
use crate::sheet::{Label, Sheet, Stroke};

/// A short, straight stroke, and the text in line with it that names a size.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) stroke: usize,
    pub(super) label: usize,
}

pub(super) fn legend(sheet: &Sheet, candidates: &[Candidate], scale: Scale) -> Vec<Sample> {
    /// No legend has a longer sample.
    const LONGEST_MM: f64 = 100.3;
    let is_a_size = |(_, label): &(usize, &Label)| sheet.conventions.glossary.size_in(&label.text).is_some();
    let sizes = Index::new(sheet.labels.iter().enumerate().filter(is_a_size), |(_, label)| spot(label.at));
    let sample = |(stroke, line): (usize, &Stroke)| {
        let (along, half) = ((line.end() - line.start()) / line.size(), line.size() / 2.0);
        let offset = |(index, label): (usize, &Label)| {
            let (from, height) = (label.at + label.up / 3.0 - line.centre, label.up.length());
            // Text before the sample starts further off, by its length.
            let beside = half..half + ALLOWANCE_MM + height * label.text.len() as f64 / 2.0;
            let off_line = from.cross(along).abs();
            (off_line <= height / 2.0 && beside.contains(&from.dot(along).abs()))
                .then_some((off_line + from.length(), index))
        };
        let near = sizes.near(line.centre, half + LONGEST_MM).take(CROWD).filter_map(offset);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, label)| Sample { stroke, label })
    };
    let could_be = |it: &Stroke| it.points.len() == 2 && (scale.piece / 2.0..LONGEST_MM).contains(&it.size());
    let mut samples: Vec<_> =
        sheet.strokes.iter().enumerate().filter(|(_, it)| could_be(it)).filter_map(sample).collect();
    // The short edges of a nest have their sizes written beside them too.
    let edges: BTreeSet<_> = candidates.iter().flat_map(|it| &it.sources).collect();
    samples.retain(|it| !edges.contains(&it.stroke));
    // The samples of a legend are alike, and stand together.
    let line = |sample: &Sample| &sheet.strokes[sample.stroke];
    let all = Index::new(&samples, |it| line(it).bounds);
    let has_a_neighbour = |own: &&Sample| {
        let mut near = all.near(line(own).centre, LONGEST_MM).take(CROWD);
        near.any(|other| other.label != own.label && (line(other).size() / line(own).size() - 1.0).abs() <= LITTLE)
    };
    samples.iter().filter(has_a_neighbour).copied().collect()
}

/// The size that each key stands for, by the name of its layer or else by the legend. Two keys never have one name.
pub(super) fn of_keys<'s>(sheet: &Sheet, legend: &[Sample], key_of: KeyOf<'_, 's>) -> BTreeMap<Key<'s>, String> {
    let glossary = &sheet.conventions.glossary;
    let mut names = BTreeMap::new();
    for stroke in sheet.strokes.chunk_by(|a, b| key_of(a) == key_of(b)).map(|alike| &alike[0]) {
        if let Some(key @ Key::Layer(layer)) = key_of(stroke) {
            names.extend(glossary.size_in(layer).map(|name| (key, name.to_owned())));
        }
    }
    let by_layers = names.len();
    for Sample { stroke, label } in legend.iter().filter(|_| by_layers < 2) {
        let sample = key_of(&sheet.strokes[*stroke]).zip(glossary.size_in(&sheet.labels[*label].text));
        if let Some((key, name)) = sample.filter(|(_, name)| names.values().all(|known| known != name)) {
            names.entry(key).or_insert_with(|| name.to_owned());
        }
    }
    names
}

/// The sizes that are written on the sheet, the smallest first, if there are just so many.
pub(super) fn written(sheet: &Sheet, count: usize) -> Vec<String> {
    let lists = sheet.labels.iter().map(|label| sheet.conventions.glossary.sizes_in(&label.text));
    // A list of them all is surer than loose numbers, which may be a chart's.
    let mut sizes = lists.clone().find(|list| list.len() == count).unwrap_or_else(|| lists.flatten().collect());
    sizes.sort_by(|a, b| crate::glossary::rank_of_size(a).total_cmp(&crate::glossary::rank_of_size(b)).then(a.cmp(b)));
    sizes.dedup();
    sizes.iter().filter(|_| sizes.len() == count).map(|&size| size.to_owned()).collect()
}

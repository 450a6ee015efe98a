//! What two versions can be compared by. Only what one of their formats cannot state is left out.

use std::collections::BTreeSet;

use imvar_drawing::{Format, Tiling};

use super::SAME_MM;
use crate::aama::{self, Flavour};
use crate::conventions::Conventions;
use crate::sheet::{Purpose, sizes_of_layers};
use crate::source::Source;

#[derive(Debug)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub(super) struct Terms {
    /// If so, both have the same names for their lines, and place their text in the same way.
    pub(super) is_one_format: bool,
    /// Whether one has a notch, a hole or a grainline as a bare point or line, where the other draws it in its own way.
    pub(super) have_other_symbols: bool,
    /// Whether both are cut into pages in the same way, so that their frames, headers and covers can be compared.
    pub(super) are_tiled_alike: bool,
    /// By version, whether the other has no way to hide a line under a fill.
    pub(super) shows_hidden_lines: [bool; 2],
    /// Whether either is a plot that is meant to have no words.
    pub(super) lacks_words: bool,
    /// Whether one is a plot and the other is not. A plotter has no typographer's quotes or dashes.
    pub(super) lacks_fine_punctuation: bool,
    layers: Layers,
}

/// How much the layer of a line says in both versions.
#[derive(Debug, PartialEq)]
enum Layers {
    Nothing,
    /// Both have these layers, which are sizes or a flat DXF's own.
    Named,
    /// As much as AAMA can say.
    Aama,
    /// Both follow the same standard.
    Numbered,
}

impl Terms {
    pub(super) fn between(sources: &[Source; 2], conventions: &Conventions) -> Self {
        let [before, after] = sources;
        let formats = sources.each_ref().map(Source::file_format);
        let layers = match (before.has_aama_layers, after.has_aama_layers) {
            (true, true) if before.flavour == after.flavour => Layers::Numbered,
            (true, true) => Layers::Aama,
            (false, false) if have_the_same_layers(sources, conventions) => Layers::Named,
            _ => Layers::Nothing,
        };
        let is_wordless = |source: &Source| {
            source.file_format() == Format::Hpgl && conventions.has_wordless_plots() && source.drawing.labels.is_empty()
        };
        let tilings = before.drawing.tiling.as_ref().zip(after.drawing.tiling.as_ref());
        Self {
            is_one_format: formats[0] == formats[1] && before.has_aama_layers == after.has_aama_layers,
            have_other_symbols: before.has_aama_layers != after.has_aama_layers
                || (before.flavour == Some(Flavour::Astm)) != (after.flavour == Some(Flavour::Astm)),
            are_tiled_alike: tilings.is_some_and(|(before, after)| are_alike(before, after)),
            shows_hidden_lines: [1, 0].map(|other| matches!(formats[other], Format::Dxf | Format::Hpgl)),
            lacks_fine_punctuation: formats[0] != formats[1] && formats.contains(&Format::Hpgl),
            lacks_words: sources.iter().any(is_wordless),
            layers,
        }
    }

    /// For each group, what the file states of its lines. Two lines are the same ink only if that is the same.
    pub(super) fn statements(&self, source: &Source, conventions: &Conventions) -> Vec<Statement> {
        let layers = match self.layers {
            Layers::Named => named_layers(source, conventions),
            _ => Vec::new(),
        };
        let statement = |(index, group): (usize, &imvar_drawing::Group)| {
            let meaning = source.meanings[index];
            let layer = match self.layers {
                Layers::Numbered => aama::layer(group).map(|number| number.to_string()),
                Layers::Aama => aama::layer(group).map(|number| aama::layer_in_aama(number).to_string()),
                Layers::Named | Layers::Nothing => layers.get(index).cloned().flatten(),
            };
            // A profile's names are claims. Of a file's own, only "cut out" has no look that would say the same.
            let named = meaning.claim.or(meaning.hint.filter(|&hint| hint == Purpose::CutOut));
            Statement { layer, purpose: named.filter(|_| self.is_one_format && !source.has_aama_layers) }
        };
        source.drawing.groups.iter().enumerate().map(statement).collect()
    }
}

/// What a file says of a line besides its shape.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Statement {
    pub(super) layer: Option<String>,
    pub(super) purpose: Option<Purpose>,
}

fn have_the_same_layers(sources: &[Source; 2], conventions: &Conventions) -> bool {
    let names = |source: &Source| {
        let layers = named_layers(source, conventions);
        source.drawing.strokes.iter().filter_map(|stroke| layers[stroke.pen.group].clone()).collect::<BTreeSet<_>>()
    };
    let before = names(&sources[0]);
    before.len() > 1 && before == names(&sources[1])
}

/// By group: its layer in a DXF, and elsewhere the size that its layer is named for.
fn named_layers(source: &Source, conventions: &Conventions) -> Vec<Option<String>> {
    let groups = &source.drawing.groups;
    match source.drawing.format {
        Format::Dxf => groups.iter().map(|entity| entity.tags().next().map(str::to_uppercase)).collect(),
        _ => sizes_of_layers(groups, conventions)
            .into_iter()
            .map(|layer| conventions.glossary.size_in(layer?).map(str::to_owned))
            .collect(),
    }
}

fn are_alike(before: &Tiling, after: &Tiling) -> bool {
    let are_in_step = |(was, is): (&kurbo::Point, &kurbo::Point)| {
        ((*was - before.tiles[0]) - (*is - after.tiles[0])).length() <= SAME_MM
    };
    (before.paper - after.paper).to_vec2().length() <= SAME_MM
        && (before.tiles.len(), before.covers.len()) == (after.tiles.len(), after.covers.len())
        && before.tiles.iter().zip(&after.tiles).all(are_in_step)
}

//! A drawing, with what the file and the shop state about its lines. Nothing here is a guess.

use std::path::Path;

use imvar_drawing::{Drawing, Format, Nature};
use imvar_engine::ReadError;

use crate::aama::{self, Flavour};
use crate::conventions::Conventions;
use crate::rest::Kind;
use crate::sheet::Purpose;

pub(crate) struct Source {
    pub(crate) drawing: Drawing,
    /// By group.
    pub(crate) meanings: Vec<Meaning>,
    /// The standard that its blocks follow, if it has blocks for its pieces.
    pub(crate) flavour: Option<Flavour>,
    pub(crate) has_aama_layers: bool,
}

/// What a group's own names say, or else those of the nearest group around it that say anything.
#[derive(Clone, Copy, Default)]
pub(crate) struct Meaning {
    /// What the shop's settings or the format say that it is.
    pub(crate) claim: Option<Purpose>,
    /// What its names suggest.
    pub(crate) hint: Option<Purpose>,
    /// What it is part of instead of a piece, and the outermost group of that.
    pub(crate) aside: Option<(Kind, usize)>,
}

impl Meaning {
    pub(crate) fn said(self) -> Option<Purpose> {
        self.claim.or(self.hint)
    }
}

impl Source {
    pub(crate) fn read(path: &Path, conventions: &Conventions) -> Result<Self, ReadError> {
        let drawing = conventions.read_drawing(path)?;
        let (flavour, has_aama_layers) = (aama::flavour(&drawing), aama::has_its_layers(&drawing));
        Ok(Self { meanings: meanings(&drawing, has_aama_layers, conventions), drawing, flavour, has_aama_layers })
    }

    pub(crate) fn is_dxf(&self) -> bool {
        self.drawing.format == Format::Dxf
    }

    /// Its format, whether or not it is tiled.
    pub(crate) fn file_format(&self) -> Format {
        if self.drawing.tiling.is_some() { Format::Pdf } else { self.drawing.format }
    }
}

fn meanings(drawing: &Drawing, has_aama_layers: bool, conventions: &Conventions) -> Vec<Meaning> {
    let places_pieces = aama::places_pieces(drawing);
    let mut meanings: Vec<Meaning> = Vec::with_capacity(drawing.groups.len());
    for (index, group) in drawing.groups.iter().enumerate() {
        let outer = group.parent.map(|parent| meanings[parent]).unwrap_or_default();
        let by_layer = || aama::purpose(group).filter(|_| has_aama_layers);
        let claim = conventions.claim(&group.tags()).or_else(by_layer).or(outer.claim);
        // The second tag of an entity is its type, which nobody chose.
        let chosen = if drawing.format == Format::Dxf { 1 } else { usize::MAX };
        let hint = group.tags().take(chosen).find_map(|tag| conventions.glossary.purpose_of(tag)).or(outer.hint);
        let own = match (claim.or(hint), group.nature) {
            (Some(Purpose::Aside(kind)), _) => Some(kind),
            (_, Nature::Annotation) => Some(Kind::Annotation),
            (_, Nature::Tiling) => Some(Kind::Tiling),
            (_, Nature::SpareBlock) if places_pieces => Some(Kind::SpareBlock),
            _ => None,
        };
        let own = own.map(|kind| (kind, index));
        let is_newly_ignored = claim == Some(Purpose::Aside(Kind::Ignored)) && claim != outer.claim;
        meanings.push(Meaning { claim, hint, aside: if is_newly_ignored { own } else { outer.aside.or(own) } });
    }
    meanings
}

//! All that a file holds, sorted into pieces and the rest.

use std::cell::OnceCell;

use foldhash::HashMap;
use imvar_api::piece::TextChange;
use imvar_api::{Aspect, Role, Scene, SceneBuilder, Space};
use imvar_drawing::Format;
use imvar_engine::ReadError;
use kurbo::Rect;

use crate::aama::Flavour;
use crate::conventions::Conventions;
use crate::piece::{self, Piece, cutting};
use crate::rest::{Kind, Rest};
use crate::sheet::Sheet;
use crate::source::Source;
use crate::{aama, finder, layered};

pub(crate) struct Pattern<'s> {
    source: &'s Source,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) rest: Rest,
    /// The pieces that each label of the drawing is on.
    owners: OnceCell<HashMap<usize, Vec<usize>>>,
}

impl<'s> Pattern<'s> {
    pub(crate) fn find(source: &'s Source, conventions: &Conventions) -> Result<Self, ReadError> {
        let mut rest = Rest::default();
        let is_in_layers = source.is_dxf() && !source.has_aama_layers;
        let mut sheet = Sheet::new(source, conventions, &mut rest);
        let stated = match source.flavour {
            Some(_) => aama::take_pieces(&mut sheet)?,
            None if is_in_layers => layered::take_sizes(&mut sheet, &mut rest)?,
            None => Vec::new(),
        };
        let pieces = finder::find(sheet, stated, &mut rest)?;
        Ok(Self { source, pieces, rest, owners: OnceCell::new() })
    }

    pub(crate) fn scene(&self, conventions: &Conventions) -> Result<Scene<'static>, ReadError> {
        use Aspect::{CutOuts, Cutting, Fold, HoleSizes, Nap, NotchShapes, Words};
        const DRAWN: &[Aspect] = &[Words, Cutting, Fold, NotchShapes, HoleSizes, Nap];
        const IN_LAYERS: &[Aspect] = &[Words, Cutting, Fold, CutOuts];
        let drawing = &self.source.drawing;
        let (format, aspects) = match (self.source.flavour, self.source.file_format()) {
            (Some(Flavour::Aama), _) => ("aama", IN_LAYERS),
            (Some(Flavour::Astm), _) => ("astm", IN_LAYERS),
            (_, Format::Dxf) => ("dxf", if self.source.has_aama_layers { IN_LAYERS } else { DRAWN }),
            (_, Format::Pdf) => ("pdf", DRAWN),
            (_, Format::Hpgl) if conventions.has_wordless_plots() && drawing.labels.is_empty() => {
                ("hpgl without text", &[Fold, NotchShapes, HoleSizes, Nap][..])
            }
            (_, Format::Hpgl) => ("hpgl", DRAWN),
            (_, Format::Raster) => ("raster", &[][..]),
            _ => ("svg", DRAWN),
        };
        let mut scene = SceneBuilder::new(Space::PLANE, format);
        scene.stating(aspects).stating(if self.source.flavour.is_none() { &[Aspect::Layout] } else { &[] });
        drawing.scan.iter().for_each(|scan| _ = scene.pixel_mm(scan.pixel_mm()));
        piece::write_all(&self.pieces, drawing.page, conventions, &mut scene)?;
        self.rest.write(&mut scene);
        Ok(scene.finish())
    }

    /// Tells the plugins what became of each line of text on a piece. `changes` is by label of the drawing.
    pub(crate) fn note_changed_words(&self, scene: &mut Scene<'static>, changes: &[TextChange]) {
        for (index, piece) in self.pieces.iter().enumerate() {
            let own = piece.labels.iter().map(|label| label.number.map_or(TextChange::Same, |number| changes[number]));
            scene.set_text_changes(index, own);
        }
    }

    pub(crate) fn owners_of(&self, label: usize) -> &[usize] {
        let owners = self.owners.get_or_init(|| {
            let mut owners = HashMap::<_, Vec<_>>::default();
            for (index, piece) in self.pieces.iter().enumerate() {
                piece
                    .labels
                    .iter()
                    .filter_map(|label| label.number)
                    .for_each(|it| owners.entry(it).or_default().push(index));
            }
            owners
        });
        owners.get(&label).map_or(&[], Vec::as_slice)
    }

    /// The boxes of the frames that surely are no piece: each piece in them has a grainline or a cutting instruction of
    /// its own, as no pocket does, and none is left over for the frame.
    pub(crate) fn sure_frames(&self) -> Vec<Rect> {
        let is_cut_by_itself = |piece: &Piece| {
            piece.signs.iter().any(|sign| sign.role == Role::GRAIN)
                || piece.labels.iter().any(|label| cutting::is_instruction(&label.text))
        };
        let is_sure = |frame: &Rect| {
            self.pieces.iter().filter(|piece| frame.overlaps(piece.outline.bounds)).all(is_cut_by_itself)
                && !self.rest.texts().any(|label| frame.contains(label.at) && cutting::is_instruction(&label.text))
        };
        let frames = self.rest.strokes().filter(|(kind, ..)| matches!(kind, Kind::Frame | Kind::Grid));
        frames
            .flat_map(|(.., strokes)| strokes)
            .filter(|it| it.is_ring())
            .map(|ring| ring.bounds)
            .filter(is_sure)
            .collect()
    }
}

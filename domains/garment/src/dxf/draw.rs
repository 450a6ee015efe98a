//! Draws entities, and the blocks that they insert.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use imvar_engine::ReadError;
use kurbo::{Affine, Point, Vec2};

use super::document::Document;
use super::record::{BYTES_PER_FIELD, Record};
use super::{aama, curves, text};
use crate::conventions::Conventions;
use crate::drawing::{Drawing, Ink, Label, Pen, Purpose};

/// Real blocks nest two or three deep, so more is a block that inserts itself.
const MOST_DEPTH: usize = 32;
/// Group codes drawn, with every insert expanded. It keeps a small file from standing for an enormous one.
const MOST_FIELDS: usize = 20_000_000;
/// How far points may stray from a spline: within 0.01% of the area of a piece down to the size of a coin.
const SPLINE_TOLERANCE_MM: f64 = 0.0005;

pub(super) struct Painter<'d> {
    document: &'d Document<'d>,
    conventions: &'d Conventions,
    mm_per_unit: f64,
    has_aama_layers: bool,
    /// By name in upper case, with how many inserts have named it.
    blocks: HashMap<String, (Vec<&'d Record<'d>>, usize)>,
    fields_left: usize,
    drawing: Drawing,
}

/// What an insert hands down to its block.
#[derive(Clone, Copy)]
struct Context<'d> {
    to_sheet: Affine,
    layer: &'d str,
    ink: Ink,
    group: Option<usize>,
    depth: usize,
}

impl<'d> Painter<'d> {
    pub(super) fn new(document: &'d Document<'d>, conventions: &'d Conventions, mm_per_unit: f64) -> Self {
        let mut blocks: HashMap<_, (Vec<_>, _)> = HashMap::new();
        for block in &document.blocks {
            blocks.entry(block.name().to_uppercase()).or_default().0.push(block);
        }
        let has_aama_layers = aama::has_its_layers(document);
        Self {
            document,
            conventions,
            mm_per_unit,
            has_aama_layers,
            blocks,
            fields_left: MOST_FIELDS,
            drawing: Drawing::default(),
        }
    }

    /// A drawing of these entities. A `BLOCK` among them is drawn where it lies.
    pub(super) fn draw(&mut self, entities: impl IntoIterator<Item = &'d Record<'d>>) -> Result<Drawing, ReadError> {
        let group = Some(self.drawing.group(None, None));
        let sheet = Context { to_sheet: Affine::scale(self.mm_per_unit), layer: "0", ink: Ink::Solid, group, depth: 0 };
        entities.into_iter().try_for_each(|entity| self.entity(entity, &sheet))?;
        Ok(self.drawing.take())
    }

    fn entity(&mut self, entity: &'d Record<'d>, outer: &Context<'d>) -> Result<(), ReadError> {
        self.spend(entity, entity.weight() + outer.layer.len() / BYTES_PER_FIELD)?;
        let layer = if ["", "0"].contains(&entity.layer()) { outer.layer } else { entity.layer() };
        let by_layer = || aama::purpose(layer, entity).filter(|_| self.has_aama_layers);
        let claim = self.conventions.claim(&[layer, entity.kind].into_iter()).or_else(by_layer);
        let hint = Purpose::suggested_by(layer);
        let Some(ink) = self.ink(entity, layer, outer.ink)?.filter(|_| claim.or(hint) != Some(Purpose::Nothing)) else {
            return Ok(());
        };
        let context = Context { to_sheet: outer.to_sheet * own_axes(entity)?, layer, ink, ..*outer };

        match entity.kind {
            "INSERT" => self.insert(entity, &context, outer),
            "BLOCK" => entity.parts.iter().try_for_each(|part| self.entity(part, outer)),
            "TEXT" | "MTEXT" | "ATTRIB" => self.label(entity, &context),
            // These show nothing on the sheet.
            "SEQEND" | "ATTDEF" | "VIEWPORT" => Ok(()),
            _ => {
                let tolerance = SPLINE_TOLERANCE_MM / context.to_sheet.determinant().abs().sqrt();
                let subpaths = curves::subpaths(entity, tolerance)?.ok_or_else(|| {
                    entity.fault(format!(
                        "on layer \"{layer}\" is not supported. If it is no part of the pattern, put \"{}\" or its layer in \
                         `reader.ignore`.",
                        entity.kind
                    ))
                })?;
                // Two notches that are points are two even in one place, as two placed symbols are.
                let symbol = (entity.kind == "POINT").then_some(entity.line);
                let pen = Pen { ink, claim, hint, group: context.group, symbol, ..Pen::default() };
                let mut subpaths = subpaths.iter();
                subpaths.try_for_each(|it| {
                    self.drawing.add(it, context.to_sheet, pen.clone()).map_err(|why| entity.fault(why))
                })
            }
        }
    }

    /// How an entity shows, if it does.
    fn ink(&self, entity: &Record, layer: &str, of_block: Ink) -> Result<Option<Ink>, ReadError> {
        const FROZEN: u32 = 1;
        let table = self.document.layers.get(&layer.to_uppercase());
        let is_off =
            table.map_or(Ok(false), |it| Ok::<_, ReadError>(it.number_or(62, 0.0)? < 0.0 || it.has_flag(FROZEN)?))?;
        let (is_invisible, is_on_paper) = (entity.text(60) == "1", entity.text(67) == "1");
        if is_off || is_invisible || is_on_paper || layer.eq_ignore_ascii_case("defpoints") {
            return Ok(None);
        }
        let own = entity.text(6).to_uppercase();
        let linetype = if ["", "BYLAYER"].contains(&own.as_str()) {
            table.map_or("", |it| it.text(6)).to_uppercase()
        } else {
            own
        };
        Ok(Some(match linetype.as_str() {
            "BYBLOCK" => of_block,
            "" | "CONTINUOUS" | "SOLID" => Ink::Solid,
            dashes => Ink::Dashed(BuildHasherDefault::<DefaultHasher>::new().hash_one(dashes)),
        }))
    }

    fn insert(&mut self, insert: &'d Record<'d>, context: &Context<'d>, outer: &Context<'d>) -> Result<(), ReadError> {
        if context.depth > MOST_DEPTH {
            return Err(
                insert.fault(format!("of \"{}\" is in a cycle, or nested deeper than {MOST_DEPTH}", insert.name()))
            );
        }
        let named = self.blocks.get_mut(&insert.name().to_uppercase());
        let (namesakes, uses) =
            named.ok_or_else(|| insert.fault(format!("names the block \"{}\", which is not there", insert.name())))?;
        // Valentina gives pieces of one name blocks of one name, and inserts them in order.
        let block = namesakes[*uses % namesakes.len()];
        *uses += 1;

        let base = Vec2::new(block.number_or(10, 0.0)?, block.number_or(20, 0.0)?);
        let scaled =
            Affine::translate(-base).then_scale_non_uniform(insert.number_or(41, 1.0)?, insert.number_or(42, 1.0)?);
        let place = Vec2::new(insert.number_or(10, 0.0)?, insert.number_or(20, 0.0)?);
        let placed = context.to_sheet * Affine::rotate(insert.number_or(50, 0.0)?.to_radians()).then_translate(place);
        let [columns, rows] =
            [insert.number_or(70, 1.0)?, insert.number_or(71, 1.0)?].map(|count| (count as u32).max(1));
        let spacing = Vec2::new(insert.number_or(44, 0.0)?, insert.number_or(45, 0.0)?);

        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
            self.spend(insert, 100 + block.name().len() / BYTES_PER_FIELD)?;
            let cell = Vec2::new(spacing.x * f64::from(column), spacing.y * f64::from(row));
            let group = Some(
                self.drawing.group(context.group, Some(block.name().to_owned()).filter(|it| !it.starts_with('*'))),
            );
            let inner =
                Context { to_sheet: placed * scaled.then_translate(cell), group, depth: context.depth + 1, ..*context };
            block.parts.iter().try_for_each(|entity| self.entity(entity, &inner))?;
        }
        insert.parts.iter().try_for_each(|attribute| self.entity(attribute, outer))
    }

    fn label(&mut self, entity: &Record, context: &Context) -> Result<(), ReadError> {
        let at = Point::new(entity.number_or(10, 0.0)?, entity.number_or(20, 0.0)?);
        let up = Vec2::from_angle(entity.number_or(50, 0.0)?.to_radians()).turn_90() * entity.number_or(40, 1.0)?;
        let (at, up) = (context.to_sheet * at, context.to_sheet * (at + up) - context.to_sheet * at);
        let labels = text::plain(entity);
        // Unlike the rest, text is kept.
        self.spend(entity, labels.len())?;
        let labels = labels.lines().filter_map(|line| Label::new(line, at, up, context.group));
        let is_title = self.has_aama_layers && context.layer == aama::ANNOTATION;
        self.drawing.labels.extend(labels.map(|label| Label { is_title, ..label }));
        Ok(())
    }

    fn spend(&mut self, entity: &Record, fields: usize) -> Result<(), ReadError> {
        let left = self.fields_left.checked_sub(fields + 16);
        self.fields_left = left
            .ok_or_else(|| entity.fault("takes the file past the limit on its size, once its blocks are inserted"))?;
        Ok(())
    }
}

/// Some entities are in coordinates of their own, in which x runs backwards if they were mirrored in CAD.
fn own_axes(entity: &Record) -> Result<Affine, ReadError> {
    const FLAT: f64 = 1e-6;
    if entity.number_or(210, 0.0)?.hypot(entity.number_or(220, 0.0)?) > FLAT {
        return Err(entity.fault("does not lie flat on the sheet"));
    }
    let has_own = ["ARC", "CIRCLE", "LWPOLYLINE", "POLYLINE", "INSERT", "TEXT", "ATTRIB"].contains(&entity.kind);
    Ok(if has_own && entity.number_or(230, 1.0)? < 0.0 { Affine::FLIP_X } else { Affine::IDENTITY })
}

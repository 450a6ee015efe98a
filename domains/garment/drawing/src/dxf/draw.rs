//! Draws entities, and the blocks that they insert.

use std::collections::HashMap;

use imvar_engine::ReadError;
use kurbo::{Affine, Point, Vec2};

use super::document::Document;
use super::record::{BYTES_PER_FIELD, Record};
use super::setting::Setting;
use super::{curves, text};
use crate::flatten::Flattener;
use crate::{Drawing, Format, Label, Nature, Options, Pen, Pointer, Stroke, StrokeStyle, Unread, digest};

/// Real blocks nest two or three deep, so more is a block that inserts itself.
const MOST_DEPTH: usize = 32;
/// Group codes drawn, with every insert expanded. It keeps a small file from standing for an enormous one.
const MOST_FIELDS: usize = 20_000_000;
/// How far points may stray from a spline: within 0.01% of the area of a piece down to the size of a coin.
const SPLINE_TOLERANCE_MM: f64 = 0.0005;

pub(super) fn draw<'d>(document: &'d Document<'d>, options: &'d Options<'d>) -> Result<Drawing, ReadError> {
    let mut blocks: HashMap<_, (Vec<_>, _)> = HashMap::new();
    for block in &document.blocks {
        blocks.entry(block.name().to_uppercase()).or_default().0.push(block);
    }
    let drawing = Drawing { format: Format::Dxf, ..Drawing::default() };
    let mut painter =
        Painter { document, options, blocks, fields_left: MOST_FIELDS, flattener: Flattener::default(), drawing };

    let to_sheet = Affine::scale(options.mm_per_unit.map_or_else(|| document.mm_per_unit(), Ok)?);
    let group = painter.drawing.group(None, None, Nature::Plain, []);
    let sheet = Context { to_sheet, layer: "0", style: StrokeStyle::Solid, group, depth: 0 };
    document.entities.iter().try_for_each(|entity| painter.entity(entity, &sheet))?;
    document.spare_blocks().try_for_each(|block| painter.block(block, Nature::SpareBlock, &sheet))?;
    Ok(painter.drawing)
}

struct Painter<'d> {
    document: &'d Document<'d>,
    options: &'d Options<'d>,
    /// By name in upper case, with how many inserts have named it.
    blocks: HashMap<String, (Vec<&'d Record<'d>>, usize)>,
    fields_left: usize,
    flattener: Flattener,
    drawing: Drawing,
}

/// What an insert hands down to its block.
#[derive(Clone, Copy)]
struct Context<'d> {
    to_sheet: Affine,
    layer: &'d str,
    style: StrokeStyle,
    group: usize,
    depth: usize,
}

impl<'d> Painter<'d> {
    fn entity(&mut self, entity: &'d Record<'d>, outer: &Context<'d>) -> Result<(), ReadError> {
        self.spend(entity, entity.weight() + outer.layer.len() / BYTES_PER_FIELD)?;
        let layer = if ["", "0"].contains(&entity.layer()) { outer.layer } else { entity.layer() };
        let shows_nothing = ["SEQEND", "ATTDEF", "VIEWPORT"].contains(&entity.kind);
        let Some(style) = self.style(entity, layer, outer.style)?.filter(|_| !shows_nothing) else { return Ok(()) };

        let is_on_paper = entity.text(67) == "1";
        let is_annotation = is_on_paper || ["DIMENSION", "LEADER"].contains(&entity.kind);
        let nature = if is_annotation { Nature::Annotation } else { Nature::Plain };
        let group = self.drawing.group(Some(outer.group), None, nature, [layer, entity.kind]);
        let is_understood = match self.content(entity, &Context { layer, style, group, ..*outer }) {
            Err(_) if is_annotation || self.options.excuses([layer, entity.kind].into_iter()) => false,
            outcome => outcome?,
        };
        if !is_understood {
            self.drawing.unread.push(Unread::new(format!("{} entity", entity.kind), entity.digest(), group));
        }
        Ok(())
    }

    /// Returns whether it is of a kind that can be drawn.
    fn content(&mut self, entity: &'d Record<'d>, outer: &Context<'d>) -> Result<bool, ReadError> {
        let context = Context { to_sheet: outer.to_sheet * own_axes(entity)?, ..*outer };
        match entity.kind {
            // A dimension keeps its picture in a block.
            "DIMENSION" => {
                let block = self.named_block(entity, &context)?;
                self.block(block, Nature::Plain, &context)?;
            }
            "INSERT" => {
                self.insert(entity, &context)?;
                entity.parts.iter().try_for_each(|attribute| self.entity(attribute, outer))?;
            }
            "TEXT" | "MTEXT" | "ATTRIB" => self.label(entity, &context)?,
            _ => return self.curve(entity, &context),
        }
        Ok(true)
    }

    fn curve(&mut self, entity: &Record, &Context { to_sheet, style, group, .. }: &Context) -> Result<bool, ReadError> {
        let scale = to_sheet.determinant().abs().sqrt();
        let Some(subpaths) = curves::subpaths(entity, SPLINE_TOLERANCE_MM / scale)? else { return Ok(false) };
        let mut pen =
            Pen { style, colour: crate::digest([62, 420].map(|code| entity.text(code))), group, ..Pen::default() };
        if entity.kind == "POINT" {
            let heading = direction(to_sheet, Vec2::from_angle(entity.number_or(50, 0.0)?.to_radians())).normalize();
            let [depth, width] = [entity.number_or(30, 0.0)? * scale, entity.number_or(39, 0.0)? * scale];
            // Two points are two even in one place, as two placed symbols are.
            (pen.symbol, pen.pointer) = (Some(group), Some(Pointer { heading, depth, width }));
        } else if ["SOLID", "TRACE"].contains(&entity.kind) {
            (pen.style, pen.is_filled) = (StrokeStyle::FillOnly, true);
        }
        for subpath in subpaths {
            let points = self.flattener.points(&subpath, to_sheet, false).map_err(|why| entity.fault(why))?;
            self.drawing.strokes.push(Stroke::new(points, subpath.ends.len(), pen.clone()));
        }
        Ok(true)
    }

    /// How an entity shows, if it does.
    fn style(&self, entity: &Record, layer: &str, of_block: StrokeStyle) -> Result<Option<StrokeStyle>, ReadError> {
        const FROZEN: u32 = 1;
        const IS_PLOTTED: i32 = 290;
        let table = self.document.layers.get(&layer.to_uppercase());
        let is_frozen = table.map_or(Ok(false), |table| table.has_flag(FROZEN))?;
        let colour = table.map_or(Ok(0.0), |table| table.number_or(62, 0.0))?;
        let is_off = colour < 0.0
            || table.is_some_and(|table| table.text(IS_PLOTTED) == "0")
            || layer.eq_ignore_ascii_case("defpoints");
        // Only freezing hides a whole insert. Otherwise each entity of its block shows by its own layer.
        if is_frozen || (is_off && entity.kind != "INSERT") || entity.text(60) == "1" {
            return Ok(None);
        }
        let own = entity.text(6).to_uppercase();
        let linetype = if ["", "BYLAYER"].contains(&own.as_str()) {
            table.map_or("", |it| it.text(6)).to_uppercase()
        } else {
            own
        };
        // The lengths in a linetype are negative for its gaps.
        let has_gaps = |it: &Record| it.all(49).any(|length| length.value.trim().starts_with('-'));
        Ok(Some(match linetype.as_str() {
            "BYBLOCK" => of_block,
            "" | "CONTINUOUS" | "SOLID" => StrokeStyle::Solid,
            name if self.document.linetypes.get(name).is_some_and(|it| !has_gaps(it)) => StrokeStyle::Solid,
            name => StrokeStyle::Dashed(digest(name)),
        }))
    }

    fn named_block(&mut self, insert: &Record, context: &Context) -> Result<&'d Record<'d>, ReadError> {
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
        Ok(block)
    }

    fn insert(&mut self, insert: &'d Record<'d>, context: &Context<'d>) -> Result<(), ReadError> {
        /// What a placed block takes in memory, in group codes.
        const PLACING_FIELDS: usize = 100;
        let block = self.named_block(insert, context)?;
        let base = Vec2::new(block.number_or(10, 0.0)?, block.number_or(20, 0.0)?);
        let scaled =
            Affine::translate(-base).then_scale_non_uniform(insert.number_or(41, 1.0)?, insert.number_or(42, 1.0)?);
        let place = Vec2::new(insert.number_or(10, 0.0)?, insert.number_or(20, 0.0)?);
        let placed = context.to_sheet * Affine::rotate(insert.number_or(50, 0.0)?.to_radians()).then_translate(place);
        let [columns, rows] =
            [insert.number_or(70, 1.0)?, insert.number_or(71, 1.0)?].map(|count| (count as u32).max(1));
        let spacing = Vec2::new(insert.number_or(44, 0.0)?, insert.number_or(45, 0.0)?);

        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
            self.spend(insert, PLACING_FIELDS + block.name().len() / BYTES_PER_FIELD)?;
            let cell = Vec2::new(spacing.x * f64::from(column), spacing.y * f64::from(row));
            self.block(block, Nature::Block, &Context { to_sheet: placed * scaled.then_translate(cell), ..*context })?;
        }
        Ok(())
    }

    fn block(&mut self, block: &'d Record<'d>, nature: Nature, outer: &Context<'d>) -> Result<(), ReadError> {
        let name = Some(block.name().to_owned()).filter(|name| !name.starts_with('*'));
        let group = self.drawing.group(Some(outer.group), name, nature, []);
        let inner = Context { group, depth: outer.depth + 1, ..*outer };
        block.parts.iter().try_for_each(|entity| self.entity(entity, &inner))
    }

    fn label(&mut self, entity: &Record, context: &Context) -> Result<(), ReadError> {
        let text = text::plain(entity);
        // Unlike the rest, text is kept.
        self.spend(entity, text.len())?;
        let setting = Setting::of(entity, text.lines().count())?;
        let up = direction(context.to_sheet, setting.up);
        let labels = text.lines().zip(0..).filter_map(|(line, number)| {
            let (at, start) = (context.to_sheet * setting.anchor, context.to_sheet * setting.start(line, number));
            Label::estimated(line, at, start, up, context.group)
        });
        self.drawing.labels.extend(labels);
        Ok(())
    }

    fn spend(&mut self, entity: &Record, fields: usize) -> Result<(), ReadError> {
        let left = self.fields_left.checked_sub(fields + 16);
        self.fields_left = left
            .ok_or_else(|| entity.fault("takes the file past the limit on its size, once its blocks are inserted"))?;
        Ok(())
    }
}

fn direction(motion: Affine, vector: Vec2) -> Vec2 {
    motion * vector.to_point() - motion * Point::ZERO
}

/// Some entities are in coordinates of their own, in which x runs backwards if they were mirrored in CAD.
fn own_axes(entity: &Record) -> Result<Affine, ReadError> {
    const FLAT: f64 = 1e-6;
    const WITH_OWN: [&str; 9] =
        ["ARC", "CIRCLE", "LWPOLYLINE", "POLYLINE", "SOLID", "TRACE", "INSERT", "TEXT", "ATTRIB"];
    if entity.number_or(210, 0.0)?.hypot(entity.number_or(220, 0.0)?) > FLAT {
        return Err(entity.fault("does not lie flat on the sheet"));
    }
    let is_mirrored = WITH_OWN.contains(&entity.kind) && entity.number_or(230, 1.0)? < 0.0;
    Ok(if is_mirrored { Affine::FLIP_X } else { Affine::IDENTITY })
}

//! The records of a DXF, sorted into header, layers, blocks and entities.

use std::collections::{HashMap, HashSet};

use imvar_engine::ReadError;

use super::record::Record;
use crate::MM_PER_INCH;

#[derive(Debug, Default)]
pub(super) struct Document<'t> {
    header: Option<Record<'t>>,
    /// By name in upper case, since names in DXF have no case.
    pub(super) layers: HashMap<String, Record<'t>>,
    /// Likewise.
    pub(super) linetypes: HashMap<String, Record<'t>>,
    /// Each `BLOCK`, with its entities as its parts.
    pub(super) blocks: Vec<Record<'t>>,
    pub(super) entities: Vec<Record<'t>>,
}

impl<'t> Document<'t> {
    pub(super) fn new(records: Vec<Record<'t>>) -> Result<Self, ReadError> {
        let mut document = Self::default();
        let (mut section, mut block) = ("", None::<Record>);
        for record in records {
            match (section, record.kind, &mut block) {
                (_, "ENDSEC" | "SECTION" | "BLOCK", Some(open)) => return Err(open.fault("has no ENDBLK")),
                (_, "SECTION", _) => {
                    section = record.name();
                    document.header = if section == "HEADER" { Some(record) } else { document.header };
                }
                (_, "ENDSEC", _) => section = "",
                ("TABLES", "LAYER", _) => _ = document.layers.insert(record.name().to_uppercase(), record),
                ("TABLES", "LTYPE", _) => _ = document.linetypes.insert(record.name().to_uppercase(), record),
                ("BLOCKS", "BLOCK", _) => block = Some(record),
                ("BLOCKS", "ENDBLK", _) => document.blocks.extend(block.take()),
                ("BLOCKS", _, Some(open)) => add(&mut open.parts, record)?,
                ("BLOCKS", ..) => return Err(record.fault("stands outside every block")),
                ("ENTITIES", ..) => add(&mut document.entities, record)?,
                ("", ..) => return Err(record.fault("stands outside every section")),
                _ => {}
            }
        }
        block.map_or(Ok(document), |open| Err(open.fault("has no ENDBLK")))
    }

    fn all_entities(&self) -> impl Iterator<Item = &Record<'t>> {
        self.entities.iter().chain(self.blocks.iter().flat_map(|block| &block.parts))
    }

    /// The blocks that have lines on AAMA's layer for outlines, and that nothing inserts. Some exporters insert none.
    pub(super) fn spare_blocks(&self) -> impl Iterator<Item = &Record<'t>> {
        let inserts = self.all_entities().filter(|entity| ["INSERT", "DIMENSION"].contains(&entity.kind));
        let named: HashSet<_> = inserts.map(|insert| insert.name().to_uppercase()).collect();
        self.blocks.iter().filter(move |block| {
            block.parts.iter().any(|entity| entity.layer() == "1") && !named.contains(&block.name().to_uppercase())
        })
    }

    /// From AAMA's `Units:` text, else from the header. Valentina's R12 files have neither, and are in millimetres.
    pub(super) fn mm_per_unit(&self) -> Result<f64, ReadError> {
        let unknown = |record: &Record, unit| {
            ReadError::at(record.line, format!("its unit \"{unit}\" is not known. Say what it is with `reader.units`."))
        };
        let mut texts = self.all_entities().filter(|entity| entity.kind == "TEXT");
        if let Some((record, unit)) = texts.find_map(|it| Some((it, stated_unit(it.text(1))?))) {
            // A note may say more than the unit, as in "Millimetres (mm)".
            let word = unit.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default().to_lowercase();
            return match word.as_str() {
                "metric" | "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => Ok(1.0),
                "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => Ok(10.0),
                "m" | "metre" | "metres" | "meter" | "meters" => Ok(1000.0),
                "english" | "imperial" | "in" | "inch" | "inches" => Ok(MM_PER_INCH),
                _ => Err(unknown(record, unit)),
            };
        }
        let Some(header) = &self.header else { return Ok(1.0) };
        let code = header.fields.iter().skip_while(|field| field.value.trim() != "$INSUNITS").nth(1);
        match code.map_or("0", |field| field.value.trim()) {
            "0" | "4" => Ok(1.0),
            "1" => Ok(MM_PER_INCH),
            "2" => Ok(12.0 * MM_PER_INCH),
            "5" => Ok(10.0),
            "6" => Ok(1000.0),
            other => Err(unknown(header, other)),
        }
    }
}

fn stated_unit(text: &str) -> Option<&str> {
    let (key, unit) = text.split_once(':')?;
    Some(unit.trim()).filter(|unit| key.trim().eq_ignore_ascii_case("units") && !unit.is_empty())
}

/// Adds an entity to a list, or to the entity before it if it is part of that.
fn add<'t>(entities: &mut Vec<Record<'t>>, record: Record<'t>) -> Result<(), ReadError> {
    match (record.kind, entities.last_mut()) {
        ("VERTEX", Some(owner @ Record { kind: "POLYLINE", .. }))
        | ("ATTRIB", Some(owner @ Record { kind: "INSERT", .. })) => {
            owner.parts.push(record);
        }
        ("VERTEX", _) => return Err(record.fault("belongs to no POLYLINE")),
        _ => entities.push(record),
    }
    Ok(())
}

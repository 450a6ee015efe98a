//! What imvar sends to a plugin that is a command.

use imvar_api::{Grid, Match, Object, Path, Scene, Settings, Value};
use serde::Serialize;

use crate::worker::call::Call;

#[derive(Serialize)]
#[serde(tag = "call", rename_all = "lowercase")]
pub(super) enum Body<'s> {
    Configure { settings: &'s Settings },
    Measure { settings: &'s Settings, scene: Box<SentScene<'s>> },
    Compare { settings: &'s Settings, baseline: Box<SentScene<'s>>, candidate: Box<SentScene<'s>>, pairs: &'s [Match] },
}

impl<'s> Body<'s> {
    pub(super) fn new(call: Call<'s>, settings: &'s Settings, packed: &mut Packed) -> Self {
        let mut sent = |scene| Box::new(SentScene::new(scene, packed));
        match call {
            Call::Configure => Self::Configure { settings },
            Call::Measure(scene) => Self::Measure { settings, scene: sent(scene) },
            Call::Compare(comparison) => Self::Compare {
                settings,
                baseline: sent(comparison.baseline()),
                candidate: sent(comparison.candidate()),
                pairs: comparison.matches(),
            },
        }
    }
}

/// A key may come more than once, so these are no JSON object.
type Attributes<'s> = Vec<(&'s str, serde_json::Value)>;

fn attributes<'s>(all: impl Iterator<Item = (&'s str, Value<'s>)>) -> Attributes<'s> {
    all.map(|(key, value)| (key, imvar_api::json(value))).collect()
}

/// The bytes that follow a request's line, if the plugin takes its points and runs that way. As text they would be most
/// of a call's cost.
pub(super) struct Packed(pub(super) Option<Vec<u8>>);

/// Rows of numbers, or where they start and end among the [`Packed`] bytes.
#[derive(Serialize)]
#[serde(untagged)]
enum Rows<Row> {
    Listed(Vec<Row>),
    Packed(usize, usize),
}

impl Packed {
    fn rows<Number: Copy, const COLUMNS: usize, const BYTES: usize>(
        &mut self,
        rows: &[[Number; COLUMNS]],
        pack: fn(Number) -> [u8; BYTES],
    ) -> Rows<[Number; COLUMNS]> {
        let Some(bytes) = &mut self.0 else { return Rows::Listed(rows.to_vec()) };
        let start = bytes.len();
        rows.as_flattened().iter().for_each(|&number| bytes.extend_from_slice(&pack(number)));
        Rows::Packed(start, bytes.len())
    }
}

#[derive(Serialize)]
pub(super) struct SentScene<'s> {
    space: &'static str,
    format: &'s str,
    grid: Option<&'s Grid>,
    attributes: Attributes<'s>,
    facts: serde_json::Value,
    objects: Vec<SentObject<'s>>,
    leftovers: Vec<SentLeftover<'s>>,
}

impl<'s> SentScene<'s> {
    fn new(scene: &'s Scene<'s>, packed: &mut Packed) -> Self {
        let objects = scene.objects().map(|object| SentObject::new(object, packed)).collect();
        let leftovers = scene.leftovers().map(|leftover| SentLeftover {
            name: leftover.name(),
            is_furniture: leftover.is_furniture(),
            attributes: attributes(leftover.attributes()),
            paths: leftover.paths().map(|path| SentPath::new(path, packed)).collect(),
        });
        Self {
            space: scene.space().name(),
            format: scene.format(),
            grid: scene.grid(),
            attributes: attributes(scene.attributes()),
            facts: scene.facts(),
            objects,
            leftovers: leftovers.collect(),
        }
    }
}

#[derive(Serialize)]
struct SentObject<'s> {
    name: &'s str,
    layer: &'s str,
    attributes: Attributes<'s>,
    paths: Vec<SentPath<'s>>,
    runs: Rows<[u32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    facts: Option<serde_json::Value>,
}

impl<'s> SentObject<'s> {
    fn new(object: Object<'s>, packed: &mut Packed) -> Self {
        let runs: Vec<_> = object.runs().iter().map(|run| [run.slice, run.row, run.start, run.end]).collect();
        Self {
            name: object.name(),
            layer: object.layer(),
            attributes: attributes(object.attributes()),
            paths: object.paths().map(|path| SentPath::new(path, packed)).collect(),
            runs: packed.rows(&runs, u32::to_le_bytes),
            facts: object.facts(),
        }
    }
}

#[derive(Serialize)]
struct SentLeftover<'s> {
    name: &'s str,
    is_furniture: bool,
    attributes: Attributes<'s>,
    paths: Vec<SentPath<'s>>,
}

#[derive(Serialize)]
struct SentPath<'s> {
    role: &'static str,
    label: &'s str,
    points: Rows<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heights: Option<&'s [f64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    measures: Option<&'s [f64]>,
    drawn_segments: usize,
}

impl<'s> SentPath<'s> {
    fn new(path: Path<'s>, packed: &mut Packed) -> Self {
        Self {
            role: path.role().name(),
            label: path.label(),
            points: packed.rows(path.coordinates(), f64::to_le_bytes),
            heights: path.heights(),
            measures: path.measures(),
            drawn_segments: path.drawn_segments(),
        }
    }
}

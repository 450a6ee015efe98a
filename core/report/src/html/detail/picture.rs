//! Two versions of a picture, and the outlines of their patches.

use base64::prelude::{BASE64_STANDARD, Engine};
use imvar_api::Role;
use imvar_engine::Versions;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Picture<'v> {
    plates: Vec<Plate<'v>>,
    /// By the `index` of their findings.
    patches: Vec<Patch<'v>>,
}

#[derive(Serialize)]
struct Plate<'v> {
    side: usize,
    layer: &'v str,
    frame: [f64; 4],
    url: String,
}

#[derive(Serialize)]
struct Patch<'v> {
    layer: &'v str,
    outlines: Vec<&'v [[f64; 2]]>,
}

impl<'v> Picture<'v> {
    pub(super) fn new(versions: &'v Versions) -> Self {
        let plates = versions.plates().iter().map(|plate| Plate {
            side: plate.side,
            layer: &plate.layer,
            frame: plate.frame,
            url: format!("data:{};base64,{}", plate.media_type, BASE64_STANDARD.encode(&plate.bytes)),
        });
        let patches = versions.comparison().baseline().objects().map(|patch| Patch {
            layer: patch.layer(),
            outlines: patch.paths_of(Role::OUTLINE).map(|outline| outline.coordinates()).collect(),
        });
        Self { plates: plates.collect(), patches: patches.collect() }
    }
}

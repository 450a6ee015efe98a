//! What a domain knows of a scene or an object besides its geometry, as typed records.
//!
//! They cross the boundary as they are, so their lists, texts and options are those of `abi_stable`. Each converts to
//! and from its namesake in `std`.

pub(crate) mod header;
pub(crate) mod map;
pub mod piece;
pub(crate) mod scan;

use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RVec};
use serde::{Deserialize, Serialize};

/// Those of a scene as a whole.
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct SceneFacts {
    pub(crate) layers: RVec<map::LayerRow>,
    pub(crate) map: map::Map,
    pub(crate) raster: ROption<map::Raster>,
    pub(crate) scan: scan::Scan,
    /// It may name a patient, so it goes to no other process.
    #[serde(skip)]
    pub(crate) header: RVec<header::HeaderField>,
}

/// Those of one object. A map's features have none: all that is known of them is in their fields.
#[repr(u8)]
#[derive(Clone, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ObjectFacts {
    Piece(piece::Piece),
    Region(scan::Region),
}

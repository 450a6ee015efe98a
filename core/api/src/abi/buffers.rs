//! A scene as it crosses the boundary: borrowed, never copied.

#![allow(clippy::cast_ptr_alignment, reason = "`abi_stable` finds a later field by its offset in bytes")]

use abi_stable::StableAbi;
use abi_stable::prefix_type::WithMetadata;
use abi_stable::std_types::{ROption, RSlice, RStr};

use crate::scene::rows::{AttributeRow, LeftoverRow, ObjectRow, PathRow, Span};
use crate::{Grid, Run, Scene, Space};

#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = BuffersRef)), missing_field(option))]
pub(super) struct Buffers<'a> {
    space: Space,
    format: Span,
    grid: ROption<Grid>,
    facts: RSlice<'a, AttributeRow>,
    objects: RSlice<'a, ObjectRow>,
    attributes: RSlice<'a, AttributeRow>,
    paths: RSlice<'a, PathRow>,
    points: RSlice<'a, [f64; 2]>,
    heights: RSlice<'a, f64>,
    runs: RSlice<'a, Run>,
    #[sabi(last_prefix_field)]
    text: RStr<'a>,
    leftovers: RSlice<'a, LeftoverRow>,
}

/// Lends a scene for the length of one call.
pub(super) fn lend<T>(scene: &Scene, call: impl FnOnce(BuffersRef<'_>) -> T) -> T {
    let buffers = WithMetadata::new(Buffers {
        space: scene.space,
        format: scene.format,
        grid: scene.grid.into(),
        facts: RSlice::from_slice(&scene.facts),
        objects: RSlice::from_slice(&scene.objects),
        attributes: RSlice::from_slice(&scene.attributes),
        paths: RSlice::from_slice(&scene.paths),
        points: RSlice::from_slice(&scene.points),
        heights: RSlice::from_slice(&scene.heights),
        runs: RSlice::from_slice(&scene.runs),
        text: RStr::from_str(&scene.text),
        leftovers: RSlice::from_slice(&scene.leftovers),
    });
    // SAFETY: `buffers` outlives the call, and `call` must take any lifetime, so it cannot keep the pointer.
    call(BuffersRef(unsafe { buffers.as_prefix() }))
}

/// The scene that was lent.
pub(super) fn borrow(buffers: BuffersRef<'_>) -> Scene<'_> {
    Scene {
        space: buffers.space(),
        format: buffers.format(),
        grid: buffers.grid().into_option(),
        facts: buffers.facts().as_slice().into(),
        objects: buffers.objects().as_slice().into(),
        attributes: buffers.attributes().as_slice().into(),
        paths: buffers.paths().as_slice().into(),
        points: buffers.points().as_slice().into(),
        heights: buffers.heights().as_slice().into(),
        runs: buffers.runs().as_slice().into(),
        text: buffers.text().as_str().into(),
        leftovers: buffers.leftovers().unwrap_or_default().as_slice().into(),
    }
}

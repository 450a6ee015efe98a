//! The rows of a scene's buffers. Their layout is part of the plugin ABI.

use std::ops::Range;

use abi_stable::StableAbi;
use serde::{Deserialize, Serialize};

use super::{Role, Scene};
use crate::Value;

/// A stretch of another buffer.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, StableAbi, Serialize, Deserialize)]
pub(crate) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Span {
    #[inline]
    pub(super) fn new(range: Range<usize>) -> Self {
        let index = |index| u32::try_from(index).expect("readers refuse scenes this large");
        Self { start: index(range.start), end: index(range.end) }
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct ObjectRow {
    pub(super) name: Span,
    pub(super) layer: Span,
    pub(super) attributes: Span,
    pub(super) paths: Span,
    pub(super) runs: Span,
    /// Empty, or one.
    pub(super) facts: Span,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct LeftoverRow {
    pub(super) content: ObjectRow,
    pub(super) is_furniture: bool,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct PathRow {
    pub(super) role: Role,
    pub(super) drawn_segments: u32,
    pub(super) points: Span,
    /// The index of its [`PathExtras`], or `u32::MAX` if it has none.
    pub(super) extras: u32,
}

/// What few paths of a map have. It is kept apart, since a large map spends a quarter of its time on getting memory.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct PathExtras {
    pub(super) label: Span,
    /// Empty, or one for each point.
    pub(super) heights: Span,
    /// Likewise.
    pub(super) measures: Span,
    /// The paths that it is drawn with.
    pub(super) details: Span,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct AttributeRow {
    pub(super) key: AttributeKey,
    pub(super) value: ValueRow,
}

/// The key of an attribute, by its place among the keys of one scene.
#[doc(hidden)]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, StableAbi, Serialize, Deserialize)]
pub struct AttributeKey(pub(super) u32);

/// Numbers are held as bytes, which need no padding before them.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub(super) enum ValueRow {
    Null,
    Flag(bool),
    Integer([u8; 8]),
    Number([u8; 8]),
    Text(Span),
}

impl AttributeRow {
    #[inline]
    pub(super) fn key<'s>(&self, scene: &'s Scene) -> &'s str {
        scene.text(scene.keys[self.key.0 as usize])
    }

    #[inline]
    pub(super) fn value<'s>(&self, scene: &'s Scene) -> Value<'s> {
        match self.value {
            ValueRow::Null => Value::Null,
            ValueRow::Flag(flag) => Value::Flag(flag),
            ValueRow::Integer(bytes) => Value::Integer(i64::from_ne_bytes(bytes)),
            ValueRow::Number(bytes) => Value::Number(f64::from_ne_bytes(bytes)),
            ValueRow::Text(span) => Value::Text(scene.text(span)),
        }
    }
}

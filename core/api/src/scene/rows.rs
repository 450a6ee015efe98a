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
    pub(super) label: Span,
    pub(super) points: Span,
    /// Empty, or as long as `points`.
    pub(super) heights: Span,
    /// Likewise.
    pub(super) measures: Span,
    /// The paths that it is drawn with.
    pub(super) details: Span,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub(crate) struct AttributeRow {
    pub(super) key: Span,
    pub(super) value: ValueRow,
}

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi, Serialize, Deserialize)]
pub(super) enum ValueRow {
    Null,
    Flag(bool),
    Integer(i64),
    Number(f64),
    Text(Span),
}

impl AttributeRow {
    #[inline]
    pub(super) fn resolve<'s>(&self, scene: &'s Scene) -> (&'s str, Value<'s>) {
        let value = match self.value {
            ValueRow::Null => Value::Null,
            ValueRow::Flag(flag) => Value::Flag(flag),
            ValueRow::Integer(integer) => Value::Integer(integer),
            ValueRow::Number(number) => Value::Number(number),
            ValueRow::Text(span) => Value::Text(scene.text(span)),
        };
        (scene.text(self.key), value)
    }
}

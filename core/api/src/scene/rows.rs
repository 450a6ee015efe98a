//! The rows of a scene's buffers. Their layout is part of the plugin ABI and can never change; a scene grows by
//! gaining a buffer.

use std::ops::Range;

use abi_stable::StableAbi;

use super::{Role, Scene, Value};
use crate::abi::wire::{Wire, wire};

/// A stretch of another buffer.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, StableAbi)]
pub(crate) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Span {
    pub(super) fn new(range: Range<usize>) -> Self {
        let index = |index| u32::try_from(index).expect("readers refuse scenes this large");
        Self { start: index(range.start), end: index(range.end) }
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi)]
pub(crate) struct ObjectRow {
    pub(super) name: Span,
    pub(super) layer: Span,
    pub(super) attributes: Span,
    pub(super) paths: Span,
    pub(super) runs: Span,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi)]
pub(crate) struct LeftoverRow {
    pub(super) content: ObjectRow,
    pub(super) is_furniture: bool,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi)]
pub(crate) struct PathRow {
    pub(super) role: Role,
    pub(super) drawn_segments: u32,
    pub(super) label: Span,
    pub(super) points: Span,
    /// Empty, or as long as `points`.
    pub(super) heights: Span,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi)]
pub(crate) struct AttributeRow {
    pub(super) key: Span,
    pub(super) value: ValueRow,
}

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, StableAbi)]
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

wire!(Span { start, end });
wire!(ObjectRow { name, layer, attributes, paths, runs });
wire!(LeftoverRow { content, is_furniture });
wire!(PathRow { role, drawn_segments, label, points, heights });
wire!(AttributeRow { key, value });

impl Wire for ValueRow {
    fn put(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Null => 0_u8.put(out),
            Self::Flag(flag) => (1_u8, flag).put(out),
            Self::Integer(integer) => (2_u8, integer).put(out),
            Self::Number(number) => (3_u8, number).put(out),
            Self::Text(span) => (4_u8, span).put(out),
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        match u8::take(bytes)? {
            0 => Some(Self::Null),
            1 => Wire::take(bytes).map(Self::Flag),
            2 => Wire::take(bytes).map(Self::Integer),
            3 => Wire::take(bytes).map(Self::Number),
            4 => Wire::take(bytes).map(Self::Text),
            _ => None,
        }
    }
}

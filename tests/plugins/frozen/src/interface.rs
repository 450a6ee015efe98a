//! Every type that crosses the boundary in version 1.0.

use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::{ROption, RResult, RSlice, RStr, RString, RVec};
use abi_stable::{StableAbi, declare_root_module_statics, package_version_strings};

#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = ModuleRef)), missing_field(option))]
pub struct Module {
    pub raw_describe: extern "C" fn() -> RString,
    pub raw_configure: extern "C" fn(RStr<'_>) -> RResult<(), RString>,
    pub raw_measure: extern "C" fn(RStr<'_>, BuffersRef<'_>) -> RResult<Readings, RString>,
    #[sabi(last_prefix_field)]
    pub raw_compare:
        extern "C" fn(RStr<'_>, BuffersRef<'_>, BuffersRef<'_>, RSlice<'_, Match>) -> RResult<Readings, RString>,
}

impl RootModule for ModuleRef {
    declare_root_module_statics! {ModuleRef}
    const BASE_NAME: &'static str = "imvar_plugin";
    const NAME: &'static str = "imvar_plugin";
    const VERSION_STRINGS: VersionStrings = package_version_strings!();
}

#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = BuffersRef)), missing_field(option))]
pub struct Buffers<'a> {
    pub space: Space,
    pub format: Span,
    pub grid: ROption<Grid>,
    pub facts: RSlice<'a, AttributeRow>,
    pub objects: RSlice<'a, ObjectRow>,
    pub attributes: RSlice<'a, AttributeRow>,
    pub paths: RSlice<'a, PathRow>,
    pub points: RSlice<'a, [f64; 2]>,
    pub heights: RSlice<'a, f64>,
    pub runs: RSlice<'a, Run>,
    #[sabi(last_prefix_field)]
    pub text: RStr<'a>,
}

#[repr(transparent)]
#[derive(Clone, Copy, StableAbi)]
pub struct Space(pub u32);

#[repr(transparent)]
#[derive(Clone, Copy, StableAbi)]
pub struct Role(pub u32);

#[repr(u8)]
#[derive(Clone, Copy, StableAbi)]
pub enum ValueRow {
    Null,
    Flag(bool),
    Integer(i64),
    Number(f64),
    Text(Span),
}

macro_rules! rows {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[repr(C)]
        #[derive(Clone, Copy, StableAbi)]
        pub struct $name {
            $(pub $field: $type),*
        }
    )*};
}

rows! {
    Span { start: u32, end: u32 }
    Grid { size: [u32; 3], origin: [f64; 3], steps: [[f64; 3]; 3], is_physical: bool }
    Run { slice: u32, row: u32, start: u32, end: u32 }
    ObjectRow { name: Span, layer: Span, attributes: Span, paths: Span, runs: Span }
    PathRow { role: Role, drawn_segments: u32, label: Span, points: Span, heights: Span }
    AttributeRow { key: Span, value: ValueRow }
    Match { baseline: u32, candidate: u32, motion: [f64; 6], fit: [f64; 6] }
    Spot { from: [f64; 3], to: [f64; 3] }
    Row { value: f64, subject: u32, metric: u32, detail: u32 }
}

#[repr(C)]
#[derive(Default, StableAbi)]
pub struct Detail {
    pub part: RString,
    pub words: RString,
    pub kind: RString,
    pub spot: ROption<Spot>,
    pub baseline: ROption<f64>,
    pub causes: RVec<RString>,
}

#[repr(C)]
#[derive(Default, StableAbi)]
pub struct Readings {
    pub rows: RVec<Row>,
    pub details: RVec<Detail>,
}

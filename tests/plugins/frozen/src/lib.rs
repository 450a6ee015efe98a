//! A plugin of version 1.0, which measures the height of each outline and its change.

pub mod interface;

use abi_stable::library::{__call_root_module_loader, CheckTypeLayout, LibHeader, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::std_types::{ROk, RResult, RSlice, RStr, RString};
use interface::{BuffersRef, Detail, Match, Module, ModuleRef, Readings, Row, Span};

const DESCRIPTION: &str = r#"{
    "name": "frozen", "version": "1.0.0", "about": "The height of each outline",
    "metrics": [
        {"name": "height_mm", "label": "height", "unit": "mm", "of_scene": false, "meaning": "From bottom to top"},
        {"name": "growth_mm", "label": "growth", "unit": "mm", "of_scene": false, "meaning": "Its change"}
    ],
    "settings": [{"name": "unused", "kind": "number", "meaning": "Nothing"}],
    "spaces": [0], "ignores_unchanged": false, "unmoved_by": ["shift", "order", "start_vertex"]
}"#;

// SAFETY: `construct` returns a `ModuleRef`, with its type erased.
#[unsafe(no_mangle)]
static IMVAR_PLUGIN: LibHeader = unsafe { LibHeader::from_constructor::<ModuleRef>(construct, CheckTypeLayout::Yes) };

extern "C" fn construct() -> RootModuleResult {
    __call_root_module_loader(|| {
        Module { raw_describe: describe, raw_configure: configure, raw_measure: measure, raw_compare: compare }
            .leak_into_prefix()
    })
}

extern "C" fn describe() -> RString {
    DESCRIPTION.into()
}

extern "C" fn configure(_settings: RStr<'_>) -> RResult<(), RString> {
    ROk(())
}

extern "C" fn measure(_settings: RStr<'_>, scene: BuffersRef<'_>) -> RResult<Readings, RString> {
    let row = |subject| Row { value: height(scene, subject), subject, metric: 0, detail: u32::MAX };
    ROk(Readings { rows: (0..scene.objects().len() as u32).map(row).collect(), ..Readings::default() })
}

extern "C" fn compare(
    _settings: RStr<'_>,
    baseline: BuffersRef<'_>,
    candidate: BuffersRef<'_>,
    matches: RSlice<'_, Match>,
) -> RResult<Readings, RString> {
    let mut readings = Readings::default();
    for (index, pair) in (0..).zip(matches) {
        let value = height(candidate, pair.candidate) - height(baseline, pair.baseline);
        readings.rows.push(Row { value, subject: index, metric: 1, detail: index });
        readings.details.push(Detail { words: format!("it grew by {value:.0} mm").into(), ..Detail::default() });
    }
    ROk(readings)
}

fn height(scene: BuffersRef<'_>, object: u32) -> f64 {
    let range = |span: Span| span.start as usize..span.end as usize;
    let paths = &scene.paths().as_slice()[range(scene.objects()[object as usize].paths)];
    let outlines = paths.iter().filter(|path| path.role.0 == 0);
    let heights = outlines.flat_map(|path| &scene.points().as_slice()[range(path.points)]).map(|[_, y]| *y);
    heights.clone().reduce(f64::max).zip(heights.reduce(f64::min)).map_or(0.0, |(top, bottom)| top - bottom)
}

//! This crate's own files, which `imvar plugin new` copies, so that an author needs neither a checkout nor a registry
//! that has it.

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[("Cargo.toml", include_str!("../standalone.toml")), ("standalone.toml", include_str!("../standalone.toml")),
            $((concat!("src/", $path), include_str!($path))),*]
    };
}

/// Each file's path in the crate, and its text.
pub const FILES: &[(&str, &str)] = files![
    "abi/buffers.rs",
    "abi/guest.rs",
    "abi/host.rs",
    "abi/mod.rs",
    "annotation.rs",
    "comparison.rs",
    "cover.rs",
    "facts/header.rs",
    "facts/map.rs",
    "facts/mod.rs",
    "facts/piece.rs",
    "facts/scan.rs",
    "feature.rs",
    "figure.rs",
    "invariant.rs",
    "lib.rs",
    "metric.rs",
    "metrics.rs",
    "name.rs",
    "parts.rs",
    "picture.rs",
    "raster.rs",
    "readings.rs",
    "regrid.rs",
    "sampling.rs",
    "scan.rs",
    "scene/builder.rs",
    "scene/format.rs",
    "scene/leftover.rs",
    "scene/mod.rs",
    "scene/object.rs",
    "scene/path.rs",
    "scene/region.rs",
    "scene/rows.rs",
    "setting.rs",
    "sources.rs",
    "testing.rs",
    "value.rs",
    "voxels.rs",
];

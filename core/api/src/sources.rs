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
    "abi/wire.rs",
    "comparison.rs",
    "facts.rs",
    "feature.rs",
    "figure.rs",
    "invariant.rs",
    "lib.rs",
    "metric.rs",
    "metrics.rs",
    "piece.rs",
    "raster.rs",
    "regrid.rs",
    "scan.rs",
    "scene/builder.rs",
    "scene/leftover.rs",
    "scene/mod.rs",
    "scene/object.rs",
    "scene/path.rs",
    "scene/region.rs",
    "scene/rows.rs",
    "scene/value.rs",
    "setting.rs",
    "sources.rs",
    "testing.rs",
    "voxels.rs",
];

//! The input is the files of one layer, with [`BETWEEN`] between them.

#![no_main]

const BETWEEN: &[u8] = b"<next>";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    imvar_fuzz::read_with(&imvar_cartography::Cartography, "a.shp", |path| {
        let mut rest = bytes;
        for extension in ["shp", "shx", "dbf", "prj", "cpg"] {
            let end = rest.windows(BETWEEN.len()).position(|window| window == BETWEEN).unwrap_or(rest.len());
            std::fs::write(path.with_extension(extension), &rest[..end]).expect("a temporary file can be written");
            rest = rest.get(end + BETWEEN.len()..).unwrap_or_default();
        }
    });
});

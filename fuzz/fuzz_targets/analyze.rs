//! The input is a `.hdr`, and its own `.img` too.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    imvar_fuzz::read_with(&imvar_medical::Medical, "a.hdr", |path| {
        for file in [path, &path.with_extension("img")] {
            std::fs::write(file, bytes).expect("a temporary file can be written");
        }
    });
});

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| imvar_fuzz::read_file(&imvar_fuzz::GARMENT, "a.dxf", bytes));

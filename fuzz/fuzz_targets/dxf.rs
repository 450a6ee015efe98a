#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| imvar_fuzz::read_file(&imvar_fuzz::GARMENT, "a.dxf", bytes));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    imvar_fuzz::mutate_text(bytes, size, most, seed)
});

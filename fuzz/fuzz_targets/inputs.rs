//! Without an extension, the content decides between CSV and JSON.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(imvar_suite::Row::read_all(bytes, "inputs".as_ref(), None)));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    imvar_fuzz::mutate_text(bytes, size, most, seed)
});

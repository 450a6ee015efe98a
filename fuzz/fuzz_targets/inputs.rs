//! Without an extension, the content decides between CSV and JSON.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(imvar_suite::Row::read_all(bytes, "inputs".as_ref(), None)));

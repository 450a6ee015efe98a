//! The first half of the events stands for a baseline's trace, and the second for a candidate's.

#![no_main]

use imvar_trace::{Difference, Trace};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut trace) = Trace::read(bytes) else { return };
    trace.branches();
    trace.margins();
    let later = Trace { events: trace.events.split_off(trace.events.len() / 2) };
    Difference::all(&trace, &later, later.drawn().next().as_slice());
});

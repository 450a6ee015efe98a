//! A mutation for text. Nearly all of libFuzzer's own break its syntax, and so never reach the arithmetic.

/// Ordinary ones too, so that points come to coincide and counts to disagree.
const NUMBERS: &str = "0 -0 1 -1 2 3 0.5 90 -90 180 360 1e3 1e6 -1e6 1e9 1e18 1e150 1e308 -1e308 1e-6 1e-9 1e-160 1e-320 65536 4294967295";

/// For `fuzz_mutator!`. Half of the time it puts another number in the place of one.
pub fn mutate_text(bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let is_of_number = |at: usize| bytes[at].is_ascii_digit() || b".-".contains(&bytes[at]);
    let starts: Vec<_> = (0..size).filter(|&at| is_of_number(at) && (at == 0 || !is_of_number(at - 1))).collect();
    if let Some(start) = random.choice(starts).filter(|_| random.bool()) {
        let end = (start..size).find(|&at| !is_of_number(at)).unwrap_or(size);
        let number = random.choice(NUMBERS.split(' ').collect::<Vec<_>>()).unwrap_or_default();
        let mutated = [&bytes[..start], number.as_bytes(), &bytes[end..size]].concat();
        if mutated.len() <= most {
            bytes[..mutated.len()].copy_from_slice(&mutated);
            return mutated.len();
        }
    }
    libfuzzer_sys::fuzzer_mutate(bytes, size, most)
}

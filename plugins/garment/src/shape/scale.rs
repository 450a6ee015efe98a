//! The usual reasons why a sheet comes out at the wrong size.

const MIX_UPS: [(f64, &str); 10] = [
    (96.0 / 90.0, "90 against 96 dpi"),
    (96.0 / 72.0, "72 against 96 dpi"),
    (90.0 / 72.0, "72 against 90 dpi"),
    (300.0 / 96.0, "96 against 300 dpi"),
    (2.54, "inches against centimetres"),
    (25.4, "inches against millimetres"),
    (10.0, "centimetres against millimetres"),
    (96.0 / 25.4, "pixels against millimetres"),
    (72.0 / 25.4, "points against millimetres"),
    (std::f64::consts::SQRT_2, "one paper size against the next"),
];

/// Sheet sizes are rounded, which moves a factor by a fifth of this.
const NEAR: f64 = 1e-3;

pub(super) fn words(factor: f64) -> String {
    let ratio = factor.max(factor.recip());
    let cause = MIX_UPS.iter().find(|(known, _)| (ratio / known - 1.0).abs() < NEAR);
    let digits = format!("{factor:.4}");
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    format!("the sheet is scaled by {digits}: {}?", cause.map_or("fitted to a page", |(_, cause)| cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mix_up_is_named_in_either_direction() {
        assert_eq!(words(1.0 / 2.54), "the sheet is scaled by 0.3937: inches against centimetres?");
        assert_eq!(words(10.0), "the sheet is scaled by 10: centimetres against millimetres?");
        assert_eq!(words(0.97), "the sheet is scaled by 0.97: fitted to a page?");
    }
}

use std::fmt;

/// A number as a message writes it: thousands set apart, and only the decimals that matter at its size.
///
/// ```
/// use imvar_api::Figure;
///
/// assert_eq!(Figure(122_452.74).to_string(), "122,453");
/// assert_eq!(Figure(29.996).to_string(), "30");
/// assert_eq!(Figure(35_545.499_999_999_99).to_string(), Figure(35_545.5).to_string());
/// assert_eq!(Figure(1e15).to_string(), "1,000,000,000,000,000");
/// assert_eq!(Figure(0.523).to_string(), "0.52");
/// assert_eq!(format!("{:+}", Figure(6.14)), "+6.1");
/// assert_eq!(Figure(-0.000_42).to_string(), "-0.00042");
/// assert_eq!(format!("{:>10.2}", Figure(1234.567)), "  1,234.57");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Figure(pub f64);

/// Reads what it writes.
impl std::str::FromStr for Figure {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.replace(',', "").parse().map(Self)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        /// Two sums of one amount differ in their last digits, and must round the same way if it ends in a 5.
        const NUDGE: f64 = 1e-9;
        let size = self.0.abs() + NUDGE;
        let usual = match size {
            10_000.0.. => 0,
            2.0.. => 1,
            0.1.. => 2,
            // Two significant digits, down to where only rounding error is left.
            _ => (1.0 - size.log10().floor()).min(6.0) as usize,
        };
        let decimals = f.precision().unwrap_or(usual);
        let digits = format!("{size:.decimals$}");
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let fraction = fraction.trim_end_matches('0');

        let mut text = String::new();
        for (index, digit) in whole.chars().enumerate() {
            if index > 0 && (whole.len() - index).is_multiple_of(3) {
                text.push(',');
            }
            text.push(digit);
        }
        if !fraction.is_empty() {
            text.push('.');
            text.push_str(fraction);
        }
        // `pad` would take the precision for the most characters to write.
        if text == "0" && f.sign_plus() {
            f.write_str("0")
        } else {
            f.pad_integral(self.0 >= 0.0 || text == "0", "", &text)
        }
    }
}

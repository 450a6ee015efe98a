//! The polyline of `PE`, whose numbers are written in base 64 or 32.

use kurbo::Vec2;

pub(super) enum Step {
    Pen(f64),
    Move { by: Vec2, is_down: bool, is_absolute: bool },
}

/// `None` if it ends in the middle of a number or a point.
pub(super) fn steps(text: &[u8]) -> Option<Vec<Step>> {
    /// The byte of the digit 0, where more digits follow.
    const ZERO: u8 = 63;
    let (mut steps, mut numbers, mut flags) = (Vec::new(), Vec::new(), Vec::new());
    let (mut base, mut last_zero, mut fraction) = (64_u8, 191_u8, 1.0);
    let (mut sum, mut weight) = (0.0, 1.0);
    for &byte in text {
        let is_last = (last_zero..last_zero.saturating_add(base)).contains(&byte);
        if !is_last && !(ZERO..ZERO + base).contains(&byte) {
            match byte & 0x7f {
                b'7' => (base, last_zero) = (32, 95),
                flag @ (b':' | b'<' | b'=' | b'>') => flags.push(flag),
                _ => {}
            }
            continue;
        }
        sum += weight * f64::from(byte - if is_last { last_zero } else { ZERO });
        weight *= f64::from(base);
        if !is_last {
            continue;
        }
        // The lowest bit is the sign.
        let number: f64 = if sum % 2.0 < 1.0 { sum / 2.0 } else { (1.0 - sum) / 2.0 };
        (sum, weight) = (0.0, 1.0);
        match (flags.pop_if(|flag| b":>".contains(flag)), numbers.pop()) {
            (Some(b':'), _) => steps.push(Step::Pen(number)),
            (Some(_), _) => fraction = number.exp2(),
            (None, None) => numbers.push(number),
            (None, Some(x)) => {
                let by = Vec2::new(x, number) / fraction;
                steps.push(Step::Move { by, is_down: !flags.contains(&b'<'), is_absolute: flags.contains(&b'=') });
                flags.clear();
            }
        }
    }
    (numbers.is_empty() && weight < 2.0).then_some(steps)
}

//! `sleeve.cap = front.armhole + back.armhole, ease 10 to 25`

use std::fmt;
use std::str::FromStr;

#[derive(Debug, PartialEq)]
pub(super) struct Rule {
    pub(super) text: String,
    /// At least one.
    pub(super) left: Vec<Term>,
    pub(super) right: Vec<Term>,
    /// How much longer the left is to be: at least, and at most.
    pub(super) ease: [Ease; 2],
}

#[derive(Debug, PartialEq)]
pub(super) struct Term {
    pub(super) factor: f64,
    pub(super) piece: String,
    pub(super) seam: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ease {
    Millimetres(f64),
    /// Of the right side.
    Percent(f64),
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (equation, ease) = text.split_once(',').map_or((text, None), |(equation, ease)| (equation, Some(ease)));
        let (left, right) =
            equation.split_once('=').ok_or("there is no `=`. Write it as \"front.side = back.side\".")?;
        let terms = |sum: &str| sum.split('+').map(str::parse).collect::<Result<_, _>>();
        let ease = ease.map_or(Ok([Ease::Millimetres(0.0); 2]), parse_ease)?;
        Ok(Self { text: text.trim().to_owned(), left: terms(left)?, right: terms(right)?, ease })
    }
}

fn parse_ease(clause: &str) -> Result<[Ease; 2], String> {
    let malformed =
        || format!("\"{}\" is no ease. Write \"ease 10 to 25\", \"ease 6\" or \"ease -15% to -10%\".", clause.trim());
    let lower = clause.to_lowercase();
    let range = lower.trim().strip_prefix("ease").ok_or_else(malformed)?;
    let (least, most) = range.split_once(" to ").unwrap_or((range, range));
    // In "2 to 4%", the unit is of both.
    let is_percent = most.contains('%') && !least.contains("mm");
    let bound = |text: &str, is_percent| {
        let number = text.trim().trim_end_matches("mm").trim_end_matches('%').trim().parse::<f64>().ok();
        let number = number.filter(|number| number.is_finite()).ok_or_else(malformed)?;
        Ok::<_, String>(if is_percent || text.contains('%') {
            Ease::Percent(number)
        } else {
            Ease::Millimetres(number)
        })
    };
    match [bound(least, is_percent)?, bound(most, false)?] {
        [Ease::Millimetres(least), Ease::Millimetres(most)] | [Ease::Percent(least), Ease::Percent(most)]
            if least > most =>
        {
            Err(format!("the ease runs backwards, from {least} to {most}."))
        }
        ease => Ok(ease),
    }
}

impl FromStr for Term {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("\"{}\" names no seam. Write \"front.side\" or \"2 * back.neck\".", text.trim());
        let (factor, name) = text.split_once(['*', '×']).unwrap_or(("1", text));
        let factor = factor.trim().parse().ok().filter(|factor: &f64| factor.is_finite()).ok_or_else(malformed)?;
        match name.rsplit_once('.').map(|(piece, seam)| (piece.trim(), seam.trim())) {
            Some((piece, seam)) if !piece.is_empty() && !seam.is_empty() => {
                Ok(Self { factor, piece: piece.to_owned(), seam: seam.to_owned() })
            }
            _ => Err(malformed()),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if (self.factor - 1.0).abs() > f64::EPSILON {
            write!(f, "{} × ", self.factor)?;
        }
        write!(f, "{}.{}", self.piece, self.seam)
    }
}

impl Ease {
    pub(super) fn in_mm(self, right_side: f64) -> f64 {
        match self {
            Self::Millimetres(ease) => ease,
            Self::Percent(percent) => right_side * percent / 100.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ease_is_a_number_a_range_or_a_share() {
        let ease = |clause: &str| {
            format!("a.x = b.y, {clause}").parse::<Rule>().map(|rule| rule.ease.map(|it| it.in_mm(200.0)))
        };
        assert_eq!(ease("ease 6"), Ok([6.0, 6.0]));
        assert_eq!(ease("Ease -2 mm to 3 mm"), Ok([-2.0, 3.0]));
        assert_eq!(ease("ease 2 to 4%"), Ok([4.0, 8.0]));
        assert_eq!(ease("ease 9 to 3"), Err("the ease runs backwards, from 9 to 3.".into()));
        assert!(ease("about 3").unwrap_err().contains("is no ease"));
    }

    #[test]
    fn a_term_without_a_seam_is_refused() {
        assert!("front = back.side".parse::<Rule>().unwrap_err().starts_with("\"front\" names no seam"));
    }
}

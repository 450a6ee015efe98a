//! The order of sizes, from their names.

/// A size's place in a range.
#[derive(Debug, PartialEq)]
pub(super) struct Rank {
    /// What the sizes of one range have in common, such as "w" of "18W" and "20W". Only they can be compared.
    pub(super) range: String,
    pub(super) place: f64,
}

/// The range of S, M and L.
const LETTERS: &str = "letters";

impl Rank {
    pub(super) fn of(size: &str) -> Option<Self> {
        let size = size.trim().to_lowercase();
        if let Some(place) = of_letters(&size) {
            return Some(Self { range: LETTERS.to_owned(), place });
        }
        let start = size.find(|letter: char| letter.is_ascii_digit())?;
        let is_of_number = |letter: char| letter.is_ascii_digit() || ".,".contains(letter);
        let end = size[start..].find(|letter| !is_of_number(letter)).map_or(size.len(), |length| start + length);
        let place = size[start..end].replace(',', ".").parse().ok()?;
        // The second number of "38/40" or "3-6 months" says no more than the first.
        let range = size.chars().filter(|&letter| !is_of_number(letter)).collect();
        Some(Self { range, place })
    }
}

/// M is 0, and XXL, 2XL and 2X are 3.
fn of_letters(size: &str) -> Option<f64> {
    let (extras, direction) = match size {
        "m" | "medium" => return Some(0.0),
        "small" => ("", -1.0),
        "large" => ("", 1.0),
        _ if size.ends_with('x') => (size, 1.0),
        _ => size.strip_suffix('s').map(|it| (it, -1.0)).or(size.strip_suffix('l').map(|it| (it, 1.0)))?,
    };
    let count = match extras.trim_end_matches('x') {
        "" => extras.len() as f64,
        number if extras.len() == number.len() + 1 => f64::from(number.parse::<u8>().ok()?),
        _ => return None,
    };
    Some(direction * (1.0 + count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sizes_of_a_range_rise() {
        let ranges: [&[&str]; 4] = [
            &["3XS", "xxs", "XS", "Small", "M", "L", "XL", "2X", "XXXL", "4XL"],
            &["00", "2", "8", "10", "10,5"],
            &["3M", "6M", "12M"],
            &["8/10", "12/14"],
        ];
        for sizes in ranges {
            let ranks: Vec<_> = sizes.iter().map(|size| Rank::of(size).unwrap()).collect();
            assert!(ranks.is_sorted_by(|a, b| a.range == b.range && a.place < b.place), "{ranks:?}");
        }
        assert_ne!(Rank::of("18W").unwrap().range, Rank::of("18").unwrap().range);
        assert_eq!(Rank::of("petite"), None);
    }
}

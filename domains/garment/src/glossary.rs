//! What programs and people call things on a pattern. The words themselves are data, in `configs/glossary`.

use foldhash::HashMap;
use serde::Deserialize;

use crate::piece::cutting;
use crate::rest::Kind;
use crate::sheet::Purpose;
use crate::words;

/// What a word on a sheet is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topic {
    Piece,
    Edge,
    Direction,
    Remark,
    Sheet,
    Size,
    Age,
}

#[derive(Debug)]
pub(crate) struct Glossary {
    purposes: HashMap<String, Purpose>,
    /// By phrase, without its spaces.
    topics: HashMap<String, Topic>,
    test_squares: Vec<String>,
    pub(crate) paper_mm: Vec<[f64; 2]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    paper_mm: Vec<[f64; 2]>,
    test_square: String,
    names: HashMap<String, String>,
    words: HashMap<Topic, String>,
}

impl Glossary {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let file: File = toml::from_str(text).map_err(|error| format!("the glossary cannot be read: {error}"))?;
        let phrases = |list: &str| list.split(',').map(|it| it.split_whitespace().collect()).collect::<Vec<String>>();
        let mut purposes = HashMap::default();
        for (key, names) in &file.names {
            let purpose = match key.as_str() {
                "seam_line" => Purpose::SeamLine,
                "cut_line" => Purpose::CutLine,
                "notch" => Purpose::Notch,
                "grain" => Purpose::Grain,
                "fold" => Purpose::Fold,
                "cut_out" => Purpose::CutOut,
                "logo" => Purpose::Aside(Kind::Logo),
                "test_square" => Purpose::Aside(Kind::TestSquare),
                "frame" => Purpose::Aside(Kind::Frame),
                "annotation" => Purpose::Aside(Kind::Annotation),
                _ => return Err(format!("the glossary has names for `{key}`, which is no kind of line")),
            };
            purposes.extend(phrases(names).into_iter().map(|name| (name, purpose)));
        }
        let topics = file.words.iter().flat_map(|(&topic, list)| phrases(list).into_iter().map(move |it| (it, topic)));
        Ok(Self {
            purposes,
            topics: topics.collect(),
            test_squares: phrases(&file.test_square),
            paper_mm: file.paper_mm,
        })
    }

    /// The purpose that a class, id or layer is named for. Only the whole name counts: a "logo patch" is a piece.
    pub(crate) fn purpose_of(&self, name: &str) -> Option<Purpose> {
        let (mut word, mut length) = ([0; 24], 0);
        for letter in name.bytes().filter(u8::is_ascii_alphabetic) {
            *word.get_mut(length)? = letter.to_ascii_lowercase();
            length += 1;
        }
        self.purposes.get(str::from_utf8(&word[..length]).ok()?).copied()
    }

    pub(crate) fn names_a_test_square(&self, caption: &str) -> bool {
        // FreeSewing runs the words together where it has no translation.
        let caption = caption.to_lowercase().replace(' ', "");
        self.test_squares.iter().any(|name| caption.contains(name))
    }

    pub(crate) fn mentions(&self, line: &str, topic: Topic) -> bool {
        self.topics_of(line).contains(&topic)
    }

    /// Those of each word, and of each two or three in a row. A capital starts a word, as in `frontPocket`.
    fn topics_of(&self, line: &str) -> Vec<Topic> {
        let (mut letters, mut starts, mut before) = (String::with_capacity(line.len()), Vec::new(), ' ');
        for letter in line.chars() {
            if letter.is_alphabetic() || letter == '©' {
                let is_a_start = !before.is_alphabetic() || (before.is_lowercase() && letter.is_uppercase());
                starts.extend(is_a_start.then_some(letters.len()));
                letters.extend(letter.to_lowercase());
            }
            before = letter;
        }
        starts.push(letters.len());
        let spans =
            (0..starts.len()).flat_map(|first| starts[first + 1..].iter().take(3).map(move |&end| (first, end)));
        let topic = |phrase: &str| self.topics.get(phrase).or_else(|| self.topics.get(phrase.strip_suffix('s')?));
        spans.filter_map(|(first, end)| topic(&letters[starts[first]..end]).copied()).collect()
    }

    /// The part of a line that could be a piece's name, and whether it has a word for a piece. There is none in "1a",
    /// "12 cm", "Cut 2", "Size: M", "grainline", a remark, a web address, a version or a date.
    pub(crate) fn name_in<'t>(&self, line: &'t str) -> Option<(&'t str, bool)> {
        /// In characters. Anything longer is a sentence.
        const LONGEST: usize = 60;
        let name = if cutting::is_instruction(line) { words::before_cutting(line)? } else { line };
        let name = words::without_count(name).unwrap_or(name);
        // FreeSewing writes `design:key` where it has no translation.
        let name =
            name.split_once(':').filter(|(_, key)| !key.is_empty() && !name.contains(' ')).map_or(name, |it| it.1);
        let is_a_word =
            |word: &str| word.chars().count() > usize::from(word.is_ascii()) && !["mm", "cm", "in"].contains(&word);
        let has_a_year = name.split(|it: char| !it.is_ascii_digit()).any(|it| it.len() == 4 && it.starts_with("20"));
        let has_a_version =
            name.split(' ').any(|it| it.starts_with(['v', 'V']) && it.contains('.') && it.ends_with(char::is_numeric));
        if has_a_year
            || has_a_version
            || name.contains(": ")
            || name.chars().count() > LONGEST
            || self.size_in(name).is_some()
        {
            return None;
        }
        let topics = self.topics_of(name);
        let is_known = topics.contains(&Topic::Piece) && !topics.contains(&Topic::Edge);
        let is_other = topics.contains(&Topic::Remark)
            || (!is_known && topics.iter().any(|it| matches!(it, Topic::Direction | Topic::Sheet)));
        (!is_other && name.split(|it: char| !it.is_alphabetic()).any(is_a_word)).then_some((name, is_known))
    }

    /// `38` of `Size 38`, `size_38` or `38`; `XL` of `XL`; `3-6m` of `3-6m`.
    pub(crate) fn size_in<'t>(&self, text: &'t str) -> Option<&'t str> {
        let is = |word: &str, topic| {
            let has_capitals = word.contains(char::is_uppercase);
            (if has_capitals { self.topics.get(&word.to_lowercase()) } else { self.topics.get(word) }) == Some(&topic)
        };
        let (word, name) = text.split_at(text.find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len()));
        let name = name.trim_start_matches([' ', '_', '-', '.', ':']);
        if !name.is_empty() && name.len() <= 16 && is(word, Topic::Size) {
            return Some(name).filter(|name| !name.contains(','));
        }
        // Most of what is asked about is a class or an id.
        if text.starts_with(char::is_lowercase) {
            return None;
        }
        let unit = text.trim_start_matches(|it: char| it.is_ascii_digit() || "-–/ ".contains(it));
        let numbers = text[..text.len() - unit.len()].trim_end();
        let is_a_number =
            numbers.starts_with(char::is_numeric) && numbers.split(['-', '–', '/', ' ']).all(|it| it.len() <= 3);
        let is_lettered =
            |it: &str| ["S", "M", "L"].contains(&it.trim_start_matches(char::is_numeric).trim_start_matches('X'));
        let is_a_size = text.split('/').all(is_lettered)
            || text == "NB"
            || (is_a_number && (unit.is_empty() || is(unit, Topic::Age)));
        is_a_size.then_some(text)
    }

    /// As [`Self::size_in`], and each of a list, such as `Sizes 36, 38, 40`.
    pub(crate) fn sizes_in<'t>(&self, line: &'t str) -> Vec<&'t str> {
        let mut parts = line.split([' ', ',', ':', '/']).filter(|part| !part.is_empty());
        let is_a_list = parts.next().is_some_and(|first| self.mentions(first, Topic::Size));
        let listed: Option<Vec<_>> = parts.map(|part| self.size_in(part).filter(|_| is_a_list)).collect();
        listed.filter(|sizes| sizes.len() > 1).unwrap_or_else(|| self.size_in(line).into_iter().collect())
    }
}

/// A number by which sizes of one system sort from the smallest to the largest.
pub(crate) fn rank_of_size(name: &str) -> f64 {
    let digits = name.len() - name.trim_start_matches(|it: char| it.is_ascii_digit()).len();
    let (number, rest) = (name[..digits].parse::<f64>().ok(), &name[digits..]);
    let extra = if rest.starts_with('X') { number.unwrap_or(rest.matches('X').count() as f64) } else { 0.0 };
    match (rest.trim_start_matches('X').chars().next(), number) {
        (Some('S'), _) => -1.0 - extra,
        (Some('L'), _) => 1.0 + extra,
        // An age in months comes before any in years.
        (_, Some(months)) if rest.contains(['m', 'M']) => (months + 1.0) / 13.0,
        (_, number) => number.unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glossary() -> Glossary {
        let words =
            "piece = 'front, wing'\nremark = 'allowance'\ndirection = 'grainline'\nsize = 'size'\nage = 'm, years'";
        Glossary::parse(&format!("paper_mm = []\ntest_square = 'test square'\n[names]\n[words]\n{words}")).unwrap()
    }

    #[test]
    fn a_name_is_what_is_left_of_a_line_without_its_cutting_words() {
        let name = |line| glossary().name_in(line);
        assert_eq!(["Wing, cut twice", "2x Wing", "ns:Wing"].map(name), [Some(("Wing", true)); 3]);
        assert_eq!(["frontLeft", "Belly"].map(name), [Some(("frontLeft", true)), Some(("Belly", false))]);
        assert_eq!(
            ["1 cm seam allowance", "Lining, cut 2", "Grainline", "Size 38", "12 cm", "v1.2"].map(name),
            [None; 6]
        );
    }

    #[test]
    fn sizes_are_numbers_letters_or_ages_and_sort_by_what_they_mean() {
        for sizes in [["8", "10", "12", "14"], ["XXS", "M", "XL", "2XL"], ["NB", "3-6m", "12-18m", "2 years"]] {
            assert_eq!(sizes.map(|size| glossary().size_in(size)), sizes.map(Some));
            assert!(sizes.map(rank_of_size).is_sorted_by(|a, b| a < b), "{sizes:?}");
        }
        assert_eq!(glossary().sizes_in("Sizes 36, 38"), ["36", "38"]);
        assert_eq!(["2026", "12 cm", "Front"].map(|text| glossary().size_in(text)), [None; 3]);
    }
}

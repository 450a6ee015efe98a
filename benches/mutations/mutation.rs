//! The slips that a modeller might make in a script.

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;

/// A number is changed by one of these shares of itself, up or down.
const SHARES: [f64; 3] = [0.05, 0.1, 0.25];
const SWAPS: [(&str, &str); 6] =
    [(" + ", " - "), (" - ", " + "), (" * ", " / "), (" / ", " * "), (" < ", " > "), (" > ", " < ")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Constant,
    Operator,
    Threshold,
    DroppedStatement,
}

pub(crate) const KINDS: [Kind; 4] = [Kind::Constant, Kind::Operator, Kind::Threshold, Kind::DroppedStatement];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mutation {
    pub(crate) kind: Kind,
    pub(crate) file: String,
    /// Counted from 1.
    pub(crate) line: usize,
    old: String,
    new: String,
}

/// Scripts, each with its path from the suite's folder.
pub(crate) type Scripts = [(String, String)];

/// Different mutations, of each kind in turn. Every place that a kind can change is as likely as any other.
pub(crate) fn seeded(scripts: &Scripts, count: usize, seed: u64) -> Vec<Mutation> {
    let mut random = Rng::with_seed(seed);
    let mut pools = KINDS.map(|kind| {
        let mut pool = Vec::new();
        for (file, text) in scripts {
            for (old, line) in text.lines().zip(1..) {
                let mutated = mutated(kind, old).into_iter();
                pool.extend(mutated.map(|new| Mutation { kind, file: file.clone(), line, old: old.to_owned(), new }));
            }
        }
        random.shuffle(&mut pool);
        pool
    });
    (0..count).filter_map(|turn| pools[turn % KINDS.len()].pop()).collect()
}

impl Mutation {
    pub(crate) fn apply(&self, script: &str) -> String {
        let lines = script.lines().zip(1..).map(|(text, line)| if line == self.line { &self.new } else { text });
        lines.flat_map(|text| [text, "\n"]).collect()
    }

    /// The lines of the statement that it is in. Where that is a map or a list, they are several.
    pub(crate) fn statement(&self, script: &str) -> RangeInclusive<usize> {
        let lines: Vec<_> = script.lines().map(code).collect();
        let goes_on = |line: usize| {
            let (this, next) = (lines[line - 1].trim_end(), lines.get(line).map_or("", |next| next.trim_start()));
            this.ends_with([',', '[']) || this.ends_with("#{") || next.starts_with('+')
        };
        let first = (1..self.line).rev().take_while(|&line| goes_on(line)).last().unwrap_or(self.line);
        first..=(self.line..lines.len()).find(|&line| !goes_on(line)).unwrap_or(self.line)
    }
}

impl Display for Mutation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: `{}` → `{}`", self.file, self.line, self.old.trim(), self.new.trim())
    }
}

fn mutated(kind: Kind, line: &str) -> Vec<String> {
    let code = code(line);
    let replaced = |range: Range<usize>, new: &str| format!("{}{new}{}", &line[..range.start], &line[range.end..]);
    let condition = code.find("if ").and_then(|start| Some(start..start + code[start..].find('{')?)).unwrap_or(0..0);
    match kind {
        Kind::Constant | Kind::Threshold => numbers(&code)
            .filter(|number| condition.contains(&number.start) == (kind == Kind::Threshold))
            .flat_map(|number| others(&code[number.clone()]).map(move |other| replaced(number.clone(), &other)))
            .collect(),
        Kind::Operator => SWAPS
            .iter()
            .flat_map(|(old, new)| code.match_indices(old).map(|(at, _)| replaced(at..at + old.len(), new)))
            .collect(),
        // Without a declaration the script fails outright, which any one case shows.
        Kind::DroppedStatement => {
            let statement = code.trim();
            let declares = ["let ", "export ", "import "].iter().any(|word| statement.starts_with(word));
            let is_whole = statement.ends_with(';') && statement.starts_with(char::is_alphabetic);
            Vec::from_iter((is_whole && !declares).then(String::new))
        }
    }
}

/// A line without its comment, and with its texts blanked out.
fn code(line: &str) -> String {
    let mut is_in_text = false;
    let blank = |letter: char| {
        is_in_text ^= matches!(letter, '"' | '`');
        if is_in_text { "_".repeat(letter.len_utf8()) } else { letter.to_string() }
    };
    line.split("//").next().unwrap_or_default().chars().map(blank).collect()
}

fn numbers(code: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = code.match_indices(|letter: char| letter.is_ascii_digit()).map(|(start, _)| start);
    starts.filter(|&start| !code[..start].ends_with(|it: char| it.is_alphanumeric() || "._".contains(it))).map(
        |start| {
            let rest = code[start..].split("..").next().unwrap_or_default();
            start..start + rest.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(rest.len())
        },
    )
}

/// A whole number stays one, and changes by at least 1.
fn others(number: &str) -> impl Iterator<Item = String> + use<> {
    let (value, is_whole) = (number.parse::<f64>().unwrap_or_default(), !number.contains('.'));
    SHARES.into_iter().flat_map(|share| [share, -share]).map(move |share| {
        if is_whole {
            format!("{}", value + (value * share).abs().round().max(1.0).copysign(share))
        } else {
            format!("{:.4}", value * (1.0 + share))
        }
    })
}

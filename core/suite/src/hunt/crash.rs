//! Tells one crash from another, by what the generator said.

use imvar_hunt::{Severity, Symptom};

use crate::Failure;

pub(super) fn symptom(why: &Failure, log: &str) -> Symptom {
    let lines: Vec<_> = log.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    // The rest of a log may be progress or a stack, which differ between runs that fail alike.
    let is_frame = |line: &str| line.starts_with("at ");
    let is_error = |line: &str| ["error", "exception"].iter().any(|word| line.to_lowercase().contains(word));
    let mut said = lines.iter().rev().filter(|line| !is_frame(line));
    let cause = said.clone().find(|line| is_error(line)).or(said.next());
    // The innermost frame comes last in Python, and first in JavaScript and Java.
    let frame = lines.iter().rfind(|line| line.starts_with("File \"")).or(lines.iter().find(|line| is_frame(line)));

    let message = cause.map_or_else(|| why.to_string(), |cause| format!("{why}: {cause}"));
    let severity = if matches!(why, Failure::Refused(_)) { Severity::Refusal } else { Severity::Severe };
    let kind = format!("{} {}", without_amounts(&message, true), frame.unwrap_or(&""));
    Symptom { kind, place: String::new(), severity, message }
}

/// The line of an image at which a reader gives up varies with the inputs.
pub(super) fn unreadable(error: &str) -> Symptom {
    let message = error.to_owned();
    Symptom { kind: without_amounts(error, false), place: String::new(), severity: Severity::Severe, message }
}

/// Blanks the numbers in a message, but for those that name something if `keeps_names`: `line 12`, `draft.py:12`, `E42`, `rule 3`.
fn without_amounts(message: &str, keeps_names: bool) -> String {
    let (mut blanked, mut rest) = (String::new(), message);
    while let Some(start) = rest.find(|it: char| it.is_ascii_digit()) {
        let (before, from) = rest.split_at(start);
        let end = from.find(|it: char| !it.is_ascii_digit() && !".,".contains(it)).unwrap_or(from.len());
        let (number, after) = from.split_at(from[..end].trim_end_matches(['.', ',']).len());
        let follows_label = ["line ", "status: ", "signal: "].iter().any(|label| before.ends_with(label));
        let is_attached = before.ends_with(|it: char| it.is_alphabetic() || ":_#".contains(it));
        let is_ordinal = number.len() == 1
            && before.trim_end().ends_with(char::is_alphabetic)
            && !after.trim_start().starts_with("mm");
        if keeps_names && (follows_label || is_attached || is_ordinal) {
            blanked.extend([before, number]);
        } else {
            blanked.extend([before.trim_end_matches('-'), "N"]);
        }
        rest = after;
    }
    blanked + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_alike(first: &str, second: &str) -> bool {
        let why = Failure::Crashed("it failed".to_owned());
        symptom(&why, first).kind == symptom(&why, second).kind
    }

    #[test]
    fn amounts_and_progress_make_no_other_crash() {
        assert!(are_alike("drawing a band\nValueError: hem -1.5 of 1,200.", "ValueError: hem 17 of 980.\ndone"));
        assert!(are_alike("it crosses near (5, 137)", "it crosses near (193, 8)"));
        assert!(are_alike("a skirt of 4 mm", "a skirt of 412 mm"));
    }

    #[test]
    fn places_and_names_do() {
        assert!(!are_alike("rule 1 is broken", "rule 2 is broken"));
        assert!(!are_alike("a.rhai, line 12: no", "a.rhai, line 40: no"));
        let at = |line| format!("  File \"a.py\", line {line}, in hem\nZeroDivisionError: division by zero");
        assert!(!are_alike(&at(12), &at(40)));
    }
}

//! One line for the findings that several cases have of one change.

use imvar_api::{Figure, fill};
use imvar_engine::Finding;

/// More names than this in one place of a line are past reading.
const MOST_NAMED: usize = 3;

/// "Sleeve hem allowance 30 → 10 mm", with a range wherever the figures differ.
pub(super) fn together(findings: &[&Finding]) -> String {
    // Words that come without terms have no form to share.
    let form =
        |finding: &'_ Finding| finding.phrase.as_ref().filter(|it| !it.terms.is_empty()).map(|it| it.form.clone());
    let forms = distinct(findings.iter().map(|finding| form(finding)));
    let of_form = |own| merged(&findings.iter().copied().filter(|it| form(it) == own).collect::<Vec<_>>());
    let words = forms.into_iter().map(of_form).collect::<Vec<_>>().join(", or ");
    let line = match super::changes::shared_name(findings[0]) {
        Some(object) if reads_on_from_a_name(&words) => format!("{object} {words}"),
        Some(object) => format!("{object}: {words}"),
        None => words,
    };
    let mut letters = line.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "Sleeve hem is longer" does, and "Sleeve the grainline is gone" does not.
fn reads_on_from_a_name(words: &str) -> bool {
    words.starts_with(char::is_alphabetic) && !["the ", "a ", "it "].iter().any(|word| words.starts_with(word))
}

/// The findings all have one form, or none.
fn merged(findings: &[&Finding]) -> String {
    let first = findings[0];
    let words = first.words();
    if findings.iter().all(|finding| finding.words() == words) {
        return words;
    }
    let Some(phrase) = first.phrase.as_ref().filter(|phrase| !phrase.terms.is_empty()) else {
        let amounts = findings.iter().map(|finding| finding.value.abs());
        let amounts: Vec<_> = amounts.map(|amount| (Figure(amount).to_string(), amount)).collect();
        let amounts = any_of(amounts.iter().map(|(text, amount)| (text.as_str(), Some(*amount))));
        let amounts = format!("{amounts} {}", first.unit);
        return format!("{words}, or the like ({})", amounts.trim_end());
    };
    let at = |place| any_of(findings.iter().filter_map(|finding| finding.phrase.as_ref()?.term(place)));
    fill(&phrase.form, &(0..phrase.terms.len()).map(at).collect::<Vec<_>>())
}

/// "4–6" of figures, and "hem or side" of names.
fn any_of<'t>(terms: impl Iterator<Item = (&'t str, Option<f64>)>) -> String {
    let (terms, amounts): (Vec<_>, Vec<_>) = terms.unzip();
    if let Some(amounts) = amounts.into_iter().collect::<Option<Vec<_>>>() {
        let mut figures: Vec<_> = amounts.into_iter().zip(&terms).collect();
        figures.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let [(_, &least), .., (_, &most)] = figures[..]
            && least != most
        {
            let is_signed = least.starts_with(['-', '+']);
            return [least, most].join(if is_signed { " to " } else { "–" });
        }
    }
    let terms = distinct(terms.into_iter());
    if terms.len() > MOST_NAMED { format!("{} or the like", terms[0]) } else { terms.join(" or ") }
}

/// In the order in which they first come.
fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

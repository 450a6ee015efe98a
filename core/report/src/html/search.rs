//! The words that each flagged case is found by. The page loads them once somebody searches.

use std::collections::{BTreeMap, BTreeSet};

use imvar_engine::Case;

use super::{Key, call};

pub(super) fn script<'c>(cases: impl Iterator<Item = (&'c Key, &'c Case)>) -> String {
    call("showWords", &cases.map(|(key, case)| (&key.0, words(case))).collect::<BTreeMap<_, _>>())
}

/// Each word once, since a search looks for its words one by one.
fn words(case: &Case) -> String {
    let of_findings = case.findings.iter().flat_map(|it| {
        let named = [&it.object, &it.part, &it.kind, &it.layer].into_iter().flatten();
        named.chain([&it.message, &it.metric, &it.plugin])
    });
    let words: BTreeSet<_> = of_findings.chain(&case.error).flat_map(|text| text.split_whitespace()).collect();
    Vec::from_iter(words).join(" ")
}

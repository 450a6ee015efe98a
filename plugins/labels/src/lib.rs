//! What is written on a piece. Dates and version numbers change all the time, so nothing judges it by default.

use std::collections::BTreeSet;

use imvar_api::{
    Comparison, Harmless, Invariant, Metric, Metrics, Object, Result, Setting, SettingKind, Settings, Value, piece,
};
use wildmatch::WildMatch;

const RENAMED: Metric = Metric::new("renamed", "change of name", "").means("1 if the piece has another label");
const TEXT_CHANGES: Metric =
    Metric::new("text_changes", "number of changed lines of text", "").means("The lines of text that differ");

/// Patterns, with `*` and `?`, for lines of text that do not count.
const IGNORE: Setting =
    Setting::new("ignore", SettingKind::List).means("Lines of text that are not compared; * and ? match");

/// A piece's name, and its other lines of text in any order.
#[derive(Debug, Default)]
pub struct Labels {
    ignored: Vec<WildMatch>,
}

impl Invariant for Labels {
    const NAME: &str = "labels";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const ABOUT: &str = env!("CARGO_PKG_DESCRIPTION");
    const METRICS: &[Metric] = &[RENAMED, TEXT_CHANGES];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SETTINGS: &[Setting] = &[IGNORE];

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        self.ignored = settings.list(IGNORE).into_iter().map(WildMatch::new_case_insensitive).collect();
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        // Formats differ in what text they keep, and in which letters.
        for pair in comparison.pairs().filter(|_| comparison.is_same_format()) {
            let labels =
                [pair.baseline, pair.candidate].map(|object| object.attribute(piece::LABEL).and_then(Value::as_text));
            if let [Some(was), Some(is)] = labels
                && was != is
            {
                out.record(pair, RENAMED, 1.0).words(format!("is now labelled \"{is}\""));
            }

            let (before, after) = (self.lines(pair.baseline), self.lines(pair.candidate));
            let (mut lost, mut added) = (before.difference(&after), after.difference(&before));
            let changes = lost.clone().count().max(added.clone().count());
            let words = match (lost.next(), added.next()) {
                (Some(was), Some(is)) => format!("text \"{was}\" → \"{is}\""),
                (Some(was), None) => format!("text \"{was}\" is gone"),
                (None, Some(is)) => format!("text \"{is}\" is new"),
                (None, None) => continue,
            };
            let more = if changes > 1 { format!(", and {} more", changes - 1) } else { String::new() };
            out.record(pair, TEXT_CHANGES, changes as f64).words(words + &more);
        }
        Ok(())
    }
}

impl Labels {
    fn lines<'s>(&self, object: Object<'s>) -> BTreeSet<&'s str> {
        let lines = object.attributes().filter(|(key, _)| *key == piece::TEXT).filter_map(|(_, value)| value.as_text());
        lines.filter(|line| !self.ignored.iter().any(|pattern| pattern.matches(line))).collect()
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{compare, scene};

    use super::*;

    #[test]
    fn ignored_lines_and_the_order_of_lines_do_not_count() {
        let written =
            |lines: [&str; 3]| scene(|object| lines.into_iter().for_each(|it| _ = object.attribute(piece::TEXT, it)));
        let mut labels = Labels::default();
        labels.configure(&Settings::default().with("ignore", "printed *")).unwrap();
        let (before, after) =
            (written(["Anna", "Front", "Printed Monday"]), written(["Printed Friday", "Front", "Berta"]));
        assert_eq!(compare(&labels, &before, &after).unwrap().words(TEXT_CHANGES), ["text \"Anna\" → \"Berta\""]);
    }
}

//! What is written on a piece. Any other word needs review; the vocabulary only says whether it bears on the cutting.

mod lines;

use std::collections::HashMap;

use imvar_api::{
    Aspect, Comparison, Cover, Harmless, Invariant, Metric, Metrics, Object, Pair, Result, Setting, SettingKind,
    Settings, folded, piece,
};
use lines::{Edit, Line};
use wildmatch::WildMatch;

const RENAMED: Metric = Metric::new("renamed", "change of name", "").means("1 if the piece has another label");
const NAME_TAKEN: Metric = Metric::new("name_taken", "change to another piece's name", "")
    .means("1 if the piece has the label that another piece had");
const TEXT_CHANGES: Metric = Metric::new("text_changes", "number of changed lines of text", "")
    .means("The lines of text that differ")
    .covering(Cover::Dates);
const MEANING_CHANGES: Metric = Metric::new("meaning_changes", "number of lines that say something else", "")
    .means("Of those, the lines whose numbers, size, side or cutting instruction differ")
    .covering(Cover::Words);
const REWORDINGS: Metric = Metric::new("rewordings", "number of reworded lines", "")
    .means("The others, but for those that differ only in a date, a time or a version")
    .covering(Cover::Words);
const IGNORED: Metric = Metric::new("ignored_text_changes", "number of changed lines that are ignored", "")
    .means("The lines of text that differ and match `ignore`")
    .covering(Cover::Words);

/// Patterns, with `*` and `?`, for lines of text that do not count.
const IGNORE: Setting =
    Setting::new("ignore", SettingKind::List).means("Lines of text that are not compared; * and ? match");

/// A piece's name, and its other lines of text in any order.
#[derive(Debug, Default)]
pub(crate) struct Labels {
    ignored: Vec<WildMatch>,
}

impl Invariant for Labels {
    const NAME: &str = "labels";
    const ABOUT: &str = "The names and other text on each piece";
    const METRICS: &[Metric] = &[RENAMED, TEXT_CHANGES, NAME_TAKEN, MEANING_CHANGES, REWORDINGS, IGNORED];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SETTINGS: &[Setting] = &[IGNORE];

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        self.ignored = settings.list(IGNORE).into_iter().map(WildMatch::new_case_insensitive).collect();
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        names(comparison, out);
        for pair in comparison.pairs() {
            let [(ignored_before, before), (ignored_after, after)] = [pair.baseline, pair.candidate].map(|piece| {
                Line::changed_on(piece).partition(|line| self.ignored.iter().any(|pattern| pattern.matches(line.text)))
            });
            record(pair, IGNORED, &lines::edits(ignored_before, ignored_after), &[], out);
            let edits = lines::edits(before, after);
            record(pair, TEXT_CHANGES, &edits, &[], out);

            let (weighty, others): (Vec<_>, Vec<_>) =
                edits.into_iter().filter(|edit| !edit.is_a_date()).partition(Edit::matters);
            record(pair, MEANING_CHANGES, &weighty, &["cut_quantity_change", "cutting_changed", NAME_TAKEN.name], out);
            record(pair, REWORDINGS, &others, &[TEXT_CHANGES.name, NAME_TAKEN.name], out);
        }
        Ok(())
    }
}

fn label(object: Object<'_>) -> Option<&str> {
    object.piece().label()
}

fn names(comparison: &Comparison, out: &mut Metrics) {
    let mut owners = None;
    for pair in comparison.pairs() {
        let Some((was, is)) = label(pair.baseline).zip(label(pair.candidate)).filter(|(was, is)| was != is) else {
            continue;
        };
        let owners: &HashMap<_, _> = owners.get_or_insert_with(|| {
            comparison.baseline().objects().filter_map(|it| Some((folded(label(it)?), it.name()))).collect()
        });
        if let Some(owner) = owners.get(&folded(is)).filter(|_| folded(was) != folded(is)) {
            let mut annotation = out.record(pair, NAME_TAKEN, 1.0);
            annotation.field("label").old_and_new(was, is).phrase("is now labelled \"{}\", as {} was", &[&is, owner]);
        }
        if comparison.both_state(Aspect::Words) {
            let mut annotation = out.record(pair, RENAMED, 1.0);
            annotation.field("label").old_and_new(was, is).phrase("is now labelled \"{}\"", &[&is]);
            [NAME_TAKEN, MEANING_CHANGES, REWORDINGS].iter().for_each(|cause| _ = annotation.explained_by(cause.name));
        }
    }
}

/// Says it once, and gives the old and the new words of each line.
fn record(pair: Pair, metric: Metric, edits: &[Edit], causes: &[&str], out: &mut Metrics) {
    for (number, edit) in edits.iter().enumerate() {
        let [was, is] = [edit.was, edit.is].map(|line| line.map(|line| line.text));
        let mut annotation = out.record(pair, metric, edits.len() as f64);
        annotation.field("text").old_and_new(was, is);
        match (was, is) {
            (Some(was), Some(is)) => annotation.phrase("text \"{}\" → \"{}\"", &[&was, &is]),
            (Some(was), None) => annotation.phrase("text \"{}\" is gone", &[&was]),
            (None, is) => annotation.phrase("text \"{}\" is new", &[&is.unwrap_or_default()]),
        };
        causes.iter().for_each(|cause| _ = annotation.explained_by(cause));
        if number > 0 {
            annotation.explained_by(metric.name);
            continue;
        }
        if edits.len() > 1 {
            annotation.aside(&format!(", and {} more", edits.len() - 1));
        }
        annotation.aside(piece::ADVICE_ON_TEXT);
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::Scene;
    use imvar_api::piece::{Piece, Text};
    use imvar_api::testing::{compare, scene};

    use super::*;

    /// A line may have its gist after a bar.
    fn written(lines: &[&str]) -> Scene<'static> {
        let text = |line: &&str| {
            line.split_once('|').map_or(Text::new(line, None), |(words, gist)| Text::new(words, Some(gist)))
        };
        scene(|object| _ = object.piece(Piece { texts: lines.iter().map(text).collect(), ..Piece::default() }))
    }

    #[test]
    fn ignored_lines_and_the_order_of_lines_do_not_count() {
        let mut labels = Labels::default();
        labels.configure(&Settings::default().with("ignore", "printed *")).unwrap();
        let (before, after) =
            (written(&["Anna", "Front", "Printed Monday"]), written(&["Printed Friday", "Front", "Berta"]));
        let recorded = compare(&labels, &before, &after).unwrap();
        assert_eq!(
            recorded.each(TEXT_CHANGES, |reading| (reading.value(), reading.old_and_new())),
            [(1.0, Some([r#""Anna""#, r#""Berta""#]))]
        );
    }

    #[test]
    fn a_line_matters_if_its_gist_changed() {
        let before = written(&["Hem 3|3", "Seam 1|1", "Cut two|2 cut"]);
        let swapped = compare(&Labels::default(), &before, &written(&["Hem 1|1", "Seam 3|3", "Cut 2|2 cut"])).unwrap();
        assert_eq!(
            swapped.each(MEANING_CHANGES, |reading| (reading.value(), reading.old_and_new())),
            [(2.0, Some([r#""Hem 3""#, r#""Hem 1""#])), (2.0, Some([r#""Seam 1""#, r#""Seam 3""#]))]
        );
        assert_eq!(swapped.each(REWORDINGS, |reading| reading.old_and_new()), [Some([r#""Cut two""#, r#""Cut 2""#])]);
    }
}

//! What is written on a piece. A number, a size or a cutting instruction matters; a date or a new wording is worth a note.

mod lines;

use std::collections::{HashMap, HashSet};

use imvar_api::{
    Aspect, Comparison, Harmless, Invariant, Metric, Metrics, Object, Pair, Result, Scene, Setting, SettingKind,
    Settings, folded,
};
use lines::{Edit, Line};
use wildmatch::WildMatch;

const RENAMED: Metric = Metric::new("renamed", "change of name", "").means("1 if the piece has another label");
const NAME_TAKEN: Metric = Metric::new("name_taken", "change to another piece's name", "")
    .means("1 if the piece has the label that another piece had");
const TEXT_CHANGES: Metric =
    Metric::new("text_changes", "number of changed lines of text", "").means("The lines of text that differ");
const MEANING_CHANGES: Metric = Metric::new("meaning_changes", "number of lines that say something else", "")
    .means("Of those, the lines whose numbers, size, side or cutting instruction differ");
const REWORDINGS: Metric = Metric::new("rewordings", "number of reworded lines", "")
    .means("The others, such as a date; one that is on several pieces counts on the first");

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
    const METRICS: &[Metric] = &[RENAMED, TEXT_CHANGES, NAME_TAKEN, MEANING_CHANGES, REWORDINGS];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SETTINGS: &[Setting] = &[IGNORE];

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        self.ignored = settings.list(IGNORE).into_iter().map(WildMatch::new_case_insensitive).collect();
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        names(comparison, out);
        // A new layout can bring a caption of the sheet so near to a piece that it is read as the piece's.
        let [captions_before, captions_after] = [comparison.baseline(), comparison.candidate()].map(captions);
        let mut noted = HashSet::new();
        for pair in comparison.pairs() {
            let mut edits = lines::edits(self.lines(pair.baseline), self.lines(pair.candidate));
            edits.retain(|edit| match (edit.was, edit.is) {
                // Formats differ in what text they keep, and in which letters.
                _ if !comparison.both_state(Aspect::Words) => edit.is_in_numbers && edit.matters(),
                (Some(was), None) => captions_before.contains(was.text) || !captions_after.contains(was.text),
                (None, Some(is)) => captions_after.contains(is.text) || !captions_before.contains(is.text),
                _ => true,
            });
            record(pair, TEXT_CHANGES, &edits, &[], out);

            let (weighty, mut others): (Vec<_>, Vec<_>) = edits.into_iter().partition(Edit::matters);
            record(pair, MEANING_CHANGES, &weighty, &["cut_quantity_change", "cutting_changed", NAME_TAKEN.name], out);
            let is_the_name =
                |edit: &Edit| edit.is.is_some_and(|is| label(pair.candidate).is_some_and(|it| is.text.ends_with(it)));
            let is_renamed = label(pair.baseline).zip(label(pair.candidate)).is_some_and(|(was, is)| was != is);
            others.retain(|edit| {
                !(is_renamed && is_the_name(edit)) && noted.insert([edit.was, edit.is].map(|it| Some(it?.text)))
            });
            record(pair, REWORDINGS, &others, &[TEXT_CHANGES.name, REWORDINGS.name], out);
        }
        Ok(())
    }
}

impl Labels {
    fn lines<'s>(&self, object: Object<'s>) -> Vec<Line<'s>> {
        let mut lines = Line::all_on(object);
        lines.retain(|line| !self.ignored.iter().any(|pattern| pattern.matches(line.text)));
        lines
    }
}

fn label(object: Object<'_>) -> Option<&str> {
    object.piece().label()
}

fn captions<'s>(scene: &'s Scene) -> HashSet<&'s str> {
    scene.leftovers().filter_map(|leftover| leftover.text()).collect()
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
            annotation.explained_by(NAME_TAKEN.name);
        }
    }
}

fn record(pair: Pair, metric: Metric, edits: &[Edit], causes: &[&str], out: &mut Metrics) {
    let Some(first) = edits.first() else { return };
    let [was, is] = [first.was, first.is].map(|line| line.map(|line| line.text));
    let mut annotation = out.record(pair, metric, edits.len() as f64);
    annotation.field("text").old_and_new(was, is);
    match (was, is) {
        (Some(was), Some(is)) => annotation.phrase("text \"{}\" → \"{}\"", &[&was, &is]),
        (Some(was), None) => annotation.phrase("text \"{}\" is gone", &[&was]),
        (None, is) => annotation.phrase("text \"{}\" is new", &[&is.unwrap_or_default()]),
    };
    if edits.len() > 1 {
        annotation.aside(&format!(", and {} more", edits.len() - 1));
    }
    causes.iter().for_each(|cause| _ = annotation.explained_by(cause));
}

#[cfg(test)]
mod tests {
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
            [(2.0, Some([r#""Hem 3""#, r#""Hem 1""#]))]
        );
        assert_eq!(swapped.each(REWORDINGS, |reading| reading.old_and_new()), [Some([r#""Cut two""#, r#""Cut 2""#])]);
    }
}

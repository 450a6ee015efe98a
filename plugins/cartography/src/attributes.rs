//! The values of each feature's fields.

use std::collections::{HashMap, HashSet};

use imvar_api::feature::{FieldKind, Layer, is_same_value};
use imvar_api::{
    Comparison, Harmless, Invariant, Metric, Metrics, Result, Setting, SettingKind, Settings, Space, Value,
};
use wildmatch::WildMatch;

const CHANGED: Metric = Metric::new("attribute_changed", "change of an attribute", "")
    .means("1 for each value that differs, in the fields that both versions have");

const IGNORE: Setting = Setting::new("ignore", SettingKind::List).means("Fields that are not compared; * and ? match");
const TOLERANCE: Setting =
    Setting::new("tolerance", SettingKind::Numbers).means("By field, how far a number may differ");
const TOLERANCE_PCT: Setting =
    Setting::new("tolerance_pct", SettingKind::Numbers).means("By field, how far a number may differ, in percent");

/// A message shows this much of a long text, from a little before the first difference.
const LETTERS_SHOWN: usize = 60;

/// Compares the fields that both versions have. The others are a matter of the schema.
#[derive(Debug, Default)]
pub(crate) struct Attributes {
    ignored: Vec<WildMatch>,
    /// For the fields that match: by how much a number may change, and by what share of itself.
    tolerances: Vec<(WildMatch, f64, f64)>,
}

impl Invariant for Attributes {
    const NAME: &str = "attributes";
    const ABOUT: &str = "The values of a feature's fields";
    const METRICS: &[Metric] = &[CHANGED];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SETTINGS: &[Setting] = &[IGNORE, TOLERANCE, TOLERANCE_PCT];
    const SPACES: &[Space] = &[Space::GLOBE];
    const IGNORES_UNCHANGED: bool = true;

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        let pattern = WildMatch::new_case_insensitive;
        self.ignored = settings.list(IGNORE).into_iter().map(pattern).collect();
        let absolute = settings.numbers(TOLERANCE).into_iter().map(|(field, amount)| (pattern(field), amount, 0.0));
        let relative =
            settings.numbers(TOLERANCE_PCT).into_iter().map(|(field, pct)| (pattern(field), 0.0, pct / 100.0));
        self.tolerances = absolute.chain(relative).collect();
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let scenes = [comparison.baseline(), comparison.candidate()];
        let may_be_cut = scenes.iter().any(|scene| scene.map().is_in_dbase);
        let is_untyped = scenes.iter().any(|scene| scene.map().is_untyped);
        let is_trimmed = may_be_cut || is_untyped;
        let [before, after] = scenes.map(Layer::all);
        let both = before.iter().filter_map(|old| Some((old, after.iter().find(|new| new.name == old.name)?)));
        let layers: HashMap<_, _> =
            both.map(|(old, new)| (old.name.as_str(), (old.shared_with(new), retyped(old, new)))).collect();

        for pair in comparison.pairs().filter(|pair| !pair.baseline.attributes().eq(pair.candidate.attributes())) {
            let (shared, retyped) = layers.get(pair.baseline.layer()).ok_or("a layer is not described")?;
            for (field, whole_old, whole_new) in shared.values(pair.baseline, pair.candidate) {
                let [old, new] = [whole_old, whole_new].map(|value| if is_trimmed { trimmed(value) } else { value });
                // The schema has that once, so it is not said of every feature.
                let is_only_retyped = || (is_untyped || retyped.contains(field)) && spells(old, new);
                if !self.agree(Name { field, may_be_cut }, old, new) && !is_only_retyped() {
                    let mut annotation = out.record(pair, CHANGED, 1.0);
                    annotation.part(field).kind("attributes changed").field(field).old_and_new(whole_old, whole_new);
                    annotation.phrase("{} {} → {}", &[&field, &shown(old, new), &shown(new, old)]);
                }
            }
        }
        Ok(())
    }
}

/// The fields that hold text in one version only.
fn retyped<'l>(old: &'l Layer, new: &'l Layer) -> HashSet<&'l str> {
    let [old, new] = [old, new].map(|layer| {
        let texts = layer.fields.iter().filter(|field| field.kind == FieldKind::Text);
        texts.map(|field| field.name.as_str()).collect::<HashSet<_>>()
    });
    &old ^ &new
}

#[derive(Clone, Copy)]
struct Name<'s> {
    field: &'s str,
    /// A shapefile keeps the first ten bytes, and a profile has the name in full.
    may_be_cut: bool,
}

impl Name<'_> {
    fn is_among(self, fields: &WildMatch) -> bool {
        const DBASE_NAME_BYTES: usize = 10;
        let is_cut = self.may_be_cut && self.field.len() == DBASE_NAME_BYTES;
        fields.matches(self.field)
            || (is_cut && fields.pattern().to_lowercase().starts_with(&self.field.to_lowercase()))
    }
}

impl Attributes {
    fn agree(&self, name: Name, old: Value, new: Value) -> bool {
        let is_tolerated = |(old, new): (f64, f64)| {
            let slack = 4.0 * f64::EPSILON * old.abs();
            let mut tolerances = self.tolerances.iter().filter(|(fields, ..)| name.is_among(fields));
            tolerances.any(|(_, amount, share)| (new - old).abs() <= amount + share * old.abs() + slack)
        };
        is_same_value(old, new)
            || self.ignored.iter().any(|fields| name.is_among(fields))
            || old.as_number().zip(new.as_number()).is_some_and(is_tolerated)
    }
}

/// As a shapefile or a CSV file would hold it.
fn trimmed(value: Value) -> Value {
    match value.as_text().map(str::trim_ascii) {
        Some("") => Value::Null,
        text => text.map_or(value, Value::Text),
    }
}

/// Whether one is the other written out. "007" is not 7.
fn spells(a: Value, b: Value) -> bool {
    let is_written = |text: Value, other| text.as_text().is_some_and(|text| text == shown(other, other));
    is_written(a, b) || is_written(b, a)
}

fn shown(value: Value, other: Value) -> String {
    match value {
        Value::Flag(flag) => flag.to_string(),
        Value::Integer(integer) => integer.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => {
            let alike =
                text.chars().zip(other.as_text().unwrap_or_default().chars()).take_while(|(a, b)| a == b).count();
            let skipped = if alike < LETTERS_SHOWN / 2 { 0 } else { alike - LETTERS_SHOWN / 4 };
            let mut letters = text.chars().skip(skipped);
            let excerpt: String = letters.by_ref().take(LETTERS_SHOWN).collect();
            let dots = |is_cut| if is_cut { "…" } else { "" };
            format!("\"{}{excerpt}{}\"", dots(skipped > 0), dots(letters.next().is_some()))
        }
        _ => "null".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::feature::Field;
    use imvar_api::testing::compare;
    use imvar_api::{Scene, SceneBuilder};

    use super::*;

    fn map(values: &[(&str, Value)]) -> Scene<'static> {
        let mut map = SceneBuilder::new(Space::GLOBE, "test");
        let kind = |value: &Value| if value.as_text().is_some() { FieldKind::Text } else { FieldKind::Real };
        Layer::new("", values.iter().map(|(name, value)| Field::new(*name, kind(value))).collect()).describe(&mut map);
        let mut feature = map.object("a");
        values
            .iter()
            .filter(|(_, value)| *value != Value::Null)
            .for_each(|&(name, value)| _ = feature.attribute(name, value));
        map.finish()
    }

    #[test]
    fn old_and_new_values_are_given_but_for_what_is_ignored_tolerated_or_only_retyped() {
        let names = ["floors", "code", "zip", "height", "value", "edited_at", "owner"];
        let before: [Value; 7] = [3.into(), "007".into(), "12".into(), 9.5.into(), 200.into(), 1.into(), "Aho".into()];
        let after = [3.0.into(), 7.into(), 12.into(), 9.6.into(), 203.into(), 2.into(), Value::Null];
        let mut plugin = Attributes::default();
        let settings = Settings::default().with("ignore", "Edited*");
        let table = |field: &str, amount: f64| [(field.to_owned(), amount)].into_iter().collect::<serde_json::Value>();
        plugin
            .configure(&settings.with("tolerance", table("height", 0.1)).with("tolerance_pct", table("*", 1.0)))
            .unwrap();

        let [before, after] = [before, after].map(|values| map(&names.into_iter().zip(values).collect::<Vec<_>>()));
        let recorded = compare(&plugin, &before, &after).unwrap();
        let changes = [("code", [r#""007""#, "7"]), ("value", ["200", "203"]), ("owner", [r#""Aho""#, "null"])];
        assert_eq!(recorded.each(CHANGED, |reading| reading.field().zip(reading.old_and_new()).unwrap()), changes);
    }
}

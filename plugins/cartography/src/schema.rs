//! Layers and fields that were added, dropped or retyped.

use std::collections::HashMap;

use imvar_api::feature::{Change, Field, FieldKind, Layer};
use imvar_api::{
    Aspect, Comparison, Harmless, Invariant, Metric, Metrics, Result, Scene, Setting, SettingKind, Settings, Space,
};
use wildmatch::WildMatch;

const LAYERS: Metric = Metric::new("layer_added_or_dropped", "change of the layers", "")
    .of_scene()
    .means("1 for each layer that only one version has");
const ADDED: Metric =
    Metric::new("field_added", "new field", "").of_scene().means("1 for each field that only the candidate has");
const DROPPED: Metric =
    Metric::new("field_dropped", "dropped field", "").of_scene().means("1 for each field that only the baseline has");
const RETYPED: Metric = Metric::new("field_retyped", "change between text and numbers", "")
    .of_scene()
    .means("1 for each field that turned from text to numbers, or back");
const RESTYLED: Metric = Metric::new("field_storage_changed", "change of how a field is stored", "")
    .of_scene()
    .means("1 for each field that holds the same values in another type");
const CRS: Metric =
    Metric::new("crs_changed", "change of the CRS", "").of_scene().means("1 for each layer that is in another CRS");
const HEIGHT_DATUM: Metric = Metric::new("height_datum_changed", "change of the datum of heights", "")
    .of_scene()
    .means("1 for each layer whose heights are measured from another datum, and are not transformed");
const UNREAD: Metric = Metric::new("not_read", "part that is not read", "")
    .of_scene()
    .means("1 for each CRS whose place on the globe is unknown");

const IGNORE: Setting = Setting::new("ignore", SettingKind::List).means("Fields that are not compared; * and ? match");

/// Compares what the layers of two maps can hold.
#[derive(Debug, Default)]
pub(crate) struct Schema {
    ignored: Vec<WildMatch>,
}

impl Invariant for Schema {
    const NAME: &str = "schema";
    const ABOUT: &str = "Layers and fields that were added, dropped or retyped";
    const METRICS: &[Metric] = &[LAYERS, ADDED, DROPPED, RETYPED, RESTYLED, CRS, HEIGHT_DATUM, UNREAD];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SETTINGS: &[Setting] = &[IGNORE];
    const SPACES: &[Space] = &[Space::GLOBE];
    const IGNORES_UNCHANGED: bool = true;

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        self.ignored = settings.list(IGNORE).into_iter().map(WildMatch::new_case_insensitive).collect();
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let [before, after] = [comparison.baseline(), comparison.candidate()].map(Layer::all);
        for (layers, others, state) in [(&before, &after, "gone"), (&after, &before, "new")] {
            for Layer { name, .. } in layers.iter().filter(|layer| others.iter().all(|other| other.name != layer.name))
            {
                out.total(LAYERS, 1.0).part(name).layer(name).kind(state).phrase("the layer {} is {}", &[name, &state]);
            }
        }
        for old in before.iter().filter(|old| is_known(old, comparison.baseline())) {
            if let Some(new) = after.iter().find(|new| new.name == old.name && is_known(new, comparison.candidate())) {
                self.compare_fields([old, new], comparison, out);
            }
        }
        record_systems(comparison.candidate(), out);
        record_unplaced(comparison.candidate(), out);
        Ok(())
    }
}

fn record_systems(candidate: &Scene, out: &mut Metrics) {
    let map = candidate.map();
    let kinds = [(CRS, &map.crs_changes, "CRS"), (HEIGHT_DATUM, &map.height_datum_changes, "datum of the heights")];
    for (metric, changes, noun) in kinds {
        for Change { subject: layer, old, new } in changes {
            let subject = if layer.is_empty() { noun.to_owned() } else { format!("{noun} of {layer}") };
            let mut annotation = out.total(metric, 1.0);
            annotation.part(layer).layer(layer).field("crs").old_and_new(old.as_str(), new.as_str());
            annotation.phrase("the {} was {} and is {}", &[&subject, &old, &new]);
        }
    }
}

fn record_unplaced(candidate: &Scene, out: &mut Metrics) {
    for name in &candidate.map().unplaced {
        let form = "{} is unknown, so distances are those of its plane, and places are not those on the globe";
        out.total(UNREAD, 1.0).part(name).phrase(form, &[&name]);
    }
}

impl Schema {
    fn compare_fields(&self, [old, new]: [&Layer; 2], comparison: &Comparison, out: &mut Metrics) {
        let mut record = |metric, field: &str, kinds: [Option<FieldKind>; 2]| {
            let name = if old.name.is_empty() { field.to_owned() } else { format!("{}/{field}", old.name) };
            let [was, is] = kinds.map(|kind| kind.map(FieldKind::name));
            let mut annotation = out.total(metric, 1.0);
            annotation.part(&name).layer(&old.name).field(field).old_and_new(was, is);
            match (was, is) {
                (Some(was), Some(is)) => annotation.phrase("the field {} was {} and is {}", &[&name, &was, &is]),
                (Some(_), None) => annotation.phrase("the field {} is gone", &[&name]),
                (None, _) => annotation.phrase("the field {} is new", &[&name]),
            };
        };
        let counts =
            |field: &&Field| field.kind != FieldKind::RowId && !self.ignored.iter().any(|it| it.matches(&field.name));
        let [had, has] =
            [old, new].map(|it| it.fields.iter().rev().map(|it| (&it.name, it)).collect::<HashMap<_, _>>());
        for field in old.fields.iter().filter(counts) {
            let Some(&now) = has.get(&field.name) else {
                if is_in_use(field, old, comparison.baseline()) {
                    record(DROPPED, &field.name, [Some(field.kind), None]);
                }
                continue;
            };
            let kinds = [Some(field.kind), Some(now.kind)];
            let are_typed = counts(&now) && !kinds.contains(&Some(FieldKind::Unknown));
            // Row numbers are not compared, so nothing else would tell that they have taken the place of codes.
            let has_lost_codes = field.kind == FieldKind::Text && now.kind == FieldKind::RowId;
            if has_lost_codes || (are_typed && is_numeric(field.kind) != is_numeric(now.kind)) {
                record(RETYPED, &field.name, kinds);
            } else if are_typed && field.kind != now.kind && comparison.both_state(Aspect::FieldTypes) {
                record(RESTYLED, &field.name, kinds);
            }
        }
        let added = new.fields.iter().filter(counts).filter(|field| !had.contains_key(&field.name));
        for field in added.filter(|field| is_in_use(field, new, comparison.candidate())) {
            record(ADDED, &field.name, [None, Some(field.kind)]);
        }
    }
}

/// A field of no known type that is null in every feature says nothing, and some formats would not list it.
fn is_in_use(field: &Field, layer: &Layer, map: &Scene) -> bool {
    let mut features = map.objects().filter(|feature| feature.layer() == layer.name);
    field.kind != FieldKind::Unknown || features.any(|feature| feature.attribute(&field.name).is_some())
}

/// A format that lists no fields apart from its features says nothing of an empty layer's.
fn is_known(layer: &Layer, map: &Scene) -> bool {
    !layer.fields.is_empty() || map.objects().any(|feature| feature.layer() == layer.name)
}

/// Some formats have no booleans and write numbers; some have no dates and write text.
fn is_numeric(kind: FieldKind) -> bool {
    matches!(kind, FieldKind::Integer | FieldKind::Real | FieldKind::Flag)
}

#[cfg(test)]
mod tests {
    use FieldKind::{Integer, Real, RowId, Text};
    use imvar_api::SceneBuilder;
    use imvar_api::testing::compare;

    use super::*;

    fn map(fields: [(&str, FieldKind); 4]) -> Scene<'static> {
        let mut map = SceneBuilder::new(Space::GLOBE, "test");
        Layer::new("plots", fields.map(|(name, kind)| Field::new(name, kind)).into()).describe(&mut map);
        map.finish()
    }

    #[test]
    fn each_change_of_a_field_is_named_and_row_ids_are_not() {
        let before = map([("fid", RowId), ("zip", Text), ("area", Integer), ("owner", Text)]);
        let after = map([("OBJECTID", RowId), ("area", Real), ("zip", Integer), ("use", Text)]);
        let recorded = compare(&Schema::default(), &before, &after).unwrap();
        let fields =
            [DROPPED, ADDED, RETYPED, RESTYLED].map(|metric| recorded.each(metric, |reading| reading.part().unwrap()));
        assert_eq!(fields, [["plots/owner"], ["plots/use"], ["plots/zip"], ["plots/area"]]);

        assert_eq!(recorded.each(RETYPED, |reading| reading.old_and_new()), [Some([r#""text""#, r#""integer""#])]);
    }
}

//! Gives the layers and fields of two versions the same names, where a format has changed them.

use std::collections::{HashMap, HashSet};

use imvar_api::feature::Layer;
use imvar_api::{Scene, SceneBuilder};

use crate::options::is_same_name;

pub(crate) const DBASE_NAME_BYTES: usize = 10;

/// A layer under its new name, with the new name of each field that has one.
struct Renamed {
    was: String,
    layer: Layer,
    fields: HashMap<String, String>,
}

pub(crate) fn reconcile([baseline, candidate]: [Scene<'static>; 2]) -> [Scene<'static>; 2] {
    // The side that has its names in full gives them to the other.
    if baseline.map().is_in_dbase && !candidate.map().is_in_dbase {
        let [candidate, baseline] = follow(candidate, baseline);
        [baseline, candidate]
    } else {
        follow(baseline, candidate)
    }
}

fn follow(model: Scene<'static>, other: Scene<'static>) -> [Scene<'static>; 2] {
    let (mut models, mut others) = (as_they_are(&model), as_they_are(&other));
    if models.len() > 1 || others.len() > 1 {
        name_lone_layer(&mut models, &model);
        name_lone_layer(&mut others, &other);
    }
    let is_cut = other.map().is_in_dbase && !model.map().is_in_dbase;
    for renamed in &mut others {
        if let Some(Renamed { layer, .. }) = models.iter().find(|it| is_same_name(&it.layer.name, &renamed.layer.name))
        {
            renamed.follow(layer, is_cut);
        }
    }
    [rewritten(model, &models), rewritten(other, &others)]
}

fn as_they_are(scene: &Scene) -> Vec<Renamed> {
    let unchanged = |layer: Layer| Renamed { was: layer.name.clone(), layer, fields: HashMap::new() };
    Layer::all(scene).into_iter().map(unchanged).collect()
}

fn name_lone_layer(layers: &mut [Renamed], scene: &Scene) {
    let own = &scene.map().own_name;
    if let [lone] = layers
        && !own.is_empty()
    {
        lone.layer.name = own.to_string();
    }
}

impl Renamed {
    fn follow(&mut self, model: &Layer, is_cut: bool) {
        self.layer.name.clone_from(&model.name);
        let full: Vec<_> = model.fields.iter().map(|field| field.name.as_str()).collect();
        let written = if is_cut { in_dbase(&full) } else { full.iter().map(|&name| name.to_owned()).collect() };
        let mut free: HashMap<_, _> = written.into_iter().zip(full).collect();
        let exact: Vec<_> = self.layer.fields.iter().map(|field| free.remove(&field.name)).collect();
        let mut free: HashMap<_, _> = free.into_iter().map(|(written, full)| (written.to_lowercase(), full)).collect();
        for (field, exact) in self.layer.fields.iter_mut().zip(exact) {
            if let Some(full) = exact.or_else(|| free.remove(&field.name.to_lowercase())).filter(|&it| it != field.name)
            {
                self.fields.insert(std::mem::replace(&mut field.name, full.to_owned()), full.to_owned());
            }
        }
        for key in &mut self.layer.key {
            *key = self.fields.get(key).unwrap_or(key).clone();
        }
    }
}

/// The names that GDAL, and so QGIS, gives fields in a shapefile: ten bytes, or eight and a number if those are taken.
fn in_dbase(names: &[&str]) -> Vec<String> {
    let mut taken = HashSet::new();
    let written = names.iter().map(|name| {
        let numbered = (1..100).map(|number| format!("{}{number:_>2}", cut(name, DBASE_NAME_BYTES - 2)));
        let mut tries = [cut(name, DBASE_NAME_BYTES).to_owned()].into_iter().chain(numbered);
        tries.find(|it| taken.insert(it.to_ascii_lowercase())).unwrap_or_default()
    });
    written.collect()
}

pub(crate) fn cut(name: &str, bytes: usize) -> &str {
    &name[..(0..=bytes.min(name.len())).rfind(|&end| name.is_char_boundary(end)).unwrap_or_default()]
}

/// Whether an id only numbers the rows of a layer, as "7" and GDAL's or GeoServer's "roads.7" do. "007" is a code.
pub(crate) fn is_row_number(id: &str, layer: &str) -> bool {
    let number = id.rsplit_once('.').filter(|(prefix, _)| is_same_name(prefix, layer)).map_or(id, |(_, number)| number);
    matches!(crate::cell::plain_number(number), Some(imvar_api::Value::Integer(_)))
}

fn rewritten(scene: Scene<'static>, layers: &[Renamed]) -> Scene<'static> {
    if layers.iter().all(|it| it.was == it.layer.name && it.fields.is_empty()) {
        return scene;
    }
    let mut copy = SceneBuilder::like(&scene);
    layers.iter().for_each(|renamed| renamed.layer.describe(&mut copy));
    let by_name: HashMap<_, _> = layers.iter().map(|renamed| (renamed.was.as_str(), renamed)).collect();
    for feature in scene.objects() {
        let Renamed { was, layer, fields } = by_name[feature.layer()];
        let prefix = if was.is_empty() && !layer.name.is_empty() { format!("{}/", layer.name) } else { String::new() };
        let mut object = copy.object(&(prefix + feature.name()));
        object.layer(&layer.name);
        for (field, value) in feature.attributes() {
            object.attribute(fields.get(field).map_or(field, String::as_str), value);
        }
        for path in feature.paths() {
            crate::shape::write(&mut object, path.role(), &crate::shape::positions(path), 1.0);
        }
    }
    copy.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_clash_when_cut_are_numbered() {
        let written = in_dbase(&["population_2010", "population_2020", "Population", "höhenläge_m"]);
        assert_eq!(written, ["population", "populati_1", "Populati_2", "höhenläg"]);
    }
}

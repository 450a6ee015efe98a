//! Makes a scene of the layers and features that a format reads.

use imvar_api::feature::{Field, FieldKind, Layer};
use imvar_api::{AttributeKey, Figure, Role, SceneBuilder, Space, Value};
use imvar_engine::Header;

use crate::cell::Cell;
use crate::crs::{Crs, End, Route, Stated, System};
use crate::draft::{Draft, Drafted};
use crate::key::Key;
use crate::naming;
use crate::options::{Options, is_same_name};
use crate::shape::{self, Position, Shape};

/// A country's buildings fit. At the limits, a scene takes some 10 GB.
const MOST_FEATURES: usize = 20_000_000;
const MOST_VERTICES: usize = 200_000_000;
const MOST_VALUES: usize = 200_000_000;
const MOST_TEXT_BYTES: usize = 2 << 30;

pub(crate) const SHAPEFILE: &str = "shapefile";
/// The field in which GDAL keeps the id of a feature from GML. That may only number the rows.
const GML_ID: &str = "gml_id";

pub(crate) struct Map<'o> {
    pub(crate) options: &'o Options,
    /// What the file states beyond its layers.
    pub(crate) header: Header,
    scene: SceneBuilder,
    is_shapefile: bool,
    /// A lone layer has no name, so that it is compared with the other file's whatever that is called.
    has_one_layer: bool,
    /// The fields that each layer has, as long as none has the key.
    keyless: Option<Vec<String>>,
    size: Size,
    drafted: Vec<Drafted>,
}

#[derive(Default)]
struct Size {
    features: usize,
    vertices: usize,
    values: usize,
    text_bytes: usize,
}

/// Takes the features of one layer.
pub(crate) struct Features<'m, 'o> {
    map: &'m mut Map<'o>,
    layer: Layer,
    key: Vec<usize>,
    /// For each field, the key of its attributes. One that only numbers the rows has none.
    attributes: Vec<Option<AttributeKey>>,
    /// The index of its [`GML_ID`], unless that is in the key, and the name that the file gives the layer.
    gml_id: Option<(usize, String)>,
    placing: Placing,
    height_unit_m: f64,
    name: String,
    path: Vec<Position>,
}

enum Placing {
    NoGeometry,
    Now(Box<Crs>),
    /// Its coordinates are kept as they are, until it is known what they are compared with.
    Later,
}

impl<'o> Map<'o> {
    /// `layers` are the names of all that the file has.
    pub(crate) fn new(format: &str, layers: &[&str], options: &'o Options) -> Result<Self, String> {
        // A lone layer goes by its file's name, which says nothing.
        let wanted = if layers.len() == 1 { 1 } else { layers.iter().filter(|layer| options.wants(layer)).count() };
        if wanted == 0 && layers.is_empty() {
            return Err("it has no layer of features.".to_owned());
        } else if wanted == 0 {
            return Err(format!("it has none of `reader.layers`. Its layers are {}.", layers.join(", ")));
        }
        if layers.len() > 1 {
            options.check_spelling(layers)?;
        }
        let (mut scene, keyless) = (SceneBuilder::new(Space::GLOBE, format), (!options.key.is_empty()).then(Vec::new));
        let (is_shapefile, has_one_layer) = (format == SHAPEFILE, wanted == 1);
        scene.map().is_in_dbase = is_shapefile;
        let (header, size, drafted) = Default::default();
        Ok(Self { options, header, scene, is_shapefile, has_one_layer, keyless, size, drafted })
    }

    /// Begins a layer. `crs` is `None` for a table that has no geometry.
    pub(crate) fn layer(
        &mut self,
        name: &str,
        crs: Option<Stated>,
        mut fields: Vec<Field>,
    ) -> Result<Features<'_, 'o>, String> {
        for [old, new] in &self.options.renamed {
            let old = if self.is_shapefile { naming::cut(old, naming::DBASE_NAME_BYTES) } else { old };
            let place = |name: &str| fields.iter().position(|field| is_same_name(&field.name, name));
            if let (Some(field), None) = (place(old), place(new)) {
                let written = if self.is_shapefile { naming::cut(new, naming::DBASE_NAME_BYTES) } else { new };
                written.clone_into(&mut fields[field].name);
            }
        }
        let key = self.key(name, &fields)?;
        for (index, field) in fields.iter_mut().enumerate() {
            if key.contains(&index) && field.kind == FieldKind::RowId {
                field.kind = FieldKind::Integer;
            } else if !key.contains(&index) && self.options.row_ids.iter().any(|id| is_same_name(id, &field.name)) {
                field.kind = FieldKind::RowId;
            }
        }
        let gml_id = fields.iter().position(|field| is_same_name(&field.name, GML_ID) && field.kind == FieldKind::Text);
        let gml_id = gml_id.filter(|index| !key.contains(index)).map(|index| {
            fields[index].kind = FieldKind::Unknown;
            (index, name.to_owned())
        });
        let mut layer = Layer::new(if self.has_one_layer { "" } else { name }, fields);
        layer.key = key.iter().map(|&index| layer.fields[index].name.clone()).collect();
        layer.describe(&mut self.scene);
        if self.has_one_layer {
            self.scene.map().own_name = name.into();
        }
        let (mut placing, mut height_unit_m) = (Placing::NoGeometry, 1.0);
        if let Some(stated) = crs {
            let system = System::new(&stated, self.options.crs.as_deref())?;
            let is_settled =
                !self.options.keeps_coordinates && (self.options.towgs84.is_none() || system.is_on_wgs84());
            let usual = system.usual().filter(|_| is_settled);
            placing = usual.as_deref().map_or(Ok(Placing::Later), |it| Crs::new(it).map(Box::new).map(Placing::Now))?;
            height_unit_m = system.vertical.as_ref().map_or(1.0, |it| it.unit_m);
            let taken = usual.map(|definition| Route { through_gdal: Vec::new(), end: End::BuiltIn(definition) });
            self.drafted.push(Drafted { name: layer.name.clone(), own_name: name.to_owned(), system, taken });
        }
        let attribute = |field: &Field| (field.kind != FieldKind::RowId).then(|| self.scene.key(&field.name));
        let (attributes, name, path) = (layer.fields.iter().map(attribute).collect(), String::new(), Vec::new());
        Ok(Features { map: self, layer, key, attributes, gml_id, placing, height_unit_m, name, path })
    }

    pub(crate) fn has_one_layer(&self) -> bool {
        self.has_one_layer
    }

    pub(crate) fn scene(&mut self) -> &mut SceneBuilder {
        &mut self.scene
    }

    pub(crate) fn finish(mut self) -> Result<Draft, String> {
        self.header.write_to(&mut self.scene);
        match self.keyless {
            Some(fields) if self.size.features > 0 => Err(no_such_key(&self.options.key, &fields)),
            _ => Ok(Draft { scene: self.scene.finish(), layers: self.drafted }),
        }
    }

    /// The indices of a layer's key fields. It has none unless it has them all.
    fn key(&mut self, layer: &str, fields: &[Field]) -> Result<Vec<usize>, String> {
        let names: Vec<_> = fields.iter().map(|field| field.name.clone()).collect();
        let find = |wanted: &String| {
            let short = self.is_shapefile.then(|| naming::cut(wanted, naming::DBASE_NAME_BYTES));
            let having = |fits: &dyn Fn(&String) -> bool| names.iter().position(fits);
            having(&|name| name == wanted).or_else(|| having(&|name| is_same_name(name, short.unwrap_or(wanted))))
        };
        let own = self.options.keys.iter().find(|(name, _)| is_same_name(name, layer)).map(|(_, key)| key);
        match (own, own.unwrap_or(&self.options.key).iter().map(find).collect()) {
            (_, Some(key)) => {
                self.keyless = None;
                Ok(key)
            }
            (Some(key), None) if !names.is_empty() => Err(no_such_key(key, &names)),
            _ => {
                self.keyless.iter_mut().for_each(|seen| seen.extend(names.iter().cloned()));
                Ok(Vec::new())
            }
        }
    }
}

fn no_such_key(key: &[String], fields: &[String]) -> String {
    let fields =
        if fields.is_empty() { "It has no fields".to_owned() } else { format!("It has {}", fields.join(", ")) };
    format!("it has no field `{}` to use as the key. {fields}.", key.join("` and `"))
}

impl Features<'_, '_> {
    /// The indices of the layer's key fields.
    pub(crate) fn key(&self) -> &[usize] {
        &self.key
    }

    /// About how many metres a unit of its coordinates is.
    pub(crate) fn unit_m(&self) -> f64 {
        if let Placing::Now(crs) = &self.placing { crs.unit_m } else { 1.0 }
    }

    /// Whether its features go to the globe as they come, by the route that they keep.
    pub(crate) fn is_placed(&self) -> bool {
        !matches!(self.placing, Placing::Later)
    }

    /// Fails if a feature that is passed over does not even start on the globe.
    pub(crate) fn vet(&mut self, shape: &Shape) -> Result<(), String> {
        let (Placing::Now(crs), Some(first)) = (&mut self.placing, shape.positions().first()) else { return Ok(()) };
        if crs.covers(first) { Ok(()) } else { Err("a feature is not on the globe".to_owned()) }
    }

    /// Adds a feature, given the number that a GIS shows for it and its cells, each with its field's index.
    pub(crate) fn add(&mut self, id: i64, cells: &[(usize, Cell)], shape: &Shape) -> Result<(), String> {
        let Self { map: Map { scene, size, .. }, layer, name, path, .. } = self;
        let value = |field: &usize| cells.iter().find(|(own, _)| own == field).map_or(Value::Null, |it| it.1.value());
        name.clear();
        if !layer.name.is_empty() {
            name.extend([&layer.name, "/"]);
        }
        match Key::of(self.key.iter().map(value)) {
            Some(key) => key.write_to(name),
            None => name.extend(["fid ", itoa::Buffer::new().format(id)]),
        }

        size.features += 1;
        size.values += cells.len();
        size.text_bytes +=
            name.len() + cells.iter().filter_map(|it| it.1.value().as_text()).map(str::len).sum::<usize>();
        size.check()?;

        let mut object = scene.object(name);
        object.layer(&layer.name);
        for (index, cell) in cells {
            match (self.attributes[*index], cell.value(), &self.gml_id) {
                (None, ..) | (_, Value::Null, _) => {}
                (_, Value::Text(id), Some((field, layer))) if field == index && naming::is_row_number(id, layer) => {}
                (Some(key), value, _) => _ = object.attribute_at(key, value),
            }
        }
        for (role, positions) in shape.paths() {
            let is_open =
                matches!(role, Role::OUTLINE | Role::HOLE) && positions[0][..2] != positions[positions.len() - 1][..2];
            let closed = is_open.then(|| [positions, &positions[..1]].concat());
            let positions = closed.as_deref().unwrap_or(positions);
            let placed = match &mut self.placing {
                Placing::NoGeometry => return Ok(()),
                Placing::Now(crs) => crs.locate(positions, path),
                Placing::Later => crate::crs::keep(positions, path),
            };
            placed.map_err(|why| format!("feature {name}: {why}"))?;
            size.vertices += path.len();
            size.check()?;
            shape::write(&mut object, role, path, self.height_unit_m);
        }
        Ok(())
    }
}

impl Size {
    #[inline]
    fn check(&self) -> Result<(), String> {
        let check =
            |size: usize, most: usize, what: &str| if size > most { Err(past_limit(most, what)) } else { Ok(()) };
        check(self.features, MOST_FEATURES, "features")?;
        check(self.vertices, MOST_VERTICES, "vertices")?;
        check(self.values, MOST_VALUES, "values")?;
        check(self.text_bytes, MOST_TEXT_BYTES, "bytes of text")
    }
}

#[cold]
fn past_limit(most: usize, what: &str) -> String {
    format!("it is past the limit of {} {what}. Compare it in sheets.", Figure(most as f64))
}

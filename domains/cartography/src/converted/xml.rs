//! GML, KML and GPX: every text and attribute goes into a [`Ledger`], but for those that are harmless.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use imvar_engine::Header;
use quick_xml::events::{BytesStart, Event};
use rusqlite::Connection;

use super::ledger::{Arrived, Ledger};
use super::{Foreign, Result};
use crate::archive::Archive;
use crate::formats::geopackage::quoted;
use crate::formats::read_file;
use crate::naming::is_row_number;

/// Real files go some twenty deep.
const MOST_DEPTH: usize = 128;

/// The names of one format's elements, with spaces between them.
struct Dialect {
    /// Those that are features. In GML, they are whatever a member holds.
    features: &'static str,
    geometries: &'static str,
    /// Of what is in a geometry, all that is its shape. If none is named, everything is.
    positions: &'static str,
    /// Each is passed over with all that is in it. It may be named with its parent.
    harmless: &'static str,
}

const GML: Dialect = Dialect {
    features: "",
    geometries: "Point LineString Curve OrientableCurve CompositeCurve Polygon Surface OrientableSurface CompositeSurface \
        PolyhedralSurface TriangulatedSurface Tin Solid MultiPoint MultiLineString MultiCurve MultiPolygon MultiSurface \
        MultiSolid MultiGeometry",
    positions: "",
    harmless: "boundedBy",
};
const KML: Dialect = Dialect {
    features: "Placemark",
    geometries: "Point LineString LinearRing Polygon MultiGeometry Track MultiTrack",
    positions: "coordinates coord",
    // The types of fields, the names that layers have, and where a viewer opens.
    harmless: "Schema Document/name Folder/name open LookAt Camera",
};
const GPX: Dialect = Dialect {
    features: "wpt rte rtept trk trkpt",
    geometries: "",
    positions: "",
    harmless: "bounds metadata/time gpx/time",
};

/// The fields that GDAL gives every layer of KML.
const KML_FIELDS: &str =
    "id Name description timestamp begin end altitudeMode tessellate extrude visibility drawOrder icon";

pub(super) fn account(format: Foreign, source: &Path, converted: &Path, header: &mut Header) -> Result<()> {
    let dialect = match format {
        Foreign::Gml => &GML,
        Foreign::Gpx => &GPX,
        _ => &KML,
    };
    let arrived = Arrived::of(converted)?;
    let mut walk = Walk::new(dialect, &arrived.layers);
    if format == Foreign::Kmz {
        walk.through_archive(source, header)?;
    } else {
        walk.through(&read_file(source)?)?;
    }
    let Walk { ledger, geometries, systems, .. } = walk;
    // A layer has one geometry for each feature, and one CRS.
    if geometries > arrived.geometries || systems.len() > 1 {
        ledger.state_geometries(header);
    }
    if matches!(format, Foreign::Kml | Foreign::Kmz) {
        drop_unused_fields(&ledger, converted, &arrived.layers)?;
    }
    ledger.state_losses(arrived, header);
    Ok(())
}

/// Another format has none of them, so it would differ by each.
fn drop_unused_fields(ledger: &Ledger, converted: &Path, layers: &[String]) -> Result<()> {
    let is_used = |field: &str| match field {
        "timestamp" | "begin" | "end" => ledger.has(field) || ledger.has("when"),
        "icon" => ledger.has(field) || ledger.has("href"),
        _ => ledger.has(field),
    };
    let file = Connection::open(converted)?;
    file.pragma_update(None, "synchronous", false)?;
    for field in KML_FIELDS.split(' ').filter(|field| !is_used(field)) {
        for layer in layers {
            if file.column_exists(None, layer.as_str(), field)? {
                file.execute(&format!("ALTER TABLE {} DROP COLUMN {}", quoted(layer), quoted(field)), [])?;
            }
        }
    }
    Ok(())
}

struct Walk<'w> {
    dialect: &'w Dialect,
    layers: &'w [String],
    ledger: Ledger,
    open: Vec<Element>,
    geometries: usize,
    /// The CRSs that geometries name.
    systems: BTreeSet<String>,
    /// The documents of a KMZ. A link to one of them says nothing more.
    documents: Vec<String>,
}

#[derive(Default)]
struct Element {
    name: String,
    /// From its feature, or else from below the root.
    path: String,
    text: String,
    is_feature: bool,
    within: Within,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Within {
    #[default]
    Data,
    Geometry,
    Harmless,
}

impl<'w> Walk<'w> {
    fn new(dialect: &'w Dialect, layers: &'w [String]) -> Self {
        let (ledger, open, geometries, systems, documents) = Default::default();
        Self { dialect, layers, ledger, open, geometries, systems, documents }
    }

    fn through_archive(&mut self, source: &Path, header: &mut Header) -> Result<()> {
        let mut archive = Archive::open(File::open(source)?)?;
        self.documents =
            archive.names().filter(|name| name.to_lowercase().ends_with(".kml")).map(str::to_owned).collect();
        for name in self.documents.clone() {
            self.through(&archive.take(&name)?.unwrap_or_default())?;
        }
        Ok(archive.state_rest(header, str::to_owned)?)
    }

    fn through(&mut self, bytes: &[u8]) -> Result<()> {
        let text = xmldecl::parse(bytes).unwrap_or(encoding_rs::UTF_8).decode(bytes).0;
        let mut reader = quick_xml::Reader::from_str(&text);
        reader.config_mut().expand_empty_elements = true;
        loop {
            match reader.read_event().map_err(|error| format!("it is damaged: {error}."))? {
                Event::Start(start) => self.begin(&start)?,
                Event::End(_) => self.end(),
                Event::Text(text) => self.text(&text.xml10_content()?),
                Event::CData(text) => self.text(&text.xml10_content()?),
                Event::GeneralRef(name) => self.text(&unescaped(&format!("&{};", name.decode()?))),
                Event::DocType(entities) => self.ledger.value("DOCTYPE", &entities.decode()?),
                Event::Eof if self.open.is_empty() => return Ok(()),
                Event::Eof => return Err("it is cut off.".into()),
                _ => {}
            }
        }
    }

    fn begin(&mut self, start: &BytesStart) -> Result<()> {
        let name = String::from_utf8_lossy(start.local_name().as_ref()).into_owned();
        if self.open.len() > MOST_DEPTH {
            return Err(format!("it is nested more than {MOST_DEPTH} deep.").into());
        }
        // The root's attributes are its schemas, its software and its date.
        let Some(parent) = self.open.last() else {
            self.open.push(Element { name, ..Element::default() });
            return Ok(());
        };
        let Dialect { features, geometries, harmless, .. } = self.dialect;
        let within = match parent.within {
            _ if is_among(&name, harmless) || is_among(&format!("{}/{name}", parent.name), harmless) => {
                Within::Harmless
            }
            Within::Data if is_among(&name, geometries) => {
                self.geometries += 1;
                Within::Geometry
            }
            same => same,
        };
        let is_member =
            features.is_empty() && ["member", "Member", "Members"].iter().any(|end| parent.name.ends_with(end));
        let is_feature = within == Within::Data && (is_member || is_among(&name, features));
        let above = if is_feature || parent.path.is_empty() { String::new() } else { format!("{}/", parent.path) };
        let mut element = Element { path: above + &name, name, is_feature, within, ..Element::default() };
        if is_feature {
            self.ledger.begin_feature();
        } else if within == Within::Geometry {
            self.ledger.geometry(element.name.as_bytes());
        }
        for attribute in start.attributes().filter(|_| within != Within::Harmless) {
            let attribute = attribute?;
            let value = unescaped(&String::from_utf8_lossy(&attribute.value));
            if attribute.key.as_namespace_binding().is_none() {
                self.attribute(&mut element, &String::from_utf8_lossy(attribute.key.local_name().as_ref()), &value);
            }
        }
        self.open.push(element);
        Ok(())
    }

    fn attribute(&mut self, element: &mut Element, key: &str, value: &str) {
        match (element.name.as_str(), key) {
            // KML names its fields and its styles so.
            ("Data" | "SimpleData", "name") | ("Style" | "StyleMap", "id") => element.path.extend(["/", value]),
            (_, "id" | "fid") if !element.is_feature || self.layers.iter().any(|layer| is_row_number(value, layer)) => {
            }
            (_, "schemaUrl" | "schemaLocation" | "nil") => {}
            (_, "lat" | "lon") if element.is_feature => self.ledger.geometry(value.as_bytes()),
            _ if element.within == Within::Geometry => {
                self.systems.extend((key == "srsName").then(|| value.to_owned()));
                self.ledger.geometry(value.as_bytes());
            }
            _ => self.ledger.value(&format!("{}/@{key}", element.path), value),
        }
    }

    fn text(&mut self, text: &str) {
        self.open.last_mut().into_iter().for_each(|element| element.text.push_str(text));
    }

    fn end(&mut self) {
        let Some(Element { name, path, text, is_feature, within, .. }) = self.open.pop() else { return };
        let positions = self.dialect.positions;
        let is_in_data = self.open.last().is_some_and(|parent| parent.name == "Data");
        match within {
            Within::Harmless => {}
            _ if path.ends_with("NetworkLink/Link/href") && self.documents.contains(&text) => {}
            Within::Geometry if positions.is_empty() || is_among(&name, positions) => {
                self.ledger.geometry(text.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes());
            }
            _ => self.ledger.value(path.strip_suffix("/value").filter(|_| is_in_data).unwrap_or(&path), &text),
        }
        if is_feature {
            self.ledger.end_feature();
        }
    }
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|other| other == name)
}

/// An entity of the file's own stays as it is written, and its definition is compared.
fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).map_or_else(|_| text.to_owned(), String::from)
}

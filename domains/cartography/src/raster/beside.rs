//! The files beside a TIFF, or another picture, that GDAL or ArcGIS reads with it.

use std::path::{Path, PathBuf};

use imvar_api::Affine;
use imvar_engine::Header;
use roxmltree::{Document, Node};

use super::Result;
use super::statements::{Item, Items, Statements};
use crate::crs::Stated;
use crate::digest::xml_content;
use crate::formats::read_file;
use crate::{metadata, sidecars};

/// In these endings, `*` stands for the file's own extension with its dot.
const AUX_XML: &str = "*.aux.xml";
const PRJ: &str = ".prj";
pub(super) const MASK: &str = "*.msk";
/// Overviews.
const HARMLESS: [&str; 4] = ["*.ovr", "*.msk.ovr", "*.ovr.aux.xml", ".rrd"];
/// A satellite's camera model and metadata, and the tables, colours and metadata of ERDAS and ArcGIS.
const COMPARED: [&str; 11] =
    [".rpb", "_rpc.txt", ".rpc", ".imd", ".aux", "*.aux", ATTRIBUTE_TABLE, "*.vat.cpg", ".clr", "*.clr", "*.xml"];
const ATTRIBUTE_TABLE: &str = "*.vat.dbf";

/// In the order in which GDAL tries them.
fn world_file_endings(path: &Path) -> [&'static str; 3] {
    let own = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => ".pgw",
        Some("jpg" | "jpeg") => ".jgw",
        Some("webp") => ".wpw",
        _ => ".tfw",
    };
    [own, "*w", ".wld"]
}

pub(crate) fn parts(path: &Path) -> Vec<PathBuf> {
    let endings = [&[AUX_XML, PRJ, MASK][..], &world_file_endings(path), &HARMLESS, &COMPARED].concat();
    endings.into_iter().filter_map(|ending| find(path, ending)).collect()
}

/// Without the overviews, and without an `.aux.xml` that has only statistics, as a GIS leaves one beside any raster.
pub(crate) fn essential_parts(path: &Path) -> Vec<PathBuf> {
    let is_idle =
        aux_xml(path).is_ok_and(|own| own.place.is_none() && own.crs.is_none() && own.items.are_all_defaults());
    let idle: Vec<_> =
        HARMLESS.into_iter().chain(is_idle.then_some(AUX_XML)).filter_map(|ending| find(path, ending)).collect();
    parts(path).into_iter().filter(|part| !idle.contains(part)).collect()
}

pub(super) fn find(path: &Path, ending: &str) -> Option<PathBuf> {
    match ending.strip_prefix('*') {
        Some(rest) => sidecars::after_name(path, rest),
        None => sidecars::after_name(&path.with_extension(""), ending),
    }
}

fn bytes(path: &Path, ending: &str) -> Result<Option<Vec<u8>>> {
    let read = |file: PathBuf| read_file(&file).map_err(|error| format!("{} cannot be read: {error}.", file.display()));
    find(path, ending).map(read).transpose()
}

fn text(path: &Path, ending: &str) -> Result<Option<String>> {
    Ok(bytes(path, ending)?.map(|bytes| imvar_engine::text::decode_any(&bytes).into_owned()))
}

pub(super) fn have_a_place(path: &Path) -> bool {
    world_file_endings(path).iter().any(|ending| find(path, ending).is_some())
        || text(path, AUX_XML).ok().flatten().is_some_and(|document| document.contains("<GeoTransform"))
}

/// States a sidecar that is not read, if there is one.
pub(super) fn state(path: &Path, ending: &str, header: &mut Header) -> Result<()> {
    /// Where a dBASE table has the day on which it was written.
    const DATE: std::ops::Range<usize> = 1..4;
    if let Some(mut bytes) = bytes(path, ending)? {
        bytes.get_mut(DATE).filter(|_| ending == ATTRIBUTE_TABLE).into_iter().for_each(|date| date.fill(0));
        header.state_bytes(format!("the sidecar {}", ending.trim_start_matches('*')), &bytes);
    }
    Ok(())
}

pub(super) fn state_unread(path: &Path, header: &mut Header) -> Result<()> {
    COMPARED.iter().try_for_each(|ending| state(path, ending, header))
}

/// What each world file and the `.prj` say, with the name of each.
pub(super) fn world_files(path: &Path) -> Result<Vec<(&'static str, Statements)>> {
    let mut all = Vec::new();
    for ending in world_file_endings(path) {
        let Some(text) = text(path, ending)? else { continue };
        let numbers =
            six_numbers(text.replace(',', ".").split_whitespace()).ok_or("its world file is not six numbers.")?;
        // It places the middle of the first cell.
        let place = Affine::new(numbers) * Affine::translate((-0.5, -0.5));
        all.push(("the world file", Statements { place: Some(place), ..Statements::default() }));
    }
    let crs = text(path, PRJ)?.filter(|crs| !crs.trim().is_empty()).map(Stated::Text);
    all.push(("the .prj", Statements { crs, ..Statements::default() }));
    Ok(all)
}

fn six_numbers<'t>(words: impl Iterator<Item = &'t str>) -> Option<[f64; 6]> {
    words.map(|word| word.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub(super) fn aux_xml(path: &Path) -> Result<Statements> {
    let mut own = Statements::default();
    let Some(text) = text(path, AUX_XML)?.filter(|text| !text.trim().is_empty()) else { return Ok(own) };
    let damaged = |why: &str| format!("its .aux.xml is cut off or damaged ({why}).");
    let document = Document::parse(&text).map_err(|error| damaged(&error.to_string()))?;
    for element in elements(document.root_element()) {
        let text = element.text().unwrap_or_default().trim();
        match element.tag_name().name() {
            "GeoTransform" if own.place.is_none() => {
                let [x, x_across, x_down, y, y_across, y_down] =
                    six_numbers(text.split(',')).ok_or_else(|| damaged("its GeoTransform"))?;
                own.place = Some(Affine::new([x_across, y_across, x_down, y_down, x, y]));
            }
            "SRS" if own.crs.is_none() && !text.is_empty() => {
                own.crs = Some(Stated::Text(text.to_owned()));
                let counts = |attribute: &roxmltree::Attribute| !is_east_first(attribute, text);
                element.attributes().filter(counts).for_each(|more| own.items.other(None, more.name(), more.value()));
            }
            "PAMRasterBand" => {
                let band = element.attribute("band").and_then(|band| band.parse::<usize>().ok()?.checked_sub(1));
                let band = band.ok_or_else(|| damaged("a band has no number"))?;
                elements(element)
                    .try_for_each(|part| of_band(part, band, &mut own.items))
                    .ok_or_else(|| damaged("a colour"))?;
            }
            _ => other(element, None, &mut own.items),
        }
    }
    Ok(own)
}

/// Whether an attribute says that the raster's first coordinate is the eastward one, as it always is taken to be.
fn is_east_first(attribute: &roxmltree::Attribute, wkt: &str) -> bool {
    let first_axis = wkt.split_once("AXIS[").and_then(|(_, rest)| rest.split(']').next()).unwrap_or_default();
    let order = if first_axis.to_lowercase().contains(",north") { "2,1" } else { "1,2" };
    attribute.name() == "dataAxisToSRSAxisMapping" && attribute.value().starts_with(order)
}

fn of_band(element: Node, band: usize, items: &mut Items) -> Option<()> {
    let mut set = |item| items.set(Some(band), item, element.text().unwrap_or_default());
    match element.tag_name().name() {
        "Histograms" => {}
        "Scale" => set(Item::Scale),
        "Offset" => set(Item::Offset),
        "UnitType" => set(Item::Unit),
        "NoDataValue" => set(Item::Nodata),
        "ColorInterp" => set(Item::Role),
        "Description" => set(Item::Other("the description".to_owned())),
        "CategoryNames" => {
            for (name, class) in elements(element).zip(0..) {
                items.other(Some(band), format!("the name of class {class}"), name.text().unwrap_or_default());
            }
        }
        "ColorTable" => {
            for (entry, class) in elements(element).zip(0..) {
                let [red, green, blue, alpha] =
                    ["c1", "c2", "c3", "c4"].map(|name| entry.attribute(name).unwrap_or("255").parse().ok());
                items.set_colour(band, class, [red?, green?, blue?, alpha?]);
            }
        }
        _ => other(element, Some(band), items),
    }
    Some(())
}

fn other(element: Node, band: Option<usize>, items: &mut Items) {
    match element.tag_name().name() {
        "Metadata" => metadata::items(element).for_each(|(name, value)| items.other(band, name, &value)),
        name => items.other(band, format!("{name} in the .aux.xml"), &xml_content(element)),
    }
}

fn elements<'d, 't>(parent: Node<'d, 't>) -> impl Iterator<Item = Node<'d, 't>> {
    parent.children().filter(Node::is_element)
}

//! GDAL's items of metadata, which it carries from one format to another.

use imvar_engine::Header;
use roxmltree::{Document, Node};

/// Domains that say how a file is stored, or that GDAL derives from it.
const HARMLESS_DOMAINS: [&str; 6] =
    ["IMAGE_STRUCTURE", "TILING_SCHEME", "DERIVED_SUBDATASETS", "rio_overview", "SHAPEFILE", "NATIVE_DATA"];
/// Statistics, overviews, software and dates, how ArcGIS shows a raster, and what the GeoKeys have too.
const HARMLESS_KEYS: &str = "OVR_RESAMPLING_ALG OVERVIEW_RESAMPLING PyramidResamplingType TIFFTAG_SOFTWARE TIFFTAG_DATETIME \
    TIFFTAG_HOSTCOMPUTER TIFFTAG_ARTIST TIFFTAG_DOCUMENTNAME TIFFTAG_XRESOLUTION TIFFTAG_YRESOLUTION TIFFTAG_RESOLUTIONUNIT \
    DBF_DATE_LAST_UPDATE DataType RepresentationType LAYER_TYPE SourceBandIndex AREA_OR_POINT";

/// The name of an item in a [`Header`], unless it is harmless.
pub(crate) fn name(domain: Option<&str>, key: &str) -> Option<String> {
    let domain = domain.unwrap_or_default();
    let is_harmless = HARMLESS_DOMAINS.contains(&domain)
        || key.starts_with("STATISTICS_")
        || HARMLESS_KEYS.split_whitespace().any(|harmless| harmless == key);
    (!is_harmless)
        .then(|| if domain.is_empty() { format!("metadata {key}") } else { format!("metadata {domain}:{key}") })
}

/// The names and values of all that counts in a `Metadata` element.
pub(crate) fn items(list: Node) -> impl Iterator<Item = (String, String)> {
    list.children().filter(Node::is_element).filter_map(move |item| {
        let key = item.attribute("key");
        let value =
            if key.is_some() { item.text().unwrap_or_default().to_owned() } else { crate::digest::xml_content(item) };
        Some((name(list.attribute("domain"), key.unwrap_or(item.tag_name().name()))?, value))
    })
}

/// States GDAL's own document item by item, and any other as a whole. `suffix` says what it is about.
pub(crate) fn state_document(text: &str, suffix: &str, header: &mut Header) {
    let document = Document::parse(text).ok();
    match document.as_ref().map(|document| (document.root_element(), document.root_element().tag_name().name())) {
        Some((root, "GDALMultiDomainMetadata")) => {
            root.children().flat_map(items).for_each(|(name, value)| header.state(name + suffix, value.as_str()));
        }
        // How coordinates were rounded shows in themselves.
        Some((_, "CoordinatePrecision")) => {}
        _ => header.state_bytes(format!("the metadata{suffix}"), text.as_bytes()),
    }
}

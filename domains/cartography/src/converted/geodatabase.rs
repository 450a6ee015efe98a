//! File Geodatabase: GDAL converts its tables and their domains. Its catalogue defines all else that it holds.

use std::path::Path;

use imvar_engine::Header;
use rusqlite::Connection;

use super::{Foreign, Result};

const ITEMS: &str = "SELECT Name, Definition FROM GDB_Items WHERE Definition != '' ORDER BY Name";
/// The kinds of item that are converted, or only hold others.
const CONVERTED: [&str; 6] =
    ["DEWorkspace", "DEFeatureDataset", "DEFeatureClassInfo", "DETableInfo", "GPCodedValueDomain2", "GPRangeDomain2"];
/// What the definition of a table says of the meaning of its values. The rest of it is how they are stored.
const RULES: [&str; 4] = ["Subtypes", "SubtypeFieldName", "AttributeRules", "FieldGroups"];

pub(super) fn account(source: &Path, header: &mut Header) -> Result<()> {
    let catalogue = Foreign::Geodatabase.ogr2ogr(&["GDB_Items"]).convert(source)?;
    let file = Connection::open(&catalogue.path)?;
    for item in file.prepare(ITEMS)?.query_map([], |row| <(String, String)>::try_from(row))? {
        let (name, definition) = item?;
        let definition = roxmltree::Document::parse(&definition)?;
        let root = definition.root_element();
        let is_converted = CONVERTED.contains(&root.tag_name().name());
        // An item's number depends on the order in which they were made.
        let counts = |part: &str| if is_converted { RULES.contains(&part) } else { !["", "DSID"].contains(&part) };
        for part in root.children().filter(|part| counts(part.tag_name().name())) {
            let content = crate::digest::xml_content(part);
            if !content.is_empty() {
                header.state_bytes(format!("{} of {name}", part.tag_name().name()), content.as_bytes());
            }
        }
    }
    Ok(())
}

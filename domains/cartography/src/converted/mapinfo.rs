//! MapInfo: each feature has a pen, a brush, a symbol or the words of a label, which a GeoPackage has no place for.

use std::collections::{BTreeMap, BTreeSet};

use imvar_engine::Header;

use super::ledger::{Arrived, Ledger};

/// `listing` has every feature, as `ogrinfo` prints it.
pub(super) fn account(listing: &[u8], header: &mut Header) {
    let lines = || listing.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    // The text is in the file's own encoding.
    let style = |line: &[u8]| Some(line.strip_prefix(b"Style = ")?.escape_ascii().to_string());
    let mut styles = BTreeMap::<String, BTreeSet<String>>::new();
    lines().filter_map(style).for_each(|style| _ = styles.entry(tool(&style).to_owned()).or_default().insert(style));

    let mut ledger = Ledger::default();
    for line in lines() {
        match style(line) {
            // A style that all points, all lines or all areas have tells none from another.
            Some(style) if tool(&style) != "LABEL" && styles[tool(&style)].len() == 1 => {}
            Some(style) => ledger.value("style", &style),
            None if line.starts_with(b"OGRFeature(") => {
                ledger.end_feature();
                ledger.begin_feature();
            }
            None if line.contains(&b'=') => ledger.converted_value(line),
            None => ledger.geometry(line),
        }
    }
    ledger.state_losses(Arrived::default(), header);
}

/// `SYMBOL`, `PEN`, `BRUSH` or `LABEL`.
fn tool(style: &str) -> &str {
    style.split('(').next().unwrap_or(style)
}

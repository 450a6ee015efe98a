//! The data of one case: its findings, and what is needed to draw its two scenes.

mod map;
mod sheet;
mod slices;

use imvar_api::Space;
use imvar_engine::{Case, Finding, Verdict, Versions};
use serde::Serialize;

use super::{Key, call};

#[derive(Serialize)]
struct Detail<'c> {
    key: &'c Key,
    findings: Vec<&'c Finding>,
    error: Option<&'c str>,
    #[serde(flatten)]
    sheet: sheet::Sheet<'c>,
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<map::Map<'c>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scan: Option<slices::Scan>,
}

/// A case that cannot be drawn still shows its findings, with the reason.
pub(super) fn script(key: &Key, case: &Case, versions: impl FnOnce() -> Result<Versions, String>) -> String {
    let versions =
        if case.verdict == Verdict::Error { Err(case.error.clone().unwrap_or_default()) } else { versions() };
    let (findings, error) = (case.findings.iter().collect(), versions.as_ref().err().map(String::as_str));
    let mut detail = Detail { key, findings, error, sheet: sheet::Sheet::default(), map: None, scan: None };
    if let Ok(versions) = &versions {
        let comparison = versions.comparison();
        match comparison.baseline().space() {
            Space::GLOBE => {
                detail.map = Some(map::Map::new(case, &comparison));
                // Those of the features go with the features.
                detail.findings.retain(|finding| finding.index.is_none() || case.objects.is_empty());
            }
            Space::VOXELS => detail.scan = slices::Scan::new(case, versions),
            _ => detail.sheet = sheet::Sheet::new(case, &comparison, versions.rest()),
        }
    }
    call("showDetail", &detail)
}

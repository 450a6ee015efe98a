//! The data of one case: its findings, and what is needed to draw its two scenes.

mod map;
mod packing;
mod picture;
mod scan;
mod sheet;

use imvar_api::Space;
use imvar_engine::{Case, Finding, Verdict, Versions};
use scan::Stack;
use serde::Serialize;

use super::{Key, call};
use crate::Plot;

#[derive(Serialize)]
struct Detail<'c> {
    key: &'c Key,
    findings: Vec<&'c Finding>,
    error: Option<&'c str>,
    plots: &'c [Plot],
    #[serde(flatten)]
    sheet: sheet::Sheet<'c>,
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<map::Map<'c>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scan: Option<scan::Scan<'c>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<picture::Picture<'c>>,
}

/// What a case is drawn from.
pub(super) enum Drawing {
    /// Why it cannot be drawn. The case still shows its findings.
    Failed(String),
    Paths(Box<Versions>),
    /// `None` if neither version has a region.
    Voxels(Option<Box<Stack>>),
}

impl Drawing {
    pub(super) fn new(case: &Case, versions: impl FnOnce() -> Result<Versions, String>) -> Self {
        if case.verdict == Verdict::Error {
            return Self::Failed(case.error.clone().unwrap_or_default());
        }
        match versions() {
            Ok(it) if it.comparison().baseline().space() == Space::VOXELS => {
                Self::Voxels(Stack::new(case, it).map(Box::new))
            }
            Ok(versions) => Self::Paths(Box::new(versions)),
            Err(why) => Self::Failed(why),
        }
    }

    pub(super) fn script(&self, key: &Key, case: &Case, plots: &[Plot]) -> String {
        let findings = case.findings.iter().collect();
        let mut detail = Detail {
            key,
            findings,
            error: None,
            plots,
            sheet: sheet::Sheet::default(),
            map: None,
            scan: None,
            picture: None,
        };
        match self {
            Self::Failed(why) => detail.error = Some(why),
            Self::Voxels(stack) => detail.scan = stack.as_deref().map(Stack::scan),
            Self::Paths(versions) if versions.comparison().baseline().space() == Space::GLOBE => {
                detail.map = Some(map::Map::new(case, &versions.comparison()));
                // Those of the features go with the features.
                detail.findings.retain(|finding| finding.index.is_none());
            }
            Self::Paths(versions) if versions.comparison().baseline().space() == Space::PIXELS => {
                detail.picture = Some(picture::Picture::new(versions));
            }
            Self::Paths(versions) => detail.sheet = sheet::Sheet::new(case, &versions.comparison(), versions.rest()),
        }
        call("showDetail", &detail)
    }

    /// The slices of a scan, which have scripts of their own.
    pub(super) fn slices(&self) -> Vec<u32> {
        self.stack().map(Stack::indices).unwrap_or_default()
    }

    pub(super) fn slice_script(&self, key: &Key, index: u32) -> Option<String> {
        Some(call("showSlice", &(key, self.stack()?.slice(index)?)))
    }

    fn stack(&self) -> Option<&Stack> {
        if let Self::Voxels(stack) = self { stack.as_deref() } else { None }
    }
}

//! Results as pages: a folder that opens from disk, or the same from a local server on which to decide.
//!
//! The overview is one script. Each flagged case is a script of its own, which the page loads when it is needed; a
//! page that is opened from disk may load scripts, but may not fetch. No user's file is ever part of a page: pictures
//! are drawn from scenes or encoded anew, and text goes in as text.

mod cohort;
mod detail;
mod overview;
mod search;
mod server;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

pub use imvar_engine::Action;
use imvar_engine::{Case, Verdict, Versions};
use rayon::prelude::*;
use serde::Serialize;
pub use server::{Decision, ReviewStore, Server, Shown};

use self::detail::Drawing;
use crate::Report;
pub use crate::standing::Standing;

const PAGE: &str = "index.html";
const OVERVIEW: &str = "results.js";
const WORDS: &str = "imvar-words.js";
const CASES: &str = "cases";

/// Each file that is the same for every report: its name, its type and its content.
const ASSETS: [(&str, &str, &str); 3] = [
    (PAGE, "text/html", include_str!("../../page/index.html")),
    (
        "imvar.css",
        "text/css",
        concat!(
            include_str!("../../page/style.css"),
            include_str!("../../page/layout.css"),
            include_str!("../../page/pictures.css"),
            include_str!("../../page/patches.css"),
            include_str!("../../page/narrow.css")
        ),
    ),
    (
        "imvar.js",
        "text/javascript",
        concat!(
            "'use strict';\n",
            include_str!("../../page/dom.js"),
            include_str!("../../page/memory.js"),
            include_str!("../../page/address.js"),
            include_str!("../../page/data.js"),
            include_str!("../../page/search.js"),
            include_str!("../../page/boxes.js"),
            include_str!("../../page/viewer.js"),
            include_str!("../../page/steering.js"),
            include_str!("../../page/labels.js"),
            include_str!("../../page/annotations.js"),
            include_str!("../../page/legend.js"),
            include_str!("../../page/pictures.js"),
            include_str!("../../page/notices.js"),
            include_str!("../../page/decisions.js"),
            include_str!("../../page/charts.js"),
            include_str!("../../page/plots.js"),
            include_str!("../../page/cases.js"),
            include_str!("../../page/cohort.js"),
            include_str!("../../page/overview.js"),
            include_str!("../../page/steps.js"),
            include_str!("../../page/globe.js"),
            include_str!("../../page/atlas.js"),
            include_str!("../../page/feature.js"),
            include_str!("../../page/map.js"),
            include_str!("../../page/contours.js"),
            include_str!("../../page/windows.js"),
            include_str!("../../page/scan.js"),
            include_str!("../../page/patches.js"),
            include_str!("../../page/case.js"),
            include_str!("../../page/main.js"),
        ),
    ),
];

/// Writes a report into a folder, in place of any earlier one, and returns the page to open. `versions` reads a
/// flagged case again, for drawing.
pub fn write(
    folder: &Path,
    report: &Report,
    versions: impl Fn(&Case) -> Result<Versions, String> + Sync,
) -> io::Result<PathBuf> {
    clear(folder)?;
    fs::create_dir_all(folder.join(CASES))?;
    for (name, _, content) in ASSETS {
        fs::write(folder.join(name), content)?;
    }
    fs::write(folder.join(OVERVIEW), overview::script(report, None))?;
    let flagged = report.cases.iter().filter(|case| case.verdict != Verdict::Pass);
    let drawn: Vec<_> =
        flagged.chain(cohort::worst_that_pass(report)).map(|case| (Key::of(&case.name, ""), case)).collect();
    fs::write(folder.join(WORDS), search::script(drawn.iter().map(|(key, case)| (key, *case))))?;
    drawn.par_iter().try_for_each(|(key, case)| {
        let drawing = Drawing::new(case, || versions(case));
        let plots = report.plots.as_ref().and_then(|plots| plots.get(&case.name)).map_or(&[][..], Vec::as_slice);
        fs::write(folder.join(CASES).join(format!("{key}.js")), drawing.script(key, case, plots))?;
        // One after the other: a thread that waited for others would take up a further scan in the meantime.
        drawing.slices().into_iter().try_for_each(|index| {
            let script = drawing.slice_script(key, index).unwrap_or_default();
            fs::write(folder.join(CASES).join(format!("{key}-{index}.js")), script)
        })
    })?;
    Ok(folder.join(PAGE))
}

/// Makes a report's folder. It refuses one in which a report would write over anything but an earlier report.
pub fn prepare(folder: &Path) -> io::Result<()> {
    let is_report = ["imvar.js", "imvar.css"].iter().any(|name| folder.join(name).is_file());
    match [PAGE, OVERVIEW, CASES].into_iter().find(|name| !is_report && folder.join(name).exists()) {
        Some(name) => Err(io::Error::new(
            ErrorKind::AlreadyExists,
            format!("its `{name}` is no part of a report. Choose another folder."),
        )),
        None => fs::create_dir_all(folder),
    }
}

/// Takes away an earlier report's cases, which may show people who have been forgotten since.
fn clear(folder: &Path) -> io::Result<()> {
    prepare(folder)?;
    let mut earlier = fs::read_dir(folder.join(CASES)).into_iter().flatten();
    earlier.try_for_each(|entry| {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "js") { fs::remove_file(path) } else { Ok(()) }
    })
}

/// Names the script of a case's result without naming its person.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct Key(String);

impl Key {
    fn of(case: &str, version: &str) -> Self {
        const DIGITS: usize = 16;
        let result = version.split('~').next().unwrap_or_default();
        Self(blake3::hash(format!("{case}\0{result}").as_bytes()).to_hex()[..DIGITS].to_owned())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A script that hands data to a function of the page.
fn call(function: &str, data: &impl Serialize) -> String {
    let json = serde_json::to_string(data).expect("results have only strings for keys");
    // A script file needs no escaping. This keeps it harmless to a tool that pastes it into a page.
    format!("{function}({});\n", json.replace('<', "\\u003c"))
}

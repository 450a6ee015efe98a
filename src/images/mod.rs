//! What is done with images that lie in files and folders, outside any suite.

mod cohort;
mod compare;
mod examine;
mod file_types;
mod folder;
mod profiles;
mod series;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use compare::{Compared, compare};
pub use examine::{Examined, check, measure, show, show_against};
use imvar_engine::{Clause, Listing, Usage};
pub use profiles::Profiles;
use rayon::prelude::*;
pub use series::{Series, measure_series};

/// How images are found and judged.
#[non_exhaustive]
pub struct Options {
    /// A built-in profile's name, or a TOML file. Without one, each file type has its own.
    pub profile: Option<String>,
    /// Each is `KEY=VALUE`, for a dotted key of the profile.
    pub settings: Vec<String>,
    /// Globs for what to pass over in a folder: the name of a file or folder, or its path from the folder.
    pub skip: Vec<String>,
    /// Which objects a compared case lists.
    pub listing: Listing,
    /// Whether a comparison gathers the [table](imvar_report::Report::cohort) of its scans' regions.
    pub tabulates: bool,
    /// Is told, as each image is done, how many are done and how many there are.
    pub on_progress: Box<dyn Fn(usize, usize) + Send + Sync>,
}

impl Default for Options {
    fn default() -> Self {
        let on_progress = Box::new(|_, _| {});
        Self {
            profile: None,
            settings: Vec::new(),
            skip: Vec::new(),
            listing: Listing::Differing,
            tabulates: false,
            on_progress,
        }
    }
}

impl Options {
    /// Keeps the order of the jobs.
    fn in_parallel<J: Sync, R: Send>(&self, jobs: &[J], work: impl Fn(&J) -> R + Sync + Send) -> Vec<R> {
        let done = AtomicUsize::new(0);
        let counted = |job| {
            let result = work(job);
            (self.on_progress)(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
            result
        };
        jobs.par_iter().map(counted).collect()
    }
}

/// A rule may well be for other images than these, so only a whole suite can show that one is idle.
fn idle_patterns(usage: &Usage) -> Vec<Clause> {
    usage.idle().filter(|clause| !matches!(clause, Clause::Rule { .. })).cloned().collect()
}

/// Results repeat an image's name.
fn refuse_password(image: &std::path::Path) -> anyhow::Result<()> {
    imvar_engine::passwords::refuse(&image.to_string_lossy()).map_err(anyhow::Error::msg)
}

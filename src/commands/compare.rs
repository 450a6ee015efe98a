use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use imvar_engine::files::{self, Sides};
use imvar_engine::{Case, Catalog, Listing};
use imvar_report::{Report, json, text};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

use crate::images;
use crate::output::{self, Exit, Format};
use crate::profiles::{ProfileArgs, Profiles};

/// Compare two images, or two folders of images matched by relative path
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar compare accepted/ generated/ --set plugins.shape.deviation_mm.max=1")]
pub(super) struct Compare {
    /// The accepted image, or a folder of them
    baseline: PathBuf,

    /// The image under test, or a folder of them
    candidate: PathBuf,

    /// List the cases and objects that did not change, too
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    profile: ProfileArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// A case's name, and the full paths of its images.
struct Job(String, Sides);

impl Compare {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let mut profiles = Profiles::new(catalog, &self.profile)?;
        let jobs = self.jobs(&profiles)?;
        profiles.prepare(jobs.iter().map(|Job(_, sides)| sides.path()))?;

        let listing = if self.all { Listing::All } else { Listing::Differing };
        let judged = jobs.par_iter().progress_with(output::progress(jobs.len()));
        let report = Report::new(judged.map(|job| job.judge(&profiles, listing)).collect(), profiles.bands());

        report.cases().iter().filter_map(|case| case.error.as_ref()).for_each(output::error);
        output::print(|out| match self.format {
            Format::Text => text::report(out, &report, listing),
            Format::Json => json::report(out, &report),
        })?;
        Ok(report.verdict().into())
    }

    fn jobs(&self, profiles: &Profiles) -> anyhow::Result<Vec<Job>> {
        let Self { baseline, candidate, .. } = self;
        match [baseline, candidate].map(|path| images::is_collection(path, profiles)) {
            [false, false] => {
                let name = candidate.file_name().map_or(candidate.as_path(), Path::new);
                Ok(vec![Job(case_name(name), Sides::Both(baseline.clone(), candidate.clone()))])
            }
            [true, true] => {
                let matched = files::match_up(images::under(baseline, profiles), images::under(candidate, profiles));
                ensure!(
                    !matched.is_empty(),
                    "there are no images in {} or {}",
                    baseline.display(),
                    candidate.display()
                );
                Ok(matched.into_iter().map(|sides| self.job(sides)).collect())
            }
            _ => {
                for path in [baseline, candidate] {
                    path.metadata().with_context(|| format!("{}: cannot be read", path.display()))?;
                }
                bail!("give two images or two folders, not one of each")
            }
        }
    }

    fn job(&self, relative: Sides) -> Job {
        let name = case_name(relative.path());
        let sides = match relative {
            Sides::Both(baseline, candidate) => {
                Sides::Both(self.baseline.join(baseline), self.candidate.join(candidate))
            }
            Sides::Baseline(baseline) => Sides::Baseline(self.baseline.join(baseline)),
            Sides::Candidate(candidate) => Sides::Candidate(self.candidate.join(candidate)),
        };
        Job(name, sides)
    }
}

impl Job {
    fn judge(&self, profiles: &Profiles, listing: Listing) -> Case {
        let Self(name, sides) = self;
        match (profiles.of(sides.path()), sides) {
            (Err(error), _) => Case::failed(name, error),
            (Ok(profile), Sides::Both(baseline, candidate)) => profile.compare(name, baseline, candidate, listing),
            (Ok(profile), Sides::Candidate(candidate)) => profile.introduce(name, candidate),
            (Ok(_), Sides::Baseline(_)) => Case::missing(name),
        }
    }
}

/// With forward slashes on every system, so that reports agree.
fn case_name(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

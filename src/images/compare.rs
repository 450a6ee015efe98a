//! Compares two images, or two folders.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, bail, ensure};
use imvar_api::Space;
use imvar_engine::files::{self, Sides};
use imvar_engine::{Case, Catalog, Clause, Listing, Status, Usage, Verdict, Versions};
use imvar_report::{PassedOver, Reason, Report};
use rayon::iter::Either;
use rayon::prelude::*;

use super::file_types::FileType;
use super::folder::{Contents, Skip, is_collection};
use super::{Options, Profiles, cohort, idle_patterns};

/// What [`compare`] found.
pub struct Compared<'c> {
    /// The cases, their groups, and the files that were passed over.
    pub report: Report,
    /// The patterns of the profile's `[objects]` that match in no image.
    pub idle: Vec<Clause>,
    profiles: Profiles<'c>,
    /// In the order of their names.
    jobs: Vec<Job>,
}

/// A case's name, and the full paths of its images.
struct Job(String, Sides);

/// What there is to compare.
#[derive(Default)]
struct Matched {
    jobs: Vec<Job>,
    /// A case for each file that changed and is not read.
    unread: Vec<Case>,
    passed_over: BTreeSet<PassedOver>,
}

/// Compares two images, or two folders of images matched by relative path.
///
/// In folders, a file that is not read is compared byte for byte. If it differs it needs review, or is an error if it is
/// known to be an image.
pub fn compare<'c>(
    catalog: &'c Catalog,
    baseline: impl AsRef<Path>,
    candidate: impl AsRef<Path>,
    options: &Options,
) -> anyhow::Result<Compared<'c>> {
    for image in [baseline.as_ref(), candidate.as_ref()] {
        super::refuse_password(image)?;
    }
    let (mut profiles, skip) = (Profiles::new(catalog, options)?, Skip::new(&options.skip)?);
    let Matched { mut jobs, unread, passed_over } =
        match_paths([baseline.as_ref(), candidate.as_ref()], &profiles, &skip)?;
    profiles.prepare(jobs.iter().map(|Job(_, sides)| sides.path()))?;
    jobs.sort_unstable_by(|a, b| a.0.cmp(&b.0));

    let usage = Mutex::new(Usage::default());
    let judged = options.in_parallel(&jobs, |job| {
        let scans = profiles.of(job.1.path()).ok().filter(|it| options.tabulates && it.space() == Space::VOXELS);
        let mut case = job.judge(&profiles, if scans.is_some() { Listing::All } else { options.listing });
        #[cfg(feature = "picture")]
        if let Sides::Both(baseline, candidate) = &job.1 {
            profiles.advise_on(&mut case, [baseline, candidate]);
        }
        let rows = scans.map(|profile| cohort::rows(&case, &job.1, profile));
        case.objects.retain(|object| options.listing == Listing::All || object.status != Status::Unchanged);
        usage.lock().unwrap_or_else(PoisonError::into_inner).add(&std::mem::take(&mut case.usage));
        (case, rows.unwrap_or_default())
    });
    let (mut cases, rows): (Vec<_>, Vec<_>) = judged.into_iter().unzip();
    let idle = idle_patterns(&usage.into_inner().unwrap_or_else(PoisonError::into_inner));
    cases.extend(unread);
    let report = Report::new(cases, profiles.bands(), &HashMap::new()).passing_over(Vec::from_iter(passed_over));
    let report = report.with_cohort(rows.into_iter().collect());
    Ok(Compared { report, idle, profiles, jobs })
}

impl Compared<'_> {
    /// Reads one of its cases again, for drawing.
    pub fn versions(&self, case: &Case) -> Result<Versions, String> {
        let at = self.jobs.binary_search_by(|job| job.0.cmp(&case.name));
        let Job(_, sides) = &self.jobs[at.map_err(|_| "Its files were not read.")?];
        let profile = self.profiles.of(sides.path())?;
        match sides {
            Sides::Both(baseline, candidate) => profile.versions("", Some(baseline), Some(candidate)),
            Sides::Baseline(baseline) => profile.versions("", Some(baseline), None),
            Sides::Candidate(candidate) => profile.versions("", None, Some(candidate)),
        }
    }
}

fn match_paths(paths: [&Path; 2], profiles: &Profiles, skip: &Skip) -> anyhow::Result<Matched> {
    let [baseline, candidate] = paths;
    match paths.map(|path| is_collection(path, profiles)) {
        [false, false] => {
            let name = case_name(candidate.file_name().map_or(candidate, Path::new));
            let jobs = vec![Job(name, Sides::Both(baseline.to_owned(), candidate.to_owned()))];
            Ok(Matched { jobs, ..Matched::default() })
        }
        [true, true] => {
            let matched = match_folders(paths, paths.map(|folder| Contents::of(folder, profiles, skip)));
            ensure!(
                !matched.jobs.is_empty() || !matched.unread.is_empty(),
                "there are no images in {} or {} that can be read{}",
                baseline.display(),
                candidate.display(),
                if matched.passed_over.iter().any(|it| it.reason == Reason::Skipped) {
                    " and are not skipped"
                } else {
                    ""
                }
            );
            Ok(matched)
        }
        _ => {
            for path in paths {
                path.metadata().with_context(|| format!("{}: cannot be read", path.display()))?;
            }
            bail!("give two images or two folders, not one of each")
        }
    }
}

fn match_folders(folders: [&Path; 2], mut contents: [Contents; 2]) -> Matched {
    let mut by_type = BTreeMap::<_, [Vec<PathBuf>; 2]>::new();
    for side in 0..2 {
        let opposite: HashSet<_> = contents[1 - side].images.iter().collect();
        // A mask that is now saved in colour is still one case.
        let (images, unread): (Vec<_>, Vec<_>) =
            contents[side].unread.iter().cloned().partition(|(file, _)| opposite.contains(file));
        contents[side].images.extend(images.into_iter().map(|(file, _)| file));
        unread.into_iter().for_each(|(file, file_type)| by_type.entry(file_type).or_default()[side].push(file));
    }
    let excused = contents.iter().flat_map(|side| &side.excused);
    let mut passed_over: BTreeSet<_> = excused.map(|(file, why)| PassedOver::new(case_name(file), *why)).collect();
    let jobs = |[baselines, candidates]: [Vec<PathBuf>; 2]| {
        files::match_up(baselines, candidates).into_iter().map(move |sides| Job::new(folders, sides))
    };
    let unread = by_type.into_iter().flat_map(|(file_type, files)| jobs(files).map(move |job| (job, file_type)));
    let (identical, unread): (Vec<_>, Vec<_>) =
        unread.collect::<Vec<_>>().into_par_iter().partition_map(|(job, file_type)| job.judge_by_bytes(file_type));
    passed_over.extend(identical);
    Matched { jobs: jobs(contents.map(|it| it.images)).collect(), unread, passed_over }
}

impl Job {
    fn new([baselines, candidates]: [&Path; 2], relative: Sides) -> Self {
        let name = case_name(relative.path());
        let sides = match relative {
            Sides::Both(baseline, candidate) => Sides::Both(baselines.join(baseline), candidates.join(candidate)),
            Sides::Baseline(baseline) => Sides::Baseline(baselines.join(baseline)),
            Sides::Candidate(candidate) => Sides::Candidate(candidates.join(candidate)),
        };
        Self(name, sides)
    }

    fn judge(&self, profiles: &Profiles, listing: Listing) -> Case {
        let Self(name, sides) = self;
        match (profiles.of(sides.path()), sides) {
            (Err(error), _) => Case::failed(name, error),
            (Ok(profile), Sides::Both(baseline, candidate)) => profile.compare(name, baseline, candidate, listing),
            (Ok(profile), Sides::Candidate(candidate)) => profile.introduce(name, candidate),
            (Ok(_), Sides::Baseline(_)) => Case::missing(name),
        }
    }

    fn judge_by_bytes(self, file_type: Option<FileType>) -> Either<PassedOver, Case> {
        let Self(name, sides) = self;
        let (file, change, case) = match &sides {
            Sides::Baseline(baseline) => (baseline, "it is in the baseline only", Case::missing(&name)),
            Sides::Candidate(candidate) => {
                let case = Case { name: name.clone(), verdict: Verdict::New, ..Case::default() };
                (candidate, "it is in the candidate only", case)
            }
            Sides::Both(baseline, candidate) => match digest(baseline).and_then(|old| Ok(old == digest(candidate)?)) {
                Ok(true) => {
                    let format = file_type.map(|file_type| file_type.format);
                    return Either::Left(PassedOver::new(name, Reason::Identical).in_format(format));
                }
                Ok(false) => (candidate, "it differs from its baseline", Case::with_other_bytes(&name)),
                Err(error) => return Either::Right(Case::failed(name, format!("{error:#}"))),
            },
        };
        Either::Right(file_type.map_or(case, |file_type| {
            let (file, refusal) = (file.display(), file_type.refusal());
            Case::failed(name, format!("{file}: {change}, and {refusal} To pass it over, use --skip."))
        }))
    }
}

fn digest(file: &Path) -> anyhow::Result<blake3::Hash> {
    let unreadable = || format!("{}: cannot be read", file.display());
    // To open a named pipe would wait for its writer.
    ensure!(file.is_file(), "{}: it is no regular file", file.display());
    let hash = |file| Ok(blake3::Hasher::new().update_reader(file)?.finalize());
    File::open(file).and_then(hash).with_context(unreadable)
}

/// With forward slashes on every system, so that reports agree.
fn case_name(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

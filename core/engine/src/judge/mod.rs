//! From images to verdicts: read, pair, measure, and hold each number against its limit.

mod comparison;
mod excerpt;
mod findings;
mod header;
mod ink;
mod moves;
mod ranges;
mod rest;
mod roster;
mod sampling;
mod single;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use imvar_api::abi::panic_message;
use imvar_api::{Comparison, Match, Scene, SceneBuilder};
use wildmatch::WildMatch;

use crate::converter::Readable;
use crate::outcome::own::{PAIRING, REST};
use crate::profile::step::Step;
use crate::{
    Case, Clause, Edits, Finding, Handle, Measured, Overlay, Phrase, Plate, Profile, Reader, RestChange, Sameness,
    Severity, Underlay, Usage, Verdict,
};

/// The two versions of a larger image are read at once.
pub const WORTH_A_THREAD_BYTES: u64 = 256 << 10;

/// Which objects a [`Case`] lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Those that were added, removed or modified.
    Differing,
    /// The unchanged ones too.
    All,
}

/// Two versions of an image, read and paired.
#[derive(Debug)]
pub struct Versions {
    baseline: Scene<'static>,
    candidate: Scene<'static>,
    matches: Vec<Match>,
    /// See [`Edits::unchanged`]. They are not among the matches.
    unchanged: Vec<[u32; 2]>,
    underlay: Underlay,
    plates: Vec<Plate>,
    rest: Vec<RestChange>,
    /// Whether those are all the changes of their ink.
    is_ink: bool,
    /// Whether their ink is the same, so that their objects were not looked for.
    has_stopped_short: bool,
}

impl Versions {
    fn new([baseline, candidate]: [Scene<'static>; 2], matches: Vec<Match>) -> Self {
        let (unchanged, underlay, plates, rest) = Default::default();
        Self {
            baseline,
            candidate,
            matches,
            unchanged,
            underlay,
            plates,
            rest,
            is_ink: false,
            has_stopped_short: false,
        }
    }

    /// The matches, with those of the unchanged pairs that have a wanted object of the candidate.
    fn matches_with(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Match> {
        let unchanged = self.unchanged.iter().map(|&[before, after]| Match::new(before as usize, after as usize));
        let wanted = unchanged.filter(|pair| is_wanted(pair.candidate()));
        let mut matches: Vec<_> = self.matches.iter().copied().chain(wanted).collect();
        if matches.len() > self.matches.len() {
            matches.sort_unstable_by_key(Match::baseline);
        }
        matches
    }

    /// The scenes and their pairs.
    pub fn comparison(&self) -> Comparison<'_> {
        Comparison::new(&self.baseline, &self.candidate, &self.matches)
    }

    /// The picture to draw them on, with all else that a page says of them.
    pub fn underlay(&self) -> &Underlay {
        &self.underlay
    }

    /// What a page shows of them, if they are pictures.
    pub fn plates(&self) -> &[Plate] {
        &self.plates
    }

    /// The changes in their ink, or in what belongs to no object, as [`Finding::leftover`] numbers them.
    pub fn rest(&self) -> &[RestChange] {
        &self.rest
    }

    /// Whether those are all the changes of their ink, and not only those outside their objects.
    pub fn is_ink(&self) -> bool {
        self.is_ink
    }
}

impl Profile<'_> {
    /// Measures an image. What [`check`](Self::check) would fail it for is among its findings as a note.
    pub fn measure(&self, image: &Path) -> Measured {
        with_notes_only(self.check(image))
    }

    /// Measures the images of one subject in the order of their dates, with the objects that the domain
    /// [follows](Reader::follow) through them. `None` if it follows none, so that each can be measured alone.
    pub fn measure_series(&self, images: &[&Path]) -> Option<Vec<Measured>> {
        let first = *images.first()?;
        self.reader.follow(&[])?;
        let files: Vec<_> = images.iter().map(|image| self.convert("", image)).collect();
        let paths: Vec<_> = files.iter().flatten().map(|file| file.path.as_path()).collect();
        let mut scenes = about(first, || Ok(self.reader.follow(&paths))).ok()??.into_iter();
        let measure = |(image, file): (&&Path, &Result<Readable, String>)| {
            let scene = match file {
                Ok(_) => scenes.next()?.map_err(|error| error.in_file(image)),
                Err(error) => Err(error.clone()),
            };
            Some(with_notes_only(self.check_read(image, scene)))
        };
        images.iter().zip(&files).map(measure).collect()
    }

    /// Measures an image and holds it against the limits that need no baseline.
    pub fn check(&self, image: &Path) -> Measured {
        self.check_case("", image)
    }

    fn check_case(&self, name: &str, image: &Path) -> Measured {
        if let Some(own) = self.alternative_for(image) {
            return own.check_case(name, image);
        }
        self.check_read(image, self.scene(name, image))
    }

    fn check_read(&self, image: &Path, scene: Result<Scene, String>) -> Measured {
        let path = image.display().to_string();
        match scene.and_then(|scene| self.check_scene(image, &scene)) {
            Ok(measured) => Measured { path, ..measured },
            Err(error) => Measured::failed(path, error),
        }
    }

    /// Judges a candidate against its baseline.
    pub fn compare(&self, name: &str, baseline: &Path, candidate: &Path, listing: Listing) -> Case {
        if let Some(own) = self.alternative_for(baseline) {
            return own.compare(name, baseline, candidate, listing);
        }
        let excerpt = (listing == Listing::Differing).then(|| self.compare_unread(baseline, candidate)).flatten();
        match excerpt.map_or_else(|| self.compare_whole(name, baseline, candidate, listing), Ok) {
            Ok(case) => Case { name: name.to_owned(), ..case },
            Err(error) => Case::failed(name, error),
        }
    }

    /// Judges a candidate that has no baseline. It is new, with its defects as findings, unless it cannot be read.
    pub fn introduce(&self, name: &str, candidate: &Path) -> Case {
        let Measured { metrics, findings, usage, error, .. } = self.check_case(name, candidate);
        let new = Case { name: name.to_owned(), verdict: Verdict::New, metrics, findings, usage, ..Case::default() };
        error.map_or(new, |error| Case::failed(name, error))
    }

    /// Reads and pairs two versions as [`compare`](Self::compare) does, for drawing. One that is left out is empty.
    /// By the case's `name`, a profile [in a suite](Self::in_suite) finds the files that go with it.
    pub fn versions(&self, name: &str, baseline: Option<&Path>, candidate: Option<&Path>) -> Result<Versions, String> {
        if let Some(own) = baseline.or(candidate).and_then(|image| self.alternative_for(image)) {
            return own.versions(name, baseline, candidate);
        }
        let files = self.convert_both(name, [baseline, candidate])?;
        let shown = files.iter().flatten().last();
        let underlay = shown.and_then(|(image, file)| {
            about(image, || Ok(self.with_reader([file; 2], |it| it.underlay(&file.path)))).ok()
        });
        let versions = self.read_both(&files, Listing::All)?;
        let paths = files.each_ref().map(|file| file.as_ref().map(|(_, file)| file.path.as_path()));
        let plates = shown.map(|(image, _)| about(image, || Ok(self.reader.plates(paths, &versions.comparison()))));
        let plates = plates.transpose()?.unwrap_or_default();
        Ok(Versions { underlay: underlay.unwrap_or_default(), plates, ..versions })
    }

    /// Reads an image to show how it is read, with the names in it that this profile's `[reader]` could use.
    pub fn survey(&self, image: &Path) -> Result<(Scene<'static>, Vec<Handle>), String> {
        let file = self.convert("", image)?;
        about(image, || Ok(self.with_reader([&file; 2], |it| it.survey(&file.path))))?
            .map_err(|error| error.in_file(image))
    }

    fn compare_whole(&self, name: &str, baseline: &Path, candidate: &Path, listing: Listing) -> Result<Case, String> {
        let files = self.convert_both(name, [Some(baseline), Some(candidate)])?;
        let mut versions = self.read_both(&files, listing)?;
        if versions.has_stopped_short {
            // Any pattern may match what was not looked for.
            return Ok(Case { usage: self.usage_where(|_| true), ..comparison::of_same_ink(self, &versions.rest) });
        }
        let case = about(candidate, || {
            if !versions.unchanged.is_empty() {
                match self.compare_edits(&versions) {
                    Some(case) => return Ok(case),
                    None => versions.matches = versions.matches_with(|_| true),
                }
            }
            comparison::judge(self, &versions.comparison(), (&versions.rest, versions.is_ink), listing)
        })?;
        Ok(Case {
            usage: [&self.usage_by([&versions.baseline, &versions.candidate]), &case.usage].into_iter().collect(),
            ..case
        })
    }

    fn usage_by<const N: usize>(&self, scenes: [&Scene; N]) -> Usage {
        self.usage_where(|pattern| scenes.iter().flat_map(|it| it.objects()).any(|it| pattern.matches(it.name())))
    }

    fn usage_where(&self, is_matched: impl Fn(&WildMatch) -> bool) -> Usage {
        let mut usage = Usage::default();
        for pattern in self.steps.iter().flat_map(Step::object_patterns) {
            usage.enter(Clause::Objects(pattern.pattern()), is_matched(pattern));
        }
        usage
    }

    fn convert(&self, name: &str, image: &Path) -> Result<Readable, String> {
        let converter = self.converters.of(image);
        let mut file = converter
            .map_or_else(|| Ok(Readable::as_it_is(image)), |it| it.convert(image).map_err(|why| why.in_file(image)))?;
        if let Some((folder, name)) = self.suite.as_ref().zip(Path::new(name).file_name()) {
            file.place = folder.join(name);
        }
        Ok(file)
    }

    fn convert_both<'i>(&self, name: &str, images: [Option<&'i Path>; 2]) -> Result<[Option<Version<'i>>; 2], String> {
        both(images.map(|image| image.map(|image| Ok((image, self.convert(name, image)?))).transpose()))
    }

    fn with_reader<T>(&self, files: [&Readable; 2], read: impl FnOnce(&dyn Reader) -> T) -> T {
        let placed = self.reader.as_if_at(files.map(|file| file.place.as_path()));
        read(placed.as_deref().unwrap_or(&*self.reader))
    }

    fn read_scenes(&self, files: &[Option<Version>; 2]) -> Result<[Scene<'static>; 2], String> {
        if let [Some((baseline, before)), Some((candidate, after))] = files
            && let Some([old, new]) = about(candidate, || {
                Ok(self.with_reader([before, after], |it| it.read_together([&before.path, &after.path])))
            })?
        {
            return both([old.map_err(|error| error.in_file(baseline)), new.map_err(|error| error.in_file(candidate))]);
        }
        let empty = || Ok(self.empty_scene());
        let read = |side: usize| files[side].as_ref().map_or_else(empty, |(image, file)| self.read(image, file));
        let size = files[0].as_ref().and_then(|(_, file)| file.path.metadata().ok());
        let is_large = size.is_some_and(|it| it.len() > WORTH_A_THREAD_BYTES);
        both(if is_large { rayon::join(|| read(0), || read(1)).into() } else { [read(0), read(1)] })
    }

    fn read_both(&self, files: &[Option<Version>; 2], listing: Listing) -> Result<Versions, String> {
        let [Some((baseline, before)), Some((candidate, after))] = files else {
            return Ok(Versions::new(self.read_scenes(files)?, Vec::new()));
        };
        let enough = self.steps.iter().map(Step::content_with).min().filter(|_| listing == Listing::Differing);
        let enough = enough.unwrap_or(Sameness::None);
        let overlay = || Ok(self.with_reader([before, after], |it| it.overlay([&before.path, &after.path], enough)));
        match self.pairing.is_enabled.then(|| about(candidate, overlay)).transpose()?.flatten() {
            Some(Ok(Overlay::Laid { scenes, matches, changes })) => {
                return Ok(Versions { rest: changes, is_ink: true, ..Versions::new(*scenes, matches) });
            }
            Some(Ok(Overlay::Same(notes))) => {
                let none = Versions::new([(); 2].map(|()| self.empty_scene()), Vec::new());
                return Ok(Versions { rest: notes, is_ink: true, has_stopped_short: true, ..none });
            }
            Some(Err([old, new])) => {
                both(
                    [(old, baseline), (new, candidate)]
                        .map(|(error, image)| error.map_or(Ok(()), |it| Err(it.in_file(image)))),
                )?;
            }
            None => {}
        }
        let scenes = self.read_scenes(files)?;
        about(candidate, || {
            let mut versions = Versions::new(self.reader.reconcile(scenes)?, Vec::new());
            if self.pairing.is_enabled {
                if listing == Listing::Differing && self.ignores_unchanged() {
                    let Edits { matches, unchanged } = self.reader.pair_edits(&versions.baseline, &versions.candidate);
                    (versions.matches, versions.unchanged) = (matches, unchanged);
                } else {
                    versions.matches = self.reader.pair(&versions.baseline, &versions.candidate);
                }
                versions.rest = self.reader.compare_rest(&versions.comparison());
            }
            Ok(versions)
        })
    }

    fn empty_scene(&self) -> Scene<'static> {
        SceneBuilder::new(self.domain.space(), "").finish()
    }

    fn read(&self, image: &Path, file: &Readable) -> Result<Scene<'static>, String> {
        about(image, || Ok(self.with_reader([file; 2], |it| it.read(&file.path))))?
            .map_err(|error| error.in_file(image))
    }
}

fn with_notes_only(mut measured: Measured) -> Measured {
    measured.findings.iter_mut().for_each(|finding| finding.severity = Severity::Note);
    measured
}

/// An image, and the file that is read for it.
type Version<'i> = (&'i Path, Readable);

fn both<T>(results: [Result<T, String>; 2]) -> Result<[T; 2], String> {
    match results {
        [Ok(before), Ok(after)] => Ok([before, after]),
        [Err(first), Err(second)] if first != second => Err(format!("{first}\n{second}")),
        [Err(error), _] | [_, Err(error)] => Err(error),
    }
}

impl Case {
    /// A case whose baseline has no candidate.
    pub fn missing(name: &str) -> Self {
        Self::of_whole_file(name, PAIRING, "missing", "the file is missing from the candidate")
    }

    /// A case of two files that are no images, and differ.
    pub fn with_other_bytes(name: &str) -> Self {
        let words = "the file differs, and only its bytes are compared. To pass it over, use --skip";
        Self::of_whole_file(name, REST, "bytes_changed", words)
    }

    fn of_whole_file(name: &str, plugin: &str, metric: &str, words: &str) -> Self {
        let finding =
            Finding { plugin: plugin.to_owned(), metric: metric.to_owned(), value: 1.0, ..Finding::default() };
        let findings = vec![finding.saying(Phrase::new(words, &[]))];
        Self { name: name.to_owned(), verdict: Verdict::Review, findings, ..Self::default() }
    }
}

/// Puts the image's name to an error, and keeps a bug that one image sets off from ending the other cases.
fn about<T>(image: &Path, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|panic| Err(format!("imvar failed on it ({}). Please report this.", panic_message(&*panic))))
        .map_err(|error| format!("{}: {error}", image.display()))
}

//! Tests a plugin as its author should: on ordinary, empty and degenerate scenes, twice over, and against its claims.

mod degenerate;
mod samples;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use imvar_api::{Comparison, Harmless, Match, Readings, Scene, Space};
use samples::Sample;
use schemars::JsonSchema;
use serde::Serialize;

use crate::plugin::{Failure, FailureKind, Plugin};
use crate::profile::settings;
use crate::worker::command::Launch;
use crate::{Catalog, Description, Profile};

/// The scenes are tiny, so a call that takes this long will never end.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Rounding may move a number by this share of itself, or of one unit if it is smaller than that.
const ROUNDING: f64 = 1e-5;

/// One thing that was asked of a plugin.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Check {
    /// What should hold, such as "is deterministic".
    pub claim: String,
    /// Where it does not.
    pub faults: Vec<String>,
}

/// The plugin that is to be tested.
#[derive(Clone, Copy, Debug)]
pub enum Audited<'a> {
    /// A library, or a linked plugin by its name.
    Library(&'a Path),
    /// A program and its arguments, which start in the current folder.
    Command(&'a str, &'a [String]),
}

impl Audited<'_> {
    fn load(self, catalog: &Catalog) -> Result<Plugin, String> {
        match self {
            Self::Library(library) => match library.to_str().and_then(|name| catalog.linked(name)) {
                Some(linked) => Ok(linked.clone()),
                None => Plugin::load(catalog.launcher, library, TIMEOUT)
                    .map_err(|why| format!("{} cannot be loaded: {why}", library.display())),
            },
            Self::Command(program, arguments) => {
                let folder = std::env::current_dir().map_err(|error| error.to_string())?;
                Plugin::start(&Launch { program: program.to_owned(), arguments: arguments.to_vec(), folder }, TIMEOUT)
                    .map_err(|why| format!("the plugin cannot be loaded: {why}"))
            }
        }
    }
}

/// Tests a plugin with each `KEY=VALUE` of `sets` as a setting, also on some images. Each is read by the profile of its
/// file type. An error says why it could not be tested.
pub fn audit(
    catalog: &Catalog,
    audited: Audited,
    sets: &[String],
    images: &[PathBuf],
) -> Result<(Description, Vec<Check>), String> {
    // State is looked for here, under a claim of its own.
    let load = || {
        audited.load(catalog).map(|mut plugin| {
            plugin.state = None;
            plugin
        })
    };
    let plugin = load()?;
    let settings = settings::from_sets(&plugin.description, sets).map_err(|error| error.to_string())?;
    plugin.session("", &settings).configure().map_err(|failure| {
        format!("plugin `{}`: {}\nGive it settings with --set KEY=VALUE.", plugin.description.name, failure.why)
    })?;

    let mut audit = Audit { plugin: &plugin, settings: &settings, checks: Vec::new(), recorded: BTreeSet::new() };
    let spaces = [Space::PLANE, Space::GLOBE, Space::VOXELS, Space::PIXELS];
    for space in spaces.into_iter().filter(|space| plugin.description.spaces.contains(space)) {
        let sample = Sample::ordinary(space, None);
        let outcome = audit.run(&plugin, &sample);
        audit.survival("measures ordinary scenes", &format!("a {} scene", space.name()), outcome.as_ref().err());
        // The rest would only repeat that failure.
        let Ok(first) = outcome else { continue };
        audit.determinism(&sample, &first, &load()?);
        audit.awkward_scenes(space, &sample);
        for &change in &plugin.description.unmoved_by {
            audit.invariance(space, change, &sample, &first);
        }
    }
    for image in images {
        let sample = Sample::of_one(read(catalog, image, &plugin.description)?);
        let outcome = audit.run(&plugin, &sample);
        audit.survival("measures ordinary scenes", &image.display().to_string(), outcome.as_ref().err());
        if let Ok(first) = outcome {
            audit.determinism(&sample, &first, &load()?);
        }
    }
    if audit.checks.is_empty() {
        audit.note("measures ordinary scenes", Some("its SPACES name no kind of scene that imvar reads".to_owned()));
    }
    // Some built-in plugins wait for a raster, a graded sheet or a rule. Their own tests have those.
    if audit.checks[0].faults.is_empty() && !plugin.is_linked() {
        let fault = "it recorded nothing, so it would let every change pass. If it waits for a certain object or \
            setting, give it an image that has one with --on IMAGE, or the setting with --set KEY=VALUE.";
        audit.note("records something", audit.recorded.is_empty().then(|| fault.to_owned()));
        if plugin.is_command() && !audit.recorded.is_empty() {
            audit.every_metric();
        }
    }
    let checks = audit.checks;
    Ok((plugin.description, checks))
}

fn read(catalog: &Catalog, image: &Path, plugin: &Description) -> Result<Scene<'static>, String> {
    let name = catalog.default_profile(image).ok_or_else(|| format!("{}: its type is unknown.", image.display()))?;
    let (scene, _) = Profile::resolve(catalog, name, &[]).map_err(|error| error.to_string())?.survey(image)?;
    if plugin.spaces.contains(&scene.space()) {
        Ok(scene)
    } else {
        Err(format!("{}: `{}` is not among the plugin's spaces.", image.display(), scene.space().name()))
    }
}

/// What was recorded of the candidate, and of the comparison.
type Recorded = [Readings; 2];

struct Audit<'a> {
    plugin: &'a Plugin,
    settings: &'a str,
    checks: Vec<Check>,
    /// The metrics of all readings so far.
    recorded: BTreeSet<usize>,
}

impl Audit<'_> {
    fn run(&mut self, plugin: &Plugin, Sample { baseline, candidate, matches }: &Sample) -> Result<Recorded, Failure> {
        let mut session = plugin.session("", self.settings);
        let recorded = [session.measure(candidate)?, session.compare(&Comparison::new(baseline, candidate, matches))?];
        self.recorded.extend(recorded.iter().flat_map(Readings::iter).map(|reading| reading.metric()));
        Ok(recorded)
    }

    fn note(&mut self, claim: &str, fault: Option<String>) {
        match self.checks.iter_mut().find(|check| check.claim == claim) {
            Some(check) => check.faults.extend(fault.filter(|fault| !check.faults.contains(fault))),
            None => self.checks.push(Check { claim: claim.to_owned(), faults: Vec::from_iter(fault) }),
        }
    }

    fn survival(&mut self, claim: &str, what: &str, failure: Option<&Failure>) {
        let (not_finite, other): (Vec<_>, Vec<_>) =
            failure.into_iter().partition(|it| it.kind == FailureKind::NotFinite);
        for (claim, failures) in [(claim, other), ("gives finite numbers", not_finite)] {
            self.note(claim, failures.first().map(|failure| format!("on {what}: {}", failure.why)));
        }
    }

    /// State that outlives a call shows in the same process, and the time or a random seed in another.
    fn determinism(&mut self, sample: &Sample, first: &Recorded, fresh: &Plugin) {
        // The two then differ in what they saw first, which shows if that is remembered by name.
        let _ = self.run(fresh, &Sample::of_one(sample.baseline.clone()));
        let plugins = [self.plugin, fresh].repeat(4);
        let differs = |plugin| self.run(plugin, sample).ok().as_ref() != Some(first);
        let fault = "the same scene gave other readings. Look for a global, a clock, or the order of a hash table.";
        let is_fickle = plugins.into_iter().any(differs);
        self.note("is deterministic", is_fickle.then(|| fault.to_owned()));
    }

    fn every_metric(&mut self) {
        for (index, metric) in self.plugin.description.metrics.iter().enumerate() {
            let fault = format!(
                "it never recorded `{}`, so a limit on that would judge nothing. Record it, take it out, or give an \
                 image that has it with --on IMAGE.",
                metric.name
            );
            self.note("records every metric", (!self.recorded.contains(&index)).then_some(fault));
        }
    }

    fn awkward_scenes(&mut self, space: Space, ordinary: &Sample) {
        let (empty, full) = (&degenerate::empty(space), &ordinary.baseline);
        for (baseline, candidate) in [(empty, empty), (full, empty), (empty, full)] {
            let sample = Sample { baseline: baseline.clone(), candidate: candidate.clone(), matches: Vec::new() };
            let failure = self.run(self.plugin, &sample).err();
            self.survival("survives empty scenes", "a scene with no object", failure.as_ref());
        }
        for (what, odd) in &degenerate::all(space) {
            for (baseline, candidate) in [(odd, odd), (full, odd), (odd, full)] {
                let sample = Sample {
                    baseline: baseline.clone(),
                    candidate: candidate.clone(),
                    matches: vec![Match::new(0, 0)],
                };
                // To return an error is a fair answer to these.
                let failure = self.run(self.plugin, &sample).err().filter(|it| it.kind != FailureKind::Refused);
                self.survival("survives degenerate scenes", what, failure.as_ref());
            }
        }
    }

    fn invariance(&mut self, space: Space, change: Harmless, sample: &Sample, first: &Recorded) {
        let changed = Sample::ordinary(space, Some(change));
        let fault = match self.run(self.plugin, &changed) {
            Ok(second) => self.difference(&numbers(sample, first), &numbers(&changed, &second)),
            Err(failure) => Some(failure.why),
        };
        self.note(&format!("is unmoved by {}", change.name()), fault);
    }

    fn difference(&self, before: &Numbers, after: &Numbers) -> Option<String> {
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= ROUNDING * a.abs().max(1.0);
        before.keys().chain(after.keys()).find_map(|key| {
            let [old, new] = [before, after].map(|numbers| numbers.get(key).map_or(&[][..], Vec::as_slice));
            let metric = &self.plugin.description.metrics[key.0].name;
            (old.len() != new.len() || !old.iter().zip(new).all(is_close)).then(|| {
                format!("`{metric}` went from {old:?} to {new:?}. Mend that (in `compare`, by moving the candidate through the pair's `fit`), or take the claim back.")
            })
        })
    }
}

/// The sorted values of each metric, by the call and by the object's place in the baseline.
type Numbers = BTreeMap<(usize, usize, Option<usize>), Vec<f64>>;

fn numbers(sample: &Sample, recorded: &Recorded) -> Numbers {
    let mut numbers = Numbers::new();
    for (call, readings) in recorded.iter().enumerate() {
        for reading in readings.iter() {
            let in_baseline = |index| sample.matches.iter().position(|it| it.candidate() == index);
            let object = if call == 0 { reading.subject().and_then(in_baseline) } else { reading.subject() };
            numbers.entry((reading.metric(), call, object)).or_default().push(reading.value());
        }
    }
    numbers.values_mut().for_each(|values| values.sort_by(f64::total_cmp));
    numbers
}

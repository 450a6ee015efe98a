//! What a result was made from, and whether all of that is still so.
//!
//! A case is left out of a run only if all that it used is known, and unchanged. A result is kept by a run that is
//! resumed unless something has changed that it may have used.

mod files;
mod generator;
mod inventory;
mod moment;
mod named;
mod printed;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Not;
use std::path::{Component, Path};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;
use std::{env, fs};

use files::short;
pub use generator::Change;
use generator::CurrentGenerator;
use imvar_engine::{Profile, Verdict};
use imvar_trace::{Event, Kind, Trace, Tracing};
use inventory::Inventory;
use serde::{Deserialize, Serialize};

use crate::generator::Program;
use crate::profiles::values_digest;
use crate::{BuiltIn, Error, Result, StoredCase, Suite};

/// Stands for the hash of something that changed while it was in use. Nothing has it.
const UNSTEADY: &str = "changed in use";

/// By file, the parts that were used. An outside generator's file is one part, named by its hash.
pub(crate) type Sources = BTreeMap<String, Vec<String>>;

/// All that went into an outcome but the inputs and the baseline, which the outcome holds itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// A hash of the programs that are installed, and of the very text of the suite file and the profiles.
    setup: String,
    /// A hash of the model's profile with its libraries.
    settings: String,
    /// A hash of the generator's command and own files. Empty if nothing can be said for the generator.
    #[serde(default)]
    pub(crate) generator: String,
    /// A hash of the program that was started.
    #[serde(default)]
    program: String,
    /// The id of the inventory of the suite's files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    inventory: Option<String>,
    pub(crate) sources: Sources,
    /// Whether the generator may have used further files.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) is_partial: bool,
}

/// The suite's files as they are now.
pub(crate) struct CurrentSources<'s> {
    suite: &'s Suite,
    profile: &'s Profile<'s>,
    pub(crate) generator: CurrentGenerator<'s>,
    setup: OnceLock<Option<String>>,
    /// By model's stem.
    settings: Mutex<HashMap<String, String>>,
}

/// The files that a case is expected to use, which were looked at before its generator started.
pub(crate) struct Watch {
    named: BTreeSet<String>,
    since: Instant,
}

impl Watch {
    /// For a process that started earlier, and may have read its files then.
    pub(crate) fn back_to(self, started: Option<Instant>) -> Self {
        Self { since: started.map_or(self.since, |started| started.min(self.since)), ..self }
    }
}

impl<'s> CurrentSources<'s> {
    pub(crate) fn new(suite: &'s Suite, profile: &'s Profile<'s>, built_in: Option<BuiltIn>) -> Self {
        let mut generator = CurrentGenerator::new(suite, built_in);
        let profiles = profile.files().iter().filter(|file| file.extension().is_some_and(|own| own == "toml"));
        generator.settings_files.extend(profiles.cloned());
        Self { suite, profile, generator, setup: OnceLock::new(), settings: Mutex::default() }
    }

    /// Comes before any use from the threads of a pool, whose help it needs itself.
    pub(crate) fn prepare(&self) {
        self.generator.inventory();
    }

    /// Whether the generator and the profile would do to a case just what they did for its outcome.
    pub(crate) fn still_holds(&self, case: &StoredCase) -> bool {
        let is_known = case.provenance().is_some_and(|then| !then.is_partial && self.setup() == Some(&then.setup));
        is_known && self.change(case).is_none()
    }

    /// Whether a case has not passed with everything that it depends on as it is now.
    pub(crate) fn is_affected(&self, case: &StoredCase) -> bool {
        !case.was_good() || !self.still_holds(case)
    }

    /// What has changed that may have gone into a case's outcome.
    pub(crate) fn change(&self, case: &StoredCase) -> Option<Change> {
        let profile = (case.provenance()?.settings != self.settings(case.stem())).then_some(Change::Profile);
        self.generator.change(case).into_iter().chain(profile).min()
    }

    /// One of an outside generator's sources that is not as it was in another checkout.
    pub(crate) fn changed_from_elsewhere<'f>(&self, sources: &'f Sources) -> Option<&'f String> {
        self.suite.settings.generator.as_ref()?;
        sources
            .iter()
            .find(|(file, parts)| !self.generator.has(file, parts) && self.could_have(file))
            .map(|(file, _)| file)
    }

    /// Makes another checkout's provenance this one's, once the two are known to be of one state. Libraries and
    /// installed packages are each machine's own. `agreeing` are the [ids](Self::agreeing) of its inventories that are as
    /// good as this one's.
    pub(crate) fn adopt(&self, provenance: &mut Provenance, stem: &str, agreeing: &BTreeSet<String>) {
        let known = provenance.sources.len();
        provenance.sources.retain(|file, _| self.could_have(file));
        provenance.is_partial |= provenance.sources.len() < known;
        provenance.settings = self.settings(stem);
        if provenance.generator != UNSTEADY {
            provenance.generator = self.generator.digest();
        }
        provenance.program = self.generator.program_digest().unwrap_or_default();
        let agrees = provenance.inventory.as_ref().is_some_and(|id| agreeing.contains(id));
        provenance.inventory = self.inventory_id().filter(|_| agrees);
    }

    /// The ids of those of a shard's inventories in which no file differs from this checkout's. It fails if one does,
    /// unless the shard saw it change, as a generator's log does.
    pub(crate) fn agreeing<'p>(
        &self,
        shard: &Suite,
        all: impl Iterator<Item = &'p Provenance>,
    ) -> Result<BTreeSet<String>> {
        let mut agreeing = BTreeSet::new();
        for id in all.filter_map(|provenance| provenance.inventory.as_ref()).collect::<BTreeSet<_>>() {
            let Some(((here, _), there)) = self.generator.inventory().zip(Inventory::read(shard, id)) else { continue };
            let conflicts = here.conflicts_with(&there);
            if let Some(file) = conflicts.iter().find_map(|file| file.path.as_ref().filter(|_| !file.was_in_use)) {
                let advice = "Run the shard again with --resume, or list the file as `harmless` under [generator].";
                let problem = format!("`{}` has changed since the shard ran. {advice}", file.display());
                return Err(Error::invalid(shard.local.display(), problem));
            }
            agreeing.extend(conflicts.is_empty().then(|| id.clone()));
        }
        Ok(agreeing)
    }

    fn inventory_id(&self) -> Option<String> {
        self.generator.inventory().map(|(_, id)| id.clone())
    }

    /// Nothing can be told of a file in a folder that this checkout lacks, such as that of installed packages.
    fn could_have(&self, file: &str) -> bool {
        match Path::new(file).components().collect::<Vec<_>>()[..] {
            [Component::Normal(_)] => true,
            [Component::Normal(folder), ..] => self.suite.folder().join(folder).exists(),
            _ => self.suite.folder().join(file).exists(),
        }
    }

    /// Comes just before a case is generated.
    pub(crate) fn watch(&self, case: &StoredCase) -> Watch {
        let named = self.suite.named_by(&case.record);
        let expected = named.iter().chain(self.used_last_time(case)).map(Path::new);
        expected.chain(self.generator.watched_files()).for_each(|file| _ = self.generator.files.digest(file));
        Watch { named, since: Instant::now() }
    }

    /// The provenance of what the generator has just drawn for a case, with its trace at a priority.
    pub(crate) fn provenance(
        &self,
        case: &StoredCase,
        watch: Watch,
        trace: Option<&Trace>,
        priority: u32,
    ) -> Provenance {
        let since = Some(watch.since);
        let hashed = |file: String| {
            let digest = self
                .generator
                .files
                .digest(file.as_ref())
                .filter(|_| self.generator.files.has_stayed(file.as_ref(), since));
            (file, vec![digest.unwrap_or_else(|| UNSTEADY.to_owned())])
        };
        let (sources, is_whole) = match (&self.suite.settings.generator, trace) {
            // Any instrument may be the only one in its file.
            (Some(program), Some(trace)) if priority >= Tracing::VALUES => {
                let (used, is_whole) = self.traced_files(program, watch.named, trace);
                (used.into_iter().map(hashed).collect(), is_whole)
            }
            (Some(_), _) => {
                let earlier =
                    self.used_last_time(case).filter(|file| self.generator.files.digest(file.as_ref()).is_some());
                (earlier.cloned().chain(watch.named).map(hashed).collect(), self.still_holds(case))
            }
            (None, _) => {
                let earlier = || case.provenance().filter(|_| self.still_holds(case)).map(|it| it.sources.clone());
                match trace.and_then(entered_parts).or_else(earlier) {
                    Some(sources) => (sources, true),
                    None => (Sources::new(), false),
                }
            }
        };
        let is_steady = self.generator.watched_files().all(|file| self.generator.files.has_stayed(file, since));
        let is_partial =
            !is_whole || self.generator.own_files.iter().any(|file| self.generator.files.digest(file).is_none());
        // It takes a reading of imvar itself, and is of use only where a case might be left out.
        let setup = if is_partial { None } else { self.setup() };
        Provenance {
            setup: setup.cloned().unwrap_or_default(),
            settings: self.settings(case.stem()),
            generator: if is_steady { self.generator.digest() } else { UNSTEADY.to_owned() },
            program: self.generator.program_digest().unwrap_or_default(),
            inventory: self.inventory_id(),
            sources,
            is_partial,
        }
    }

    /// See [`Provenance::settings`].
    fn settings(&self, stem: &str) -> String {
        let digest = || short(self.hash_profile(stem).finalize());
        self.settings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(stem.to_owned())
            .or_insert_with(digest)
            .clone()
    }

    /// A hash of all that decides what is found in an image of a model.
    pub(crate) fn judge(&self, stem: &str) -> blake3::Hash {
        let imvar = env::current_exe().and_then(|file| file.metadata()).ok().map(|it| (it.len(), it.modified().ok()));
        self.hash_profile(stem).update(format!("{imvar:?}").as_bytes()).finalize()
    }

    fn hash_profile(&self, stem: &str) -> blake3::Hasher {
        let (profile, mut hasher) = (self.profile.variant(stem), blake3::Hasher::new());
        hasher.update(values_digest(profile).as_bytes());
        profile
            .libraries()
            .for_each(|file| _ = hasher.update(self.generator.files.digest(file).unwrap_or_default().as_bytes()));
        hasher
    }

    fn setup(&self) -> Option<&String> {
        let digest = || {
            let mut hasher = blake3::Hasher::new();
            // These were read before anything was watched.
            for file in [env::current_exe().ok()?, self.suite.file.clone()].iter().chain(self.profile.files()) {
                hasher.update(
                    self.generator
                        .files
                        .digest(file)
                        .filter(|_| self.generator.files.has_stayed(file, None))?
                        .as_bytes(),
                );
            }
            hasher.update(
                self.generator
                    .installed
                    .as_ref()
                    .and_then(|it| self.generator.files.digest(it))
                    .unwrap_or_default()
                    .as_bytes(),
            );
            Some(short(hasher.finalize()))
        };
        self.setup.get_or_init(digest).as_ref()
    }

    /// Of an outside generator, whether or not that outcome still holds.
    fn used_last_time<'c>(&self, case: &'c StoredCase) -> impl Iterator<Item = &'c String> {
        let provenance = case.latest.as_ref().and_then(|outcome| outcome.provenance.as_ref());
        provenance.filter(|_| self.generator.built_in.is_none()).into_iter().flat_map(|it| it.sources.keys())
    }

    /// The files that a case names and those in its trace, and whether that is all that the generator used.
    fn traced_files(&self, program: &Program, mut used: BTreeSet<String>, trace: &Trace) -> (BTreeSet<String>, bool) {
        let is_file = |name: &&str| self.suite.folder().join(name).is_file();
        let (found, elsewhere): (Vec<_>, Vec<_>) =
            trace.events.iter().map(Event::file).collect::<BTreeSet<_>>().into_iter().partition(is_file);
        used.extend(found.into_iter().map(str::to_owned));

        // A trace may call a file by the end of its path alone.
        let is_known =
            |name: &&str| used.iter().map(Path::new).chain(self.generator.watched_files()).any(|it| it.ends_with(name));
        let is_whole = program.files.is_some() || (!trace.events.is_empty() && elsewhere.iter().all(is_known));
        (used, is_whole)
    }
}

fn entered_parts(trace: &Trace) -> Option<Sources> {
    let mut sources = Sources::new();
    for event in trace.events.iter().filter(|event| event.kind == Kind::Source) {
        sources.entry(event.at.clone()).or_default().extend(Vec::<String>::deserialize(&event.value).ok()?);
    }
    (!sources.is_empty()).then_some(sources)
}

impl StoredCase {
    pub(crate) fn provenance(&self) -> Option<&Provenance> {
        self.outcome()?.provenance.as_ref()
    }

    /// Whether it passed or was accepted when it last ran.
    pub(crate) fn was_good(&self) -> bool {
        self.outcome().is_some_and(|outcome| match outcome.case.verdict {
            Verdict::Pass => true,
            Verdict::New | Verdict::Review => outcome.candidate.as_ref() == self.record.baseline(),
            Verdict::Error => false,
        })
    }

    /// Whether it passed, but with no telling which files the generator used.
    pub fn has_unknown_sources(&self) -> bool {
        self.was_good() && self.provenance().is_none_or(|provenance| provenance.is_partial)
    }
}

impl Suite {
    /// By model, the inputs of these cases that its scripts never name. Only of the built-in generator can that be told.
    pub fn unread_inputs<'c>(&self, cases: &'c [StoredCase]) -> HashMap<&'c str, BTreeSet<&'c str>> {
        let mut models = HashMap::<_, (BTreeSet<_>, BTreeSet<_>)>::new();
        for case in cases.iter().filter(|_| self.settings.generator.is_none()) {
            let Some(provenance) = case.provenance().filter(|it| !it.is_partial) else { continue };
            let (files, inputs) = models.entry(case.model()).or_default();
            files.extend(provenance.sources.keys());
            inputs.extend(case.inputs().keys().map(String::as_str));
        }
        let unread = |(model, (files, mut inputs)): (_, (BTreeSet<_>, BTreeSet<_>))| {
            let text: Option<String> =
                files.iter().map(|file| fs::read_to_string(self.folder().join(file)).ok()).collect();
            let text = text?.to_lowercase();
            inputs.retain(|name| !text.contains(&format!("\"{name}\"")));
            Some((model, inputs))
        };
        models.into_iter().filter_map(unread).collect()
    }

    /// Those of these cases that have not passed with everything that they depend on as it is now.
    pub fn affected(
        &self,
        mut cases: Vec<StoredCase>,
        profile: &Profile,
        built_in: Option<BuiltIn>,
    ) -> Vec<StoredCase> {
        let current = CurrentSources::new(self, profile, built_in);
        cases.retain(|case| current.is_affected(case));
        cases
    }
}

//! What a result was made from, and whether all of that is still so. Wherever there is doubt, the answer is `None`,
//! and the case is run.

mod files;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fs};

use files::Files;
use imvar_engine::{Profile, Verdict};
use imvar_trace::{Event, Kind, Trace, Tracing};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::generator::Program;
use crate::{BuiltIn, StoredCase, Suite};

/// All that went into an outcome but the inputs and the baseline, which the outcome holds itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// A hash of what all cases share: imvar, the suite file, the profile with its libraries, and the generator.
    setup: String,
    /// By file, the parts that the case used. An outside generator's file is one part, named by its hash.
    sources: BTreeMap<String, Vec<String>>,
}

/// The suite's files as they are now.
pub(crate) struct CurrentSources<'s> {
    suite: &'s Suite,
    profile: &'s Profile<'s>,
    built_in: Option<BuiltIn>,
    files: Files<'s>,
    /// The hash of what imvar has read once and for all.
    judge: OnceLock<Option<String>>,
    scripts: Mutex<HashMap<String, HashSet<String>>>,
}

impl<'s> CurrentSources<'s> {
    pub(crate) fn new(suite: &'s Suite, profile: &'s Profile<'s>, built_in: Option<BuiltIn>) -> Self {
        Self { suite, profile, built_in, files: Files::of(suite), judge: OnceLock::new(), scripts: Mutex::default() }
    }

    /// The provenance of a case's outcome, if the generator would go the same way again.
    pub(crate) fn still_holds<'c>(&self, case: &'c StoredCase) -> Option<&'c Provenance> {
        self.holding(case, || self.setup())
    }

    /// The provenance of what the generator has just drawn for a case, at a priority.
    pub(crate) fn provenance(
        &self,
        case: &StoredCase,
        trace: &Result<Trace, String>,
        priority: u32,
    ) -> Option<Provenance> {
        let trace = trace.as_ref().ok()?;
        let sources = match &self.suite.settings.generator {
            None if priority >= Tracing::BRANCHES => entered_parts(trace)?,
            // Any instrument may be the only one in its file.
            Some(program) if priority >= Tracing::VALUES => self.used_files(program, case, trace)?,
            _ => return self.still_holds(case).cloned(),
        };
        Some(Provenance { setup: self.setup()?, sources })
    }

    fn holding<'c>(&self, case: &'c StoredCase, setup: impl Fn() -> Option<String>) -> Option<&'c Provenance> {
        let provenance = case.outcome()?.provenance.as_ref()?;
        let is_whole = provenance.sources.iter().all(|(file, parts)| self.has(file, parts));
        (is_whole && setup()? == provenance.setup).then_some(provenance)
    }

    fn setup(&self) -> Option<String> {
        let judge = self.judge.get_or_init(|| {
            let own = [env::current_exe().ok()?, self.suite.file()];
            self.files.digest(own.iter().chain(self.profile.files()))
        });
        let program = self.suite.settings.generator.as_ref();
        let generator = self.files.digest(program.into_iter().flat_map(|it| it.own_files(self.suite.folder())))?;
        Some(format!("{}{generator}", judge.as_ref()?))
    }

    fn has(&self, file: &str, parts: &[String]) -> bool {
        let Some(built_in) = self.built_in.filter(|_| self.suite.settings.generator.is_none()) else {
            return self.files.digest([file]).is_some_and(|digest| parts == [digest]);
        };
        let mut scripts = self.scripts.lock().unwrap_or_else(PoisonError::into_inner);
        let survey = || (built_in.survey)(self.suite.folder(), file).unwrap_or_default().parts;
        let current = scripts.entry(file.to_owned()).or_insert_with(survey);
        parts.iter().all(|part| current.contains(part))
    }

    /// The model, the inputs that name a file, and the files in the trace.
    fn used_files(&self, program: &Program, case: &StoredCase, trace: &Trace) -> Option<BTreeMap<String, Vec<String>>> {
        let (folder, is_declared) = (self.suite.folder(), program.files.is_some());
        if trace.events.is_empty() && !is_declared {
            return None;
        }
        let is_file = |name: &&str| folder.join(name).is_file();
        let (mut used, elsewhere): (BTreeSet<_>, BTreeSet<_>) =
            trace.events.iter().map(Event::file).collect::<BTreeSet<_>>().into_iter().partition(is_file);
        used.extend(case.inputs().values().filter_map(Value::as_str).filter(is_file));
        used.extend(Some(case.model()).filter(|model| folder.join(model).exists()));

        // A trace may call a file by the end of its path alone.
        let known: Vec<_> = used.iter().map(PathBuf::from).chain(program.own_files(folder)).collect();
        if !is_declared && !elsewhere.iter().all(|name| known.iter().any(|path| path.ends_with(Path::new(name)))) {
            return None;
        }
        used.into_iter().map(|file| Some((file.to_owned(), vec![self.files.digest([file])?]))).collect()
    }
}

fn entered_parts(trace: &Trace) -> Option<BTreeMap<String, Vec<String>>> {
    let mut sources = BTreeMap::<_, Vec<_>>::new();
    for event in trace.events.iter().filter(|event| event.kind == Kind::Source) {
        sources.entry(event.at.clone()).or_default().extend(Vec::<String>::deserialize(&event.value).ok()?);
    }
    (!sources.is_empty()).then_some(sources)
}

impl StoredCase {
    /// Whether it passed or was accepted when it last ran.
    fn was_good(&self) -> bool {
        self.outcome().is_some_and(|outcome| match outcome.case.verdict {
            Verdict::Pass => true,
            Verdict::New | Verdict::Review => outcome.candidate.as_ref() == self.record.baseline(),
            Verdict::Error => false,
        })
    }

    /// Whether it passed, but with no telling which files the generator used.
    pub fn has_unknown_sources(&self) -> bool {
        self.was_good() && self.outcome().is_some_and(|outcome| outcome.provenance.is_none())
    }
}

impl Suite {
    /// By model, the inputs of these cases that its scripts never name. Only of the built-in generator can that be told.
    pub fn unread_inputs<'c>(&self, cases: &'c [StoredCase]) -> HashMap<&'c str, BTreeSet<&'c str>> {
        let mut models = HashMap::<_, (BTreeSet<_>, BTreeSet<_>)>::new();
        for case in cases.iter().filter(|_| self.settings.generator.is_none()) {
            let Some(provenance) = case.outcome().and_then(|outcome| outcome.provenance.as_ref()) else { continue };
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
        let (current, setup) = (CurrentSources::new(self, profile, built_in), OnceLock::new());
        let setup = || setup.get_or_init(|| current.setup()).clone();
        cases.retain(|case| !case.was_good() || current.holding(case, setup).is_none());
        cases
    }
}

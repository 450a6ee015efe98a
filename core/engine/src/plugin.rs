//! Calls a plugin, whether it is linked in or runs in workers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use imvar_api::abi::{self, Description, ModuleRef};
use imvar_api::{Comparison, Readings, Scene};

use crate::worker::command::{self, Launch};
use crate::worker::{Call, Launcher, Lease, StateCheck, library};

/// The keys of a plugin's table that are neither a metric nor a setting.
pub(crate) const OWN_KEYS: [&str; 4] = ["library", "enabled", "compare", "timeout_s"];
/// One more, in a table that has no `library`. A library may have a setting of this name.
pub(crate) const COMMAND: &str = "command";

#[derive(Clone)]
pub(crate) struct Plugin {
    code: Code,
    pub(crate) description: Description,
    /// Those that it is made of, unless it is linked in.
    pub(crate) files: Vec<PathBuf>,
    /// `None` if it has no workers, or is being audited.
    pub(crate) state: Option<Arc<StateCheck>>,
}

#[derive(Clone)]
enum Code {
    Linked(ModuleRef),
    Loaded(Arc<library::Workers>),
    Command(Arc<command::Workers>),
}

impl Plugin {
    pub(crate) fn linked(module: ModuleRef) -> Self {
        let description = module.describe().expect("a linked plugin describes itself with the engine's own types");
        // It is released with the engine.
        let description = Description { version: env!("CARGO_PKG_VERSION").to_owned(), ..description };
        Self { code: Code::Linked(module), description, files: Vec::new(), state: None }
    }

    pub(crate) fn load(launcher: Option<Launcher>, library: &Path, timeout: Duration) -> Result<Self, String> {
        let launcher = launcher.ok_or("this program runs only the plugins that are linked into it.")?;
        let workers = library::Workers::open(launcher, library, timeout)?;
        let description = workers.description().clone();
        refuse_ambiguous_keys(&description, OWN_KEYS)?;
        Ok(Self {
            code: Code::Loaded(Arc::new(workers)),
            description,
            files: vec![library.to_owned()],
            state: Some(Arc::default()),
        })
    }

    pub(crate) fn start(launch: &Launch, timeout: Duration) -> Result<Self, String> {
        let workers = command::Workers::open(launch, timeout)?;
        let description = workers.description.clone();
        refuse_ambiguous_keys(&description, OWN_KEYS.into_iter().chain([COMMAND]))?;
        Ok(Self {
            files: workers.files.clone(),
            code: Code::Command(Arc::new(workers)),
            description,
            state: Some(Arc::default()),
        })
    }

    pub(crate) fn is_linked(&self) -> bool {
        matches!(self.code, Code::Linked(_))
    }

    pub(crate) fn is_command(&self) -> bool {
        matches!(self.code, Code::Command(_))
    }

    /// Begins the calls about one case. `name` is for messages, and `settings` are JSON.
    pub(crate) fn session<'s>(&'s self, name: &'s str, settings: &'s str) -> Session<'s> {
        Session { plugin: self, name, settings, lease: Lease::default(), measured: None }
    }
}

/// In a plugin's table, its metrics and settings stand beside the table's `own` keys.
fn refuse_ambiguous_keys(description: &Description, own: impl IntoIterator<Item = &'static str>) -> Result<(), String> {
    let metrics = description.metrics.iter().map(|metric| &metric.name);
    let mut keys = metrics.chain(description.settings.iter().map(|setting| &setting.name));
    let mut taken: HashSet<&str> = own.into_iter().collect();
    match keys.find(|key| !taken.insert(key.as_str())) {
        Some(key) => Err(format!("`{key}` would mean two things in a profile. Rename that metric or setting.")),
        None => Ok(()),
    }
}

/// Some calls of a plugin that go to one worker, so that each scene is sent once.
pub(crate) struct Session<'s> {
    plugin: &'s Plugin,
    name: &'s str,
    settings: &'s str,
    lease: Lease<'s>,
    measured: Option<&'s Scene<'s>>,
}

/// Why a call gave no readings.
#[derive(Debug)]
pub(crate) struct Failure {
    plugin: String,
    pub(crate) kind: FailureKind,
    pub(crate) why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureKind {
    /// The plugin returned an error.
    Refused,
    /// It recorded NaN or an infinity.
    NotFinite,
    /// It panicked, crashed, hung, printed, or broke the interface's rules.
    Broke,
}

impl From<Failure> for String {
    fn from(Failure { plugin, why, .. }: Failure) -> Self {
        format!("plugin `{plugin}` failed: {why}")
    }
}

impl<'s> Session<'s> {
    pub(crate) fn configure(&mut self) -> Result<(), Failure> {
        self.call(Call::Configure, 0).map(drop)
    }

    pub(crate) fn measure(&mut self, scene: &'s Scene<'s>) -> Result<Readings, Failure> {
        let readings = self.checked(Call::Measure(scene), scene.objects().len());
        self.measured = Some(scene);
        readings
    }

    pub(crate) fn compare(&mut self, comparison: &Comparison<'s>) -> Result<Readings, Failure> {
        let objects = comparison.baseline().objects().len() + comparison.candidate().objects().len();
        self.checked(Call::Compare(*comparison), comparison.pairs().len() + objects)
    }

    /// Makes a call, and now and then has a new worker answer it too.
    fn checked(&mut self, call: Call<'s>, subjects: usize) -> Result<Readings, Failure> {
        let readings = self.call(call, subjects)?;
        let Some(state) = &self.plugin.state else { return Ok(readings) };
        if state.is_due(call, self.measured) {
            state.enter(&readings, &Session { lease: Lease::fresh(), ..*self }.call(call, subjects)?);
        }
        let failure = |why| Failure { plugin: self.name.to_owned(), kind: FailureKind::Broke, why };
        state.verdict().map(|()| readings).map_err(failure)
    }

    fn call(&mut self, call: Call<'s>, subjects: usize) -> Result<Readings, Failure> {
        let answer = match &self.plugin.code {
            Code::Linked(module) => Ok(call.make(*module, self.settings)),
            Code::Loaded(workers) => workers.call(&mut self.lease, self.settings, call),
            Code::Command(workers) => workers.call(&mut self.lease, self.settings, call),
        };
        let (kind, why) = match answer {
            Ok(Ok(readings)) => match self.flaw(&readings, subjects) {
                Some(flaw) => flaw,
                None => return Ok(readings),
            },
            Ok(Err(abi::Failure { why, is_crash })) => {
                (if is_crash { FailureKind::Broke } else { FailureKind::Refused }, why.into())
            }
            Err(why) => (FailureKind::Broke, why),
        };
        Err(Failure { plugin: self.name.to_owned(), kind, why })
    }

    /// NaN is past no limit, so it would pass.
    fn flaw(&self, readings: &Readings, subjects: usize) -> Option<(FailureKind, String)> {
        readings.iter().find_map(|reading| {
            let Some(metric) = self.plugin.description.metrics.get(reading.metric()) else {
                return Some((FailureKind::Broke, "it recorded an undeclared metric".to_owned()));
            };
            if let Some(what) = reading.non_finite() {
                let why = format!(
                    "the {what} of its `{}` is not a finite number. Was something divided by zero?",
                    metric.name
                );
                return Some((FailureKind::NotFinite, why));
            }
            let is_astray = reading.subject().is_some_and(|subject| subject >= subjects);
            is_astray
                .then(|| (FailureKind::Broke, format!("it recorded `{}` on an object of another scene", metric.name)))
        })
    }
}

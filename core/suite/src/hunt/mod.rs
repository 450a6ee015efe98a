//! A search for the inputs on which one model fails. `imvar-hunt` searches; this gives it a generator and a memory.

mod crash;
mod journal;
mod probe;

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use imvar_engine::{Case, Listing, Profile, Versions};
use imvar_hunt::{Fault, Found, Plan, Space};
use journal::Journal;
use serde::{Deserialize, Serialize};

use crate::disk::{self, Staged, Survives};
use crate::error::At;
use crate::generator::Generator;
use crate::inputs::NAME;
use crate::lock::Lock;
use crate::scratch::Purpose;
use crate::store::Store;
use crate::{Added, BuiltIn, Error, ImageId, Inputs, OnChange, Result, Row, Suite};

/// Of a hash in a name.
const DIGITS: usize = 8;

/// The hunt in one model. Each model has one at a time, and keeps its latest in `.imvar/hunts`.
pub struct Hunt<'a> {
    suite: &'a Suite,
    profile: &'a Profile<'a>,
    built_in: Option<BuiltIn>,
    model: String,
    folder: PathBuf,
    _locks: [Lock; 2],
}

/// What is stored of a hunt besides its tests.
#[derive(Serialize, Deserialize)]
struct Summary {
    plan: Plan,
    against: Option<PathBuf>,
    /// Of the files that decide an outcome, as far as they are known.
    fingerprint: blake3::Hash,
    /// The shrunk inputs of each fault, once the hunt has ended.
    faults: Vec<Inputs>,
}

/// A hunt that has ended.
pub struct Hunted<'a> {
    /// What it found.
    pub found: Found,
    hunt: &'a Hunt<'a>,
    journal: Journal,
}

impl<'a> Hunt<'a> {
    /// The model is named as for [`Suite::add`], or by its stem. `built_in` is the generator of a suite that names none.
    pub fn new(suite: &'a Suite, profile: &'a Profile<'a>, built_in: Option<BuiltIn>, model: &str) -> Result<Self> {
        let stored = suite.cases()?.stored;
        let by_stem = stored.iter().find(|case| case.stem() == model);
        let model = by_stem.map_or_else(|| suite.model(model), |case| Ok(case.model().to_owned()))?;
        let name = &blake3::hash(model.as_bytes()).to_hex()[..DIGITS];
        let folder = suite.hunts_folder().join(name);
        let profile = profile.variant(&Path::new(&model).file_stem().unwrap_or_default().to_string_lossy());
        Ok(Self { _locks: suite.lock_hunt(name)?, suite, profile, built_in, model, folder })
    }

    /// Where its files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The usual plan, with the suite's settings.
    pub fn plan(&self) -> Plan {
        Plan { tuning: self.suite.settings.hunt, ..Plan::default() }
    }

    /// The plan of the model's latest hunt, and the suite file that it compared with.
    pub fn latest(&self) -> Result<(Plan, Option<PathBuf>)> {
        self.summary().map(|summary| (summary.plan, summary.against))
    }

    /// Searches on the current rayon pool, and tells `on_test` the runs that each test took and whether it failed.
    ///
    /// With `resume`, what the latest hunt has tested is not generated again. Once `stop` is set, it ends in an error.
    pub fn execute(
        &self,
        (mut plan, against): (Plan, Option<&Suite>),
        resume: bool,
        stop: &AtomicBool,
        on_test: &(dyn Fn(usize, bool) + Sync),
    ) -> Result<Hunted<'_>> {
        let (space, are_named) = self.space()?;
        let probe = probe::Probe {
            hunt: self,
            generator: Generator::of(self.suite, self.built_in)?,
            other: against.map(|other| Generator::of(other, self.built_in)).transpose()?,
            are_named,
            stop,
        };
        plan.runs_per_test = NonZeroUsize::MIN.saturating_add(usize::from(against.is_some()));
        if plan.budget < plan.runs_per_test.get() {
            return Err(Error::Refused(format!("the budget must be at least {}.", plan.runs_per_test)));
        }
        let fingerprint = self.fingerprint(against);
        if !resume {
            disk::remove_folder(&self.folder)?;
        } else if self.summary()?.fingerprint != fingerprint {
            return Err(Error::Refused("the model or its settings have changed. Hunt without --resume.".to_owned()));
        }
        let mut summary =
            Summary { plan, against: against.map(|other| other.file.clone()), fingerprint, faults: Vec::new() };
        self.write(&summary)?;

        let journal = Journal::open(self.folder.join("journal.jsonl"))?;
        let mut found = imvar_hunt::hunt(&space, &plan, |inputs| {
            let outcome = journal.recall_or(inputs, || probe.test(inputs))?;
            on_test(plan.runs_per_test.get(), !outcome.symptoms.is_empty());
            Ok::<_, Error>(outcome)
        })?;
        // The budget may end before such an input is shown to be needless.
        found
            .faults
            .iter_mut()
            .for_each(|fault| fault.when.retain(|condition| journal.may_have_read(&condition.input)));
        let tests = serde_json::json!({ "tests": found.tests });
        Staged::json(self.folder.join("tests.json"), Survives::Kill, &tests)?.commit()?;
        summary.faults.extend(found.faults.iter().map(|fault| fault.inputs.clone()));
        self.write(&summary)?;
        Ok(Hunted { found, hunt: self, journal })
    }

    /// Stores faults of the latest hunt as cases. They are counted from 1, and none means all.
    pub fn add(&self, numbers: &[NonZeroUsize]) -> Result<Added> {
        let faults = self.summary()?.faults;
        if let Some(number) = numbers.iter().find(|number| number.get() > faults.len()) {
            return Err(Error::Refused(format!("there is no fault {number}: the latest hunt has {}.", faults.len())));
        }
        let wanted = (1..).zip(faults).filter(|(at, _)| numbers.is_empty() || numbers.iter().any(|it| it.get() == *at));
        let row = |(_, mut inputs): (usize, Inputs)| {
            let name = format!("hunt-{}", &journal::key(&inputs).to_hex()[..DIGITS]);
            inputs.insert(NAME.to_owned(), name.into());
            Row::new(inputs)
        };
        // `add` looks for a path in the current folder first.
        let file = self.suite.folder().join(&self.model);
        let is_own = file.is_file() && !Path::new(&self.model).starts_with("..");
        let model = if is_own { file.to_string_lossy().into_owned() } else { self.model.clone() };
        self.suite.add(&[model], &wanted.map(row).collect::<Vec<_>>(), OnChange::Refuse)
    }

    /// What to try, and whether the generator is used to being given a name.
    fn space(&self) -> Result<(Space, bool)> {
        let (settings, file) = (&self.suite.settings, self.suite.file.clone());
        let mut stored = self.suite.cases()?.stored;
        // A new model is for the same customers as the others.
        if stored.iter().any(|case| case.model() == self.model) {
            stored.retain(|case| case.model() == self.model);
        }
        let are_named = stored.iter().any(|case| case.inputs().contains_key(NAME));
        let people: BTreeMap<_, _> =
            stored.iter().map(|case| (*journal::key(case.inputs()).as_bytes(), case.inputs().clone())).collect();
        let mut cases: Vec<_> = people.into_values().collect();
        for case in &mut cases {
            case.remove(NAME);
        }
        let mut space = Space::new(&settings.inputs, &cases).map_err(|why| Error::invalid(file.display(), why))?;
        for (coupling, place) in settings.couplings(&file) {
            space.couple(coupling).map_err(|why| Error::invalid(place, why))?;
        }
        if !space.varies() {
            let why = "no input varies. Declare some as [inputs.NAME], or add cases to learn them from.";
            return Err(Error::invalid(file.display(), why));
        }
        Ok((space, are_named))
    }

    fn fingerprint(&self, against: Option<&Suite>) -> blake3::Hash {
        let mut files = self.profile.files().to_vec();
        for suite in [self.suite].into_iter().chain(against) {
            files.extend(suite.sources([self.model.as_str()]));
        }
        let mut hasher = blake3::Hasher::new();
        for file in files {
            hasher.update(&fs::read(file).unwrap_or_default());
        }
        hasher.finalize()
    }

    fn summary(&self) -> Result<Summary> {
        let none = || Error::Refused(format!("there has been no hunt in {}.", self.model));
        disk::read_json(&self.folder.join("hunt.json"))?.ok_or_else(none)
    }

    fn write(&self, summary: &Summary) -> Result<()> {
        Staged::json(self.folder.join("hunt.json"), Survives::Kill, summary)?.commit()
    }

    /// Of failing tests. A picture must not cost a run.
    fn images(&self) -> Store {
        Store::passing(self.folder.join("images"))
    }

    fn keep(&self, image: &Path, suite: &Suite) -> Result<ImageId> {
        let id = ImageId::of(image, suite.settings.extension()).at(image)?;
        self.images().put(&id, image).map(|()| id)
    }
}

impl Hunted<'_> {
    /// A failing test as a case of a report, with what it drew and the finding of this fault alone. `None` if it drew
    /// nothing that can be read.
    pub fn picture_of(&self, fault: &Fault, name: &str, inputs: &Inputs) -> Result<Option<(Case, Versions)>> {
        let Hunt { suite, profile, .. } = self.hunt;
        let unpack = |id: ImageId| self.hunt.images().unpack(&id, suite.scratch(Purpose::Other)?);
        let [own, other] = self.journal.images(inputs).map(|id| id.map(unpack).transpose());
        let (Some(own), other) = (own?, other?) else { return Ok(None) };
        let (own, other) = (own.path(), other.as_ref().map(crate::ImageFile::path));
        let mut case = match other {
            Some(other) => profile.compare(name, other, own, Listing::Differing),
            None => profile.introduce(name, own),
        };
        case.findings.retain(|finding| probe::shows(finding, &fault.symptom));
        case.findings.truncate(1);
        Ok(profile.versions("", other, Some(own)).ok().map(|versions| (case, versions)))
    }
}

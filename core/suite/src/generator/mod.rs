//! What turns a model and inputs into an image.

mod process;
mod program;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

pub(crate) use program::Program;
use tempfile::TempDir;

use crate::error::At;
use crate::scratch::Purpose;
use crate::{Error, Inputs, Result, Suite};

/// A generator that is linked into the program, for suites that name no command.
///
/// It is given the suite's folder, the model's path from there, and the inputs. It returns an SVG, or why it cannot.
pub type BuiltIn = fn(&Path, &Path, &Inputs) -> Result<String, String>;

/// A suite's generator.
pub(crate) struct Generator<'s> {
    suite: &'s Suite,
    kind: Kind<'s>,
}

enum Kind<'s> {
    Program(&'s Program),
    BuiltIn(BuiltIn),
}

/// How a generator ended.
pub(crate) enum Ended {
    Wrote,
    Failed(String),
    /// The run was stopped, so this says nothing of the case.
    Stopped,
}

/// One call of a generator. Its files go when it is dropped.
pub(crate) struct Attempt {
    pub(crate) ended: Ended,
    pub(crate) output: PathBuf,
    pub(crate) log: String,
    pub(crate) took: Duration,
    _scratch: TempDir,
}

impl<'s> Generator<'s> {
    pub(crate) fn of(suite: &'s Suite, built_in: Option<BuiltIn>) -> Result<Self> {
        let kind = suite.settings.generator.as_ref().map(Kind::Program).or(built_in.map(Kind::BuiltIn));
        let kind = kind.ok_or_else(|| {
            Error::invalid(suite.file().display(), "it has no [generator], and this imvar was built without one.")
        })?;
        Ok(Self { suite, kind })
    }

    /// An error here is the machine's, such as a full disk. The generator's own failure is in the [`Attempt`].
    pub(crate) fn generate(&self, model: &str, inputs: &Inputs, stop: &AtomicBool) -> Result<Attempt> {
        let (folder, scratch) = (self.suite.folder(), self.suite.scratch(Purpose::Run)?);
        let output = scratch.path().join(self.suite.settings.extension().on("candidate"));
        let started = Instant::now();
        let (ended, log) = match self.kind {
            Kind::Program(program) => program.run(folder, model, inputs, &output, stop)?,
            Kind::BuiltIn(draw) => match catch_unwind(AssertUnwindSafe(|| draw(folder, Path::new(model), inputs))) {
                Ok(Ok(image)) => (fs::write(&output, image).map(|()| Ended::Wrote).at(&output)?, String::new()),
                Ok(Err(why)) => (Ended::Failed(why), String::new()),
                Err(_) => (Ended::Failed("imvar failed on it. Please report this.".to_owned()), String::new()),
            },
        };
        // The folder's name differs from case to case, and would make like failures look unlike.
        let log = log.replace(&*scratch.path().to_string_lossy(), "…");
        Ok(Attempt { ended, output, log, took: started.elapsed(), _scratch: scratch })
    }
}

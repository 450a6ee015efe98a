//! What turns a model and inputs into an image.

mod persistent;
mod program;

use std::fs::{self, File};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use imvar_trace::{ReadError, Script, Trace, Tracing};
use persistent::Pool;
pub(crate) use program::{Program, possible_paths};

use crate::error::At;
use crate::scratch::{Purpose, Scratch};
use crate::{Error, Inputs, Result, Suite};

/// Where an outside generator writes its trace, beside its image.
pub(crate) const TRACE_FILE: &str = "trace.jsonl";
/// Where it finds its inputs.
pub(crate) const INPUTS_FILE: &str = "inputs.json";

/// Why a generator drew nothing, with a sentence for the user.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The model is not made for these inputs, and says so.
    #[error("{0}")]
    Refused(String),
    /// The generator never ran, which says nothing of the inputs.
    #[error("{0}")]
    NotStarted(String),
    /// It went wrong in any other way.
    #[error("{0}")]
    Crashed(String),
}

/// A generator that is linked into the program, for suites that name no command.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// Is given the suite's folder, the model's path from there, and the inputs. Returns an SVG, or why it cannot.
    pub draw: fn(&Path, &Path, &Inputs, Tracing) -> Drawn,
    /// Is given the suite's folder, and a file that a trace names. Returns `None` if that is no valid script.
    pub survey: fn(&Path, &str) -> Option<Script>,
}

type Drawn = (Result<String, Failure>, Trace);

/// A suite's generator. It draws any inputs, whether they are a stored case or not.
pub(crate) struct Generator<'s> {
    pub(crate) suite: &'s Suite,
    kind: Kind<'s>,
    /// Empty unless it is persistent.
    pool: Pool,
    pub(crate) purpose: Purpose,
}

enum Kind<'s> {
    Program(&'s Program),
    BuiltIn(BuiltIn),
    /// Copies the image that a test has handed over.
    Handed,
}

/// What a generator is asked to draw.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) model: &'a str,
    pub(crate) inputs: &'a Inputs,
    pub(crate) tracing: Tracing,
    /// In bytes. An outside generator is ended once its image is larger.
    pub(crate) largest_image: u64,
    pub(crate) stop: &'a AtomicBool,
    pub(crate) process: Process,
}

/// Which process of a persistent generator may draw a case. Any other generator starts afresh for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Process {
    /// One that has drawn no other, so that nothing can have leaked into it.
    Fresh,
    Any,
}

/// What came of running an outside generator. See [`Attempt`].
struct Ran {
    ended: Ended,
    log: String,
    used_since: Option<Instant>,
}

/// How a generator ended.
#[derive(Debug)]
pub(crate) enum Ended {
    /// It wrote an image.
    Wrote,
    Failed(Failure),
    /// It was stopped, so this says nothing of the case.
    Stopped,
}

/// One call of a generator. Its files go when it is dropped.
#[derive(Debug)]
pub(crate) struct Attempt {
    /// How it ended.
    pub(crate) ended: Ended,
    /// The image, if it wrote one.
    pub(crate) output: PathBuf,
    /// The end of what it printed.
    pub(crate) log: String,
    /// How long it took.
    pub(crate) took: Duration,
    /// What its instruments reported, which may be nothing; or why that is of no use.
    pub(crate) trace: Result<Trace, String>,
    /// The priority that it was traced at.
    pub(crate) priority: u32,
    /// When its process started, if that had drawn other cases before.
    pub(crate) used_since: Option<Instant>,
    _scratch: Scratch,
}

impl Attempt {
    /// Of its image's name.
    pub(crate) const STEM: &str = "output";
}

impl<'s> Generator<'s> {
    /// The one that a suite names, or else the built-in one.
    pub(crate) fn of(suite: &'s Suite, built_in: Option<BuiltIn>) -> Result<Self> {
        let kind = suite.settings.generator.as_ref();
        let kind = kind.map(|program| if suite.is_handed() { Kind::Handed } else { Kind::Program(program) });
        let kind = kind.or(built_in.map(Kind::BuiltIn));
        let kind = kind.ok_or_else(|| {
            Error::invalid(suite.file.display(), "it has no [generator], and this imvar was built without one.")
        })?;
        Ok(Self { suite, kind, pool: Pool::default(), purpose: Purpose::Other })
    }

    /// An error here is the machine's, such as a full disk. The generator's own failure is in the [`Attempt`].
    pub(crate) fn generate(&self, call: &Call) -> Result<Attempt> {
        let Call { model, inputs, tracing, .. } = *call;
        let (folder, scratch) = (self.suite.folder(), self.scratch()?);
        let output = scratch.path().join(self.suite.settings.extension().on(Attempt::STEM));
        let started = Instant::now();
        let (Ran { ended, log, used_since }, trace) = match self.kind {
            Kind::Program(program) => {
                let ran = if program.persistent {
                    self.pool.run(program, folder, call, &output)?
                } else {
                    program.run(folder, call, &output)?
                };
                let trace = read_trace(&output.with_file_name(TRACE_FILE), tracing.priority);
                (ran, trace.map_err(|error| format!("the generator's trace {error}")))
            }
            Kind::Handed => {
                let image = folder.join(inputs.get("image").and_then(|path| path.as_str()).unwrap_or_default());
                let ended = match fs::copy(image, &output) {
                    Ok(_) => Ended::Wrote,
                    Err(error) => Ended::Failed(Failure::NotStarted(format!(
                        "this suite's images are made by tests, so run pytest instead: {error}"
                    ))),
                };
                (Ran { ended, log: String::new(), used_since: None }, Ok(Trace::default()))
            }
            Kind::BuiltIn(BuiltIn { draw, .. }) => {
                let drawn = catch_unwind(AssertUnwindSafe(|| draw(folder, Path::new(model), inputs, tracing)));
                let bug =
                    |_| (Err(Failure::Crashed("imvar failed on it. Please report this.".to_owned())), Trace::default());
                let (image, trace) = drawn.unwrap_or_else(bug);
                let written = image.map(|image| fs::write(&output, image).map(|()| Ended::Wrote).at(&output));
                let ended = written.unwrap_or_else(|why| Ok(Ended::Failed(why)))?;
                (Ran { ended, log: String::new(), used_since: None }, Ok(trace))
            }
        };
        // The folder's name differs from case to case, and would make like failures look unlike.
        let log = log.replace(&*scratch.path().to_string_lossy(), "…");
        Ok(Attempt {
            ended,
            output,
            log,
            took: started.elapsed(),
            trace,
            priority: tracing.priority,
            used_since,
            _scratch: scratch,
        })
    }

    /// Ends the processes that wait for a case, so that what they remember reaches no later one.
    pub(crate) fn end_processes(&self) {
        self.pool.clear();
    }

    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self.kind, Kind::BuiltIn(_))
    }

    pub(crate) fn scratch(&self) -> Result<Scratch> {
        self.suite.scratch(self.purpose)
    }
}

/// A generator may fire instruments that it was not asked to. Their events are dropped, so that traces compare.
fn read_trace(file: &Path, priority: u32) -> Result<Trace, ReadError> {
    if priority == 0 || !file.is_file() {
        return Ok(Trace::default());
    }
    let mut trace = Trace::read(File::open(file)?)?.up_to(priority);
    for event in &mut trace.events {
        if let Some(text) = event.value.as_str() {
            event.value = imvar_engine::passwords::masked(text).into();
        }
    }
    Ok(trace)
}

//! Plugins that are a library, and the imvar that holds one as a worker.
//!
//! Both ends are one program, so what they send is no part of any interface. Scenes and readings go as `postcard`, which
//! is far quicker than JSON and keeps a NaN.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{env, process, thread};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use imvar_api::abi::{Description, ModuleRef};
use imvar_api::{Comparison, Match, Scene};
use serde::{Deserialize, Serialize};

use super::call::{Answer, Call};
use super::loader;
use super::pool::{self, Lease, Pool};
use crate::process::LineWorker;

/// Set for a worker, so that a command which is typed by hand loads nothing.
const WORKER_VARIABLE: &str = "IMVAR_WORKER";
/// How many characters are quoted of what a plugin printed.
const QUOTED: usize = 300;

/// Makes the command that starts a worker. The engine appends a library's path, which the worker gives to [`serve`].
pub type Launcher = fn() -> io::Result<process::Command>;

/// The bytes of a request. `S` is a scene, or a reference to one.
#[derive(Serialize, Deserialize)]
struct Task<S> {
    settings: String,
    /// How many of the scenes that the worker has are of this case.
    kept: usize,
    /// Those that it is to have besides.
    new: Vec<S>,
    /// The places among all those of the one scene to measure, or the two to compare.
    places: Vec<usize>,
    matches: Vec<Match>,
}

#[derive(Serialize, Deserialize)]
struct Reply {
    id: u64,
    /// The plugin's description as JSON, or an [`Answer`] in base64. An error says why the library cannot be loaded.
    ok: Result<String, String>,
}

impl pool::Reply for Reply {
    type Greeting = Description;

    fn id(&self) -> u64 {
        self.id
    }

    fn greeting(self) -> Result<Description, String> {
        serde_json::from_str(&self.ok?).map_err(|error| error.to_string())
    }
}

pub(crate) struct Workers(Pool<Reply>);

impl Workers {
    pub(crate) fn open(launcher: Launcher, library: &Path, timeout: Duration) -> Result<Self, String> {
        let library = library.canonicalize().map_err(|error| match error.kind() {
            ErrorKind::NotFound => "there is no such file. Build the plugin, or correct the path.".to_owned(),
            _ => format!("{error}. Check the path."),
        })?;
        let start = move || {
            let worker = launcher().and_then(|mut command| {
                command.arg(&library).env(WORKER_VARIABLE, "1");
                LineWorker::start_with_one_output(command)
            });
            worker.map_err(|error| format!("no process could be started for it: {error}"))
        };
        Pool::open(Box::new(start), timeout).map(Self)
    }

    pub(crate) fn description(&self) -> &Description {
        &self.0.greeting
    }

    /// An error says how the plugin broke.
    pub(crate) fn call<'s>(&'s self, lease: &mut Lease<'s>, settings: &str, call: Call<'s>) -> Result<Answer, String> {
        let (scenes, matches) = match call {
            Call::Configure => (vec![], vec![]),
            Call::Measure(scene) => (vec![scene], vec![]),
            Call::Compare(both) => (vec![both.baseline(), both.candidate()], both.matches().to_vec()),
        };
        let (kept, sent) = (lease.sent.len(), &mut lease.sent);
        let place = |scene: &'s Scene<'s>| {
            sent.iter().position(|&known| std::ptr::eq(known, scene)).unwrap_or_else(|| {
                sent.push(scene);
                sent.len() - 1
            })
        };
        let places = scenes.into_iter().map(place).collect();
        let task = Task { settings: settings.to_owned(), kept, new: lease.sent[kept..].to_vec(), places, matches };
        let bytes = postcard::to_allocvec(&task).map_err(|error| error.to_string())?;

        let reply = BASE64_STANDARD.decode(self.0.ask(lease, (), Some(&bytes))?.ok?).ok();
        let answer: Answer =
            reply.and_then(|bytes| postcard::from_bytes(&bytes).ok()).ok_or("its answer is garbled.")?;
        let printed = lease.printed().split_whitespace().collect::<Vec<_>>().join(" ");
        if printed.is_empty() || answer.as_ref().is_err_and(|failure| failure.is_crash) {
            return Ok(answer);
        }
        Err(format!(
            "it printed \"{printed:.QUOTED$}\". Remove the print: a plugin speaks through its metrics and errors."
        ))
    }
}

/// Makes this process the worker for a library, until the program that started it hangs up.
pub fn serve(library: &Path) -> io::Result<()> {
    env::var_os(WORKER_VARIABLE).ok_or_else(|| io::Error::other("this is no worker"))?;
    let (received, requests) = mpsc::channel();
    // A plugin in an endless loop would never see that imvar is gone, so another thread waits for that.
    thread::spawn(move || process::exit(receive(&received).is_err().into()));

    let (module, mut scenes) = (loader::load(library), Vec::new());
    for (id, bytes) in requests {
        let ok = module.clone().and_then(|module| match bytes {
            None => Ok(serde_json::json!(module.describe()?).to_string()),
            Some(bytes) => answer(module, &bytes, &mut scenes).map_err(|error| error.to_string()),
        });
        // On a line of its own, whatever the plugin has printed.
        writeln!(io::stdout(), "\n{}", serde_json::to_string(&Reply { id, ok })?)?;
    }
    Ok(())
}

/// Passes on each request's id and bytes. Only the request for the description has none.
fn receive(requests: &Sender<(u64, Option<Vec<u8>>)>) -> io::Result<()> {
    #[derive(Deserialize)]
    struct Head {
        id: u64,
        bytes: Option<usize>,
    }
    let mut input = io::stdin().lock();
    while let Some(line) = (&mut input).lines().next() {
        let Head { id, bytes } = serde_json::from_str(&line?)?;
        let mut bytes = bytes.map(|length| vec![0; length]);
        input.read_exact(bytes.as_deref_mut().unwrap_or_default())?;
        requests.send((id, bytes)).map_err(io::Error::other)?;
    }
    Ok(())
}

fn answer(module: ModuleRef, task: &[u8], scenes: &mut Vec<Scene<'static>>) -> postcard::Result<String> {
    let Task { settings, kept, new, places, matches } = postcard::from_bytes::<Task<Scene>>(task)?;
    scenes.truncate(kept);
    scenes.extend(new);
    let call = match places[..] {
        [] => Call::Configure,
        [scene] => Call::Measure(&scenes[scene]),
        [before, after, ..] => Call::Compare(Comparison::new(&scenes[before], &scenes[after], &matches)),
    };
    Ok(BASE64_STANDARD.encode(postcard::to_allocvec(&call.make(module, &settings))?))
}

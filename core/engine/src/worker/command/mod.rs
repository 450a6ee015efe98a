//! Plugins in any language: a command that answers lines of JSON. `docs/plugins.md` has the protocol.

mod answer;
mod request;

use std::path::PathBuf;
use std::time::Duration;

use answer::Reply;
use imvar_api::Readings;
use imvar_api::abi::Description;
use request::{Body, Packed};

use super::call::{Answer, Call};
use super::pool::{Lease, Pool};
use crate::process::{LineWorker, command_in};

/// A program and its arguments, and where they were written.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub(crate) program: String,
    pub(crate) arguments: Vec<String>,
    /// A whole path.
    pub(crate) folder: PathBuf,
}

pub(crate) struct Workers {
    pool: Pool<Reply>,
    pub(crate) description: Description,
    /// Those that the command names, and those that the plugin says it is made of.
    pub(crate) files: Vec<PathBuf>,
}

impl Workers {
    pub(crate) fn open(launch: &Launch, timeout: Duration) -> Result<Self, String> {
        let Launch { program, arguments, folder } = launch.clone();
        let start = move || {
            let mut command = command_in(&folder, program.as_ref());
            command.args(&arguments);
            LineWorker::start(command).map_err(|error| format!("`{program}` cannot be started: {error}"))
        };
        let pool = Pool::<Reply>::open(Box::new(start), timeout)?;
        let named = launch.arguments.iter().chain([&launch.program]).map(PathBuf::from);
        let named = named.chain(pool.greeting.files.clone());
        let files = named.map(|file| launch.folder.join(file)).filter(|file| file.is_file()).collect();
        Ok(Self { description: pool.greeting.description()?, files, pool })
    }

    /// An error says how the plugin broke.
    pub(crate) fn call<'s>(&'s self, lease: &mut Lease<'s>, settings: &str, call: Call) -> Result<Answer, String> {
        if !self.pool.greeting.takes(call) {
            return Ok(Ok(Readings::default()));
        }
        let settings = serde_json::from_str(settings).map_err(|error| error.to_string())?;
        let mut packed = Packed(self.pool.greeting.packed.then(Vec::new));
        let body = Body::new(call, &settings, &mut packed);
        self.pool.ask(lease, body, packed.0.as_deref())?.answer(&self.description, call)
    }
}

//! The worker's end.

use std::io::{self, BufReader, ErrorKind};
use std::path::Path;

use imvar_api::abi::wire::Wire;

use super::protocol::{answer, receive, send};
use super::watchdog::Watchdog;
use crate::loader;

/// Makes this process the worker for a library, until the program that started it hangs up.
pub fn serve(library: &Path) -> io::Result<()> {
    // A command that is typed by hand loads nothing.
    let watchdog = Watchdog::start().ok_or_else(|| io::Error::other("this is no worker"))?;

    let mut buffer = Vec::new();
    let loaded = watchdog.watch(|| loader::load(library).and_then(|module| Ok((module, module.describe()?))));
    let greeting = loaded.as_ref().map(|(_, description)| serde_json::json!(description).to_string());
    send(io::stdout(), &mut buffer, |out| greeting.map_err(String::clone).put(out))?;
    let Ok((module, _)) = loaded else { return Ok(()) };

    let (mut requests, mut held) = (BufReader::with_capacity(1 << 16, io::stdin()), Vec::new());
    while receive(&mut requests, &mut buffer, &mut Vec::new()).is_ok() {
        let answer = watchdog.watch(|| answer(module, &buffer, &mut held)).ok_or(ErrorKind::InvalidData)?;
        send(io::stdout(), &mut buffer, |out| answer.put(out))?;
    }
    Ok(())
}

//! The worker's end.

use std::io::{self, BufReader, ErrorKind};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::parent_id;
use std::path::Path;
use std::time::Duration;

use imvar_api::abi::wire::Wire;

use super::protocol::{answer, receive, send};
use crate::loader;

/// Makes this process the worker for a library, until the program that started it hangs up.
pub fn serve(library: &Path) -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // Fails unless it is a socket, so a command typed by hand loads nothing.
    socket.local_addr()?;
    end_with_parent();

    let mut buffer = Vec::new();
    let loaded = loader::load(library).and_then(|module| Ok((module, module.describe()?)));
    let greeting = loaded.as_ref().map(|(_, description)| serde_json::json!(description).to_string());
    send(&socket, &mut buffer, |out| greeting.map_err(String::clone).put(out))?;
    let Ok((module, _)) = loaded else { return Ok(()) };

    let (mut requests, mut held) = (BufReader::with_capacity(1 << 16, &socket), Vec::new());
    while receive(&mut requests, &mut buffer).is_ok() {
        let answer = answer(module, &buffer, &mut held).ok_or(ErrorKind::InvalidData)?;
        send(&socket, &mut buffer, |out| answer.put(out))?;
    }
    Ok(())
}

/// A plugin in an endless loop would never see that imvar was killed.
fn end_with_parent() {
    let parent = parent_id();
    std::thread::spawn(move || {
        while parent_id() == parent {
            std::thread::sleep(Duration::from_secs(1));
        }
        std::process::exit(1)
    });
}

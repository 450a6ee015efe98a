//! What imvar and a worker send each other.

use std::borrow::Cow;
use std::io::{self, BufRead, ErrorKind, Read, Write};

use imvar_api::abi::ModuleRef;
use imvar_api::abi::wire::Wire;
use imvar_api::{Comparison, Match, Readings, Scene};

/// Opens each message. No text has its first byte.
const MARK: [u8; 8] = *b"\0imvar\0\x01";
/// A plugin that prints more is not waited for.
const MOST_PRINTED_BYTES: u64 = 64 << 10;

/// What a plugin recorded, or the error that it returned.
pub(crate) type Answer = Result<Readings, String>;

/// What a plugin is asked to do.
#[derive(Clone, Copy)]
pub(crate) enum Call<'s> {
    Configure,
    Measure(&'s Scene<'s>),
    Compare(Comparison<'s>),
}

impl<'s> Call<'s> {
    pub(crate) fn make(self, module: ModuleRef, settings: &str) -> Answer {
        match self {
            Self::Configure => module.configure(settings).map(|()| Readings::default()),
            Self::Measure(scene) => module.measure(settings, scene),
            Self::Compare(comparison) => module.compare(settings, &comparison),
        }
    }

    /// Writes the request. A scene that the worker has, being among those `sent`, goes as its place there.
    pub(super) fn put(self, settings: &str, sent: &mut Vec<&'s Scene<'s>>, out: &mut Vec<u8>) {
        let (scenes, matches) = match self {
            Self::Configure => (vec![], &[][..]),
            Self::Measure(scene) => (vec![scene], &[][..]),
            Self::Compare(comparison) => (vec![comparison.baseline(), comparison.candidate()], comparison.matches()),
        };
        (Cow::from(settings), Cow::from(matches)).put(out);
        for scene in scenes {
            let known = sent.iter().position(|&other| std::ptr::eq(other, scene));
            (known.unwrap_or(sent.len()), known.is_none()).put(out);
            if known.is_none() {
                scene.put(out);
                sent.push(scene);
            }
        }
    }
}

/// Reads a request and makes its call. `held` mirrors what the other end has `sent`.
pub(super) fn answer(module: ModuleRef, mut request: &[u8], held: &mut Vec<Scene<'static>>) -> Option<Answer> {
    let (settings, matches): (String, Cow<[Match]>) = Wire::take(&mut request)?;
    let mut places = Vec::new();
    while let Some((place, is_new)) = <(usize, bool)>::take(&mut request) {
        if is_new {
            held.truncate(place);
            held.push(Scene::take(&mut request)?);
        }
        places.push(place);
    }
    let call = match places[..] {
        [] => Call::Configure,
        [scene] => Call::Measure(held.get(scene)?),
        [before, after] => Call::Compare(Comparison::new(held.get(before)?, held.get(after)?, &matches)),
        _ => return None,
    };
    Some(call.make(module, &settings))
}

/// Sends a message after the mark and its length, in one write.
pub(super) fn send(mut to: impl Write, buffer: &mut Vec<u8>, put: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
    const HEAD: usize = MARK.len() + size_of::<u64>();
    buffer.clear();
    buffer.extend(MARK);
    buffer.resize(HEAD, 0);
    put(buffer);
    let length = (buffer.len() - HEAD) as u64;
    buffer[MARK.len()..HEAD].copy_from_slice(&length.to_ne_bytes());
    to.write_all(buffer)?;
    to.flush()
}

/// Reads a message into the buffer, which grows only with what really arrives. What came ahead of it goes to `printed`.
pub(super) fn receive(mut from: impl BufRead, buffer: &mut Vec<u8>, printed: &mut Vec<u8>) -> io::Result<()> {
    (&mut from).take(MOST_PRINTED_BYTES).read_until(MARK[0], printed)?;
    printed.pop_if(|last| *last == MARK[0]);
    let (mut mark, mut length) = ([0; MARK.len() - 1], [0; size_of::<u64>()]);
    from.read_exact(&mut mark)?;
    if mark != MARK[1..] {
        return Err(ErrorKind::InvalidData.into());
    }
    from.read_exact(&mut length)?;
    let length = u64::from_ne_bytes(length);
    buffer.clear();
    if from.take(length).read_to_end(buffer)? as u64 == length { Ok(()) } else { Err(ErrorKind::UnexpectedEof.into()) }
}

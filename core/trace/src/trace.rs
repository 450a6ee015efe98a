//! Reading and writing JSON Lines.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

use crate::{Event, Kind};

/// Room for some 150,000 events. A shirt has under 1,000.
const MOST_MIB: u64 = 16;

/// What one call of a generator reported.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// In the order in which they happened.
    pub events: Vec<Event>,
}

/// Why a trace is of no use. Each reads on from "the trace".
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system would not read it.
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It is past the limit.
    #[error("is larger than the limit of {MOST_MIB} MiB. Give the instruments in loops a higher priority.")]
    TooLarge,
    /// A line is no event.
    #[error("is malformed at line {line}: {problem}. Each line is a JSON object with `priority`, `at` and `kind`.")]
    Malformed {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
}

impl Trace {
    /// Reads JSON Lines.
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        let mut bytes = Vec::new();
        source.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MOST_MIB << 20 {
            return Err(ReadError::TooLarge);
        }
        let malformed = |error: serde_json::Error| {
            let place = format!(" at line {} column {}", error.line(), error.column());
            ReadError::Malformed { line: error.line(), problem: error.to_string().replace(&place, "") }
        };
        let events = serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<_, _>>();
        Ok(Self { events: events.map_err(malformed)? })
    }

    /// As JSON Lines.
    pub fn to_lines(&self) -> io::Result<Vec<u8>> {
        let mut lines = Vec::new();
        for event in &self.events {
            serde_json::to_writer(&mut lines, event)?;
            lines.push(b'\n');
        }
        Ok(lines)
    }

    /// What a run at this priority would have reported.
    pub fn up_to(self, priority: u32) -> Self {
        self.only(|event| event.priority <= priority)
    }

    /// Some of its events, which still depend on each other as they did.
    pub fn only(self, is_kept: impl Fn(&Event) -> bool) -> Self {
        let (mut events, mut places) = (Vec::new(), Vec::new());
        for mut event in self.events {
            event.depends_on = event.depends_on.iter().filter_map(|&earlier| *places.get(earlier)?).collect();
            places.push(is_kept(&event).then_some(events.len()));
            events.extend(is_kept(&event).then_some(event));
        }
        Self { events }
    }

    /// The names of the inputs that were read, in lower case. `None` if the generator does not say.
    pub fn inputs_read(&self) -> Option<BTreeSet<String>> {
        let mut lists = self.sources().filter_map(|source| source.inputs.as_ref()).peekable();
        lists.peek().is_some().then(|| lists.flatten().map(|name| name.to_lowercase()).collect())
    }

    /// The version of each file, in a trace that a suite has added them to.
    pub fn versions(&self) -> BTreeMap<&str, &str> {
        self.sources().filter_map(|source| Some((source.at.as_str(), source.value.as_str()?))).collect()
    }

    fn sources(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(|event| event.kind == Kind::Source)
    }

    /// The names of the objects, in the order of drawing.
    pub fn drawn(&self) -> impl Iterator<Item = &str> {
        self.events.iter().filter(|event| event.kind == Kind::Draw).filter_map(|event| event.object.as_deref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kind;

    impl Trace {
        /// Events apart by `;`, each on the next line: `x=1` is a value, `?x=true` a branch and `!sleeve` a drawing.
        pub(crate) fn of(words: &str) -> Self {
            let event = |(word, line): (&str, usize)| {
                let (name, value) = word.trim().split_once('=').unwrap_or((word.trim(), "null"));
                let mut event = Event::new(1, format!("a.py:{line}"), Kind::Value);
                event.value = value.parse().expect("JSON");
                match name.split_at(1) {
                    ("?", name) => (event.kind, event.name) = (Kind::Branch, Some(name.to_owned())),
                    ("!", name) => (event.kind, event.object) = (Kind::Draw, Some(name.to_owned())),
                    _ => event.name = Some(name.to_owned()),
                }
                event
            };
            Self { events: words.split(';').zip(1..).map(event).collect() }
        }
    }

    #[test]
    fn a_trace_may_have_blank_lines_and_kinds_and_keys_of_its_own() {
        let lines = "\r\n{\"priority\": 4, \"at\": \"C:\\\\a.py:3:9\", \"kind\": \"timer\", \"unit\": \"s\"}\r\n";
        let read = Trace::read(lines.as_bytes()).unwrap();
        assert_eq!((&read.events[0].kind, read.events[0].file()), (&Kind::Other("timer".into()), "C:\\a.py"));
        assert_eq!(Trace::read(&read.to_lines().unwrap()[..]).unwrap(), read);
        let error = Trace::read(format!("{lines}{{\"at\": \"a\"}}").as_bytes()).unwrap_err().to_string();
        assert!(error.contains("line 3: missing field `priority`"), "{error}");
    }

    #[test]
    fn dependencies_survive_the_loss_of_other_events() {
        let mut whole = Trace::of("a=1; b=2; c=3");
        whole.events[2].depends_on = vec![0, 1, 99];
        assert_eq!(whole.only(|event| event.at != "a.py:1").events[1].depends_on, [0]);
    }
}

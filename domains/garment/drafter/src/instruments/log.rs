//! The events of one draft.

use std::collections::{HashMap, HashSet};

use imvar_trace::{Event, Trace, Tracing};
use serde_json::Value;

use super::flow::Sources;

/// A loop tells nothing new after this many events from one line, and would only swell the trace.
const MOST_EVENTS_PER_LINE: usize = 100;

#[derive(Default)]
pub(super) struct Log {
    priority: u32,
    events: Vec<Event>,
    per_line: HashMap<String, usize>,
    branches: HashSet<(String, Option<String>, String)>,
}

impl Log {
    pub(super) fn new(priority: u32) -> Self {
        Self { priority, ..Self::default() }
    }

    pub(super) fn wants(&self, priority: u32) -> bool {
        priority <= self.priority
    }

    pub(super) fn add(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Returns what depends on it from now on: the event itself or, if it is left out, its own sources.
    pub(super) fn add_value(&mut self, event: Event, sources: Sources) -> Sources {
        if self.has_room(&event) { self.add_from(event, sources) } else { sources }
    }

    pub(super) fn add_from(&mut self, mut event: Event, sources: Sources) -> Sources {
        if self.wants(Tracing::VALUES) {
            event.depends_on = sources.into_iter().collect();
        }
        self.add(event);
        Sources::from([self.events.len() - 1])
    }

    /// A branch is always entered the first time that it is taken, since classes depend on that.
    pub(super) fn add_branch(&mut self, event: Event, sources: Sources, is_repeat: bool) -> Sources {
        let is_new = self.branches.insert((event.at.clone(), event.name.clone(), event.value.to_string()));
        if is_new || (!is_repeat && self.has_room(&event)) { self.add_from(event, sources) } else { sources }
    }

    /// A call reads all of its arguments at once. One that has the very value of some of its sources came from those.
    pub(super) fn passing_on(&self, argument: &Value, sources: Sources) -> Sources {
        let same: Sources = sources.iter().copied().filter(|&source| self.events[source].value == *argument).collect();
        if same.is_empty() { sources } else { same }
    }

    pub(super) fn take(&mut self) -> Trace {
        Trace { events: std::mem::take(&mut self.events) }
    }

    /// Each priority counts for itself, so that a higher one takes nothing from a lower.
    fn has_room(&mut self, event: &Event) -> bool {
        let count = self.per_line.entry(format!("{} {}", event.priority, event.at)).or_default();
        *count += 1;
        *count <= MOST_EVENTS_PER_LINE
    }
}

//! Where two versions of a generator part.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};

use imvar_api::folded;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::alignment::{Mismatch, canonical, mismatches, subject};
use crate::reach::Reach;
use crate::{Event, Kind, Trace};

/// A sentence stays readable with this many objects or files, and with values of this many letters.
const MOST_NAMED: usize = 5;
const MOST_LETTERS: usize = 80;

/// A line that reports this many different things works out none of them, but passes them on, as an adapter's loop does.
const RELAYED_SUBJECTS: usize = 8;

/// An event in which a candidate's trace differs from its baseline's, and at which a change begins.
///
/// It reads as `shirt.rhai:42: cap_height 132.5 → 136.7, then sleeve`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Difference {
    /// Where it is now or, if the candidate lacks it, where it was. If that file was not edited and just one other was,
    /// it is the other. Empty if the place cannot be told.
    pub at: String,
    /// What kind of event it is.
    pub kind: Kind,
    /// The name of the value or branch.
    pub name: Option<String>,
    /// The baseline's value; null if it lacks the event.
    pub baseline: Value,
    /// The candidate's value; null if it lacks the event.
    pub candidate: Value,
    /// The changed objects that it reaches.
    pub objects: Vec<String>,
    /// What changed, in words: `cap_height 132.5 → 136.7`.
    pub change: String,
    /// What the trace cannot tell of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// Set if the file in which it shows is as it was for the baseline, so that its cause lies elsewhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elsewhere: Option<Elsewhere>,
}

/// Where to look for the cause of a difference that shows in a file that was not edited.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Elsewhere {
    /// Where it shows.
    pub shows_at: String,
    /// The files that were edited since the baseline. Without any, the cause is not known.
    pub edited: Vec<String>,
}

/// What a trace leaves open about a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Doubt {
    /// Whether it is a cause of its own, or follows from an earlier one.
    MayFollow,
    /// Whether it has anything to do with the objects that changed.
    Unconnected,
}

impl Difference {
    /// Those at which the changes begin, the earliest first. `changed` names the objects in which the two images are
    /// known to differ. If no difference can be followed to any of them, it is the first of the traces.
    pub fn all(baseline: &Trace, candidate: &Trace, changed: &[&str]) -> Vec<Self> {
        let all = mismatches(baseline, candidate);
        let reach = Reach::new(baseline, candidate, &all);
        let mut seen = HashSet::new();
        let objects = candidate.events.iter().chain(&baseline.events).filter_map(|event| event.object.as_deref());
        let mut objects: Vec<_> = objects.filter(|name| seen.insert(*name)).collect();
        objects.retain(|traced| changed.iter().any(|name| is_called(traced, name)));
        objects.sort_by_key(|name| candidate.drawn().position(|drawn| drawn == *name).unwrap_or(usize::MAX));

        let mut origins = BTreeMap::<usize, (Vec<String>, Option<Doubt>)>::new();
        for object in objects {
            for origin in reach.origins(object) {
                let (reached, doubt) = origins.entry(origin.mismatch).or_insert((Vec::new(), Some(Doubt::MayFollow)));
                reached.push(object.to_owned());
                *doubt = doubt.filter(|_| origin.may_follow);
            }
        }
        if origins.is_empty() && !all.is_empty() {
            origins.insert(0, (Vec::new(), (!changed.is_empty() && !seen.is_empty()).then_some(Doubt::Unconnected)));
        }
        let mut differences: Vec<Self> = Vec::new();
        for (index, (objects, doubt)) in origins {
            let mut difference = Self::at(&all[index], objects, doubt);
            let side = if all[index].candidate.is_some() { candidate } else { baseline };
            if !reach.knows_dependencies() && is_relayed(all[index].event(), side) {
                difference.at.clear();
            }
            if !reach.knows_dependencies() {
                difference.hold_against_edits(all[index].event(), baseline, candidate);
            }
            // One edit to a function shows once for each call.
            let is_same_edit = |known: &&mut Self| {
                !known.at.is_empty()
                    && (&known.at, &known.name, &known.elsewhere)
                        == (&difference.at, &difference.name, &difference.elsewhere)
            };
            match differences.iter_mut().find(is_same_edit) {
                Some(known) => {
                    difference.objects.retain(|object| !known.objects.contains(object));
                    known.objects.append(&mut difference.objects);
                }
                None => differences.push(difference),
            }
        }
        differences
    }

    fn at(mismatch: &Mismatch, objects: Vec<String>, doubt: Option<Doubt>) -> Self {
        let event = mismatch.event();
        Self {
            at: event.at.clone(),
            kind: event.kind.clone(),
            name: event.name.clone(),
            baseline: mismatch.baseline.map(value).unwrap_or_default(),
            candidate: mismatch.candidate.map(value).unwrap_or_default(),
            objects,
            change: in_words(event, mismatch.baseline, mismatch.candidate),
            doubt,
            elsewhere: None,
        }
    }

    /// The order of events tells only where a change first shows. It begins in a file that was edited.
    fn hold_against_edits(&mut self, event: &Event, baseline: &Trace, candidate: &Trace) {
        let (old, new) = (baseline.versions(), candidate.versions());
        if old.get(event.file()).is_none_or(|version| new.get(event.file()) != Some(version)) {
            return;
        }
        let edited = new.into_iter().filter(|(file, version)| old.get(file).is_some_and(|old| old != version));
        let edited: Vec<_> = edited.map(|(file, _)| file.to_owned()).collect();
        match &edited[..] {
            [only] => self.at.clone_from(only),
            // A line may read what no trace names, such as a variable of the environment.
            [] if event.file() != event.at => {}
            _ => self.at.clear(),
        }
        self.elsewhere = Some(Elsewhere { shows_at: event.at.clone(), edited });
    }

    /// Whether it reaches the object that an image calls by this name.
    pub fn reaches(&self, name: &str) -> bool {
        self.objects.iter().any(|traced| is_called(traced, name))
    }
}

/// A trace may say `aaron.front_facing` for what an image calls "Front facing", or "Front facing (2)".
fn is_called(traced: &str, name: &str) -> bool {
    let own = [traced, traced.rsplit('.').next().unwrap_or(traced)].map(folded);
    [name, name.rsplit_once(" (").map_or(name, |(name, _)| name)].into_iter().any(|name| own.contains(&folded(name)))
}

fn is_relayed(event: &Event, trace: &Trace) -> bool {
    let subjects: HashSet<_> = trace.events.iter().filter(|other| other.at == event.at).map(subject).collect();
    event.file() != event.at && subjects.len() >= RELAYED_SUBJECTS
}

/// All that there may be to a drawing is its object.
fn value(event: &Event) -> Value {
    if event.value.is_null() { event.object.clone().into() } else { event.value.clone() }
}

fn in_words(event: &Event, baseline: Option<&Event>, candidate: Option<&Event>) -> String {
    let subject = event.subject();
    let whole = if event.value.is_null() { subject.clone() } else { format!("{subject} {}", brief(&event.value)) };
    match (baseline, candidate) {
        (Some(old), Some(new)) => {
            let (part, old, new) = narrowed(&old.value, &new.value);
            format!("{subject}{part} {} → {}", brief(old), brief(new))
        }
        (Some(_), None) => format!("{whole} is gone"),
        (None, _) => format!("{whole} is new"),
    }
}

/// The first part in which two compound values differ, with the words that lead to it. A point stays whole.
fn narrowed<'v>(old: &'v Value, new: &'v Value) -> (String, &'v Value, &'v Value) {
    let differ = |(_, old, new): &(String, &Value, &Value)| canonical(old) != canonical(new);
    let part = match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().filter_map(|(key, old)| Some((format!(" {key}"), old, new.get(key)?))).find(differ)
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() && !old.iter().all(Value::is_number) => {
            // A text that opens a list says what the rest is about, as a seam's name does.
            let label = old[0].as_str().filter(|_| old[0] == new[0]).map(|label| format!(" \"{label}\""));
            old.iter().zip(new).map(|(old, new)| (label.clone().unwrap_or_default(), old, new)).find(differ)
        }
        _ => None,
    };
    part.map_or((String::new(), old, new), |(words, old, new)| {
        let (more, old, new) = narrowed(old, new);
        (words + &more, old, new)
    })
}

fn brief(value: &Value) -> String {
    let text = value.to_string();
    text.char_indices().nth(MOST_LETTERS).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.at.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.at, self.change)?;
        let (named, others) = self.objects.split_at(self.objects.len().min(MOST_NAMED));
        if !named.is_empty() && self.kind != Kind::Draw {
            write!(f, ", then {}", named.join(", "))?;
        }
        if !others.is_empty() {
            write!(f, " and {} more", others.len())?;
        }
        let doubt = self.doubt.map(|doubt| match doubt {
            Doubt::MayFollow => "whether this follows from the first",
            Doubt::Unconnected => "whether this reaches what changed",
        });
        let lacks_line = self.at.is_empty() && self.elsewhere.is_none();
        let open: Vec<_> = lacks_line.then_some("which line sets it").into_iter().chain(doubt).collect();
        let open = (!open.is_empty()).then(|| format!("the trace cannot tell {}", open.join(", or ")));
        let remarks: Vec<_> = self.elsewhere.iter().map(ToString::to_string).chain(open).collect();
        if remarks.is_empty() { Ok(()) } else { write!(f, " ({})", remarks.join("; ")) }
    }
}

impl Display for Elsewhere {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (named, others) = self.edited.split_at(self.edited.len().min(MOST_NAMED));
        match (named, others.len()) {
            ([], _) => write!(f, "the cause is not known, as no file in the trace was edited"),
            ([_], _) => write!(f, "it shows in {}, which was not edited", self.shows_at),
            (_, 0) => write!(f, "the cause is in one of the edited files: {}", named.join(", ")),
            (_, more) => write!(f, "the cause is in one of the edited files: {} and {more} more", named.join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn all(baseline: &str, candidate: &str, changed: &[&str]) -> Vec<Difference> {
        Difference::all(&Trace::of(baseline), &Trace::of(candidate), changed)
    }

    /// The place, the name and the two values of the first difference.
    fn first(baseline: &str, candidate: &str) -> Value {
        let first = all(baseline, candidate, &["Sleeve"]).into_iter().next();
        json!(first.map(|first| (first.at, first.name, first.baseline, first.candidate)))
    }

    #[test]
    fn the_first_value_is_named_with_the_changed_objects_after_it() {
        let (before, after) = ("!cuff; cap=132.5; top=1; !back; !sleeve", "!cuff; cap=136.7; top=2; !back; !sleeve");
        assert_eq!(first(before, after), json!(["a.py:2", "cap", 132.5, 136.7]));
        assert_eq!(all(before, after, &["Sleeve"])[0].objects, ["sleeve"]);
    }

    #[test]
    fn moving_renaming_and_rounding_are_no_difference() {
        assert!(first("a=1; b=2; a=3; !x; !y", "b=2; a=3; a=1; !y; !x").is_null());
        assert!(first("a=1; ?w>1=true", "c=1; ?w>2=true").is_null());
        assert!(first("a=0.3; b=5", "a=0.30000000000000004; b=5.0").is_null());
    }

    #[test]
    fn a_new_variable_or_fork_gives_way_to_what_follows_from_it() {
        assert_eq!(first("a=1; b=2", "extra=5; ?new=false; a=1; b=7"), json!(["a.py:4", "b", 2, 7]));
        assert_eq!(first("a=1", "a=1; extra=5"), json!(["a.py:2", "extra", null, 5]));
    }

    #[test]
    fn a_branch_is_found_again_after_its_condition_was_edited() {
        assert_eq!(first("a=1; ?old=true; a=2; b=2", "a=1; ?new=false; b=1"), json!(["a.py:2", "new", true, false]));
    }

    #[test]
    fn a_value_that_changes_into_a_later_one_has_not_moved() {
        assert_eq!(first("a=10; b=1; a=30", "a=30; b=2; a=50"), json!(["a.py:1", "a", 10, 30]));
    }

    #[test]
    fn a_dropped_statement_is_named_where_it_was() {
        assert_eq!(first("a=20; a=45; b=1; a=45", "a=20; b=1; a=20"), json!(["a.py:2", "a", 45, null]));
        assert_eq!(first("!back; !sleeve", "!back")[0], "a.py:2");
    }

    const TWO_CHANGES: [&str; 2] = ["hem=1; !back; cap=5; !sleeve", "hem=2; !back; cap=6; !sleeve"];

    #[test]
    fn without_dependencies_the_order_tells_what_it_can() {
        let told = |changed| {
            let all = all(TWO_CHANGES[0], TWO_CHANGES[1], &[changed]).into_iter();
            json!(all.map(|difference| (difference.name, difference.objects, difference.doubt)).collect::<Vec<_>>())
        };
        assert_eq!(told("Back"), json!([["hem", ["back"], null]]));
        assert_eq!(told("Sleeve")[1], json!(["cap", ["sleeve"], "may_follow"]));
        assert_eq!(told("Collar"), json!([["hem", [], "unconnected"]]));
    }

    fn relayed() -> Difference {
        let [before, after] = [1, 2].map(|last| {
            let mut trace = Trace::of(&format!("a=1; b=1; c=1; d=1; e=1; f=1; g=1; h={last}; !huey.front"));
            trace.events.iter_mut().for_each(|event| event.at = "draft.js:56".to_owned());
            trace
        });
        Difference::all(&before, &after, &["Front"]).remove(0)
    }

    #[test]
    fn a_loop_that_passes_on_values_is_not_blamed() {
        assert_eq!((relayed().at, relayed().objects), (String::new(), vec!["huey.front".to_owned()]));
    }

    /// A value changes in `a.py`, and these of three files were edited.
    fn after_editing(edited: &[&str]) -> Difference {
        let [before, after] = [("cap=1; !sleeve", &[][..]), ("cap=2; !sleeve", edited)].map(|(events, edited)| {
            let mut trace = Trace::of(events);
            trace.events.extend(["a.py", "b.py", "c.py"].map(|file| Event {
                value: if edited.contains(&file) { "new" } else { "old" }.into(),
                ..Event::new(1, file, Kind::Source)
            }));
            trace
        });
        Difference::all(&before, &after, &["Sleeve"]).remove(0)
    }

    #[test]
    fn a_file_that_was_not_edited_gives_way_to_those_that_were() {
        let told = |edited| {
            let Difference { at, elsewhere, .. } = after_editing(edited);
            json!([at, elsewhere.map(|elsewhere| elsewhere.edited)])
        };
        assert_eq!(told(&["a.py", "b.py"]), json!(["a.py:1", null]));
        assert_eq!(told(&["b.py"]), json!(["b.py", ["b.py"]]));
        assert_eq!(told(&["b.py", "c.py"]), json!(["", ["b.py", "c.py"]]));
        assert_eq!(told(&[]), json!(["a.py:1", []]));
    }

    #[test]
    fn wording() {
        let pairs = [
            TWO_CHANGES,
            [r#"f={"a":1,"b":[2,3]}"#, r#"f={"a":1,"b":[2,4]}"#],
            ["a=1", "a=1; extra=5"],
            ["?old=true", "?new=false"],
            ["a=20; b=1", "b=1"],
            ["!back; !sleeve", "!back"],
        ];
        let differences = pairs.into_iter().flat_map(|[before, after]| all(before, after, &["Sleeve"]));
        let doubtful = all(TWO_CHANGES[0], TWO_CHANGES[1], &["Collar"]).into_iter().chain([relayed()]);
        let doubtful = doubtful.chain([&[][..], &["b.py"], &["b.py", "c.py"]].map(after_editing));
        let lines: Vec<_> = differences.chain(doubtful).map(|difference| difference.to_string()).collect();
        insta::assert_snapshot!(lines.join("\n"));
    }
}

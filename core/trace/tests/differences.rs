//! Where two traces part, and what is no difference at all.

use imvar_trace::{Difference, Event, Kind, Order, Trace};

/// Events apart by `;`, each on the next line: `x=1` is a value, `?x=true` a branch and `!sleeve` a drawing.
fn trace(words: &str) -> Trace {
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
    Trace { events: words.split(';').zip(1..).map(event).collect() }
}

fn first(baseline: &str, candidate: &str) -> String {
    Difference::first(&trace(baseline), &trace(candidate), &["Sleeve"]).map(|it| it.to_string()).unwrap_or_default()
}

#[test]
fn the_first_value_is_named_with_the_changed_objects_after_it() {
    let said = first("!cuff; cap=132.5; top=1; !back; !sleeve", "!cuff; cap=136.7; top=2; !back; !sleeve");
    assert_eq!(said, "a.py:2: cap 132.5 → 136.7, then sleeve");
    assert_eq!(first(r#"f={"a":1,"b":[2,3]}"#, r#"f={"a":1,"b":[2,4]}"#), "a.py:1: f b [2,3] → [2,4]");
}

#[test]
fn moving_renaming_and_rounding_are_no_difference() {
    assert_eq!(first("a=1; b=2; a=3; !x; !y", "b=2; a=3; a=1; !y; !x"), "");
    assert_eq!(first("a=1; ?w>1=true", "c=1; ?w>2=true"), "");
    assert_eq!(first("a=0.3; b=5", "a=0.30000000000000004; b=5.0"), "");
}

#[test]
fn a_new_variable_or_fork_gives_way_to_what_follows_from_it() {
    assert_eq!(first("a=1; b=2", "extra=5; ?new=false; a=1; b=7"), "a.py:4: b 2 → 7");
    assert_eq!(first("a=1", "a=1; extra=5"), "a.py:2: extra 5 is new");
}

#[test]
fn a_branch_is_found_again_after_its_condition_was_edited() {
    assert_eq!(first("a=1; ?old=true; a=2; b=2", "a=1; ?new=false; b=1"), "a.py:2: branch `new` true → false");
}

#[test]
fn a_value_that_changes_into_a_later_one_has_not_moved() {
    assert_eq!(first("a=10; b=1; a=30", "a=30; b=2; a=50"), "a.py:1: a 10 → 30");
}

#[test]
fn a_dropped_statement_is_named_where_it_was() {
    assert_eq!(first("a=20; a=45; b=1; a=45", "a=20; b=1; a=20"), "a.py:2: a 45 is gone");
    assert_eq!(first("!back; !sleeve", "!back"), "a.py:2: draw sleeve is gone");
}

#[test]
fn named_branches_are_the_same_on_any_line_and_however_often() {
    assert_eq!(trace("?a=true; ?b=1").branches(), trace("x=1; ?b=1; ?a=true; ?a=true").branches());
    assert_ne!(trace("?a=true").branches(), trace("?a=false").branches());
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
fn a_shuffle_is_repeated_by_its_seed() {
    let arranged = |order: &str| {
        let mut objects: Vec<_> = (0..20).collect();
        order.parse::<Order>().unwrap().arrange(&mut objects);
        objects
    };
    assert_eq!(arranged("shuffle:1"), arranged("shuffle:1"));
    assert_ne!(arranged("shuffle:1"), arranged("shuffle:2"));
    assert_eq!(arranged("reverse")[0], 19);
}

fn all(baseline: &str, candidate: &str, changed: &[&str]) -> Vec<String> {
    Difference::all(&trace(baseline), &trace(candidate), changed).iter().map(ToString::to_string).collect()
}

#[test]
fn without_dependencies_the_order_tells_what_it_can() {
    let (before, after) = ("hem=1; !back; cap=5; !sleeve", "hem=2; !back; cap=6; !sleeve");
    assert_eq!(all(before, after, &["Back"]), ["a.py:1: hem 1 → 2, then back"]);
    assert_eq!(
        all(before, after, &["Sleeve"])[1],
        "a.py:3: cap 5 → 6, then sleeve (the trace cannot tell whether this follows from the first)"
    );
    assert_eq!(
        all(before, after, &["Collar"]),
        ["a.py:1: hem 1 → 2 (the trace cannot tell whether this reaches what changed)"]
    );
}

#[test]
fn a_loop_that_passes_on_values_is_not_blamed() {
    let relayed = |last: u8| {
        let mut trace = trace(&format!("a=1; b=1; c=1; d=1; e=1; f=1; g=1; h={last}; !huey.front"));
        trace.events.iter_mut().for_each(|event| event.at = "draft.js:56".to_owned());
        trace
    };
    let difference = Difference::first(&relayed(1), &relayed(2), &["Front"]).unwrap();
    assert_eq!(difference.to_string(), "h 1 → 2, then huey.front (the trace cannot tell which line sets it)");
}

#[test]
fn dependencies_survive_the_loss_of_other_events() {
    let mut whole = trace("a=1; b=2; c=3");
    whole.events[2].depends_on = vec![0, 1, 99];
    assert_eq!(whole.only(|event| event.at != "a.py:1").events[1].depends_on, [0]);
}

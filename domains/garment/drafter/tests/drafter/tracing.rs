use std::path::Path;

use imvar_drafter::{draft_traced, survey};
use imvar_trace::{Kind, Order, Trace, Tracing};
use serde_json::Map;

use crate::support::{PANEL, drafted, suite, texts};

const MODULE: &str = "export const EASE = 4;\nfn twice(x) {\n  2 * x\n}\nfn apply(f) { f.call(1) }";

fn traced(script: &str, tracing: Tracing) -> (Option<String>, Trace) {
    let folder = suite(&[("m.rhai", script), ("lib.rhai", MODULE)]);
    let (svg, trace) = draft_traced(folder.path(), Path::new("m.rhai"), &Map::new(), tracing);
    (svg.ok(), trace)
}

fn events(script: &str, priority: u32) -> Vec<String> {
    let (_, trace) = traced(script, Tracing::at(priority));
    trace.events.iter().filter(|event| event.kind != Kind::Source).map(ToString::to_string).collect()
}

/// Whether an edit leaves all that the draft entered as it was.
fn is_untouched(script: &str, old: &str, new: &str) -> bool {
    assert!(script.contains(old));
    let edited = suite(&[("m.rhai", &script.replace(old, new))]);
    let parts = survey(edited.path(), "m.rhai").unwrap_or_default().parts;
    let source = traced(script, Tracing::at(1)).1.events.into_iter().find(|event| event.at == "m.rhai").unwrap();
    source.value.as_array().unwrap().iter().all(|part| parts.contains(part.as_str().unwrap()))
}

#[test]
fn each_priority_adds_its_instruments_and_none_changes_the_pattern() {
    let script = format!("{PANEL}\nif 2 > 1 {{ draw(p); }}\ntrace(5, \"corner\", c);");
    assert!(traced(&script, Tracing::at(0)).1.events.is_empty());
    assert_eq!(events(&script, 2), ["m.rhai:2: branch `2 > 1` true", "m.rhai:2: draw Panel"]);
    assert_eq!(events(&script, 1), events(&script, 2)[..1]);
    assert!(events(&script, 3).contains(&"m.rhai:1: b [200,0]".to_owned()));
    assert_eq!(events(&script, 5), [events(&script, 4), vec!["m.rhai:3: corner [200,100]".to_owned()]].concat());
    assert_eq!(traced(&script, Tracing::at(5)).0.unwrap(), drafted(&script));
}

#[test]
fn every_way_out_of_a_fork_is_seen() {
    let script = "let x = 5;
        if x > 9 { x = 0; }
        if x > 9 { x = 0; } else if x < 7 {} else { x = 1; }
        let y = if x == 5 { 1 } else { 2 };
        switch x { 1 => 0, 5 => { x = 6; } }
        switch y { 2 => 0 }
        if x > 0 {}";
    let ways = ["2: branch `x > 9` false", "3: branch `x > 9 (2)` false", "3: branch `x < 7` true"];
    let more = ["4: branch `x == 5` true", "5: branch `x` \"arm 2\"", "6: branch `y` \"no arm\""];
    assert_eq!(events(script, 1), ways.iter().chain(&more).map(|way| format!("m.rhai:{way}")).collect::<Vec<_>>());
    assert_eq!(traced(script, Tracing::at(1)).1.events[0].margin, Some(-4.0));
}

#[test]
fn values_are_those_of_variables_arguments_and_results_each_in_its_own_file() {
    let script = "import \"lib\" as lib;\nlet a = lib::twice(3);\nlib::apply(|n|\n n + a);\na += 1;";
    let before = ["lib.rhai:1: EASE 4", "m.rhai:2: x 3", "lib.rhai:3: twice() 6", "m.rhai:2: a 6"];
    assert_eq!(
        events(script, 3),
        [before.as_slice(), &["m.rhai:4: formula 7", "lib.rhai:5: apply() 7", "m.rhai:5: a 7"]].concat()
    );
}

#[test]
fn loops_and_solve_do_not_swell_the_trace() {
    let solved = events("let x = solve(0, 10, 4, |x| if x > 2 { x } else { x });", 3);
    assert_eq!(solved.len(), 4, "{solved:?}");
    let looped = events("let n = 0; while n < 5000 { n += 1; if n == 4000 { n += 1; } }", 3);
    assert!(looped.len() < 300 && looped.iter().any(|event| event.ends_with("true")));
}

#[test]
fn an_edit_touches_only_the_drafts_that_enter_it() {
    let script = "fn unused() { 11 } fn used() { 12 } let x = used(); // größer
        if x > 99 { x = 13; } else { x = 14; } if x > 0 {} for n in [] { x = 15; }
        let f = || if x > 99 { 16 } else { 17 }; f.call();";
    for (old, is_entered) in [("11", false), ("12", true), ("13", false), ("14", true), ("15", false), ("16", true)] {
        assert_eq!(is_untouched(script, old, "0"), !is_entered, "{old}");
    }
    assert!(!is_untouched(script, "{}", "{ x = 0; }"));
    assert!(!is_untouched(script, "x = 13;", "x = ;"));
    assert!(!is_untouched(script, "{ x = 13; } else { x = 14; }", "{ x = 14; } else { x = 13; }"));
}

#[test]
fn an_import_that_fails_leaves_the_sources_unknown() {
    let (_, trace) = traced("try { import \"absent\" as it; } catch {}", Tracing::at(1));
    assert!(trace.events.is_empty());
}

#[test]
fn the_order_is_that_of_the_pieces_on_the_sheet() {
    let script = format!("{{ {PANEL} draw(p); }} {} draw(p);", PANEL.replace("Panel", "Other"));
    let (svg, _) = traced(&script, Tracing { priority: 0, order: Order::Reverse });
    assert!(texts(&svg.unwrap()).ends_with(&["Other".to_owned(), "Panel".to_owned()]));
}

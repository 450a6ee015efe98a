//! Hunts in plain functions.

use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};

use imvar_hunt::{Found, Inputs, Outcome, Plan, Severity, Space, Stopped, Strategy, Symptom, hunt};
use serde_json::{Value, json};

const BODY: &str = "waist = { range = [600, 1400] }\nlength = { range = [300, 900] }\nhip = { range = [700, 1500] }\n\
    collar = { values = ['band', 'shirt', 'none'] }";

fn space(tables: &str, cases: &[Inputs]) -> Space {
    Space::new(&toml::from_str(tables).expect("valid tables"), cases).expect("a space")
}

fn numbered(inputs: usize, table: &str) -> Space {
    space(&(0..inputs).map(|n| format!("x{n} = {table}")).collect::<Vec<_>>().join("\n"), &[])
}

fn number(inputs: &Inputs, name: &str) -> f64 {
    inputs[name].as_f64().expect("a number")
}

fn failing(symptoms: &[(&str, &str, bool)], severity: Severity) -> Outcome {
    let symptom = |&(kind, place, _): &(&str, &str, bool)| Symptom {
        kind: kind.to_owned(),
        place: place.to_owned(),
        severity,
        message: format!("{place} {kind}"),
    };
    Outcome { symptoms: symptoms.iter().filter(|(.., shows)| *shows).map(symptom).collect(), ..Outcome::default() }
}

fn garment(inputs: &Inputs) -> Outcome {
    let crosses = number(inputs, "waist") > 1180.0 && number(inputs, "length") < 420.0;
    let gapes = inputs["collar"] == "none" && (1300.0..=1400.0).contains(&number(inputs, "hip"));
    failing(&[("crosses", "front", crosses), ("crosses", "back", crosses), ("gapes", "neck", gapes)], Severity::Defect)
}

fn run(space: &Space, plan: Plan, test: impl Fn(&Inputs) -> Outcome + Sync) -> Found {
    let Ok(found) = hunt(space, &plan, |inputs| Ok::<_, Infallible>(test(inputs)));
    found
}

fn to_the_end(budget: usize, seed: u64) -> Plan {
    Plan { budget, seed, keep_going: true, ..Plan::default() }
}

#[test]
fn each_fault_is_told_once_with_its_thresholds() {
    for seed in 0..5 {
        let found = run(&space(BODY, &[]), to_the_end(400, seed), garment);
        let mut told = Vec::new();
        for fault in &found.faults {
            let mut when: Vec<_> = fault.when.iter().map(ToString::to_string).collect();
            when.sort();
            told.push(format!("{} {:?}: {}", fault.message, fault.also, when.join(", ")));
            assert!(fault.shrunk && !garment(&fault.inputs).symptoms.is_empty());
        }
        told.sort();
        let crosses = r#"front crosses ["back crosses"]: length ≤ 419, waist ≥ 1,181"#;
        assert_eq!(told, [crosses, r#"neck gapes []: 1,300 ≤ hip ≤ 1,400, collar = "none""#]);
    }
}

#[test]
fn the_budget_caps_shrinking_too_and_every_test_is_ranked() {
    for strategy in [Strategy::Genetic, Strategy::Random, Strategy::Pairwise] {
        for budget in [0, 1, 13, 50, 130] {
            let calls = AtomicUsize::new(0);
            let found = run(&space(BODY, &[]), Plan { strategy, ..to_the_end(budget, 1) }, |inputs| {
                calls.fetch_add(1, Ordering::Relaxed);
                garment(inputs)
            });
            assert_eq!([calls.into_inner(), found.runs, found.tests.len()], [budget; 3]);
            assert_eq!(found.stopped, Stopped::Budget);
            assert!(found.tests.is_sorted_by(|a, b| a.fitness >= b.fitness));
        }
    }
}

#[test]
fn the_number_of_threads_makes_no_difference() {
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| run(&space(BODY, &[]), to_the_end(300, 7), garment))
    });
    assert_eq!(one, four);
}

#[test]
fn the_fitness_is_the_papers() {
    let tuning = toml::from_str("lambda = 2\nmu = 10").unwrap();
    let space = space("x = { values = [1, 2], weights = [3, 1] }", &[]);
    let found = run(&space, Plan { tuning, ..Plan::default() }, |inputs| {
        failing(&[("wrong", "", inputs["x"] == 2)], Severity::Defect)
    });
    assert_eq!(found.tests.iter().map(|test| test.fitness).collect::<Vec<_>>(), [0.25 + 2.0 / 1.0 + 10.0 * 0.5, 0.75]);
}

#[test]
fn each_rule_stops_a_hunt() {
    let (five, sound) = (numbered(5, "{ range = [0, 100] }"), |_: &Inputs| Outcome::default());
    let clean = run(&five, Plan::default(), sound);
    // 11 × 12 + (2 + 4 + … + 2¹¹) is the first such sum past 5⁵.
    assert_eq!((clean.stopped, clean.runs), (Stopped::Counter, 11 * 12));

    let crashed =
        run(&five, Plan::default(), |it| failing(&[("crash", "", number(it, "x0") > 90.0)], Severity::Severe));
    assert_eq!((crashed.stopped, crashed.faults[0].when[0].to_string().as_str()), (Stopped::SevereFailure, "x0 ≥ 91"));

    let stuck = run(&numbered(40, "{ values = [0, 1] }"), Plan { budget: 5000, ..Plan::default() }, |inputs| {
        // Noise, in which the best so far are bettered ever more seldom.
        let room = inputs.values().filter_map(Value::as_f64).fold(1.0, |room, bit| (room * 7919.0 + bit) % 100_003.0);
        Outcome { margins: [("limit".to_owned(), room)].into(), ..Outcome::default() }
    });
    assert_eq!(stuck.stopped, Stopped::IdenticalGenerations);

    let small = run(&numbered(2, "{ values = [1, 2, 3] }"), to_the_end(100, 1), sound);
    assert_eq!((small.stopped, small.runs), (Stopped::Exhausted, 9));
}

#[test]
fn more_combinations_than_an_integer_holds_are_counted() {
    let plan = Plan { budget: 5000, strategy: Strategy::Random, ..Plan::default() };
    let found = run(&numbered(30, "{ range = [0, 100], classes = 10 }"), plan, |_| Outcome::default());
    // 2¹⁰⁰ is the first power of two past 10³⁰.
    assert_eq!((found.stopped, found.runs), (Stopped::Counter, 99 * 12));
}

#[test]
fn margins_lead_to_a_limit_or_a_branch_that_chance_misses() {
    let space = numbered(10, "{ range = [0, 100] }");
    for is_branch in [false, true] {
        let test = |inputs: &Inputs| {
            let room = 385.0 - ["x1", "x3", "x5", "x7"].iter().map(|name| number(inputs, name)).sum::<f64>();
            let mut outcome = failing(&[("wide", "", room < 0.0)], Severity::Defect);
            if is_branch { &mut outcome.branch_margins } else { &mut outcome.margins }.insert("wide".into(), room);
            outcome
        };
        assert_eq!(run(&space, to_the_end(200, 1), test).faults.len(), 1);
        assert_eq!(run(&space, Plan { strategy: Strategy::Random, ..to_the_end(200, 1) }, test).faults, []);
    }
}

#[test]
fn pairwise_has_every_two_classes_meet_soon() {
    let plan = Plan { strategy: Strategy::Pairwise, ..to_the_end(50, 1) };
    let found = run(&numbered(5, "{ values = [0, 1, 2, 3, 4] }"), plan, |_| Outcome::default());
    for (a, b) in [("x0", "x1"), ("x1", "x4"), ("x2", "x3")] {
        let pairs = found.tests.iter().map(|test| (test.inputs[a].as_u64(), test.inputs[b].as_u64()));
        assert_eq!(pairs.collect::<std::collections::HashSet<_>>().len(), 25);
    }
}

fn learned() -> Space {
    let body = |n: i32| {
        let collar = if n % 4 == 0 { "band" } else { "shirt" };
        json!({ "height": 1500 + 2 * n, "inseam": 700 + n + n * 7 % 11, "collar": collar, "shop": 7 })
    };
    let cases: Vec<Inputs> = (0..200).map(|n| serde_json::from_value(body(n)).expect("an object")).collect();
    space("", &cases)
}

#[test]
fn what_fails_only_for_an_impossible_body_is_no_fault() {
    let found = run(&learned(), to_the_end(200, 1), |inputs| {
        let (height, inseam) = (number(inputs, "height"), number(inputs, "inseam"));
        let is_impossible = (inseam - height / 2.0 + 45.0).abs() > 60.0;
        failing(&[("long", "", height > 1880.0), ("odd", "", is_impossible)], Severity::Defect)
    });
    assert!(found.tests.iter().any(|test| test.failures.contains(&" odd".to_owned())));
    assert_eq!(found.faults.iter().map(|fault| fault.message.as_str()).collect::<Vec<_>>(), [" long"]);
}

#[test]
fn learned_bodies_stay_plausible_however_a_margin_pulls() {
    let space = learned();
    assert_eq!(json!(space.typical()), json!({ "height": 1700, "inseam": 805, "collar": "shirt", "shop": 7 }));

    let excess = |inputs: &Inputs| number(inputs, "inseam") - number(inputs, "height") / 2.0 + 45.0;
    let found = run(&space, to_the_end(300, 1), |inputs| Outcome {
        margins: [("legs".to_owned(), 200.0 - excess(inputs))].into(),
        ..Outcome::default()
    });
    assert!(found.tests.iter().all(|test| excess(&test.inputs).abs() < 45.0));
    assert!(found.tests.iter().any(|test| excess(&test.inputs) > 20.0));
    assert!(found.tests.iter().any(|test| test.inputs["collar"] == "band"));
}

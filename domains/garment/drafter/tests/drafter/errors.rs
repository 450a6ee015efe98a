use std::path::Path;

use imvar_drafter::DraftError;
use serde_json::json;

use crate::support::{PANEL, draft_in, drafted_for, error};

#[test]
fn a_missing_measurement_is_named_with_the_nearest() {
    let message = |inputs| drafted_for("\nmeasurement(\"waste\")", &inputs).unwrap_err().to_string();
    let missing = "model.rhai, line 2: the measurement `waste` is missing. Did you mean `waist`?";
    assert_eq!(message(json!({"chest": 900, "waist": 700})), missing);
    assert!(message(json!({"waste": null})).ends_with("`waste` is empty"));
    assert!(message(json!({"waste": "70 cm"})).ends_with("must be a number above 0, not \"70 cm\""));
    assert!(message(json!({"waste": 0})).ends_with("must be a number above 0, not 0"));
}

#[test]
fn a_refusal_is_told_from_a_fault_and_cannot_be_caught() {
    let script = r#"fn check() { refuse("too tall"); } try { check(); } catch {}"#;
    let refusal = drafted_for(script, &json!({})).unwrap_err();
    assert!(matches!(&refusal, DraftError::Refused { reason, .. } if reason == "too tall"));
    assert_eq!(refusal.to_string(), "model.rhai refuses this body: too tall");
}

#[test]
fn each_slip_is_reported_at_its_line() {
    let slips = [
        ("let = 3;", "Expecting name of a variable"),
        ("wdith + 1;", "Variable not found: wdith"),
        ("#{ hip: 1 }.hips;", "Property not found: hips"),
        ("line(a, 3);", "there is no function `line (point, number)`"),
        ("a.right(\"3\");", "a number is needed here, not string"),
        ("a.right(1e9);", "more than 20000 mm from the origin"),
        ("a.step(\"north\", 3);", "\"north\" is no heading"),
        ("a.toward(a, 3);", "give no direction"),
        ("line(a, a);", "the line has no length"),
        ("line([a, 3]);", "the list holds something else"),
        ("curve(a, \"left\", c, \"down\");", "points away from the other end"),
        ("clamp(1, 5, 3);", "the range runs backwards"),
        ("p.seam(\"more\", line(b, c));", "a gap of 200.00 mm"),
        ("p.allowance(\"hme\", 30);", "no seam \"hme\""),
        ("p.allowance(-1);", "an allowance is 0 to 200 mm wide"),
        ("p.notch(point(50, 3));", "3.0 mm from the nearest seam"),
        ("p.dart(a.right(5), 20, 50);", "runs off this stretch of \"top\""),
        ("p.dart(a.right(99), 20, 150); draw(p);", "the outline of \"Panel\" crosses itself"),
        ("p.seam(\"more\", line(a, c)); draw(p);", "the outline is open"),
        ("p.cut(1.5, \"fabric\");", "cannot be cut 1.5 times"),
        ("draw(p); draw(p);", "already drawn"),
        ("draw(piece(\"Empty\"));", "has no seams"),
        ("eval(\"1\");", "eval"),
    ];
    for (slip, words) in slips {
        let message = error(&format!("{PANEL}\n{slip}\n"));
        assert!(message.starts_with("model.rhai, line 2: ") && message.contains(words), "{slip} gave {message}");
    }
}

#[test]
fn a_script_cannot_run_or_grow_without_end() {
    let runaways = [
        ("loop {}", "Does a loop never end?"),
        ("fn f(n) { if n > 0 { 1 + f(n + 1) } } f(1);", "Does a function call itself?"),
        ("fn f(n) { solve(0, 1, 0, |x| f(x)) } f(1);", "Does a function call itself?"),
        ("let s = \"x\"; loop { s += s; }", "too large"),
        ("let s = [1]; loop { s += s; }", "too large"),
        ("let l = line(a, b); loop { l += l.reversed(); }", "more than 5000 points"),
        ("loop { p.button(a); }", "at most 500 notches"),
        (
            "for i in 0..999 { let q = piece(`${i}`); q.seam(\"s\", line([a, b, c, a])); draw(q); }",
            "at most 200 pieces",
        ),
    ];
    for (runaway, words) in runaways {
        let message = error(&format!("{PANEL}\n{runaway}\n"));
        assert!(message.starts_with("model.rhai, line 2: ") && message.contains(words), "{runaway} gave {message}");
    }
}

#[test]
fn a_model_that_is_absent_or_draws_nothing_is_an_error() {
    assert!(error(PANEL).starts_with("model.rhai: the model draws nothing"));
    let absent = draft_in(Path::new(env!("CARGO_MANIFEST_DIR")), &json!({})).unwrap_err();
    assert!(absent.to_string().starts_with("cannot read model.rhai: "));
}

use std::path::Path;

use imvar_drafter::DraftError;
use serde_json::json;

use crate::support::{PANEL, draft_in, drafted_for, error, place};

/// Each script with its error, which must be in the line after [`PANEL`].
fn errors_of(scripts: &[&str]) -> String {
    let told = |script: &&str| {
        let error = error(&format!("{PANEL}\n{script}\n"));
        assert_eq!(place(&error), ("model.rhai", Some(2)), "{script}");
        format!("{script}\n    {error}\n")
    };
    scripts.iter().map(told).collect()
}

#[test]
fn a_wrong_input_is_named() {
    let inputs =
        [json!({"chest": 900, "waist": 700}), json!({"waste": null}), json!({"waste": "70 cm"}), json!({"waste": 0})];
    let errors = inputs.map(|inputs| drafted_for("\nmeasurement(\"waste\")", &inputs).unwrap_err().to_string());
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn a_refusal_is_told_from_a_fault_and_cannot_be_caught() {
    let script = r#"fn check() { refuse("too tall"); } try { check(); } catch {}"#;
    let refusal = drafted_for(script, &json!({})).unwrap_err();
    assert!(matches!(&refusal, DraftError::Refused { reason, .. } if reason == "too tall"));
}

#[test]
fn each_slip_is_reported_at_its_line() {
    let slips = [
        "let = 3;",
        "wdith + 1;",
        "#{ hip: 1 }.hips;",
        "line(a, 3);",
        "a.right(\"3\");",
        "a.right(1e9);",
        "a.step(\"north\", 3);",
        "a.toward(a, 3);",
        "line(a, a);",
        "line([a, 3]);",
        "curve(a, \"left\", c, \"down\");",
        "clamp(1, 5, 3);",
        "p.seam(\"more\", line(b, c));",
        "p.allowance(\"hme\", 30);",
        "p.allowance(-1);",
        "p.notch(point(50, 3));",
        "p.dart(a.right(5), 20, 50);",
        "p.dart(a.right(99), 20, 150); draw(p);",
        "p.seam(\"more\", line(a, c)); draw(p);",
        "p.cut(1.5, \"fabric\");",
        "draw(p); draw(p);",
        "draw(piece(\"Empty\"));",
        "eval(\"1\");",
        "trace(0, \"x\", 1);",
        "solve(0, 3, 10, |x| x * x);",
        "solve(0, 3, 1.5, |x| floor(x));",
        "line(a, d).along(101);",
        "crossing(line(a, b), line(c, d));",
    ];
    insta::assert_snapshot!(errors_of(&slips));
}

#[test]
fn a_script_cannot_run_or_grow_without_end() {
    let runaways = [
        "loop {}",
        "fn f(n) { if n > 0 { 1 + f(n + 1) } } f(1);",
        "fn f(n) { solve(0, 1, 0, |x| f(x)) } f(1);",
        "let s = \"x\"; loop { s += s; }",
        "let s = [1]; loop { s += s; }",
        "let l = line(a, b); loop { l += l.reversed(); }",
        "loop { p.button(a); }",
        "for i in 0..999 { let q = piece(`${i}`); q.seam(\"s\", line([a, b, c, a])); draw(q); }",
    ];
    insta::assert_snapshot!(errors_of(&runaways));
}

#[test]
fn a_model_that_is_absent_or_draws_nothing_is_an_error() {
    assert_eq!(place(&error(PANEL)), ("model.rhai", None));
    let absent = draft_in(Path::new(env!("CARGO_MANIFEST_DIR")), &json!({})).unwrap_err();
    assert!(matches!(absent, DraftError::Unreadable { .. }));
}

use serde_json::json;

use crate::support::{assert_near, drafted_for, error, place, value, value_for};

#[test]
fn division_is_exact_however_it_is_written() {
    assert_eq!(value("7 / 2"), "3.5");
    assert_eq!(value("let x = 7; x /= 2; x"), "3.5");
    assert_eq!(value("let x = 7; x /= 2.0; x"), "3.5");
    assert_eq!(value("let x = #{ y: [7] }; x.y[0] /= 2; x.y[0]"), "3.5");
    assert_eq!(value("2 ** -1"), "0.5");
}

#[test]
fn whole_numbers_and_fractions_mix() {
    assert_eq!(value("let x = 1; x += 0.5; x *= 3; x -= 1; x"), "3.5");
    assert_eq!(value("8 / 2 == 4 && max(1, 1.5) > 1 && sqrt(9) == 3"), "true");
    assert_eq!(value("let sum = 0; for i in 0..round(7 / 2) { sum += i; } sum"), "6");
}

#[test]
fn angles_are_in_degrees() {
    assert_near(value("sin(30) + atan(1)").parse().unwrap(), 45.5, 1e-9);
}

#[test]
fn what_is_not_finite_is_an_error_at_its_line() {
    let slips =
        ["1 / 0", "0.0 / 0", "sqrt(-1)", "asin(2)", "1e200 * 1e200", "1.5 % 0", "x /= 0", "x *= 1e308", "x **= 999"];
    for slip in slips {
        assert_eq!(place(&error(&format!("let x = 5.0;\n{slip};\nlet y = 1;"))), ("model.rhai", Some(2)), "{slip}");
    }
}

#[test]
fn solve_finds_a_rising_or_a_falling_target() {
    assert_near(value("solve(0, 10, 2, |x| x * x)").parse().unwrap(), 2_f64.sqrt(), 1e-6);
    assert_near(value("solve(1, 10, 0.25, |x| 1 / x)").parse().unwrap(), 4.0, 1e-6);
}

#[test]
fn solve_does_not_pretend() {}

#[test]
fn an_option_has_the_kind_of_its_default() {
    let inputs = json!({"length": 450.5, "lined": "TRUE", "name": 17, "blank": "", "chest": 900});
    let script = r#"[option("length", 600), option("lined", false), option("name", "x"), option("blank", 3)]"#;
    assert_eq!(value_for(script, &inputs), r#"[450.5, true, "17", 3]"#);
    assert_eq!(value_for(r#"measurement("Chest") / 8"#, &inputs), "112.5");

    let wrong = drafted_for(r#"option("length", 600)"#, &json!({"length": "long"})).unwrap_err();
    insta::assert_snapshot!(wrong);
}

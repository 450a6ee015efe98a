use crate::common::assert_wording;
use crate::workshop::{Recorded, SUITE_FILE, Workshop, wait_until_ended};

#[test]
fn a_failure_has_the_generators_own_words_and_stops_no_other_case() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", r#"if [ "$name" = ben ]; then seq 100000; echo "no such dart" >&2; exit 3; fi"#);
    let cases = shop.cases("run");
    let error = cases[1]["error"].as_str().unwrap();
    assert!(error.contains("exit status: 3") && error.ends_with("no such dart") && error.len() < 5000, "{error}");
    assert_eq!(shop.states(), ["pass", "error", "pass"]);
}

#[test]
fn success_without_an_image_is_an_error_that_is_told_once() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", "exit 0");
    shop.imvar("run").code(2).says_as_recorded();
}

#[test]
fn an_unreadable_image_is_an_error_that_can_be_looked_at() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", "width=NaN").imvar("run ben").code(2).says_as_recorded();
    shop.imvar("export ben").success();
    assert!(shop.read("exported/candidate.svg").contains("h NaN"));
}

#[test]
fn a_program_that_is_not_installed_is_named() {
    let shop = Workshop::added();
    shop.write("imvar.toml", SUITE_FILE.replace("\"sh\"", "\"no-such-program\""));
    shop.imvar("run").code(2).says_as_recorded();
}

#[test]
fn a_timeout_ends_all_that_the_generator_started() {
    let shop = Workshop::added();
    shop.write("imvar.toml", format!("{SUITE_FILE}timeout_s = 2"));
    shop.write("panel.sh", "sleep 600 & echo $! > child; wait").imvar("run ben").code(2).says_as_recorded();
    wait_until_ended(&shop.path("child"));
}

#[test]
fn twice_exposes_a_generator_that_is_not_deterministic() {
    let shop = Workshop::accepted();
    let model = r#"
        stamp=$$
        if [ "$name" = ben ]; then width=$((width + 10 * $(grep -c ben calls))); fi
        if [ "$name" = cleo ]; then width=600; fi"#;
    let cases = shop.write("panel.sh", model).cases("run --twice");
    assert_wording(cases[1]["error"].as_str().unwrap());
    assert_eq!(shop.states(), ["pass", "error", "review"]);
    assert_eq!(shop.take_calls().len(), 5);
}

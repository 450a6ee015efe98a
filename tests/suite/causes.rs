//! The cause that is given is that of the finding, whatever else was edited.

use serde_json::{Value, json};

use crate::common::{assert_fields, assert_wording};
use crate::workshop::{BODIES, Recorded, Workshop, column};

/// The cuff is as wide as the body's top, and the pocket has nothing to do with either.
const MODEL: &str = r#"fn panel(name, top, bottom, length) {
    let panel = piece(name);
    panel.seam("top", line(point(0, 0), point(top, 0)));
    panel.seam("side", line(point(top, 0), point(bottom, length)));
    panel.seam("hem", line(point(bottom, length), point(0, length)));
    panel.seam("centre", line(point(0, length), point(0, 0)));
    panel
}
let ease = 20;
let flare = 60;
let depth = 140;
if measurement("width") > 350 {
    depth = 170;
}
let top = measurement("width") + ease;
let bottom = measurement("width") + flare;
let body = panel("Body", top, bottom, 600);
draw(body);
let cuff_width = body.length("top");
draw(panel("Cuff", cuff_width, cuff_width - 9, 80));
draw(panel("Pocket", 120, 130, depth));
"#;

fn accepted() -> Workshop {
    let shop = Workshop::bare();
    shop.write("imvar.toml", "").write("m.rhai", MODEL).write("bodies.csv", BODIES);
    shop.imvar("add m.rhai --inputs bodies.csv").success();
    shop.imvar("run").code(1);
    shop.imvar("accept --all").success();
    shop
}

#[test]
fn each_edit_is_named_with_the_pieces_that_it_reaches_and_changes() {
    let shop = accepted();
    let (ease, flare, depth) = (("ease = 20", "ease = 30"), ("flare = 60", "flare = 70"), ("= 170", "= 190"));
    let cause = |line: u32, old: Value, new: Value, objects: &[&str]| json!({"at": format!("m.rhai:{line}"), "baseline": old, "candidate": new, "objects": objects, "doubt": null});
    let of_ease = cause(9, 20.into(), 30.into(), &["Body", "Cuff"]);
    let of_flare = cause(10, 60.into(), 70.into(), &["Body"]);
    let of_depth = cause(13, 170.into(), 190.into(), &["Pocket"]);
    let of_branch = cause(12, true.into(), false.into(), &["Pocket"]);
    for (edits, causes) in [
        (&[ease][..], &[&of_ease][..]),
        (&[("ease = 20", "ease = 20.1"), depth], &[&of_depth]),
        (&[flare, depth], &[&of_flare, &of_depth]),
        (&[ease, flare], &[&of_ease, &of_flare]),
        (&[("> 350", "> 450")], &[&of_branch]),
    ] {
        shop.write("m.rhai", edits.iter().fold(MODEL.to_owned(), |model, (old, new)| model.replace(old, new)));
        let of_group = shop.json("run ben")["groups"][0]["cause"].take();
        assert_eq!(of_group["at"], causes[0]["at"]);
        assert_wording(of_group["summary"].as_str().unwrap());
        shop.gives("explain ben", 1, json!({"first_difference": causes[0], "further_differences": causes[1..]}));
    }
}

#[test]
fn a_change_that_no_instrument_sees_is_said_to_be_so() {
    let shop = Workshop::traced(BODIES);
    shop.write("panel.sh", shop.read("panel.sh") + "width=$((width + 40))\n");
    let cause = shop.json("run")["groups"][0]["cause"].take();
    assert_eq!(cause["at"], "");
    assert_wording(cause["summary"].as_str().unwrap());
}

#[test]
fn classes_says_when_a_script_is_newer_than_its_traces() {
    let shop = accepted();
    shop.write("m.rhai", MODEL.replace('\n', "\r\n")).imvar("classes").success().stderr("");
    shop.edit("m.rhai", "> 350", "> 360").imvar("run").success();
    shop.imvar("classes").success().says_as_recorded();
    shop.imvar("run --priority 3").success();
    assert_eq!(shop.json("classes")["edited"], json!([]));
}

#[test]
fn a_hunt_keeps_two_causes_of_one_symptom_apart() {
    let (shop, forks) = (accepted(), "let top");
    let with = |narrow, wide| {
        let narrow = format!("if measurement(\"width\") < 330 {{ flare = {narrow}; }}\n");
        MODEL.replace(forks, &format!("{narrow}if measurement(\"width\") > 470 {{ flare = {wide}; }}\n{forks}"))
    };
    std::fs::create_dir(shop.path("old")).unwrap();
    shop.write("old/imvar.toml", "").write("old/m.rhai", with(50, 80)).write("m.rhai", with(55, 85));
    let found = shop.json("hunt m.rhai --against old/imvar.toml --budget 160 --keep-going");
    let mut failures = found["failures"].as_array().unwrap().clone();
    failures.sort_by_key(|failure| failure["inputs"]["width"].as_i64());
    assert_fields!(failures, [{"when": [{"input": "width", "to": 329}]}, {"when": [{"input": "width", "from": 471}]}]);
    assert_wording(&column(&failures, "message").join("\n"));
}

#[test]
fn an_input_that_the_model_never_reads_is_not_blamed() {
    let shop = Workshop::bare();
    let rows: Vec<_> = (0..20).map(|n| format!("b{n},{},{}", 100 + n, 255 + 10 * n)).collect();
    shop.write("imvar.toml", "").write("m.rhai", MODEL).write("b.csv", format!("name,arm,width\n{}", rows.join("\n")));
    shop.imvar("add m.rhai --inputs b.csv").success();
    shop.imvar("run").code(1);
    shop.imvar("accept --all").success();
    assert_wording(shop.edit("m.rhai", "= 170", "= 190").json("run")["groups"][0]["summary"].as_str().unwrap());
}

#[test]
fn a_value_that_is_overwritten_is_no_cause() {
    let shop = accepted();
    shop.edit("m.rhai", "= 140", "= 150").edit("m.rhai", "= 170", "= 180");
    shop.gives("explain ben", 1, json!({"first_difference": {"at": "m.rhai:13"}, "further_differences": []}));
}

#[test]
fn classes_and_hunts_name_only_the_inputs_that_are_read() {
    let shop = Workshop::bare();
    let rows: Vec<_> = (0..20).map(|n| format!("b{n},{},{}", 100 + n, 255 + 10 * n)).collect();
    let model = format!("{MODEL}if measurement(\"width\") > 380 {{ draw(panel(\"Tab\", 1, 1, 90)); }}");
    shop.write("imvar.toml", "").write("m.rhai", model).write("b.csv", format!("name,arm,width\n{}", rows.join("\n")));
    shop.imvar("add m.rhai --inputs b.csv").success();
    shop.imvar("run").code(1);
    let inputs = shop.json("classes")["classes"][0]["inputs"].take();
    assert_eq!(inputs.as_object().unwrap().keys().collect::<Vec<_>>(), ["width"]);
    let fault = shop.json("hunt m.rhai --budget 6 --strategy pairwise")["failures"][0].take();
    assert_fields!(fault["when"].as_array().unwrap().clone(), [{"input": "width"}]);
}

#[test]
fn the_file_that_was_edited_is_the_cause_of_what_shows_in_another() {
    let shop = Workshop::traced(BODIES);
    let reports = r#"echo '{"priority": 1, "at": "ease.txt", "kind": "source"}' >> "${IMVAR_TRACE:-/dev/null}""#;
    let shows = r#"echo "{\"priority\": 3, \"at\": \"panel.sh\", \"kind\": \"value\", \"name\": \"eased\", \"value\": $width}" >> "${IMVAR_TRACE:-/dev/null}""#;
    let script = format!("{}width=$((width + $(cat ease.txt)))\n{reports}\n{shows}\n", shop.read("panel.sh"));
    shop.write("ease.txt", "0").write("panel.sh", script).imvar("run --priority 3").success();
    let cause = json!({"at": "ease.txt", "elsewhere": {"shows_at": "panel.sh", "edited": ["ease.txt"]}});
    shop.write("ease.txt", "40").gives("explain ben", 1, json!({"first_difference": cause}));
    assert_eq!(shop.json("run")["groups"][0]["cause"]["at"], "ease.txt");
}

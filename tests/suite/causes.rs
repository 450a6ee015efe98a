//! The cause that is given is that of the finding, whatever else was edited.

use serde_json::json;

use crate::workshop::{BODIES, Says, Workshop};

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
    for (edits, cause) in [
        (&[ease][..], "m.rhai:9: ease 20 → 30, then Body, Cuff"),
        (&[("ease = 20", "ease = 20.1"), depth], "m.rhai:13: depth 170 → 190, then Pocket"),
        (&[flare, depth], "m.rhai:10: flare 60 → 70, then Body; m.rhai:13: depth 170 → 190, then Pocket"),
        (&[ease, flare], "m.rhai:9: ease 20 → 30, then Body, Cuff; m.rhai:10: flare 60 → 70, then Body"),
        (&[("> 350", "> 450")], "m.rhai:12: branch `measurement(\"width\") > 450` true → false, then Pocket"),
    ] {
        shop.write("m.rhai", edits.iter().fold(MODEL.to_owned(), |model, (old, new)| model.replace(old, new)));
        assert_eq!(shop.json("run ben")["groups"][0]["cause"]["summary"], cause);
        let explained = shop.imvar("explain ben").code(1);
        cause.split("; ").fold(explained, Says::prints);
    }
}

#[test]
fn a_change_that_no_instrument_sees_is_said_to_be_so() {
    let shop = Workshop::traced(BODIES);
    shop.write("panel.sh", shop.read("panel.sh") + "width=$((width + 40))\n");
    shop.imvar("run").code(1).prints("cause: the trace cannot tell");
}

#[test]
fn classes_says_when_a_script_is_newer_than_its_traces() {
    let shop = accepted();
    shop.write("m.rhai", MODEL.replace('\n', "\r\n")).imvar("classes").success().stderr("");
    shop.edit("m.rhai", "> 350", "> 360").imvar("run").success();
    shop.imvar("classes").success().says("the traces are older than m.rhai");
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
    let lines =
        found["failures"].as_array().unwrap().iter().map(|it| it["message"].as_str().unwrap().rsplit(' ').next());
    let mut lines: Vec<_> = lines.flatten().collect();
    lines.sort_unstable();
    assert_eq!(lines, ["m.rhai:15", "m.rhai:16"], "{found}");
}

#[test]
fn an_input_that_the_model_never_reads_is_not_blamed() {
    let shop = Workshop::bare();
    let rows: Vec<_> = (0..20).map(|n| format!("b{n},{},{}", 100 + n, 255 + 10 * n)).collect();
    shop.write("imvar.toml", "").write("m.rhai", MODEL).write("b.csv", format!("name,arm,width\n{}", rows.join("\n")));
    shop.imvar("add m.rhai --inputs b.csv").success();
    shop.imvar("run").code(1);
    shop.imvar("accept --all").success();
    shop.edit("m.rhai", "= 170", "= 190").imvar("run").code(1).prints("all have width over 350");
}

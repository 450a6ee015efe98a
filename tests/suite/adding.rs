use std::fs;

use assert_cmd::assert::OutputAssertExt;

use serde_json::json;

use crate::workshop::{Recorded, Workshop, column};

/// A suite with no cases, an order, and the image that the generator draws for it.
fn with_order() -> Workshop {
    let drawn = Workshop::accepted();
    drawn.imvar("export panel/anna").success();
    let shop = Workshop::empty();
    shop.write("delivered.svg", drawn.read("exported/baseline.svg"));
    shop.write("order.json", r#"{"name": "anna", "width": 300}"#);
    shop
}

#[test]
fn models_are_crossed_with_rows_and_adding_twice_is_harmless() {
    let shop = Workshop::accepted();
    let before = shop.files("cases");
    shop.gives("add panel.sh --inputs bodies.csv", 0, json!({"added": 0, "updated": 0, "unchanged": 3}));
    assert_eq!(shop.files("cases"), before);

    shop.write("belt.sh", "").gives("add panel.sh belt.sh --inputs bodies.csv", 0, json!({"added": 3}));
    let names = ["belt/anna", "belt/ben", "belt/cleo", "panel/anna", "panel/ben", "panel/cleo"];
    assert_eq!(column(&shop.cases("status"), "name"), names);
}

#[test]
fn a_name_with_other_inputs_adds_nothing_unless_it_is_an_update() {
    let shop = Workshop::accepted();
    shop.write("again.csv", "name,width\nada,200\nben,450\n");
    shop.imvar("add panel.sh --inputs again.csv").code(2).says_as_recorded();
    assert_eq!(shop.states(), ["accepted"; 3]);

    shop.imvar("add panel.sh --inputs again.csv --update").success().prints_as_recorded();
    assert_eq!(shop.states(), ["not-run", "accepted", "not-run", "accepted"]);
    assert_eq!(shop.verdicts("run"), ["new", "pass", "review", "pass"]);
}

#[test]
fn a_model_is_stored_by_its_path_from_the_suite() {
    let shop = Workshop::empty();
    fs::create_dir(shop.path("deep")).unwrap();
    shop.command("add ../panel.sh --inputs ../bodies.csv").current_dir(shop.path("deep")).assert().success();
    assert_eq!(column(&shop.cases("status"), "model"), ["panel.sh"; 3]);
}

#[test]
fn a_delivered_order_becomes_a_test() {
    let shop = with_order();
    shop.imvar("add panel.sh --inputs order.json --baseline delivered.svg --by web --why paid").success();
    let baseline = &shop.cases("status")[0]["baseline"];
    assert_eq!([&baseline["by"], &baseline["why"]], ["web", "paid"]);
    assert_eq!(shop.verdicts("run"), ["pass"]);
}

#[test]
fn a_hook_that_fires_again_does_not_undo_a_later_acceptance() {
    let (shop, hook) = (with_order(), "add panel.sh --inputs order.json --baseline delivered.svg");
    shop.imvar(hook).success();
    shop.write("panel.sh", "width=350").imvar("run").code(1);
    shop.imvar("accept --all").success();
    shop.gives(hook, 0, json!({"updated": 0, "unchanged": 1}));
    assert_eq!(shop.verdicts("run"), ["pass"]);
}

#[test]
fn an_unreadable_image_is_no_baseline() {
    let shop = with_order();
    shop.write("cut.svg", "<svg")
        .imvar("add panel.sh --inputs order.json --baseline cut.svg")
        .code(2)
        .says_as_recorded();
    shop.imvar("add panel.sh --inputs bodies.csv --baseline delivered.svg").code(2).says_as_recorded();
    assert!(shop.files("cases").is_empty() && shop.files("baselines").is_empty());
}

#[test]
fn many_hooks_at_once_store_each_order_once() {
    let shop = with_order();
    for order in 0..8 {
        shop.write(&format!("{order}.json"), format!(r#"{{"name": "order {order}", "width": 300}}"#));
    }
    let hook = |n| shop.start(&format!("add panel.sh --inputs {}.json --baseline delivered.svg", n % 8));
    for hook in (0..24).map(hook).collect::<Vec<_>>() {
        hook.wait_with_output().unwrap().assert().success();
    }
    assert!(shop.cases("status").iter().all(|case| case["history"].as_array().unwrap().len() == 1));
    assert_eq!(shop.verdicts("run"), ["pass"; 8]);
}

#[test]
fn names_stay_text_in_commands_and_out_of_file_names() {
    let shop = Workshop::empty();
    let (model, name) = ("$(touch hit) {output}.sh", "../../o'Neil/$(touch hit)*");
    shop.write(model, "").write("odd.csv", format!("name,width\n{name},300\n{name}x,300\n"));
    shop.command("add --inputs odd.csv").arg(model).assert().success();
    assert_eq!(shop.verdicts("run --jobs 1"), ["new"; 2]);
    shop.command("accept").arg(name).assert().success();

    assert_eq!(shop.states(), ["accepted", "new"]);
    assert_eq!(shop.take_calls()[0], name);
    assert!(shop.files("").keys().all(|path| !path.ends_with("hit") && !path.to_string_lossy().contains("Neil")));
}

#[test]
fn init_writes_over_nothing_and_other_commands_point_to_it() {
    let shop = Workshop::bare();
    shop.imvar("run").code(2).says_as_recorded();
    shop.imvar("init").success();
    shop.imvar("run").code(2).says_as_recorded();
    shop.imvar("init --example shop").code(2).says_as_recorded();
    assert!(!shop.path("models").exists());
}

#[test]
fn a_path_that_leads_to_no_model_is_a_slip() {
    let shop = Workshop::empty();
    std::fs::create_dir(shop.path("models")).expect("the folder is made");
    shop.imvar("add models/panl.sh --inputs bodies.csv").code(2).says_as_recorded();
    shop.imvar("add catalogue/panel --inputs bodies.csv").success();
}

#[test]
fn a_column_that_is_to_be_skipped_is_not_stored_under_another_spelling() {
    let shop = Workshop::empty();
    let columns = "[columns]\n'E-mail' = { skip = true }\n'Widths (cm)' = { input = 'width', unit = 'cm' }";
    shop.write("imvar.toml", format!("{}{columns}", crate::workshop::SUITE_FILE));
    shop.write("bodies.csv", "Customer,Email,Width (cm)\nanna,anna@example.org,30\n");
    shop.imvar("add panel.sh --inputs bodies.csv").code(2).says_as_recorded();
    assert!(shop.files("cases").is_empty());

    shop.write("bodies.csv", "Customer,E-mail,Width (cm)\nanna,anna@example.org,30\n");
    shop.imvar("add panel.sh --inputs bodies.csv").success().says_as_recorded();
}

use imvar_drafter::DraftError;
use serde_json::json;

use crate::support::{PANEL, draft_in, place, suite, texts};

fn error(files: &[(&str, &str)]) -> DraftError {
    draft_in(suite(files).path(), &json!({})).unwrap_err()
}

#[test]
fn modules_share_constants_and_functions_and_see_the_body() {
    let model = format!(r#"import "blocks/hip" as hip; {PANEL} p.label(`${{hip::quarter()}}`); draw(p);"#);
    let folder = suite(&[
        ("model.rhai", &model),
        ("blocks/hip.rhai", r#"import "blocks/ease" as ease; fn quarter() { (measurement("hip") + ease::HIP) / 4 }"#),
        ("blocks/ease.rhai", "\u{feff}export const HIP = 50;\r\n"),
    ]);
    assert_eq!(texts(&draft_in(folder.path(), &json!({"hip": 1000})).unwrap()).pop().unwrap(), "262.5");
}

#[test]
fn an_error_in_a_module_gives_its_file_and_the_way_there() {
    let model = ("model.rhai", "import \"block\" as block;\nblock::f();");
    let error = |block| error(&[model, ("block.rhai", block)]);
    for block in ["\nfn f() {\n1 / 0 }", "\n\nlet = 1;", "fn f() { solve(0, 1, 0, |x| {\n\n1 / x }) }"] {
        assert_eq!(place(&error(block)), ("block.rhai", Some(3)), "{block}");
    }
    insta::assert_snapshot!(error("\nfn f() {\n1 / 0 }"));
}

#[test]
fn a_missing_module_and_a_circle_are_errors() {
    assert_eq!(place(&error(&[("model.rhai", "\nimport \"a\";")])), ("model.rhai", Some(2)));
    let circle = error(&[("model.rhai", "import \"a\";"), ("a.rhai", "import \"b\";"), ("b.rhai", "import \"a\";")]);
    insta::assert_snapshot!(circle);
}

#[test]
fn imports_stay_inside_the_suite() {
    let folder = suite(&[("outside.rhai", ""), ("suite/model.rhai", "")]);
    let (inside, outside) = (folder.path().join("suite"), folder.path().join("outside.rhai"));
    let assert_refused = |name: &str| {
        std::fs::write(inside.join("model.rhai"), format!("import {name:?};")).unwrap();
        let message = draft_in(&inside, &json!({})).unwrap_err().to_string();
        insta::allow_duplicates!(insta::assert_snapshot!("outside", message.rsplit(": ").next().unwrap()));
    };
    assert_refused("../outside");
    assert_refused(outside.to_str().unwrap());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, inside.join("link.rhai")).unwrap();
        assert_refused("link");
    }
}

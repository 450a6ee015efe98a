use serde_json::json;

use crate::support::{PANEL, draft_in, suite, texts};

fn error(files: &[(&str, &str)]) -> String {
    draft_in(suite(files).path(), &json!({})).unwrap_err().to_string()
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
    let message = |block| error(&[model, ("block.rhai", block)]);
    let in_function = "block.rhai, line 3: 1.0 / 0.0 is not a finite number (reached from model.rhai, line 2)";
    assert_eq!(message("\nfn f() {\n1 / 0 }"), in_function);
    assert!(message("\n\nlet = 1;").starts_with("block.rhai, line 3: "));
    let in_closure = message("fn f() { solve(0, 1, 0, |x| {\n\n1 / x }) }");
    assert!(in_closure.starts_with("block.rhai, line 3: "), "{in_closure}");
}

#[test]
fn a_missing_module_and_a_circle_are_errors() {
    assert!(error(&[("model.rhai", "\nimport \"a\";")]).starts_with("model.rhai, line 2: cannot import a.rhai: "));
    let circle = error(&[("model.rhai", "import \"a\";"), ("a.rhai", "import \"b\";"), ("b.rhai", "import \"a\";")]);
    assert!(circle.starts_with("b.rhai, line 1: cannot import a.rhai: the imports go round in a circle"), "{circle}");
}

#[test]
fn imports_stay_inside_the_suite() {
    let folder = suite(&[("outside.rhai", ""), ("suite/model.rhai", "")]);
    let (inside, outside) = (folder.path().join("suite"), folder.path().join("outside.rhai"));
    let assert_refused = |name: &str| {
        std::fs::write(inside.join("model.rhai"), format!("import {name:?};")).unwrap();
        let message = draft_in(&inside, &json!({})).unwrap_err().to_string();
        assert!(message.ends_with("it is outside the suite's folder"), "{message}");
    };
    assert_refused("../outside");
    assert_refused(outside.to_str().unwrap());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, inside.join("link.rhai")).unwrap();
        assert_refused("link");
    }
}

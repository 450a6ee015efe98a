//! `export` writes over nothing but its own files.

use serde_json::json;

use crate::workshop::{Recorded, Workshop};

#[test]
fn a_file_that_no_export_wrote_is_neither_replaced_nor_removed() {
    let shop = Workshop::accepted();
    shop.write("candidate.svg", "mine");
    shop.imvar("export anna --to .").code(2).says_as_recorded();
    assert_eq!(shop.read("candidate.svg"), "mine");
    assert!(!shop.path("baseline.svg").exists());
}

#[test]
fn a_folder_of_exports_keeps_itself_out_of_git_and_takes_the_next() {
    let shop = Workshop::accepted();
    shop.imvar("export anna").success();
    shop.imvar("export PANEL/Ben").success();
    assert!(shop.read("exported/baseline.svg").contains("h 400"));
    assert!(shop.read("exported/.gitignore").ends_with("\n*\n"));
}

#[test]
fn many_cases_go_into_two_folders_that_compare() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", "width=600").imvar("run").code(1);
    shop.imvar("export anna ben").success();
    assert!(shop.read("exported/baseline/panel/ben.svg").contains("h 400"));
    assert_eq!(shop.verdicts("compare exported/baseline exported/candidate"), ["review"; 2]);
}

#[test]
fn no_name_leaves_the_folder_or_takes_the_file_of_another() {
    let shop = Workshop::empty();
    let names = ["../../up", "..", "a/b", "a_b", "A_B", "Zoë 2", &"long".repeat(100)];
    let rows: Vec<_> = names.iter().map(|name| json!({ "name": name, "width": 300 })).collect();
    shop.write("odd.json", json!(rows).to_string()).imvar("add panel.sh --inputs odd.json").success();
    shop.imvar("run").code(1);
    shop.imvar("export --all").success();
    assert!(shop.path("exported/candidate/panel/Zoë 2.svg").is_file());
    let files = shop.files("exported/candidate/panel").into_keys();
    let files: std::collections::HashSet<_> = files.map(|path| path.to_string_lossy().to_lowercase()).collect();
    assert_eq!(files.len(), names.len());
}

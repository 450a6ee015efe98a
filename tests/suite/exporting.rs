//! `export` writes over nothing but its own files.

use crate::workshop::{Says, Workshop};

#[test]
fn a_file_that_no_export_wrote_is_neither_replaced_nor_removed() {
    let shop = Workshop::accepted();
    shop.write("candidate.svg", "mine");
    shop.imvar("export anna --to .").code(2).says("candidate.svg is there already");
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

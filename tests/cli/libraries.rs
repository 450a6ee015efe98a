//! Plugins that are loaded from libraries.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, assert_says, sheet};

/// Each built-in plugin is an example of its crate too. Running one test target alone does not build those.
fn library(built: &str, name: &str) -> Vec<u8> {
    let messages = built.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut files = messages.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
    let file = files.find_map(|file| {
        file.as_str().filter(|it| it.ends_with(&format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"))).map(str::to_owned)
    });
    std::fs::read(file.expect("the library is built")).expect("the library can be read")
}

#[test]
fn two_libraries_at_once_give_the_numbers_of_their_linked_twins() {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["build", "--workspace", "--examples", "--message-format=json"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let built = String::from_utf8(output.stdout).unwrap();

    let profile = |area: &str, shape: &str| {
        format!(
            "domain = 'garment'\n[plugins.area]\narea_mm2.change = 1\n{area}\n[plugins.shape]\ndeviation_mm.max = 1\n{shape}"
        )
    };
    let folder = Folder::new()
        .with("a.svg", sheet("<path d='M0 0H200Q300 200 260 500H0Z'/>"))
        .with("b.svg", sheet("<path d='M0 0H200Q320 200 260 500H0Z'/>"))
        .with("shop/one.plugin", library(&built, "area"))
        .with("shop/two.plugin", library(&built, "shape"))
        .with("shop/linked.toml", profile("", ""))
        .with("shop/loaded.toml", profile("library = 'one.plugin'", "library = 'two.plugin'"));

    let [linked, loaded] =
        ["shop/linked.toml", "shop/loaded.toml"].map(|it| folder.json(&["compare", "a.svg", "b.svg", "--profile", it]));
    let plugins: Vec<_> = loaded["cases"][0]["findings"].as_array().unwrap().iter().map(|it| &it["plugin"]).collect();
    assert_eq!(plugins, ["area", "shape"]);
    assert_eq!(loaded, linked);
}

#[test]
fn a_file_that_is_no_library_is_refused() {
    let folder =
        Folder::new().with("a.svg", sheet("<rect width='200' height='100'/>")).with("text.so", "not a library");
    for library in ["text.so", "gone.so"] {
        let output = folder.run(&["measure", "a.svg", &format!("--set=plugins.mine.library={library}")]);
        assert_says(&output.stderr, &format!("{library} cannot be loaded"));
        assert_eq!(output.code, 2);
    }
}

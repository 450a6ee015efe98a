//! Plugins that are loaded from libraries.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{Folder, assert_says, sheet};

/// A plugin of this workspace. Running one test target alone does not build those.
pub(crate) fn library(name: &str) -> Vec<u8> {
    static BUILT: LazyLock<String> = LazyLock::new(|| {
        // Each built-in plugin is an example of its crate too.
        let build = ["build", "--workspace", "--lib", "--examples", "--message-format=json"];
        let output = Command::new(env!("CARGO")).args(build).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    });
    let messages = BUILT.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut files = messages.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
    let file = files.find_map(|file| {
        file.as_str().filter(|it| it.ends_with(&format!("/{DLL_PREFIX}{name}{DLL_SUFFIX}"))).map(str::to_owned)
    });
    std::fs::read(file.expect("the library is built")).expect("the library can be read")
}

#[test]
fn two_libraries_at_once_give_the_numbers_of_their_linked_twins() {
    let profile = |area: &str, shape: &str| {
        format!(
            "domain = 'garment'\n[plugins.area]\narea_mm2.change = 1\n{area}\n[plugins.shape]\ndeviation_mm.max = 1\n{shape}"
        )
    };
    let folder = Folder::new()
        .with("a.svg", sheet("<path d='M0 0H200Q300 200 260 500H0Z'/>"))
        .with("b.svg", sheet("<path d='M0 0H200Q320 200 260 500H0Z'/>"))
        .with("shop/one.plugin", library("area"))
        .with("shop/two.plugin", library("shape"))
        .with("shop/linked.toml", profile("", ""))
        .with("shop/loaded.toml", profile("library = 'one.plugin'", "library = 'two.plugin'"));

    let [linked, loaded] =
        ["shop/linked.toml", "shop/loaded.toml"].map(|it| folder.json(&["compare", "a.svg", "b.svg", "--profile", it]));
    let plugins: Vec<_> = loaded["cases"][0]["findings"].as_array().unwrap().iter().map(|it| &it["plugin"]).collect();
    assert_eq!(plugins, ["area", "shape"]);
    assert_eq!(loaded, linked);
}

#[test]
fn a_file_that_is_no_whole_plugin_is_refused_in_a_line() {
    let whole = library("area");
    let mut foreign = whole.clone();
    let symbol = b"IMVAR_PLUGIN";
    for at in (0..whole.len()).filter(|&at| whole[at..].starts_with(symbol)) {
        foreign[at] = b'X';
    }
    let cut_off = [40, 5000, whole.len() / 2, whole.len() - 1].map(|length| (&whole[..length], "is cut off"));
    let others = [(&b"text"[..], "no library for this machine"), (b"", "no library"), (&foreign, "no imvar plugin")];
    for (content, cause) in cut_off.into_iter().chain(others) {
        let folder = Folder::new().with("a.svg", sheet("<rect width='200' height='100'/>")).with("it.so", content);
        for command in [&["measure", "a.svg", "--set=plugins.mine.library=it.so"][..], &["plugin", "check", "it.so"]] {
            let output = folder.run(command);
            assert_says(&output.stderr, "it.so cannot be loaded");
            assert_says(&output.stderr, cause);
            assert_eq!((output.code, output.stderr.lines().count()), (2, 1));
        }
    }
}

#[test]
fn a_library_is_looked_for_only_where_the_profile_says() {
    let profile = "extends = 'garment'\nplugins.cloth.library = 'libcloth.so'";
    let folder = Folder::new().with("libcloth.so", library("cloth")).with("shop/profile.toml", profile);
    let output = folder.run(&["profile", "check", "shop/profile.toml"]);
    assert_says(&output.stderr, "line 2: shop/libcloth.so cannot be loaded: there is no such file");
    assert_eq!(output.code, 2);
}

#[test]
fn a_loaded_plugins_finding_is_in_every_report() {
    let profile = "domain = 'garment'\n[plugins.cloth]\nlibrary = 'it.so'\ncloth_m2.change = '1%'";
    let folder = Folder::new()
        .with("a.svg", sheet("<rect width='200' height='100'/>"))
        .with("b.svg", sheet("<rect width='220' height='100'/>"))
        .with("it.so", library("cloth"))
        .with("profile.toml", profile);
    let compare = ["compare", "a.svg", "b.svg", "--profile=profile.toml"];
    for format in ["text", "json", "markdown", "junit", "csv"] {
        assert_says(&folder.run(&[&compare[..], &["--format", format]].concat()).stdout, "cloth used");
    }
}

#[test]
fn a_loaded_plugins_margin_steers_a_hunt() {
    let suite = "profile = 'profile.toml'\ninputs.width.range = [100, 1400]\n\
                 generator.command = ['sh', 'draw.sh', '{model}', '{inputs}', '{output}']";
    // Only widths from 775 to 779 fail, which 30 blind tries find once in nine hunts.
    let profile = "domain = 'garment'\n[plugins.mine]\nlibrary = 'it.so'\nfault = 'window'\nnumber.min = 5";
    let folder = Folder::new()
        .with("it.so", library("faulty"))
        .with("imvar.toml", suite)
        .with("profile.toml", profile)
        .with("draw.sh", include_str!("../suite/draw.sh"))
        .with("panel.sh", "")
        .with("bodies.csv", "name,width\nanna,300\nben,400\n");
    assert_eq!(folder.run(&["add", "panel.sh", "--inputs=bodies.csv"]).code, 0);
    let hunt =
        |strategy| folder.run(&["hunt", "panel.sh", "--budget=30", "--seed=1", "--keep-going", "--strategy", strategy]);
    let [genetic, random] = ["genetic", "random"].map(hunt);
    assert_eq!((genetic.code, random.code), (1, 0), "{}{}{}", genetic.stdout, genetic.stderr, random.stdout);
}

//! Plugins that are loaded from libraries.

use std::collections::BTreeSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{Folder, assert_says, sheet};

/// A plugin of this workspace. Running one test target alone does not build those.
pub(crate) fn library(name: &str) -> Vec<u8> {
    static BUILT: LazyLock<String> = LazyLock::new(|| {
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
fn each_built_in_plugin_gives_the_same_results_as_a_library() {
    let folder = Folder::new().with("plugin.so", library("built_in"));
    let example = |path| format!("{}/examples/{path}", env!("CARGO_MANIFEST_DIR"));
    for plugin in folder.json(&["plugin", "list"])["plugins"].as_array().unwrap() {
        let name = plugin["name"].as_str().unwrap();
        let (reading, versions) = match plugin["spaces"][0].as_str().unwrap() {
            "plane" => ("domain = 'garment'", ["patterns/accepted/anna.svg", "patterns/generated/anna.svg"]),
            "globe" => ("domain = 'cartography'", ["maps/before.geojson", "maps/after.geojson"]),
            "pixels" => ("domain = 'picture'", ["pictures/accepted", "pictures/rendered"]),
            _ => ("domain = 'medical'\nreader.labels = true", ["scans/reference", "scans/predicted"]),
        };
        let [baseline, candidate] = versions.map(example);
        let [linked, loaded] = ["", "library = 'plugin.so'"].map(|source| {
            let profile = format!("{reading}\n[plugins.{name}]\n{source}");
            std::fs::write(folder.path("profile.toml"), profile).unwrap();
            let compare = ["compare", &baseline, &candidate, "--profile=profile.toml", "--format=json", "--all"];
            let output = folder.run_with(&compare, &[("BUILT_IN_PLUGIN", name)]);
            assert!(output.code < 2, "{name}: {}", output.stderr);
            output.stdout
        });
        assert_eq!(loaded, linked, "{name}");
    }
}

#[test]
fn two_libraries_serve_at_once() {
    let profile = "domain = 'garment'\n[plugins.one]\nlibrary = 'one.plugin'\ncloth_m2.change = '1%'\n\
                   [plugins.two]\nlibrary = 'two.plugin'\nfault = 'none'\nnumber.change = 1";
    let folder = Folder::new()
        .with("a.svg", sheet("<rect width='200' height='100'/>"))
        .with("b.svg", sheet("<rect width='220' height='100'/>"))
        .with("shop/one.plugin", library("cloth"))
        .with("shop/two.plugin", library("faulty"))
        .with("shop/profile.toml", profile);
    let report = folder.json(&["compare", "a.svg", "b.svg", "--profile=shop/profile.toml"]);
    let findings = report["cases"][0]["findings"].as_array().unwrap();
    let plugins: BTreeSet<_> = findings.iter().map(|finding| finding["plugin"].as_str().unwrap()).collect();
    assert_eq!(plugins, ["one", "two"].into());
}

#[test]
fn a_file_that_is_no_whole_plugin_is_refused_in_a_line() {
    let whole = library("faulty");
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
fn a_library_that_was_built_against_another_interface_is_refused_in_a_sentence() {
    // A library describes the layout that it expects. This one has another field in each path.
    let (mut library, field) = (library("faulty"), b"drawn_segments");
    let places: Vec<_> = (0..library.len()).filter(|&at| library[at..].starts_with(field)).collect();
    places.into_iter().for_each(|at| library[at] = b'b');
    let output = Folder::new().with("it.so", library).run(&["plugin", "check", "it.so"]);
    assert_says(&output.stderr, "another plugin interface, so build it again");
    assert_eq!((output.code, output.stderr.lines().count()), (2, 1));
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

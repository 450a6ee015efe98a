//! The commands for authors of plugins and profiles. `.ci/plugins` builds what `plugin new` writes.

use std::fs;

use crate::libraries::library;
use crate::support::{Folder, assert_says};

#[test]
fn built_in_plugins_describe_themselves_and_pass_the_check() {
    let folder = Folder::new();
    let mut failed = String::new();
    for plugin in folder.json(&["plugin", "list"])["plugins"].as_array().unwrap() {
        let keys = ["metrics", "settings"].into_iter().flat_map(|kind| plugin[kind].as_array().unwrap());
        assert!(keys.map(|key| &key["meaning"]).chain([&plugin["about"], &plugin["version"]]).all(|text| text != ""));
        let output = folder.run(&["plugin", "check", plugin["name"].as_str().unwrap()]);
        failed.extend((output.code != 0).then(|| output.stdout + &output.stderr));
    }
    assert!(failed.is_empty(), "{failed}");
}

#[test]
fn the_examples_pass_the_check() {
    for name in ["cloth", "parcels", "sphericity"] {
        let output = Folder::new().with("it.so", library(name)).run(&["plugin", "check", "it.so"]);
        assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
        assert_says(&output.stdout, "ok      is unmoved by start vertex");
    }
}

#[test]
fn the_check_finds_each_kind_of_mistake_and_no_other() {
    let folder = Folder::new().with("it.so", library("faulty"));
    for (fault, claims) in [
        ("none", &[][..]),
        ("process", &["is deterministic"]),
        ("empty", &["survives empty scenes"]),
        ("unwrap", &["survives degenerate scenes"]),
        ("divide", &["gives finite numbers"]),
        ("index", &["is unmoved by order"]),
        ("start", &["is unmoved by shift", "is unmoved by rotation", "is unmoved by start vertex"]),
    ] {
        let output = folder.run(&["plugin", "check", "it.so", &format!("--set=fault={fault}")]);
        let failed: Vec<_> = output.stdout.lines().filter_map(|line| line.strip_prefix("  FAILED  ")).collect();
        assert_eq!((&failed[..], output.code), (claims, i32::from(!claims.is_empty())), "{}", output.stdout);
    }
    assert_says(&folder.run(&["plugin", "check", "it.so", "--set=fault=count"]).stdout, "FAILED  is deterministic");
    assert_says(&folder.run(&["plugin", "check", "it.so"]).stderr, "--set KEY=VALUE");
}

#[test]
fn a_shown_profile_names_each_source_and_reads_back() {
    let profile =
        "extends = 'garment'\n[plugins.shape]\ndeviation_mm.max = 2\n[objects.'pocket *'.shape]\nmirrored = false";
    let folder = Folder::new().with("mine.toml", profile);
    let shown = folder.run(&["profile", "show", "mine.toml", "--set=reader.dpi=72"]).stdout;
    for (value, source) in [
        ("deviation_mm.max = 2", "mine.toml, line 3"),
        ("notches_lost.max = 0", "built-in profile garment, line"),
        ("dpi = 72", "--set reader.dpi=72"),
    ] {
        assert_says(shown.lines().find(|line| line.starts_with(value)).unwrap(), source);
    }
    let folder = folder.with("shown.toml", shown);
    let plugins = |profile| folder.json(&["profile", "check", profile])["plugins"].as_array().unwrap().clone();
    assert_eq!(plugins("shown.toml"), plugins("mine.toml"));
}

#[test]
fn a_profile_is_checked_against_what_a_library_declares() {
    let folder = Folder::new().with("it.so", library("cloth"));
    for (profile, set, words) in [
        ("garment", "cloth_m3.max=1", "Did you mean `cloth_m2`?"),
        ("garment", "waste_pct=much", "must be a number"),
        ("garment", "waste_pct=100", "from 0 to below 100"),
        ("garment", "timeout_s=0", "seconds above 0"),
        ("medical", "waste_pct=1", "cannot measure the medical domain"),
    ] {
        let set = format!("--set=plugins.cloth.{set}");
        let output = folder.run(&["profile", "check", profile, "--set=plugins.cloth.library=it.so", &set]);
        assert_says(&output.stderr, words);
        assert_eq!(output.code, 2);
    }
}

#[test]
fn a_new_plugin_finds_the_interface_where_it_is_told_to() {
    let checkout = env!("CARGO_MANIFEST_DIR");
    for (sdk, source) in [
        (checkout, "core/api\" }"),
        (&format!("{checkout}/core/api"), "core/api\" }"),
        ("https://example.org/imvar", "{ git = \"https://example.org/imvar\" }"),
        ("git@example.org:imvar.git", "{ git = \"ssh://git@example.org/imvar.git\" }"),
    ] {
        let folder = Folder::new();
        assert_says(&folder.run(&["plugin", "new", "hem-depth", "--sdk", sdk]).stdout, "libhem_depth.");
        assert_says(&fs::read_to_string(folder.path("hem-depth/Cargo.toml")).unwrap(), source);
        assert!(!folder.path("hem-depth/imvar-api").exists());
    }
}

#[test]
fn a_new_plugin_that_could_not_work_is_not_written() {
    let folder = Folder::new().with("mine/notes.txt", "");
    for arguments in [&["../up"][..], &["3d"], &["area"], &["mine"], &["fine", "--sdk=nowhere"]] {
        assert_eq!(folder.run(&[&["plugin", "new"], arguments].concat()).code, 2);
    }
    assert_eq!(walkdir::WalkDir::new(folder.path("")).min_depth(1).into_iter().count(), 2);
}

#[test]
fn a_new_plugin_gets_every_file_of_the_interface() {
    let folder = Folder::new();
    folder.run(&["plugin", "new", "knife"]);
    let names = |source: std::path::PathBuf| -> Vec<_> {
        let entries = walkdir::WalkDir::new(source).sort_by_file_name().into_iter();
        entries.map(|entry| entry.unwrap().file_name().to_owned()).collect()
    };
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/core/api/src");
    assert_eq!(names(folder.path("knife/imvar-api/src")), names(own.into()));
}

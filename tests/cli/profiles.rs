//! Profiles: their limits, their layers and their errors.

use crate::support::{Folder, assert_wording, sheet, shown};

/// The sleeve's area grows by 1%, or 600 mm², and the cuff's by 5%, or 500 mm².
fn folder(profile: &str) -> Folder {
    let pattern = |sleeve, cuff| {
        sheet(&format!(
            "<rect id='sleeve' width='200' height='{sleeve}'/><rect id='cuff' x='500' width='250' height='{cuff}'/>"
        ))
    };
    Folder::new().with("a.svg", pattern(300, 40)).with("b.svg", pattern(303, 42)).with("shop/p.toml", profile)
}

fn flagged(profile: &str, flags: &[&str]) -> Vec<String> {
    let report = folder(profile).json(&[&["compare", "a.svg", "b.svg", "--profile=shop/p.toml"], flags].concat());
    let mut objects: Vec<_> = shown(&report["cases"][0])
        .iter()
        .map(|finding| finding["object"].as_str().unwrap_or("sheet").to_owned())
        .collect();
    objects.sort();
    objects.dedup();
    objects
}

fn area(limit: &str) -> String {
    format!("domain = 'garment'\n[plugins.area]\narea_mm2 = {limit}\n")
}

#[test]
fn a_limit_is_absolute_or_relative_on_objects_or_on_the_total() {
    let limits: [(&str, &[&str]); 7] = [
        ("{ change = 550 }", &["sleeve"]),
        ("{ change = 600 }", &[]),
        ("{ change = '2%' }", &["cuff"]),
        ("{ max = 60500 }", &["sleeve"]),
        ("{ change = 1000, of = 'total' }", &["sheet"]),
        ("{ change = 550, of = 'both' }", &["sheet", "sleeve"]),
        ("false", &[]),
    ];
    for (limit, objects) in limits {
        assert_eq!(flagged(&area(limit), &[]), objects, "{limit}");
    }
}

#[test]
fn objects_have_their_own_limits_by_name() {
    let profile = area("{ change = 100 }") + "[objects.'CU*'.area]\narea_mm2 = { change = '10%' }";
    assert_eq!(flagged(&profile, &[]), ["sleeve"]);
}

#[test]
fn set_lies_over_the_profile_and_that_over_what_it_extends() {
    let looser = "extends = 'garment'\n[plugins]\nshape.deviation_mm.max = 2.5\nseams.enabled = false";
    assert_eq!(flagged(looser, &[]), ["sleeve"]);
    assert_eq!(
        flagged(looser, &["--set", "plugins.shape.deviation_mm.max=4", "--set", "plugins.area.area_mm2.change=2%"]),
        ["cuff"]
    );

    let chained = folder("extends = 'base/area.toml'").with("shop/base/area.toml", area("{ change = 550 }"));
    assert_eq!(chained.run(&["compare", "a.svg", "b.svg", "--profile=shop/p.toml"]).code, 1);
}

#[test]
fn a_fault_is_named_with_its_line_and_the_nearest_right_name() {
    let faults = [
        "[plugin.area]",
        "\n[plugins.aera]",
        "[plugins.seems]\nenabled = false",
        "[plugins.area]\narea_mm = { change = 1 }",
        "[plugins.area]\narea_mm2 = { chnage = 1 }",
        "[plugins.area]\narea_mm2 = { change = '1 cm' }",
        "[plugins.area]\narea_mm2 = { max = nan }",
        "[plugins.area]\narea_mm2 = { min = 2, max = 1 }",
        "[plugins.area]\narea_mm2 = 5",
        "[reader]\nseamline = 'a'",
        "[objects.cuff.shap]",
        "[plugins.seam-rules]\nrules = ['a.b']",
        "domain = 'garmnt'",
        "[plugins",
    ];
    for lines in faults {
        let output =
            folder(&format!("extends = 'garment'\n{lines}")).run(&["measure", "a.svg", "--profile=shop/p.toml"]);
        assert_wording(&output.stderr);
        assert_eq!((output.code, output.stdout.as_str()), (2, ""));
    }
}

#[test]
fn a_fault_outside_a_file_is_named_too() {
    let faults = ["--profile=garmet", "--profile=shop/p.toml", "--set=plugins.area.aera_mm2.max=1", "--set=plugins"];
    for flag in faults {
        assert_wording(&folder("extends = 'p.toml'").run(&["measure", "a.svg", flag]).stderr);
    }
}

#[test]
fn a_limit_on_a_total_that_nothing_records_does_not_pass() {
    let folder = Folder::new().with("a.svg", sheet("<rect width='200' height='300'/>"));
    let output = folder.run(&["check", "a.svg", "--set", "plugins.soundness.size_mm.of=total"]);
    assert_eq!(output.code, 2);
    assert_wording(&output.stderr);
}

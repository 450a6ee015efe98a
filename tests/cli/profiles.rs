//! Profiles: their limits, their layers and their errors.

use crate::support::{Folder, assert_says, said, sheet};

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
    let mut objects: Vec<_> =
        said(&report["cases"][0]).iter().filter_map(|it| Some(it.split_once(':')?.0.to_owned())).collect();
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
        ("[plugin.area]", "line 2: unknown key `plugin`. Did you mean `plugins`?"),
        ("\n[plugins.aera]", "line 3: unknown plugin `aera`. Did you mean `area`?"),
        ("[plugins.seems]\nenabled = false", "unknown plugin `seems`. Did you mean `seams`?"),
        (
            "[plugins.area]\narea_mm = { change = 1 }",
            "line 3: unknown metric or setting `area_mm`. Did you mean `area_mm2`?",
        ),
        ("[plugins.area]\narea_mm2 = { chnage = 1 }", "line 3: unknown kind of limit `chnage`. Did you mean `change`?"),
        (
            "[plugins.area]\narea_mm2 = { change = '1 cm' }",
            "line 3: `change` must be a number from 0 up, or a percentage",
        ),
        ("[plugins.area]\narea_mm2 = { max = nan }", "line 3: `max` must be a number, not nan or inf"),
        ("[plugins.area]\narea_mm2 = { min = 2, max = 1 }", "line 3: min 2 is above max 1"),
        ("[plugins.area]\narea_mm2 = 5", "must be a table such as { change = 1 }"),
        ("[reader]\nseamline = 'a'", "line 3: unknown setting `seamline`. Did you mean `seam_line`?"),
        ("[objects.cuff.shap]", "line 2: unknown plugin `shap`. Did you mean `shape`?"),
        ("[plugins.seam-rules]\nrules = ['a.b']", "line 3: plugin `seam-rules`: in the rule \"a.b\", there is no `=`"),
        ("domain = 'garmnt'", "line 2: unknown domain `garmnt`. Did you mean `garment`?"),
        ("[plugins", "p.toml, line 2: "),
    ];
    for (lines, message) in faults {
        let output =
            folder(&format!("extends = 'garment'\n{lines}")).run(&["measure", "a.svg", "--profile=shop/p.toml"]);
        assert_says(&output.stderr, message);
        assert_eq!((output.code, output.stdout.as_str()), (2, ""));
    }
}

#[test]
fn a_fault_outside_a_file_is_named_too() {
    let faults = [
        ("--profile=garmet", "there is no built-in profile `garmet` and no file garmet. Did you mean `garment`?"),
        ("--profile=shop/p.toml", "line 1: the profiles extend each other in a circle"),
        ("--set=plugins.area.aera_mm2.max=1", "--set plugins.area.aera_mm2.max=1: unknown metric"),
        ("--set=plugins", "write it as KEY=VALUE"),
    ];
    for (flag, message) in faults {
        assert_says(&folder("extends = 'p.toml'").run(&["measure", "a.svg", flag]).stderr, message);
    }
}

#[test]
fn a_limit_on_a_total_that_nothing_records_does_not_pass() {
    let folder = Folder::new().with("a.svg", sheet("<rect width='200' height='300'/>"));
    let output = folder.run(&["check", "a.svg", "--set", "plugins.soundness.size_mm.of=total"]);
    assert_eq!(output.code, 2);
    assert_says(&output.stderr, "records no total of `size_mm`");
}

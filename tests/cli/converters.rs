//! Files that another program turns into ones that imvar reads. `.ci/maps` has the real GDAL do it.

use crate::support::{Folder, assert_wording, sheet};

fn profile(command: &str) -> String {
    format!("extends = 'garment'\n[converters]\npattern = {{ command = {command}, to = 'svg' }}")
}

#[test]
#[cfg(unix)]
fn a_profile_names_a_converter_and_a_file_s_name_stays_a_name() {
    let square = |side: u32| sheet(&format!("<rect width='{side}' height='200'/>"));
    let folder = Folder::new().with("p.toml", profile("['cp', '{input}', '{output}']"));
    let folder = folder.with("old/-{output} $a.pattern", square(200)).with("new/-{output} $a.pattern", square(210));
    let case = folder.json(&["compare", "old", "new", "--profile", "p.toml"])["cases"][0].take();
    assert_eq!([&case["name"], &case["verdict"]], ["-{output} $a.pattern", "review"]);
}

#[test]
#[cfg(unix)]
fn a_converter_that_fails_or_writes_nothing_is_an_error_of_the_file() {
    let said = |command| {
        let output = Folder::new().with("p.toml", profile(command)).with("a.pattern", "x").run(&[
            "measure",
            "a.pattern",
            "--profile=p.toml",
        ]);
        assert_eq!(output.code, 2);
        output.stderr
    };
    assert_wording(&said("['true', '{input}', '{output}']"));
    assert_wording(&said("['false', '{input}', '{output}']"));
    assert_wording(&said("['cp', '{input}']"));
    assert_wording(&said("['sh', '-c', 'echo Traceback >&2; echo no blocks.db >&2; false', '{input}', '{output}']"));
}

#[test]
fn without_gdal_its_formats_are_errors_that_name_it_and_a_plain_table_is_no_map() {
    let folder =
        Folder::new().with("maps/a.kml", "<kml/>").with("maps/b.csv", "Lon;Lat\n1;2").with("maps/c.csv", "name\nx");
    assert_wording(&folder.run_alone(&["measure", "maps"]).stderr);
}

#[test]
fn a_password_is_refused_and_not_repeated() {
    for database in ["PG:dbname=a password = hush", "postgresql://anna:hush@localhost/a"] {
        for words in [&["compare", "a.gpkg", database][..], &["check", database], &["show", database]] {
            let output = Folder::new().run_alone(words);
            assert_wording(&output.stderr);
            assert!(!(output.stdout + &output.stderr).contains("hush"));
        }
    }
}

//! Files that another program turns into ones that imvar reads. `.ci/maps` has the real GDAL do it.

use crate::support::{Folder, assert_says, sheet};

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
    assert_says(&said("['true', '{input}', '{output}']"), "a.pattern: `true` could not convert it: it wrote nothing");
    assert_says(&said("['false', '{input}', '{output}']"), "a.pattern: `false` could not convert it");
    assert_says(&said("['cp', '{input}']"), "p.toml, line 3: the command needs {input} and {output}");
}

#[test]
fn without_gdal_its_formats_are_errors_that_name_it_and_a_plain_table_is_no_map() {
    let folder =
        Folder::new().with("maps/a.kml", "<kml/>").with("maps/b.csv", "Lon;Lat\n1;2").with("maps/c.csv", "name\nx");
    let said = folder.run_alone(&["measure", "maps"]).stderr;
    assert_eq!(said.matches("it is read through `ogr2ogr`, which is not installed").count(), 2, "{said}");
}

#[test]
fn a_password_is_refused_and_not_repeated() {
    for database in ["PG:dbname=a password = hush", "postgresql://anna:hush@localhost/a"] {
        for words in [&["compare", "a.gpkg", database][..], &["check", database], &["show", database]] {
            let output = Folder::new().run_alone(words);
            assert_says(&output.stderr, "PGPASSWORD");
            assert!(!(output.stdout + &output.stderr).contains("hush"));
        }
    }
}

use serde_json::{Value, json};

use crate::workshop::{Recorded, SUITE_FILE, Workshop};

fn inputs_of(settings: &str, file: impl AsRef<[u8]>) -> Value {
    let shop = Workshop::empty();
    shop.write("imvar.toml", format!("{settings}\n{SUITE_FILE}")).write("bodies", file);
    shop.imvar("add panel.sh --inputs bodies").success();
    shop.cases("status").iter().map(|case| case["inputs"].clone()).collect()
}

#[test]
fn a_file_as_people_save_it_gives_the_same_cases_as_a_clean_one() {
    let clean = "name,chest,lined\nJürgen Größe,1040.5,true\n007,920,false\n";
    let utf16: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 12] = [
        clean.as_bytes(),
        &utf16,
        b"name,chest,lined\r\nJ\xfcrgen Gr\xf6\xdfe,1040.5,true\r\n007,920,false",
        "\u{feff}name;chest;lined\nJürgen Größe;1040,5;TRUE\n007;920,0;FALSE\n".as_bytes(),
        "sep=;\nname;chest;lined\nJürgen Größe;1.040,5;true\n007;920;false\n".as_bytes(),
        "name\tchest\tlined\rJürgen Größe\t1040.5\ttrue\r007\t920\tfalse\r".as_bytes(),
        "Bodies, spring\n\nname,chest,lined\n\nJürgen Größe,1040.5,true\n,,\n007,920,false\n\n".as_bytes(),
        "Bodies;;;\n;;;\nname;chest;lined;\nJürgen Größe;1040,5;true;\n007;920;false;\n".as_bytes(),
        " Name , CHEST,Lined\n \"Jürgen\u{a0} Größe\", 1040.5 , true\n007 ,920,false\n".as_bytes(),
        "lined,name,chest\ntrue,Jürgen Größe,\"1,040.5\"\nfalse,007,920\nfalse,007,920\n".as_bytes(),
        r#"[{"name": "Jürgen Größe", "chest": 1040.5, "lined": true}, {"Name": "007", "chest": 920.0, "lined": false}]"#
            .as_bytes(),
        r#"{"name": "Jürgen Größe", "chest": "1040.5", "lined": "true", "note": null}
           {"name": "007", "chest": "920", "lined": false}"#
            .as_bytes(),
    ];
    let expected = json!([
        {"name": "007", "chest": 920, "lined": false},
        {"name": "Jürgen Größe", "chest": 1040.5, "lined": true},
    ]);
    for file in files {
        assert_eq!(inputs_of("", file), expected, "{}", String::from_utf8_lossy(file));
    }
}

#[test]
fn the_suite_file_renames_columns_and_converts_their_units() {
    let settings = r#"
        decimal_mark = "."
        [columns]
        "Order no." = "name"
        "Chest (cm)" = { input = "chest", unit = "cm" }
        inseam = { unit = "in" }
        size = { text = true }
        email = { skip = true }"#;
    let file = "ORDER NO.;chest  (cm);Inseam;Size;Email\n17;92.300;32.125;38;a@example.com\n";
    assert_eq!(inputs_of(settings, file), json!([{"name": "17", "chest": 923, "inseam": 815.975, "size": "38"}]));
}

#[test]
fn rows_without_names_are_the_same_cases_in_any_order() {
    let shop = Workshop::empty();
    shop.write("a.csv", "width,hip\n300,1\n400,2\n").imvar("add panel.sh --inputs a.csv").success();
    shop.write("b.csv", "hip,width\n2,400\n1,300\n").gives(
        "add panel.sh --inputs b.csv",
        0,
        json!({"added": 0, "unchanged": 2}),
    );
}

#[test]
fn a_fault_is_named_by_its_place_and_nothing_is_added() {
    let shop = Workshop::empty();
    for file in [
        "Title\nname,chest\n\nanna,900\nben,9O0\n",
        "name;chest\nanna;900\nben;1.040\n",
        "name,chest\nanna,900\nben,\"1,040\"\n",
        "name,chest\nanna,900\nben,920,5\n",
        "name,chest,hip\nanna,900,950\nben,920\n",
        "name,chest\nanna,900\nanna,910\n",
        "name,chest\nanna,900\n,910\n",
        "name,chest\nanna,900\nMeasured in May,\n",
        "name,chest,Chest\nanna,900,910\n",
        "anna,900\nben,920\n",
        "name,chest,hip\na,900,1\nb,910,2\nc,920,4\nSum,2730,7\n",
        "name,chest\n",
        "",
        "PK\u{3}\u{4}\0\0",
        r#"[{"chest": 900}, {"chest": "wide"}]"#,
        r#"{"chest": 900, "chest": 910}"#,
        "[{\"chest\": 900},\n7]",
    ] {
        shop.write("bodies", file).imvar("add panel.sh --inputs bodies").code(2).says_as_recorded();
    }
    assert!(shop.files("cases").is_empty());
}

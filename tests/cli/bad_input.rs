//! Files that cannot be measured give exit code 2, the file and the cause.

use std::fmt::Write as _;
use std::io::Write as _;

use crate::support::{Folder, assert_wording, refusal, sheet};

const PIECE: &str = "<rect width='200' height='100'/>";

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let whole = sheet(PIECE);
    let files = [
        String::new(),
        whole[..whole.len() - 7].to_owned(),
        whole[..whole.len() - 20].to_owned(),
        "Traceback (most recent call last)".into(),
        "<html><body/></html>".into(),
        sheet("<g><rect></g>"),
        sheet("<text>nothing here</text><path d='M0 0H300'/>"),
        sheet("<path id='fs-14' d='M0 0H300V300L NaN,4Z'/>"),
        sheet("<polygon points='0,0 300,0 300,300 Infinity,9'/>"),
        sheet(&format!("<g transform='translate(NaN)'>{PIECE}</g>")),
        sheet("<rect width='1e999' height='9'/>"),
        sheet("<path d='M0 0C1e12 0 0 1e12 5 5Z'/>"),
        sheet(&format!("{PIECE}<use href='#sleeve'/>")),
        sheet(&format!("<g id='a'>{PIECE}<use href='#a'/></g>")),
    ];
    for content in files {
        assert_wording(&refusal("front.svg", content));
    }
}

#[test]
fn a_small_file_cannot_stand_for_an_enormous_one() {
    let (mut uses, mut entities) = (format!("<defs><g id='g0'>{PIECE}</g>"), "<!ENTITY e0 'lol'>".to_owned());
    for level in 1..12 {
        write!(uses, "<g id='g{level}'>{}</g>", format!("<use href='#g{}'/>", level - 1).repeat(10)).unwrap();
        write!(entities, "<!ENTITY e{level} '{}'>", format!("&e{};", level - 1).repeat(10)).unwrap();
    }
    let long_entity =
        format!("<!DOCTYPE svg [<!ENTITY e '{}'>]>{}", "x".repeat(100_000), sheet(&"&e;".repeat(100_000)));
    let mut zeros = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zeros.write_all(&vec![b' '; 1 << 20]).unwrap();

    let files = [
        sheet(&format!("{uses}</defs><use href='#g11'/>")).into_bytes(),
        format!("<!DOCTYPE svg [{entities}]>{}", sheet("<text>&e11;</text>")).into(),
        long_entity.into(),
        sheet(&"<g a='/>'>".repeat(200_000)).into(),
        zeros.finish().unwrap().repeat(65),
    ];
    for content in files {
        assert_wording(&refusal("bomb.svg", content));
    }
}

#[test]
fn two_equal_files_that_cannot_be_read_do_not_pass() {
    let folder = Folder::new().with("a.svg", "").with("b.svg", "");
    assert_eq!(folder.run(&["compare", "a.svg", "b.svg"]).code, 2);
    assert_eq!(folder.json(&["compare", "a.svg", "b.svg"])["verdict"], "error");
}

#[test]
fn a_wrong_path_is_named() {
    let folder = Folder::new().with("a/x.svg", sheet(PIECE)).with("notes.txt", "").with("empty/.keep", "");
    let wrong: [&[&str]; 5] = [
        &["measure", "gone.svg"],
        &["measure", "notes.txt"],
        &["check", "empty"],
        &["compare", "a", "gone"],
        &["compare", "a", "a/x.svg"],
    ];
    for arguments in wrong {
        let output = folder.run(arguments);
        assert_wording(&output.stderr);
        assert_eq!(output.code, 2);
    }
}

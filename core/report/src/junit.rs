//! Results as JUnit XML, for the test tab of a CI service.

use std::io::{self, Write};

use imvar_engine::{Case, Verdict};
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{ElementWriter, Writer};

use crate::text::{plain, sentence, verdict_word};
use crate::{PassedOver, Report};

/// Writes the results of a comparison. A case that is new or needs review is a failure, and a file that was passed over
/// is a skipped test.
pub fn report(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let count =
        |verdicts: &[Verdict]| report.cases.iter().filter(|case| verdicts.contains(&case.verdict)).count().to_string();
    let skipped = report.passed_over.len();
    let [tests, failures, errors] =
        [(report.cases.len() + skipped).to_string(), count(&[Verdict::New, Verdict::Review]), count(&[Verdict::Error])];
    let totals = [("name", "imvar"), ("tests", &tests), ("failures", &failures), ("errors", &errors)];

    let mut xml = Writer::new_with_indent(&mut *out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite =
            xml.create_element("testsuite").with_attributes(totals).with_attribute(("skipped", &*skipped.to_string()));
        let tests = |xml: &mut Writer<_>| {
            report.cases.iter().try_for_each(|case| test_case(xml, case))?;
            report.passed_over.iter().try_for_each(|file| skipped_test(xml, file))
        };
        suite.write_inner_content(tests).map(drop)
    })?;
    writeln!(out)
}

fn test<'x, W: Write>(xml: &'x mut Writer<W>, name: &str) -> ElementWriter<'x, W> {
    let class = name.rsplit_once('/').map_or("imvar", |(model, _)| model);
    xml.create_element("testcase").with_attributes([("classname", &*plain(class)), ("name", &*plain(name))])
}

fn skipped_test<W: Write>(xml: &mut Writer<W>, file: &PassedOver) -> io::Result<()> {
    let why = |xml: &mut Writer<W>| {
        xml.create_element("skipped").with_attribute(("message", &*file.why())).write_empty().map(drop)
    };
    test(xml, &file.path).write_inner_content(why).map(drop)
}

fn test_case<W: Write>(xml: &mut Writer<W>, case: &Case) -> io::Result<()> {
    let element = test(xml, &case.name);
    if case.verdict == Verdict::Pass {
        return element.write_empty().map(drop);
    }
    let new = (case.verdict == Verdict::New).then(|| "there is no baseline yet".to_owned());
    let errors = case.error.iter().flat_map(|error| error.lines()).map(str::to_owned);
    let findings = case.findings.iter().filter(|finding| finding.stands()).map(sentence);
    let lines: Vec<_> = new.into_iter().chain(errors).chain(findings).map(|line| plain(&line)).collect();

    let trouble = [("type", verdict_word(case.verdict)), ("message", lines.first().map_or("", String::as_str))];
    let tag = if case.verdict == Verdict::Error { "error" } else { "failure" };
    element
        .write_inner_content(|xml| {
            xml.create_element(tag)
                .with_attributes(trouble)
                .write_text_content(BytesText::new(&lines.join("\n")))
                .map(drop)
        })
        .map(drop)
}

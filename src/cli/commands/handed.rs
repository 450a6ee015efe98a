use std::collections::hash_map::{Entry, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use imvar_engine::{Case, Catalog, Profile, passwords};
use imvar_suite::{Examiner, OnChange, Row, Suite};
use serde::{Deserialize, Serialize};

use crate::output::{self, Exit};
use crate::runs;

/// Judge the images that the pytest fixture hands over, with a line of JSON for each request and each answer
#[derive(Debug, Args)]
pub(super) struct Handed;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// Refuses an image that is more than one file.
    Check(PathBuf),
    /// Adds a case if need be, and judges it. It stores no result, so that several processes can share a suite.
    Judge { suite: PathBuf, model: String, inputs: serde_json::Value, case: String },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Case(Option<Box<Case>>),
    Error(String),
}

type OpenSuites<'c> = HashMap<PathBuf, (Suite, Profile<'c>)>;

impl Handed {
    pub(super) fn run(catalog: &Catalog) -> anyhow::Result<Exit> {
        let mut open = OpenSuites::new();
        for line in io::stdin().lines() {
            let answer = match answer(serde_json::from_str(&line?)?, catalog, &mut open) {
                Ok(case) => Answer::Case(case.map(Box::new)),
                Err(error) => Answer::Error(passwords::masked(&format!("{error:#}")).to_string()),
            };
            output::print_plain(|out| serde_json::to_writer(&mut *out, &answer).map(|()| writeln!(out))?)?;
        }
        Ok(Exit::Passed)
    }
}

fn answer<'c>(request: Request, catalog: &'c Catalog, open: &mut OpenSuites<'c>) -> anyhow::Result<Option<Case>> {
    match request {
        Request::Check(image) => {
            imvar_suite::ensure_one_file(&image, catalog.essential_parts(&image))?;
            Ok(None)
        }
        Request::Judge { suite, model, inputs, case } => {
            let (suite, profile) = match open.entry(suite) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let suite = Suite::open(entry.key())?;
                    let profile = suite.profile(catalog)?;
                    entry.insert((suite, profile))
                }
            };
            let rows = Row::read_all(inputs.to_string().as_bytes(), Path::new("the test"), Some(suite))?;
            suite.add(&[model], &rows.rows, OnChange::Refuse)?;
            let examiner = Examiner::new(suite, profile, None, runs::stop_on_request()?)?;
            Ok(Some(examiner.examine(&suite.case(&case)?, 0)?.case))
        }
    }
}

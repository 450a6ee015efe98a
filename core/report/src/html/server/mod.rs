//! Serves the pages on loopback, and takes decisions from them. No path of a request ever reaches the file system.

mod http;

use std::collections::HashMap;
use std::io;

use axum::http::StatusCode;
pub use http::Server;
use http::{Answer, Question};
use imvar_engine::{Case, Versions};
use serde::Deserialize;

use super::detail::Drawing;
use super::{ASSETS, Action, CASES, Key, OVERVIEW, PAGE, Standing, WORDS, overview, search};
use crate::Report;

/// Where results come from, and where decisions go. Each error is a sentence for the user.
pub trait ReviewStore {
    /// The results as they are now, and how each flagged case stands, by its name.
    fn results(&self) -> Result<(Report, HashMap<String, Standing>), String>;

    /// Reads a case for drawing, if its result is still the one that was shown.
    fn versions(&self, shown: &Shown) -> Result<Versions, String>;

    /// Stores a decision on all of its cases or, if any has changed since it was shown, on none.
    fn decide(&self, decision: &Decision) -> Result<(), String>;
}

/// A case's result, as a page showed it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Shown {
    /// The case's name.
    pub name: String,
    /// Its [`Standing::version`].
    pub version: String,
}

/// What a page asks to have stored.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Decision {
    /// What to do.
    pub action: Action,
    /// With which cases.
    pub cases: Vec<Shown>,
    /// Why. It may be empty.
    pub comment: String,
}

impl Server {
    /// Answers requests until the process ends. The store is asked on this thread, for one whole request at a time.
    pub fn serve(self, store: &impl ReviewStore) -> io::Result<()> {
        let mut pages = Pages { store, shown: HashMap::new(), scan: None };
        self.listen(|question| pages.answer(question))
    }
}

struct Pages<'s, S> {
    store: &'s S,
    /// The flagged cases that pages have been told of.
    shown: HashMap<Key, (Shown, Case)>,
    /// The scan whose slices were last asked for.
    scan: Option<(Key, Drawing)>,
}

impl<S: ReviewStore> Pages<'_, S> {
    fn answer(&mut self, question: Question) -> Answer {
        const SCRIPT: &str = "text/javascript";
        match question {
            Question::Decide(body) => {
                let decision = serde_json::from_slice(&body).map_err(|it| (StatusCode::BAD_REQUEST, it.to_string()))?;
                self.store.decide(&decision).map_err(|why| (StatusCode::CONFLICT, why))?;
                Ok(("text/plain", String::new()))
            }
            Question::Get(path) if path == OVERVIEW => {
                let (report, standings) = self.store.results().map_err(|it| (StatusCode::INTERNAL_SERVER_ERROR, it))?;
                self.remember(&report, &standings);
                Ok((SCRIPT, overview::script(&report, Some(&standings))))
            }
            Question::Get(path) if path == WORDS => {
                Ok((SCRIPT, search::script(self.shown.iter().map(|(key, (_, case))| (key, case)))))
            }
            Question::Get(path) => {
                let asset = ASSETS.iter().find(|(name, ..)| *name == path || (path.is_empty() && *name == PAGE));
                let asset = asset.map(|&(_, media_type, content)| (media_type, content.to_owned()));
                asset
                    .or_else(|| Some((SCRIPT, self.of_case(&path)?)))
                    .ok_or((StatusCode::NOT_FOUND, "There is no such page.".into()))
            }
        }
    }

    fn remember(&mut self, report: &Report, standings: &HashMap<String, Standing>) {
        for case in report.cases.iter().filter(|case| case.verdict != imvar_engine::Verdict::Pass) {
            let version = standings.get(&case.name).map(|standing| standing.version.clone()).unwrap_or_default();
            self.shown
                .insert(Key::of(&case.name, &version), (Shown { name: case.name.clone(), version }, case.clone()));
        }
    }

    /// The script of a case, or of one of its slices.
    fn of_case(&mut self, path: &str) -> Option<String> {
        let name = path.strip_prefix(CASES)?.strip_prefix('/')?.strip_suffix(".js")?;
        let (key, slice) = name.split_once('-').map_or((name, None), |(key, slice)| (key, Some(slice)));
        let key = Key(key.to_owned());
        let (shown, case) = self.shown.get(&key)?;
        let draw = || Drawing::new(case, || self.store.versions(shown));
        let Some(slice) = slice else { return Some(draw().script(&key, case, &[])) };
        self.scan.take_if(|(kept, drawing)| *kept != key || drawing.slices().is_empty());
        let (key, drawing) = self.scan.get_or_insert_with(|| (key, draw()));
        drawing.slice_script(key, slice.parse().ok()?)
    }
}

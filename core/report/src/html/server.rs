//! Serves the pages on loopback, and takes decisions from them.
//!
//! Any web page that the user has open can send requests to loopback. So every path starts with a secret, the `Host`
//! must be this server's (against DNS rebinding), and a decision must come from this server's own pages. No path of a
//! request ever reaches the file system.

use std::collections::HashMap;
use std::io::{self, Read};
use std::net::Ipv4Addr;

use imvar_engine::{Case, Versions};
use serde::{Deserialize, Serialize};
use tiny_http::{Header, Method, Request, Response};

use super::{ASSETS, CASES, Key, OVERVIEW, PAGE, Standing, detail, overview};
use crate::Report;

/// A decision on 100,000 cases is half of this.
const MOST_BODY_BYTES: u64 = 32 << 20;

/// Where results come from, and where decisions go. Each error is a sentence for the user.
pub trait ReviewStore {
    /// The results as they are now, and how each flagged case stands, by its name.
    fn results(&self) -> Result<(Report, HashMap<String, Standing>), String>;

    /// Reads a case for drawing, if its result is still the one that was shown.
    fn versions(&self, shown: &Shown) -> Result<Versions, String>;

    /// Stores a decision on all of its cases or, if the result of any has changed since it was shown, on none.
    fn decide(&self, decision: &Decision) -> Result<(), String>;
}

/// What a person does with some cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Their candidates become the baselines.
    Accept,
    /// Their candidates are wrong.
    Reject,
    /// The last decision on them is taken back.
    Undo,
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

/// A review server that is bound to its port.
pub struct Server {
    http: tiny_http::Server,
    port: u16,
    token: String,
    /// The flagged cases that pages have been told of.
    shown: HashMap<Key, (Shown, Case)>,
}

/// A status code and a sentence.
type Refusal = (u16, String);

impl Server {
    /// Binds to a port of the loopback address; 0 takes any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = listener.local_addr()?.port();
        let mut secret = [0; blake3::OUT_LEN];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let http = tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?;
        Ok(Self { http, port, token: blake3::Hash::from(secret).to_hex()[..32].to_owned(), shown: HashMap::new() })
    }

    /// The address to open, which holds the secret.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Answers requests, one at a time, until the process ends.
    pub fn serve(mut self, store: &impl ReviewStore) -> io::Result<()> {
        loop {
            let mut request = self.http.recv()?;
            let (status, media_type, body) = match self.answer(&mut request, store) {
                Ok((media_type, body)) => (200, media_type, body),
                Err((status, why)) => (status, "text/plain", why),
            };
            let headers = [
                ("Content-Type", &*format!("{media_type}; charset=utf-8")),
                ("Cache-Control", "no-store"),
                ("X-Content-Type-Options", "nosniff"),
                ("X-Frame-Options", "DENY"),
                ("Cross-Origin-Resource-Policy", "same-origin"),
                ("Referrer-Policy", "same-origin"),
            ];
            let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
            let response = headers.fold(Response::from_data(body).with_status_code(status), Response::with_header);
            // A browser that has gone away takes no answer, and the next one still does.
            let _ = request.respond(response);
        }
    }

    fn answer(&mut self, request: &mut Request, store: &impl ReviewStore) -> Result<(&'static str, String), Refusal> {
        let path = self.admit(request)?;
        let conflict = |why| (409, why);
        match (request.method(), path.as_str()) {
            (Method::Post, "decide") => {
                let decision = serde_json::from_reader(io::BufReader::new(request.as_reader().take(MOST_BODY_BYTES)));
                store.decide(&decision.map_err(|error| (400, error.to_string()))?).map_err(conflict)?;
                Ok(("text/plain", String::new()))
            }
            (Method::Get, OVERVIEW) => {
                let (report, standings) = store.results().map_err(|why| (500, why))?;
                self.remember(&report, &standings);
                Ok(("text/javascript", overview::script(&report, Some(&standings))))
            }
            (Method::Get, path) => {
                let asset = ASSETS.iter().find(|(name, ..)| *name == path || (path.is_empty() && *name == PAGE));
                let asset = asset.map(|&(_, media_type, content)| (media_type, content.to_owned()));
                asset
                    .or_else(|| Some(("text/javascript", self.detail(path, store)?)))
                    .ok_or((404, "There is no such page.".into()))
            }
            _ => Err((405, "That cannot be done here.".into())),
        }
    }

    /// The path after the secret, if the request may be answered.
    fn admit(&self, request: &Request) -> Result<String, Refusal> {
        let header =
            |name| request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str());
        let is_own =
            |host: &&str| ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{}", self.port));
        let host = header("Host").filter(is_own).ok_or((403, "The host is not this server.".to_owned()))?;
        // A browser names the origin of every request but a plain GET.
        let is_from_here =
            header("Origin").map_or(*request.method() == Method::Get, |it| it == format!("http://{host}"));
        if !is_from_here {
            return Err((403, "The request is not from this server's pages.".into()));
        }
        let (token, path) = request.url().trim_start_matches('/').split_once('/').unwrap_or_default();
        // Hashes compare in constant time.
        if blake3::hash(token.as_bytes()) != blake3::hash(self.token.as_bytes()) {
            return Err((403, "Open the address that `imvar review` printed.".into()));
        }
        Ok(path.split('?').next().unwrap_or_default().to_owned())
    }

    fn remember(&mut self, report: &Report, standings: &HashMap<String, Standing>) {
        for case in report.cases.iter().filter(|case| case.verdict != imvar_engine::Verdict::Pass) {
            let version = standings.get(&case.name).map(|standing| standing.version.clone()).unwrap_or_default();
            self.shown
                .insert(Key::of(&case.name, &version), (Shown { name: case.name.clone(), version }, case.clone()));
        }
    }

    fn detail(&self, path: &str, store: &impl ReviewStore) -> Option<String> {
        let key = Key(path.strip_prefix(CASES)?.strip_prefix('/')?.strip_suffix(".js")?.to_owned());
        let (shown, case) = self.shown.get(&key)?;
        Some(detail::script(&key, case, || store.versions(shown)))
    }
}

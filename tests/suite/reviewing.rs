//! The review server, from the side of its socket. The pages have their own tests, in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::assert_wording;
use crate::workshop::{Recorded, Workshop};

struct Review {
    server: Child,
    host: String,
    token: String,
}

impl Review {
    fn start(shop: &Workshop) -> Self {
        let mut server = shop.start("review --by tailor");
        let url = BufReader::new(server.stdout.as_mut().expect("a pipe")).lines().next().expect("a line");
        let url = url.expect("an address");
        let [_, _, host, token, _] = url.split('/').collect::<Vec<_>>()[..] else { panic!("{url}") };
        assert!(host.starts_with("127.0.0.1:"));
        Self { server, host: host.to_owned(), token: token.to_owned() }
    }

    /// The status and the body of the answer.
    fn ask(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).expect("the server listens");
        let length = body.len();
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}")
            .expect("it is sent");
        let mut answer = String::new();
        stream.read_to_string(&mut answer).expect("an answer");
        let (head, body) = answer.split_once("\r\n\r\n").expect("a head");
        (head[9..12].parse().expect("a status"), body.to_owned())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.ask(&format!("GET /{}/{path}", self.token), &format!("Host: {}", self.host), "")
    }

    fn flagged(&self) -> Value {
        let (_, script) = self.get("results.js");
        let data = script.trim_start_matches("showResults(").trim_end_matches(");\n");
        serde_json::from_str::<Value>(data).expect("results")["flagged"].take()
    }

    fn decide_from(&self, origin: &str, action: &str, cases: &Value) -> (u16, String) {
        let body = json!({"action": action, "cases": cases, "comment": "Wider on purpose"}).to_string();
        self.ask(&format!("POST /{}/decide", self.token), &format!("Host: {}{origin}", self.host), &body)
    }

    fn decide(&self, action: &str, cases: &Value) -> (u16, String) {
        self.decide_from(&format!("\r\nOrigin: http://{}", self.host), action, cases)
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn widened(shop: &Workshop, by: &str) {
    shop.write("panel.sh", format!("width=$((width + {by}))"));
    shop.imvar("run").code(1);
}

#[test]
fn a_decision_is_stored_at_once_with_who_and_why() {
    let shop = Workshop::accepted();
    widened(&shop, "10");
    let review = Review::start(&shop);
    assert_eq!(review.decide("accept", &review.flagged()).0, 200);
    shop.gives("status anna", 0, json!({"cases": [{"baseline": {"by": "tailor", "why": "Wider on purpose"}}]}));
    assert_eq!(review.decide("undo", &review.flagged()).0, 200);
    assert_eq!(shop.states(), ["review"; 3]);
}

#[test]
fn a_decision_on_what_has_changed_since_is_refused_whole() {
    let shop = Workshop::accepted();
    widened(&shop, "10");
    let review = Review::start(&shop);
    let shown = review.flagged();
    widened(&shop, "10 + (width == 500)");
    let (status, why) = review.decide("accept", &shown);
    assert_eq!(status, 409);
    assert_wording(&why);

    let shown = review.flagged();
    shop.imvar("reject panel/ben --by cutter").success();
    assert_wording(&review.decide("accept", &shown).1);
    assert_eq!(shop.states(), ["review", "rejected", "review"]);
}

#[test]
fn an_undo_takes_back_the_decision_that_was_seen_and_no_other() {
    let shop = Workshop::accepted();
    widened(&shop, "10");
    let review = Review::start(&shop);
    let undecided = review.flagged();
    assert_eq!(review.decide("accept", &undecided).0, 200);
    assert_eq!(review.decide("undo", &undecided).0, 200);
    assert_eq!(review.decide("accept", &undecided).0, 200);

    let accepted = review.flagged();
    shop.imvar("undo panel/ben --by cutter").success();
    shop.imvar("reject panel/ben --by cutter").success();
    for stale in [&undecided, &accepted] {
        assert_eq!(review.decide("undo", stale).0, 409);
    }
    assert_eq!(shop.states(), ["accepted", "rejected", "accepted"]);
}

#[test]
fn a_case_is_drawn_with_the_settings_that_judged_it() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", "width=$((width + 10))");
    shop.imvar("run --profile garment-totals").code(1);
    let review = Review::start(&shop);
    let key = review.flagged()[0]["key"].take();
    let (_, script) = review.get(&format!("cases/{}.js", key.as_str().expect("a key")));
    assert!(script.contains(r#""pairs":[]"#) && script.contains(r#""error":null"#), "{script}");
}

#[test]
fn no_connection_waits_for_another() {
    let shop = Workshop::accepted();
    widened(&shop, "10");
    let review = Review::start(&shop);
    let Review { host, token, .. } = &review;
    let send = |request: &str| {
        let mut stream = TcpStream::connect(host).expect("the server listens");
        // Only so that a server which hangs fails the test.
        stream.set_read_timeout(Some(Duration::from_mins(1))).expect("a timeout");
        stream.write_all(request.as_bytes()).expect("it is sent");
        stream
    };
    let head = |request: &str| format!("{request} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n");
    let _stalled = send(&format!("{}Content-Length: 100000\r\n\r\n{{", head(&format!("POST /{token}/decide"))));
    let kept_alive: Vec<_> = (0..24).map(|_| send(&format!("{}\r\n", head(&format!("GET /{token}/"))))).collect();
    for stream in &kept_alive {
        assert_eq!(BufReader::new(stream).lines().next().expect("a line").expect("an answer"), "HTTP/1.1 200 OK");
    }
    assert_eq!(review.decide("accept", &json!("no cases")).0, 400);
    assert_eq!(review.decide("accept", &review.flagged()).0, 200);
}

#[test]
fn only_its_own_pages_are_answered_and_only_with_the_run() {
    let shop = Workshop::accepted();
    widened(&shop, "10");
    let review = Review::start(&shop);
    let (own, token) = (format!("Host: {}", review.host), &review.token);
    assert_eq!(review.get("").0, 200);
    for path in ["/", "/results.js", "/0123456789abcdef0123456789abcdef/results.js"] {
        assert_eq!(review.ask(&format!("GET {path}"), &own, "").0, 403, "{path}");
    }
    assert_eq!(review.ask(&format!("GET /{token}/results.js"), "Host: shop.example", "").0, 403);
    for origin in ["", "\r\nOrigin: null", "\r\nOrigin: http://shop.example"] {
        assert_eq!(review.decide_from(origin, "accept", &review.flagged()).0, 403, "{origin}");
    }
    for path in ["imvar.toml", "../imvar.toml", "cases/../../bodies.csv", "cases/0000000000000000.js"] {
        assert_eq!(review.get(path).0, 404, "{path}");
    }
    assert_eq!(shop.states(), ["review"; 3]);
}

#[test]
fn there_is_no_review_before_a_run() {
    Workshop::added().imvar("review").code(2).says_as_recorded();
}

#[test]
fn a_page_says_that_a_candidate_is_stale_and_cannot_accept_it() {
    let shop = Workshop::accepted();
    widened(&shop, "10");
    let review = Review::start(&shop);
    shop.edit("imvar.toml", "draw.sh", "later.sh").write("later.sh", shop.read("draw.sh").replace("v 500", "v 550"));
    let flagged = review.flagged();
    assert!(flagged[0]["stale"].is_string());
    assert_eq!(review.decide("accept", &json!([flagged[0]])).0, 409);
    assert_eq!(shop.states(), ["review"; 3]);
}

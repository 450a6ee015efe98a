//! Takes requests from this server's own pages, and from no others.
//!
//! Any web page that the user has open can send requests to loopback. So every path starts with a secret, the `Host`
//! must be this server's (against DNS rebinding), and a decision must come from this server's own pages.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc;
use std::{io, thread};

use axum::Router;
use axum::body::{Bytes, to_bytes};
use axum::extract::Request;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use tokio::sync::oneshot;

/// A decision on 100,000 cases is half of this.
const MOST_BODY_BYTES: usize = 32 << 20;

/// A request that has come in whole, and may be answered.
pub(super) enum Question {
    /// The path after the secret.
    Get(String),
    Decide(Bytes),
}

/// A media type and a body.
pub(super) type Answer = Result<(&'static str, String), Refusal>;
/// A status and a sentence.
type Refusal = (StatusCode, String);

/// A review server that is bound to its port.
pub struct Server {
    socket: TcpListener,
    address: Address,
}

#[derive(Clone)]
struct Address {
    port: u16,
    token: String,
}

impl Server {
    /// Binds to a port of the loopback address; 0 takes any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        socket.set_nonblocking(true)?;
        let mut secret = [0; blake3::OUT_LEN];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let token = blake3::Hash::from(secret).to_hex()[..32].to_owned();
        Ok(Self { address: Address { port: socket.local_addr()?.port(), token }, socket })
    }

    /// The address to open, which holds the secret.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.address.port, self.address.token)
    }

    /// Another thread tends the connections, so that none which is slow holds up `answer`.
    pub(super) fn listen(self, mut answer: impl FnMut(Question) -> Answer) -> io::Result<()> {
        let Self { socket, address } = self;
        let (asking, asked) = mpsc::channel();
        let handler = move |request| async move {
            let (answering, answered) = oneshot::channel();
            let answer = async {
                let _ = asking.send((address.question(request).await?, answering));
                answered.await.unwrap_or(Err((StatusCode::SERVICE_UNAVAILABLE, "The review has ended.".into())))
            };
            response(answer.await)
        };
        let connections = thread::Builder::new().spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(socket)?, Router::new().fallback(handler)).await
            })
        })?;
        for (question, answering) in asked {
            // A browser that has gone away takes no answer, and the next one still does.
            let _ = answering.send(answer(question));
        }
        connections.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Address {
    async fn question(&self, request: Request) -> Result<Question, Refusal> {
        let path = self.admit(&request).map_err(|why| (StatusCode::FORBIDDEN, why.to_owned()))?;
        match *request.method() {
            Method::GET => Ok(Question::Get(path)),
            Method::POST if path == "decide" => {
                let body = to_bytes(request.into_body(), MOST_BODY_BYTES).await;
                body.map(Question::Decide).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))
            }
            _ => Err((StatusCode::METHOD_NOT_ALLOWED, "That cannot be done here.".into())),
        }
    }

    /// The path after the secret, if the request may be answered.
    fn admit(&self, request: &Request) -> Result<String, &'static str> {
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let is_own =
            |host: &&str| ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{}", self.port));
        let host = header("Host").filter(is_own).ok_or("The host is not this server.")?;
        // A browser names the origin of every request but a plain GET.
        if !header("Origin").map_or(request.method() == Method::GET, |it| it == format!("http://{host}")) {
            return Err("The request is not from this server's pages.");
        }
        let (token, path) = request.uri().path().trim_start_matches('/').split_once('/').unwrap_or_default();
        // Hashes compare in constant time.
        if blake3::hash(token.as_bytes()) != blake3::hash(self.token.as_bytes()) {
            return Err("Open the address that `imvar review` printed.");
        }
        Ok(path.to_owned())
    }
}

fn response(answer: Answer) -> Response {
    let (status, media_type, body) = match answer {
        Ok((media_type, body)) => (StatusCode::OK, media_type, body),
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
    (status, headers, body).into_response()
}

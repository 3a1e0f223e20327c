//! One HTTP exchange: TLS, the deadline, redirects, the size limit and the API metrics.

use std::error::Error as _;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderValue, LOCATION, RETRY_AFTER};
use reqwest::{Certificate, Client, Response, StatusCode, Url, redirect};

use super::error::Kind;
use super::fault::Fault;
use super::limiter::Limiter;
use super::{Call, Error, retry};
use crate::config::{Access, Secret, Tls};
use crate::telemetry::{metrics, redact};

/// A full page of Nova's server details is a few MiB.
pub(super) const LARGEST_REPLY: usize = 64 << 20;
const MOST_REDIRECTS: usize = 5;
const LONGEST_CONNECT: Duration = Duration::from_secs(10);
/// Shorter secrets are ordinary syllables, and masking those would show what they are.
const SHORTEST_MASKED: usize = 6;
const PROXY_VARIABLES: [&str; 6] = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];

pub(super) struct Transport {
    client: Client,
    timeout: Duration,
    /// Masked in error messages, in case a server echoes them.
    secrets: Vec<Secret>,
}

pub(super) struct Reply {
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn request_id(&self) -> Option<&str> {
        self.header("x-openstack-request-id").or_else(|| self.header("x-compute-request-id"))
    }

    pub fn unreadable(&self, call: &Call, why: impl std::fmt::Display) -> Error {
        Error::unreadable(call, why).with_request_id(self.request_id())
    }
}

impl Transport {
    pub fn new(access: &Access, user_agents: &[String]) -> Result<Self, Error> {
        let ours = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));
        let words: Vec<_> = user_agents.iter().rev().map(String::as_str).chain([ours]).collect();
        let user_agent = HeaderValue::from_str(&words.join(" "))
            .map_err(|_| Error::unsent("--user-agent", "it holds a character that a header cannot"))?;
        let client = client(&access.tls, &user_agent, access.request_timeout)
            .map_err(|error| Error::unsent("setting up TLS from ca-file, cert-file and key-file", causes(&error)))?;
        // A second reading goes first, as the first is often a part of it.
        let mut secrets: Vec<_> = access.second_readings.iter().map(|reading| reading.meant.clone()).collect();
        secrets.extend(access.logins.iter().map(|login| login.credential.secret().clone()));
        for proxy in PROXY_VARIABLES.into_iter().filter_map(|name| std::env::var(name).ok()) {
            secrets.extend(redact::password_in(&proxy).map(Secret::from));
        }
        Ok(Self { client, timeout: access.request_timeout, secrets })
    }

    /// Sends `call` once. `limiter` is told of a `Retry-After`.
    pub async fn exchange(
        &self,
        call: &Call,
        url: Url,
        token: Option<&Secret>,
        limiter: &Limiter,
    ) -> Result<Reply, Error> {
        let started = Instant::now();
        let server = url.origin().ascii_serialization();
        let outcome = match tokio::time::timeout(self.timeout, self.fetch(call, url, token)).await {
            Ok(Ok((status, reply))) => self.judge(call, status, reply, token, limiter),
            Ok(Err(error)) => Err(error),
            Err(_) => Err(Error::new(Kind::Interrupted, call, format!("no reply from {server} in {:?}", self.timeout))),
        };
        let took = started.elapsed();
        metrics::openstack_request(call.metric, took, outcome.is_err());
        match &outcome {
            Ok(reply) => tracing::debug!(?took, request_id = reply.request_id(), "{call}"),
            Err(error) => tracing::debug!(?took, "{error}"),
        }
        outcome
    }

    async fn fetch(&self, call: &Call, mut url: Url, token: Option<&Secret>) -> Result<(StatusCode, Reply), Error> {
        for _ in 0..=MOST_REDIRECTS {
            let response = self.send(call, &url, token).await?;
            let status = response.status();
            let location = response.headers().get(LOCATION).and_then(|to| url.join(to.to_str().ok()?).ok());
            let Some(target) = location.filter(|_| matches!(status.as_u16(), 301 | 302 | 303 | 307 | 308)) else {
                return Ok((status, receive(call, response).await?));
            };
            // Only 307 and 308 promise that the write was not applied and may be sent again.
            if call.is_write() && status.as_u16() < 307 || !is_same_server(&url, &target) {
                let place = format!("{}{}", target.origin().ascii_serialization(), target.path());
                let why =
                    format!("{status}: the redirect to {place} was not followed; correct auth-url or the catalog");
                return Err(Error::unreadable(call, why));
            }
            url = target;
        }
        Err(Error::unreadable(call, format!("more than {MOST_REDIRECTS} redirects")))
    }

    async fn send(&self, call: &Call, url: &Url, token: Option<&Secret>) -> Result<Response, Error> {
        let mut request = self.client.request(call.method.clone(), url.clone()).header(ACCEPT, "application/json");
        if let Some(token) = token {
            let mut value = HeaderValue::from_str(token.expose()).map_err(|error| Error::unsent(call, error))?;
            value.set_sensitive(true);
            request = request.header("x-auth-token", value);
        }
        for (name, value) in &call.headers {
            request = request.header(*name, value);
        }
        if let Some(body) = &call.body {
            let body = body.clone().map_err(|why| Error::unsent(call, why))?;
            request = request.header(CONTENT_TYPE, "application/json").body(body);
        }
        request.send().await.map_err(|error| {
            let (server, why) = (url.origin().ascii_serialization(), causes(&error));
            if error.is_builder() {
                Error::unsent(call, why)
            } else if error.is_connect() {
                Error::new(Kind::Unreachable, call, format!("cannot reach {server}: {why}{}", tls_advice(&why)))
            } else {
                Error::new(Kind::Interrupted, call, format!("no reply from {server}: {why}{}", tls_advice(&why)))
            }
        })
    }

    fn judge(
        &self,
        call: &Call,
        status: StatusCode,
        reply: Reply,
        token: Option<&Secret>,
        limiter: &Limiter,
    ) -> Result<Reply, Error> {
        let is_page = reply.header(CONTENT_TYPE.as_str()).is_some_and(|kind| kind.starts_with("text/html"))
            && reply.body.trim_ascii_start().starts_with(b"<");
        if status == StatusCode::OK && is_page {
            return Err(reply.unreadable(call, format!("a web page came back, not a reply from {}", call.service)));
        }
        if status.is_success() || status == StatusCode::MULTIPLE_CHOICES && call.is_version_document() {
            return Ok(reply);
        }
        if let Some(pause) = reply.header(RETRY_AFTER.as_str()).and_then(|it| retry::retry_after(it, Timestamp::now()))
        {
            limiter.pause(pause);
        }
        let mut fault = Fault::read(call.service, status.as_u16(), &reply.body);
        if status == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
            // Its page may quote the credentials, in any encoding.
            fault.message = "the proxy wants a user and a password that it knows; check HTTP_PROXY".to_owned();
        }
        for secret in self.secrets.iter().chain(token).map(Secret::expose).filter(|it| it.len() >= SHORTEST_MASKED) {
            fault.message = fault.message.replace(secret, "***");
        }
        Err(Error::answered(call, status, fault).with_request_id(reply.request_id()))
    }
}

fn client(tls: &Tls, user_agent: &HeaderValue, timeout: Duration) -> reqwest::Result<Client> {
    let builder = || -> reqwest::Result<_> {
        // reqwest would carry X-Auth-Token to any host, so `fetch` follows redirects itself.
        let builder = Client::builder()
            .redirect(redirect::Policy::none())
            .user_agent(user_agent)
            .connect_timeout(LONGEST_CONNECT.min(timeout / 2))
            .tls_danger_accept_invalid_certs(tls.insecure);
        Ok(match &tls.client_identity {
            Some(pem) => builder.identity(reqwest::Identity::from_pem(pem.expose().as_bytes())?),
            None => builder,
        })
    };
    match &tls.authorities {
        Some(roots) => {
            let roots: reqwest::Result<Vec<_>> = roots.iter().map(|der| Certificate::from_der(der)).collect();
            builder()?.tls_certs_only(roots?).build()
        }
        // A machine with no roots at all can still speak plain HTTP; with none trusted, every TLS handshake fails.
        None => builder()?.build().or_else(|_| builder()?.tls_certs_only([]).build()),
    }
}

/// The same origin, or the same host moving from HTTP's port to HTTPS's.
fn is_same_server(from: &Url, to: &Url) -> bool {
    from.origin() == to.origin()
        || from.host() == to.host() && to.scheme() == "https" && from.port().is_none() && to.port().is_none()
}

async fn receive(call: &Call, mut response: Response) -> Result<Reply, Error> {
    let announced = response.content_length().and_then(|length| usize::try_from(length).ok()).unwrap_or(0);
    let body = Vec::with_capacity(announced.min(LARGEST_REPLY));
    let mut reply = Reply { headers: std::mem::take(response.headers_mut()), body };
    loop {
        match response.chunk().await {
            Ok(None) => return Ok(reply),
            Ok(Some(chunk)) if reply.body.len() + chunk.len() > LARGEST_REPLY => {
                return Err(reply.unreadable(call, format!("the reply is larger than {} MiB", LARGEST_REPLY >> 20)));
            }
            Ok(Some(chunk)) => reply.body.extend_from_slice(&chunk),
            Err(error) => {
                let why = format!("the reply broke off: {}", causes(&error));
                return Err(Error::new(Kind::Interrupted, call, why).with_request_id(reply.request_id()));
            }
        }
    }
}

/// The innermost causes say what happened; the outer ones only name layers of the HTTP library.
fn causes(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(error.source(), |&cause| cause.source()).map(ToString::to_string);
    let telling: Vec<_> = chain.filter(|cause| !cause.starts_with("client error")).collect();
    if telling.is_empty() { error.to_string() } else { telling.join(": ") }
}

fn tls_advice(failure: &str) -> &'static str {
    if failure.contains("CaUsedAsEndEntity") {
        "; the server's own certificate is marked as a CA, so reissue it with CA:FALSE"
    } else if failure.contains("UnknownIssuer") || failure.contains("BadSignature") {
        "; set ca-file to the certificate of the authority that signed the server's"
    } else if failure.contains("CertificateRequired") {
        "; the server wants a client certificate, so set cert-file and key-file"
    } else {
        ""
    }
}

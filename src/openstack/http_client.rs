//! Sets up the HTTP library from cloud.conf, and puts its failures into words that say what to change.

use std::error::Error as _;
use std::time::Duration;

use reqwest::header::HeaderValue;
use reqwest::{Client, Url, redirect};

use super::call::Call;
use super::error::{Error, Kind};
use crate::config::{self, Access};
use crate::outbound::proxy::{Proxies, Proxy};
use crate::outbound::tcp;
use crate::outbound::tls::{self, Trust};
use crate::telemetry::logs::error_chain;

const AGENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));
/// Each keeps a buffer as large as its largest reply, up to 400 KiB.
const MOST_IDLE_CONNECTIONS: usize = 8;
const LONGEST_CONNECT: Duration = Duration::from_secs(10);

/// `user_agents` are the values of `--user-agent`. The last comes first in the header.
pub(super) fn new(access: &Access, user_agents: &[String]) -> Result<Client, Error> {
    let mut words: Vec<&str> = user_agents.iter().rev().map(String::as_str).collect();
    words.push(AGENT);
    let user_agent = HeaderValue::from_str(&words.join(" "))
        .map_err(|cause| Error::unsent("--user-agent", "it holds a character that a header cannot").caused_by(cause))?;
    let unusable = "setting up TLS from ca-file, cert-file and key-file";
    let identity = access.tls.client_identity.as_ref().map(|pem| pem.expose().as_bytes());
    let tls = tls::client_config(&trust(&access.tls), identity)
        .map_err(|cause| Error::unsent(unusable, error_chain(&cause)).caused_by(cause))?;

    // reqwest would carry X-Auth-Token to any host, so the transport follows redirects itself.
    let builder = Client::builder()
        .redirect(redirect::Policy::none())
        .user_agent(user_agent)
        .tls_backend_preconfigured(tls)
        .proxy(reqwest::Proxy::custom(|url| Proxies::of_process().for_url(url).map(Proxy::url_with_login)))
        .connect_timeout(LONGEST_CONNECT.min(access.request_timeout / 2))
        .pool_max_idle_per_host(MOST_IDLE_CONNECTIONS)
        .tcp_keepalive(tcp::KEEPALIVE_AFTER)
        .tcp_keepalive_interval(tcp::KEEPALIVE_INTERVAL)
        .tcp_keepalive_retries(tcp::KEEPALIVE_PROBES);
    #[cfg(target_os = "linux")]
    let builder = builder.tcp_user_timeout(tcp::LONGEST_UNACKNOWLEDGED);
    builder.build().map_err(|cause| Error::unsent(unusable, describe(&cause)).caused_by(cause))
}

fn trust(tls: &config::Tls) -> Trust {
    match &tls.authorities {
        _ if tls.insecure => Trust::Anyone,
        Some(certificates) => Trust::Only(certificates.clone()),
        None => Trust::System,
    }
}

/// The error for a request that got no response. Its kind says whether the request can have been applied.
pub(super) fn no_response(call: &Call, url: &Url, cause: reqwest::Error) -> Error {
    let mut server = url.origin().ascii_serialization();
    if let Some(proxy) = Proxies::of_process().for_url(url) {
        server = format!("{server} through the proxy {}", proxy.address());
    }
    let why = describe(&cause);
    let advice = tls_advice(&why);
    let error = if cause.is_builder() {
        Error::unsent(call, why)
    } else if cause.is_connect() {
        Error::new(Kind::Unreachable, call, format!("cannot reach {server}: {why}{advice}"))
    } else {
        Error::new(Kind::Interrupted, call, format!("no reply from {server}: {why}{advice}"))
    };
    // The URL may hold a password.
    error.caused_by(cause.without_url())
}

/// The innermost causes say what happened; the outer ones only name layers of the HTTP library.
pub(super) fn describe(error: &reqwest::Error) -> String {
    let mut messages = Vec::new();
    let mut next_cause = error.source();
    while let Some(cause) = next_cause {
        let message = cause.to_string();
        if !message.starts_with("client error") {
            messages.push(message);
        }
        next_cause = cause.source();
    }
    if messages.is_empty() { error.to_string() } else { messages.join(": ") }
}

fn tls_advice(failure: &str) -> &'static str {
    if failure.contains("CaUsedAsEndEntity") {
        "; the server's own certificate is marked as a CA, so add that certificate itself to ca-file"
    } else if failure.contains("UnknownIssuer") || failure.contains("BadSignature") {
        "; set ca-file to the certificate of the authority that signed the server's"
    } else if failure.contains("CertificateRequired") {
        "; the server wants a client certificate, so set cert-file and key-file"
    } else {
        ""
    }
}

//! One HTTP exchange: the deadline, redirects, the size limit and the API metrics.
//!
//! The token goes to no other server than the one that was called, and no secret that a server echoes reaches an error.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderValue, LOCATION, RETRY_AFTER};
use reqwest::{Client, Response, StatusCode, Url};
use tracing::Span;

use super::call::Call;
use super::error::{Error, Kind};
use super::fault::Fault;
use super::limiter::{Answer, Permit};
use super::reply::Reply;
use super::{http_client, retry};
use crate::config::{Access, Secret};
use crate::outbound::proxy::Proxies;
use crate::telemetry::{CloudLabel, metrics};

/// A full page of Nova's server details is a few MiB.
const LARGEST_REPLY: usize = 64 << 20;
const MOST_REDIRECTS: usize = 5;
/// Shorter secrets are ordinary syllables, and masking those would show what they are.
const SHORTEST_MASKED: usize = 6;

pub(super) struct Transport {
    client: Client,
    timeout: Duration,
    cloud: CloudLabel,
    /// Masked in error messages, in case a server echoes them.
    secrets: Vec<Secret>,
}

impl Transport {
    pub fn new(access: &Access, user_agents: &[String], cloud: CloudLabel) -> Result<Self, Error> {
        let client = http_client::new(access, user_agents)?;
        Ok(Self { client, timeout: access.request_timeout, cloud, secrets: secrets_to_mask(access) })
    }

    /// Sends `call` once. The limiter learns through `permit` how it went.
    pub async fn exchange(
        &self,
        call: &Call,
        url: Url,
        token: Option<&Secret>,
        permit: &Permit<'_>,
    ) -> Result<Reply, Error> {
        let started = Instant::now();
        let server = url.origin().ascii_serialization();
        let outcome = match tokio::time::timeout(self.timeout, self.follow_redirects(call, url, token)).await {
            Ok(Ok(reply)) => self.check(call, reply, token, permit),
            Ok(Err(error)) => Err(error),
            Err(_) => Err(Error::new(Kind::Interrupted, call, format!("no reply from {server} in {:?}", self.timeout))),
        };
        let took = started.elapsed();
        metrics::openstack_call_finished(&self.cloud, call.metric, took, metrics::Outcome::of(&outcome));
        let is_served = !outcome.as_ref().is_err_and(Error::is_a_failure_of_the_service);
        metrics::api_call_finished(&self.cloud, call.service.label(), is_served);
        let limit = permit.note(as_a_sign_of_load(call, &outcome));
        metrics::api_concurrency_limit(&self.cloud, call.service.label(), limit);
        if call.is_write() {
            // It has an effect only in a span that has this field.
            Span::current().record("request_id", outcome.as_ref().ok().and_then(Reply::request_id));
        }
        match &outcome {
            Ok(reply) => tracing::debug!(?took, request_id = reply.request_id(), "{call}"),
            Err(error) => tracing::debug!(?took, "{error}"),
        }
        outcome
    }

    async fn follow_redirects(&self, call: &Call, mut url: Url, token: Option<&Secret>) -> Result<Reply, Error> {
        for _ in 0..=MOST_REDIRECTS {
            let response = self.send(call, &url, token).await?;
            let status = response.status();
            let Some(target) = redirect_target(&url, &response) else { return receive(call, response).await };
            if !may_follow(call, status, &url, &target) {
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
            let mut value =
                HeaderValue::from_str(token.expose()).map_err(|cause| Error::unsent(call, &cause).caused_by(cause))?;
            value.set_sensitive(true);
            request = request.header("x-auth-token", value);
        }
        for (name, value) in &call.headers {
            request = request.header(*name, value);
        }
        if let Some(body) = call.body()? {
            request = request.header(CONTENT_TYPE, "application/json").body(body.to_vec());
        }
        request.send().await.map_err(|cause| http_client::no_response(call, url, cause))
    }

    /// Makes an error of a reply that is no success.
    fn check(&self, call: &Call, reply: Reply, token: Option<&Secret>, permit: &Permit) -> Result<Reply, Error> {
        if reply.status == StatusCode::OK && reply.is_web_page() {
            return Err(reply.unreadable(call, format!("a web page came back, not a reply from {}", call.service)));
        }
        let lists_versions = reply.status == StatusCode::MULTIPLE_CHOICES && call.is_version_document();
        if reply.status.is_success() || lists_versions {
            return Ok(reply);
        }
        if let Some(header) = reply.header(RETRY_AFTER.as_str())
            && let Some(pause) = retry::retry_after(header, Timestamp::now())
        {
            let is_a_new_pause = permit.pause_all_calls(pause);
            if is_a_new_pause {
                let (service, status, seconds) = (call.service, reply.status, pause.as_secs_f64());
                tracing::warn!(
                    "{service} answered {status} with Retry-After, so all calls to it wait for {seconds:.0} s"
                );
            }
        }
        let mut fault = Fault::read(call.service, reply.status.as_u16(), &reply.body);
        if reply.status == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
            // Its page may quote the credentials, in any encoding.
            fault.message = "the proxy wants a user and a password that it knows; check HTTP_PROXY".to_owned();
        }
        for secret in self.secrets.iter().chain(token).map(Secret::expose) {
            if secret.len() >= SHORTEST_MASKED {
                fault.message = fault.message.replace(secret, "***");
            }
        }
        Err(Error::answered(call, reply.status, fault).with_request_id(reply.request_id()))
    }
}

fn as_a_sign_of_load(call: &Call, outcome: &Result<Reply, Error>) -> Answer {
    match outcome {
        Ok(reply) => {
            let sent = call.body().ok().flatten().map_or(0, <[u8]>::len);
            Answer::Served { request: call.metric, bytes: sent + reply.body.len() }
        }
        Err(error) => match (error.kind(), error.status()) {
            (_, Some(429)) => Answer::TooManyRequests,
            (Kind::Interrupted, _) | (_, Some(503 | 504)) => Answer::Overloaded,
            _ => Answer::Other,
        },
    }
}

fn secrets_to_mask(access: &Access) -> Vec<Secret> {
    // A second reading goes first, as the first is often a part of it.
    let mut secrets: Vec<Secret> = access.second_readings.iter().map(|reading| reading.meant.clone()).collect();
    for login in &access.logins {
        secrets.push(login.credential.secret().clone());
    }
    for password in Proxies::of_process().passwords() {
        secrets.push(password.as_str().into());
    }
    secrets
}

fn redirect_target(from: &Url, response: &Response) -> Option<Url> {
    if !matches!(response.status().as_u16(), 301 | 302 | 303 | 307 | 308) {
        return None;
    }
    let location = response.headers().get(LOCATION)?.to_str().ok()?;
    from.join(location).ok()
}

fn may_follow(call: &Call, status: StatusCode, from: &Url, to: &Url) -> bool {
    // Only 307 and 308 promise that the write was not applied and may be sent again.
    let may_be_sent_again = !call.is_write() || matches!(status.as_u16(), 307 | 308);
    may_be_sent_again && is_same_server(from, to)
}

/// The same origin, or the same host moving from HTTP's port to HTTPS's.
fn is_same_server(from: &Url, to: &Url) -> bool {
    let has_default_ports = from.port().is_none() && to.port().is_none();
    let moves_to_https = from.host() == to.host() && to.scheme() == "https" && has_default_ports;
    from.origin() == to.origin() || moves_to_https
}

async fn receive(call: &Call, mut response: Response) -> Result<Reply, Error> {
    let announced = response.content_length().and_then(|length| usize::try_from(length).ok()).unwrap_or(0);
    let mut reply = Reply {
        status: response.status(),
        headers: std::mem::take(response.headers_mut()),
        body: Vec::with_capacity(announced.min(LARGEST_REPLY)),
    };
    loop {
        let chunk = match response.chunk().await {
            Ok(Some(chunk)) => chunk,
            Ok(None) => return Ok(reply),
            Err(cause) => {
                let why = format!("the reply broke off: {}", http_client::describe(&cause));
                let error = Error::new(Kind::Interrupted, call, why).with_request_id(reply.request_id());
                return Err(error.caused_by(cause.without_url()));
            }
        };
        if reply.body.len() + chunk.len() > LARGEST_REPLY {
            return Err(reply.unreadable(call, format!("the reply is larger than {} MiB", LARGEST_REPLY >> 20)));
        }
        reply.body.extend_from_slice(&chunk);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openstack::service::Service;

    #[test]
    fn a_redirect_is_followed_on_the_same_server_and_for_a_write_only_if_it_was_not_applied() {
        let read = Call::get(Service::Network, "port_list", &["ports"]);
        let write = Call::post(Service::Network, "port_create", &["ports"]);
        for (call, status, from, to, expected) in [
            (&read, 302, "http://a.test:9696/x", "http://a.test:9696/y", true),
            (&read, 301, "http://a.test/x", "https://a.test/x", true),
            (&read, 301, "http://a.test:9696/x", "https://a.test/x", false),
            (&read, 301, "https://a.test/x", "http://a.test/x", false),
            (&read, 307, "https://a.test/x", "https://b.test/x", false),
            (&write, 303, "https://a.test/x", "https://a.test/y", false),
            (&write, 308, "https://a.test/x", "https://a.test/y", true),
        ] {
            let status = StatusCode::from_u16(status).unwrap();
            let is_followed = may_follow(call, status, &from.parse().unwrap(), &to.parse().unwrap());
            assert_eq!(is_followed, expected, "{call}: {status} from {from} to {to}");
        }
    }
}

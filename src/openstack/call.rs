//! One request, described apart from the endpoint and the token that it will be sent with.

use std::fmt;
use std::sync::Arc;

use reqwest::{Method, Url};

use super::error::Error;
use super::limiter::Queue;
use super::precondition::Precondition;
use super::service::Service;

#[derive(Clone, Debug)]
pub struct Call {
    pub(super) service: Service,
    pub(super) method: Method,
    /// The `request` label of the API metrics.
    pub(super) metric: &'static str,
    /// `None` asks for the service's version document.
    segments: Option<Vec<String>>,
    query: Vec<(String, String)>,
    pub(super) headers: Vec<(&'static str, String)>,
    /// A body that cannot be serialised fails the call when it is sent.
    body: Option<Result<Vec<u8>, Arc<serde_json::Error>>>,
    pub(super) queue: Queue,
    pub(super) precondition: Precondition,
}

impl Call {
    /// `segments` follow Nova's catalog URL, Neutron's `/v2.0/`, Octavia's `/v2.0/lbaas/` or Barbican's `/v1/`.
    pub fn get(service: Service, metric: &'static str, segments: &[&str]) -> Self {
        Self::new(Method::GET, service, metric, segments)
    }

    pub fn post(service: Service, metric: &'static str, segments: &[&str]) -> Self {
        Self::new(Method::POST, service, metric, segments)
    }

    pub fn put(service: Service, metric: &'static str, segments: &[&str]) -> Self {
        Self::new(Method::PUT, service, metric, segments)
    }

    pub fn delete(service: Service, metric: &'static str, segments: &[&str]) -> Self {
        Self::new(Method::DELETE, service, metric, segments)
    }

    pub(super) fn version_document(service: Service) -> Self {
        Self { segments: None, ..Self::get(service, "version_list", &[]) }
    }

    fn new(method: Method, service: Service, metric: &'static str, segments: &[&str]) -> Self {
        let segments = Some(segments.iter().map(ToString::to_string).collect());
        let queue = if method == Method::GET { Queue::Reads } else { Queue::Writes };
        Self {
            service,
            method,
            metric,
            segments,
            query: Vec::new(),
            headers: Vec::new(),
            body: None,
            queue,
            precondition: Precondition::default(),
        }
    }

    /// Appends, so a key may repeat.
    pub fn query(mut self, key: &str, value: &str) -> Self {
        self.query.push((key.into(), value.into()));
        self
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Makes Neutron refuse the write with 412 if the resource has changed since it had this revision. Without the
    /// `standard-attr-revisions` extension there is none.
    pub(super) fn if_revision(self, revision: Option<u64>) -> Self {
        match revision {
            Some(number) => self.header("if-match", &format!("revision_number={number}")),
            None => self,
        }
    }

    pub fn json(mut self, body: impl serde::Serialize) -> Self {
        self.body = Some(serde_json::to_vec(&body).map_err(Arc::new));
        self
    }

    /// Goes ahead of the calls that wait for the same service. The caps still apply.
    pub fn urgent(mut self) -> Self {
        self.queue = Queue::Urgent;
        self
    }

    /// For a write to a port or a router.
    pub(super) fn for_nodes(mut self) -> Self {
        self.queue = Queue::WritesForNodes;
        self
    }

    pub(super) fn only_if(mut self, precondition: &Precondition) -> Self {
        self.precondition = precondition.clone();
        self
    }

    pub(super) fn is_write(&self) -> bool {
        self.method != Method::GET
    }

    pub(super) fn asks_for_particular_objects(&self) -> bool {
        self.query.iter().any(|(key, _)| matches!(key.as_str(), "id" | "device_id" | "fixed_ips"))
    }

    pub(super) fn is_version_document(&self) -> bool {
        self.segments.is_none()
    }

    pub(super) fn body(&self) -> Result<Option<&[u8]>, Error> {
        match &self.body {
            None => Ok(None),
            Some(Ok(bytes)) => Ok(Some(bytes)),
            Some(Err(cause)) => Err(Error::unsent(self, cause).caused_by(cause.clone())),
        }
    }

    pub(super) fn url(&self, catalog_url: &Url) -> Result<Url, Error> {
        let Some(segments) = &self.segments else { return Ok(self.service.root(catalog_url)) };
        // Ids come from annotations and providerIDs. One of these would turn a call on an object into one on its
        // collection or its parent.
        if let Some(segment) = segments.iter().find(|segment| !is_path_segment(segment)) {
            return Err(Error::unsent(self, format!("{segment:?} is not an id")));
        }
        let mut url = self.service.base(catalog_url);
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        if !self.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&self.query);
        }
        Ok(url)
    }
}

/// URL parsers drop tabs and line breaks, and WSGI servers decode `%2F` before they route, so escaping is not enough.
fn is_path_segment(segment: &str) -> bool {
    !matches!(segment, "" | "." | "..") && !segment.contains(char::is_control) && !segment.contains('/')
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.segments.as_deref().unwrap_or_default().join("/");
        write!(f, "{} {} /{path}", self.service, self.method)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(call: Call) -> Result<String, Error> {
        call.url(&"https://cloud.test/network".parse().unwrap()).map(String::from)
    }

    #[test]
    fn users_text_stays_text_in_the_path_and_the_query() {
        let call = Call::get(Service::Network, "port_get", &["ports", "a?b#c%2e\\"]).query("name", "x&id=y z");
        assert_eq!(url(call).unwrap(), "https://cloud.test/network/v2.0/ports/a%3Fb%23c%252e%5C?name=x%26id%3Dy+z");
    }

    #[test]
    fn an_id_that_would_name_another_resource_is_refused() {
        for id in ["", ".", "..", ".\t.", "\n", "../routers/r", "a/b"] {
            let error = url(Call::delete(Service::Network, "port_delete", &["ports", id])).unwrap_err();
            assert!(error.to_string().contains("is not an id"), "{id:?}: {error}");
        }
    }
}

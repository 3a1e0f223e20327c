//! The handle that the rest of the program calls OpenStack through.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tokio::sync::watch;
use tokio::time::Instant;

use super::limiter::Limiter;
use super::reply::{self, Page};
use super::session::{Session, Token};
use super::transport::Reply;
use super::{Call, Error, Identity, Service, retry};
use crate::config::Access;
use crate::write_gate::WriteGate;

/// Nova's and Octavia's pages hold 1,000 objects unless an operator lowers that.
const MOST_PAGES: usize = 1000;
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub struct ClientOptions {
    /// `--user-agent` values, in the order given.
    pub user_agents: Vec<String>,
    /// Calls per second to each service; 0 lifts the cap.
    pub qps: f64,
    /// Calls in flight to each service; 0 lifts the cap.
    pub concurrency: usize,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self { user_agents: Vec::new(), qps: 20.0, concurrency: 16 }
    }
}

/// Clones share the token and the caps. The first call logs in.
#[derive(Clone)]
pub struct Cloud {
    session: watch::Sender<Arc<Session>>,
    shared: Arc<Shared>,
}

/// What outlives a change of credentials.
struct Shared {
    limiters: [Limiter; Service::ALL.len()],
    gate: WriteGate,
    user_agents: Vec<String>,
}

impl Cloud {
    /// Sends nothing. Fails on TLS material or a user agent that cannot be used.
    pub fn new(access: Access, options: ClientOptions, gate: WriteGate) -> Result<Self, Error> {
        let limiters = Service::ALL.map(|_| Limiter::new(options.qps, options.concurrency));
        Self::with_shared(access, Arc::new(Shared { limiters, gate, user_agents: options.user_agents }))
    }

    /// A separate login under the same caps and gate, to try credentials before [`Self::adopt`]ing them.
    pub fn candidate(&self, access: Access) -> Result<Self, Error> {
        Self::with_shared(access, self.shared.clone())
    }

    fn with_shared(access: Access, shared: Arc<Shared>) -> Result<Self, Error> {
        let session = Session::new(access, &shared.user_agents)?;
        Ok(Self { session: watch::Sender::new(Arc::new(session)), shared })
    }

    /// Every clone uses the candidate's credentials from now on. Calls under way finish with the old ones.
    pub fn adopt(&self, candidate: &Self) {
        self.session.send_replace(candidate.session());
    }

    /// Logs in if there is no token or it is getting old.
    pub async fn identity(&self) -> Result<Arc<Identity>, Error> {
        Ok(self.logged_in().await?.1.identity.clone())
    }

    /// Why the latest login failed, if it did. An older token may still be in use.
    pub fn login_failure(&self) -> Option<Error> {
        self.session().failure()
    }

    /// May change when credentials rotate.
    pub async fn project_id(&self) -> Result<String, Error> {
        Ok(self.identity().await?.project.id.clone())
    }

    /// As configured; may be empty.
    pub fn region(&self) -> String {
        self.session().access.region.clone()
    }

    /// The service's URL in the catalog.
    pub async fn endpoint(&self, service: Service) -> Result<String, Error> {
        let call = Call::version_document(service);
        Ok(self.session().locate(&call, self.limiter(Service::Identity)).await?.0.into())
    }

    /// How long the service took over the latest read, without the wait that our own caps imposed.
    pub fn response_time(&self, service: Service) -> Duration {
        *self.limiter(service).last_read()
    }

    /// Sends a call of any method and decodes `reply[key]`.
    pub async fn read<T: DeserializeOwned>(&self, call: Call, key: &str) -> Result<T, Error> {
        let reply = self.perform(&self.logged_in().await?.0, &call).await?;
        Ok(Page::decode(&reply.body, key).map_err(|why| reply.unreadable(&call, why))?.content)
    }

    /// `None` only when the service itself says that there is no such thing.
    pub async fn find<T: DeserializeOwned>(&self, call: Call, key: &str) -> Result<Option<T>, Error> {
        match self.read(call, key).await {
            Err(error) if error.is_not_found() => Ok(None),
            other => other.map(Some),
        }
    }

    pub async fn send(&self, call: Call) -> Result<(), Error> {
        self.perform(&self.logged_in().await?.0, &call).await.map(drop)
    }

    /// Every page, or an error.
    pub async fn list<T: DeserializeOwned>(&self, call: Call, key: &str) -> Result<Vec<T>, Error> {
        let (session, _) = self.logged_in().await?;
        let (mut items, mut markers) = (Vec::new(), HashSet::new());
        let mut page_call = call.clone();
        while markers.len() < MOST_PAGES {
            let reply = match self.perform(&session, &page_call).await {
                // The marker's object was deleted meanwhile, which says nothing about the collection.
                Err(error) if error.is_not_found() && !markers.is_empty() => {
                    let why = format!("the list changed while it was read: {}", error.detail());
                    return Err(Error::unreadable(&call, why).with_request_id(error.request_id()));
                }
                other => other?,
            };
            let page = Page::<Vec<T>>::decode(&reply.body, key).map_err(|why| reply.unreadable(&call, why))?;
            let marker = page.next_marker().map_err(|why| reply.unreadable(&call, why))?;
            items.extend(page.content);
            let Some(marker) = marker else { return Ok(items) };
            page_call = call.clone().query("marker", &marker);
            if !markers.insert(marker) {
                return Err(reply.unreadable(&call, "the list's pages go round in a circle"));
            }
        }
        Err(Error::unreadable(&call, format!("the list has more than {MOST_PAGES} pages")))
    }

    /// The versions in the service's root document, in ascending order. Nova's highest microversion is among them.
    pub async fn versions(&self, service: Service) -> Result<Vec<(u32, u32)>, Error> {
        let call = Call::version_document(service);
        let versions = reply::versions(&self.read(call.clone(), "versions").await?);
        if versions.is_empty() { Err(Error::unreadable(call, "the reply lists no version")) } else { Ok(versions) }
    }

    /// A login that hangs is abandoned as soon as other credentials are adopted.
    async fn logged_in(&self) -> Result<(Arc<Session>, Arc<Token>), Error> {
        let mut sessions = self.session.subscribe();
        loop {
            let session = sessions.borrow_and_update().clone();
            let token = tokio::select! {
                token = session.token(self.limiter(Service::Identity)) => token?,
                _ = sessions.changed() => continue,
            };
            return Ok((session, token));
        }
    }

    async fn perform(&self, session: &Session, call: &Call) -> Result<Reply, Error> {
        let started = Instant::now();
        let mut failures = 0;
        loop {
            let error = match self.attempt_with_fresh_token(session, call).await {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            failures += 1;
            // A call that hung gets one more attempt, not three.
            let is_late = started.elapsed() >= session.access.request_timeout.saturating_mul(2);
            if failures >= retry::MOST_ATTEMPTS || is_late || !retry::may_repeat(&error, call.is_write()) {
                return Err(error);
            }
            tokio::time::sleep(retry::backoff(failures, FIRST_BACKOFF, LONGEST_BACKOFF)).await;
        }
    }

    async fn attempt_with_fresh_token(&self, session: &Session, call: &Call) -> Result<Reply, Error> {
        self.check_gate(call)?;
        let keystone = self.limiter(Service::Identity);
        let (endpoint, token) = session.locate(call, keystone).await?;
        let url = call.url(&endpoint)?;
        let rejection = match self.attempt(session, call, &url, &token).await {
            Err(error) if error.status() == Some(401) => error,
            other => return other,
        };
        let Some(renewed) = session.after_rejection(&token, keystone).await? else { return Err(rejection) };
        // The login fell back to another project, where this call would mean something else.
        if renewed.identity.project.id != token.identity.project.id {
            return Err(rejection);
        }
        let outcome = self.attempt(session, call, &url, &renewed).await;
        if outcome.as_ref().is_err_and(|error| error.status() == Some(401)) {
            session.note_futile_login();
        }
        outcome
    }

    async fn attempt(&self, session: &Session, call: &Call, url: &reqwest::Url, token: &Token) -> Result<Reply, Error> {
        let limiter = self.limiter(call.service);
        let _permit = limiter.admit(call.urgent).await;
        // Leadership may have been lost during the wait.
        self.check_gate(call)?;
        let began = Instant::now();
        let reply = session.transport.exchange(call, url.clone(), Some(&token.value), limiter).await;
        if !call.is_write() {
            *limiter.last_read() = began.elapsed();
        }
        reply
    }

    fn check_gate(&self, call: &Call) -> Result<(), Error> {
        if call.is_write() && !self.shared.gate.is_open() {
            return Err(Error::unsent(call, "not sent, because this process is not the leader or only reads"));
        }
        Ok(())
    }

    fn session(&self) -> Arc<Session> {
        self.session.borrow().clone()
    }

    fn limiter(&self, service: Service) -> &Limiter {
        &self.shared.limiters[service as usize]
    }
}

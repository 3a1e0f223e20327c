//! The handle that the rest of the program calls OpenStack through: its credentials, its scope and its write gate.
//!
//! A handle that is bound to a scope sends nothing with a token of any other.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::call::Call;
use super::catalog;
use super::error::Error;
use super::keystone::Identity;
use super::limiter::Limiter;
use super::lockout::{LockoutGuard, PasswordRecord};
use super::scope::TokenScope;
use super::service::Service;
use super::session::{Located, Session};
use super::token::Token;
use crate::config::Access;
use crate::model::ids::ProjectId;
use crate::model::write_gate::WriteGate;
use crate::telemetry::{CloudLabel, redact};

#[derive(Clone, Default)]
pub struct ClientOptions {
    /// `--user-agent` values, in the order given.
    pub user_agents: Vec<String>,
    /// The cap on calls per second to each service; 0 is none.
    pub qps: f64,
    /// The cap on calls in flight to each service.
    pub concurrency: Option<usize>,
    /// No other replica sends the same password, so a refused one can be given a second try.
    pub is_only_replica: bool,
    /// The same for all clouds.
    pub passwords: PasswordRecord,
    pub cloud: CloudLabel,
}

/// Clones share the token and the caps. The first call logs in.
#[derive(Clone)]
pub struct OpenStackClient {
    session: watch::Sender<Arc<Session>>,
    shared: Arc<Shared>,
    binding: Option<Arc<Binding>>,
}

/// The one scope that a handle and its clones work in.
struct Binding {
    region: String,
    scope: Mutex<TokenScope>,
}

/// What outlives a change of credentials.
struct Shared {
    limiters: [Limiter; Service::ALL.len()],
    gate: WriteGate,
    user_agents: Vec<String>,
    lockout: Arc<LockoutGuard>,
    cloud: CloudLabel,
}

/// The credentials in use, and a valid token for them.
pub(super) struct LoggedIn {
    pub session: Arc<Session>,
    pub token: Arc<Token>,
}

impl OpenStackClient {
    /// Sends nothing. Fails on TLS material or a user agent that cannot be used.
    pub fn new(access: Access, options: ClientOptions, gate: WriteGate) -> Result<Self, Error> {
        let shared = Shared {
            limiters: Service::ALL.map(|_| Limiter::new(options.qps, options.concurrency)),
            lockout: Arc::new(LockoutGuard::new(options.passwords, options.is_only_replica, gate.clone())),
            gate,
            user_agents: options.user_agents,
            cloud: options.cloud,
        };
        Self::with_shared(access, Arc::new(shared))
    }

    /// A separate login under the same caps and gate, to try credentials before [`Self::adopt`]ing them.
    pub fn candidate(&self, access: Access) -> Result<Self, Error> {
        Self::with_shared(access, self.shared.clone())
    }

    fn with_shared(access: Access, shared: Arc<Shared>) -> Result<Self, Error> {
        let session = Session::new(access, &shared.user_agents, shared.cloud.clone(), shared.lockout.clone())?;
        Ok(Self { session: watch::Sender::new(Arc::new(session)), shared, binding: None })
    }

    /// A handle that follows this one's credentials for as long as they lead to the scope that they lead to now. With
    /// a token of any other, it sends nothing. `region` is the configured one, or else one of [`Self::regions`].
    pub async fn bound_to(&self, region: &str) -> Result<Self, Error> {
        let LoggedIn { session, token } = self.logged_in().await?;
        let binding = Binding { region: region.to_owned(), scope: Mutex::new(session.scope(Some(region), &token)) };
        Ok(Self { binding: Some(Arc::new(binding)), ..self.clone() })
    }

    /// The scope that this handle is bound to, with every service that has been seen in it.
    pub fn bound_scope(&self) -> Option<TokenScope> {
        let binding = self.binding.as_ref()?;
        Some(binding.scope.lock().clone())
    }

    /// Where calls go now. For a bound handle it is an error if that is another scope.
    pub async fn scope(&self) -> Result<TokenScope, Error> {
        let LoggedIn { session, token } = self.logged_in().await?;
        Ok(self.bound_scope().unwrap_or_else(|| session.scope(None, &token)))
    }

    /// The regions in which the catalog lists a Nova, in its order.
    pub async fn regions(&self) -> Result<Vec<String>, Error> {
        let LoggedIn { session, token } = self.logged_in().await?;
        Ok(catalog::regions(&token.identity.catalog, session.access.interface))
    }

    /// Every clone uses the candidate's credentials from now on. Calls under way finish with the old ones.
    pub fn adopt(&self, candidate: &Self) {
        self.session.send_replace(candidate.session());
    }

    /// Logs in if there is no token or it is getting old.
    pub async fn identity(&self) -> Result<Arc<Identity>, Error> {
        Ok(self.logged_in().await?.token.identity.clone())
    }

    /// Why the latest login failed, if it did. An older token may still be in use.
    pub fn login_failure(&self) -> Option<Error> {
        self.session().failure()
    }

    /// May change when credentials rotate, unless the handle is bound.
    pub async fn project_id(&self) -> Result<ProjectId, Error> {
        Ok(self.identity().await?.project.id.as_str().into())
    }

    /// For the metrics and `/readyz` of whatever is done with this client.
    pub fn label(&self) -> &CloudLabel {
        &self.shared.cloud
    }

    /// As configured; may be empty.
    pub fn region(&self) -> String {
        self.session().access.region.clone()
    }

    /// The service's URL in the catalog.
    pub async fn endpoint(&self, service: Service) -> Result<String, Error> {
        let call = Call::version_document(service);
        let located = self.locate(&self.session(), &call).await?;
        Ok(redact::url_credentials(located.url.as_str()))
    }

    /// How long the service took over the latest read, without the wait that our own caps imposed.
    pub fn response_time(&self, service: Service) -> Duration {
        self.limiter(service).last_read_time()
    }

    /// A login that hangs is abandoned as soon as other credentials are adopted.
    pub(super) async fn logged_in(&self) -> Result<LoggedIn, Error> {
        let mut sessions = self.session.subscribe();
        loop {
            let session = sessions.borrow_and_update().clone();
            let token = tokio::select! {
                token = session.token(self.limiter(Service::Identity)) => token?,
                _ = sessions.changed() => continue,
            };
            self.check_scope(&session, &token)?;
            return Ok(LoggedIn { session, token });
        }
    }

    pub(super) async fn locate(&self, session: &Session, call: &Call) -> Result<Located, Error> {
        let located = session.locate(call, self.bound_region(), self.limiter(Service::Identity)).await?;
        self.check_scope(session, &located.token)?;
        Ok(located)
    }

    pub(super) fn check_scope(&self, session: &Session, token: &Token) -> Result<(), Error> {
        let Some(binding) = &self.binding else { return Ok(()) };
        let latest = session.scope(Some(&binding.region), token);
        let admitted = binding.scope.lock().admit(latest);
        admitted.map_err(|change| Error::unsent("calling OpenStack", format!("not sent, because {change}")))
    }

    pub(super) fn bound_region(&self) -> Option<&str> {
        self.binding.as_ref().map(|binding| binding.region.as_str())
    }

    pub(super) fn check_gate(&self, call: &Call) -> Result<(), Error> {
        if call.is_write() && !self.shared.gate.is_open() {
            return Err(Error::unsent(call, "not sent, because this process is not the leader or only reads"));
        }
        Ok(())
    }

    fn session(&self) -> Arc<Session> {
        self.session.borrow().clone()
    }

    pub(super) fn limiter(&self, service: Service) -> &Limiter {
        &self.shared.limiters[service as usize]
    }
}

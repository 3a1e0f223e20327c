//! A loopback server that logs in as Keystone does and answers everything else from a script.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};

use crate::config::{Access, Credential, Interface, Login, Scope, Tls};
use crate::model::write_gate::WriteGate;
use crate::openstack::{ClientOptions, OpenStackClient};

#[derive(Clone, Debug)]
pub struct Seen {
    /// Path and query.
    pub target: String,
    pub token: String,
    pub user_agent: String,
}

#[derive(Default)]
pub struct Log {
    pub calls: Vec<Seen>,
    /// The id of the application credential, or the password, in each login.
    pub logins: Vec<String>,
    pub keystone_is_down: bool,
    pub has_octavia: bool,
    /// Follows the server's URL in the catalog.
    pub catalog_path: &'static str,
}

pub struct Server {
    pub url: String,
    log: Arc<Mutex<Log>>,
}

pub fn reply(status: u16, body: Value) -> Response {
    with_header(status, "x-openstack-request-id", "req-1", body.to_string())
}

pub fn with_header(status: u16, name: &str, value: &str, body: impl Into<Body>) -> Response {
    Response::builder().status(status).header(name, value).body(body.into()).unwrap()
}

impl Server {
    /// `script` is given each call and the number of those before it.
    pub async fn start(script: impl Fn(&Seen, usize) -> Response + Clone + Send + Sync + 'static) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), log: Arc::default() };
        let url = server.url.clone();
        let log = server.log.clone();
        let answer = move |request: Request| async move {
            let (head, body) = request.into_parts();
            let header = |name| head.headers.get(name).map_or("", |value| value.to_str().unwrap()).to_owned();
            let seen =
                Seen { target: head.uri.to_string(), token: header("x-auth-token"), user_agent: header("user-agent") };
            let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
            let mut log = log.lock();
            if seen.target == "/v3/auth/tokens" {
                return log_in(&url, &mut log, &serde_json::from_slice(&body).unwrap());
            }
            log.calls.push(seen.clone());
            script(&seen, log.calls.len() - 1)
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        server
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock()
    }

    /// Keystone refuses the credential `revoked`.
    pub fn access(&self, credentials: &[&str]) -> Access {
        let login = |id: &&str| Login {
            credential: Credential::ApplicationById { id: id.to_string(), secret: "hunter2".into() },
            scope: Scope::Implied,
        };
        Access {
            auth_url: format!("{}/v3", self.url).parse().unwrap(),
            region: "one".into(),
            interface: Interface::Public,
            tls: Tls { authorities: Some(Vec::new()), ..Default::default() },
            request_timeout: Duration::from_secs(3600),
            logins: credentials.iter().map(login).collect(),
            second_readings: Vec::new(),
            project: Vec::new(),
            refusal_hints: vec!["line 4 was cut".into()],
        }
    }

    pub fn client(&self) -> OpenStackClient {
        new_client(self.access(&["good"]), &open_gate())
    }
}

pub fn open_gate() -> WriteGate {
    let gate = WriteGate::default();
    gate.open();
    gate
}

pub fn new_client(access: Access, gate: &WriteGate) -> OpenStackClient {
    let options = ClientOptions {
        user_agents: vec!["first".into(), "last".into()],
        qps: 0.0,
        concurrency: None,
        is_only_replica: true,
        ..ClientOptions::default()
    };
    OpenStackClient::new(access, options, gate.clone()).unwrap()
}

/// Tokens are numbered, and last an hour by a clock that is years behind ours.
fn log_in(url: &str, log: &mut Log, request: &Value) -> Response {
    let identity = &request["auth"]["identity"];
    let password = identity["password"]["user"]["password"].as_str();
    let credential = password.or(identity["application_credential"]["id"].as_str()).unwrap();
    log.logins.push(credential.into());
    if log.keystone_is_down {
        return with_header(503, "content-type", "text/html", "<title>Down</title>");
    }
    if credential == "revoked" {
        return reply(404, json!({"error": {"message": "No credential with the secret hunter2."}}));
    }
    if password.is_some_and(|password| password != "right") {
        return reply(401, json!({"error": {"message": "The request you have made requires authentication."}}));
    }
    let url = format!("{url}{}", log.catalog_path);
    let service = |kind| json!({"type": kind, "endpoints": [{"interface": "public", "region": "one", "url": url}]});
    let mut catalog = vec![service("network")];
    if log.has_octavia {
        catalog.push(service("load-balancer"));
    }
    let token = json!({
        "issued_at": "2020-01-01T00:00:00.000000Z",
        "expires_at": "2020-01-01T01:00:00.000000Z",
        "project": {"id": format!("project-of-{credential}"), "name": "shop"},
        "catalog": catalog,
    });
    with_header(201, "x-subject-token", &format!("token-{}", log.logins.len()), json!({"token": token}).to_string())
}

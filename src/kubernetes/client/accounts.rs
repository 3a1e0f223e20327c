//! Tokens for the accounts that `--use-service-account-credentials` makes the controllers act as.

use std::time::{Duration, Instant};

use http::HeaderValue;
use k8s_openapi::api::core::v1::ServiceAccount;
use kube::api::{ObjectMeta, PostParams};
use kube::{Api, Client};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;

use super::describe;

const NAMESPACE: &str = "kube-system";
const LIFE_SECONDS: u32 = 3600;

pub struct AccountToken {
    accounts: Api<ServiceAccount>,
    name: &'static str,
    /// The `Authorization` header, and when to replace it.
    current: Mutex<Option<(HeaderValue, Instant)>>,
}

#[derive(Deserialize)]
struct Issued {
    spec: IssuedSpec,
    status: IssuedStatus,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IssuedSpec {
    /// The API server may grant less than was asked for.
    expiration_seconds: u32,
}

#[derive(Deserialize)]
struct IssuedStatus {
    token: String,
}

impl AccountToken {
    pub fn new(own_identity: Client, name: &'static str) -> Self {
        Self { accounts: Api::namespaced(own_identity, NAMESPACE), name, current: Mutex::default() }
    }

    pub async fn header(&self) -> Result<HeaderValue, String> {
        let mut current = self.current.lock().await;
        if let Some((header, _)) = current.as_ref().filter(|(_, renew_at)| Instant::now() < *renew_at) {
            return Ok(header.clone());
        }
        let failed = |reason| format!("cannot get a token for ServiceAccount {NAMESPACE}/{}: {reason}", self.name);
        let asked_at = Instant::now();
        let issued = self.issue().await.map_err(|error| failed(describe(&error)))?;
        let mut header = HeaderValue::try_from(format!("Bearer {}", issued.status.token))
            .map_err(|error| failed(error.to_string()))?;
        header.set_sensitive(true);
        let life = Duration::from_secs(issued.spec.expiration_seconds.into());
        *current = Some((header.clone(), asked_at + life.mul_f64(0.8)));
        Ok(header)
    }

    /// For when the token was refused, as it is once its account has been deleted.
    pub async fn forget(&self) {
        *self.current.lock().await = None;
    }

    async fn issue(&self) -> kube::Result<Issued> {
        match self.request_token().await {
            Err(kube::Error::Api(status)) if status.is_not_found() => {}
            outcome => return outcome,
        }
        let metadata = ObjectMeta { name: Some(self.name.to_owned()), ..ObjectMeta::default() };
        match self.accounts.create(&PostParams::default(), &ServiceAccount { metadata, ..Default::default() }).await {
            Ok(_) => tracing::info!("created ServiceAccount {NAMESPACE}/{}", self.name),
            Err(kube::Error::Api(status)) if status.is_already_exists() => {}
            Err(error) => return Err(error),
        }
        self.request_token().await
    }

    async fn request_token(&self) -> kube::Result<Issued> {
        let request = json!({
            "apiVersion": "authentication.k8s.io/v1",
            "kind": "TokenRequest",
            "spec": {"expirationSeconds": LIFE_SECONDS},
        });
        self.accounts.create_subresource("token", self.name, &PostParams::default(), &request).await
    }
}

//! Creates and deletes application credentials of the user who is logged in. Only `init` does either.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::access_rules::AccessRule;
use super::call::Call;
use super::client::OpenStackClient;
use super::error::Error;
use super::service::Service;
use crate::config::Secret;

#[derive(Serialize)]
pub struct NewCredential<'a> {
    pub name: &'a str,
    pub description: &'a str,
    /// By name. Keystone would take an empty list for all of the user's roles.
    #[serde(serialize_with = "by_name")]
    pub roles: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub access_rules: &'a [AccessRule],
}

fn by_name<S: serde::Serializer>(roles: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(roles.iter().map(|name| json!({"name": name})))
}

#[derive(Deserialize)]
struct Created {
    id: String,
    secret: String,
}

impl OpenStackClient {
    /// Returns its id, and its secret, which Keystone never shows again.
    pub async fn create_credential(&self, new: &NewCredential<'_>) -> Result<(String, Secret), Error> {
        let identity = self.identity().await?;
        let path = ["users", &identity.user.id, "application_credentials"];
        let call = Call::post(Service::Identity, "application_credential_create", &path);
        let created: Created =
            self.read(call.json(json!({"application_credential": new})), "application_credential").await?;
        Ok((created.id, created.secret.as_str().into()))
    }

    pub async fn delete_credential(&self, id: &str) -> Result<(), Error> {
        let identity = self.identity().await?;
        let path = ["users", &identity.user.id, "application_credentials", id];
        self.remove(Call::delete(Service::Identity, "application_credential_delete", &path)).await
    }
}

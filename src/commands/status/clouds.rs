//! Each cloud in `status`: where it is, its login and its quotas.

use jiff::Timestamp;
use serde::Serialize;

use crate::cloud::credentials::expiry_warning;
use crate::cloud::{Cloud, CloudScope, CloudState, failure, quotas};
use crate::commands::diagnosis::UNREADABLE;
use crate::model::cloud_name::CloudName;
use crate::model::problem::Problem;
use crate::openstack::Error;
use crate::telemetry::metrics::QuotaUse;

/// The same as in the chart's alert.
const NEARLY_USED_PERCENT: usize = 90;

#[derive(Default, Serialize)]
pub struct CloudStatus {
    pub name: CloudName,
    /// Why it is not worked in.
    pub unavailable: Option<String>,
    pub region: Option<String>,
    pub project: Option<Project>,
    pub login: Option<Login>,
    pub credential_expires: Option<Timestamp>,
    /// Those that have a limit.
    pub quotas: Vec<QuotaUse>,
}

#[derive(Serialize)]
pub struct Project {
    pub id: String,
    pub name: String,
}

#[derive(Serialize)]
pub struct Login {
    pub description: String,
    user_id: String,
    application_credential_id: Option<String>,
}

impl CloudStatus {
    /// Why a cloud is unavailable is not among the problems, as the survey has reported that.
    pub async fn read(cloud: &Cloud) -> (Self, Vec<Problem>) {
        let why = match cloud.state() {
            CloudState::Open(scope) => return Self::of_scope(&scope).await,
            CloudState::Starting => "has no login".to_owned(),
            CloudState::Unavailable { why } => why,
            CloudState::SameAs(other) => format!("is the same as cloud {other}"),
        };
        (Self { name: cloud.name.clone(), unavailable: Some(why), ..Self::default() }, Vec::new())
    }

    async fn of_scope(cloud: &CloudScope) -> (Self, Vec<Problem>) {
        let client = &cloud.client;
        let (identity, expiry, of_services) =
            tokio::join!(client.identity(), client.credential_expiry(), quotas::read(cloud, cloud.began));
        let identity = identity.ok();

        let unreadable = |error: Error| Problem::blocker(UNREADABLE, error.to_string());
        let mut problems = Vec::new();
        let expiry = failure::unless_hidden(expiry).unwrap_or_else(|error| {
            problems.push(unreadable(error));
            None
        });
        let mut quotas = Vec::new();
        for (_, of_service) in of_services {
            match of_service {
                Ok(uses) => quotas.extend(uses),
                Err(error) => problems.push(unreadable(error)),
            }
        }
        problems.extend(quotas.iter().filter_map(nearly_used));
        if let (Some(identity), Some(expiry)) = (&identity, expiry) {
            let warning = expiry_warning(&identity.login, expiry, Timestamp::now());
            problems.extend(warning.map(|message| Problem::warning("CredentialExpiresSoon", message)));
        }
        let status = Self {
            name: cloud.name.clone(),
            unavailable: None,
            region: Some(cloud.location.region.clone()),
            project: identity
                .as_ref()
                .map(|identity| Project { id: identity.project.id.clone(), name: identity.project.name.clone() }),
            login: identity.as_ref().map(|identity| Login {
                description: identity.login.to_string(),
                user_id: identity.user.id.clone(),
                application_credential_id: identity.application_credential.as_ref().map(|it| it.id.clone()),
            }),
            credential_expires: expiry,
            quotas,
        };
        (status, problems)
    }
}

/// A limit of zero switches a resource off on purpose.
fn nearly_used(&QuotaUse { api, resource, used, limit }: &QuotaUse) -> Option<Problem> {
    let is_nearly_used = limit > 0 && used.saturating_mul(100) >= limit.saturating_mul(NEARLY_USED_PERCENT);
    let message = format!("{used} of the {limit} that the {api} quota for {resource} allows are in use");
    is_nearly_used.then(|| Problem::warning("QuotaNearlyUsed", message))
}

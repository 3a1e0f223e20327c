//! Who leads, for somebody who only looks.

use std::time::Duration;

use jiff::Timestamp;
use k8s_openapi::api::coordination::v1::{Lease, LeaseSpec};
use kube::{Api, Client};
use serde::Serialize;

use super::rules;
use crate::kubernetes::Error;

/// A leader renews every two seconds by default.
const WAIT_FOR_A_RENEWAL: Duration = Duration::from_secs(3);

#[derive(Debug, Serialize)]
pub struct Leader {
    pub identity: String,
    pub since: Option<Timestamp>,
}

/// `None` if the Lease is free, or its holder has stopped renewing it.
pub async fn read_leader(client: &Client, namespace: &str, name: &str) -> Result<Option<Leader>, Error> {
    let leases = Api::<Lease>::namespaced(client.clone(), namespace);
    let read = || async {
        let lease = leases.get_opt(name).await;
        let lease = lease.map_err(|source| Error::new(format!("read Lease {namespace}/{name}"), source))?;
        Ok::<_, Error>(lease.and_then(|lease| lease.spec).unwrap_or_default())
    };
    let mut spec = read().await?;
    // Our clock may be ahead of the leader's, so a renewal that we see counts too.
    if rules::holder(&spec).is_some() && !is_fresh(&spec) {
        tokio::time::sleep(WAIT_FOR_A_RENEWAL).await;
        let earlier = std::mem::replace(&mut spec, read().await?);
        if spec == earlier {
            return Ok(None);
        }
    }
    let since = spec.acquire_time.as_ref().map(|time| time.0);
    Ok(rules::holder(&spec).map(|identity| Leader { identity: identity.to_owned(), since }))
}

fn is_fresh(spec: &LeaseSpec) -> bool {
    let Some(renewed) = &spec.renew_time else { return false };
    Timestamp::now().duration_since(renewed.0).as_secs().abs() < spec.lease_duration_seconds.unwrap_or(0).into()
}

//! The gauges of what users feel, or soon will: objects that wait, quotas and expiry dates.
//!
//! An object has a series only while something is wrong with it, so a healthy cluster has few however large it is.

use jiff::Timestamp;
use serde::Serialize;

use super::record::START_TIMES;
use super::series::SERIES;
use crate::telemetry::CloudLabel;

/// Each `Option` holds a reason.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServiceTrouble {
    pub lacks_an_address: bool,
    pub not_configured: Option<String>,
    pub held_back: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeTrouble {
    pub is_uninitialised: bool,
    pub is_not_routed: bool,
    pub held_back: Option<String>,
}

/// Replaces the previous figures of all clouds. Each entry has the Service's namespace and name.
pub fn service_troubles<'a>(services: impl Iterator<Item = (CloudLabel, &'a str, &'a str, ServiceTrouble)>) {
    let _no_scrape = START_TIMES.lock();
    for gauge in SERIES.of_services_in_trouble() {
        gauge.clear(&CloudLabel::NONE);
    }
    for (cloud, namespace, name, trouble) in services {
        if trouble.lacks_an_address {
            SERIES.service_without_address.in_cloud(&cloud, &[namespace, name]).set(1.0);
        }
        if let Some(reason) = &trouble.not_configured {
            SERIES.service_not_configured.in_cloud(&cloud, &[namespace, name, reason]).set(1.0);
        }
        if let Some(reason) = &trouble.held_back {
            SERIES.service_held_back.in_cloud(&cloud, &[namespace, name, reason]).set(1.0);
        }
    }
}

/// Replaces the previous figures of all clouds. Each entry has the Node's name.
pub fn node_troubles<'a>(nodes: impl Iterator<Item = (CloudLabel, &'a str, NodeTrouble)>) {
    let _no_scrape = START_TIMES.lock();
    for gauge in SERIES.of_nodes_in_trouble() {
        gauge.clear(&CloudLabel::NONE);
    }
    for (cloud, name, trouble) in nodes {
        if trouble.is_uninitialised {
            SERIES.node_uninitialised.in_cloud(&cloud, &[name]).set(1.0);
        }
        if trouble.is_not_routed {
            SERIES.node_not_routed.in_cloud(&cloud, &[name]).set(1.0);
        }
        if let Some(reason) = &trouble.held_back {
            SERIES.node_held_back.in_cloud(&cloud, &[name, reason]).set(1.0);
        }
    }
}

pub fn routes_held_back(cloud: &CloudLabel, router: &str, count: usize) {
    SERIES.routes_held_back.in_cloud(cloud, &[router]).set(count as f64);
}

#[derive(Clone, Debug, Serialize)]
pub struct QuotaUse {
    pub api: &'static str,
    pub resource: &'static str,
    pub used: usize,
    pub limit: usize,
}

/// Replaces the previous figures.
pub fn quotas(cloud: &CloudLabel, quotas: &[QuotaUse]) {
    let _no_scrape = START_TIMES.lock();
    SERIES.quota_used.clear(cloud);
    SERIES.quota_limit.clear(cloud);
    for quota in quotas {
        SERIES.quota_used.in_cloud(cloud, &[quota.api, quota.resource]).set(quota.used as f64);
        SERIES.quota_limit.in_cloud(cloud, &[quota.api, quota.resource]).set(quota.limit as f64);
    }
}

/// `None` for a login that does not expire, or whose expiry cannot be read.
pub fn credential_expiry(cloud: &CloudLabel, expiry: Option<Timestamp>) {
    match expiry {
        Some(expiry) => drop(SERIES.credential_expiry.in_cloud(cloud, &[]).set(expiry.as_second() as f64)),
        None => SERIES.credential_expiry.clear(cloud),
    }
}

/// Replaces the previous figures. Each entry has the Secret's namespace and name.
pub fn certificate_expiries(cloud: &CloudLabel, secrets: &[(String, String, Timestamp)]) {
    let _no_scrape = START_TIMES.lock();
    SERIES.certificate_expiry.clear(cloud);
    for (namespace, name, expiry) in secrets {
        SERIES.certificate_expiry.in_cloud(cloud, &[namespace, name]).set(expiry.as_second() as f64);
    }
}

//! The cloud in which a Service is served, as its condition `LoadBalancerCloud` stores it.
//!
//! It is in the status, which no edit of the manifest reaches. The message is a stored format: `NAME (REGION/PROJECT)`.

use std::fmt;

use crate::cloud::{CloudScope, Clouds};
use crate::controllers::service::{annotations, conditions};
use crate::kubernetes::service::ServiceInfo;
use crate::model::cloud_name::CloudName;

#[derive(Clone, Debug, PartialEq)]
pub struct CloudRecord {
    pub name: CloudName,
    /// This is what counts, as a name can be given to another cloud.
    pub location: String,
}

impl CloudRecord {
    pub fn of_cloud(cloud: &CloudScope) -> Self {
        Self { name: cloud.name.clone(), location: cloud.location.to_string() }
    }

    pub fn on(service: &ServiceInfo) -> Option<Self> {
        let message = &conditions::find(service, conditions::CLOUD)?.message;
        let (name, location) = message.strip_suffix(')')?.split_once(" (")?;
        Some(Self { name: name.into(), location: location.to_owned() })
    }
}

impl fmt::Display for CloudRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.location)
    }
}

/// `None` without the annotation.
pub fn asked_for(service: &ServiceInfo) -> Option<CloudName> {
    annotations::CLOUD.on(service).map(str::trim).filter(|name| !name.is_empty()).map(CloudName::from)
}

/// False in a cluster with one cloud, unless the Service has to do with another.
pub fn must_be_recorded(service: &ServiceInfo, clouds: &Clouds) -> bool {
    clouds.are_named()
        || conditions::find(service, conditions::CLOUD).is_some()
        || asked_for(service).is_some_and(|name| !name.is_default())
}

//! The cloud of each Service, by the clouds as they are now. It makes no call.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::record::must_be_recorded;
use super::rules::{self, CloudEvidence, Finding, Request, State};
use crate::balancer::tags;
use crate::cloud::{Cloud, CloudScope, CloudState, Clouds, failure};
use crate::controllers::service::annotations;
use crate::kubernetes::service::ServiceInfo;
use crate::model::cloud_name::CloudName;
use crate::model::ids::Uid;
use crate::openstack::Service;
use crate::openstack::octavia::LoadBalancer;

/// All clouds' controllers share one, so that they agree.
pub struct Lookup {
    clouds: Arc<Clouds>,
    answers: Mutex<Answers>,
}

#[derive(Default)]
struct Answers {
    /// The count of changes to the clouds that they hold for.
    as_of: u64,
    /// Each with the version of the Service that it holds for.
    by_uid: HashMap<Uid, (String, Finding)>,
}

impl Lookup {
    pub fn new(clouds: Arc<Clouds>) -> Self {
        Self { clouds, answers: Mutex::default() }
    }

    /// While this stays the same, so does the answer for each version of a Service.
    pub fn count_changes(&self) -> u64 {
        self.clouds.count_changes()
    }

    pub fn cloud_of(&self, service: &ServiceInfo) -> Finding {
        if !must_be_recorded(service, &self.clouds)
            && let [only] = self.clouds.all()
        {
            return Finding::In(only.name.clone(), Request::Met);
        }

        let mut answers = self.answers.lock();
        let changes = self.clouds.count_changes();
        if answers.as_of != changes {
            *answers = Answers { as_of: changes, by_uid: HashMap::new() };
        }
        if let Some((version, finding)) = answers.by_uid.get(&service.id.uid)
            && *version == service.id.resource_version
        {
            return finding.clone();
        }
        let evidence: Vec<CloudEvidence> = self.clouds.all().iter().map(evidence_of).collect();
        let ask = |name: &CloudName| has_its_balancer(self.clouds.get(name)?.scope()?.as_ref(), service);
        let finding = rules::find(service, &evidence, ask);
        answers.by_uid.insert(service.id.uid.clone(), (service.id.resource_version.clone(), finding.clone()));
        finding
    }
}

fn evidence_of(cloud: &Cloud) -> CloudEvidence {
    let state = match cloud.state() {
        CloudState::Open(scope) => {
            State::Open { location: scope.location.to_string(), serves: scope.load_balancer_config.enabled }
        }
        CloudState::Starting => State::Unavailable { why: failure::NO_ANSWER.to_owned() },
        CloudState::Unavailable { why } => State::Unavailable { why },
        CloudState::SameAs(first) => State::SameAs(first),
    };
    CloudEvidence { name: cloud.name.clone(), state }
}

/// By the id that the Service records, or by its UID in the tags. A name would not do: other clusters have the same.
fn has_its_balancer(cloud: &CloudScope, service: &ServiceInfo) -> Option<bool> {
    let has_octavia = cloud.client.bound_scope().is_some_and(|scope| scope.endpoint(Service::LoadBalancer).is_some());
    if !has_octavia || !cloud.load_balancer_config.enabled {
        return Some(false);
    }
    let balancers = &cloud.balancers.all;
    balancers.listed()?;
    let recorded = annotations::BALANCER_ID.on(service).map(|id| id.trim().to_lowercase().into());
    let is_tagged = |balancer: &LoadBalancer| tags::SERVICE.is_on(balancer, &service.id.uid);
    Some(recorded.is_some_and(|id| balancers.get(&id).is_some()) || !balancers.matching(is_tagged).is_empty())
}

//! The order in which a Service's cloud is found: the project and region that it records, the cloud that has its load
//! balancer, and last its annotation.
//!
//! So an edit of the annotation never takes a Service away from what has been made for it.

use super::record::{CloudRecord, asked_for};
use crate::balancer::reasons;
use crate::controllers::service::annotations;
use crate::controllers::service::class::ClassFilter;
use crate::kubernetes::service::ServiceInfo;
use crate::model::cloud_name::CloudName;
use crate::model::problem::Problem;

const LEFT: &str = "so the Service is left as it is";

#[derive(Clone, Debug)]
pub struct CloudEvidence {
    pub name: CloudName,
    pub state: State,
}

#[derive(Clone, Debug)]
pub enum State {
    Open {
        location: String,
        /// False if its `[LoadBalancer]` has `enabled = false`.
        serves: bool,
    },
    /// In the words of [`crate::cloud::failure`].
    Unavailable {
        why: String,
    },
    SameAs(CloudName),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    In(CloudName, Request),
    NotFound(Problem),
}

/// What becomes of the cloud that the Service asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Met,
    NotApplied(Problem),
    /// It has never had an address. What it has is removed, and the other cloud then serves it.
    Move,
}

/// `has_its_balancer` asks an open cloud's inventory, and gives `None` if that has not been listed.
pub fn find(
    service: &ServiceInfo,
    clouds: &[CloudEvidence],
    has_its_balancer: impl Fn(&CloudName) -> Option<bool>,
) -> Finding {
    let rules = Rules { service, clouds };
    if let Some(record) = CloudRecord::on(service) {
        return rules.by_record(&record, has_its_balancer);
    }
    if !may_have_resources(service) {
        return rules.by_annotation();
    }

    let mut silent = None;
    for cloud in clouds {
        match &cloud.state {
            State::Open { .. } => match has_its_balancer(&cloud.name) {
                Some(true) => return rules.stay_in(&cloud.name),
                Some(false) => {}
                None => silent = silent.or(Some((&cloud.name, "has not listed its load balancers"))),
            },
            State::Unavailable { why } => silent = silent.or(Some((&cloud.name, why))),
            State::SameAs(_) => {}
        }
    }
    if let Some((name, why)) = silent {
        let message = format!("cloud {name} {why}, and may have the Service's load balancer, {LEFT}");
        return Finding::NotFound(Problem::warning(reasons::CLOUD_UNAVAILABLE, message));
    }
    // Another controller has served it, perhaps in a cloud that is not enabled. A new one would take its address.
    if !service.ingress.is_empty() && asked_for(service).is_none() && !rules.is_default_left_to_another() {
        let message = format!(
            "no enabled cloud has the Service's load balancer, {LEFT}. Enable its cloud with --cloud-name; if the load \
             balancer is gone, set the annotation {} to the cloud that is to make a new one",
            annotations::CLOUD.key
        );
        return Finding::NotFound(Problem::warning(reasons::CLOUD_UNKNOWN, message));
    }
    rules.by_annotation()
}

/// Whether any controller may have made something for the Service.
pub fn may_have_resources(service: &ServiceInfo) -> bool {
    has_had_an_address(service)
        || CloudRecord::on(service).is_some()
        || !ClassFilter::default().held_finalizers(service).is_empty()
}

fn has_had_an_address(service: &ServiceInfo) -> bool {
    !service.ingress.is_empty() || annotations::ADDRESS.on(service).is_some()
}

impl CloudEvidence {
    fn location(&self) -> Option<&String> {
        match &self.state {
            State::Open { location, .. } => Some(location),
            State::Unavailable { .. } | State::SameAs(_) => None,
        }
    }
}

struct Rules<'a> {
    service: &'a ServiceInfo,
    clouds: &'a [CloudEvidence],
}

impl Rules<'_> {
    /// The cloud that does the work under this name. `None` if it is not enabled.
    fn cloud(&self, name: &CloudName) -> Option<&CloudEvidence> {
        let named = |name: &CloudName| self.clouds.iter().find(|cloud| cloud.name == *name);
        let cloud = named(name)?;
        match &cloud.state {
            State::SameAs(first) => named(first),
            _ => Some(cloud),
        }
    }

    /// Then another controller serves the Services that name no cloud.
    fn is_default_left_to_another(&self) -> bool {
        self.cloud(&CloudName::default()).is_some_and(|cloud| matches!(cloud.state, State::Open { serves: false, .. }))
    }

    /// The problem is the reason why the cloud cannot serve a Service.
    fn open_cloud(&self, name: &CloudName) -> Result<(&CloudName, &String), Problem> {
        let Some(cloud) = self.cloud(name) else { return Err(self.not_enabled(name)) };
        let why = match &cloud.state {
            State::Open { location, .. } => return Ok((&cloud.name, location)),
            State::Unavailable { why } => why,
            State::SameAs(_) => crate::cloud::failure::NO_ANSWER,
        };
        let message = format!("the Service's cloud {name} {why}, {LEFT}; the controller's log has the details");
        Err(Problem::warning(reasons::CLOUD_UNAVAILABLE, message))
    }

    fn not_enabled(&self, name: &CloudName) -> Problem {
        let enabled: Vec<&str> = self.clouds.iter().map(|cloud| cloud.name.as_str()).collect();
        let fix = if name.is_default() {
            format!("cloud.conf has no unnamed [Global], so choose one with the annotation {}", annotations::CLOUD.key)
        } else {
            "--cloud-name enables another".to_owned()
        };
        let message =
            format!("the Service's cloud {name} is not enabled, {LEFT}. The clouds are {}; {fix}", enabled.join(", "));
        Problem::warning(reasons::CLOUD_NOT_ENABLED, message)
    }

    fn by_annotation(&self) -> Finding {
        match self.open_cloud(&asked_for(self.service).unwrap_or_default()) {
            Ok((name, _)) => Finding::In(name.clone(), Request::Met),
            Err(problem) => Finding::NotFound(problem),
        }
    }

    fn by_record(&self, record: &CloudRecord, has_its_balancer: impl Fn(&CloudName) -> Option<bool>) -> Finding {
        if let Some(cloud) = self.clouds.iter().find(|cloud| cloud.location() == Some(&record.location)) {
            return self.stay_in(&cloud.name);
        }
        match self.open_cloud(&record.name) {
            // The load balancer shows that it is the same place, and only the region is spelt in another way.
            Ok((name, _)) if has_its_balancer(name) == Some(true) => self.stay_in(name),
            Ok((_, location)) => {
                let message = format!(
                    "the Service was served in {}, but cloud {} is now {location}, {LEFT}. Check the credentials and \
                     the region in {}",
                    record.location,
                    record.name,
                    record.name.header("Global")
                );
                Finding::NotFound(Problem::warning(reasons::WRONG_PROJECT, message))
            }
            Err(problem) => Finding::NotFound(problem),
        }
    }

    fn stay_in(&self, name: &CloudName) -> Finding {
        let annotation = asked_for(self.service);
        let asked = annotation.clone().unwrap_or_default();
        let other = self.cloud(&asked);
        if other.is_some_and(|cloud| cloud.name == *name) {
            return Finding::In(name.clone(), Request::Met);
        }
        let is_protected = annotations::DELETION_PROTECTION.on(self.service).is_some_and(|text| text != "false");
        let why = if other.is_none() {
            format!("cloud {asked} is not enabled")
        } else if has_had_an_address(self.service) || is_protected {
            "an address cannot move to another cloud".to_owned()
        } else {
            return Finding::In(name.clone(), Request::Move);
        };
        let written = annotation.map_or_else(|| "not set".to_owned(), |asked| asked.to_string());
        let message = format!(
            "{} is {written}, which is not applied: the load balancer is in cloud {name}, and {why}. Set it to {name}, \
             or make a new Service for the other cloud",
            annotations::CLOUD.key
        );
        Finding::In(name.clone(), Request::NotApplied(Problem::warning(reasons::CLOUD_NOT_APPLIED, message)))
    }
}

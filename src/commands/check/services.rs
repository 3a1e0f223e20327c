//! Which Services the controller would serve, and which of them have invalid settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::findings::{Finding, Verdict};
use crate::balancer::owner::Intent;
use crate::balancer::spec::LoadBalancerSpec;
use crate::config::LoadBalancerConfig;
use crate::controllers::service::{ClassFilter, CloudRequest, ServiceCloud, Watches, parse_spec};
use crate::kubernetes::service::ServiceInfo;
use crate::model::cloud_name::CloudName;
use crate::model::ids::Uid;
use crate::model::problem::Severity;
use crate::model::words::count;

pub struct ServedService {
    pub service: Arc<ServiceInfo>,
    pub spec: LoadBalancerSpec,
}

/// What was found about one Service's annotation.
pub struct AnnotationFinding {
    pub service: Uid,
    pub finding: Finding,
}

#[derive(Default)]
pub struct ByCloud {
    pub served: BTreeMap<CloudName, Vec<ServedService>>,
    /// Why no cloud serves each of the others.
    pub without_cloud: Vec<Finding>,
}

pub fn by_cloud<'a>(
    watches: &Watches,
    class_filter: ClassFilter,
    config_of: impl Fn(&CloudName) -> &'a LoadBalancerConfig,
) -> ByCloud {
    let mut sorted = ByCloud::default();
    for service in watches.services.all().into_iter().filter(|service| class_filter.intent(service) == Intent::Serve) {
        let (cloud, request) = match watches.which_cloud.cloud_of(&service) {
            ServiceCloud::In(cloud, request) => (cloud, request),
            ServiceCloud::NotFound(problem) => {
                sorted.without_cloud.push(Finding::problem(service.id.to_string(), problem.message));
                continue;
            }
        };
        let config = config_of(&cloud);
        if !config.enabled {
            continue;
        }
        let mut spec = parse_spec(&service, config);
        if let CloudRequest::NotApplied(problem) = request {
            spec.problems.push(problem);
        }
        sorted.served.entry(cloud).or_default().push(ServedService { service, spec });
    }
    sorted
}

/// `in_the_cloud` is what the annotations name wrongly there.
pub fn check(services: &[&ServedService], in_the_cloud: &[AnnotationFinding]) -> Vec<Finding> {
    let names_something_wrongly = |served: &ServedService| {
        let mut own = in_the_cloud.iter().filter(|found| found.service == served.service.id.uid);
        own.any(|found| found.finding.verdict == Verdict::Problem)
    };
    let valid = services.iter().filter(|served| served.spec.problems.is_empty() && !names_something_wrongly(served));
    let valid = valid.count();
    let mut findings =
        vec![Finding::ok("Services", format!("{} with valid annotations", count(valid, "load balancer")))];
    for ServedService { service, spec } in services {
        for problem in &spec.problems {
            findings.push(match problem.severity {
                Severity::Advice => Finding::warning(service.id.to_string(), &problem.message),
                Severity::Warning | Severity::Blocker => Finding::problem(service.id.to_string(), &problem.message),
            });
        }
    }
    findings.extend(in_the_cloud.iter().map(|found| found.finding.clone()));
    findings
}

#[cfg(test)]
impl ServedService {
    /// A Service with two ports. The annotations are named without their prefix.
    pub fn with_annotations(annotations: &[(&str, &str)], config: &LoadBalancerConfig) -> Self {
        use serde_json::{Map, from_value, json};

        use crate::kubernetes::store::Trimmed;

        let annotations: Map<_, _> = annotations
            .iter()
            .map(|(key, value)| (format!("loadbalancer.openstack.org/{key}"), json!(value)))
            .collect();
        let metadata = json!({"namespace": "default", "name": "web", "annotations": annotations});
        let ports = json!([{"port": 80, "nodePort": 30080}, {"port": 443, "nodePort": 30443}]);
        let service = json!({"metadata": metadata, "spec": {"type": "LoadBalancer", "ports": ports}});
        let service = Arc::new(ServiceInfo::trim(from_value(service).unwrap()).unwrap());
        Self { spec: parse_spec(&service, config), service }
    }
}

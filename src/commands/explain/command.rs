//! The steps of `explain`: survey the cluster and its clouds, pick the object, and print.

use std::process::ExitCode;

use super::node::NodeReport;
use super::service::ServiceReport;
use crate::commands::diagnosis;
use crate::commands::flags::{ClusterFlags, ExplainFlags};
use crate::commands::operator::Kubernetes;
use crate::commands::output;
use crate::commands::survey::{self, Survey};
use crate::kubernetes::service::ServiceInfo;
use crate::model::change::Object;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Survey(#[from] survey::Error),
    #[error("{object} cannot be explained: {why}")]
    NotOurs { object: Object, why: String },
}

pub async fn run(flags: &ExplainFlags) -> Result<ExitCode, Error> {
    let ExplainFlags { object, all, common } = flags;
    let kubernetes = Kubernetes::find(&common.cluster).map_err(survey::Error::from)?;
    // A Node's report says for each Service whether it is a member.
    let wanted = |service: &ServiceInfo| match object {
        Object::Service { namespace, name } => service.id.namespace == *namespace && service.id.name == *name,
        _ => true,
    };
    let survey = Survey::take(&common.cluster, &kubernetes, wanted).await?;

    let surveyed_node = survey.nodes.values().find(|surveyed| surveyed.preview.object == *object);
    let inspection = survey.services.iter().find(|inspection| inspection.preview.object == *object);
    let (printed, exit_code) = if let Some(surveyed) = surveyed_node {
        let report = NodeReport::new(surveyed, &survey, *all);
        (output::print(&report, common.output), diagnosis::exit_code(report.outlook.problems.iter()))
    } else if let Some(inspection) = inspection {
        let report = ServiceReport::new(inspection, &survey, *all);
        (output::print(&report, common.output), diagnosis::exit_code(report.outlook.problems.iter()))
    } else {
        return Err(Error::NotOurs { object: object.clone(), why: why_missing(object, &survey, &common.cluster) });
    };
    printed.map_err(survey::Error::from)?;
    Ok(exit_code)
}

fn why_missing(object: &Object, survey: &Survey, flags: &ClusterFlags) -> String {
    let Object::Service { namespace, name } = object else { return "the cluster has no such Node".to_owned() };
    let services = &survey.watches.services;
    if !services.is_complete() {
        let failure = survey.others.iter().find(|preview| preview.object == Object::AllServices);
        let error = failure.and_then(|preview| preview.error.clone());
        return error.unwrap_or_else(|| "the controller makes no load balancers".to_owned());
    }
    match services.get(&format!("{namespace}/{name}")).filter(|service| service.is_load_balancer()) {
        None => "the cluster has no such Service of type LoadBalancer".to_owned(),
        Some(service) if flags.class_filter().handles(&service) => "its cloud has load balancers disabled".to_owned(),
        Some(service) => match &service.spec.load_balancer_class {
            Some(class) => format!("its class is {class}, which another controller serves"),
            None => "it has no class, and the controller runs with --load-balancer-class-only".to_owned(),
        },
    }
}

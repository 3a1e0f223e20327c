//! The steps of `status`: survey the cluster and its clouds, look at the Lease, and print.

use std::process::ExitCode;

use futures::future::join_all;

use super::clouds::CloudStatus;
use super::our_class;
use super::report::{AdoptionStatus, ControllerStatus, NodeStatus, ObjectProblem, ServiceStatus, StatusReport};
use crate::commands::diagnosis;
use crate::commands::flags::StatusFlags;
use crate::commands::operator::Kubernetes;
use crate::commands::output;
use crate::commands::survey::{self, Error, Survey};
use crate::kubernetes::lease::read_leader;
use crate::model::problem::Problem;

pub async fn run(flags: &StatusFlags) -> Result<ExitCode, Error> {
    let cluster_flags = &flags.common.cluster;
    let kubernetes = Kubernetes::find(cluster_flags)?;
    let (survey, (mut controller, mut of_controller)) =
        tokio::join!(Survey::take(cluster_flags, &kubernetes, |_| true), read_controller(flags, &kubernetes));
    let survey = survey?;
    controller.adoption = AdoptionStatus::of(&survey);
    if controller.leader.is_some() {
        of_controller.extend(our_class::problem(flags, &survey).await);
    }

    let mut problems = ObjectProblem::all("Controller", of_controller);
    problems.extend(ObjectProblem::all("Controller", Vec::from_iter(survey::only_a_trial(cluster_flags))));
    for preview in &survey.others {
        problems.extend(ObjectProblem::all(&preview.object, diagnosis::of_preview(preview)));
    }
    let mut clouds = Vec::new();
    for (cloud, of_cloud) in join_all(survey.enabled.clouds.all().iter().map(CloudStatus::read)).await {
        problems.extend(ObjectProblem::all(format!("Cloud {}", cloud.name), of_cloud));
        clouds.push(cloud);
    }
    let mut nodes = Vec::new();
    for surveyed in survey.nodes.values() {
        let of_node = diagnosis::of_node(surveyed);
        nodes.push(NodeStatus::new(surveyed, of_node.first()));
        problems.extend(ObjectProblem::all(&surveyed.preview.object, of_node));
    }
    let mut services = Vec::new();
    for inspection in &survey.services {
        let of_service = diagnosis::of_service(inspection);
        services.push(ServiceStatus::new(inspection, of_service.first()));
        problems.extend(ObjectProblem::all(&inspection.preview.object, of_service));
    }

    problems.sort_by_key(|found| !found.problem.blocks());
    let report = StatusReport { problems, controller, clouds, nodes, services, shows_all: flags.all };
    output::print(&report, flags.common.output)?;
    Ok(diagnosis::exit_code(report.problems.iter().map(|found| &found.problem)))
}

async fn read_controller(flags: &StatusFlags, kubernetes: &Kubernetes) -> (ControllerStatus, Vec<Problem>) {
    let cluster_flags = &flags.common.cluster;
    let mut controller = ControllerStatus {
        workload: cluster_flags.found.workload.clone(),
        left_out: survey::left_out(cluster_flags),
        ..ControllerStatus::default()
    };
    if !flags.lease.leader_elect {
        // Without a Lease, only its pods show that it runs.
        let problem = Problem::blocker("NoReadyPod", "none of the controller's pods is ready");
        return (controller, Vec::from_iter(cluster_flags.found.has_no_ready_pod.then_some(problem)));
    }
    let namespace = &flags.lease.leader_elect_resource_namespace;
    let name = flags.lease.name(cluster_flags);
    controller.lease = Some(format!("{namespace}/{name}"));
    let problem = match read_leader(&kubernetes.client, namespace, name).await {
        Ok(Some(leader)) => return (ControllerStatus { leader: Some(leader), ..controller }, Vec::new()),
        Ok(None) => Problem::blocker(
            "NoLeader",
            format!("nobody holds the Lease {namespace}/{name}, so the controller does no work"),
        ),
        Err(error) => Problem::blocker(diagnosis::UNREADABLE, error.to_string()),
    };
    (controller, vec![problem])
}

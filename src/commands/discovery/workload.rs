//! A DaemonSet or Deployment that runs an OpenStack controller, ours or the Go one.

use std::fmt;

use k8s_openapi::api::apps::v1::{DaemonSet, Deployment};
use k8s_openapi::api::core::v1::{Container, PodSpec, Volume};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::variables::Variables;
use crate::commands::flags::ControllerArguments;

/// With the in-tree provider, these have `--cloud-provider=openstack` too.
const OTHER_PROGRAMS: [&str; 3] = ["kube-controller-manager", "kube-apiserver", "kubelet"];
const SHELLS: [&str; 2] = ["sh", "bash"];

#[derive(Debug)]
pub struct Workload {
    pub kind: &'static str,
    pub namespace: String,
    pub name: String,
    pub has_pods: bool,
    pub has_ready_pods: bool,
    pub container: Container,
    pub volumes: Vec<Volume>,
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.key())
    }
}

impl Workload {
    pub fn of_daemon_set(set: DaemonSet) -> Option<Self> {
        let status = set.status.unwrap_or_default();
        Self::new(
            "DaemonSet",
            set.metadata,
            set.spec?.template.spec?,
            status.current_number_scheduled,
            status.number_ready,
        )
    }

    pub fn of_deployment(deployment: Deployment) -> Option<Self> {
        let status = deployment.status.unwrap_or_default();
        let (pods, ready_pods) = (status.replicas.unwrap_or(0), status.ready_replicas.unwrap_or(0));
        Self::new("Deployment", deployment.metadata, deployment.spec?.template.spec?, pods, ready_pods)
    }

    /// `None` if no container runs a controller.
    fn new(kind: &'static str, metadata: ObjectMeta, pod: PodSpec, pods: i32, ready_pods: i32) -> Option<Self> {
        Some(Self {
            kind,
            namespace: metadata.namespace?,
            name: metadata.name?,
            has_pods: pods > 0,
            has_ready_pods: ready_pods > 0,
            container: pod.containers.into_iter().find(runs_a_controller)?,
            volumes: pod.volumes.unwrap_or_default(),
        })
    }

    /// `namespace/name`.
    pub fn key(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    pub fn arguments(&self, variables: &Variables) -> ControllerArguments {
        ControllerArguments::read(&words(&self.container, variables))
    }

    /// With only the variables whose values are in the manifest.
    pub fn arguments_in_the_manifest(&self) -> ControllerArguments {
        self.arguments(&Variables::in_the_manifest(&self.container))
    }
}

fn runs_a_controller(container: &Container) -> bool {
    let words = words(container, &Variables::in_the_manifest(container));
    // Reading flags takes time, and a cluster may have thousands of Deployments.
    words.iter().any(|word| word.ends_with("openstack"))
        && !words.iter().any(|word| OTHER_PROGRAMS.contains(&base_name(word)))
        && ControllerArguments::read(&words).value("cloud-provider") == Some("openstack")
}

/// The command line as the program gets it, also if a shell's script starts it.
fn words(container: &Container, variables: &Variables) -> Vec<String> {
    let written = container.command.iter().chain(&container.args).flatten();
    let words: Vec<String> = written.map(|word| variables.expand(word)).collect();
    if !words.first().is_some_and(|program| SHELLS.contains(&base_name(program))) {
        return words;
    }
    let of_script = words.iter().filter_map(|script| shlex::split(script)).flatten();
    of_script.map(|word| variables.expand_as_a_shell(&word)).collect()
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn cluster_name(container: Value) -> Option<String> {
        let pod = from_value(json!({"containers": [{"name": "sidecar", "args": ["--v=2"]}, container]})).unwrap();
        let metadata = from_value(json!({"namespace": "kube-system", "name": "ccm"})).unwrap();
        let workload = Workload::new("DaemonSet", metadata, pod, 1, 1)?;
        Some(workload.arguments_in_the_manifest().value("cluster-name").unwrap_or_default().to_owned())
    }

    #[test]
    fn the_controller_is_known_by_its_flags_however_it_is_started() {
        let provider = "--cloud-provider=openstack";
        let env = json!([{"name": "NAME", "value": "prod"}]);
        let script = "set -o allexport\nif [[ -f /x ]]; then\n  source /x\nfi\n# --cluster-name=old\n\
                      exec /usr/bin/ccm \\\n  --cloud-provider=openstack \\\n  --cluster-name=\"${NAME}\"\n";
        for (container, expected) in [
            (json!({"args": ["/bin/ccm", provider, "--cluster-name=$(NAME)"], "env": env}), Some("prod")),
            (json!({"command": ["ccm", "--cloud-provider", "openstack"], "args": ["--cluster-name", "a"]}), Some("a")),
            (json!({"command": ["/bin/bash", "-c", script], "env": env}), Some("prod")),
            (json!({"args": [provider]}), Some("")),
            (json!({"args": ["--cloud-provider=aws"]}), None),
            (json!({"args": ["cinder-csi-plugin", "--cloud-config=/etc/openstack"]}), None),
            (json!({"command": ["/usr/local/bin/kube-controller-manager", provider]}), None),
        ] {
            assert_eq!(cluster_name(container.clone()).as_deref(), expected, "{container}");
        }
    }
}

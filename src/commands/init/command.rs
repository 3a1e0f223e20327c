//! The steps of `init`. Whatever can be refused or asked comes before the only write to the cloud, the credential.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde::Serialize;

use super::contents::{self, Keys, Settings};
use super::credential::{self, CreatedCredential};
use super::error::Error;
use super::output_file::OutputFile;
use super::placement::{self, Placement};
use super::question::{Choice, Question};
use crate::cloud::credentials::CloudSources;
use crate::commands::command_clouds::{self, OpenCloudError};
use crate::commands::flags::{ClusterFlags, Controller, InitFlags};
use crate::commands::operator::Kubernetes;
use crate::commands::output::{self, Format, Page, PrintError, Report, plain, progress};
use crate::config::{Access, Credential, RouteConfig};
use crate::kubernetes::node::NodeInfo;
use crate::model::write_gate::WriteGate;
use crate::openstack::{OpenStackClient, Service};

/// The names of the fields are those of the JSON output.
#[derive(Serialize)]
struct InitReport {
    region: String,
    project: String,
    #[serde(flatten)]
    placement: Placement,
    routes: bool,
    credential: Option<CreatedCredential>,
    file: Option<PathBuf>,
    /// Only without a file. It holds the secret.
    contents: Option<String>,
    notes: Vec<&'static str>,
}

pub async fn run(flags: &InitFlags) -> Result<ExitCode, Error> {
    let cluster_flags = &flags.common.cluster;
    let path = flags.output_file.clone().filter(|path| path.as_os_str() != "-");
    let file = path.as_ref().map(|path| OutputFile::prepare(path, flags.force)).transpose()?;
    let (kubernetes, nodes) = read_nodes(cluster_flags).await.unzip();
    let gate = WriteGate::default();
    let (client, access) = log_in(cluster_flags, kubernetes.as_ref(), &gate).await?;
    let identity = client.identity().await?;
    let own_login = if flags.create_credential { Keys::new() } else { contents::keys_of_own_login(&identity)? };

    progress(&format!("Reading the networks of project {}...", identity.project));
    let placement = placement::find(&client, flags, &nodes.unwrap_or_default()).await?;
    let routes = wants_routes(cluster_flags, &placement)?;
    let render = |login: Keys| {
        let settings = Settings::new(&access, login, &placement, routes)?;
        if flags.helm_values { settings.as_helm_values(cluster_flags) } else { Ok(settings.as_cloud_conf()) }
    };
    // It is rendered in any case, so that whatever cannot be written is refused before a credential exists.
    let text = render(own_login)?;
    let has_a_password = !flags.create_credential && matches!(identity.login.credential, Credential::Password { .. });
    let mut report = InitReport {
        region: access.region.clone(),
        project: identity.project.id.clone(),
        placement: placement.clone(),
        routes,
        credential: None,
        file: path,
        contents: None,
        notes: notes(&access, &placement, routes, has_a_password),
    };

    if flags.create_credential {
        gate.open();
        let created = create_credential(flags, &client, &access, &placement).await?;
        report.credential = Some(created.clone());
        let text = render(contents::keys_of_application_credential(&created.id, &created.secret));
        // Keystone never shows the secret again, so a credential that was not handed over is of no use.
        if let Err(error) = text.and_then(|text| hand_over(text, file.as_ref(), &mut report, flags.common.output)) {
            credential::delete(&client, &created, &error).await?;
            return Err(error);
        }
    } else {
        hand_over(text, file.as_ref(), &mut report, flags.common.output)?;
    }
    if file.is_some() {
        output::print(&report, flags.common.output)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes the text to the file, or else to standard output. There a reader that has gone is a failure too.
fn hand_over(text: String, file: Option<&OutputFile>, report: &mut InitReport, format: Format) -> Result<(), Error> {
    if let Some(file) = file {
        return file.write(&text);
    }
    let printed = match format {
        Format::Text => {
            Page::of(report).lines().for_each(progress);
            text
        }
        Format::Json => {
            report.contents = Some(text);
            output::as_json(report)?
        }
    };
    Ok(io::stdout().write_all(printed.as_bytes()).map_err(PrintError::Write)?)
}

/// `None` if no cluster is at hand, as before its first Node has been made.
async fn read_nodes(flags: &ClusterFlags) -> Option<(Kubernetes, Vec<Arc<NodeInfo>>)> {
    let kubernetes = Kubernetes::find(flags).ok()?;
    let cluster = kubernetes.cluster(flags);
    if let Err(error) = cluster.nodes.list_once(&kubernetes.client).await {
        progress(&format!("Going on without the Nodes: {error}"));
        return None;
    }
    Some((kubernetes, cluster.nodes.all()))
}

/// The region of the result is always set, so that a region which the cloud gains later changes nothing.
async fn log_in(
    flags: &ClusterFlags,
    kubernetes: Option<&Kubernetes>,
    gate: &WriteGate,
) -> Result<(OpenStackClient, Access), Error> {
    if !flags.cloud_names().is_empty() {
        return Err(Error::NamedCloud);
    }
    let config_source = flags.config_source().map_err(|_| Error::NoLogin)?;
    let open = async {
        let source = CloudSources::load(&config_source, &[])?.enabled.swap_remove(0);
        Ok::<_, OpenCloudError>(command_clouds::open(source, flags, kubernetes, gate).await?)
    };
    let opened = open.await?;
    let mut access = opened.config.access;
    if access.region.is_empty() {
        let regions: Vec<Choice> = opened.client.regions().await?.iter().map(|name| Choice::new(name, name)).collect();
        let chosen = Question { noun: "region", flag: "OS_REGION_NAME", given: None }.answer(&regions, &regions)?;
        access.region = chosen.map(|region| region.id).unwrap_or_default();
    }
    Ok((opened.client.bound_to(&access.region).await?, access))
}

/// Many network plugins need no routes, so they are on only for whoever gives the pods' range.
fn wants_routes(flags: &ClusterFlags, placement: &Placement) -> Result<bool, Error> {
    if flags.cluster_cidr.is_none() || !flags.runs(Controller::Route) {
        return Ok(false);
    }
    let router = placement.router.as_ref().ok_or_else(|| Error::NoRouter(placement.subnet.to_string()))?;
    flags.route_settings(&RouteConfig { router_id: Some(router.id.as_str().into()) })?;
    Ok(true)
}

async fn create_credential(
    flags: &InitFlags,
    client: &OpenStackClient,
    access: &Access,
    placement: &Placement,
) -> Result<CreatedCredential, Error> {
    let default_name = format!("{}-cloud-controller-manager", flags.common.cluster.cluster_name);
    let name = flags.credential_name.as_ref().unwrap_or(&default_name);
    let mut services = vec![Service::Compute, Service::Network];
    services.extend(placement.has_octavia.then_some(Service::LoadBalancer));
    progress(&format!("Creating the application credential {name}, and trying it out..."));
    credential::create(client, access, name, &services).await
}

fn notes(access: &Access, placement: &Placement, routes: bool, has_a_password: bool) -> Vec<&'static str> {
    let notes = [
        (
            placement.nodes_are_elsewhere,
            "No Node of your kubeconfig's cluster is in this project and region, so it will not work for that cluster.",
        ),
        (has_a_password, "It holds your password. --create-credential makes a login with fewer rights."),
        (
            access.tls.client_identity.is_some(),
            "Your login uses a client certificate. Mount it, and set cert-file and key-file.",
        ),
        (access.tls.insecure, "Like your login, it does not verify certificates. Prefer to give it the cloud's CA."),
        (!placement.has_octavia, "The cloud has no Octavia, so load balancers are switched off."),
        (
            placement.has_octavia && placement.external_network.is_none(),
            "The subnet leads to no external network, so Services get private addresses.",
        ),
        (
            !routes && placement.router.is_some(),
            "Pod routes are off. If your network plugin needs them, run this with --cluster-cidr.",
        ),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect()
}

impl Report for InitReport {
    fn write(&self, page: &mut Page) {
        let Placement { subnet, router, external_network, provider, .. } = &self.placement;
        let credential = self.credential.as_ref().map(|it| format!("{} ({}), with {}", it.id, it.name, it.rights()));
        let facts = [
            ("Region", Some(self.region.clone())),
            ("Project", Some(self.project.clone())),
            ("Subnet", Some(subnet.to_string())),
            ("Router", router.as_ref().map(Choice::to_string)),
            ("External network", external_network.as_ref().map(Choice::to_string)),
            ("Provider", provider.clone()),
            ("Pod routes", self.routes.then(|| "on".to_owned())),
            ("New credential", credential),
        ];
        page.heading(self.file.as_ref().map_or("Found".to_owned(), |file| format!("Wrote {}", file.display())));
        page.table("  ", facts.into_iter().filter_map(|(label, fact)| Some(vec![plain(label), plain(fact?)])));
        for note in &self.notes {
            page.line(output::DOUBTFUL, *note);
        }
    }
}

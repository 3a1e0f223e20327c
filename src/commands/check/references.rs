//! Does everything that cloud.conf names exist? This reads what there is, and [`super::choices`] compares.

use serde::Deserialize;

use super::choices::{Choice, check_value};
use super::findings::Finding;
use super::networks::Networks;
use crate::config::{CloudConfig, LoadBalancerConfig, Placement};
use crate::model::ids::RouterId;
use crate::openstack::octavia::OVN;
use crate::openstack::{Call, Error, OpenStackClient, Service, barbican};

/// One of OpenStack's lists, in which the value of a key or an annotation must be.
pub struct Reference {
    /// What the value names.
    pub kind: &'static str,
    list: Call,
    /// The field of the reply that holds the list.
    reply_key: &'static str,
}

impl Reference {
    pub fn by_id_and_name(kind: &'static str, list: Call, reply_key: &'static str) -> Self {
        Self { kind, list: list.query("fields", "id").query("fields", "name"), reply_key }
    }

    pub async fn names(self, client: &OpenStackClient) -> Result<Vec<String>, Error> {
        let listed: Vec<Listed> = client.list(self.list, self.reply_key).await?;
        Ok(listed.into_iter().filter_map(|listed| listed.name).collect())
    }

    pub async fn choices(self, client: &OpenStackClient) -> Result<Vec<Choice>, Error> {
        let listed: Vec<Listed> = client.list(self.list, self.reply_key).await?;
        Ok(listed.iter().map(Listed::choice).collect())
    }
}

pub fn providers() -> Reference {
    let list = Call::get(Service::LoadBalancer, "provider_list", &["providers"]);
    Reference { kind: "provider", list, reply_key: "providers" }
}

pub fn flavors() -> Reference {
    let list = Call::get(Service::LoadBalancer, "loadbalancer_flavor_list", &["flavors"]);
    Reference { kind: "Octavia flavor", list, reply_key: "flavors" }
}

pub fn zones() -> Reference {
    let list = Call::get(Service::LoadBalancer, "zone_list", &["availabilityzones"]);
    Reference { kind: "Octavia zone", list, reply_key: "availability_zones" }
}

/// The fields that routers, ports and Octavia's providers, flavors and zones have in common.
#[derive(Deserialize)]
struct Listed {
    id: Option<String>,
    name: Option<String>,
    enabled: Option<bool>,
}

impl Listed {
    /// Providers and zones have no id, and go by their names.
    fn choice(&self) -> Choice {
        let name = self.name.as_deref().unwrap_or_default();
        let value = self.id.as_deref().unwrap_or(name);
        Choice::new(value, name).flawed_if(self.enabled == Some(false), "is disabled")
    }
}

pub async fn check_in_neutron(client: &OpenStackClient, config: &CloudConfig) -> Vec<Finding> {
    let balancers = &config.load_balancer;
    let placements: Vec<&Placement> = balancers.classes.values().chain([&balancers.placement]).collect();
    let names = config.networking.public_networks.iter().chain(&config.networking.internal_networks);
    let names: Vec<&str> = names.map(String::as_str).collect();
    let mut findings = match Networks::read(client, &placements, &names).await {
        Ok(networks) => networks.check(config),
        Err(error) => vec![Finding::unchecked("networks", error)],
    };
    if let Some(router_id) = &config.route.router_id {
        findings.extend(check_router(client, router_id).await);
    }
    findings
}

async fn check_router(client: &OpenStackClient, router_id: &RouterId) -> Vec<Finding> {
    let key = "[Route] router-id";
    let mut findings = match routers(client, router_id).await {
        Ok(choices) => vec![check_value(key, router_id.as_str(), "router", &choices)],
        Err(error) => vec![Finding::unchecked(key, error)],
    };

    if let Ok(extensions) = client.network_extensions().await
        && !extensions.contains("extraroute")
        && !extensions.contains("extraroute-atomic")
    {
        let finding = Finding::warning(key, "Neutron lacks the extraroute extension, so no route is made");
        findings.push(finding.fix("remove the key, and use a network plugin that needs no routes"));
    }
    findings
}

/// The one that is named, which for an administrator may be any project's, or else the project's own.
async fn routers(client: &OpenStackClient, named: &RouterId) -> Result<Vec<Choice>, Error> {
    let list = |filter: &str, value: &str| {
        let call = Call::get(Service::Network, "router_list", &["routers"]).query(filter, value);
        Reference::by_id_and_name("router", call, "routers").choices(client)
    };
    let found = list("id", named.as_str()).await?;
    if !found.is_empty() {
        return Ok(found);
    }
    let project = client.project_id().await?;
    list("project_id", project.as_str()).await
}

pub async fn check_in_octavia(client: &OpenStackClient, config: &LoadBalancerConfig) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(provider) = &config.provider {
        findings.push(check_reference(client, "[LoadBalancer] lb-provider", providers(), provider).await);
    }
    if let Some(flavor_id) = &config.flavor_id {
        let key = "[LoadBalancer] flavor-id";
        findings.push(check_unless_on_ovn(client, config, key, flavors(), flavor_id.as_str()).await);
    }
    if let Some(zone) = &config.availability_zone {
        findings.push(check_unless_on_ovn(client, config, "[LoadBalancer] availability-zone", zones(), zone).await);
    }
    if let Some(url) = &config.default_tls_container_ref
        && config.certificates_in_barbican
    {
        findings.push(check_certificate(client, url).await);
    }
    findings
}

async fn check_unless_on_ovn(
    client: &OpenStackClient,
    config: &LoadBalancerConfig,
    key: &str,
    reference: Reference,
    value: &str,
) -> Finding {
    if config.provider.as_deref() == Some(OVN) {
        return Finding::warning(key, "the ovn provider does not support it").fix("remove the key");
    }
    check_reference(client, key, reference, value).await
}

async fn check_reference(client: &OpenStackClient, key: &str, reference: Reference, value: &str) -> Finding {
    let kind = reference.kind;
    match reference.choices(client).await {
        Ok(choices) => check_value(key, value, kind, &choices),
        Err(error) => Finding::unchecked(key, error),
    }
}

async fn check_certificate(client: &OpenStackClient, url: &str) -> Finding {
    let key = "[LoadBalancer] default-tls-container-ref";
    let fix = "use the URL of a secret or container in Barbican that this project may read";
    let Some((collection, id)) = barbican::parse_reference(url) else {
        return Finding::problem(key, format!("{url} does not end in secrets/ID or containers/ID")).fix(fix);
    };
    match client.read_certificate(collection, id).await {
        Ok(()) => Finding::ok(key, url),
        Err(error) => Finding::problem(key, error).fix(fix),
    }
}

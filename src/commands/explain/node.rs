//! What `explain` says of a Node. The names of the fields are those of its JSON output.

use serde::Serialize;

use super::outlook::Outlook;
use super::service::{NamedMembership, write_memberships};
use crate::balancer::reasons;
use crate::commands::check::describe_match;
use crate::commands::diagnosis;
use crate::commands::output::{Page, Report, plain};
use crate::commands::survey::{ServerSummary, Survey, SurveyedNode};
use crate::controllers::service::Inspection;
use crate::model::cloud_name::CloudName;
use crate::model::problem::Problem;
use crate::openstack::neutron::Route;

#[derive(Serialize)]
pub struct NodeReport {
    node: String,
    cloud: Option<CloudName>,
    ready: bool,
    provider_id: Option<String>,
    system_uuid: Option<String>,
    server: Option<ServerSummary>,
    /// Which server it is and by what evidence, or what was tried.
    evidence: Option<String>,
    addresses: Vec<Address>,
    /// `None` if they are not managed.
    routes: Option<Vec<Route>>,
    services: Vec<NamedMembership>,
    #[serde(flatten)]
    pub outlook: Outlook,
    #[serde(skip)]
    shows_all: bool,
}

#[derive(Serialize)]
struct Address {
    #[serde(rename = "type")]
    kind: String,
    address: String,
}

impl NodeReport {
    pub fn new(surveyed: &SurveyedNode, survey: &Survey, shows_all: bool) -> Self {
        let SurveyedNode { node, cloud, matched, routes, preview } = surveyed;
        // What could not be read is missing from its routes or its Services.
        let failures = survey.others.iter().filter(|other| other.error.is_some());
        let mut problems: Vec<Problem> = failures.flat_map(diagnosis::of_preview).collect();
        problems.extend(diagnosis::of_node(surveyed));
        let mut services = Vec::new();
        for inspection in &survey.services {
            match inspection.planned.as_ref().and_then(|planned| survey.membership(node, planned)) {
                Some(membership) => services.push(NamedMembership { name: inspection.service.id.key(), membership }),
                None => problems.extend(why_membership_is_unknown(inspection)),
            }
        }

        let unless_empty = |text: String| Some(text).filter(|text| !text.is_empty());
        let addresses = node.addresses.iter().map(|it| Address { kind: it.type_.clone(), address: it.address.clone() });
        Self {
            node: node.id.name.clone(),
            cloud: cloud.clone(),
            ready: node.ready,
            provider_id: unless_empty(node.provider_id.as_str().to_owned()),
            system_uuid: unless_empty(node.system_uuid.clone()),
            server: surveyed.server(),
            evidence: matched.as_ref().map(|matched| describe_match(matched).message),
            addresses: addresses.collect(),
            routes: routes.clone(),
            services,
            outlook: Outlook::new(problems, preview),
            shows_all,
        }
    }

    /// Each with its label.
    fn facts(&self) -> Vec<(&str, String)> {
        let mut facts = vec![("Ready", if self.ready { "yes" } else { "no" }.to_owned())];
        facts.extend(self.cloud.iter().filter(|cloud| !cloud.is_default()).map(|cloud| ("Cloud", cloud.to_string())));
        facts.extend(self.server.iter().map(|it| ("Server", format!("{} ({}), {}", it.name, it.id, it.status))));
        facts.extend(self.evidence.iter().map(|evidence| ("Match", evidence.clone())));
        facts.extend(self.provider_id.iter().map(|id| ("providerID", id.clone())));
        facts.extend(self.system_uuid.iter().map(|uuid| ("systemUUID", uuid.clone())));
        facts.extend(self.addresses.iter().map(|entry| (entry.kind.as_str(), entry.address.clone())));
        match self.routes.as_deref() {
            None => facts.push(("Routes", "not managed, or not known".to_owned())),
            Some([]) => facts.push(("Routes", "none".to_owned())),
            Some(routes) => facts.extend(routes.iter().map(|route| ("Route", route.to_string()))),
        }
        facts
    }
}

/// `None` if no cloud serves the Service, or if its whole cloud has failed, which is reported once.
fn why_membership_is_unknown(Inspection { preview, planned, .. }: &Inspection) -> Option<Problem> {
    let unknown = format!("it is not known whether it is a member of {}", preview.object);
    match &preview.error {
        Some(error) => Some(Problem::blocker(diagnosis::UNREADABLE, format!("{unknown}: {error}"))),
        None => planned.as_ref().map(|_| {
            Problem::warning(reasons::PROVISIONING, format!("{unknown}, as Octavia has its load balancer locked"))
        }),
    }
}

impl Report for NodeReport {
    fn write(&self, page: &mut Page) {
        page.heading(format!("Node {}", self.node));
        page.table("  ", self.facts().into_iter().map(|(label, fact)| vec![plain(label), plain(fact)]));
        self.outlook.write_problems(page);
        write_memberships(page, "Services", &self.services, self.shows_all);
        self.outlook.write_next(page, self.shows_all);
    }
}
